"""The records and scratch arrays that growing one tree needs. The kernels allocate nothing."""

from typing import NamedTuple

import numpy as np

from ensemble_lib.core.compiled import kernel
from ensemble_lib.core.ties import TIE
from ensemble_lib.core.types import Array, Floats, Whole

MAX_CELLS = 2**15
"""Counting stops paying when its table no longer fits the processor's cache."""
RADIX_BITS = 11
ROUNDING = 1e-14
"""A weight found by subtraction is never trusted to be a smaller share of the node than this."""


class Settings(NamedTuple):
    criterion: int
    max_depth: int
    min_split: int
    min_leaf: int
    min_leaf_share: float
    min_gain: float
    max_features: int
    random_thresholds: bool
    shuffle_features: bool


class Node(NamedTuple):
    """The node being split. It holds the rows `rows[start:end]` of the workspace."""

    start: int
    end: int
    n_labels: int
    weight: float
    tie: float
    """Costs closer than this are equal."""
    perfect: float
    """No split can cost less than this, by more than a tie."""
    reach: float
    """The largest size of a row's amount over its weight."""
    min_leaf: int
    """0 if one row is enough; then the rows in a group need not be counted."""
    min_leaf_weight: float
    min_gain: float


class Items(NamedTuple):
    """What crosses a cut: the node's rows in their order, and further on, groups of them."""

    amount: Floats
    """What an item adds to its label's total: its weight for classification, and its weighted
    distance from the node's mean for regression."""
    weight: Floats
    label: Array
    """The item's class, counting only those in the node; for regression, 1 above the mean."""
    n_rows: Array


class Cells(NamedTuple):
    """Totals of items, all zero between uses. For classes, `weight` is `amount` itself."""

    amount: Floats
    weight: Floats
    n_rows: Array


class Workspace(NamedTuple):
    rows: Array
    """The rows of positive weight; each node owns one stretch."""
    items: Items
    first_group: int
    ranks: Array
    values: Floats
    """The node's entries for the feature being tried."""
    keys: Array
    spare: Array
    cells: Cells
    cell_of: Array
    bounds: Floats
    per_bucket: Array
    totals: Floats
    """The node's total for each label."""
    sides: Floats
    """Room to share the totals out between left and right."""
    labels: Array
    classes: Array
    """For each class its label in the current node, and the reverse."""
    features: Array
    constant_until: Array
    """For each feature, the end of the last node in which it was found constant."""
    stack: Array
    random: Array


def make_workspace(n_rows: int, n_features: int, n_classes: int) -> Workspace:
    """Room for any tree on a table of this size. Parts that are never used take no memory."""
    n_cells = min(MAX_CELLS, 4 * (n_rows + 16) * (n_classes + 1))
    n_keys = n_rows + n_cells + 3 * n_classes
    n_items, amounts = n_rows + n_keys, np.zeros(n_cells)
    items = Items(*np.empty((2, n_items)), *np.empty((2, n_items), np.uint32))
    items.n_rows[:n_rows] = 1
    weights = amounts if n_classes > 1 else np.zeros(n_cells)
    return Workspace(
        rows=np.empty(n_rows, np.uint32),
        items=items,
        first_group=2 * n_rows,
        ranks=np.empty(n_rows, np.uint32),
        values=np.empty(n_rows),
        keys=np.empty(n_keys, np.int64),
        spare=np.empty(n_keys, np.int64),
        cells=Cells(amounts, weights, np.zeros(n_cells, np.uint32)),
        cell_of=np.empty(n_keys, np.uint32),
        bounds=np.empty(1 << RADIX_BITS),
        per_bucket=np.empty(1 << RADIX_BITS, np.uint32),
        totals=np.empty(n_classes),
        sides=np.empty(2 * n_classes),
        labels=np.empty(n_classes, np.uint32),
        classes=np.empty(n_classes, np.uint32),
        features=np.empty(n_features, np.uint32),
        constant_until=np.empty(n_features, np.uint32),
        stack=np.empty((n_rows + 2, 4), np.int64),
        random=np.empty(1, np.int64),
    )


@kernel
def set_item(items: Items, at: Whole, amount: float, weight: float, label: Whole, n: Whole) -> None:
    place = np.uint32(at)
    items.amount[place], items.weight[place] = amount, weight
    items.label[place], items.n_rows[place] = label, n


@kernel
def leaves_big_enough(node: Node, n_left: int, weight_left: float) -> bool:
    fewest = min(n_left, node.end - node.start - n_left)
    lightest = min(weight_left, node.weight - weight_left)
    return fewest >= node.min_leaf and lightest >= node.min_leaf_weight - TIE * node.weight


@kernel
def draw_uniform(state: Array) -> float:
    """A number in (0, 1): a counter, scrambled. It is the same with compilation on or off."""
    state[0] = bits = (state[0] + 0x9E3779B9) & 0xFFFFFFFF
    bits = ((bits ^ (bits >> 16)) * 0x21F0AAAD) & 0xFFFFFFFF
    bits = ((bits ^ (bits >> 15)) * 0x735A2D97) & 0xFFFFFFFF
    return float((bits ^ (bits >> 15)) + 0.5) / 2**32
