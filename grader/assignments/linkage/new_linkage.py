"""What the twist's rules share: the task's frame, the inputs and the behaviours."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.slips import Slips, SlipsOf, catalogue, is_result_of
from grader.assignments.linkage.cluster_distance import Rows, small_clusters, smaller
from grader.assignments.linkage.inputs import (
    distinct_distances,
    far_apart,
    on_a_line,
    tied_distances,
)
from grader.assignments.linkage.mistakes import POSITIONS_FOR_ROWS
from grader.assignments.linkage.pictures import block_sketch
from grader.judge.exercise import Args, Behaviour, CodeExercise

TASK = """\
The book does not print this linkage. {definition}

For example, on a line let one cluster hold the points at 0 and 4, and the other those at 5, 7
and 15. {example}

`D`, `a` and `b` are as in `cluster_distance`. `D` need not come from points on a line or in a
plane. Return one number."""
TESTS = """\
spots = np.array([0.0, 4.0, 5.0, 7.0, 15.0])
gaps = np.abs(spots[:, None] - spots)
assert np.isclose(new_linkage(gaps, [0, 1], [2, 3, 4]), {answer}), "the example above"
assert np.isclose(new_linkage(gaps, [2, 3, 4], [0, 1]), {answer}), "a and b may change places"
assert np.isclose(new_linkage(gaps, [4], [1]), 11), "two lone points that are 11 apart"
assert np.isclose(new_linkage(2 * gaps, [4], [1]), 22), "use the argument D, not gaps"\
"""


def clusters(
    shapes: list[tuple[int, int]], distances: Callable[..., np.ndarray], rng: Any, turn: int
) -> Args:
    """Clusters of scattered rows, with sizes that go round `shapes`. One row is in neither."""
    size_a, size_b = shapes[turn % len(shapes)]
    rows = rng.permutation(size_a + size_b + 1).tolist()
    return distances(rng, len(rows)), rows[:size_a], rows[size_a:-1]


def with_duplicates(rng: np.random.Generator, n: int) -> np.ndarray:
    """Half of the rows repeat an earlier one, so clusters meet duplicates inside and across."""
    rows = np.r_[np.arange(n - n // 2), rng.integers(n - n // 2, size=n // 2)]
    return tied_distances(rng, n)[np.ix_(rows, rows)]


def behaviour(
    name: str,
    shapes: list[tuple[int, int]],
    distances: Callable[..., np.ndarray],
    cases: dict[str, Args],
) -> Behaviour:
    return Behaviour(name, 1, partial(clusters, shapes, distances), tuple(range(24)), cases)


BEHAVIOURS = [
    behaviour(
        "clusters of one size",
        [(1, 1), (2, 2), (3, 3), (4, 4)],
        distinct_distances,
        {
            "wide clusters that interleave": (on_a_line(0, 9, 20, 12), [0, 2], [1, 3]),
            "an outsider between the clusters": (on_a_line(0, 1, 6, 10, 13), [4, 3], [1, 0]),
            "large distances": (far_apart(), [0, 1], [2, 3]),
        },
    ),
    behaviour(
        "clusters of two sizes",
        [(1, 3), (4, 1), (3, 5), (7, 2)],
        distinct_distances,
        {
            "a inside b": (on_a_line(8, 0, 1, 11, 15, 28), [0], [1, 2, 3, 4, 5]),
            "b inside a": (on_a_line(8, 0, 1, 11, 15, 28), [1, 2, 3, 4, 5], [0]),
            "small distances": (on_a_line(0, 1, 5, 7, 16) / 1024, [0, 1], [2, 3, 4]),
        },
    ),
    behaviour(
        "ties and duplicates",
        [(2, 3), (3, 3), (5, 3), (3, 6)],
        with_duplicates,
        {
            "each point has a twin across": (on_a_line(0, 5, 0, 5), [0, 1], [2, 3]),
            "twins inside a cluster": (on_a_line(0, 0, 3, 7, 7), [0, 1, 2], [3, 4]),
            "a tie at the middle distance": (on_a_line(4, 3, 1, 7, 12), [0], [1, 2, 3, 4]),
            "all points in one place": (np.zeros((3, 3)), [0, 2], [1]),
        },
    ),
]


def twist(
    rule: Callable[..., float],
    definition: str,
    example: str,
    answer: float,
    slips: SlipsOf,
    wrong: Callable[..., float],
) -> CodeExercise:
    """`answer` is the example's, and `wrong(slips, D, a, b)` is the rule with some slips made."""

    def by_position(made: Slips, D: np.ndarray, a: Rows, b: Rows) -> float:
        start = len(a) if "b after a" in made else 0
        return rule(D, list(range(len(a))), list(range(start, start + len(b))))

    return CodeExercise(
        solution=rule,
        name="new_linkage",
        task=TASK.format(definition=definition, example=example),
        tests=TESTS.format(answer=answer),
        section=sections.THREE_LINKAGES,
        behaviours=BEHAVIOURS,
        picture=block_sketch,
        smaller=smaller,
        small=small_clusters,
        mistakes={
            **catalogue(slips, is_result_of(wrong)),
            **catalogue(
                {POSITIONS_FOR_ROWS: ["both from 0", "b after a"]}, is_result_of(by_position)
            ),
        },
    )
