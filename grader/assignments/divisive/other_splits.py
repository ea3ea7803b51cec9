"""Methods of splitting a cluster that are mistaken for DIANA's, each known by its results."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from grader.assignments import sections
from grader.assignments.divisive.splinters import as_rows, differences
from grader.judge.exercise import Test
from grader.judge.marks import Mistake
from grader.judge.values import TOLERANCE

TWO_SEEDS = Mistake(
    "two-seeds",
    "sharing the points out between two seeds",
    "You start from two points, and each other point joins the nearer side. DIANA has one "
    "founder, and all the other points start together. They move one at a time, by their "
    "differences.",
    sections.DIANA,
)
WITHIN_A_RADIUS = Mistake(
    "within-a-radius",
    "splitting at some distance from one point",
    "One of your halves is always the points within some distance of one outlying point. DIANA "
    "has no such threshold. It compares each point's mean distances to the two halves, and does "
    "so again after each move.",
    sections.DIANA,
)
WIDEST_GAP = Mistake(
    "split-at-the-widest-gap",
    "splitting at the widest gap",
    "Your split is single linkage's: it removes the longest edge of a minimum spanning tree. DIANA "
    "grows a group from one founder, by comparing mean distances.",
    sections.DIANA,
)
MOVING_BOTH_WAYS = Mistake(
    "moving-both-ways",
    "letting points move back out of the splinter group",
    "Each of your points ends in the half to which its mean distance is less. In DIANA, a point "
    "that has joined the group stays there, even if it would later prefer the rest.",
    sections.DIANA,
)

# It is given a mask of one half, the distances, and the rounding error to allow.
SplitTest = Callable[[np.ndarray, np.ndarray, float], bool]


def either_half(is_split: SplitTest, value: Any, D: np.ndarray) -> bool:
    """Is the value one of the two halves of such a split?"""
    rows = as_rows(value, len(D))
    if rows is None:
        return False
    half, slack = np.zeros(len(D), dtype=bool), TOLERANCE * max(1, D.max())
    half[list(rows)] = True
    return is_split(half, D, slack) or is_split(~half, D, slack)


def outlying(D: np.ndarray, slack: float) -> np.ndarray:
    """A mask of the points with the largest mean distance, and the ends of the longest."""
    sums = D.sum(axis=1)
    return (sums >= sums.max() - slack) | (D.max(axis=1) >= D.max() - slack)


def is_by_nearer_seed(half: np.ndarray, D: np.ndarray, slack: float) -> bool:
    """Does each half have a point to which all its points are nearer than to the other's?"""
    lean = D[half][:, None] - D[~half]  # by the first seed, the second seed, and the point
    return bool((np.where(half, lean, -lean) <= slack).all(axis=2).any())


def grows_from_seeds(
    reach: Callable[..., float], half: np.ndarray, D: np.ndarray, slack: float
) -> bool:
    """Does each point in turn join the nearer half, as `reach` measures its distances to them?

    The seeds are the first two rows, or an outlying point and the point that is farthest from it.
    """

    def fits(first: int, second: int) -> bool:
        members = {True: [first], False: [second]}
        for point, side in enumerate(half.tolist()):
            if point not in (first, second):
                if reach(D[point, members[side]]) > reach(D[point, members[not side]]) + slack:
                    return False
                members[side].append(point)
        return True

    is_farthest = D.max(axis=1, keepdims=True) - slack <= D
    seeds = is_farthest & (half & outlying(D, slack))[:, None] & ~half
    seeds[0, 1] = half[0] and not half[1]
    return any(fits(*pair) for pair in np.argwhere(seeds).tolist())


def is_within_a_radius(half: np.ndarray, D: np.ndarray, slack: float) -> bool:
    """Is the half all the points within a middling distance of an outlying point?"""
    for row in D[half & outlying(D, slack)]:
        samples = D.ravel(), squareform(D), row, np.sort(row)[1:]
        usual = [row.max() / 2, *(mid(x) for mid in (np.mean, np.median) for x in samples)]
        inside, outside = row[half].max(), row[~half].min(initial=np.inf)
        if inside < outside and inside <= max(usual) + slack and outside >= min(usual) - slack:
            return True
    return False


def is_at_the_widest_gap(half: np.ndarray, D: np.ndarray, slack: float) -> bool:
    gap = D[half][:, ~half].min(initial=np.inf)
    return bool(abs(gap - linkage(squareform(D), "single")[-1, 2]) <= slack)


def has_no_willing_point(half: np.ndarray, D: np.ndarray, slack: float) -> bool:
    """Would no point of either half move to the other?"""
    rows = np.arange(len(D))
    groups = (frozenset(rows[side].tolist()) for side in (half, ~half))
    return all(group and differences(D, group).max() <= slack for group in groups)


SPLIT_TESTS: dict[Mistake, list[SplitTest]] = {
    TWO_SEEDS: [is_by_nearer_seed, *(partial(grows_from_seeds, f) for f in (min, np.mean, max))],
    WITHIN_A_RADIUS: [is_within_a_radius],
    WIDEST_GAP: [is_at_the_widest_gap],
    MOVING_BOTH_WAYS: [has_no_willing_point],
}
OTHER_METHODS: dict[tuple[Mistake, ...], list[Test]] = {
    (mistake,): [partial(either_half, test) for test in tests]
    for mistake, tests in SPLIT_TESTS.items()
}
