"""The twist: an index of cluster validity that the book does not print."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import pdist

from grader.assignments import sections
from grader.assignments.capstone import indices, misindices, mistakes
from grader.assignments.capstone.mutual_reachability import WRONG_MEASURES
from grader.assignments.common.catalogue import catalogue
from grader.assignments.common.inputs import small_grid_points
from grader.judge.exercise import Args, Behaviour, CodeExercise
from grader.judge.marks import Mistake
from grader.judge.values import mismatch
from lecture_lib import NOISE

Index = Callable[[np.ndarray, np.ndarray], float]

TASK = """\
Write a score for a clustering that the book does not have. `X` is an array of floats, one row per
point, and `labels` is an array with one whole number per row. Cluster numbers are 0 or more, and
may have gaps. Distances are Euclidean; do not standardise `X`.

First leave out the noise, which is labelled −1. Then take each pair of the other rows once. Its
distance is a *within* distance if the two share a cluster, and a *between* distance if not. Rows
may repeat, and a cluster may be a single point. There is always a between distance, and a within
distance above 0, and the distances are not all equal.

For example, points at 0, 2, 5, 9 and 30 with the labels 0, 0, 1, 1, −1 have the within distances 2
and 4, and the between distances 3, 5, 7 and 9.

{}"""
TESTS = """\
spots = np.array([[0.0], [2.0], [5.0], [9.0], [30.0]])
assert np.isclose(cluster_score(spots, np.array([0, 0, 1, 1, -1])), {}), (
    "the within distances are 2 and 4, and the between distances 3, 5, 7 and 9"
)
result = cluster_score(np.array([[0.0, 0], [3, 4], [3, 4], [0, 8]]), np.array([3, 3, 3, 7]))
assert np.isclose(result, {}), "the within distances are 0, 5 and 5, and the between 5, 5 and 8"\
"""
WRONG_ROWS = (mistakes.NOISE_AS_CLUSTER, mistakes.NOISE_KEPT, mistakes.NO_GAPS)
WRONG_PAIRS = (mistakes.EQUAL_ROWS_DROPPED, mistakes.LONE_POINT)
AWKWARD = {
    "two clusters touch at equal rows": ([[0], [3], [3], [7], [8]], [0, 0, 1, 1, 1]),
    "a lone point is the nearest": ([[0], [4], [5], [20], [27]], [2, 2, 0, 1, 1]),
    "one pair among lone points": ([[0, 0], [1, 3], [5, 1], [9, 9]], [4, 1, 4, 0]),
    "a cluster of equal rows": ([[1], [1], [1], [4], [9]], [0, 0, 0, 1, 1]),
    "most pairs are within": ([[0], [1], [3], [7], [15], [6]], [0, 0, 0, 0, 0, 1]),
    "the first and last clusters are nearest": (
        [[0], [2], [20], [27], [3], [8]],
        [0, 0, 1, 1, 2, 2],
    ),
    "large distances": (np.arange(12)[:, None] ** 2 * 1e6, [0, 0, 0, 1] * 3),
}


class Rule(NamedTuple):
    """An index, its task, its values in the two visible tests, and its own mistakes."""

    solution: Index
    text: str
    examples: tuple[str, str]
    misapplied: misindices.Formula
    slips: tuple[Mistake, ...]


RULES = {
    "dunn": Rule(
        indices.dunn,
        """\
Return the **Dunn index**: the least between distance, divided by the greatest within distance.
Higher is better. In the example it is 3 / 4.""",
        ("3 / 4", "5 / 5"),
        misindices.dunn,
        (mistakes.UPSIDE_DOWN, mistakes.CENTROIDS, mistakes.WRONG_EXTREME),
    ),
    "mcclain-rao": Rule(
        indices.mcclain_rao,
        """\
Return the **McClain–Rao index**: the mean of all the within distances, divided by the mean of all
the between distances. Each pair counts equally, whatever its clusters' sizes. Lower is better. In
the example it is 3 / 6.""",
        ("3 / 6", "10 / 18"),
        misindices.mcclain_rao,
        (mistakes.UPSIDE_DOWN, mistakes.MEAN_OF_MEANS, mistakes.SUMS_FOR_MEANS),
    ),
    "c-index": Rule(
        indices.c_index,
        """\
Return the **C-index**, (S − L) / (H − L). S is the sum of the within distances; say there are w of
them. L is the sum of the w lowest of all the distances, within and between, and H the sum of the w
highest. Lower is better. In the example S = 2 + 4, L = 2 + 3 and H = 7 + 9, so it is 1 / 11.""",
        ("1 / 11", "0"),
        misindices.c_index,
        (mistakes.WHOLE_MATRIX, mistakes.WRONG_BOUNDS),
    ),
    "point-biserial": Rule(
        indices.point_biserial,
        """\
Return the **point-biserial index**, (B − W) √(f (1 − f)) / s. B and W are the means of the between
and of the within distances, and f is the share of the pairs that are within. s is the standard
deviation of all the distances, dividing by their number. This is Pearson's correlation of the
distances with a list that has 1 for between and 0 for within, and higher is better. In the example
B = 6, W = 3, f = 1/3 and s = √(34/6), so it is √(6/17), about 0.594.""",
        ("np.sqrt(6 / 17)", "np.sqrt(8 / 25)"),
        misindices.point_biserial,
        (mistakes.UPSIDE_DOWN, mistakes.SAMPLE_SPREAD, mistakes.FACTOR_WRONG, mistakes.NOT_DIVIDED),
    ),
}


def split_distances(X: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those within clusters, and those between them."""
    kept = labels != NOISE
    apart, is_within = pdist(X[kept]), pdist(labels[kept, None]) == 0
    return apart[is_within], apart[~is_within]


def is_allowed(X: np.ndarray, labels: np.ndarray) -> bool:
    within, between = split_distances(X, labels)
    return bool(within.any() and len(between) and np.ptp([*within, *between]) > 1e-6)


def clustered(noise: int, is_awkward: bool, rng: np.random.Generator, n: int) -> Args:
    """Overlapping clusters. Awkward ones have a duplicate, a lone point and gaps in the numbers."""
    while True:
        labels = np.r_[0, 0, 0, 1, 1, rng.integers(3, size=n - 5), [NOISE] * noise].astype(int)
        columns = 1 + n % 3 if is_awkward else 2
        X = rng.integers(-20, 21, size=(len(labels), columns)) / 2 + 4 * labels[:, None]
        if is_awkward:
            X[1], labels[-1] = X[0], 3
            labels = rng.permutation([0, 2, 5, 9])[labels]
        if is_allowed(X, labels) and (is_awkward or pdist(X).all()):
            order = rng.permutation(len(labels))
            return X[order], labels[order]


def small(rng: np.random.Generator) -> Args:
    while True:
        X = small_grid_points(rng, fewest_rows=3) * 1.5
        labels = rng.choice([NOISE, 0, 0, 1, 1, 4], len(X))
        if is_allowed(X, labels):
            return X, labels


def smaller(X: np.ndarray, labels: np.ndarray) -> Iterator[Args]:
    tries = ((np.delete(X, row, axis=0), np.delete(labels, row)) for row in range(len(X)))
    return (args for args in tries if is_allowed(*args))


def fault(index: Index, value: Any, X: np.ndarray, labels: np.ndarray) -> str | None:
    if not (why := mismatch(value, index(X, labels))):
        return None
    within, between = (", ".join(f"{d:.4g}" for d in sorted(s)) for s in split_distances(X, labels))
    return f"The within distances are {within}. The between distances are {between}.\n{why}"


def exercise(rule: Rule) -> CodeExercise:
    sizes = (6, 7, 8, 9, 10, 11, 14)
    cases = {name: (np.array(X, dtype=float), np.array(y)) for name, (X, y) in AWKWARD.items()}
    # A row's distance of 0 from itself is never the greatest, so it cannot spoil Dunn's index.
    with_itself = [] if rule.solution is indices.dunn else [mistakes.WITH_ITSELF]
    return CodeExercise(
        name="cluster_score",
        solution=rule.solution,
        task=TASK.format(rule.text),
        tests=TESTS.format(*rule.examples),
        section=sections.section(7, "where to cut, and whether to believe it"),
        behaviours=(
            Behaviour("clusters in the plane", 2, partial(clustered, 0, False), sizes),
            Behaviour("noise", 1, partial(clustered, 3, False), sizes),
            Behaviour(
                "duplicates, lone points, any columns", 1, partial(clustered, 0, True), sizes, cases
            ),
        ),
        fault=partial(fault, rule.solution),
        smaller=smaller,
        small=small,
        mistakes=catalogue(
            partial(misindices.could_give, rule.misapplied),
            WRONG_MEASURES,
            WRONG_ROWS,
            [*WRONG_PAIRS, *with_itself],
            rule.slips,
            common=[mistakes.NOISE_AS_CLUSTER, mistakes.LONE_POINT],
        ),
    )


TWISTS = {name: exercise(rule) for name, rule in RULES.items()}
