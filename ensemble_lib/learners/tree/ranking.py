"""Replace each value by its rank in its column, once for a whole ensemble.

A tree needs only the order of the values. Ranks keep that order exactly, at any scale, and
small integers can be counted or sorted much faster than floats.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from ensemble_lib.core.compiled import entry, kernel
from ensemble_lib.core.types import Array, Floats, Integers, Whole
from ensemble_lib.learners.tree.column_order import sorting_order

SPARSE_SHARE = 0.55
MANY_ROWS = 2**16
SCATTERED = 16
"""The ranks in one line of the processor's cache. Rows further apart than this share none."""
LEFT_RANK, RIGHT_RANK, MISSING_RANK = range(3)
"""A threshold drawn at random leaves only these ranks."""


class RankedTable(NamedTuple):
    """The columns of X as ranks. A missing value ranks after every other."""

    ranks: Array
    """ranks[feature, row]"""
    values: Floats
    """values[feature, rank] or, in a table without ranks, values[feature, row]."""
    missing_rank: Array
    """For each feature, its number of distinct values."""
    sparse: Array
    """For each feature, whether most rows have the lowest rank."""
    complete: bool
    """Whether no value is missing. Only a table without ranks needs to know; others say False."""
    ranks_by_row: Array
    X: Floats
    """With many rows, the ranks or else the values again, stored row by row. Otherwise empty."""


@kernel
def make_key(rank: Whole, item: Whole) -> np.int64:
    """A rank and the row (or group of rows) that has it, in one integer that sorts by rank."""
    return (np.int64(rank) << 32) | np.int64(item)


@kernel
def rank_of(key: int) -> int:
    return key >> 32


@kernel
def item_of(key: int) -> int:
    return key & 0xFFFFFFFF


def plain_columns(X: Floats) -> RankedTable:
    """A table without ranks: random thresholds need no order."""
    missing, sparse = np.full(X.shape[1], MISSING_RANK, np.int64), np.zeros(X.shape[1], bool)
    no_ranks, by_row = np.empty((0, 0), np.uint32), X if len(X) > MANY_ROWS else X[:0]
    values, complete = np.array(X.T, order="C"), not np.isnan(X.max())
    return RankedTable(no_ranks, values, missing, sparse, complete, no_ranks, by_row)


def rank_columns(X: Floats, n_threads: int) -> RankedTable:
    n_rows, n_features = X.shape
    ranks, values = np.empty((n_features, n_rows), np.uint32), np.empty((n_features, n_rows))
    missing_rank, sparse = np.empty(n_features, np.int64), np.empty(n_features, bool)

    def rank(some: slice) -> None:
        columns = np.array(X.T[some], order="C")
        order = sorting_order(columns)
        _assign_ranks(columns, order, ranks[some], values[some], missing_rank[some], sparse[some])

    step = max(1, 2**15 // n_rows)  # a few columns at a time stay in the processor's cache
    batches = [slice(first, first + step) for first in range(0, n_features, step)]
    with ThreadPoolExecutor(n_threads) as pool:
        list(pool.map(rank, batches) if n_threads > 1 and X.size > 2**18 else map(rank, batches))
    by_row = np.array(ranks[:, : n_rows if n_rows > MANY_ROWS else 0].T, order="C")
    return RankedTable(ranks, values, missing_rank, sparse, False, by_row, X[:0])


@entry
def _assign_ranks(
    columns: Floats,
    order: Integers,
    ranks: Array,
    values: Floats,
    missing_rank: Array,
    sparse: Array,
) -> None:
    for feature in range(len(columns)):
        n_values, n_lowest, previous = 0, 0, np.nan
        for i in range(columns.shape[1]):
            row = np.uint32(order[feature, i])
            value = columns[feature, row]
            if np.isnan(value):
                ranks[feature, row] = n_values
            else:
                n_values += value != previous
                n_lowest += n_values == 1
                values[feature, np.uint32(n_values - 1)] = previous = value
                ranks[feature, row] = n_values - 1
        missing_rank[feature] = n_values
        sparse[feature] = n_lowest > SPARSE_SHARE * columns.shape[1]


@kernel
def faster_of(by_feature: Array, by_row: Array, n_wanted: int) -> Array:
    """Of one table in two layouts, that from which to read `n_wanted` entries of a column."""
    if n_wanted * SCATTERED < len(by_row):
        return by_row
    return by_feature
