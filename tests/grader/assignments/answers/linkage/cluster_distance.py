"""Synthetic answers to `cluster_distance`, and edits that the later exercises share."""

from itertools import product

import numpy as np
from scipy.spatial.distance import pdist, squareform

from tests.grader.assignments.answers.tools import Answers, edits

MEASURES = {"single": np.min, "complete": np.max, "average": np.mean}


def cluster_distance(D, a, b, method):
    found = [D[i, j] for i in a for j in b]
    if method == "single":
        return min(found)
    return max(found) if method == "complete" else sum(found) / len(found)


def block(measures):
    return lambda D, a, b, method: (MEASURES | measures)[method](D[np.ix_(a, b)])


def by_quantile(D, a, b, method):
    crossing = [D[pair] for pair in product(a, b)]
    return np.mean(crossing) if method == "average" else sorted(crossing)[-(method != "single")]


def without_zeros(D, a, b, method):
    found = [D[i, j] for i in a for j in b if D[i, j] > 0]
    return {"single": min(found), "complete": max(found)}.get(method, sum(found) / len(found))


def any_distances(rng):
    n = rng.integers(2, 13)
    if rng.random() < 0.5:
        return squareform(rng.uniform(0, 10.0 ** rng.integers(-1, 6), n * (n - 1) // 2))
    return squareform(pdist(rng.integers(3, size=(n, 2))))


def any_clusters(rng):
    D = any_distances(rng)
    used = rng.permutation(len(D))[: rng.integers(2, len(D) + 1)].tolist()
    split = rng.integers(1, len(used))
    return D, used[:split], used[split:]


def any_method(rng):
    return list(MEASURES)[rng.integers(3)]


ACROSS = "[D[i, j] for i in a for j in b]"
HEAD = "method):\n"
ALWAYS = [
    (f"always-{method}", HEAD, f"{HEAD}    method = {method!r}\n")
    for method in ("single", "complete", "average")
]
SINGLE_WITH_MAX = (
    "single-with-max",
    HEAD,
    f"{HEAD}    method = method.replace('single', 'complete')\n",
)
AS_POINTS = (
    "matrix-read-as-points",
    HEAD,
    f"{HEAD}    D = np.sqrt(((D[:, None] - D) ** 2).sum(2))\n",
)
MEASURING = [
    ("pairs-by-position", ACROSS, "D[a, b]"),
    ("pairs-by-position", "i in a for j in b", "i, j in zip(a, b)"),
    ("pairs-not-across", "in a for j in b", "in a + b for j in a + b if i < j"),
    ("average-wrongly-divided", "len(found)", "len(a) * len(b)"),
    ("middle-for-mean", "sum(found) / len(found)", "(min(found) + max(found)) / 2"),
]
ANSWERS = Answers(
    right=[block({}), by_quantile],
    wrong=[
        *edits(
            cluster_distance,
            *ALWAYS,
            *MEASURING,
            AS_POINTS,
            ("pairs-missed", "j in b]", "j in b if i < j]"),
            ("positions-for-rows", "in a for j in b", "in range(len(a)) for j in range(len(b))"),
            ("repeats-dropped", ACROSS, f"set({ACROSS})"),
            ("minimum-from-zero", "min(found)", "min(0, *found)"),
            ("squared-distances", "D[i, j]", "D[i, j] ** 2"),
            (None, "min(found)", "min(1e9, *found)"),
        ),
        (block({"single": lambda B: B[B > 0].min()}), "zero-distances-skipped"),
        (without_zeros, "zero-distances-skipped"),
        (
            block({"single": lambda B: B[B > 0].min(), "average": np.median}),
            ("zero-distances-skipped", "middle-for-mean"),
        ),
        (block({"average": lambda B: B.sum() / sum(B.shape)}), "divided-by-points"),
        (block({"complete": np.min}), "complete-with-min"),
        (block({"average": np.median}), "middle-for-mean"),
        (block({"complete": np.min, "single": np.max}), ("complete-with-min", "single-with-max")),
    ],
    any_input=lambda rng: (*any_clusters(rng), any_method(rng)),
)
