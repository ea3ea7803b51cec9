"""Wrong ways to grow the clusters. Each test says whether it could have given the labels."""

from collections.abc import Callable
from functools import partial

import numpy as np

from grader.assignments.common.labels import same_clusters_and_noise
from grader.assignments.dbscan import mistakes
from grader.assignments.dbscan.legal import is_legal, legal_labels, pieces
from grader.judge.marks import Mistake
from lecture_lib import NOISE
from lecture_lib.core.arrays import Bools, Floats, Ints

Growth = Callable[[Floats, Bools, Bools, int], bool]  # labels, near, core, min_pts


def grown_rightly(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    if (near == near.T).all():
        return is_legal(labels, near, core)
    # With neighbours that are one-way, the result depends on how the clusters are grown.
    results = (grown(near, core, core, overwrites=choice) for choice in (False, True))
    return any(is_like(result, labels, near, core) for result in results)


def grown(
    near: Bools, starts: Bools, extends: Bools, steps: float = np.inf, overwrites: bool = False
) -> Ints:
    """The labels of the usual program, which grows one cluster at a time.

    Each unlabelled row of `starts` begins one. Growth goes on from the rows of `extends`, for so
    many `steps`. If it `overwrites`, it takes points from earlier clusters too.
    """
    labels = np.full(len(near), NOISE)
    for seed in np.flatnonzero(starts):
        if labels[seed] != NOISE:
            continue
        labels[seed], ring, step = seed, near[seed], 0
        while (
            step < steps and (ring := ring & (labels != seed if overwrites else labels < 0)).any()
        ):
            labels[ring] = seed
            ring, step = near[ring & extends].any(axis=0), step + 1
    return labels


def is_like(result: Ints, labels: Floats, near: Bools, core: Bools) -> bool:
    """Are the labels this result? A border point may be in any core neighbour's cluster."""
    if ((labels == NOISE) != (result == NOISE)).any():
        return False
    is_free = ~core & (near.T & core & (labels == labels[:, None])).any(axis=1)
    return same_clusters_and_noise(labels[~is_free], result[~is_free])


def has_core_and_noise_right(labels: Floats, near: Bools, core: Bools) -> bool:
    """Is every core point in a cluster, and every noise point in none?"""
    is_labelled = labels != NOISE
    return bool(is_labelled[core].all() and (near & core)[is_labelled].any(axis=1).all())


def through_border(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """Each cluster holds whole true clusters, and what a chain of any points joins to them."""
    same, is_labelled = labels == labels[:, None], labels != NOISE
    if (~is_labelled & (near & core).any(axis=1)).any() or (
        near & core & core[:, None] & ~same
    ).any():
        return False
    is_connected = same_clusters_and_noise(
        labels, np.where(is_labelled, pieces(near & same, is_labelled), NOISE)
    )
    return is_connected and set(labels[is_labelled]) == set(labels[core])


def two_steps(overwrites: bool, labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    return has_core_and_noise_right(labels, near, core) and is_like(
        grown(near, core, core, 2, overwrites), labels, near, core
    )


def two_core_tests(way: str, labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """It takes more than min_pts neighbours to "extend" a cluster, or else to start one.

    A core point that cannot start one may "stop" growth too, since it has been called noise.
    """
    sizes = near.sum(axis=1)
    if (core != (sizes >= min_pts)).any():  # another mistake has replaced the test already
        return False
    crowded = sizes > min_pts
    result = grown(near, core, crowded) if way == "extend" else grown(near, crowded, core)
    if way == "stop":
        result = grown(near, crowded, core & (result <= np.arange(len(core))))
    return is_like(result, labels, near, crowded)


def any_point_starts(least: int, labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """Every unlabelled point grows a cluster, if its neighbourhood holds `least` points."""
    starts = near.sum(axis=1) >= least
    return bool((labels[starts] != NOISE).all()) and is_like(
        grown(near, starts, core), labels, near, core
    )


def first_borders_only(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    is_first = pieces(near, core) == np.arange(len(core))
    return is_legal(labels, near & (core[:, None] | is_first), core)


def unclaimed_only(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """Each cluster is found among the points that the earlier clusters have left."""
    result = np.full(len(core), NOISE)
    for seed in np.flatnonzero(core):
        is_left = result == NOISE
        is_core = core & is_left & ((near & is_left).sum(axis=1) >= min_pts)
        if is_core[seed]:
            result[grown(near & is_left, np.arange(len(core)) == seed, is_core) == seed] = seed
    return is_like(result, labels, near, core)


def last_circle(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """Each core point in turn gives its neighbours a new label, even if it has one."""
    return same_clusters_and_noise(
        labels, np.where(near & core, np.arange(len(core)), NOISE).max(axis=1)
    )


def single_circles(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """In any order, each core point that has no label gives a new one to its neighbours only."""
    if not has_core_and_noise_right(labels, near, core):
        return False
    same = labels == labels[:, None]
    could_start = core & (near | ~same).all(axis=1)
    if not (same & could_start).any(axis=1)[labels != NOISE].all():
        return False
    did_start = could_start & ((same & could_start).sum(axis=1) == 1)
    return not (near & ~same)[did_start][:, did_start].any()


def early_noise(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """The only fault is noise in place of border points that come before their cluster starts."""
    if not has_core_and_noise_right(labels, near, core):
        return False
    return are_lost_early(labels, near, core) and is_legal(
        with_borders(labels, near, core), near, core
    )


def early_noise_going_up(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    return early_noise(labels[::-1], near[::-1, ::-1], core[::-1], min_pts)


def are_lost_early(labels: Floats, near: Bools, core: Bools) -> bool:
    """Does each border point that is called noise come before all the core rows of its cluster?"""
    in_time = pieces(near, core) <= np.arange(len(core))[:, None]
    return not (near & core & in_time)[labels == NOISE].any()


def with_borders(labels: Floats, near: Bools, core: Bools) -> Floats:
    """The labels, after each border point that is called noise has joined a core neighbour."""
    reaches = near & core
    is_lost = (labels == NOISE) & ~core & reaches.any(axis=1)
    return np.where(is_lost, labels[reaches.argmax(axis=1)], labels)


def border_dropped(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    return is_legal(labels, near & core[:, None], core)


def never_united(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """A cluster has at most one label for each core point that has no earlier core neighbour."""
    if ((labels == NOISE) == (near & core).any(axis=1)).any():
        return False
    piece, starts = pieces(near, core), core & ~np.tril(near & core, -1).any(axis=1)
    if starts.sum() == len(set(piece[core])):
        return is_legal(labels, near, core)
    parts = set(zip(piece[core], labels[core], strict=True))
    owners = [owner for owner, _ in parts]
    is_split = all(owners.count(owner) <= np.sum(piece[starts] == owner) for owner in owners)
    return is_split and len(parts) == len(set(labels[core]))


def lone_core(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """Some core points are noise, and each would be right as a cluster by itself."""
    own_labels = labels.max() + 2 + np.arange(len(core))
    return is_legal(np.where(core & (labels == NOISE), own_labels, labels), near, core)


def least_size(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """Small clusters become noise: DBSCAN's own, or the pieces that all the points form."""
    kept_sizes = np.unique(labels[labels != NOISE], return_counts=True)[1]
    if (kept_sizes < min_pts).any():
        return False
    piece = pieces(near, np.ones_like(core))
    if same_clusters_and_noise(
        labels, np.where(np.bincount(piece)[piece] >= min_pts, piece, NOISE)
    ):
        return True
    lost = legal_labels(near, core & (labels == NOISE))
    lost[labels != NOISE] = NOISE
    lost_sizes = np.unique(lost[lost != NOISE], return_counts=True)[1]
    restored = np.where(lost == NOISE, labels, labels.max() + 2 + lost)
    return bool((lost_sizes < min_pts).all()) and is_legal(restored, near, core)


def noise_as_cluster(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """The clusters are right, but the noise has a label. If that is 0 alone, it is another form."""
    is_noise = ~(near & core).any(axis=1)
    if is_noise.any() and core.any() and ((labels == 0) == is_noise).all():
        return False
    return NOISE not in labels and is_legal(np.where(is_noise, NOISE, labels), near, core)


def one_number(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    return same_clusters_and_noise(labels, np.where((near & core).any(axis=1), 0, NOISE))


def one_cluster_only(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """One cluster is right, and all else is noise."""
    is_kept = core & (labels != NOISE)
    if len(set(labels) - {NOISE}) != core.any() or (near[is_kept] & core & ~is_kept).any():
        return False
    return is_legal(labels, near, is_kept)


def first_cluster_lost(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """The first core row's cluster is noise, but for border points that other clusters take."""
    is_first = core & (pieces(near, core) == core.argmax())
    is_lost = (near & is_first).any(axis=1) & (labels == NOISE)
    restored = np.where(is_lost, labels.max() + 2, labels)
    return bool(is_lost[is_first].all()) and is_legal(restored, near, core)


MISGROWTH: dict[Mistake, list[Growth]] = {  # a test for each way to make the mistake
    mistakes.THROUGH_BORDER: [through_border],
    mistakes.TWO_CORE_TESTS: [partial(two_core_tests, way) for way in ("extend", "start", "stop")],
    mistakes.ANY_POINT_STARTS: [partial(any_point_starts, least) for least in (1, 2)],
    mistakes.EARLY_NOISE: [early_noise, early_noise_going_up],
    mistakes.BORDER_DROPPED: [border_dropped],
    mistakes.FIRST_BORDERS_ONLY: [first_borders_only],
    mistakes.DIRECT_ONLY: [single_circles, last_circle],
    mistakes.TWO_STEPS: [partial(two_steps, overwrites) for overwrites in (False, True)],
    mistakes.NEVER_UNITED: [never_united],
    mistakes.UNCLAIMED_ONLY: [unclaimed_only],
    mistakes.LONE_CORE: [lone_core],
    mistakes.LEAST_SIZE: [least_size],
    mistakes.NOISE_AS_CLUSTER: [noise_as_cluster],
    mistakes.ONE_NUMBER: [one_number],
    mistakes.ONE_CLUSTER_ONLY: [one_cluster_only],
    mistakes.FIRST_CLUSTER_LOST: [first_cluster_lost],
}
