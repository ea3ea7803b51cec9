"""Exercise: the distances between all points."""

from typing import Any

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.common.forms import (
    CONDENSED,
    ONE_TRIANGLE,
    matrix_from_pairs,
    matrix_from_triangle,
)
from grader.assignments.common.slips import Slips, SlipsOf, catalogue, is_result_of
from grader.assignments.linkage import mistakes
from grader.judge.exercise import Args, Behaviour, CodeExercise, Form
from grader.judge.marks import Mistake
from grader.judge.values import as_numbers, matches, mismatch


def distance_matrix(X: np.ndarray) -> np.ndarray:
    """The (n, n) Euclidean distances between the rows of the (n, d) array X."""
    # BEGIN SOLUTION
    differences = X[:, np.newaxis, :] - X[np.newaxis, :, :]
    return np.sqrt((differences**2).sum(axis=2))
    # END SOLUTION


def in_the_plane(rng: np.random.Generator, n: int) -> Args:
    return (rng.integers(-20, 21, size=(n, 2)) / 2,)


def in_any_dimension(rng: np.random.Generator, n: int) -> Args:
    return (rng.integers(-99, 100, size=(n, (1, 3, 5)[n % 3])) / 10,)


def small(rng: np.random.Generator) -> Args:
    return (rng.integers(-2, 3, size=(rng.integers(2, 5), rng.integers(1, 5))) / 2,)


PLANE_CASES = {
    "two points in one place": (np.array([[1.0, 2], [4, 6], [1, 2]]),),
    "points far apart": (np.array([[0.0, 0], [3e6, 4e6], [-5e6, 12e6]]),),
    "points very close together": (np.array([[0.0, 0], [3, 4], [-5, 12]]) / 1024,),
}
OTHER_CASES = {
    "two points in one place": (np.array([[2.0], [7], [2]]),),
    "as many coordinates as points": (np.array([[0.0, 1, 2], [2, 4, 8], [1, -3, 10]]),),
    "points that differ only in the last coordinate": (np.array([[1.0] * 5, [1, 1, 1, 1, 4]]),),
    "decimals that binary cannot hold": (np.arange(60).reshape(12, 5) * 37 % 101 / 10,),
}

SLIPS: SlipsOf = {
    mistakes.SQUARED: ["no root"],
    mistakes.HALF_FOR_ROOT: ["halved"],
    mistakes.CITY_BLOCK: ["each root early"],
    mistakes.SQUARED_AT_WRONG_STEP: [
        "squared after adding",
        "squared before subtracting",
        "absolute, not squared",
    ],
    mistakes.COORDINATES_MISSED: [
        "first two",
        "up to two",
        "first",
        "last",
        "all but first",
        "all but last",
    ],
    mistakes.MEAN_OF_SQUARES: ["mean"],
    mistakes.WRONG_AXIS: ["columns as points", "added over points"],
}


def wrong_matrix(slips: Slips, X: np.ndarray) -> np.ndarray:
    if "columns as points" in slips:
        X = X.T
    columns: dict[str, list[int] | slice] = {
        "first two": [0, 1],
        "up to two": slice(2),
        "first": [0],
        "last": [-1],
        "all but first": slice(1, None),
        "all but last": slice(-1),
    }
    for slip in slips & columns.keys():
        X = X[:, columns[slip]]
    differences = X[:, np.newaxis] - X
    terms = differences**2
    if "squared before subtracting" in slips:
        terms = X[:, np.newaxis] ** 2 - X**2
    if "absolute, not squared" in slips:
        terms = np.abs(differences)
    axis = 1 if "added over points" in slips else 2
    total = terms.sum(axis)
    if "squared after adding" in slips:
        total = differences.sum(axis) ** 2
    if "each root early" in slips:
        total = np.sqrt(terms).sum(axis) ** 2
    if "mean" in slips:
        total = total / X.shape[1]
    if "halved" in slips:
        return total / 2
    return total if "no root" in slips else np.sqrt(total)


def nan_for_zero(value: Any, X: np.ndarray) -> bool:
    given = as_numbers(value, (len(X), len(X)))
    return given is not None and matches(np.where(np.isnan(given), 0, given), distance_matrix(X))


def from_masked(value: Any, X: np.ndarray) -> Any:
    given = as_numbers(value, (len(X), len(X)))
    if given is None or not np.isposinf(given.diagonal()).all():
        return None
    np.fill_diagonal(given, 0)
    return given.tolist()


FORMS = [
    Form(CONDENSED, lambda value, X: matrix_from_pairs(value, len(X))),
    Form(ONE_TRIANGLE, lambda value, X: matrix_from_triangle(value, len(X))),
    Form(
        Mistake(
            "infinite-diagonal",
            "infinity on the diagonal",
            "A point is at distance 0 from itself. Hide the diagonal only when you search for the "
            "closest pair.",
        ),
        from_masked,
    ),
]

EXERCISE = CodeExercise(
    solution=distance_matrix,
    task="""\
`X` is an array of floats with n ≥ 2 rows, one per point, and d ≥ 1 columns. Return the (n, n)
array whose entry `[i, j]` is the Euclidean distance between rows `i` and `j`.""",
    tests="""\
assert np.allclose(distance_matrix(np.array([[0.0, 0.0], [3.0, 4.0]])), [[0, 5], [5, 0]]), (
    "(0, 0) and (3, 4) are 5 apart, and each is 0 from itself"
)
assert np.allclose(distance_matrix(np.array([[0.0], [5.0], [9.0]]))[2], [9, 4, 0]), (
    "With one coordinate, 9 is at distances 9, 4 and 0 from 0, 5 and 9"
)
assert np.isclose(distance_matrix(np.array([[0.0, 0.0, 0.0], [1.0, -1.0, 0.5]]))[0][1], 1.5), (
    "Use every coordinate, and keep the fractions: this distance is 1.5"
)""",
    section=sections.PROXIMITY_MATRIX,
    behaviours=(
        Behaviour("points in the plane", 1, in_the_plane, cases=PLANE_CASES),
        Behaviour("points with 1, 3 or 5 coordinates", 1, in_any_dimension, cases=OTHER_CASES),
    ),
    fault=lambda value, X: mismatch(value, ll.Points(X).matrix),
    smaller=lambda X: ((np.delete(X, row, axis=0),) for row in range(len(X)) if len(X) > 2),
    small=small,
    forms=FORMS,
    mistakes={
        **catalogue(SLIPS, is_result_of(wrong_matrix), common=[mistakes.SQUARED]),
        mistakes.ROOT_OF_NEGATIVE: nan_for_zero,
    },
)
