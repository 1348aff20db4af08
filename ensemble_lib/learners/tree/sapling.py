"""A tree while it grows: the rows to learn from, and the nodes so far."""

import math
from typing import NamedTuple

import numpy as np

from ensemble_lib.core.compiled import kernel
from ensemble_lib.core.types import Array, Floats
from ensemble_lib.learners.tree.structure import DETAILS, QUESTION

EXAMPLE = np.dtype((np.record, [("weight", "f8"), ("target", "f8")]), align=True)


class Sapling(NamedTuple):
    examples: Array
    units: Floats
    """What the examples' weights and targets were divided by."""
    questions: Array
    details: Array
    values: Floats
    n_stored: Array
    """With over two classes, the rows of `values` in use, as a one-element array."""


def make_sapling(n_rows: int, n_classes: int, room: int) -> Sapling:
    nodes = np.empty(room, QUESTION), np.empty(room, DETAILS), np.empty((room, n_classes))
    return Sapling(np.empty(n_rows, EXAMPLE), np.empty(2), *nodes, np.empty(1, np.int64))


@kernel
def take_examples(
    rows: Array, tree: Sapling, target: Floats, weights: Floats, regression: bool
) -> int:
    """Fill `tree.examples`, and list the rows of positive weight; return their number."""
    # Dividing by a power of two is exact, and keeps sums and squares far from overflow.
    heaviest = largest = 0.0
    for row in range(len(weights)):
        heaviest = weights[row] if weights[row] > heaviest else heaviest
    weight_unit, n_rows = _power_of_two(heaviest), 0
    for row in range(len(weights)):
        example = tree.examples[row]
        example.weight, example.target = weights[row] / weight_unit, target[row]
        rows[np.uint32(n_rows)] = row
        n_rows += example.weight > 0
    for i in range(n_rows if regression else 0):
        largest = abs(target[rows[i]]) if abs(target[rows[i]]) > largest else largest
    target_unit = _power_of_two(largest) if regression else 1.0
    for i in range(n_rows if regression else 0):
        tree.examples[rows[i]].target = target[rows[i]] / target_unit
    tree.units[0], tree.units[1] = weight_unit, target_unit
    return n_rows


@kernel
def _power_of_two(largest: float) -> float:
    return math.ldexp(0.5, math.frexp(largest)[1])
