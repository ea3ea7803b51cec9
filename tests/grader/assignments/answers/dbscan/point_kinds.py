"""Synthetic answers to `point_kinds`."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from tests.grader.assignments.answers.dbscan.k_dist import k_dist_by_tree
from tests.grader.assignments.answers.dbscan.neighbourhood import (
    WRONG_NEIGHBOURS,
    any_input,
    within,
    without_copies,
)
from tests.grader.assignments.answers.k_dists import WRONG_DISTANCES, euclidean
from tests.grader.assignments.answers.tools import Answers

WRONG_CORES = {
    "min-pts-off-by-one": np.greater,
    "min-pts-off-by-two": lambda count, min_pts: count - 1 > min_pts,
    "min-pts-one-too-few": lambda count, min_pts: count + 1 >= min_pts,
    "exactly-min-pts": np.equal,
    "min-pts-ignored": lambda count, min_pts: count > 1,
}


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


def with_right_neighbours(search):
    """A function of X, eps and min_pts, from `search(around, core, min_pts)`."""

    def run(X, eps, min_pts):
        around = [np.flatnonzero(row).tolist() for row in cdist(X, X) <= eps]
        return search(around, [len(rows) >= min_pts for rows in around], min_pts)

    return run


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

    return with_right_neighbours(search)


def kinds_in_one_pass(X, eps, min_pts):
    found = []
    for row in cdist(X, X) <= eps:
        has_core = any(kind == "core" and row[i] for i, kind in enumerate(found))
        found.append("core" if row.sum() >= min_pts else "border" if has_core else "noise")
    return found


def kinds_by_counts(X, eps, min_pts):
    counts = (cdist(X, X) <= eps).sum(1)
    return ["core" if n >= min_pts else "noise" if n == 1 else "border" for n in counts]


def named(mistake):
    """Once neighbours are counted, leaving the point out looks just like asking for one more."""
    return "min-pts-off-by-one" if mistake == "point-not-counted" else mistake


def miscounting(function):
    """Wrong answers from a function that takes `near`, `apart` and `enough`, as `kinds` does."""
    return [
        *((partial(function, near=near), named(m)) for m, near in WRONG_NEIGHBOURS.items()),
        (partial(function, near=lambda D, eps: np.triu(eps >= D)), "rows-on-one-side"),
        *((partial(function, apart=apart), m) for m, apart in WRONG_DISTANCES.items()),
        *((partial(function, enough=enough), m) for m, enough in WRONG_CORES.items()),
    ]


ANSWERS = Answers(
    right=[kinds_by_masks, kinds_by_k_dist],
    wrong=[
        *miscounting(kinds),
        (
            lambda X, eps, m: kinds(X, eps, m, without_copies)[(cdist(X, X) == 0).argmax(1)],
            "duplicates-merged",
        ),
        (lambda *a: np.where(kinds(*a) == "core", "core", "noise"), "border-dropped"),
        (lambda *a: np.where(kinds(*a) == "core", "core", "border"), "never-noise"),
        (kinds_in_one_pass, "early-noise-kept"),
        (kinds_by_counts, "border-of-any-neighbour"),
        (with_right_neighbours(partial(kinds_marked, spares_cores=False)), "core-as-border"),
        (with_right_neighbours(partial(kinds_marked, overwrites=True)), "border-overwritten"),
        (kinds_by_neighbours(lambda near: set(near) != {"noise"}), "border-of-border"),
        (kinds_by_neighbours(lambda near: near[-1] == "core"), "one-neighbour-decides"),
        (lambda *a: [f"{kind} point" for kind in kinds(*a)], "other-words-for-kinds"),
        (lambda *a: [kinds(*a) == k for k in ("core", "border", "noise")], "groups-for-labels"),
    ],
    any_input=any_input,
)
