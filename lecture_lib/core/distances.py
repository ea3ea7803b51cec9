"""Data given as a table of distances or similarities rather than as points."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any

import numpy as np

from lecture_lib.core.arrays import HOST, Floats, Ints, to_numpy
from lecture_lib.core.checks import (
    SMALLEST,
    check_memory,
    check_scale,
    finite_numbers,
    largest_size,
    row_names,
)
from lecture_lib.core.pairwise import side_of_triangle, square_matrix
from lecture_lib.core.tables import ShownAsTable, Table
from lecture_lib.core.tolerance import RELATIVE_ERROR, with_tolerance

Rows = Sequence[int] | Ints

DROWNS = 1e6  # Subtracting from a number so many times larger would lose too many digits.


class Distances(ShownAsTable):
    """Distances between n points: an (n, n) matrix, or its upper triangle row by row.

    Say `euclidean=True` if they are straight-line distances between points;
    centroid, median and Ward linkage need that. A DataFrame's columns are matched to its rows
    by name.

    >>> Distances([1, 5, 4], names="ABC")
    Distances
       A  B  C
    A  0  1  5
    B  1  0  4
    C  5  4  0
    """

    device = HOST

    def __init__(
        self, matrix: Any, names: Iterable[object] | None = None, *, euclidean: bool = False
    ) -> None:
        square, noise = _symmetric(matrix, "the distances", may_be_flat=True)
        lowest = square.min()
        if lowest < -noise:
            row, column = np.argwhere(square < -noise)[0]
            raise ValueError(f"the distance from row {row} to row {column} is negative")
        if square.diagonal().max() > noise:
            raise ValueError(
                f"the distance from row {square.diagonal().argmax()} to itself is not 0; "
                "if larger means closer, use Similarities"
            )
        np.fill_diagonal(square, 0)
        if euclidean:
            check_scale(square, "the distances", (square > 0) & (square < SMALLEST))
        self.matrix: Floats = square.clip(min=0, out=square) if lowest < 0 else square
        self.matrix.flags.writeable = False
        self.names = row_names(names, matrix, len(square))
        self.euclidean = euclidean
        self.tolerance = 0.0

    @property
    def is_stored(self) -> bool:
        """Whether `matrix` exists already. Some subclasses make it on each use."""
        return "matrix" in vars(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Keep a stored matrix read-only in copies and pickles, or a method might overwrite it."""
        vars(self).update(state)
        if self.is_stored:
            self.matrix.flags.writeable = False

    def __len__(self) -> int:
        return len(self.matrix)

    def between(self, a: Rows, b: Rows) -> Floats:
        """The (len(a), len(b)) block of distances from rows a to rows b."""
        a, b = np.asarray(a, dtype=int), np.asarray(b, dtype=int)
        if len(b) > 100 and b[0] >= 0 and b[-1] < len(self) and (np.diff(b) == 1).all():
            return self.matrix[a, b[0] : b[-1] + 1]  # A slice is several times quicker to copy.
        return self.matrix[np.ix_(a, b)]

    def take(self, rows: Rows) -> "Distances":
        """The distances among some of the rows."""
        part = copy(self)
        part.matrix, part.names = self.between(rows, rows), tuple(self.names[row] for row in rows)
        part.matrix.flags.writeable = False
        return part

    def table(self) -> Table:
        return matrix_table("Distances", self.names, self.matrix)


class Similarities(ShownAsTable):
    """An (n, n) matrix in which larger means closer.

    Algorithms work on `top - similarity`, where `top` is the largest entry,
    so a merge at height h joins clusters whose similarity is `top - h`.
    No two rows may be more similar to each other than both are to themselves.

    >>> Similarities([[1, 0.75], [0.75, 1]]).to_distances().matrix.tolist()
    [[0.0, 0.25], [0.25, 0.0]]
    """

    def __init__(self, matrix: Any, names: Iterable[object] | None = None) -> None:
        self.matrix, noise = _symmetric(matrix, "the similarities")
        self.matrix.flags.writeable = False
        self.names = row_names(names, matrix, len(self.matrix))
        self.top = float(self.matrix.max())
        own = with_tolerance(self.matrix.diagonal(), noise)
        too_similar = self.matrix > np.maximum.outer(own, own)
        if too_similar.any():
            i, j = np.argwhere(too_similar)[0]
            raise ValueError(
                f"row {i} is more similar to row {j} than to itself; if smaller means closer, "
                "use Distances, and otherwise put the largest similarity on the diagonal"
            )
        if self.top > DROWNS and self.top > DROWNS * _typical_size(self.matrix):
            raise ValueError(
                f"row {self.matrix.max(axis=1).argmax()} of the similarities holds {self.top:g}, "
                "which would drown the differences between the rest; lower it, or take logarithms"
            )

    def to_distances(self) -> Distances:
        """The distances `top - similarity`, with 0 on the diagonal."""
        distances = Distances((self.top - self.matrix) * (1 - np.eye(len(self.matrix))), self.names)
        distances.tolerance = 2 * float(np.spacing(abs(self.top)))
        return distances

    def table(self) -> Table:
        return matrix_table("Similarities", self.names, self.matrix)


def matrix_table(
    caption: str, names: Sequence[str], matrix: Floats, marked: Iterable[tuple[int, int]] = ()
) -> Table:
    """A square matrix with named rows and columns, and some of its (row, column) marked."""
    rows = [[name, *row] for name, row in zip(names, matrix.tolist(), strict=True)]
    return Table(caption, ["", *names], rows, {(row, column + 1) for row, column in marked})


def _typical_size(matrix: Floats) -> float:
    """The median of the different sizes that the entries have, apart from 0."""
    sizes = np.unique(np.abs(matrix[matrix != 0]))
    return float(sizes[(len(sizes) - 1) // 2])


def _unfolded(triangle: Floats) -> Floats:
    n = side_of_triangle(len(triangle))
    if len(triangle) == 0 or n * (n - 1) // 2 != len(triangle):
        raise ValueError(
            f"a flat list of distances holds one for each pair (1, 3, 6, 10, ...), "
            f"not {len(triangle)}"
        )
    check_memory(n, matrices=4)
    return square_matrix(triangle)


def column_order(table: Any) -> list[int] | slice:
    """The order that lines up a DataFrame's columns with its rows, if they bear the same names."""
    if hasattr(table, "iloc") and table.ndim == 2:
        rows, columns = list(map(str, table.index)), list(map(str, table.columns))
        places = {name: place for place, name in enumerate(columns)}
        if sorted(rows) == sorted(columns) == sorted(places):
            return [places[name] for name in rows]
    return slice(None)


def _symmetric(table: Any, what: str, *, may_be_flat: bool = False) -> tuple[Floats, float]:
    """A checked square copy with identical triangles, and the size below which an entry may be 0.

    Each entry is compared with its own mirror image, so a huge one excuses no other.
    """
    if isinstance(table, np.ndarray) and table.ndim == 2:
        check_memory(min(table.shape), matrices=4)
    matrix = finite_numbers(table, what)
    is_flat = may_be_flat and matrix.ndim == 1
    matrix = _unfolded(matrix) if is_flat else matrix
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.size == 0:
        raise ValueError(f"{what} must be a square matrix, not one of shape {matrix.shape}")
    matrix.flags.writeable = True  # It is our own copy.
    matrix = matrix[:, column_order(table)]
    largest = largest_size(matrix, what)
    is_32_bit = np.asarray(to_numpy(table)).dtype == np.float32
    error, error_of_one = (1e-6, 1e-6) if is_32_bit else (RELATIVE_ERROR, 1e-13)
    # Entries computed as 1 - r carry the rounding error of 1, however small they are.
    noise = min(error * largest, error_of_one)
    if is_flat or np.array_equal(matrix, matrix.T):
        return np.ascontiguousarray(matrix), noise
    unequal = ~np.isclose(matrix, matrix.T, rtol=error, atol=noise)
    if unequal.any():
        i, j = np.argwhere(unequal)[0]
        raise ValueError(
            f"{what} must be symmetric: row {i}, column {j} holds {matrix[i, j]} "
            f"but row {j}, column {i} holds {matrix[j, i]}"
        )
    return np.ascontiguousarray(np.minimum(matrix, matrix.T)), noise
