"""Three measures of how wide a cluster is, by which to pick the next one to split."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.points import Data, as_data, as_euclidean_points, blocks, some_rows
from lecture_lib.core.sse import deviations, sse


def diameter(data: Any, rows: Sequence[int] | None = None, *, metric: str = "euclidean") -> float:
    """The longest distance between two of some rows (by default all).

    >>> diameter([0, 2, 10], [0, 1])
    2.0
    """
    cluster = some_rows(as_data(data, metric), rows)
    everyone = np.arange(len(cluster))
    return float(max(block.max() for _, block in blocks(cluster, everyone, everyone)))


def radius(points: Any, rows: Sequence[int] | None = None) -> float:
    """The radius of the smallest ball around some rows (by default all).

    Its centre need not be their mean, and its radius can exceed half their diameter.

    >>> round(radius([0, 2, 10]), 9)
    5.0
    """
    return enclosing_radius(some_rows(as_euclidean_points(points), rows).coordinates)


MEASURES: dict[str, Callable[[Data], float]] = {"diameter": diameter, "radius": radius, "sse": sse}


def enclosing_radius(X: Floats) -> float:
    """The radius of the smallest ball that holds every row.

    Its centre is a weighted mean of a few points on its surface, the support. Starting from one
    point, the farthest point outside joins the support until none is outside.
    """
    X = deviations(X)
    scale = np.abs(X).max()
    if scale == 0:
        return 0.0
    X = X / scale
    support, weights = np.array([0]), np.array([1.0])
    while True:
        squares = ((X - weights @ X[support]) ** 2).sum(axis=1)
        if squares.max() <= squares[support].max() * (1 + 1e-12):
            return float(scale * np.sqrt(weights @ squares[support]))
        support, weights = np.append(support, squares.argmax()), np.append(weights, 0)
        support, weights = _minimal_support(X, support, weights)


def _minimal_support(X: Floats, support: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """The support and its weights after sliding to its circumcentre. Points at weight 0 leave."""
    while True:
        target = _circumcentre_weights(X[support])
        if target.min() >= 0:
            return support, target
        falling = np.flatnonzero(target < 0)
        shares = weights[falling] / (weights[falling] - target[falling])
        weights = weights + shares.min() * (target - weights)
        dropped = falling[shares.argmin()]
        support, weights = np.delete(support, dropped), np.delete(weights, dropped)


def _circumcentre_weights(P: Floats) -> Floats:
    """The weights, adding up to 1, of the mean that is equally far from all rows."""
    ones = np.ones((len(P), 1))
    # Three points on a line have no circumcentre. The small diagonal puts one very far away.
    products = 2 * P @ P.T + 1e-13 * (P**2).sum(axis=1).max() * np.eye(len(P))
    system = np.block([[products, ones], [ones.T, np.zeros((1, 1))]])
    return np.linalg.solve(system, np.append((P**2).sum(axis=1), 1))[:-1]
