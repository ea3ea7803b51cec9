"""Exercise: the whole algorithm."""

from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import Made, catalogue
from grader.assignments.common.k_dist import ZEROS_DROPPED
from grader.assignments.common.labels import whole_numbers
from grader.assignments.common.wrong_distances import TWO_COLUMNS, stops_at_columns
from grader.assignments.dbscan import forms, hard_cases, inputs, mistakes
from grader.assignments.dbscan.families import (
    BESIDE_LOST_BORDERS,
    LOST_BORDERS,
    WRONG_GROWTH,
    could_grow,
    for_each_way,
)
from grader.assignments.dbscan.legal import first_fault, near_and_core
from grader.assignments.dbscan.miscounts import (
    COMMON,
    MISCOUNTS,
    WRONG_RADII,
    cores_found,
    stops_at_min_pts,
)
from grader.assignments.dbscan.misgrowth import Growth
from grader.assignments.dbscan.neighbourhood import neighbourhood
from grader.assignments.dbscan.pictures import with_circles
from grader.judge.exercise import CodeExercise


def dbscan(X: np.ndarray, eps: float, min_pts: int) -> list[int]:
    """One label for each row of X: the number of its cluster, or -1 for noise."""
    # BEGIN SOLUTION
    around = [neighbourhood(X, row, eps) for row in range(len(X))]
    cores = [row for row, near in enumerate(around) if len(near) >= min_pts]
    cluster_of: dict[int, int] = {}
    for seed in cores:
        number, waiting = len(set(cluster_of.values())), [seed]
        while waiting:
            row = waiting.pop()
            if row not in cluster_of:
                cluster_of[row] = number
                waiting += around[row] if row in cores else []
    return [cluster_of.get(row, -1) for row in range(len(X))]
    # END SOLUTION


def could_give(
    made: Made, value: Any, X: np.ndarray, eps: float, min_pts: int, growth: Growth
) -> bool:
    labels = whole_numbers(value, len(X))
    if labels is None:
        return stops_at_columns(made, value, X) or stops_at_min_pts(made, value, X, min_pts)
    found = cores_found(made.difference(WRONG_GROWTH), X, eps, min_pts)
    return any(could_grow(growth, labels, near, core, min_pts) for near, core in found)


ANY_GROWTH = catalogue(
    could_give,
    [TWO_COLUMNS],
    WRONG_RADII,
    [mistakes.STRICT_EPS],
    MISCOUNTS,
    list(WRONG_GROWTH),
    common=(*COMMON, mistakes.EARLY_NOISE),
)
# Mistakes from the same step above that are often made together.
USUAL_PAIRS = catalogue(
    could_give,
    [TWO_COLUMNS],
    [mistakes.STRICT_EPS],
    [mistakes.MIN_PTS_PLUS_ONE],
    [ZEROS_DROPPED],
    BESIDE_LOST_BORDERS,
    LOST_BORDERS,
    common=(*COMMON, *LOST_BORDERS),
)


EXERCISE = CodeExercise(
    solution=dbscan,
    task="""\
Return one whole number for each row of `X`, in the order of the rows: the label of its cluster,
or −1 for noise.

- Two core points share a label exactly when a chain of core points joins them, with each step
  `eps` or less.
- A border point takes the label of a core point within `eps` of it. If there are several, any one
  will do.
- Number the clusters as you like, with any whole numbers but −1. There may be no cluster, or no
  noise, and a cluster may end up with fewer than `min_pts` points.""",
    tests="""\
spots = np.array([[0.0], [2.0], [4.0], [6.0], [11.0], [20.0], [21.0], [22.0]])
assert len(result := list(dbscan(spots, 2.0, 3))) == 8, "give one label for each row"
assert [label == -1 for label in result] == [False] * 4 + [True] + [False] * 3, (
    "only row 4 is noise; row 0 comes first, but is a border point of row 1"
)
assert len(set(result[:4])) == len(set(result[5:])) == 1 and result[0] != result[5], (
    "rows 0 to 3 are one cluster, and rows 5 to 7 another"
)
result = list(dbscan(np.array([[0.0, y] for y in (0, 5, 1, 4, 2, 3)]), 1.0, 2))
assert len(result) == 6 and len(set(result)) == 1 and result[0] != -1, (
    "a chain of core points is one cluster, in whatever order its rows come"
)""",
    section=sections.DBSCAN_STEPS,
    behaviours=(
        inputs.behaviour("clumps and noise", inputs.clumps, (2, 3, 4)),
        inputs.behaviour(
            "points exactly eps apart", inputs.exactly_eps, (1, 2, 3), cases=hard_cases.ON_A_SLANT
        ),
        inputs.behaviour("exactly min_pts neighbours", inputs.exactly_min_pts, (1, 2, 3, 4, 5)),
        inputs.behaviour(
            "long clusters", inputs.long_clusters, (3, 4, 5, 7), 16.0, hard_cases.LONG_STRINGS
        ),
        inputs.behaviour("border points", inputs.borders, (3, 4, 5)),
        inputs.behaviour("border points between clusters", inputs.bridges, (3, 4, 5)),
        inputs.behaviour("small clusters and thin strings", inputs.small_and_thin, (3, 4, 5)),
        inputs.ANY_DATA,
    ),
    fault=lambda value, *args: first_fault(value, *near_and_core(*args)),
    picture=lambda value, X, eps, min_pts: with_circles(value, X, eps),
    smaller=inputs.smaller,
    small=inputs.small,
    mistakes=for_each_way({**ANY_GROWTH, **USUAL_PAIRS}),
    forms=forms.OF_LABELS,
)
