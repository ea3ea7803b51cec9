"""Exercise: the distances between all points."""

from functools import partial
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import (
    Entry,
    Made,
    Variants,
    catalogue,
    first_made,
    is_result_of,
)
from grader.assignments.common.distances import euclidean
from grader.assignments.common.forms import (
    CONDENSED,
    ONE_TRIANGLE,
    matrix_from_pairs,
    matrix_from_triangle,
)
from grader.assignments.common.shrinking import drop_a_point, without_row
from grader.judge.exercise import Args, Behaviour, CodeExercise, DrawnCase, Form
from grader.judge.marks import Mistake
from grader.judge.values import as_numbers, matches, mismatch


def distance_matrix(X: np.ndarray) -> np.ndarray:
    """The (n, n) Euclidean distances between the rows of the (n, d) array X."""
    # BEGIN SOLUTION
    differences = X[:, np.newaxis, :] - X[np.newaxis, :, :]
    return np.sqrt((differences**2).sum(axis=2))
    # END SOLUTION


# Inputs


def in_the_plane(rng: np.random.Generator, n: int) -> Args:
    return (rng.integers(-20, 21, size=(n, 2)) / 2,)


def with_columns(columns: int, rng: np.random.Generator, n: int) -> Args:
    return (rng.integers(-99, 100, size=(n, columns)) / 10,)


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


# Mistakes

SQUARED = Mistake(
    "squared-distances",
    "squared distances",
    "Your distances are squared; take the square root.",
    sections.PROXIMITY_MATRIX,
)
HALF_FOR_ROOT = Mistake(
    "half-for-root",
    "a half in place of the root",
    "`x ** 1 / 2` is half of x. Its square root is `x ** 0.5`.",
    sections.PROXIMITY_MATRIX,
)
CITY_BLOCK = Mistake(
    "city-block-distances",
    "city-block distances",
    "You added the absolute differences, perhaps by taking each root too early. Add the squared "
    "differences first, and take one root of their sum.",
    sections.PROXIMITY_MATRIX,
)
SQUARED_AT_WRONG_STEP = Mistake(
    "squared-at-the-wrong-step",
    "squaring at the wrong step",
    "Subtract the coordinates, then square each difference, then add. Check your brackets: "
    "you squared before subtracting, after adding, or not at all.",
    sections.PROXIMITY_MATRIX,
)
COORDINATES_MISSED = Mistake(
    "coordinates-missed",
    "only some of the coordinates",
    "Your distances leave out some columns of X. Add the squared differences of all d columns, "
    "however many there are.",
    sections.PROXIMITY_MATRIX,
)
MEAN_OF_SQUARES = Mistake(
    "mean-of-squares",
    "a mean of the squared differences",
    "You divided by the number of coordinates. Take the sum of the squared differences.",
    sections.PROXIMITY_MATRIX,
)
WRONG_AXIS = Mistake(
    "distances-along-the-wrong-axis",
    "the wrong axis",
    "You added over the points. Each row of X is a point, so add over the columns, which are the "
    "last axis.",
    sections.PROXIMITY_MATRIX,
)

COLUMNS_USED = {
    "first two": [0, 1],
    "up to two": slice(2),
    "first": [0],
    "last": [-1],
    "all but first": slice(1, None),
    "all but last": slice(-1),
}
MISTAKES: list[Entry] = [
    SQUARED,
    HALF_FOR_ROOT,
    CITY_BLOCK,
    Variants(
        SQUARED_AT_WRONG_STEP,
        ["squared after adding", "squared before subtracting", "absolute, not squared"],
    ),
    Variants(COORDINATES_MISSED, list(COLUMNS_USED)),
    MEAN_OF_SQUARES,
    Variants(WRONG_AXIS, ["columns as points", "added over points"]),
]


def wrong_matrix(made: Made, X: np.ndarray) -> np.ndarray:
    """What code with these mistakes returns."""
    if "columns as points" in made:
        X = X.T
    X = X[:, first_made(made, COLUMNS_USED, otherwise=slice(None))]
    differences = X[:, np.newaxis] - X
    terms = differences**2
    if "squared before subtracting" in made:
        terms = X[:, np.newaxis] ** 2 - X**2
    if "absolute, not squared" in made:
        terms = np.abs(differences)
    axis = 1 if "added over points" in made else 2
    total = terms.sum(axis)
    if "squared after adding" in made:
        total = differences.sum(axis) ** 2
    if CITY_BLOCK in made:
        total = np.sqrt(terms).sum(axis) ** 2
    if MEAN_OF_SQUARES in made:
        total = total / X.shape[1]
    if HALF_FOR_ROOT in made:
        return total / 2
    return total if SQUARED in made else np.sqrt(total)


ROOT_OF_NEGATIVE = Mistake(
    "root-of-a-negative",
    "the root of a number just below 0",
    "Where a distance should be 0 you have NaN. Rounding can put x·x − 2x·y + y·y just below 0, so "
    "clip it at 0 before the root, or subtract the coordinates first.",
    sections.PROXIMITY_MATRIX,
)


def has_nan_for_zero(value: Any, X: np.ndarray) -> bool:
    given = as_numbers(value, (len(X), len(X)))
    return given is not None and matches(np.where(np.isnan(given), 0, given), distance_matrix(X))


# Other forms of the result

INFINITE_DIAGONAL = Mistake(
    "infinite-diagonal",
    "infinity on the diagonal",
    "A point is at distance 0 from itself. Hide the diagonal only when you search for the "
    "closest pair.",
)


def with_zero_diagonal(value: Any, X: np.ndarray) -> Any:
    given = as_numbers(value, (len(X), len(X)))
    if given is None or not np.isposinf(given.diagonal()).all():
        return None
    np.fill_diagonal(given, 0)
    return given.tolist()


FORMS = [
    Form(CONDENSED, lambda value, X: matrix_from_pairs(value, len(X))),
    Form(ONE_TRIANGLE, lambda value, X: matrix_from_triangle(value, len(X))),
    Form(INFINITE_DIAGONAL, with_zero_diagonal),
]

EXERCISE = CodeExercise(
    solution=distance_matrix,
    task="""\
Compute the Euclidean distance between every two points.

`X` is an (n, d) array of floats with one point in each row, where n ≥ 2 and d ≥ 1. Return the
(n, n) array whose entry `[i, j]` is the distance between rows `i` and `j`.""",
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
        Behaviour(
            "points with 1, 3 or 5 coordinates",
            1,
            partial(with_columns, 3),
            sizes=(4, 7),
            cases=OTHER_CASES,
            drawn_cases=[
                DrawnCase("one coordinate", partial(with_columns, 1), (3, 6, 9, 12)),
                DrawnCase("five coordinates", partial(with_columns, 5), (2, 5, 20)),
            ],
        ),
    ),
    fault=lambda value, X: mismatch(value, euclidean(X)),
    smaller=drop_a_point(without_row, min_points=2),
    small=small,
    forms=FORMS,
    mistakes={
        **catalogue(
            is_result_of(wrong_matrix), *MISTAKES, up_to=1, common=[SQUARED], up_to_with_common=2
        ),
        ROOT_OF_NEGATIVE: has_nan_for_zero,
    },
)
