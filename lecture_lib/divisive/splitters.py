"""Ways to cut one cluster in two. Each marks the rows of one half."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from lecture_lib.core.arrays import Bools
from lecture_lib.core.points import Data, as_euclidean_points, blocks
from lecture_lib.core.tolerance import RELATIVE_ERROR, first_largest, widened
from lecture_lib.divisive.kmeans import best_run
from lecture_lib.hierarchy.sse import deviations

MOST_EXHAUSTIVE = 16


def two_means(cluster: Data, rng: Generator) -> Bools:
    """The two clusters that k-means finds."""
    return best_run(as_euclidean_points(cluster), 2, rng).labels == 1


def principal_component(cluster: Data, rng: Generator) -> Bools:
    """Cut through the mean, across the direction of greatest variance.

    Points on the cut go with the first row that is off it.
    """
    X = deviations(as_euclidean_points(cluster).coordinates)
    along = X @ np.linalg.svd(X, full_matrices=False).Vh[0]
    sides = np.sign(along) * (np.abs(along) > RELATIVE_ERROR * np.abs(along).max() + cluster.blur)
    return sides * sides[np.argmax(sides != 0)] < 0


def farthest_pair(cluster: Data, rng: Generator) -> Bools:
    """Each row joins the nearer of the two rows that lie farthest apart; in a tie, the first."""
    everyone = np.arange(len(cluster))
    reach = np.concatenate([block.max(axis=1) for _, block in blocks(cluster, everyone)])
    to_a = cluster.between([first_largest(reach, cluster.blur)], everyone)[0]
    to_b = cluster.between([first_largest(to_a, cluster.blur)], everyone)[0]
    return widened(to_b, cluster.blur) < to_a


def at_random(cluster: Data, rng: Generator) -> Bools:
    """Any of the 2ⁿ⁻¹ - 1 splits, each as likely as the next."""
    while True:
        half = rng.random(len(cluster)) < 0.5
        if half.any() and not half.all():
            return half


def exhaustive(cluster: Data, rng: Generator) -> Bools:
    """Try all 2ⁿ⁻¹ - 1 splits, and take the one that leaves the least SSE."""
    n = len(cluster)
    if n > MOST_EXHAUSTIVE:
        raise ValueError(
            f"exhaustive splitting takes at most {MOST_EXHAUSTIVE} points: "
            f"{n:,} points split in 2^{n - 1} - 1 ways"
        )
    X = deviations(as_euclidean_points(cluster).coordinates)
    halves = (np.arange(2, 2**n, 2)[:, None] >> np.arange(n)) & 1
    sizes = halves.sum(axis=1)
    squared_sums = (halves @ (X @ X.T) * halves).sum(axis=1).clip(min=0)
    sse_removed = squared_sums * n / (sizes * (n - sizes))
    return halves[first_largest(np.sqrt(sse_removed), cluster.blur)] == 1


SPLITTERS: dict[str, Callable[[Data, Generator], Bools]] = {
    "2-means": two_means,
    "principal-component": principal_component,
    "farthest-pair": farthest_pair,
    "random": at_random,
    "exhaustive": exhaustive,
}
