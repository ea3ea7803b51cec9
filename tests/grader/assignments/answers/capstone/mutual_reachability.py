"""Synthetic answers to `mutual_reachability`."""

import math
from functools import partial

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist, squareform

from tests.grader.assignments.answers.k_dists import K_DISTS, WRONG_DISTANCES, euclidean, k_dist
from tests.grader.assignments.answers.tools import Answers


def mutual_by_pairs(X, min_pts):
    core, points = KDTree(X).query(X, [min_pts])[0][:, 0], list(enumerate(X.tolist()))
    return [
        [(i != j) * max(core[i], core[j], math.dist(p, q)) for j, q in points] for i, p in points
    ]


def mutual_condensed(X, min_pts):
    core = np.partition(cdist(X, X), min_pts - 1)[:, min_pts - 1]
    i, j = np.triu_indices(len(X), 1)
    return squareform(np.max([pdist(X), core[i], core[j]], axis=0)).astype(np.float32)


def mutual(X, min_pts, pick=np.maximum.outer, diagonal=0, cores=k_dist, apart=euclidean):
    core = np.array(cores(X, min_pts), dtype=float)
    result = np.maximum(apart(X), pick(core, core))
    return result if diagonal is None else np.where(np.eye(len(X)), diagonal, result)


def measured_by(apart):
    return lambda X, m: mutual(X, m, cores=lambda X, m: np.sort(apart(X))[:, m - 1], apart=apart)


def any_points(rng):
    X = rng.integers(-4, 5, rng.integers((2, 1), (15, 4))) * rng.uniform(0.1, 9)
    return X, int(rng.integers(1, len(X) + 1))


DISTANCES = WRONG_DISTANCES | {
    "squared-against-eps": lambda X: cdist(X, X, "sqeuclidean"),
    "standardised-unasked": lambda X: euclidean(X / X.std(0)),
}
ANSWERS = Answers(
    right=[mutual_by_pairs, mutual_condensed],
    wrong=[
        *((measured_by(apart), m) for m, apart in DISTANCES.items()),
        *((partial(mutual, cores=f), m) for f, m in K_DISTS if m not in DISTANCES),
        (partial(mutual, pick=lambda a, b: a), "one-core-distance"),
        (partial(mutual, pick=lambda a, b: a[:, None]), "one-core-distance"),
        (lambda X, m: mutual(X, 2), "plain-distances"),
        (partial(mutual, apart=lambda X: 0), "distance-left-out"),
        (partial(mutual, pick=np.add.outer), "core-distances-added"),
        (partial(mutual, pick=np.minimum.outer), "minimum-for-maximum"),
        (partial(mutual, diagonal=None), "core-on-diagonal"),
        (lambda X, m: mutual(X, m + 1, diagonal=None), ("k-dist-off-by-one", "core-on-diagonal")),
        (partial(mutual, diagonal=np.inf), "infinity-on-diagonal"),
        (lambda X, m: mutual(X, m) * (euclidean(X) > 0), "equal-rows-at-zero"),
        (lambda X, m: np.triu(mutual(X, m)), "half-a-matrix"),
    ],
    any_input=any_points,
)
