"""Ward, centroid and median linkage need no matrix: a centre and a size say it all."""

from typing import Any

import numpy as np

from lecture_lib.core.arrays import Floats, Ints


class Centres:
    """The clusters' centres and sizes. Methods take one cluster or arrays of them.

    A centre is kept as an offset from the cluster's own row of X. Added up, it would
    lose digits far from the origin, so that `rough` sum only serves to make shortlists.
    """

    def __init__(self, X: Floats, sizes: Ints, linkage: str, blur: float) -> None:
        self.X, self.offsets, self.sizes = X, np.zeros(X.shape), sizes.astype(float)
        self.linkage, self.blur = linkage, blur

    def rough(self, a: Any) -> Floats:
        """The centres, rounded."""
        return self.X.take(a, axis=0) + self.offsets.take(a, axis=0)

    def heights(self, a: Any, b: Any) -> Floats:
        """The heights at which clusters a would merge with clusters b."""
        return self._heights(a, b, self._steps(a, b))

    def merge(self, a: Any, b: Any) -> Floats:
        """Merge clusters b into clusters a, and return the heights."""
        steps = self._steps(a, b)
        heights = self._heights(a, b, steps)
        self.sizes[a] += self.sizes[b]
        share = 0.5 if self.linkage == "median" else self.sizes[b] / self.sizes[a]
        self.offsets[a] += (share * steps.T).T
        return heights

    def _steps(self, a: Any, b: Any) -> Floats:
        X, offsets = self.X, self.offsets
        return (X.take(b, 0) - X.take(a, 0)) + (offsets.take(b, 0) - offsets.take(a, 0))

    def _heights(self, a: Any, b: Any, steps: Floats) -> Floats:
        squares = np.vecdot(steps, steps)
        if self.linkage == "ward":
            squares = squares * 2 / (1 / self.sizes[a] + 1 / self.sizes[b])
        return np.sqrt(squares)


def rounding_of(rough: Floats) -> Floats:
    """How far off the distance from a rough centre to one near it can be."""
    return 4 * np.spacing(np.abs(rough)).sum(axis=-1)
