"""Wrong ways to bisect: choosing the wrong cluster, or splitting it wrongly."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

from grader.assignments import sections
from grader.assignments.divisive.bisections import SETTLED, Halves, as_halves, sse
from grader.assignments.divisive.mistakes import (
    MOST_POINTS_SPLIT,
    ROWS_WITHIN_CLUSTER,
    WIDEST_SPLIT,
    WRONG_CLUSTER_SPLIT,
)
from grader.judge.marks import Mistake
from grader.judge.values import TOLERANCE

SSE_NOT_SQUARED = Mistake(
    "sse-not-squared",
    "choosing the cluster by distances that are not squared",
    "The SSE is the sum of the squared distances to the cluster's mean. You left out the square, "
    "or squared the sum in place of each distance.",
    sections.WHICH_TO_SPLIT,
)
SSE_FROM_ONE_MEAN = Mistake(
    "sse-from-one-mean",
    "an SSE about one mean of all the coordinates",
    "points.mean() is a single number. A cluster's mean is a point: points.mean(axis=0).",
    sections.WHICH_TO_SPLIT,
)
SSE_FROM_PAIRS = Mistake(
    "sse-from-pairs",
    "choosing the cluster by a sum over pairs of points",
    "The SSE adds up each point's squared distance to the cluster's mean. A sum of the distances "
    "between the points, squared or not, favours large clusters more.",
    sections.WHICH_TO_SPLIT,
)
BEST_GAIN = Mistake(
    "best-gain-split",
    "splitting the cluster whose split lowers the SSE most",
    "That is another version of the method. Here, split the cluster whose SSE is the largest "
    "before it is split.",
    sections.WHICH_TO_SPLIT,
)
STOPPED_TOO_SOON = Mistake(
    "two-means-stopped-too-soon",
    "2-means that stops too soon, or whose centres are not the means",
    "Another round would still move points. Move each centre to its half's mean, not its median, "
    "and assign the points again, until none changes sides. One round is not enough. To see "
    "whether anything has changed, compare with a copy of the old centres or sides.",
    sections.BISECTING,
)
CITY_BLOCK = Mistake(
    "two-means-by-city-block",
    "assigning points by city-block distance",
    "Use Euclidean distance: square the differences before you add them.",
    sections.BISECTING,
)
CENTRE_FROM_ONE_MEAN = Mistake(
    "centre-from-one-mean",
    "a centre that is one mean of all the coordinates",
    "points.mean() is a single number. A centre is a point: points.mean(axis=0).",
    sections.BISECTING,
)
TWO_COORDINATES = Mistake(
    "two-coordinates-only",
    "assuming that points have two coordinates",
    "X may have one column, or more than two. Use all its columns, however many there are.",
    sections.BISECTING,
)
EMPTY_HALF = Mistake(
    "empty-half",
    "leaving a half empty",
    "Start the centres at two different points of the cluster, as rng.choice(m, 2, replace=False) "
    "gives, or start again when a half is empty.",
    sections.BISECTING,
)

CHOOSING = (
    MOST_POINTS_SPLIT,
    WIDEST_SPLIT,
    WRONG_CLUSTER_SPLIT,
    SSE_NOT_SQUARED,
    SSE_FROM_ONE_MEAN,
    SSE_FROM_PAIRS,
    BEST_GAIN,
    ROWS_WITHIN_CLUSTER,
)
SPLITTING = (STOPPED_TOO_SOON, CITY_BLOCK, CENTRE_FROM_ONE_MEAN, TWO_COORDINATES)
MOST_ROUNDS = 10
MOST_POINTS_TO_ENUMERATE = 8

Made = frozenset[Mistake]
# A cluster's claim to be split next, from its points and the step that made it.
Priority = Callable[[np.ndarray, int], float]


def radii(X: np.ndarray) -> np.ndarray:
    return np.linalg.norm(X - X.mean(axis=0), axis=1)


def sse_if_remembered(X: np.ndarray, step: int) -> float:
    """The right priority, in code that loses track of some clusters after its second split."""
    return sse(X)


PRIORITIES: dict[Mistake, list[Priority]] = {
    MOST_POINTS_SPLIT: [lambda X, step: len(X)],
    WIDEST_SPLIT: [
        lambda X, step: pdist(X).max(),
        lambda X, step: pdist(X).mean(),
        lambda X, step: sse(X) / (len(X) - 1),
        lambda X, step: radii(X).max(),
        lambda X, step: sse(X) / len(X),
        lambda X, step: radii(X).mean(),
    ],
    WRONG_CLUSTER_SPLIT: [
        lambda X, step: -sse(X),
        lambda X, step: step,
        lambda X, step: -step,
        sse_if_remembered,
    ],
    SSE_NOT_SQUARED: [
        lambda X, step: radii(X).sum(),
        lambda X, step: np.abs(X - X.mean(axis=0)).sum(),
    ],
    SSE_FROM_PAIRS: [lambda X, step: pdist(X).sum(), lambda X, step: len(X) * sse(X)],
    SSE_FROM_ONE_MEAN: [lambda X, step: sse(X.reshape(-1, 1))],
}


def priorities(made: Made) -> list[Priority]:
    """Each way in which code with these mistakes may rank the clusters."""
    return [p for mistake in made for p in PRIORITIES.get(mistake, [])] or [lambda X, step: sse(X)]


def could_give(made: Made, priority: Priority, value: Any, X: np.ndarray, k: int) -> bool:
    """Could code that makes just these mistakes return this value?"""
    if TWO_COORDINATES in made and X.shape[1] != 2:
        return X.shape[1] == 1 or any(
            could_give(made - {TWO_COORDINATES}, priority, value, points, k)
            for points in (X, X[:, :2])
        )
    if value is None:
        # These may choose a lone point, or leave a half empty, and then fail on it.
        chooses_lone = not made.isdisjoint({WRONG_CLUSTER_SPLIT, SSE_FROM_ONE_MEAN, BEST_GAIN})
        return (chooses_lone and k > 2) or (CENTRE_FROM_ONE_MEAN in made and X.shape[1] > 1)
    if not isinstance(value, list) or len(value) != k - 1:
        return False
    if ROWS_WITHIN_CLUSTER in made:
        wholes = [sorted(sum(as_halves(split, len(X)) or (), [])) for split in value[1:]]
        are_renumbered = all(0 < len(w) < len(X) and w == list(range(len(w))) for w in wholes)
        return are_renumbered and could_give(
            made - {ROWS_WITHIN_CLUSTER}, priority, value[:1], X, 2
        )
    return replays(made, priority, value, X)


def replays(made: Made, priority: Priority, splits: list[Any], X: np.ndarray) -> bool:
    """Is each split one that these mistakes make, of the cluster with the highest priority?"""
    clusters = {tuple(range(len(X))): 0.0}
    for step, split in enumerate(splits, start=1):
        halves = as_halves(split, len(X))
        forgets = priority is sse_if_remembered and step > 2
        if halves is None and forgets and is_of_one_point(split, len(X)):
            return True  # it remembers only lone points
        if halves is None:  # after an empty half, the code may do anything
            may_be_empty = not made.isdisjoint({EMPTY_HALF, CENTRE_FROM_ONE_MEAN})
            wholes = ([[], list(rows)] for rows in clusters)
            return may_be_empty and any(split in (whole, whole[::-1]) for whole in wholes)
        whole = tuple(sorted(halves[0] + halves[1]))
        if whole not in clusters:
            return False
        own, rivals = clusters.pop(whole), list(clusters.values())
        if BEST_GAIN in made:
            own = sse(X[list(whole)]) - sum(sse(X[half]) for half in halves)
            rivals = [least_gain(tuple(map(tuple, X[list(rows)]))) for rows in clusters]
        most = own + 10 * TOLERANCE * abs(own)
        if forgets:  # a cluster that is passed over is never split
            clusters = {rows: claim for rows, claim in clusters.items() if claim <= most}
        elif max(rivals, default=own) > most:
            return False
        if not is_split(made, X, halves):
            return False
        clusters |= {tuple(half): priority(X[half], step) for half in halves if len(half) > 1}
    return True


def is_of_one_point(split: Any, n: int) -> bool:
    """Is it an attempt to split a lone point?"""
    return any(split in ([[row]], [[row], []], [[], [row]]) for row in range(n))


def is_split(made: Made, X: np.ndarray, halves: Halves) -> bool:
    """Could 2-means with these mistakes end with these halves?"""
    points = X[halves[0] + halves[1]]
    side = np.arange(len(points)) >= len(halves[0])
    axis = None if CENTRE_FROM_ONE_MEAN in made else 0
    to_left, to_right = (
        np.linalg.norm(points - half.mean(axis), 1 if CITY_BLOCK in made else 2, axis=1)
        for half in (points[~side], points[side])
    )
    if (np.where(side, to_right - to_left, to_left - to_right) <= SETTLED).all():
        return True
    return STOPPED_TOO_SOON in made and is_early_round(points, side)


def is_early_round(points: np.ndarray, side: np.ndarray) -> bool:
    """Does 2-means, started from some two of the points, pass through these sides?"""
    left, right = (points[rows.ravel()] for rows in np.indices((len(points),) * 2))
    for _ in range(MOST_ROUNDS):
        # For each start and point: the squared distance to the left centre less that to the right.
        lean = 2 * (right - left) @ points.T + (left**2 - right**2).sum(axis=1, keepdims=True)
        is_different = lean.any(axis=1)
        if (is_different & (np.where(side, lean, -lean) >= -TOLERANCE).all(axis=1)).any():
            return True
        left, right = means(points, np.unique(lean[is_different] > 0, axis=0))
    return False


@lru_cache(maxsize=1024)
def least_gain(cluster: tuple[tuple[float, ...], ...]) -> float:
    """The least by which 2-means can lower these points' SSE, or 0 if they are too many to try."""
    points = np.array(cluster)
    if len(points) > MOST_POINTS_TO_ENUMERATE:
        return 0
    sides = np.array(list(product([False, True], repeat=len(points))))[1:-1]
    to_left, to_right = (((points - c[:, None]) ** 2).sum(axis=2) for c in means(points, sides))
    own = np.where(sides, to_right, to_left)
    at_rest = (own <= np.minimum(to_left, to_right) + TOLERANCE).all(axis=1)
    return sse(points) - own[at_rest].sum(axis=1).max()


def means(points: np.ndarray, sides: np.ndarray) -> list[np.ndarray]:
    """The means of the left halves and of the right, for each row of the (m, n) mask `sides`."""
    return [half @ points / half.sum(axis=1, keepdims=True).clip(min=1) for half in (~sides, sides)]
