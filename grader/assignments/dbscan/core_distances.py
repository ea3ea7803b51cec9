"""Wrong ways to pick each point's k-dist, which HDBSCAN calls its core distance."""

from collections.abc import Iterator

import numpy as np

from grader.assignments.common.catalogues import Made
from grader.assignments.dbscan import mistakes
from lecture_lib.core.arrays import Floats

WRONG_LISTS = (
    mistakes.ZEROS_DROPPED,
    mistakes.REPEATS_DROPPED,
    mistakes.NOT_SORTED,
    mistakes.FARTHEST_FIRST,
    mistakes.SORTED_BY_COLUMN,
    mistakes.LIST_NOT_EMPTIED,
    mistakes.HALF_FILLED,
)
PLACES_TOO_FAR = {
    mistakes.K_DIST_OFF_BY_ONE: 1,
    mistakes.K_DIST_TWO_TOO_FAR: 2,
    mistakes.K_DIST_TOO_NEAR: -1,
}
WRONG_PICKS = (
    *PLACES_TOO_FAR,
    mistakes.NEAREST_ONLY,
    mistakes.FARTHEST_ONLY,
    mistakes.MEAN_DISTANCE,
    mistakes.MIN_PTS_OF_ONE,
    mistakes.MIN_PTS_OF_ALL,
)


def core_distances(made: Made, D: Floats, min_pts: int) -> Iterator[Floats]:
    """The k-dists for each way of making these mistakes. NaN marks one that cannot be found."""
    n = len(D)
    place = min_pts - 1 + sum(PLACES_TOO_FAR.get(mistake, 0) for mistake in made)
    if mistakes.NEAREST_ONLY in made:
        place = 1
    is_not_handled = (mistakes.MIN_PTS_OF_ONE in made and min_pts == 1) or (
        mistakes.MIN_PTS_OF_ALL in made and min_pts == n
    )
    for ranked in _ranked(made, D):
        padded = np.column_stack([ranked, np.full((n, 2), np.nan)])
        if mistakes.FARTHEST_ONLY in made:
            yield ranked.max(axis=1, where=np.isfinite(ranked), initial=0)
        elif mistakes.MEAN_DISTANCE in made:  # with or without the point, and perhaps one more
            for start, stop in ((0, min_pts), (1, min_pts), (1, min_pts + 1), (0, min_pts + 1)):
                yield padded[:, start:stop].mean(axis=1) if start < stop else padded[:, -1]
            yield padded[:, :min_pts].sum(axis=1)
        else:
            yield padded[:, -1 if is_not_handled else place]


def _ranked(made: Made, D: Floats) -> list[Floats]:
    """Each point's distances, in the order in which the mistakes count along them."""
    if mistakes.ZEROS_DROPPED in made:  # the first place stands for the point itself
        others = np.sort(np.where(D > 0, D, np.inf))
        return [np.column_stack([np.zeros(len(D)), others])]
    if mistakes.REPEATS_DROPPED in made:
        rows = np.sort(D)
        return [np.sort(np.where(np.diff(rows, prepend=-1) > 0, rows, np.inf))]
    if mistakes.NOT_SORTED in made:
        return [D]
    if mistakes.FARTHEST_FIRST in made:
        return [np.sort(D)[:, ::-1]]
    if mistakes.SORTED_BY_COLUMN in made:
        return [np.sort(D, axis=0)]
    if mistakes.LIST_NOT_EMPTIED in made:
        return [np.array([np.sort(D[: row + 1], axis=None)[: len(D)] for row in range(len(D))])]
    if mistakes.HALF_FILLED in made:
        return [np.sort(np.triu(D)), np.sort(np.tril(D))]
    return [np.sort(D)]
