"""Predict on a plot's grid, where each leaf is a rectangle of points and no row need be walked."""

from typing import NamedTuple

import numpy as np

from ensemble_lib.core.compiled import entry
from ensemble_lib.core.types import Array, Floats

FEWEST_POINTS = 1024


class Grid(NamedTuple):
    """Rows that run through lines of points: `feature` rises along a line, the other one across."""

    feature: int
    along: Floats
    across: Floats


def as_grid(X: Floats) -> Grid | None:
    """The grid whose points are exactly the rows of a checked X, if there is one."""
    if X.shape[1] != 2 or len(X) < FEWEST_POINTS:
        return None
    feature = int(X[0, 0] == X[1, 0])
    width = int(np.argmax(X[:, 1 - feature] != X[0, 1 - feature]))
    if width < 2 or len(X) % width:
        return None
    along, across = X[:, feature].reshape(-1, width), X[:, 1 - feature].reshape(-1, width)
    grid = Grid(feature, along[0].copy(), across[:, 0].copy())
    rising = all((axis[1:] > axis[:-1]).all() for axis in (grid.along, grid.across))
    return (
        grid if rising and (along == along[0]).all() and (across == across[:, :1]).all() else None
    )


@entry
def paint_leaves(questions: Array, values: Floats, grid: Grid, boxes: Array, total: Floats) -> None:
    """Add each leaf's values to its points' rows of `total`. `boxes` is room for four to a node."""
    width = len(grid.along)
    boxes[0, 0], boxes[0, 1], boxes[0, 2], boxes[0, 3] = 0, width, 0, len(grid.across)
    for node in range(len(questions)):  # children always come after their parent
        question, box = questions[node], boxes[node]
        if question.left != node:
            left, right = boxes[question.left], boxes[question.left + 1]
            for side in range(4):
                left[side] = right[side] = box[side]
            axis, low = (grid.along, 0) if question.feature == grid.feature else (grid.across, 2)
            cut = box[low]
            while cut < box[low + 1] and axis[cut] <= question.threshold:
                cut += 1
            left[low + 1] = right[low] = cut
            continue
        for k in range(values.shape[1]):
            value, length = values[node, k], box[1] - box[0]
            for line in range(box[2], box[3] if value != 0 and length > 0 else 0):
                points = total[line * width + box[0] :, k]
                for i in range(length):
                    points[i] += value
