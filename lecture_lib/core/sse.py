"""The sum of squared errors, which k-means and Ward's method both try to keep small."""

from collections.abc import Sequence
from typing import Any

from lecture_lib.core.arrays import Floats
from lecture_lib.core.labels import as_labels, members
from lecture_lib.core.points import as_euclidean_points, some_rows


def sse(points: Any, rows: Sequence[int] | None = None) -> float:
    """The sum of squared distances from some rows (by default all) to their mean.

    >>> sse([0, 2, 10], [0, 1])
    2.0
    """
    X = some_rows(as_euclidean_points(points), rows).coordinates
    return float((deviations(X) ** 2).sum())


def within_sse(points: Any, labels: Any) -> float:
    """The SSE of each cluster, added up. Noise is left out.

    >>> within_sse([0, 2, 10, 14], [0, 0, 1, 1])
    10.0
    """
    X = as_euclidean_points(points).coordinates
    clusters = members(as_labels(labels, len(X)))
    return float(sum((deviations(X[rows]) ** 2).sum() for rows in clusters))


def deviations(X: Floats) -> Floats:
    """Each row less the mean row, with no digits lost far from the origin."""
    X = X - X[0]
    return X - X.mean(axis=0)
