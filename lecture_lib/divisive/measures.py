"""Three measures of how wide a cluster is, by which to pick the next one to split."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lecture_lib.core.arrays import HOST, Floats, Ints
from lecture_lib.core.engine import FEW_ROWS
from lecture_lib.core.pairwise import cdist
from lecture_lib.core.points import (
    Data,
    Points,
    as_data,
    as_euclidean_points,
    engine_for,
    some_rows,
)
from lecture_lib.core.sse import deviations, sse
from lecture_lib.core.tolerance import with_tolerance


def diameter(data: Any, rows: Sequence[int] | None = None, *, metric: str = "euclidean") -> float:
    """The longest distance between two of some rows (by default all).

    >>> diameter([0, 2, 10], [0, 1])
    2.0
    """
    return float(longest_distances(some_rows(as_data(data, metric), rows)).max())


def radius(points: Any, rows: Sequence[int] | None = None) -> float:
    """The radius of the smallest ball around some rows (by default all).

    Its centre need not be their mean, and its radius can exceed half their diameter.

    >>> round(radius([0, 2, 10]), 9)
    5.0
    """
    return enclosing_radius(some_rows(as_euclidean_points(points), rows).coordinates)


MEASURES: dict[str, Callable[[Data], float]] = {"diameter": diameter, "radius": radius, "sse": sse}


def longest_distances(data: Data) -> Floats:
    """Each row's distance to its farthest row, if that may tie with the diameter; else no more."""
    rows = np.arange(len(data))
    if len(data) <= FEW_ROWS:
        return data.between(rows, rows).max(axis=1)
    if isinstance(data, Points) and data.euclidean:
        rows = _outer_rows(data)
    longest = np.zeros(len(data))
    for tile in engine_for(data, HOST).take(rows).tiles():
        distances = tile.settle(tile.distances.max(), errors=3)
        for side, axis in ((rows[tile.rows], 1), (rows[tile.columns], 0)):
            longest[side] = np.maximum(longest[side], distances.max(axis=axis))
    return longest


def _outer_rows(points: Points) -> Ints:
    """The rows that may be in a farthest pair, whose distances to any centre add up to enough."""
    X = points.coordinates
    radii = cdist((X.min(axis=0) + X.max(axis=0))[None] / 2, X)[0]
    known = cdist(X[[radii.argmax()]], X).max()
    return np.flatnonzero(with_tolerance(radii + radii.max(), points.tolerance) * 1.000001 >= known)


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
        squares = cdist((weights @ X[support])[None], X, "sqeuclidean")[0]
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
