"""Other forms in which this assignment's results are reasonably returned."""

from typing import Any

import numpy as np

from grader.assignments.common.forms import COUNTED_FROM_ONE, MASK, POINTS_FOR_ROWS, masked_rows
from grader.assignments.divisive.bisections import as_halves
from grader.assignments.divisive.edges import as_edges
from grader.assignments.divisive.splinters import as_rows, first_fault
from grader.judge.exercise import Form
from grader.judge.marks import Mistake
from grader.judge.values import as_numbers

LENGTHS_LEFT_OUT = Mistake(
    "lengths-left-out",
    "edges without their lengths",
    "You returned pairs (a, b). Add D[a, b] to each, as a third entry.",
)
LENGTH_FIRST = Mistake(
    "length-first",
    "the length before the ends",
    "Your rows are (length, a, b). Return (a, b, length).",
)
TREE_AS_MATRIX = Mistake(
    "tree-as-matrix",
    "a matrix in place of a list of edges",
    "Return one row (a, b, length) for each edge. A matrix of lengths cannot show an edge of "
    "length 0.",
)
TREE_AS_PARENTS = Mistake(
    "tree-as-parents",
    "each point's parent in place of a list of edges",
    "Return a row (parent, point, length) for each point but the first.",
)
EXTRA_ROWS = Mistake(
    "extra-edge-rows",
    "rows that are not further edges",
    "You listed edges in both directions, or a row for the starting point. Return n − 1 rows.",
)
OTHER_HALF = Mistake(
    "other-half",
    "the points that remain, not the splinter group",
    "Return the half that holds the founder.",
)


def with_lengths(value: Any, D: np.ndarray) -> list[Any] | None:
    pairs = as_numbers(value, (len(D) - 1, 2))
    if pairs is None or not np.isin(pairs, range(len(D))).all():
        return None
    return [[a, b, float(D[a, b])] for a, b in pairs.astype(int).tolist()]


def with_length_last(value: Any, D: np.ndarray) -> list[Any] | None:
    rows = as_numbers(value, (len(D) - 1, 3))
    return None if rows is None else rows[:, [1, 2, 0]].tolist()


def from_matrix(value: Any, D: np.ndarray) -> list[Any] | None:
    """The edges of a matrix of lengths, or of ones. It is not asked to show those of length 0."""
    matrix = as_numbers(value, D.shape)
    if matrix is None or not ((matrix == 0) | (matrix == 1) | np.isclose(matrix, D)).all():
        return None
    pairs = np.argwhere(np.triu(matrix + matrix.T, 1)).tolist()
    if len(pairs) < len(D) - 1:
        pairs += [[int(twin), p] for p, twin in enumerate((D == 0).argmax(axis=1)) if twin != p]
    return with_lengths(pairs, D)


def from_parents(value: Any, D: np.ndarray) -> list[Any] | None:
    if not isinstance(value, list) or len(value) != len(D):
        return None
    return with_lengths([[up, p] for p, up in enumerate(value) if up not in (None, -1, p)], D)


def without_extra_rows(value: Any, D: np.ndarray) -> list[Any] | None:
    if not isinstance(value, list) or not all(isinstance(r, list) and len(r) == 3 for r in value):
        return None
    rows = [row for row in value if row[0] != row[1] and None not in row and -1 not in row[:2]]
    if len(rows) == 2 * (len(D) - 1) and as_edges(rows, len(D)):
        rows = [row for row in rows if row[0] < row[1]]
    return rows


def edges_from_zero(value: Any, D: np.ndarray) -> list[Any] | None:
    rows = as_numbers(value, (len(D) - 1, 3))
    return None if rows is None else (rows - [1, 1, 0]).tolist()


def group_from_mask(value: Any, D: np.ndarray) -> list[int] | None:
    """Labels 0 and 1 do not say which half is the group, so either will do."""
    rows = masked_rows(value, len(D))
    return other_half(rows, D) if rows and first_fault(rows, D) else rows


def other_half(value: Any, D: np.ndarray) -> list[int] | None:
    rows = as_rows(value, len(D))
    return sorted(set(range(len(D))) - rows) if rows else None


def group_from_zero(value: Any, D: np.ndarray) -> list[int] | None:
    rows = as_rows(value, len(D) + 1)
    return [row - 1 for row in rows] if rows else None


def splits_from(convert_half: Any, value: Any, X: np.ndarray) -> list[Any] | None:
    """The splits with each half converted, or None unless that makes every one two halves."""
    if not isinstance(value, list) or not all(isinstance(split, list) for split in value):
        return None
    splits = [[convert_half(half) for half in split] for split in value]
    return splits if all(as_halves(split, len(X)) for split in splits) else None


def splits_from_masks(value: Any, X: np.ndarray, k: int) -> list[Any] | None:
    return splits_from(lambda half: masked_rows(half, len(X)), value, X)


def splits_from_points(value: Any, X: np.ndarray, k: int) -> list[Any] | None:
    points = X.tolist()

    def rows(half: Any) -> list[int] | None:
        are_points = isinstance(half, list) and all(point in points for point in half)
        return list(map(points.index, half)) if are_points else None

    return splits_from(rows, value, X)


SPANNING_TREE = (
    Form(LENGTHS_LEFT_OUT, with_lengths),
    Form(LENGTH_FIRST, with_length_last),
    Form(TREE_AS_MATRIX, from_matrix),
    Form(TREE_AS_PARENTS, from_parents),
    Form(EXTRA_ROWS, without_extra_rows),
    Form(COUNTED_FROM_ONE, edges_from_zero),
)
SPLINTER_GROUP = (
    Form(MASK, group_from_mask),
    Form(OTHER_HALF, other_half),
    Form(COUNTED_FROM_ONE, group_from_zero),
)
SPLITS = (Form(MASK, splits_from_masks), Form(POINTS_FOR_ROWS, splits_from_points))
