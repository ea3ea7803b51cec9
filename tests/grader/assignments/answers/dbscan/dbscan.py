"""Synthetic answers to `dbscan`. Most wrong ones are the usual one-pass program with one change."""

from collections import Counter
from functools import partial

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from tests.grader.assignments.answers.dbscan.neighbourhood import (
    WRONG_NEIGHBOURS,
    any_input,
    within,
)
from tests.grader.assignments.answers.dbscan.point_kinds import miscounting, with_right_neighbours
from tests.grader.assignments.answers.k_dists import euclidean
from tests.grader.assignments.answers.tools import Answers

UNSEEN = -2


def nearest_core(X, eps, min_pts):
    """A graph routine on the core points, then each border point to the nearest. Float labels."""
    D = cdist(X.astype(np.float32), X.astype(np.float32))
    core = (eps + 1e-9 >= D).sum(1) >= min_pts
    if not core.any():
        return -np.ones(len(X))
    piece = connected_components(D[core][:, core] <= eps)[1]
    return np.where(D[:, core].min(1) <= eps, 10.0 * piece[D[:, core].argmin(1)] + 1, -1)


def spread(around, core, min_pts):
    """Recursion from the last row back, in which the last cluster to come takes a border point."""
    labels, done = [-1] * len(core), set()

    def visit(i, label):
        labels[i] = label
        if i not in done and core[i]:
            done.add(i)
            for j in around[i]:
                visit(j, label)

    for i in reversed(range(len(core))):
        if i not in done and core[i]:
            visit(i, i)
    return labels


last_come = with_right_neighbours(spread)


def one_pass(
    around, core, reclaims=True, from_border=False, grows=True, takes_border=True, starts=None
):
    labels, cluster = [UNSEEN] * len(around), 0
    for p in range(len(around)):
        if labels[p] != UNSEEN:
            continue
        if not (core if starts is None else starts)[p]:
            labels[p] = -1
            continue
        labels[p], seeds = cluster, list(around[p])
        for q in seeds:
            if not core[q] and not takes_border:
                continue
            if labels[q] == -1 and reclaims:
                labels[q] = cluster
            if labels[q] == UNSEEN:
                labels[q] = cluster
                if grows and (core[q] or from_border):
                    seeds += around[q]
        cluster += 1
    return labels


def dbscan(X, eps, min_pts, near=within, enough=np.greater_equal, apart=euclidean, **changes):
    around = [np.flatnonzero(row).tolist() for row in near(apart(X), eps)]
    return one_pass(around, [enough(len(rows), min_pts) for rows in around], **changes)


def by_rings(around, core, min_pts, rings=99, keeps_later_borders=True):
    labels = [-1] * len(around)
    for seed in np.flatnonzero(core):
        if labels[seed] == -1:
            labels[seed], ring = seed, {seed}
            for step in range(rings):
                ring = {q for p in ring if core[p] for q in around[p] if labels[q] == -1}
                for q in ring:
                    if core[q] or keeps_later_borders or step == 0:
                        labels[q] = seed
    return labels


def passed_down(around, core, min_pts, overwrites=False, sweeps=1):
    labels = [-1] * len(around)
    for p in list(np.flatnonzero(core)) * sweeps:
        known = [labels[q] for q in around[p] if core[q] and labels[q] != -1]
        labels[p] = min(known, default=p)
        for q in around[p]:
            if overwrites or labels[q] == -1:
                labels[q] = labels[p]
    return labels


def two_tests(around, core, min_pts, to_start=0, to_extend=0):
    sizes = np.array(list(map(len, around)))
    return one_pass(around, sizes >= min_pts + to_extend, starts=sizes >= min_pts + to_start)


def borders_from_any_label(around, core, min_pts):
    labels = one_pass(around, core)
    for p, rows in enumerate(around):
        if labels[p] == -1:
            labels[p] = max(labels[q] for q in rows)
    return labels


def balls_united(around, core, min_pts):
    edges = np.zeros((len(core), len(core)))
    for p in np.flatnonzero(core):
        edges[p, around[p]] = 1
    return np.where(edges.any(0), connected_components(edges, directed=False)[1], -1)


joined_by_shared_borders = with_right_neighbours(balls_united)


def among_the_rest(around, core, min_pts):
    """Each cluster's points are taken out of the data once it is finished."""
    labels, left = [-1] * len(around), set(range(len(around)))
    for seed in range(len(around)):
        members, grown = set(), {seed} & left
        while grown != members:
            members = grown
            circles = [left.intersection(around[p]) for p in members]
            grown = members.union(*(circle for circle in circles if len(circle) >= min_pts))
        if len(members) >= min_pts:
            labels = [seed if p in members else y for p, y in enumerate(labels)]
            left -= members
    return labels


def large_only(labels, min_pts):
    sizes = Counter(labels)
    return [label if sizes[label] >= min_pts else -1 for label in labels]


def lone_as_noise(around, core, min_pts):
    return large_only(one_pass(around, core), min(2, min_pts))


def shared_as_noise(around, core, min_pts):
    labels = one_pass(around, core)
    homes = [{labels[q] for q in rows if core[q]} for rows in around]
    return [label if len(home) == 1 else -1 for label, home in zip(labels, homes, strict=True)]


def odd_rows_first(around, core, min_pts):
    """Noise is never reclaimed, and the rows are visited out of order."""
    order = [*range(1, len(core), 2), *range(0, len(core), 2)]
    moved = [[order.index(q) for q in around[p]] for p in order]
    labels = one_pass(moved, [core[p] for p in order], reclaims=False)
    return [labels[order.index(p)] for p in range(len(core))]


def without_starts(around, core, min_pts):
    """`by_rings` names each cluster by the row that it starts from."""
    return [-1 if label == row else label for row, label in enumerate(by_rings(around, core, 0))]


def border_by_nearest_point(X, eps, min_pts):
    """A border point is kept only if its very nearest neighbour is in a cluster."""
    labels, D = np.array(dbscan(X, eps, min_pts)), cdist(X, X)
    nearest = np.where(np.eye(len(X)), np.inf, D).argmin(1)
    return np.where(((eps >= D).sum(1) >= min_pts) | (labels == -1), labels, labels[nearest])


def relabelled(change):
    return lambda *args: [change(label) for label in dbscan(*args)]


def groups(*args):
    labels = np.array(dbscan(*args))
    return [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]


def cores_by_k_dist(X, eps, min_pts):
    D = cdist(X, X)
    return one_pass([list(np.flatnonzero(row <= eps)) for row in D], np.sort(D)[:, min_pts] <= eps)


def pieces_with_a_core(X, eps, min_pts):
    near = cdist(X, X) <= eps
    piece = connected_components(near)[1]
    return np.where(np.isin(piece, piece[near.sum(1) >= min_pts]), piece, -1)


def paint_circles(X, eps, min_pts):
    labels = np.full(len(X), -1)
    for p, row in enumerate(cdist(X, X) <= eps):
        if labels[p] == -1 and row.sum() >= min_pts:
            labels[row] = p
    return labels


def large_pieces(X, eps, min_pts):
    return large_only(connected_components(cdist(X, X) <= eps)[1].tolist(), min_pts)


def lone_clusters(*args):
    return [100 + row if label == -1 else label for row, label in enumerate(dbscan(*args))]


SEARCHES = [
    (lambda around, core, m: one_pass(around, core, from_border=True), "growth-through-border"),
    (lambda around, core, m: one_pass(around, core, reclaims=False), "early-noise-kept"),
    (lambda around, core, m: one_pass(around, core, takes_border=False), "border-dropped"),
    (lambda around, core, m: one_pass(around, core, grows=False), "direct-neighbours-only"),
    (partial(by_rings, keeps_later_borders=False), "first-borders-only"),
    (partial(by_rings, rings=2), "two-steps-only"),
    (lambda around, core, m: one_pass(around, core, starts=[1] * len(core)), "start-not-core"),
    (passed_down, "parts-never-united"),
    (lone_as_noise, "lone-core-as-noise"),
    (lambda around, core, m: large_only(one_pass(around, core), m), "min-pts-as-cluster-size"),
    (lambda around, core, m: [y % 99 for y in one_pass(around, core)], "noise-as-cluster"),
    (lambda around, core, m: [min(y, 0) for y in one_pass(around, core)], "one-number-for-all"),
    (
        lambda around, core, m: [max(y, 0) - 1 for y in one_pass(around, core)],
        "first-cluster-as-noise",
    ),
    (lambda around, core, m: [-1 if y else 0 for y in one_pass(around, core)], "one-cluster-only"),
    (odd_rows_first, "border-points-missed"),
    (without_starts, "start-left-out"),
    (partial(by_rings, rings=3), "cluster-split-up"),
]
ANSWERS = Answers(
    right=[nearest_core, last_come],
    wrong=[
        *miscounting(dbscan),
        *((with_right_neighbours(search), m) for search, m in SEARCHES),
        (
            lambda X, eps, m: np.array(dbscan((places := np.unique(X, axis=0)), eps, m))[
                cdist(X, places).argmin(1)
            ],
            "duplicates-merged",
        ),
        (cores_by_k_dist, "min-pts-off-by-one"),
        (pieces_with_a_core, "growth-through-border"),
        (with_right_neighbours(borders_from_any_label), "growth-through-border"),
        (with_right_neighbours(partial(two_tests, to_start=1)), "two-core-tests"),
        (with_right_neighbours(partial(two_tests, to_extend=1)), "two-core-tests"),
        (joined_by_shared_borders, "growth-through-border"),
        (paint_circles, "direct-neighbours-only"),
        (with_right_neighbours(partial(passed_down, overwrites=True)), "parts-never-united"),
        (with_right_neighbours(among_the_rest), "claimed-points-not-counted"),
        (large_pieces, "min-pts-as-cluster-size"),
        (lone_clusters, "noise-as-cluster"),
        (
            partial(dbscan, near=WRONG_NEIGHBOURS["strict-eps"], reclaims=False, enough=np.greater),
            ("strict-eps", "min-pts-off-by-one", "early-noise-kept"),
        ),
        (with_right_neighbours(shared_as_noise), None),
        (border_by_nearest_point, None),
        (partial(dbscan, near=lambda D, eps: D.round(2) <= eps), None),
        (relabelled(lambda label: label + 1), "other-noise-label"),
        (relabelled(lambda label: None if label < 0 else label), "other-noise-label"),
        (
            lambda *args: np.add(dbscan(*args, near=WRONG_NEIGHBOURS["strict-eps"]), 1),
            ("strict-eps", "other-noise-label"),
        ),
        (groups, "groups-for-labels"),
    ],
    any_input=any_input,
)
