"""The gap statistic: how much tighter the clusters are than those of featureless data."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Floats
from lecture_lib.core.checks import check_count, seeded
from lecture_lib.core.points import Points, as_euclidean_points
from lecture_lib.core.tables import ShownAsTable, Table
from lecture_lib.hierarchy.agglomerative import agglomerate
from lecture_lib.hierarchy.sse import deviations, within_sse
from lecture_lib.validation.elbow import sse_curve

Method = str | Callable[[Points, int], Any]


@dataclass(frozen=True, repr=False, eq=False)
class GapStatistic(ShownAsTable):
    """log SSE for k = 1, 2, ...: `observed` in the data, and `simulated` in each reference set."""

    observed: Floats
    simulated: Floats

    @property
    def gaps(self) -> Floats:
        """For each k, the reference sets' mean log SSE less that of the data."""
        return self.simulated.mean(axis=0) - self.observed

    @property
    def errors(self) -> Floats:
        """For each k, the standard deviation over the B reference sets, times sqrt(1 + 1/B)."""
        return self.simulated.std(axis=0, ddof=1) * np.sqrt(1 + 1 / len(self.simulated))

    @property
    def k(self) -> int:
        """The first k whose gap is at least the next one less its error, else the last k tried."""
        enough = self.gaps[:-1] >= (self.gaps - self.errors)[1:]
        return 1 + int(np.append(enough, True).argmax())

    def table(self) -> Table:
        lines = zip(self.observed, self.gaps, self.errors, strict=True)
        rows = [[k, *line] for k, line in enumerate(lines, start=1)]
        return Table("Gap statistic", ["k", "log SSE", "gap", "error"], rows, [(self.k - 1, 2)])


def gap_statistic(
    points: Any, method: Method, most: int = 10, *, references: int = 20, seed: int = 0
) -> GapStatistic:
    """Tibshirani, Walther and Hastie's choice of k. Unlike the indices, it can answer 1.

    `method` is a linkage, or a function from `Points` and k to labels. The reference sets are
    uniform in the box around the data's principal components. k runs up to `most`, but stays
    below the number of distinct points, where SSE is 0.

    >>> gap_statistic([0, 1, 2, 3, 50, 51, 52, 53], "ward", most=4).k
    2
    """
    points, rng = as_euclidean_points(points), seeded(seed)
    check_count("most", most, 1)
    check_count("references", references, 2)
    most = min(most, len(np.unique(points.coordinates, axis=0)) - 1)
    if most == 0:
        raise ValueError("the points are all equal, so their SSE has no logarithm")
    observed = _log_sse(points, method, most)
    X = deviations(points.coordinates)
    axes = np.linalg.svd(X, full_matrices=False).Vh
    turned = X @ axes.T
    boxes = (
        rng.uniform(turned.min(axis=0), turned.max(axis=0), turned.shape) @ axes
        for _ in range(references)
    )
    return GapStatistic(observed, np.array([_log_sse(Points(box), method, most) for box in boxes]))


def _log_sse(points: Points, method: Method, most: int) -> Floats:
    if callable(method):
        return np.log([within_sse(points, method(points, k)) for k in range(1, most + 1)])
    return np.log(sse_curve(points, agglomerate(points, method), most))
