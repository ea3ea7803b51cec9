"""Synthetic wrong answers to `dbscan`, most of them the usual one-pass program with one slip."""

from collections import Counter
from functools import partial

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from tests.grader.assignments.answers.k_dists import (
    K_DISTS,
    WRONG_DISTANCES,
    euclidean,
    k_dist,
    kth,
    picked,
)

UNSEEN = -2
WRONG_CORES = {
    "min-pts-off-by-one": np.greater,
    "min-pts-off-by-two": lambda count, min_pts: count - 1 > min_pts,
    "min-pts-one-too-few": lambda count, min_pts: count + 1 >= min_pts,
    "exactly-min-pts": np.equal,
    "min-pts-ignored": lambda count, min_pts: count > 1,
}
WRONG_NEIGHBOURS = {
    "point-not-counted": lambda D, eps: (eps >= D) & ~np.eye(len(D), dtype=bool),
    "strict-eps": lambda D, eps: eps > D,
    "squared-against-eps": lambda D, eps: (D**2).round(9) <= eps,
    "eps-doubled-or-halved": lambda D, eps: eps / 2 >= D,
    "eps-squared": lambda D, eps: eps**2 >= D,
    "zero-distances-dropped": lambda D, eps: (D > 0) & (eps >= D),
}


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


def within(D, eps):
    return eps >= D


def without_copies(D, eps):
    """As a set of coordinates holds them: one of each place."""
    return within(D, eps) & ((D == 0).argmax(1) == np.arange(len(D)))


def dbscan(X, eps, min_pts, near=within, enough=np.greater_equal, apart=euclidean, **slips):
    around = [np.flatnonzero(row).tolist() for row in near(apart(X), eps)]
    return one_pass(around, [enough(len(rows), min_pts) for rows in around], **slips)


def plain(search):
    """A DBSCAN from `search(around, core, min_pts)`, with the right neighbourhoods."""

    def run(X, eps, min_pts):
        around = [np.flatnonzero(row).tolist() for row in cdist(X, X) <= eps]
        return search(around, [len(rows) >= min_pts for rows in around], min_pts)

    return run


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


joined_by_shared_borders = plain(balls_united)


def among_the_rest(around, core, min_pts):
    """Each cluster's points are taken out of the data once it is finished."""
    labels, left = [-1] * len(around), set(range(len(around)))
    for seed in range(len(around)):
        members = {seed} & left
        while (grown := members.union(*(
            near for p in members if len(near := left.intersection(around[p])) >= min_pts
        ))) != members:  # fmt: skip
            members = grown
        if len(members) >= min_pts:
            labels, left = (
                [seed if p in members else y for p, y in enumerate(labels)],
                left - members,
            )
    return labels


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


def large_only(labels, min_pts):
    sizes = Counter(labels)
    return [label if sizes[label] >= min_pts else -1 for label in labels]


def large_pieces(X, eps, min_pts):
    return large_only(connected_components(cdist(X, X) <= eps)[1].tolist(), min_pts)


def lone_clusters(*args):
    return [100 + row if label == -1 else label for row, label in enumerate(dbscan(*args))]


def kinds(X, eps, min_pts, near=within, enough=np.greater_equal, apart=euclidean):
    around = near(apart(X), eps)
    core = enough(around.sum(1), min_pts)
    return np.where(core, "core", np.where(around[:, core].any(1), "border", "noise"))


def kinds_marked(around, core, min_pts, spares_cores=True, overwrites=False):
    """Each core point marks its neighbours as border."""
    found = ["noise"] * len(core)
    for p, rows in enumerate(around):
        for q in rows * core[p]:
            if not (spares_cores and core[q]):
                found[q] = "border"
        found[p] = "core" if core[p] else "noise" if overwrites else found[p]
    return found


def kinds_by_neighbours(makes_border):
    def search(around, core, min_pts):
        found = ["core" if is_core else "noise" for is_core in core]
        for p, rows in enumerate(around):
            if not core[p] and makes_border([found[q] for q in rows]):
                found[p] = "border"
        return found

    return plain(search)


def kinds_in_one_pass(X, eps, min_pts):
    found = []
    for row in cdist(X, X) <= eps:
        has_core = any(kind == "core" and row[i] for i, kind in enumerate(found))
        found.append("core" if row.sum() >= min_pts else "border" if has_core else "noise")
    return found


def kinds_by_counts(X, eps, min_pts):
    counts = (cdist(X, X) <= eps).sum(1)
    return ["core" if n >= min_pts else "noise" if n == 1 else "border" for n in counts]


def k_dist_by_set(X, min_pts):
    return [sorted({np.linalg.norm(p - q) for q in X})[min_pts - 1] for p in X]


def listing(near=within, apart=euclidean):
    return lambda X, row, eps: np.flatnonzero(near(apart(X), eps)[row])


def rows(X, row, eps):
    return listing()(X, row, eps).tolist()


def named(mistake):
    """Once neighbours are counted, leaving the point out looks just like asking for one more."""
    return "min-pts-off-by-one" if mistake == "point-not-counted" else mistake


def miscounting(function):
    return [
        *((partial(function, near=near), named(m)) for m, near in WRONG_NEIGHBOURS.items()),
        (partial(function, near=lambda D, eps: np.triu(eps >= D)), "rows-on-one-side"),
        *((partial(function, apart=apart), m) for m, apart in WRONG_DISTANCES.items()),
        *((partial(function, enough=enough), m) for m, enough in WRONG_CORES.items()),
    ]


BY_EXERCISE = {
    "neighbourhood": [
        *((listing(near), m) for m, near in WRONG_NEIGHBOURS.items()),
        *((listing(apart=apart), m) for m, apart in WRONG_DISTANCES.items()),
        (listing(without_copies), "duplicates-merged"),
        (lambda X, row, eps: [row, *rows(X, row, eps)], "point-listed-twice"),
        (lambda X, row, eps: [i for i in rows(X, row, eps) if i >= row], "rows-on-one-side"),
        (
            lambda X, row, eps: np.flatnonzero(cdist(np.delete(X, row, 0), X[[row]]) < eps),
            ("row-numbers-shifted", "strict-eps"),
        ),
        (listing(lambda D, eps: D.round(2) <= eps), None),
        (lambda X, row, eps: cdist(X, X)[row] <= eps, "mask-for-rows"),
        (lambda X, row, eps: X[rows(X, row, eps)], "points-for-rows"),
        (lambda *args: np.add(rows(*args), 1), "points-counted-from-one"),
        (
            lambda X, r, eps: [(i, cdist(X, X)[r, i]) for i in rows(X, r, eps)],
            "rows-with-distances",
        ),
    ],
    "point_kinds": [
        *miscounting(kinds),
        (
            lambda X, eps, m: kinds(X, eps, m, without_copies)[(cdist(X, X) == 0).argmax(1)],
            "duplicates-merged",
        ),
        (lambda *a: np.where(kinds(*a) == "core", "core", "noise"), "border-dropped"),
        (lambda *a: np.where(kinds(*a) == "core", "core", "border"), "never-noise"),
        (kinds_in_one_pass, "early-noise-kept"),
        (kinds_by_counts, "border-of-any-neighbour"),
        (plain(partial(kinds_marked, spares_cores=False)), "core-as-border"),
        (plain(partial(kinds_marked, overwrites=True)), "border-overwritten"),
        (kinds_by_neighbours(lambda near: set(near) != {"noise"}), "border-of-border"),
        (kinds_by_neighbours(lambda near: near[-1] == "core"), "one-neighbour-decides"),
        (lambda *a: [f"{kind} point" for kind in kinds(*a)], "other-words-for-kinds"),
        (lambda *a: [kinds(*a) == k for k in ("core", "border", "noise")], "groups-for-labels"),
    ],
    "dbscan": [
        *miscounting(dbscan),
        *((plain(search), m) for search, m in SEARCHES),
        (
            lambda X, eps, m: np.array(dbscan((places := np.unique(X, axis=0)), eps, m))[
                cdist(X, places).argmin(1)
            ],
            "duplicates-merged",
        ),
        (cores_by_k_dist, "min-pts-off-by-one"),
        (pieces_with_a_core, "growth-through-border"),
        (plain(borders_from_any_label), "growth-through-border"),
        (plain(partial(two_tests, to_start=1)), "two-core-tests"),
        (plain(partial(two_tests, to_extend=1)), "two-core-tests"),
        (joined_by_shared_borders, "growth-through-border"),
        (paint_circles, "direct-neighbours-only"),
        (plain(partial(passed_down, overwrites=True)), "parts-never-united"),
        (plain(among_the_rest), "claimed-points-not-counted"),
        (large_pieces, "min-pts-as-cluster-size"),
        (lone_clusters, "noise-as-cluster"),
        (
            partial(dbscan, near=WRONG_NEIGHBOURS["strict-eps"], reclaims=False, enough=np.greater),
            ("strict-eps", "min-pts-off-by-one", "early-noise-kept"),
        ),
        (plain(shared_as_noise), None),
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
    "k_dist": [
        *K_DISTS,
        (picked(lambda d, m: kth(d, 2)), "nearest-neighbour-only"),
        (picked(kth, lambda X: cdist(X, X) + np.diag([np.inf] * len(X))), "k-dist-off-by-one"),
        (lambda X, m: sorted(k_dist(X, m)), "k-dist-sorted"),
        (lambda X, m: sorted(k_dist(X, m + 1))[::-1], ("k-dist-off-by-one", "k-dist-sorted")),
        (k_dist_by_set, "repeated-distances-dropped"),
        (picked(lambda d, m: np.argsort(d)[m - 1]), "neighbour-for-distance"),
        (picked(lambda d, m: np.sort(d)[:m]), "all-nearest-distances"),
        (lambda X, m: list(enumerate(k_dist(X, m))), "rows-with-distances"),
        (picked(lambda d, m: kth(np.sort(d)[:6], m)), None),
    ],
}
WRONG = [(key, *wrong) for key, listed in BY_EXERCISE.items() for wrong in listed]
