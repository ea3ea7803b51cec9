"""Synthetic answers to `sse`."""

import numpy as np
from scipy.spatial.distance import cdist, pdist

from tests.grader.assignments.answers.tools import Answers, edits


def sse(X):
    centre = X.mean(axis=0)
    return np.sum((X - centre) ** 2)


def by_pairs(X):
    return pdist(X, "sqeuclidean").sum() / len(X)


def by_moments(X):
    return (X**2).sum() - (X.sum(axis=0) ** 2).sum() / len(X)


def unsquared_errors(X):
    return cdist(X, [X.mean(axis=0)]).sum()


def mean_error(X):
    return X.var(axis=0).sum()


def one_mean(X):
    return ((X - X.mean()) ** 2).sum()


def any_points(rng, least=1, columns=None):
    shape = rng.integers(least, 11), columns or rng.integers(1, 6)
    if rng.random() < 0.5:
        return rng.integers(3, size=shape).astype(float)
    return rng.normal(3, 10.0 ** rng.integers(-1, 4), shape)


SQUARES = "np.sum((X - centre) ** 2)"
SSE_EDITS = [
    ("centre-not-the-centroid", "X.mean(axis=0)", "np.median(X, axis=0)"),
    ("squared-after-adding", SQUARES, "np.linalg.norm(X - centre, axis=1).sum() ** 2"),
    ("squares-not-added-up", "np.sum", "sum"),
    ("coordinates-missed", "X):\n", "X):\n    X = X[:, :2]\n"),
    ("duplicate-points-dropped", "X):\n", "X):\n    X = np.unique(X, axis=0)\n"),
    ("pairs-for-centroid", "X - centre", "X[:, None] - X"),
    ("root-of-the-sse", SQUARES, "np.linalg.norm(X - centre)"),
]

ANSWERS = Answers(
    right=[by_pairs, by_moments],
    wrong=[
        *edits(
            sse,
            *SSE_EDITS,
            ("mean-of-each-point", "axis=0", "axis=1"),
            ("sample-variance", SQUARES, f"{SQUARES} / (len(X) - 1) * len(X)"),
        ),
        (mean_error, "sse-as-a-mean"),
        (lambda X: np.mean((X - X.mean(axis=0)) ** 2), "sse-as-a-mean"),
        (unsquared_errors, "errors-not-squared"),
        (one_mean, "one-mean-for-all-columns"),
    ],
    any_input=lambda rng: (any_points(rng),),
)
