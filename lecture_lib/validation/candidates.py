"""Which clusters may be a point's nearest by mean distance, found without measuring every pair.

The mean Euclidean distance from x to some points is at least the distance from x to their centroid,
and at most the root of the mean squared distance. Both take O(d) time. They are close together if
the points are compact, so each cluster is first cut into a few compact parts.
"""

from itertools import pairwise

import numpy as np

from lecture_lib.core.arrays import Bools, Floats, Ints
from lecture_lib.core.products import Centred, estimated_squares, product_error

PART_SIZE, MOST_PARTS = 25, 16  # A cluster has a part for every so many rows, up to a limit.
MOST_CLUSTERS = 250  # The result takes a byte for each row and cluster.
MIN_MEAN_SIZE, MIN_WORK = 100, 10**8  # For each cluster. With less, the bounds cost too much.
WORK_PER_PAIR = 90  # Beyond its d products, a distance takes as long as this many.
SAMPLE = 64  # So many rows tell whether the bounds will pay.
MOST_MEASURED = 0.7  # The share of all pairs beyond which it is quicker to measure them all.


def candidate_clusters(X: Floats, sizes: Ints) -> Bools | None:
    """For each row, which other clusters may be nearest, or None if too few would be ruled out.

    The rows of X come cluster by cluster, and the clusters have the given sizes.
    """
    (n, d), k = X.shape, len(sizes)
    if k > MOST_CLUSTERS or n < MIN_MEAN_SIZE * k or n * n * (d + WORK_PER_PAIR) < MIN_WORK * k:
        return None
    sample = np.arange(0, n, 1 + n // SAMPLE)
    if not _has_compact_parts(Centred.of(X[sample])):
        return None
    bounds = MeanDistanceBounds(Centred.of(X), sizes)
    others_per_row = bounds.candidates(sample).mean(axis=0) @ sizes
    pairs = sizes @ sizes / 2 + n * others_per_row
    return bounds.candidates(np.arange(n)) if pairs < MOST_MEASURED * n * n / 2 else None


class MeanDistanceBounds:
    """Bounds on the mean distance from each of the points to each cluster.

    Each part has one of the `centroids`, and one of the `scatters`: its points' mean squared
    distance to that centroid. `shares[p, c]` is the share of cluster c that lies in part p.
    """

    def __init__(self, points: Centred, sizes: Ints) -> None:
        self.points, self.labels = points, np.arange(len(sizes)).repeat(sizes)
        centroids, mean_squares, shares = [], [], []
        for number, ends in enumerate(pairwise([0, *sizes.cumsum()])):
            cluster = points.take(slice(*ends))
            is_member = _compact_parts(cluster)
            counts = is_member.sum(axis=1, keepdims=True)
            centroids.append(is_member / counts @ cluster.moved)
            mean_squares.append(is_member / counts @ cluster.squares)
            shares.append(counts / sizes[number] * (np.arange(len(sizes)) == number))
        self.centroids = Centred.of(np.vstack(centroids), origin=np.zeros_like(points.origin))
        self.scatters = np.concatenate(mean_squares) - self.centroids.squares
        self.shares = np.vstack(shares)
        # A square is off by less than this, although a centroid adds up as many as n points.
        self.error = 4 * product_error(sum(points.moved.shape)) * points.squares.max()

    def candidates(self, rows: Ints) -> Bools:
        """For each of the ascending rows, the other clusters that the bounds do not rule out."""
        found = np.empty((len(rows), self.shares.shape[1]), dtype=bool)
        for places, some in self.points.blocks(rows, width=len(self.shares)):
            squares = estimated_squares(some, self.centroids)
            lower = np.sqrt(np.maximum(squares - self.error, 0)) @ self.shares
            upper = np.sqrt(squares + (self.scatters + self.error)) @ self.shares
            own = np.arange(len(squares)), self.labels[rows[places]]
            lower[own] = upper[own] = np.inf
            found[places] = lower <= upper.min(axis=1, keepdims=True)
        return found


def _compact_parts(cluster: Centred) -> Bools:
    """For each part, which points are in it. Each point goes with the nearest of a few of them."""
    step = max(PART_SIZE, 1 + len(cluster.points) // MOST_PARTS)
    part = estimated_squares(cluster, cluster.take(slice(0, None, step))).argmin(axis=1)
    return np.unique(part)[:, None] == part


def _has_compact_parts(points: Centred) -> bool:
    """Whether the points are much nearer to their nearest neighbours than to the others."""
    squares = np.sort(estimated_squares(points, points))
    return bool(squares[:, 1].mean() < squares.mean() / 2)
