"""Right and wrong k-dists, which the answers to `dbscan` and to `capstone` build on."""

import numpy as np
from scipy.spatial.distance import cdist

WRONG_DISTANCES = {
    "city-block-distance": lambda X: cdist(X, X, "cityblock"),
    "largest-difference": lambda X: cdist(X, X, "chebyshev"),
    "sum-before-square": lambda X: np.sqrt((X[:, None] - X).sum(2) ** 2),
    "two-columns-assumed": lambda X: cdist(X[:, [0, 1]], X[:, [0, 1]]),
}


def euclidean(X):
    return cdist(X, X)


def picked(pick, apart=euclidean):
    """A k-dist from `pick(one point's distances, min_pts)`."""
    return lambda X, min_pts: np.array([pick(row, min_pts) for row in apart(X)])


def kth(row, min_pts):
    return np.sort(row)[min_pts - 1]


def carried_over(X, min_pts):
    return [kth(cdist(X[: row + 1], X).ravel(), min_pts) for row in range(len(X))]


K_DISTS = [
    *((picked(kth, apart), m) for m, apart in WRONG_DISTANCES.items()),
    (picked(lambda d, m: kth(d, m) ** 2), "squared-against-eps"),
    (picked(lambda d, m: kth(d, m + 1)), "k-dist-off-by-one"),
    (picked(lambda d, m: kth(d, m + 2)), "k-dist-two-too-far"),
    (picked(lambda d, m: kth(d, m - 1)), "k-dist-one-too-near"),
    (picked(lambda d, m: np.sort(d)[:m].mean()), "mean-of-nearest"),
    (picked(lambda d, m: np.sort(d)[-m]), "farthest-first"),
    (picked(lambda d, m: d[m - 1]), "distances-not-sorted"),
    (picked(lambda d, m: np.sort(d)[1:][m - 2]), "min-pts-of-one"),
    (picked(lambda d, m: kth(d, min(m, len(d) - 1))), "min-pts-of-all"),
    (picked(lambda d, m: np.unique(d)[m - 1]), "repeated-distances-dropped"),
    (picked(lambda d, m: kth(d[d > 0], m - 1) if m > 1 else 0), "zero-distances-dropped"),
    (picked(lambda d, m: kth(d[d > 0], m)), ("zero-distances-dropped", "k-dist-off-by-one")),
    (picked(kth, lambda X: np.triu(cdist(X, X))), "distances-half-filled"),
    (lambda X, m: np.sort(cdist(X, X), axis=0)[:, m - 1], "sorted-along-other-axis"),
    (picked(lambda d, m: d.max()), "farthest-point-only"),
    (carried_over, "distances-carried-over"),
]
k_dist = picked(kth)
