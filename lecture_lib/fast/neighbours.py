"""Nearest neighbours from a KD-tree, in memory linear in n."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.checks import SMALLEST
from lecture_lib.core.metrics import METRICS
from lecture_lib.core.optional import has_scipy
from lecture_lib.core.points import Data, Points
from lecture_lib.core.progress import tracked
from lecture_lib.core.tolerance import widened
from lecture_lib.cores import workers

BATCH = 2**18  # How many neighbours, or pairs, to hold at a time.


def suits_kd_tree(data: Data) -> TypeGuard[Points]:
    """Are these many points, in few dimensions, under a metric that a KD-tree knows?"""
    if not isinstance(data, Points) or METRICS[data.metric].power is None:
        return False
    return len(data) > 200 and data.coordinates.shape[1] <= 16 and has_scipy()


def power_of(points: Points) -> int:
    """The p of the points' Minkowski distance: 2 for Euclidean and 1 for city-block."""
    return METRICS[points.metric].power or 2


class Piles(NamedTuple):
    """Equal rows, gathered. Pile i has `sizes[i]` rows, and the lowest is `first[i]`."""

    first: Ints
    sizes: Ints
    of_row: Ints


def piles_of(X: Floats) -> Piles:
    """The piles, from left to right. A KD-tree cannot divide one, so it would clog."""
    order = np.argsort(X[:, 0])
    if not np.diff(X[order, 0]).all():
        order = np.lexsort(X.T[::-1])
    new = np.r_[True, np.diff(X.take(order, axis=0), axis=0).any(axis=1)]
    of_row = np.empty_like(order)
    of_row[order] = np.cumsum(new) - 1
    return Piles(order[new], np.bincount(of_row), of_row)


def kd_tree(X: Floats) -> Any:
    """A tree that halves boxes, not counts of points. That is quicker to build."""
    from scipy.spatial import KDTree

    return KDTree(X, leafsize=16, balanced_tree=False)


def nearest(
    tree: Any, X: Floats, ranks: Sequence[int], p: int, reach: float = np.inf
) -> tuple[Floats, Ints]:
    """How far each row's neighbours of these ranks are, and where in the tree.

    Rank 1 is the nearest. A neighbour that is well out of reach is at infinity.
    """
    distances = np.empty((len(X), len(ranks)))
    places = np.empty(distances.shape, dtype=int)
    bound, step = widened(reach, SMALLEST), max(1, BATCH // max(ranks))
    starts = range(0, len(X), step)
    for start in tracked(starts, "Batches of neighbour searches", len(starts)):
        some = slice(start, start + step)
        distances[some], places[some] = tree.query(
            X[some], ranks, p=p, distance_upper_bound=bound, workers=workers()
        )
    return distances, places


def kd_k_dist(points: Points, min_pts: int) -> Floats:
    """Each row's k-dist. The tree needs no more than min_pts rows of any pile."""
    piles = piles_of(points.coordinates)
    X = points.coordinates[piles.first]
    tree = kd_tree(X.repeat(piles.sizes.clip(max=min_pts), axis=0))
    return nearest(tree, X, [min_pts], power_of(points))[0][piles.of_row, 0]
