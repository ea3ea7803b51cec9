"""Synthetic answers to `standardise`."""

import math
import statistics
from functools import partial

import numpy as np
from scipy import stats

from tests.grader.assignments.answers.tools import Answers


def column_by_column(X):
    spreads = [(statistics.fmean(c), math.sqrt(statistics.pvariance(c))) for c in X.T.tolist()]
    return [[(x - mean) / sd for x, (mean, sd) in zip(row, spreads, strict=True)] for row in X]


def divided_by(spread):
    return lambda X: (X - X.mean(0)) / spread(X)


def any_table(rng):
    return (rng.normal(rng.normal(0, 50), rng.uniform(0.1, 9), rng.integers((2, 1), (20, 6))),)


ANSWERS = Answers(
    right=[stats.zscore, column_by_column],
    wrong=[
        (lambda X: X - X.mean(0), "not-scaled"),
        (lambda X: X / X.std(0), "not-centred"),
        (lambda X: X - X.mean(0) / X.std(0), "only-mean-divided"),
        (divided_by(lambda X: X.var(0)), "divided-by-variance"),
        (divided_by(lambda X: X.var(0, ddof=1)), ("divided-by-variance", "sample-deviation")),
        (divided_by(lambda X: X.std(0) * len(X) ** 0.5), "squares-not-averaged"),
        (divided_by(lambda X: abs(X - X.mean(0)).mean(0)), "mean-absolute-deviation"),
        (divided_by(lambda X: np.sqrt((X**2).mean(0))), "squares-about-zero"),
        (divided_by(lambda X: X.std(0) + 1e-3), "constant-added"),
        (divided_by(lambda X: X.std(0) + 1e-6), "constant-added"),
        (partial(stats.zscore, ddof=1), "sample-deviation"),
        (lambda X: (X - X.mean()) / X.std(), "not-by-columns"),
        (lambda X: ((X.T - X.mean(1)) / X.std(1)).T, "not-by-columns"),
        (lambda X: (X - X.min(0)) / np.ptp(X, axis=0), "divided-by-range"),
        (lambda X: stats.zscore(X).clip(-2.5, 2.5), None),
    ],
    any_input=any_table,
)
