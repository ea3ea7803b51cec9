"""Synthetic answers to `neighbourhood`."""

import math

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from tests.grader.assignments.answers.k_dists import WRONG_DISTANCES, euclidean
from tests.grader.assignments.answers.tools import Answers


def by_tree(X, row, eps):
    return set(KDTree(X).query_ball_point(X[row], eps))


def with_tolerance(X, row, eps):
    apart = [math.dist(point, X[row]) for point in X]
    return [i for i, d in enumerate(apart) if d < eps or math.isclose(d, eps, rel_tol=1e-5)][::-1]


WRONG_NEIGHBOURS = {
    "point-not-counted": lambda D, eps: (eps >= D) & ~np.eye(len(D), dtype=bool),
    "strict-eps": lambda D, eps: eps > D,
    "squared-against-eps": lambda D, eps: (D**2).round(9) <= eps,
    "eps-doubled-or-halved": lambda D, eps: eps / 2 >= D,
    "eps-squared": lambda D, eps: eps**2 >= D,
    "zero-distances-dropped": lambda D, eps: (D > 0) & (eps >= D),
}


def within(D, eps):
    return eps >= D


def without_copies(D, eps):
    """As a set of coordinates holds them: one of each place."""
    return within(D, eps) & ((D == 0).argmax(1) == np.arange(len(D)))


def listing(near=within, apart=euclidean):
    return lambda X, row, eps: np.flatnonzero(near(apart(X), eps)[row])


def right_rows(X, row, eps):
    return listing()(X, row, eps).tolist()


def any_input(rng):
    """Any X, eps and min_pts that the tasks allow."""
    n, columns, unit = rng.integers(1, 25), rng.integers(1, 5), 2.0 ** rng.integers(-4, 5)
    X = unit * rng.integers(-2, rng.integers(1, 30 // columns**2 + 2), size=(n, columns))
    return X, float(unit * rng.integers(1, 6)), int(rng.integers(1, min(n, 6) + 1))


def any_row_input(rng):
    X, eps, _ = any_input(rng)
    return X, int(rng.integers(len(X))), eps


ANSWERS = Answers(
    right=[by_tree, with_tolerance],
    wrong=[
        *((listing(near), m) for m, near in WRONG_NEIGHBOURS.items()),
        *((listing(apart=apart), m) for m, apart in WRONG_DISTANCES.items()),
        (listing(without_copies), "duplicates-merged"),
        (lambda X, row, eps: [row, *right_rows(X, row, eps)], "point-listed-twice"),
        (lambda X, row, eps: [i for i in right_rows(X, row, eps) if i >= row], "rows-on-one-side"),
        (
            lambda X, row, eps: np.flatnonzero(cdist(np.delete(X, row, 0), X[[row]]) < eps),
            ("row-numbers-shifted", "strict-eps"),
        ),
        (listing(lambda D, eps: D.round(2) <= eps), None),
        (lambda X, row, eps: cdist(X, X)[row] <= eps, "mask-for-rows"),
        (lambda X, row, eps: X[right_rows(X, row, eps)], "points-for-rows"),
        (lambda *args: np.add(right_rows(*args), 1), "points-counted-from-one"),
        (
            lambda X, r, eps: [(i, cdist(X, X)[r, i]) for i in right_rows(X, r, eps)],
            "rows-with-distances",
        ),
    ],
    any_input=any_row_input,
)
