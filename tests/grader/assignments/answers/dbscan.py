"""Synthetic answers to `dbscan`. No person wrote them."""

import math
from functools import partial
from itertools import cycle

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from tests.grader.assignments.answers import dbscan_wrong


def by_tree(X, row, eps):
    return set(KDTree(X).query_ball_point(X[row], eps))


def with_tolerance(X, row, eps):
    apart = [math.dist(point, X[row]) for point in X]
    return [i for i, d in enumerate(apart) if d < eps or math.isclose(d, eps, rel_tol=1e-5)][::-1]


def kinds_by_masks(X, eps, min_pts):
    near = cdist(X, X, "sqeuclidean") <= eps**2
    core = near.sum(0) >= min_pts
    return np.select([core, near[core].any(0)], ["core", "border"], "noise")


def kinds_by_k_dist(X, eps, min_pts):
    core = k_dist_by_tree(X, min_pts) <= eps
    reach = cdist(X, X[core]).min(axis=1, initial=np.inf)
    return tuple(
        "core" if c else "border" if r <= eps else "noise" for c, r in zip(core, reach, strict=True)
    )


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


last_come = dbscan_wrong.plain(spread)


def k_dist_by_tree(X, min_pts):
    return KDTree(X).query(X, [min_pts])[0][:, 0]


def k_dist_among_others(X, min_pts):
    others = [sorted(math.dist(p, q) for q in np.delete(X, i, 0)) for i, p in enumerate(X)]
    return [np.float32(row[min_pts - 2]) if min_pts > 1 else 0 for row in others]


def variant(rule, search, X, eps, min_pts, extra, slip=None):
    """Each rule as its task words it, one pair at a time. `slip` is the id of a mistake to make."""
    points, extra = X.tolist(), extra.tolist()
    size = float if slip == "difference-with-sign" else abs

    def is_near(i, j):
        gaps = [a - b for a, b in zip(points[i], points[j], strict=True)]
        if rule == "wrap-around":
            periods = extra[:1] * 2 if slip == "one-period" else extra
            gaps = [min(size(g), period - size(g)) for g, period in zip(gaps, periods, strict=True)]
        apart = sum(map(abs, gaps)) if slip == "city-block-distance" else math.hypot(*gaps)
        if slip == "squared-against-eps":
            apart = sum(gap**2 for gap in gaps)
        if rule == "discs":
            apart -= extra[i] + extra[j] * (slip != "one-radius")
            apart = abs(apart) if slip == "overlap-as-gap" else apart
        is_close = apart < eps if slip == "strict-eps" else apart <= eps
        if rule != "days":
            return is_close
        is_recent = size(extra[i] - extra[j]) < 3 - (slip == "strict-days")
        return is_close or is_recent if slip == "either-condition" else is_close and is_recent

    def is_core(i, rows):
        rows = [row for row in rows if row != i or slip != "own-entry-left-out"]
        if rule == "weights":
            count = sum(extra[i if slip == "own-weight-only" else row] for row in rows)
        elif slip == "sightings-by-others":
            count = 1 + sum(extra[row] != extra[i] for row in rows)
        else:
            count = len({extra[row] for row in rows} if rule == "witnesses" else rows)
        return dbscan_wrong.WRONG_CORES.get(slip, np.greater_equal)(count, min_pts)

    around = [[j for j in range(len(X)) if is_near(i, j)] for i in range(len(X))]
    return search(around, [is_core(i, rows) for i, rows in enumerate(around)], min_pts)


def in_one_pass(around, core, min_pts):
    return dbscan_wrong.one_pass(around, core)


def from_one(*args):
    return np.add(in_one_pass(*args), 1)


def as_groups(*args):
    labels = in_one_pass(*args)
    return {str(y): [row for row, label in enumerate(labels) if label == y] for y in labels}


def wild(rng):
    n, columns, unit = rng.integers(1, 25), rng.integers(1, 5), 2.0 ** rng.integers(-4, 5)
    X = unit * rng.integers(-2, rng.integers(1, 30 // columns**2 + 2), size=(n, columns))
    return X, float(unit * rng.integers(1, 6)), int(rng.integers(1, min(n, 6) + 1))


def wild_row(rng):
    X, eps, _ = wild(rng)
    return X, int(rng.integers(len(X))), eps


def wild_variant(rule, rng):
    n, side = rng.integers(5, 20), rng.integers(3, 14)
    extra = {
        "weights": rng.integers(1, 4, n),
        "wrap-around": side + rng.integers(3, size=2) / 1,
        "days": rng.integers(-4, 5, n),
        "witnesses": rng.integers(100, 104, n),
        "discs": rng.integers(4, size=n) / 4,
    }[rule]
    X = rng.integers(2 * side, size=(n, 2)) / 2
    return X, rng.integers(1, 7) / 2, int(rng.integers(1, 6)), extra


RULES = {
    "weights": ["own-entry-left-out", "own-weight-only"],
    "wrap-around": ["difference-with-sign", "one-period"],
    "days": ["difference-with-sign", "strict-days", "either-condition"],
    "witnesses": ["own-entry-left-out", "sightings-by-others"],
    "discs": ["one-radius", "overlap-as-gap"],
}
IN_ANY_RULE = [
    "squared-against-eps",
    "city-block-distance",
    "strict-eps",
    "min-pts-off-by-one",
    "min-pts-one-too-few",
]
SEARCHES = [
    *dbscan_wrong.SEARCHES,
    (from_one, "other-noise-label"),
    (as_groups, "groups-for-labels"),
]
RIGHT = {
    "neighbourhood": [by_tree, with_tolerance],
    "point_kinds": [kinds_by_masks, kinds_by_k_dist],
    "dbscan": [nearest_core, last_come],
    "k_dist": [k_dist_by_tree, k_dist_among_others],
    **{
        rule: [partial(variant, rule, search) for search in (spread, in_one_pass)] for rule in RULES
    },
}
WRONG = [
    *dbscan_wrong.WRONG,
    *((rule, lambda *args: last_come(*args[:3]), None) for rule in RULES),
    *((r, partial(variant, r, search), m) for r, (search, m) in zip(cycle(RULES), SEARCHES)),
    *(
        (rule, partial(variant, rule, in_one_pass, slip=slip), slip)
        for (rule, slips), shared in zip(RULES.items(), IN_ANY_RULE, strict=True)
        for slip in [*slips, shared]
    ),
]
WILD = {
    "neighbourhood": wild_row,
    "point_kinds": wild,
    "dbscan": wild,
    "k_dist": lambda rng: wild(rng)[::2],
    **{rule: partial(wild_variant, rule) for rule in RULES},
}
