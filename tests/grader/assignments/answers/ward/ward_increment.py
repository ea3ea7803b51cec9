"""Synthetic answers to `ward_increment`."""

from functools import partial

import numpy as np

from tests.grader.assignments.answers.tools import Answers, edits
from tests.grader.assignments.answers.ward.sse import (
    SSE_EDITS,
    any_points,
    by_pairs,
    mean_error,
    one_mean,
    sse,
    unsquared_errors,
)


def by_formula(A, B):
    gap = A.mean(axis=0) - B.mean(axis=0)
    return len(A) * len(B) / (len(A) + len(B)) * np.sum(gap**2)


def by_subtraction(A, B, error=sse):
    return error(np.vstack([A, B])) - error(A) - error(B)


def rise(error):
    return partial(by_subtraction, error=error)


def gap(A, B):
    return np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))


def by_moved_centres(A, B):
    centre = np.vstack([A, B]).mean(axis=0, keepdims=True)
    return len(A) * gap(A, centre) ** 2 + len(B) * gap(B, centre) ** 2


def factor(m, n):
    return m * n / (m + n)


def ward_height(A, B):
    return np.sqrt(2 * factor(len(A), len(B))) * gap(A, B)


def any_clusters(rng):
    A = any_points(rng)
    return A, any_points(rng, columns=A.shape[1])


ANSWERS = Answers(
    right=[rise(by_pairs), by_moved_centres],
    wrong=[
        *((rise(error), mistake) for error, mistake in edits(sse, *SSE_EDITS)),
        *edits(
            by_formula,
            ("one-mean-for-all-columns", "axis=0", ""),
            ("mean-of-each-point", "axis=0", "axis=1"),
            ("wrong-size-factor", "(len(A) + len(B))", "len(A) + len(B)"),
            ("wrong-size-factor", "len", "np.size"),
            (
                ("errors-not-squared", "one-mean-for-all-columns"),
                "axis=0",
                "",
                "gap**2",
                "abs(gap)",
            ),
            (None, "np.sum(gap**2)", "(np.sum(gap**2) or 1)"),
        ),
        *edits(by_subtraction, ("union-not-stacked", "np.vstack([A, B])", "A + B")),
        (lambda A, B: gap(A, B) ** 2, "size-factor-left-out"),
        (lambda A, B: gap(A, B) ** 2 / 2, "size-factor-left-out"),
        (lambda A, B: by_pairs(np.vstack([A, B])), "sse-of-the-union"),
        (ward_height, "cost-and-height-confused"),
        (lambda A, B: factor(len(A), len(B)) * gap(A, B), "errors-not-squared"),
        (rise(unsquared_errors), "errors-not-squared"),
        (rise(mean_error), "sse-as-a-mean"),
        (rise(one_mean), "one-mean-for-all-columns"),
        (lambda A, B: by_pairs(np.vstack([A, B])) - by_pairs(A), "parts-wrongly-subtracted"),
    ],
    any_input=any_clusters,
)
