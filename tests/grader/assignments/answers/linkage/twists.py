"""Synthetic answers to `twists`."""

import numpy as np
from scipy.spatial.distance import squareform

from tests.grader.assignments.answers.linkage.cluster_distance import ACROSS, any_clusters
from tests.grader.assignments.answers.tools import Answers, edits


def minimax(D, a, b):
    return min(max(D[c, p] for p in a + b) for c in a + b)


def hausdorff(D, a, b):
    there, back = D[np.ix_(a, b)].min(1).max(), D[np.ix_(b, a)].min(1).max()
    return max(there, back)


def mean_trip(D, a, b):
    trips = [*D[np.ix_(a, b)].min(1), *D[np.ix_(b, a)].min(1)]
    return sum(trips) / len(trips)


def mean_within(D, a, b):
    found = [D[i, j] for i in a + b for j in a + b if i != j]
    return sum(found) / len(found)


def closer_half(D, a, b):
    found = sorted([D[i, j] for i in a for j in b])
    kept = found[: (len(found) + 1) // 2]
    return sum(kept) / len(kept)


def across(measure):
    return lambda D, a, b: measure(D[np.ix_(a, b)])


def inside(measure):
    return lambda D, a, b: measure(D[np.ix_(a + b, a + b)])


def least_radius(covered):
    return lambda B: min(r for r in B.flat if covered(r >= B))


def trips(B):
    return np.r_[B.min(axis=0), B.min(axis=1)]


def without_the_longest(B):
    kept = list(B.flat)
    for _ in range(B.size // 2):
        kept.remove(max(kept))
    return np.mean(kept)


POSITIONS = (
    "positions-for-rows",
    "b):\n",
    "b):\n    a, b = [*range(len(a))], [*range(len(a), len(a + b))]\n",
)


ANSWERS = {
    "minimax": Answers(
        right=[
            inside(lambda B: B.max(axis=0).min()),
            inside(least_radius(lambda near: near.all(axis=1).any())),
        ],
        wrong=[
            *edits(
                minimax,
                POSITIONS,
                ("reach-not-the-farthest", "min(max", "min(sum"),
                ("largest-reach", "min(max", "max(max"),
                ("centre-for-reach", "min(", "np.argmin([", "c in a + b)", "c in a + b])"),
                ("outsiders-counted", "c in a + b", "c in range(len(D))"),
            ),
            (across(lambda B: B.max(axis=1).min()), "reach-only-across"),
            (lambda D, a, b: D[a][:, a + b].max(axis=1).min(), "centres-from-one-cluster"),
        ],
        any_input=any_clusters,
    ),
    "hausdorff": Answers(
        right=[
            across(lambda B: trips(B).max()),
            across(least_radius(lambda near: near.any(axis=0).all() and near.any(axis=1).all())),
        ],
        wrong=[
            *edits(
                hausdorff,
                POSITIONS,
                ("directions-wrongly-combined", "max(there, back)", "(there + back) / 2"),
                ("trips-min-and-max-swapped", ".min(1).max()", ".max(1).min()"),
                ("zero-distances-skipped", "b):\n", "b):\n    D[D == 0] = np.inf\n"),
            ),
            (across(lambda B: B.min(axis=1).max()), "trips-one-way"),
            (across(lambda B: B.min(axis=0).max()), "trips-one-way"),
            (across(np.max), None),
        ],
        any_input=any_clusters,
    ),
    "mean-trip": Answers(
        right=[
            across(lambda B: trips(B).mean()),
            across(lambda B: (np.sort(B)[:, 0].sum() + np.sort(B.T)[:, 0].sum()) / sum(B.shape)),
        ],
        wrong=[
            *edits(
                mean_trip,
                POSITIONS,
                ("trips-one-way", ", *D[np.ix_(b, a)].min(1)", ""),
                ("trip-not-to-the-nearest", ".min(1)", ".max(1)"),
                ("divided-by-the-wrong-count", "len(trips)", "len(a) + len(b)"),
                ("repeats-dropped", "(trips)", "(set(trips))"),
            ),
            (across(lambda B: (B.min(0).mean() + B.min(1).mean()) / 2), "mean-of-two-means"),
            (across(lambda B: trips(np.where(B > 0, B, np.inf)).mean()), "zero-distances-skipped"),
        ],
        any_input=any_clusters,
    ),
    "mean-within": Answers(
        right=[
            inside(lambda B: squareform(B).mean()),
            inside(lambda B: np.float32(B.sum() / (B.size - len(B)))),
        ],
        wrong=[
            *edits(
                mean_within,
                POSITIONS,
                ("pairs-counted-unevenly", "i != j", "i != j and (i in a or j in b)"),
                ("divided-by-the-wrong-count", "len(found)", "(len(found) / 2)"),
                ("repeats-dropped", "(found)", "(set(found))"),
            ),
            (inside(np.mean), "diagonal-in-the-mean"),
            (inside(lambda B: B[B > 0].sum() / np.count_nonzero(B)), "zero-distances-skipped"),
        ],
        any_input=any_clusters,
    ),
    "closer-half": Answers(
        right=[
            across(lambda B: np.array_split(np.sort(B.ravel()), 2)[0].mean()),
            across(without_the_longest),
        ],
        wrong=[
            *edits(
                closer_half,
                POSITIONS,
                ("half-miscounted", "(len(found) + 1) // 2", "round(len(found) / 2)"),
                ("wrong-half", "sorted", "list"),
                ("divided-by-the-wrong-count", " / len(kept)", ""),
                ("repeats-dropped", ACROSS, f"set({ACROSS})"),
                ("zero-distances-skipped", "j in b]", "j in b if D[i, j]]"),
            ),
            (across(lambda B: np.sort(B, None)[: B.size // 2 or 1].mean()), "half-rounded-down"),
            (
                across(lambda B: np.sort(B, None)[: B.size // 2].sum() / (B.size // 2)),
                "half-rounded-down",
            ),
            (across(lambda B: B[np.median(B) >= B].mean()), "half-cut-at-the-median"),
        ],
        any_input=any_clusters,
    ),
}
