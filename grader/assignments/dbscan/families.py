"""Families of wrong growth, each known by what is true of all its results in any visiting order.

A family includes some of the exact mistakes in `misgrowth`, whose advice is sharper. So a family
is ruled out if one of those gives the same labels on a large input, which is too unlikely to be
chance. `hard_cases.many_clusters` is such an input.
"""

from functools import partial

import numpy as np

from grader.assignments.common.caching import memoize
from grader.assignments.common.catalogue import Made
from grader.assignments.dbscan import mistakes
from grader.assignments.dbscan.legal import is_legal, pieces
from grader.assignments.dbscan.misgrowth import (
    MISGROWTH,
    Growth,
    are_lost_early,
    grown_rightly,
    has_core_and_noise_right,
    noise_as_cluster,
    with_borders,
)
from grader.judge.exercise import Catalogue, Test
from grader.judge.marks import Mistake
from lecture_lib import NOISE
from lecture_lib.core.arrays import Bools, Floats

LARGE = 60  # rows


def borders_missed(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """The only fault is noise in place of some border points."""
    return has_core_and_noise_right(labels, near, core) and is_legal(
        with_borders(labels, near, core), near, core
    )


def split_up(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """Each label lies within one true cluster. Border points may be missing too."""
    if not has_core_and_noise_right(labels, near, core):
        return False
    has_not_grown = len(set(labels) - {NOISE}) == np.sum(labels != NOISE)
    if len(labels) >= LARGE and (has_not_grown or borders_missed(labels, near, core, min_pts)):
        return False
    piece = pieces(near, core)
    reached_by = (near & core) @ (piece[:, None] == np.unique(piece[core]))
    return all(reached_by[labels == label].all(axis=0).any() for label in set(labels) - {NOISE})


def start_left_out(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """The only fault is noise in place of at most one core point of each cluster."""
    is_lost = core & (labels == NOISE)
    if ((labels != NOISE) != (near & core).any(axis=1))[~core].any():
        return False
    if len(set(pieces(near, core)[is_lost])) < is_lost.sum():
        return False
    return is_legal(with_cores(labels, near, core), near, core)


def with_cores(labels: Floats, near: Bools, core: Bools) -> Floats:
    """The labels, after each core point that is called noise has joined its cluster."""
    labels, is_lost = labels.copy(), core & (labels == NOISE)
    for row in np.flatnonzero(is_lost):
        of_cores = set(labels[near[row] & core]) - {NOISE}
        of_its_border = set(labels[near[row]]) - set(labels[~near[row] | core])
        # Of two labels, the one that fewer of the other lost core points could claim.
        rivals = {y: near[is_lost][:, labels == y].all(axis=1).sum() for y in of_its_border}
        labels[row] = min(
            of_cores or rivals, key=lambda y: rivals.get(y, 0), default=labels.max() + 2
        )
    return labels


def unless_exact(family: Growth, labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """The family's test, but false on a large input that an exact mistake explains."""
    if not family(labels, near, core, min_pts):
        return False
    exact = (test for tests in MISGROWTH.values() for test in tests)
    return len(labels) < LARGE or not any(test(labels, near, core, min_pts) for test in exact)


def beside_lost_borders(
    growth: Growth, is_early: bool, labels: Floats, near: Bools, core: Bools, min_pts: int
) -> bool:
    """The growth's test, once the border points that are called noise have joined a cluster."""
    with_start = with_cores(labels, near, core)
    if not growth(
        np.where(core, labels, with_borders(with_start, near, core)), near, core, min_pts
    ):
        return False
    was_early = are_lost_early(with_start, near, core)
    return was_early if is_early else not (was_early and len(labels) >= LARGE)


def unless_large(growth: Growth, labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """The growth's test, but a large input never rules it out.

    The judge shows an input that only one mistake explains. With this test in the catalogue, that
    is never the large input, which is too long for a student to follow.
    """
    return len(labels) >= LARGE or growth(labels, near, core, min_pts)


WRONG_GROWTH = MISGROWTH | {
    mistakes.NOISE_AS_CLUSTER: [partial(unless_large, noise_as_cluster)],
    mistakes.BORDERS_MISSED: [partial(unless_exact, borders_missed)],
    mistakes.SPLIT_UP: [partial(unless_exact, split_up)],
    mistakes.START_LEFT_OUT: [partial(unless_exact, start_left_out)],
}
LOST_BORDERS = (mistakes.EARLY_NOISE, mistakes.BORDERS_MISSED)
BESIDE_LOST_BORDERS = (mistakes.THROUGH_BORDER, mistakes.START_LEFT_OUT)


def ways_to_grow(made: Made) -> list[Growth]:
    """A test for each way in which these mistakes can grow the clusters."""
    wrong = made & WRONG_GROWTH.keys()
    if len(wrong) == 2:
        [other] = wrong.intersection(BESIDE_LOST_BORDERS)
        is_early = mistakes.EARLY_NOISE in made
        return [partial(beside_lost_borders, test, is_early) for test in WRONG_GROWTH[other]]
    return [test for mistake in wrong for test in WRONG_GROWTH[mistake]] or [grown_rightly]


@memoize
def could_grow(growth: Growth, labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    return growth(labels, near, core, min_pts)


def for_each_way(catalogue: dict[tuple[Mistake, ...], list[Test]]) -> Catalogue:
    """The catalogue with each test made into a list: one for each `growth` that it can be given."""
    return {
        made: [partial(test, growth=way) for way in ways_to_grow(frozenset(made))]
        for made, [test] in catalogue.items()
    }
