"""Synthetic answers to each rule of the twist."""

import heapq
import math
import statistics
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist, pdist

from tests.grader.assignments.answers.capstone.adjusted_rand import (
    alone,
    below_their_count,
    sharing,
)
from tests.grader.assignments.answers.capstone.mutual_reachability import DISTANCES
from tests.grader.assignments.answers.k_dists import euclidean
from tests.grader.assignments.answers.tools import Answers


def split_by_matrix(X, labels, apart=euclidean, offset=1):
    D, pair = apart(X), np.triu(np.outer(labels >= 0, labels >= 0), offset)
    return D[pair & (labels == labels[:, None])], D[pair & (labels != labels[:, None])]


def split_by_clusters(X, labels):
    clusters = [X[labels == label] for label in set(labels) - {-1}]
    between = [cdist(a, b).ravel() for n, a in enumerate(clusters) for b in clusters[:n]]
    return np.concatenate(list(map(pdist, clusters))), np.concatenate(between)


def score(rule, split, X, labels):
    """Each index as its task words it."""
    within, between = split(X, labels)
    every, w = [*within, *between], len(within)
    if rule == "dunn":
        return min(between) / max(within)
    if rule == "mcclain-rao":
        return statistics.fmean(within) / statistics.fmean(between)
    if rule == "c-index":
        low, high = sum(heapq.nsmallest(w, every)), sum(heapq.nlargest(w, every))
        return (sum(within) - low) / (high - low)
    f = w / len(every)
    return (between.mean() - within.mean()) * math.sqrt(f * (1 - f)) / np.std(every)


def from_distances(formula):
    return lambda X, labels: formula(*split_by_matrix(X, labels))


def clusters_of(X, labels):
    return [X[labels == label] for label in set(labels) - {-1}]


def c_index_among(pool):
    def formula(within, between):
        ranked = np.sort(pool(within, between))
        low, high = ranked[: len(within)].sum(), ranked[-len(within) :].sum()
        return (within.sum() - low) / (high - low)

    return from_distances(formula)


def wrong_under_any_rule(rule):
    """The rules share these, so each is tried under one rule."""
    right = partial(score, rule, split_by_matrix)

    def with_diameters(X, labels):
        return right(X, labels) + 0 * max(pdist(rows).max() for rows in clusters_of(X, labels))

    return [
        *(
            (partial(score, rule, partial(split_by_matrix, apart=d)), m)
            for m, d in DISTANCES.items()
        ),
        (lambda X, y: right(X, y + 1), "noise-as-cluster"),
        (lambda X, y: right(X, alone(y)), "noise-kept-in-pairs"),
        (lambda X, y: right(X, below_their_count(y)), "labels-without-gaps"),
        (
            partial(score, rule, lambda *a: [d[d > 0] for d in split_by_matrix(*a)]),
            "equal-rows-dropped",
        ),
        (with_diameters, "cluster-of-one"),
        (partial(score, rule, partial(split_by_matrix, offset=0)), "paired-with-itself"),
        (lambda X, y: right(X[:, :1], y), None),
    ]


def any_clustering(rng):
    labels = rng.permutation([4, 4, 1, *rng.integers(-1, 5, rng.integers(15))])
    return rng.normal(0, 5, (len(labels), rng.integers(1, 5))), labels


biserial = partial(score, "point-biserial", split_by_matrix)
WRONG = {
    "dunn": [
        (from_distances(lambda w, b: w.max() / b.min()), "index-upside-down"),
        (from_distances(lambda w, b: b.min() / w.mean()), "not-the-extremes"),
        (
            lambda X, y: (
                pdist([rows.mean(0) for rows in clusters_of(X, y)]).min()
                / split_by_matrix(X, y)[0].max()
            ),
            "between-centroids",
        ),
    ],
    "mcclain-rao": [
        (from_distances(lambda w, b: b.mean() / w.mean()), "index-upside-down"),
        (from_distances(lambda w, b: w.sum() / b.sum()), "sums-for-means"),
        (
            lambda X, y: (
                np.mean([pdist(c).mean() for c in clusters_of(X, y) if len(c) > 1])
                / split_by_matrix(X, y)[1].mean()
            ),
            "mean-of-means",
        ),
    ],
    "c-index": [
        (c_index_among(lambda w, b: np.r_[w, w, b, b]), "bounds-from-whole-matrix"),
        (c_index_among(lambda w, b: b), "wrong-bounds"),
    ],
    "point-biserial": [
        (lambda X, y: -biserial(X, y), "index-upside-down"),
        (
            from_distances(lambda w, b: (b.mean() - w.mean()) / np.r_[w, b].std()),
            "share-factor-wrong",
        ),
        (lambda X, y: biserial(X, y) * pdist(X[y >= 0]).std(), "not-divided-by-deviation"),
        (
            lambda X, y: biserial(X, y) * math.sqrt(1 - 1 / sharing(0 * y[y >= 0])),
            "sample-deviation",
        ),
    ],
}
ANSWERS = {
    rule: Answers(
        right=[partial(score, rule, split) for split in (split_by_matrix, split_by_clusters)],
        wrong=[*wrong, *wrong_under_any_rule(rule)[place :: len(WRONG)]],
        any_input=any_clustering,
    )
    for place, (rule, wrong) in enumerate(WRONG.items())
}
