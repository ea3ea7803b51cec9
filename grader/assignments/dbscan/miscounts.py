"""Wrong ways to find the neighbourhoods and the core points, which spoil all that follows."""

from collections.abc import Iterator

import numpy as np

from grader.assignments.common.caching import memoize
from grader.assignments.common.catalogue import Made
from grader.assignments.common.k_dist import ZEROS_DROPPED
from grader.assignments.common.wrong_distances import TWO_COLUMNS, WRONG_DISTANCES, wrong_distances
from grader.assignments.dbscan import mistakes
from grader.judge.marks import Mistake
from lecture_lib.core.arrays import Bools, Floats
from lecture_lib.core.tolerance import widened

WRONG_RADII = (*WRONG_DISTANCES, mistakes.EPS_SQUARED, mistakes.EPS_AS_DIAMETER)
EXTRA_NEIGHBOURS = {
    mistakes.MIN_PTS_PLUS_ONE: 1,
    mistakes.MIN_PTS_PLUS_TWO: 2,
    mistakes.MIN_PTS_MINUS_ONE: -1,
}
MISCOUNTS = (
    *EXTRA_NEIGHBOURS,
    mistakes.ONE_SIDE,
    mistakes.EXACTLY_MIN_PTS,
    mistakes.MIN_PTS_IGNORED,
    ZEROS_DROPPED,
    mistakes.DUPLICATES_MERGED,
)
COMMON = (mistakes.STRICT_EPS, mistakes.MIN_PTS_PLUS_ONE, TWO_COLUMNS)


def radii(made: Made, eps: float) -> list[float]:
    """What the distances are compared with, for each way of making these mistakes."""
    if mistakes.EPS_AS_DIAMETER in made:
        return [2 * eps, eps / 2]
    return [eps**2 if mistakes.EPS_SQUARED in made else eps]


def neighbours(made: Made, D: Floats, radius: float) -> Bools:
    """Which of the distances these mistakes take to be within the radius."""
    return radius > D if mistakes.STRICT_EPS in made else widened(radius) >= D


def miscounts(
    made: Made,
    near: Bools,
    D: Floats,
    min_pts: int,
    counts: np.ndarray | None = None,
) -> Iterator[tuple[Bools, Bools]]:
    """The neighbourhoods and the core points, for each way of making these mistakes.

    `counts` are compared with min_pts. Without them, the neighbourhoods' sizes are.
    """
    counts = near.sum(axis=1) if counts is None else counts
    needed = min_pts + sum(EXTRA_NEIGHBOURS.get(mistake, 0) for mistake in made)
    if ZEROS_DROPPED in made:
        others = near & (D > 0)
        with_itself = others | np.eye(len(D), dtype=bool)
        for counted in (others, with_itself):
            yield with_itself, counted.sum(axis=1) >= needed
    elif mistakes.DUPLICATES_MERGED in made:
        is_first = ~np.tril(D == 0, -1).any(axis=1)
        yield near, (near & is_first).sum(axis=1) >= min_pts
    elif mistakes.ONE_SIDE in made:
        yield from ((half, half.sum(axis=1) >= min_pts) for half in (np.triu(near), np.tril(near)))
    elif mistakes.MIN_PTS_IGNORED in made:
        yield near, near.sum(axis=1) > 1
    elif mistakes.EXACTLY_MIN_PTS in made:
        yield near, counts == min_pts
    else:
        yield near, counts >= needed


@memoize
def cores_found(made: Made, X: np.ndarray, eps: float, min_pts: int) -> list[tuple[Bools, Bools]]:
    """`near_and_core`, for each way of making these mistakes."""
    D = wrong_distances(made, X)
    nears = (neighbours(made, D, radius) for radius in radii(made, eps))
    return [found for near in nears for found in miscounts(made, near, D, min_pts)]


def miscounted(mistake: Mistake, X: np.ndarray, eps: float, min_pts: int) -> tuple[Bools, Bools]:
    """`near_and_core` for someone who makes this one mistake."""
    near, core = cores_found(frozenset([mistake]), X, eps, min_pts)[0]
    return near.copy(), core.copy()


def stops_at_min_pts(made: Made, value: object, X: np.ndarray, min_pts: int) -> bool:
    """Is the value an error from a k-dist that is off by one, and ran past the end of its row?"""
    return value is None and mistakes.MIN_PTS_PLUS_ONE in made and min_pts == len(X)
