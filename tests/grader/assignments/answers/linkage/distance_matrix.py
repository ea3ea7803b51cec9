"""Synthetic answers to `distance_matrix`."""

import numpy as np
from scipy.spatial.distance import cdist

from tests.grader.assignments.answers.tools import Answers, edits


def distance_matrix(X):
    D = np.zeros((len(X), len(X)))
    for i in range(len(X)):
        for j in range(len(X)):
            D[i, j] = np.sqrt(np.sum((X[i] - X[j]) ** 2))
    return D


def gram_distances(X):
    lengths = (X**2).sum(axis=1)
    return np.sqrt(np.abs(lengths[:, None] + lengths - 2 * X @ X.T))


ROOT = "np.sqrt(np.sum((X[i] - X[j]) ** 2))"


ANSWERS = Answers(
    right=[lambda X: cdist(X, X), gram_distances],
    wrong=[
        *edits(
            distance_matrix,
            ("city-block-distances", ROOT, "np.sum(np.sqrt((X[i] - X[j]) ** 2))"),
            ("squared-at-the-wrong-step", "np.sum((X[i] - X[j]) ** 2)", "np.sum(X[i] - X[j]) ** 2"),
            ("squared-at-the-wrong-step", "(X[i] - X[j]) ** 2", "X[i] ** 2 - X[j] ** 2"),
            ("half-for-root", ROOT, "np.sum((X[i] - X[j]) ** 2) ** 1 / 2"),
            ("mean-of-squares", "np.sum", "np.mean"),
            ("distances-along-the-wrong-axis", "X):\n", "X):\n    X = X.T\n"),
            ("root-of-a-negative", ROOT, "np.sqrt(np.sum((X[i] - X[j]) ** 2) - 1e-16)"),
            ("one-triangle", "j in range(len(X))", "j in range(i)"),
            ("condensed-distances", "return D", "return D[np.triu_indices(len(X), 1)]"),
            ("infinite-diagonal", ROOT, f"{ROOT} if i != j else np.inf"),
            (None, ROOT, f"{ROOT} or (i != j)"),
        ),
        (lambda X: cdist(X, X) ** 2, "squared-distances"),
        (lambda X: cdist(X[:, :2], X[:, :2]), "coordinates-missed"),
    ],
    any_input=lambda rng: (rng.normal(0, 5, (rng.integers(2, 9), rng.integers(1, 7))),),
)
