"""Synthetic answers to `update_row`."""

import numpy as np

from tests.grader.assignments.answers.linkage.cluster_distance import (
    ALWAYS,
    MEASURES,
    SINGLE_WITH_MAX,
    any_method,
)
from tests.grader.assignments.answers.tools import Answers, edits


def update_row(p, q, m, n, method):
    if method == "single":
        return np.minimum(p, q)
    return np.maximum(p, q) if method == "complete" else (m * p + n * q) / (m + n)


def rows(measures):
    def update(row_a, row_b, size_a, size_b, method):
        stack = np.array([row_a] * size_a + [row_b] * size_b)
        return (MEASURES | measures)[method](stack, axis=0)

    return update


def by_formula(row_a, row_b, size_a, size_b, method):
    if method == "average":
        return np.average([row_a, row_b], axis=0, weights=[size_a, size_b]).tolist()
    return (row_a + row_b + (1 if method == "complete" else -1) * abs(row_a - row_b)) / 2


ANSWERS = Answers(
    right=[rows({}), by_formula],
    wrong=[
        *edits(
            update_row,
            *ALWAYS,
            SINGLE_WITH_MAX,
            ("weights-swapped", "m * p + n * q", "n * p + m * q"),
            ("rows-wrongly-divided", "/ (m + n)", "/ m + n"),
            ("not-entry-by-entry", "np.minimum", "min", "np.maximum", "max"),
            ("not-entry-by-entry", "np.minimum(p, q)", "np.min([p, q])"),
            (
                "zero-distances-skipped",
                "np.minimum(p, q)",
                "[min(x or y, y or x) for x, y in zip(p, q)]",
            ),
        ),
        (rows({"complete": np.min}), "complete-with-min"),
        (rows({"average": lambda S, axis: (S[0] + S[-1]) / 2}), "unweighted-row-average"),
    ],
    any_input=lambda rng: (
        *rng.uniform(0, 9, (2, rng.integers(1, 9))).round(),
        *rng.integers(1, 20, 2).tolist(),
        any_method(rng),
    ),
)
