"""Mistakes in measuring the Euclidean distance between two points, and what they give."""

from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import Made
from grader.judge.marks import Mistake
from lecture_lib.core.arrays import Floats

SQUARED = Mistake(
    "squared-against-eps",
    "squared distances",
    "You used squared distances where the task needs distances. Take the square root.",
    sections.NEIGHBOURHOOD,
)
CITY_BLOCK = Mistake(
    "city-block-distance",
    "city-block distance",
    "You added up the sizes of the differences, as a square root inside the sum also does. Square "
    "the differences, add them, and then take one square root.",
    sections.SCALING,
)
LARGEST_DIFFERENCE = Mistake(
    "largest-difference",
    "each column compared by itself",
    "You used the largest difference in any one column, which draws a box and not a circle. "
    "Square the differences, add them, and take the square root.",
    sections.SCALING,
)
SUM_BEFORE_SQUARE = Mistake(
    "sum-before-square",
    "differences added before they are squared",
    "Differences of opposite sign then cancel. Square each difference first, and then add.",
    sections.SCALING,
)
TWO_COLUMNS = Mistake(
    "two-columns-assumed",
    "exactly two columns assumed",
    "X may have one column, or more than two. Add up the squared differences in all of them.",
    sections.SCALING,
)
WRONG_DISTANCES = (SQUARED, CITY_BLOCK, LARGEST_DIFFERENCE, SUM_BEFORE_SQUARE)


def wrong_lengths(made: Made, differences: np.ndarray) -> Floats:
    """The (n, n) distances that these mistakes give, from (n, n, columns) differences."""
    if TWO_COLUMNS in made:
        differences = differences[..., :2]
    if CITY_BLOCK in made:
        return np.abs(differences).sum(axis=2)
    if LARGEST_DIFFERENCE in made:
        return np.abs(differences).max(axis=2)
    if SUM_BEFORE_SQUARE in made:
        return np.abs(differences.sum(axis=2))
    squared = (differences**2).sum(axis=2)
    return squared if SQUARED in made else np.sqrt(squared)


def wrong_distances(made: Made, X: np.ndarray) -> Floats:
    """The distances between the rows of X that these mistakes give."""
    return wrong_lengths(made, X[:, None] - X)


def stops_at_columns(made: Made, value: Any, X: np.ndarray) -> bool:
    """Is the value an error from code for two columns, on an X that has another number?"""
    return value is None and TWO_COLUMNS in made and X.shape[1] != 2
