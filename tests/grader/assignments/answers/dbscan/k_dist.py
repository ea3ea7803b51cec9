"""Synthetic answers to `k_dist`."""

import math

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from tests.grader.assignments.answers.dbscan.neighbourhood import any_input
from tests.grader.assignments.answers.k_dists import K_DISTS, k_dist, kth, picked
from tests.grader.assignments.answers.tools import Answers


def k_dist_by_tree(X, min_pts):
    return KDTree(X).query(X, [min_pts])[0][:, 0]


def k_dist_among_others(X, min_pts):
    others = [sorted(math.dist(p, q) for q in np.delete(X, i, 0)) for i, p in enumerate(X)]
    return [np.float32(row[min_pts - 2]) if min_pts > 1 else 0 for row in others]


def k_dist_by_set(X, min_pts):
    return [sorted({np.linalg.norm(p - q) for q in X})[min_pts - 1] for p in X]


ANSWERS = Answers(
    right=[k_dist_by_tree, k_dist_among_others],
    wrong=[
        *K_DISTS,
        (picked(lambda d, m: kth(d, 2)), "nearest-neighbour-only"),
        (picked(kth, lambda X: cdist(X, X) + np.diag([np.inf] * len(X))), "k-dist-off-by-one"),
        (lambda X, m: sorted(k_dist(X, m)), "k-dist-sorted"),
        (lambda X, m: sorted(k_dist(X, m + 1))[::-1], ("k-dist-off-by-one", "k-dist-sorted")),
        (k_dist_by_set, "repeated-distances-dropped"),
        (picked(lambda d, m: np.argsort(d)[m - 1]), "neighbour-for-distance"),
        (picked(lambda d, m: np.sort(d)[:m]), "all-nearest-distances"),
        (lambda X, m: list(enumerate(k_dist(X, m))), "rows-with-distances"),
        (picked(lambda d, m: kth(np.sort(d)[:6], m)), None),
    ],
    any_input=lambda rng: any_input(rng)[::2],
)
