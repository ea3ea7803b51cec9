"""The twist: DBSCAN under a rule that the book does not print."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import Made, catalogue
from grader.assignments.common.labels import whole_numbers
from grader.assignments.common.wrong_distances import CITY_BLOCK, SQUARED
from grader.assignments.dbscan import forms, hard_cases, mistakes
from grader.assignments.dbscan.families import WRONG_GROWTH, could_grow, for_each_way
from grader.assignments.dbscan.legal import first_fault, legal_labels, near_and_core
from grader.assignments.dbscan.misgrowth import Growth
from grader.assignments.dbscan.pictures import with_links
from grader.assignments.dbscan.rules import RULES, SIDES, Rule
from grader.judge.exercise import Args, Behaviour, CodeExercise
from lecture_lib import NOISE
from lecture_lib.core.arrays import Bools

TASK = """\
Write DBSCAN again with one change. `X` now has two columns, and the fourth argument is an array.
The example uses the points P = (0, 0), Q = (2, 0), R = (4, 0) and S = (9, 0), with `eps` 2 and
`min_pts` 3.

{}

All else is as in `dbscan`. Core points that are neighbours share a cluster. Any other point joins
the cluster of any one of its core neighbours, and is noise if it has none. Return one label for
each row, with −1 for noise."""
TESTS = """\
spots = np.array([[0.0, 0.0], [2.0, 0.0], [4.0, 0.0], [9.0, 0.0]])
assert len(result := list(dbscan_variant(spots, 2.0, 3, np.array({})))) == 4
assert [row for row in range(4) if result[row] == -1] == {}, "see the example: apply the rule"
assert result[0] == result[1] == result[2]
assert len(result := list(dbscan_variant(spots, 2.0, 3, np.array({})))) == 4
assert result[0] == result[1] == result[2] != -1 and result[3] == -1, (
    "here the rule changes nothing: Q is core, P and R are its border, and S is noise"
)
result = dbscan_variant(np.array([[0.0, 0], [0, 1], [0, 2], [0, 4]]), 2.0, 3, np.array({}))
assert len(set(result)) == 1 and result[0] != -1, "these four points are one cluster"\
"""
WRONG_DISTANCES = (SQUARED, CITY_BLOCK)
MISCOUNTS = (mistakes.MIN_PTS_PLUS_ONE, mistakes.MIN_PTS_MINUS_ONE)
BY_PLAIN_COUNTS = (mistakes.UNCLAIMED_ONLY, mistakes.TWO_CORE_TESTS)  # which a rule may replace
MISGROWTH = [mistake for mistake in WRONG_GROWTH if mistake not in BY_PLAIN_COUNTS]


def by_rule(rule: Rule, X: np.ndarray, eps: float, min_pts: int, extra: Any) -> tuple[Bools, Bools]:
    near = rule.near(X, eps, extra)
    return near, rule.counts(near, extra) >= min_pts


def only(rows: Any, rule: Rule, X: np.ndarray, eps: float, min_pts: int, extra: Any) -> Args:
    return X[rows], eps, min_pts, extra[rows] if rule.is_per_row else extra


def draw(rule: Rule, has_border: bool, rng: np.random.Generator, n: int) -> Args:
    """Points on which ordinary DBSCAN is wrong. By n, a border has noise beyond or is shared."""
    while True:
        unit = float(rng.choice([0.25, 1, 2]))
        X = rng.integers(SIDES, size=(n, 2)) * unit
        args: Args = X, 2 * unit, 4 if has_border else 3, rule.extra(rng, n, unit)
        near, core = by_rule(rule, *args)
        while (border := ~core & (near & core).any(axis=1)).any() and not has_border:
            args = only(~border, rule, *args)
            near, core = by_rule(rule, *args)
        labels = legal_labels(near, core)
        beside = [set(labels[row & (core | (labels == NOISE))]) for row in near[border]]
        is_tested = any(len(b) > 1 and (NOISE in b) == (n % 3 > 0) for b in beside)
        is_varied = is_tested if has_border else len(set(labels)) > 1
        if is_varied and first_fault(legal_labels(*near_and_core(*args[:3])), near, core):
            return args


def small(rule: Rule, rng: np.random.Generator) -> Args:
    """A few points near the corners of the map, where some of them wrap round to each other."""
    n = int(rng.integers(1, 11))
    X = rng.integers(-2, 3, size=(n, 2)) % SIDES * 2.0
    return (
        X,
        float(rng.choice([2, 3, 4])),
        int(rng.integers(1, min(n, 4) + 1)),
        rule.extra(rng, n, 2),
    )


def with_neutral_rule(rule: Rule, cases: dict[str, Args]) -> dict[str, Args]:
    """Hard cases of plain DBSCAN, with two columns that start at 0 and a rule that does nothing."""
    moved = {}
    for name, (X, eps, min_pts) in cases.items():
        X = np.pad(X - X.min(axis=0), [(0, 0), (0, 2 - X.shape[1])])
        moved[name] = X, eps, min_pts, rule.neutral(X)
    return moved


def could_give(
    rule: Rule,
    made: Made,
    value: Any,
    X: np.ndarray,
    eps: float,
    min_pts: int,
    extra: Any,
    growth: Growth,
) -> bool:
    labels = whole_numbers(value, len(X))
    found = rule.misapplied(made, X, eps, min_pts, extra)
    return labels is not None and any(could_grow(growth, labels, *pair, min_pts) for pair in found)


def smaller(rule: Rule, X: np.ndarray, eps: float, min_pts: int, extra: Any) -> Iterator[Args]:
    for row in range(len(X)) if len(X) > min_pts else ():
        yield only(np.arange(len(X)) != row, rule, X, eps, min_pts, extra)


def fault(rule: Rule, value: Any, *args: Any) -> str | None:
    """To ignore the rule is no named mistake, since that would earn marks for plain `dbscan`."""
    why = first_fault(value, *by_rule(rule, *args))
    if why and not first_fault(value, *near_and_core(*args[:3])):
        return f"{why} Your labels here are those of ordinary DBSCAN: did you apply the rule?"
    return why


def exercise(rule: Rule) -> CodeExercise:
    sizes = (30, 31, 32, 34, 35, 39)
    cases = partial(with_neutral_rule, rule)
    return CodeExercise(
        name="dbscan_variant",
        solution=rule.solution,
        task=TASK.format(rule.text),
        tests=TESTS.format(rule.example, rule.example_noise, rule.as_usual, rule.as_usual),
        section=sections.DBSCAN_STEPS,
        behaviours=(
            Behaviour(
                "core points and noise",
                2,
                partial(draw, rule, False),
                sizes,
                cases(hard_cases.WITHOUT_BORDERS),
            ),
            Behaviour(
                "border points too",
                2,
                partial(draw, rule, True),
                sizes,
                cases(hard_cases.WITH_BORDERS),
            ),
        ),
        fault=partial(fault, rule),
        picture=lambda value, X, *rest: with_links(value, X, by_rule(rule, X, *rest)[0]),
        smaller=partial(smaller, rule),
        small=partial(small, rule),
        mistakes=for_each_way(
            catalogue(
                partial(could_give, rule),
                WRONG_DISTANCES,
                [mistakes.STRICT_EPS],
                rule.slips,
                MISCOUNTS,
                MISGROWTH,
            )
        ),
        forms=forms.OF_LABELS,
    )


TWISTS = {name: exercise(rule) for name, rule in RULES.items()}
