"""Exercise: bisecting k-means."""

from collections.abc import Iterator

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import catalogue
from grader.assignments.divisive import forms
from grader.assignments.divisive import wrong_bisections as wrong
from grader.assignments.divisive.bisections import (
    first_fault,
    picture,
)
from grader.judge.exercise import Args, Behaviour, CodeExercise


def bisecting_kmeans(X: np.ndarray, k: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """The k-1 splits in order, each as (the rows of one half, the rows of the other)."""
    # BEGIN SOLUTION
    current, splits = [np.arange(len(X))], []
    for _ in range(k - 1):
        current.sort(key=lambda members: len(members) * X[members].var(axis=0).sum())
        members = current.pop()
        points, before = X[members], None
        one, other = points[:2]
        while True:
            side = np.linalg.norm(points - one, axis=1) < np.linalg.norm(points - other, axis=1)
            if side.tolist() == before:
                break
            one, other, before = points[side].mean(0), points[~side].mean(0), side.tolist()
        splits.append((members[side], members[~side]))
        current += splits[-1]
    return splits
    # END SOLUTION


def scattered(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """n different points with whole coordinates. They have no groups, so 2-means has to work."""
    places = np.unravel_index(rng.choice(99**d, n, replace=False), (99,) * d)
    return np.transpose(places) - 40.0


def one_split(rng: np.random.Generator, n: int) -> Args:
    return scattered(rng, n, 2), 2


def other_dimensions(rng: np.random.Generator, n: int) -> Args:
    return scattered(rng, n, 1 if n % 3 == 0 else 3), 2


def several_splits(rng: np.random.Generator, n: int) -> Args:
    """From 16 points up, a far pair has the largest diameter and SSE per point, but not SSE."""
    X = scattered(rng, n, 2)
    if n >= 16:
        X[:2] = [(900, -60), (900, 90)]
    return rng.permutation(X), 2 + n // 4


def all_the_way(rng: np.random.Generator, n: int) -> Args:
    return several_splits(rng, n)[0], n


def small(rng: np.random.Generator) -> Args:
    """Two to six different points on a small grid, where distances and SSEs often tie."""
    n, d = rng.integers(2, 7), rng.integers(1, 4)
    side = 9 if d == 1 else 4
    places = np.unravel_index(rng.choice(side**d, n, replace=False), (side,) * d)
    return np.transpose(places).astype(float), int(rng.integers(2, n + 1))


def on_a_line(places: list[int], k: int) -> Args:
    """Points in the plane, along its diagonal. Far groups on a line are always parted first."""
    return np.c_[places, places].astype(float), k


def smaller(X: np.ndarray, k: int) -> Iterator[Args]:
    if k > 2:
        yield X, k - 1
    yield from ((np.delete(X, row, axis=0), k) for row in range(len(X)) if len(X) > k)


SLOW_TO_SETTLE = [0, 1, 8, 12, 15, 19, 22, 25, 27, 29, 31, 33, 34, 36, 90]
# Each has two far groups, and only the largest SSE picks the right one to split second.
WHICH_NEXT = {
    "a pair against many close points": on_a_line([0, 1, 2, 3, 4, 5, 6, 7, 500, 512], 3),
    "an even spread against a wider pair": on_a_line([0, 4, 8, 12, 16, 20, 500, 523], 3),
    "a split of the pair would gain more": on_a_line([0, 10, 20, 500, 519], 3),
    "a tight group far from the diagonal": (
        np.array([[0.0, 0], [9, 9], [900, -900], [901, -900], [900, -902]]),
        3,
    ),
}

EXERCISE = CodeExercise(
    solution=bisecting_kmeans,
    task="""\
`X` is an (n, d) array of floats, with d ≥ 1. Its rows are points with whole-number coordinates,
and no two are the same. Starting from one cluster, split the cluster with the largest SSE by
2-means until there are `k` clusters, where 2 ≤ k ≤ n. If SSEs tie, split any of those clusters.

Return the k − 1 splits in the order in which you made them. Each is a pair `(left, right)` of
lists or arrays that hold the **row numbers in `X`** of the two halves. The order of the halves,
and of the rows in a half, is free.

Write 2-means yourself, with Euclidean distance. It need not find the best split. **Any split at
which it comes to rest is right**: one in which no point is nearer to the other half's mean than to
its own half's.

- Start it however you like, at random or not. One start is enough.
- Neither half may be empty. That can't happen if the centres start at two *different* points of
  the cluster. If you start in another way, or may draw one point twice, check and start again.
- Repeat until no point changes sides. It is also safe to stop when both centres move by less than
  0.01, and to allow at most 50 rounds. A looser tolerance or a lower cap may stop too soon.""",
    tests="""\
two_pairs = np.array([[0.0], [1.0], [100.0], [104.0]])
assert [sorted(map(sorted, split)) for split in bisecting_kmeans(two_pairs, 3)] == [
    [[0, 1], [2, 3]],
    [[2], [3]],
]
for _ in range(10):  # a random start can be lucky
    assert [
        sorted(map(sorted, split))
        for split in bisecting_kmeans(np.array([[0.0], [8], [12], [15], [19], [34], [36]]), 2)
    ] == [[[0, 1, 2, 3, 4], [5, 6]]], "On these other points, 2-means needs more than one round"\
""",
    section=sections.BISECTING,
    behaviours=(
        Behaviour(
            "one split in the plane",
            1,
            one_split,
            (2, 3, 5, 8, 12, 16, 20, 22, 23, 24),
            {
                "2-means needs several rounds": on_a_line(SLOW_TO_SETTLE, 2),
                "all points have the same x": (np.array([[3.0, 0], [3, 9], [3, 1], [3, 7]]), 2),
            },
        ),
        Behaviour(
            "one split with 1 or 3 coordinates",
            1,
            other_dimensions,
            (4, 6, 19, 20, 21, 22, 23, 25, 26, 28),
            {
                "only the third coordinate parts them": (
                    np.array([[0.0, 0, 0], [1, 0, 90], [9, 1, 2], [10, 0, 95], [4, 1, 99]]),
                    2,
                )
            },
        ),
        Behaviour("several splits", 2, several_splits, (5, 8, 12, 20, 24), WHICH_NEXT),
        Behaviour(
            "splits down to single points",
            1,
            all_the_way,
            (3, 6, 20),
            {
                "SSEs that tie": on_a_line([0, 100, 2, 102], 4),
                "the older cluster comes next": on_a_line([0, 3, 900, 930, 932, 1], 6),
            },
        ),
    ),
    small=small,
    fault=first_fault,
    picture=picture,
    smaller=smaller,
    mistakes=catalogue(
        wrong.could_give,
        wrong.CHOOSING,
        wrong.SPLITTING,
        [wrong.EMPTY_HALF],
        up_to=3,
        parameters=wrong.priorities,
    ),
    forms=forms.SPLITS,
)
