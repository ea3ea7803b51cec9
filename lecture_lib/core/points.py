"""Data given as points, and the check that all data pass on their way in."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any, TypeVar, cast

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.checks import (
    LARGEST,
    check_choice,
    check_memory,
    check_scale,
    finite_numbers,
    row_names,
    rows_and_depths,
)
from lecture_lib.core.distances import Distances, Rows, Similarities, column_order
from lecture_lib.core.metrics import METRICS
from lecture_lib.core.progress import progress
from lecture_lib.core.tables import ShownAsTable, Table

BLOCK_ENTRIES = 10**6


class Points(ShownAsTable):
    """n points as an (n, d) table, or n numbers on a line, with the metric that compares them.

    Every function takes bare lists, arrays and DataFrames too. Use `Points` to name the rows,
    or to insist that a table which looks like a distance matrix holds coordinates.

    `metric` is euclidean, cityblock, cosine, correlation or great-circle. The last takes
    latitude and longitude in degrees, and gives kilometres on a sphere of radius 6,371.

    >>> Points([[0, 0], [3, 4]], names="AB").matrix.tolist()
    [[0.0, 5.0], [5.0, 0.0]]
    """

    def __init__(
        self, coordinates: Any, names: Iterable[object] | None = None, *, metric: str = "euclidean"
    ) -> None:
        check_choice("metric", metric, METRICS)
        values = finite_numbers(coordinates, "the points")
        if values.size == 0:
            raise ValueError("the points are empty: give at least one row and one column")
        self.coordinates: Floats = values.reshape(len(values), -1)
        self.names = row_names(names, coordinates, len(values))
        self.metric = metric
        self.euclidean = metric == "euclidean"
        check_scale(self.coordinates, "the points", np.abs(self.coordinates) > LARGEST)
        self._vectors, self.tolerance = METRICS[metric].embed(self.coordinates)

    def __len__(self) -> int:
        return len(self.coordinates)

    def between(self, a: Rows, b: Rows) -> Floats:
        """The (len(a), len(b)) block of distances from rows a to rows b."""
        metric = METRICS[self.metric]
        block = metric.measure(self._vectors.take(a, axis=0), self._vectors.take(b, axis=0))
        if metric.power is None:
            block[block <= self.tolerance] = 0  # Vectors that point the same way are at 0.
        return block

    def take(self, rows: Rows) -> "Points":
        """Some of the points, with their names and metric."""
        part = copy(self)
        part.coordinates = self.coordinates.take(rows, axis=0)
        part.coordinates.flags.writeable = False
        part._vectors = self._vectors.take(rows, axis=0)
        part.names = tuple(self.names[row] for row in rows)
        return part

    @property
    def matrix(self) -> Floats:
        """All (n, n) distances, computed on each use."""
        check_memory(len(self), matrices=1 if METRICS[self.metric].power else 3)
        return self.between(range(len(self)), range(len(self)))

    def table(self) -> Table:
        d = self.coordinates.shape[1]
        axes = list("xy"[:d]) if d <= 2 else [f"x{axis + 1}" for axis in range(d)]
        rows = [[name, *x] for name, x in zip(self.names, self.coordinates.tolist(), strict=True)]
        return Table("Points", ["", *axes], rows)


Data = Points | Distances
DataKind = TypeVar("DataKind", bound=Data)


def as_data(data: Any, metric: str = "euclidean") -> Data:
    """Checked data. A bare list, array or DataFrame is always points, never distances."""
    check_choice("metric", metric, METRICS)
    if isinstance(data, Points):
        same = metric in ("euclidean", data.metric)
        return data if same else Points(data.coordinates, data.names, metric=metric)
    if isinstance(data, Distances | Similarities):
        if metric != "euclidean":
            raise ValueError(f"metric={metric!r} applies to points, not to a ready-made matrix")
        return data.to_distances() if isinstance(data, Similarities) else data
    points = Points(data, metric=metric)
    table = points.coordinates
    if _looks_like_distances(table) or _looks_like_distances(table[:, column_order(data)]):
        raise ValueError(
            "this table looks like a distance matrix. If it is one, pass Distances(table); "
            "if its rows really are points, pass Points(table)"
        )
    return points


def as_points(data: Any) -> Points:
    """Checked data, for a method that needs coordinates."""
    points = as_data(data)
    if not isinstance(points, Points):
        raise ValueError("this needs points with coordinates, not a matrix of distances")
    return points


def as_euclidean_points(data: Any) -> Points:
    """Checked data, for a method that takes means of points."""
    points = as_points(data)
    if not points.euclidean:
        raise ValueError(f"this takes means, so it needs the Euclidean metric, not {points.metric}")
    return points


def some_rows(data: DataKind, rows: Any) -> DataKind:
    """The data's given rows, which are checked, or all the data if `rows` is None."""
    if rows is None:
        return data
    checked, _ = rows_and_depths(rows, len(data), "rows")
    return cast(DataKind, data.take(checked))


def blocks(
    data: Data, rows: Ints, columns: Ints, entries: int = BLOCK_ENTRIES
) -> Iterator[tuple[Ints, Floats]]:
    """(Some of the rows, their distances to all the columns), until no row is left.

    A block has at most `entries` entries, or else a single row.
    """
    step = max(1, entries // len(columns))
    for start in range(0, len(rows), step):
        some = rows[start : start + step]
        yield some, data.between(some, columns)


def tracked_blocks(
    data: Data,
    rows: Ints,
    columns: Ints,
    entries: int = BLOCK_ENTRIES,
    task: str = "Rows of distances",
) -> Iterator[tuple[Ints, Floats]]:
    """`blocks`, with a report of progress."""
    with progress(task, len(rows)) as report:
        done = 0
        for some, block in blocks(data, rows, columns, entries):
            yield some, block
            done += len(some)
            report(done)


def _looks_like_distances(table: Floats) -> bool:
    n, d = table.shape
    if n != d or n <= 2 or not table.any():
        return False
    noise = 1e-6 * min(1, np.abs(table).max())  # Enough for a matrix computed in 32 bits.
    mirrored = np.allclose(table, table.T, rtol=1e-6, atol=noise)
    return mirrored and max(-table.min(), table.diagonal().max()) <= noise
