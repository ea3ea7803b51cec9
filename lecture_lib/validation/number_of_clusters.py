"""Choosing k from the SSE of a method's clusters: the elbow, and the gap statistic."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Floats
from lecture_lib.core.checks import check_count, finite_numbers, seeded
from lecture_lib.core.points import Points, as_euclidean_points
from lecture_lib.core.sse import deviations, within_sse
from lecture_lib.core.tables import ShownAsTable, Table
from lecture_lib.core.tolerance import RELATIVE_ERROR, first_largest
from lecture_lib.core.tree import Tree, check_fit
from lecture_lib.hierarchy.agglomerative import agglomerate, agglomerate_by

Method = str | Callable[[Points, int], Any]


def sse_curve(points: Any, tree: Tree, most: int = 10) -> Floats:
    """The SSE within the clusters of each cut, for k from 1 to `most`, or to n if that is less.

    >>> from lecture_lib import agglomerate
    >>> line = [0, 2, 10, 12]
    >>> sse_curve(line, agglomerate(line, "ward")).tolist()
    [104.0, 4.0, 2.0, 0.0]
    """
    points = as_euclidean_points(points)
    check_fit(tree, points)
    check_count("most", most, 1)
    return np.array([within_sse(points, tree.cut(k=k)) for k in range(1, min(most, tree.n) + 1)])


def elbow(curve: Any) -> int:
    """The first k at which a curve for k = 1, 2, ... lies farthest below the line joining its ends.

    It is a suggestion, and it depends on how far the curve goes. A straight curve gives 1.

    >>> elbow([104, 4, 2, 0])
    2
    """
    values = finite_numbers(curve, "the curve")
    if values.ndim != 1 or len(values) < 3:
        raise ValueError("the curve must be a flat list of 3 or more values, as sse_curve returns")
    chord = np.linspace(values[0], values[-1], len(values))
    return 1 + first_largest(chord - values, RELATIVE_ERROR * np.abs(values).max())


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
    observed = _log_sse(points, method, most, agglomerate)
    X = deviations(points.coordinates)
    axes = np.linalg.svd(X, full_matrices=False).Vh
    rotated = X @ axes.T
    boxes = (
        rng.uniform(rotated.min(axis=0), rotated.max(axis=0), rotated.shape) @ axes
        for _ in range(references)
    )
    # Random points have no ties, so the fast method builds the same tree as any other.
    fast = partial(agglomerate_by, "fast")
    simulated = [_log_sse(Points(box), method, most, fast) for box in boxes]
    return GapStatistic(observed, np.array(simulated))


def _log_sse(points: Points, method: Method, most: int, build: Callable[..., Tree]) -> Floats:
    if callable(method):
        return np.log([within_sse(points, method(points, k)) for k in range(1, most + 1)])
    return np.log(sse_curve(points, build(points, method), most))
