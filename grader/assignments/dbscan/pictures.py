"""Points with their neighbourhoods, for feedback."""

from typing import Any

import numpy as np

from grader.assignments.dbscan.legal import within
from grader.judge.sketch import Sketch, points_sketch
from lecture_lib.core.arrays import Bools


def with_links(labels: Any, X: np.ndarray, near: Bools) -> Sketch | None:
    """A line joins each two neighbours."""
    return points_sketch(X, labels, edges=[(p, q) for p, q in np.argwhere(np.triu(near, 1))])


def with_circles(labels: Any, X: np.ndarray, eps: float) -> Sketch | None:
    """Each point has a circle of radius eps, unless a third coordinate would make that mislead."""
    if X.shape[1] > 2:
        return with_links(labels, X, within(X, eps))
    return points_sketch(X, labels, radius=eps)
