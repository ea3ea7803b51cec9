"""Synthetic answers to the twist of `dbscan`, under each of its rules."""

import math
from functools import partial

import numpy as np

from tests.grader.assignments.answers.dbscan.dbscan import SEARCHES, last_come, one_pass, spread
from tests.grader.assignments.answers.dbscan.point_kinds import WRONG_CORES
from tests.grader.assignments.answers.tools import Answers


def variant(rule, search, X, eps, min_pts, extra, mistake=None):
    """Each rule as its task words it, one pair at a time. `mistake` is the id of one to make."""
    points, extra = X.tolist(), extra.tolist()
    size = float if mistake == "difference-with-sign" else abs

    def is_near(i, j):
        gaps = [a - b for a, b in zip(points[i], points[j], strict=True)]
        if rule == "wrap-around":
            periods = extra[:1] * 2 if mistake == "one-period" else extra
            gaps = [min(size(g), period - size(g)) for g, period in zip(gaps, periods, strict=True)]
        apart = sum(map(abs, gaps)) if mistake == "city-block-distance" else math.hypot(*gaps)
        if mistake == "squared-against-eps":
            apart = sum(gap**2 for gap in gaps)
        if rule == "discs":
            apart -= extra[i] + extra[j] * (mistake != "one-radius")
            apart = abs(apart) if mistake == "overlap-as-gap" else apart
        is_close = apart < eps if mistake == "strict-eps" else apart <= eps
        if rule != "days":
            return is_close
        is_recent = size(extra[i] - extra[j]) < 3 - (mistake == "strict-days")
        return is_close or is_recent if mistake == "either-condition" else is_close and is_recent

    def is_core(i, rows):
        rows = [row for row in rows if row != i or mistake != "own-entry-left-out"]
        if rule == "weights":
            count = sum(extra[i if mistake == "own-weight-only" else row] for row in rows)
        elif mistake == "sightings-by-others":
            count = 1 + sum(extra[row] != extra[i] for row in rows)
        else:
            count = len({extra[row] for row in rows} if rule == "witnesses" else rows)
        return WRONG_CORES.get(mistake, np.greater_equal)(count, min_pts)

    around = [[j for j in range(len(X)) if is_near(i, j)] for i in range(len(X))]
    return search(around, [is_core(i, rows) for i, rows in enumerate(around)], min_pts)


def in_one_pass(around, core, min_pts):
    return one_pass(around, core)


def from_one(*args):
    return np.add(in_one_pass(*args), 1)


def as_groups(*args):
    labels = in_one_pass(*args)
    return {str(y): [row for row, label in enumerate(labels) if label == y] for y in labels}


def any_rule_input(rule, rng):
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


# Each rule's own mistakes, and last one of those that can be made under any rule.
MISTAKES = {
    "weights": ["own-entry-left-out", "own-weight-only", "squared-against-eps"],
    "wrap-around": ["difference-with-sign", "one-period", "city-block-distance"],
    "days": ["difference-with-sign", "strict-days", "either-condition", "strict-eps"],
    "witnesses": ["own-entry-left-out", "sightings-by-others", "min-pts-off-by-one"],
    "discs": ["one-radius", "overlap-as-gap", "min-pts-one-too-few"],
}
WRONG_SEARCHES = [*SEARCHES, (from_one, "other-noise-label"), (as_groups, "groups-for-labels")]


def answers_under(rule):
    """The wrong searches are dealt out among the rules, so that each is tried once."""
    searches = WRONG_SEARCHES[list(MISTAKES).index(rule) :: len(MISTAKES)]
    return Answers(
        right=[partial(variant, rule, search) for search in (spread, in_one_pass)],
        wrong=[
            (lambda *args: last_come(*args[:3]), None),
            *((partial(variant, rule, search), mistake) for search, mistake in searches),
            *((partial(variant, rule, in_one_pass, mistake=m), m) for m in MISTAKES[rule]),
        ],
        any_input=partial(any_rule_input, rule),
    )


ANSWERS = {rule: answers_under(rule) for rule in MISTAKES}
