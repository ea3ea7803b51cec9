"""Ultrametrics: distances in which every triangle's two longest sides are equal."""

from typing import Any, NamedTuple

import numpy as np

from lecture_lib.core.points import as_data
from lecture_lib.core.tolerance import with_tolerance


class Triangle(NamedTuple):
    """Three rows and their distances. The side from a to c is longer than both the others."""

    a: int
    b: int
    c: int
    ab: float
    bc: float
    ac: float


def ultrametric_counterexample(data: Any, *, metric: str = "euclidean") -> Triangle | None:
    """A triangle with one longest side, or None if the distances are those of a tree.

    Each row needs checking only in triangles with its nearest earlier row, so this is O(n²).

    >>> ultrametric_counterexample([0, 5, 9])
    Triangle(a=0, b=1, c=2, ab=5.0, bc=4.0, ac=9.0)
    >>> from lecture_lib import Distances
    >>> print(ultrametric_counterexample(Distances([5, 5, 4])))
    None
    """
    data = as_data(data, metric)
    for row in range(2, len(data)):
        earlier = np.arange(row)
        to_row = data.between([row], earlier)[0]
        nearest = int(to_row.argmin())
        to_nearest = data.between([nearest], earlier)[0]
        # Each side is listed at the place of the corner that faces it: other, nearest, row.
        sides = np.stack([np.full(row, to_row[nearest]), to_row, to_nearest])
        _, middle, longest = np.sort(sides, axis=0)
        has_one_longest = longest > with_tolerance(middle, data.tolerance)
        if has_one_longest.any():
            other = int(has_one_longest.argmax())
            corners = [other, nearest, row]
            b = corners.pop(sides[:, other].argmax())
            a, c = sorted(corners)
            ab, bc, ac = data.between([a, b], [b, c])[[0, 1, 0], [0, 1, 1]].tolist()
            return Triangle(a, b, c, ab, bc, ac)
    return None
