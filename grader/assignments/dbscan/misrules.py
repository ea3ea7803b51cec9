"""Wrong ways to apply the twist's rules.

Each function yields the neighbourhoods and the core points, for each way of making the mistakes.
"""

from collections.abc import Iterator

import numpy as np

from grader.assignments.common.catalogue import Made
from grader.assignments.common.wrong_distances import wrong_distances, wrong_lengths
from grader.assignments.dbscan import mistakes
from grader.assignments.dbscan.miscounts import miscounts, neighbours
from lecture_lib.core.arrays import Bools

Found = Iterator[tuple[Bools, Bools]]


def weighted(made: Made, X: np.ndarray, eps: float, min_pts: int, weights: np.ndarray) -> Found:
    D = wrong_distances(made, X)
    near = neighbours(made, D, eps)
    if mistakes.OWN_LEFT_OUT in made:  # the point counts as nothing, or as one
        totals = [near @ weights - weights + own for own in (0, 1)]
    elif mistakes.OWN_WEIGHT_ONLY in made:  # once, once for each neighbour, or beside their number
        totals = [weights, near.sum(axis=1) * weights, near.sum(axis=1) - 1 + weights]
    else:
        totals = [near @ weights]
    for total in totals:
        yield from miscounts(made, near, D, min_pts, total)


def wrapped(made: Made, X: np.ndarray, eps: float, min_pts: int, periods: np.ndarray) -> Found:
    direct = X[:, None] - X
    if mistakes.SIGN_KEPT in made:
        signed = (direct, -direct)
        gaps = [gap for g in signed for gap in (np.minimum(g, periods - g), g % periods)]
    elif mistakes.ONE_PERIOD in made:  # for both columns, or while the other does not wrap
        used = [*periods, np.array([periods[0], np.inf]), np.array([np.inf, periods[1]])]
        gaps = [np.minimum(abs(direct), period - abs(direct)) for period in used]
    else:
        gaps = [np.minimum(abs(direct), periods - abs(direct))]
    for gap in gaps:
        D = wrong_lengths(made, gap)
        yield from miscounts(made, neighbours(made, D, eps), D, min_pts)


def dated(made: Made, X: np.ndarray, eps: float, min_pts: int, days: np.ndarray) -> Found:
    D, later = wrong_distances(made, X), days[:, None] - days
    in_place = neighbours(made, D, eps)
    for apart in (later, -later) if mistakes.SIGN_KEPT in made else (abs(later),):
        in_time = apart < 2 if mistakes.STRICT_DAYS in made else apart <= 2
        near = in_place | in_time if mistakes.EITHER_CONDITION in made else in_place & in_time
        yield from miscounts(made, near, D, min_pts)


def witnessed(made: Made, X: np.ndarray, eps: float, min_pts: int, who: np.ndarray) -> Found:
    D = wrong_distances(made, X)
    near = neighbours(made, D, eps)
    if mistakes.OTHER_WITNESSES in made:
        counts = 1 + (near & (who[:, None] != who)).sum(axis=1)
    else:
        counted = near & ~np.eye(len(X), dtype=bool) if mistakes.OWN_LEFT_OUT in made else near
        counts = (counted @ (who[:, None] == np.unique(who))).sum(axis=1)
    yield from miscounts(made, near, D, min_pts, counts)


def discs(made: Made, X: np.ndarray, eps: float, min_pts: int, radii: np.ndarray) -> Found:
    D, own = wrong_distances(made, X), radii[:, None]
    taken = [own, radii, 2 * own, 2 * radii] if mistakes.ONE_RADIUS in made else [own + radii]
    for radius in taken:
        gap = abs(D - radius) if mistakes.OVERLAP_AS_GAP in made else D - radius
        yield from miscounts(made, neighbours(made, gap, eps), D, min_pts)
