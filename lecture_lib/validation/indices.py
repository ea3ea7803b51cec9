"""Three indices of how tight and how far apart clusters are. All leave noise out."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from lecture_lib.core.arrays import HOST, Array, Bools, Device, Floats, Ints, to_numpy
from lecture_lib.core.engine import Engine
from lecture_lib.core.labels import as_labels, members
from lecture_lib.core.pairwise import cdist
from lecture_lib.core.points import Points, are_within, as_data, as_euclidean_points, engine_for
from lecture_lib.core.progress import tracked
from lecture_lib.core.sse import deviations
from lecture_lib.core.tolerance import RELATIVE_ERROR
from lecture_lib.validation.candidates import candidate_clusters


def silhouette_values(data: Any, labels: Any, *, metric: str = "euclidean") -> Floats:
    """For each row, (b - a) / max(a, b). A row alone in its cluster gets 0, and noise NaN.

    a is its mean distance to the others in its cluster, b to the cluster where that is least.

    >>> silhouette_values([0, 1, 5, 50], [0, 0, 1, -1]).tolist()
    [0.8, 0.75, 0.0, nan]
    """
    data = as_data(data, metric, any_device=True)
    labels = as_labels(to_numpy(labels), len(data))
    by_cluster = np.concatenate(_at_least_two(labels))
    labels, engine = labels[by_cluster], engine_for(data, rows=by_cluster)
    sizes = np.bincount(labels)
    has_bounds = isinstance(data, Points) and data.euclidean and data.device == HOST
    if has_bounds and (candidates := candidate_clusters(engine.vectors, sizes)) is not None:
        own_sums, b = _from_candidates(engine, sizes, candidates)
    else:
        own_sums, b = _from_all_pairs(engine, labels)
    others = sizes[labels] - 1
    a = own_sums / others.clip(min=1)
    defined = (others > 0) & (np.maximum(a, b) > 0)
    values = np.full(len(data), np.nan)
    values[by_cluster] = np.divide(b - a, np.maximum(a, b), out=np.zeros(len(a)), where=defined)
    return values


def _from_all_pairs(engine: Engine, labels: Ints) -> tuple[Floats, Floats]:
    """Each row's sum of distances to its own cluster, and its least mean distance to another."""
    means = MeanDistances(labels)
    for tile in engine.tiles("Silhouettes"):
        means.add(tile.rows, tile.columns, tile.distances)
        if tile.rows != tile.columns:
            means.add(tile.columns, tile.rows, tile.distances.T)
    return means.own_sums, means.least_other


def _from_candidates(engine: Engine, sizes: Ints, candidates: Bools) -> tuple[Floats, Floats]:
    """The same, if each row's nearest other cluster is among its `candidates`."""
    own_sums, least_other = np.zeros(len(engine)), np.full(len(engine), np.inf)
    for number, ends in enumerate(tracked(pairwise([0, *sizes.cumsum()]), "Clusters", len(sizes))):
        cluster, sums = engine.take(slice(*ends)), own_sums[slice(*ends)]
        for tile in cluster.tiles("Silhouettes"):
            sums[tile.rows] += tile.distances.sum(axis=1)
            if tile.rows != tile.columns:
                sums[tile.columns] += tile.distances.sum(axis=0)
        outside = np.flatnonzero(candidates[:, number])
        for strip in engine.take(outside).strips(cluster, task="Silhouettes"):
            rows = outside[strip.rows]
            least_other[rows] = np.minimum(least_other[rows], strip.distances.mean(axis=1))
    return own_sums, least_other


class MeanDistances:
    """The results of `_from_all_pairs`, built up block by block.

    The labels ascend, and each row receives its distances from left to right. So only the sum for
    one unfinished cluster is carried from block to block, however many clusters there are.
    """

    def __init__(self, labels: Ints) -> None:
        self.labels, self.sizes = labels, np.bincount(labels)
        self.own_sums, self.carried = np.zeros((2, len(labels)))
        self.least_other = np.full(len(labels), np.inf)

    def add(self, rows: slice, columns: slice, distances: Array) -> None:
        """Take in a block of distances, which is summed on its own device."""
        labels = self.labels[columns]
        clusters = np.arange(labels[0], labels[-1] + 1)
        is_member = (labels[:, None] == clusters).astype(float)
        sums = to_numpy(distances @ Device.of(distances).put(is_member))
        sums[:, 0] += self.carried[rows]
        self.carried[rows] = 0
        if columns.stop < len(self.labels) and self.labels[columns.stop] == clusters[-1]:
            self.carried[rows], sums, clusters = sums[:, -1], sums[:, :-1], clusters[:-1]
        is_own = self.labels[rows, None] == clusters
        self.own_sums[rows] += (sums * is_own).sum(axis=1)
        means = np.where(is_own, np.inf, sums / self.sizes[clusters])
        self.least_other[rows] = np.minimum(
            self.least_other[rows], means.min(axis=1, initial=np.inf)
        )


def silhouette(data: Any, labels: Any, *, metric: str = "euclidean") -> float:
    """The mean of `silhouette_values`, from -1 to 1. Higher is better.

    >>> round(silhouette([-50, 0, 1, 10, 11, 60], [-1, 0, 0, 1, 1, -1]), 3)
    0.9
    """
    return float(np.nanmean(silhouette_values(data, labels, metric=metric)))


def calinski_harabasz(points: Any, labels: Any) -> float:
    """The SSE between clusters over k - 1, divided by the SSE within them over n - k.

    Higher is better. It is infinite if every cluster consists of equal points.

    >>> calinski_harabasz([0, 2, 10, 12], [0, 0, 1, 1])
    50.0
    """
    centres, offsets = _centres_and_offsets(as_euclidean_points(points), labels)
    sizes = np.array([len(cluster) for cluster in offsets])
    n, k = sizes.sum(), len(sizes)
    between = sizes @ ((centres - sizes @ centres / n) ** 2).sum(axis=1)
    within = sum((cluster**2).sum() for cluster in offsets)
    if n == k or between == within == 0:
        raise ValueError("the index is 0/0: every point is a cluster, or all points are equal")
    return float(between / (k - 1) / (within / (n - k))) if within > 0 else math.inf


def davies_bouldin(points: Any, labels: Any) -> float:
    """The mean over clusters of the worst ratio of two spreads' sum to their centres' distance.

    A spread is the mean distance to the centre. Lower is better. It is infinite if two
    clusters share a centre.

    >>> davies_bouldin([0, 2, 10, 12], [0, 0, 1, 1])
    0.2
    """
    points = as_euclidean_points(points)
    centres, offsets = _centres_and_offsets(points, labels)
    spreads = np.array([np.linalg.norm(cluster, axis=1).mean() for cluster in offsets])
    worst = []
    for i, centre in enumerate(centres):
        apart = np.delete(cdist(centre[None], centres)[0], i)
        together = np.delete(spreads[i] + spreads, i)
        if are_within(points, apart, RELATIVE_ERROR * together).any():
            return math.inf
        worst.append((together / apart).max())
    return float(np.mean(worst))


def _centres_and_offsets(points: Points, labels: Any) -> tuple[Floats, list[Floats]]:
    """Each cluster's mean, and its rows less that mean.

    The means are measured from one clustered point, so that no digits are lost far out.
    """
    labels = as_labels(labels, len(points))
    clusters = [points.coordinates.take(rows, axis=0) for rows in _at_least_two(labels)]
    origin = max(clusters, key=len)[0]
    centres = np.array([(X - origin).mean(axis=0) for X in clusters])
    return centres, [deviations(X) for X in clusters]


def _at_least_two(labels: Ints) -> list[Ints]:
    clusters = members(labels)
    if len(clusters) < 2:
        raise ValueError(f"labels must hold at least 2 clusters besides noise, not {len(clusters)}")
    return clusters
