"""Synthetic answers to `silhouettes`."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

from tests.grader.assignments.answers.tools import Answers, making


def silhouettes_by_loops(D, labels, mates=lambda i, j, d: i != j, reach=np.mean, lone=0):
    scores = []
    for i, row in enumerate(D):
        own = [d for j, d in enumerate(row) if labels[j] == labels[i] and mates(i, j, d)]
        a = sum(own) / len(own) if own else 0
        b = min(reach(row[labels == c]) for c in set(labels.tolist()) if c != labels[i])
        if sum(labels == labels[i]) == 1 and lone is not None:
            scores.append(lone)
        else:
            scores.append((b - a) / max(a, b) if max(a, b) else 0)
    return scores


@np.errstate(invalid="ignore")
def silhouettes_by_arrays(D, labels, itself=1):
    _, own, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    sums = D @ np.eye(len(sizes))[own]
    a = sums[range(len(D)), own] / (sizes[own] - itself)
    sums[range(len(D)), own] = np.inf
    b = (sums / sizes).min(axis=1)
    return np.nan_to_num((b - a) / np.maximum(a, b)).astype(np.float32)


def silhouettes(made, D, labels):
    D = cdist(D, D) if "distances-as-points" in made else D
    D = D * D if "silhouette-from-squares" in made else D
    mean = np.sum if "silhouette-from-sums" in made else np.mean
    mean = np.max if "one-distance-for-a-mean" in made else mean
    names = range(len(set(labels))) if "labels-0-to-k" in made else np.unique(labels)
    order = np.argsort(labels, kind="stable") if "silhouettes-by-cluster" in made else range(len(D))
    scores, b = [], np.inf
    for i in order:
        own = np.flatnonzero(labels == labels[i])
        if len(own) == 1 and not {"lone-point-scores-one", "lone-point-undefined"} & set(made):
            scores.append(-1 if "lone-point-scores-minus-one" in made else 0)
            continue
        mates = D[i, own] if "point-counts-itself" in made else D[i, own[own != i]]
        if "wrong-point-left-out-of-a" in made:
            mates = [D[i, j] for place, j in enumerate(own) if place != i]
        if "one-a-for-the-cluster" in made:
            mates = squareform(D[np.ix_(own, own)])
        a = mean(mates) if len(mates) else np.nan if "lone-point-undefined" in made else 0
        rows = [D[i, labels == c] for c in names if c != labels[i] or "own-cluster-in-b" in made]
        if "all-outsiders" in made:
            rows = [D[i, labels != labels[i]]]
        if "wrong-neighbouring-cluster" in made:
            rows = [min(rows, key=min)]
        if "lone-clusters-skipped-in-b" in made:
            rows = [row for row in rows if len(row) > 1]
        if "zero-b-skipped" in made:
            rows = [row for row in rows if row.any()]
        if "b-sum-not-reset" in made:
            rows = [np.concatenate(rows[: place + 1]) for place in range(len(rows))]
        means = [mean(row) if len(row) else np.nan for row in rows]
        if "b-divided-by-size-less-one" in made:
            means = [row.sum() / max(len(row) - 1, 1) for row in rows]
        if "b-divided-by-another-count" in made:
            means = [row.sum() / (len(D) - len(own)) for row in rows]
        if "b-carried-over" in made:
            means.append(b)
        b = np.max(means) if "farthest-cluster" in made else np.min(means)
        if a == 0 and ("zero-a-scores-zero" in made or b == 0 and "a-and-b-both-zero" not in made):
            scores.append(0)
        else:
            scores.append((b - a) / (a + b if "silhouette-wrong-divisor" in made else max(a, b)))
    scores = np.negative(scores) if "silhouette-sign-reversed" in made else scores
    scores = np.abs(scores) if "no-negative-silhouettes" in made else scores
    return np.mean(scores) if "mean-silhouette-returned" in made else scores


def any_labels(rng):
    n = rng.integers(2, 14)
    X = rng.integers(rng.choice([2, 4, 200]), size=(n, 2)) / rng.choice([1, 300])
    labels = rng.permutation(np.r_[0, 1, rng.integers(rng.integers(2, 6), size=n - 2)])
    return squareform(pdist(X)), labels * rng.integers(1, 300) + rng.integers(2)


ANSWERS = Answers(
    right=[silhouettes_by_loops, silhouettes_by_arrays],
    wrong=[
        (partial(silhouettes_by_loops, mates=lambda *_: True), "point-counts-itself"),
        (
            partial(silhouettes_by_arrays, itself=0),
            ("point-counts-itself", "lone-point-scores-one"),
        ),
        (partial(silhouettes_by_loops, reach=np.min), "nearest-outsider"),
        (partial(silhouettes_by_loops, lone=None), "lone-point-scores-one"),
        (partial(silhouettes_by_loops, lone=1), "lone-point-scores-one"),
        (partial(silhouettes_by_loops, mates=lambda i, j, d: d > 0), "twins-left-out-of-a"),
        *making(
            silhouettes,
            "point-counts-itself+lone-point-scores-one+a-and-b-both-zero+labels-0-to-k",
            "lone-point-undefined+a-and-b-both-zero",
            "labels-0-to-k",
            "point-counts-itself+zero-a-scores-zero",
            "wrong-point-left-out-of-a",
            "one-a-for-the-cluster",
            "silhouette-from-sums",
            "all-outsiders+mean-silhouette-returned",
            "farthest-cluster+silhouettes-by-cluster",
            "one-distance-for-a-mean",
            "b-divided-by-another-count+zero-b-skipped",
            "b-sum-not-reset",
            "lone-point-scores-minus-one",
            "lone-clusters-skipped-in-b",
            "no-negative-silhouettes",
            "wrong-neighbouring-cluster",
            "own-cluster-in-b",
            "b-divided-by-size-less-one",
            "b-carried-over",
            "silhouette-from-squares",
            "distances-as-points",
            "silhouette-sign-reversed",
            "silhouette-wrong-divisor",
        ),
    ],
    any_input=any_labels,
)
