"""The order of each column's rows, found by sorting integers, which NumPy does fastest."""

import numpy as np

from ensemble_lib.core.compiled import entry
from ensemble_lib.core.types import Array, Floats, Integers

HIGHEST = 2**63 - 1


def sorting_order(columns: Floats) -> Integers:
    """Like `np.argsort(columns, axis=1)`: exact, with missing values last."""
    low_bits = (1 << columns.shape[1].bit_length()) - 1
    order = np.empty(columns.shape, np.int64)
    _pack(columns, columns.view(np.int64), low_bits, order)
    order.sort(axis=1)
    muddled = np.empty(len(columns), bool)
    _unpack(columns, low_bits, order, muddled)
    for feature in muddled.nonzero()[0]:
        rows = order[feature]  # a stable sort is quick on rows that are nearly in order
        order[feature] = rows[np.argsort(columns[feature, rows], kind="stable")]
    return order


@entry
def _pack(columns: Floats, bits: Integers, low_bits: int, packed: Integers) -> None:
    """Integers that sort like the values, except that their last bits give way to the row."""
    for feature in range(len(columns)):
        for row in range(columns.shape[1]):
            whole = bits[feature, row]
            whole = HIGHEST if np.isnan(columns[feature, row]) else whole ^ (whole >> 63 & HIGHEST)
            packed[feature, row] = whole & ~low_bits | row


@entry
def _unpack(columns: Floats, low_bits: int, order: Integers, muddled: Array) -> None:
    """Keep only the rows; note, for each column, whether the lost bits left any out of order."""
    for feature in range(len(columns)):
        previous, wrong = -np.inf, False
        for i in range(columns.shape[1]):
            order[feature, i] = row = order[feature, i] & low_bits
            value = columns[feature, np.uint32(row)]
            previous, wrong = value, wrong | (value < previous)
        muddled[feature] = wrong
