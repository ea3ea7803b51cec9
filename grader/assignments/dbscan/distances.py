"""Wrong ways to measure the distance between two points."""

from typing import Any

import numpy as np

from grader.assignments.common.catalogues import Made
from grader.assignments.dbscan import mistakes
from lecture_lib.core.arrays import Floats

WRONG_DISTANCES = (
    mistakes.SQUARED,
    mistakes.CITY_BLOCK,
    mistakes.LARGEST_DIFFERENCE,
    mistakes.SUM_BEFORE_SQUARE,
)


def lengths(made: Made, differences: np.ndarray) -> Floats:
    """The (n, n) distances that these mistakes give, from (n, n, columns) differences."""
    if mistakes.TWO_COLUMNS in made:
        differences = differences[..., :2]
    if mistakes.CITY_BLOCK in made:
        return np.abs(differences).sum(axis=2)
    if mistakes.LARGEST_DIFFERENCE in made:
        return np.abs(differences).max(axis=2)
    if mistakes.SUM_BEFORE_SQUARE in made:
        return np.abs(differences.sum(axis=2))
    squared = (differences**2).sum(axis=2)
    return squared if mistakes.SQUARED in made else np.sqrt(squared)


def distances(made: Made, X: np.ndarray) -> Floats:
    """The distances between the rows of X that these mistakes give."""
    return lengths(made, X[:, None] - X)


def stops_at_columns(made: Made, value: Any, X: np.ndarray) -> bool:
    """Is the value an error from code for two columns, on an X that has another number?"""
    return value is None and mistakes.TWO_COLUMNS in made and X.shape[1] != 2
