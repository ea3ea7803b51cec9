"""The smallest ball around some points, in any dimension."""

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.hierarchy.sse import deviations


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
        support, weights = _settled(X, np.append(support, squares.argmax()), np.append(weights, 0))


def _settled(X: Floats, support: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """Slide towards the support's circumcentre, dropping each point whose weight reaches 0."""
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
