"""Put a node's rows in the order of one feature, ready for the sweep.

Rows may be merged into groups on the way. Which path runs changes the speed, never the tree.
"""

import numpy as np

from ensemble_lib.core.compiled import inlined, kernel
from ensemble_lib.core.types import Array, Whole
from ensemble_lib.learners.tree.counting import choose_buckets, fill_cells, group_by_cell
from ensemble_lib.learners.tree.ranking import RankedTable, faster_of, item_of, make_key, rank_of
from ensemble_lib.learners.tree.skipping import group_hopeless
from ensemble_lib.learners.tree.sorting import place_by_comparing, sort_keys
from ensemble_lib.learners.tree.workspace import ROUNDING, Node, Workspace, set_item

FEW_TO_GROUP = 24


@inlined
def order_rows(
    table: RankedTable, work: Workspace, node: Node, criterion: int, feature: Whole, lowest: float
) -> tuple[Array, bool]:
    """The keys in order, or none if no cut can beat `lowest`; and whether the feature varies."""
    if node.end - node.start <= FEW_TO_GROUP:
        n_keys = _sort_few(table, work, node, feature)
        return work.keys[:n_keys], n_keys > 0
    ranks, first = _pick_rows(table, work, node, feature)
    any_left_out = len(ranks) < node.end - node.start
    low, high = _extremes(ranks)
    if len(ranks) == 0 or (low == high and not any_left_out):
        return work.keys[:0], False
    keys, n_keys = work.keys[node.n_labels :], len(ranks)
    buckets = choose_buckets(work, node, low, high, n_keys)
    if buckets.n:
        fill_cells(work, node, buckets, ranks, first)
    if buckets.n and buckets.rank_bits == 0:
        n_keys = group_by_cell(work, buckets, keys)
    else:
        if buckets.n:
            any_missing = high == table.missing_rank[feature]
            n_keys = group_hopeless(
                work, node, criterion, buckets, ranks, first, any_missing, lowest
            )
            if n_keys == 0:
                return work.keys[:0], True
        else:
            for i in range(n_keys):
                work.spare[i] = make_key(ranks[i], first + i)
        sort_keys(work.spare[:n_keys], keys, low, high, work.per_bucket)
    if any_left_out:
        add_the_rest(work, node, np.int64(0), n_keys)
    return work.keys[0 if any_left_out else node.n_labels : node.n_labels + n_keys], True


@kernel
def _sort_few(table: RankedTable, work: Workspace, node: Node, feature: Whole) -> int:
    """Write a key for each row, in order; return their number, or 0 for a constant feature."""
    rows = work.rows[node.start : node.end]
    column = faster_of(table.ranks.T, table.ranks_by_row, len(rows))[:, feature]
    for i in range(len(rows)):
        work.spare[i] = make_key(column[rows[i]], i)
    place_by_comparing(work.spare[: len(rows)], work.keys)
    return len(rows) * (rank_of(work.keys[0]) != rank_of(work.keys[len(rows) - 1]))


@kernel
def _pick_rows(
    table: RankedTable, work: Workspace, node: Node, feature: Whole
) -> tuple[Array, int]:
    """The ranks of the items to put in order, which are neighbours, and the first one's number.

    They are the node's rows or, for a sparse feature, copies of those above rank 0.
    """
    rows, items = work.rows[node.start : node.end], work.items
    column = faster_of(table.ranks.T, table.ranks_by_row, len(rows))[:, feature]
    if table.sparse[feature]:
        n_picked, picked, first = 0, work.cell_of, len(work.rows)
        for i in range(len(rows)):
            picked[np.uint32(n_picked)] = i
            n_picked += column[rows[i]] > 0
        for i in range(n_picked):
            at = picked[i]
            work.ranks[i] = column[rows[at]]
            set_item(items, first + i, items.amount[at], items.weight[at], items.label[at], 1)
        return work.ranks[:n_picked], first
    if len(rows) == len(column):
        return table.ranks[feature], 0
    for i in range(len(rows)):
        work.ranks[i] = column[rows[i]]
    return work.ranks[: len(rows)], 0


@kernel
def _extremes(ranks: Array) -> tuple[Whole, Whole]:
    low, high = np.uint32(2**32 - 1), np.uint32(0)
    for i in range(len(ranks)):
        low, high = min(low, ranks[i]), max(high, ranks[i])
    return np.int64(low), np.int64(high)


@kernel
def add_the_rest(work: Workspace, node: Node, rank: Whole, n_keys: int) -> None:
    """Add, at `rank`, what the `n_keys` keys leave of the node's totals: a key for each label.

    The keys start at `node.n_labels`, which leaves just enough room in front of them.
    """
    items, n_labels, rest = work.items, node.n_labels, work.sides
    keys, first = work.keys[n_labels : n_labels + n_keys], len(items.label) - n_labels
    for label in range(n_labels):
        rest[label] = work.totals[label]
    weight, n_rows = node.weight, node.end - node.start
    for i in range(n_keys):
        item = item_of(keys[i])
        rest[items.label[item] * np.uint32(n_labels > 1)] -= items.amount[item]
        weight, n_rows = weight - items.weight[item], n_rows - int(items.n_rows[item])
    place, weight = 0, max(weight, ROUNDING * node.weight)
    while place < n_keys and rank_of(keys[place]) < rank:
        work.keys[place] = keys[place]
        place += 1
    for label in range(n_labels):
        set_item(items, first + label, rest[label], weight, label, n_rows)
        work.keys[place + label] = make_key(rank, first + label)
        weight, n_rows = 0.0, 0
