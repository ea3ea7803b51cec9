"""Squared distances from one point to all by a single product: |x|² + |y|² - 2 x·y.

That is quick, but the subtraction loses digits. So the results are lowered by the most
that can be lost, and serve only to rule points out. The rest are measured properly.
"""

import numpy as np

from lecture_lib.core.arrays import Floats


class Screen:
    """Column i holds point i, then its squared length (lowered), then 1."""

    def __init__(self, X: Floats) -> None:
        n, d = X.shape
        self.origin = np.clip(0, X.min(axis=0), X.max(axis=0))  # Near, to lose less.
        self.loss = (4 * d + 16) * float(np.finfo(float).eps)
        self.columns = np.ones((d + 2, n))
        self.order, self.factors = np.r_[:d, d + 1, d], np.r_[[-2.0] * d, 1, 1]
        self.put(slice(None), X)

    def put(self, place: int | slice, points: Floats) -> None:
        """Store a point, or several."""
        moved = points - self.origin
        self.columns[:-2, place] = moved.T
        self.columns[-2, place] = (1 - self.loss) * np.vecdot(moved, moved)

    def floors(self, i: int, m: int) -> Floats:
        """No more than the squared distances from point i to the first m points."""
        return (self.columns[:, i][self.order] * self.factors) @ self.columns[:, :m]

    def error(self, i: int, j: int) -> float:
        """The most by which the floor for points i and j is too low."""
        return 2 * self.loss * (self.columns.item(-2, i) + self.columns.item(-2, j))
