"""Wrong ways to grow the clusters. Each test says whether it could have given the labels."""

from collections.abc import Callable, Iterable

import numpy as np

from grader.assignments.combined import Made
from grader.assignments.dbscan import mistakes
from grader.assignments.dbscan.legal import is_legal, legal_labels, pieces, same_clusters
from grader.judge.marks import Mistake
from lecture_lib import NOISE
from lecture_lib.arrays import Bools, Floats, Ints


def could_grow(made: Made, labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """Could the mistakes have given the labels, from these neighbourhoods and core points?"""
    for mistake in made & MISGROWTH.keys():
        return MISGROWTH[mistake](labels, near, core, min_pts)
    if (near == near.T).all():
        return is_legal(labels, near, core)
    # With neighbours that are one-way, the result depends on how the clusters are grown.
    results = (grown(near, core, core, overwrites=choice) for choice in (False, True))
    return is_one_of(results, labels, near, core)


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


def is_one_of(results: Iterable[Ints], labels: Floats, near: Bools, core: Bools) -> bool:
    """Are the labels one of the results? A border point may be in any core neighbour's cluster."""
    is_free = ~core & (labels != NOISE) & (near.T & core & (labels == labels[:, None])).any(axis=1)
    for result in results:
        fixed = ~is_free | (result == NOISE)
        if same_clusters(labels[fixed], result[fixed]):
            return True
    return False


def through_border(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """Each cluster holds whole true clusters, and what a chain of any points joins to them."""
    same, is_labelled = labels == labels[:, None], labels != NOISE
    if (~is_labelled & (near & core).any(axis=1)).any() or (
        near & core & core[:, None] & ~same
    ).any():
        return False
    is_connected = same_clusters(
        labels, np.where(is_labelled, pieces(near & same, is_labelled), NOISE)
    )
    return is_connected and set(labels[is_labelled]) == set(labels[core])


def two_steps(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    results = (grown(near, core, core, 2, overwrites) for overwrites in (False, True))
    return is_one_of(results, labels, near, core)


def two_core_tests(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """Starting a cluster, or extending one, needs more than min_pts neighbours."""
    sizes = near.sum(axis=1)
    if (core != (sizes >= min_pts)).any():  # another mistake has replaced the test already
        return False
    crowded = sizes > min_pts
    results = [grown(near, core, crowded), late_start := grown(near, crowded, core)]
    is_in_time = late_start <= np.arange(len(core))  # the others were called noise, and stop growth
    results.append(grown(near, crowded, core & is_in_time))
    return is_one_of(results, labels, near, crowded)


def any_point_starts(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """Every unlabelled point grows a cluster, or every one that has a neighbour does."""
    results = (grown(near, near.sum(axis=1) >= least, core) for least in (1, 2))
    return is_one_of(results, labels, near, core)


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
    return is_one_of([result], labels, near, core)


def direct_only(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """A core point labels its neighbours: if it has no label yet, or even if it has one."""
    last_core = np.where(near & core, np.arange(len(core)), NOISE).max(axis=1)
    results = (grown(near, core, core, 1, overwrites) for overwrites in (False, True))
    return same_clusters(labels, last_core) or is_one_of(results, labels, near, core)


def early_noise(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """A cluster gets only the border points after its first core row, going up or down X."""

    def fits(labels: Floats, near: Bools, core: Bools) -> bool:
        in_time = pieces(near, core) <= np.arange(len(core))[:, None]
        return is_legal(labels, near & in_time, core)

    return fits(labels, near, core) or fits(labels[::-1], near[::-1, ::-1], core[::-1])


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
    if same_clusters(labels, np.where(np.bincount(piece)[piece] >= min_pts, piece, NOISE)):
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
    return same_clusters(labels, np.where((near & core).any(axis=1), 0, NOISE))


def first_cluster_lost(labels: Floats, near: Bools, core: Bools, min_pts: int) -> bool:
    """The first core row's cluster is noise, but for border points that other clusters take."""
    is_first = core & (pieces(near, core) == core.argmax())
    is_lost = (near & is_first).any(axis=1) & (labels == NOISE)
    restored = np.where(is_lost, labels.max() + 2, labels)
    return bool(is_lost[is_first].all()) and is_legal(restored, near, core)


MISGROWTH: dict[Mistake, Callable[[Floats, Bools, Bools, int], bool]] = {
    mistakes.THROUGH_BORDER: through_border,
    mistakes.TWO_CORE_TESTS: two_core_tests,
    mistakes.ANY_POINT_STARTS: any_point_starts,
    mistakes.EARLY_NOISE: early_noise,
    mistakes.BORDER_DROPPED: border_dropped,
    mistakes.FIRST_BORDERS_ONLY: first_borders_only,
    mistakes.DIRECT_ONLY: direct_only,
    mistakes.TWO_STEPS: two_steps,
    mistakes.NEVER_UNITED: never_united,
    mistakes.UNCLAIMED_ONLY: unclaimed_only,
    mistakes.LONE_CORE: lone_core,
    mistakes.LEAST_SIZE: least_size,
    mistakes.NOISE_AS_CLUSTER: noise_as_cluster,
    mistakes.ONE_NUMBER: one_number,
    mistakes.FIRST_CLUSTER_LOST: first_cluster_lost,
}
