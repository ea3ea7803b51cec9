"""Other forms of a result that several assignments accept: for row numbers and for matrices."""

from typing import Any

import numpy as np

from grader.judge.marks import Mistake
from grader.judge.values import as_numbers
from lecture_lib.core.pairwise import square_matrix

MASK = Mistake(
    "mask-for-rows",
    "a mask in place of row numbers",
    "You returned one entry for every point. np.flatnonzero(mask) gives the row numbers.",
)
POINTS_FOR_ROWS = Mistake(
    "points-for-rows",
    "coordinates in place of row numbers",
    "You returned the points themselves. Return the numbers of their rows.",
)
COUNTED_FROM_ONE = Mistake(
    "points-counted-from-one",
    "points numbered from 1",
    "The first point is row 0, as everywhere in Python.",
)
CONDENSED = Mistake(
    "condensed-distances",
    "a flat list of the pairs in place of a matrix",
    "You listed each pair once. Return the whole matrix; SciPy's squareform makes it from such a "
    "list.",
)
ONE_TRIANGLE = Mistake(
    "one-triangle",
    "only one triangle of the matrix",
    "The matrix is symmetric. Fill in [j, i] as well as [i, j].",
)


def masked_rows(value: Any, n: int) -> list[int] | None:
    """The rows marked in a list of n truth values, or of n zeros and ones."""
    is_mask = isinstance(value, list) and len(value) == n and all(v in (0, 1) for v in value)
    return np.flatnonzero(value).tolist() if is_mask else None


def matrix_from_pairs(value: Any, n: int) -> list[Any] | None:
    """The (n, n) matrix for a list that holds each pair's entry once."""
    pairs = as_numbers(value, (n * (n - 1) // 2,))
    return None if pairs is None else square_matrix(pairs).tolist()


def matrix_from_triangle(value: Any, n: int) -> list[Any] | None:
    """The symmetric (n, n) matrix for one that has only zeros on one side of its diagonal."""
    matrix = as_numbers(value, (n, n))
    if matrix is None or (np.tril(matrix, -1).any() and np.triu(matrix, 1).any()):
        return None
    return np.where(matrix == 0, matrix.T, matrix).tolist()
