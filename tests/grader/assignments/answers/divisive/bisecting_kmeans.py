"""Synthetic answers to `bisecting_kmeans`."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist, pdist

from tests.grader.assignments.answers.tools import Answers, making


def two_points(X, rng):
    return X[rng.choice(len(X), 2, replace=False)]


def anywhere_in_the_box(X, rng):
    """This can leave a half empty."""
    return rng.uniform(X.min(axis=0), X.max(axis=0), size=(2, X.shape[1]))


def lloyd(X, rng, start=two_points, tol=0.0, cap=10_000):
    """Starts again after an empty half."""
    centres = start(X, rng)
    for _ in range(cap):
        side = cdist(X, centres).argmin(axis=1) == 1
        if side.all() or not side.any():
            return lloyd(X, rng, start, tol, cap)
        centres, old = np.array([X[~side].mean(axis=0), X[side].mean(axis=0)]), centres
        if np.abs(centres - old).max() <= tol:
            break
    return side


def sse(X):
    return pdist(X, "sqeuclidean").sum() / len(X)


def bisect(X, k, split=lloyd, pick=sse, own_numbers=False, seed=0):
    rng, clusters, splits = np.random.default_rng(seed), {tuple(range(len(X))): 0}, []
    while len(splits) < k - 1:
        clusters.pop(rows := max(clusters, key=clusters.get))
        side, rows = split(X[list(rows)], rng), np.array(rows)
        clusters |= {
            tuple(half): pick(X[half]) for half in (rows[side], rows[~side]) if half[1:].size
        }
        rows = np.arange(len(rows)) if own_numbers else rows
        splits.append((set(rows[side].tolist()), rows[~side][::-1]))
    return splits


def two_means(made, X):
    """It starts from the first two points."""
    X = (
        X[:, [0, 1]]
        if "two-coordinates-only" in made and X[0, :2].tolist() != X[1, :2].tolist()
        else X
    )
    metric = "cityblock" if "two-means-by-city-block" in made else "euclidean"
    axis = None if "centre-from-one-mean" in made else 0
    centres = X[[0, 0]] if "empty-half" in made and len(X) == 2 else X[:2]
    for _ in range(2 if "two-means-stopped-too-soon" in made else 50):
        side = cdist(X, centres, metric).argmin(axis=1) == 1
        if side.all() or not side.any():
            break
        old, centres = centres, [X[half].mean(axis) * np.ones(X.shape[1]) for half in (~side, side)]
        if np.array_equal(old, centres):
            break
    return side


def bisecting_kmeans(made, X, k):
    def sse(points):
        squares = (points - points.mean(None if "sse-from-one-mean" in made else 0)) ** 2
        if "sse-from-pairs" in made:
            return cdist(points, points, "sqeuclidean").sum()
        return np.sqrt(squares.sum(axis=1)).sum() if "sse-not-squared" in made else squares.sum()

    def priority(rows):
        side = two_means(made, X[rows]) if "best-gain-split" in made else None
        return sse(X[rows]) - (0 if side is None else sse(X[rows][side]) + sse(X[rows][~side]))

    clusters, splits = [np.arange(len(X))], []
    while len(splits) < k - 1:
        clusters.sort(key=priority)
        rows = clusters.pop()
        side = two_means(made, X[rows])
        splits.append((rows[side], rows[~side]))
        clusters += [half for half in splits[-1] if len(half) > 1]
    if "mask-for-rows" in made:
        return [[np.isin(range(len(X)), half) for half in split] for split in splits]
    return (
        [[X[half] for half in split] for split in splits] if "points-for-rows" in made else splits
    )


def any_points(rng):
    X = rng.integers(rng.choice([3, 10, 300]), size=(rng.integers(1, 16), rng.integers(1, 5)))
    X = rng.permutation(np.unique(np.r_[X, X[:1] - 1], axis=0)).astype(float)
    return X, int(rng.integers(2, len(X) + 1))


ANSWERS = Answers(
    right=[
        bisect,
        partial(bisect, split=partial(lloyd, start=anywhere_in_the_box, tol=0.01, cap=50)),
    ],
    wrong=[
        (partial(bisect, pick=len), "most-points-split"),
        (partial(bisect, pick=lambda X: pdist(X).max()), "widest-split"),
        (partial(bisect, pick=lambda X: X.var(axis=0).sum()), "widest-split"),
        (partial(bisect, pick=lambda X: 0), "wrong-cluster-split"),
        (partial(bisect, pick=lambda X: -sse(X)), "wrong-cluster-split"),
        (partial(bisect, own_numbers=True), "rows-within-cluster"),
        (partial(bisect, split=partial(lloyd, cap=1)), "two-means-stopped-too-soon"),
        *making(
            bisecting_kmeans,
            "sse-not-squared",
            "sse-from-one-mean",
            "sse-from-pairs",
            "best-gain-split",
            "two-means-stopped-too-soon",
            "two-means-by-city-block",
            "centre-from-one-mean",
            "two-coordinates-only",
            "empty-half",
            "mask-for-rows",
            "points-for-rows",
        ),
    ],
    any_input=any_points,
)
