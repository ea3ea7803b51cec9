"""Data given as points, and the check that all data pass on their way in."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any, TypeVar, cast

import numpy as np

from lecture_lib.core.arrays import Array, Device, Floats, Ints, to_numpy
from lecture_lib.core.checks import (
    LARGEST,
    check_choice,
    check_memory,
    check_scale,
    row_names,
    rows_and_depths,
)
from lecture_lib.core.distances import Distances, Rows, Similarities, column_order
from lecture_lib.core.engine import Engine, ProductEngine, products_pay
from lecture_lib.core.gower import Gower
from lecture_lib.core.metrics import FOR_CATEGORIES, METRICS, chosen_metric
from lecture_lib.core.progress import progress
from lecture_lib.core.tables import ShownAsTable, Table

BLOCK_ENTRIES = 10**6


class Points(ShownAsTable):
    """n points as an (n, d) table, or n numbers on a line, with the metric that compares them.

    Every function takes bare lists, arrays and DataFrames too. Use `Points` to name the rows,
    or to insist that a table which looks like a distance matrix holds coordinates.

    `metric` is one of the following. For a table of mixed types, see `Gower`.

    - For numbers: euclidean, cityblock (or manhattan), chebyshev, cosine, correlation, and
      minkowski, which needs a power `p` of 1 or more.
    - For latitude and longitude in degrees: great-circle, in kilometres on a sphere of radius
      6,371.
    - For categories, as numbers or text: hamming, the number of columns that differ, and
      matching, the share of them, which is what SciPy calls hamming. In `coordinates`, each
      text is replaced by a number.
    - For 0 and 1: jaccard. Two rows of zeros are at distance 0.

    >>> Points([[0, 0], [3, 4]], names="AB").matrix.tolist()
    [[0.0, 5.0], [5.0, 0.0]]
    """

    def __init__(
        self,
        coordinates: Any,
        names: Iterable[object] | None = None,
        *,
        metric: str = "euclidean",
        p: float | None = None,
    ) -> None:
        if metric == "gower":
            raise ValueError("Gower's dissimilarity has no coordinates; pass Gower(table) instead")
        metric, self._measure = chosen_metric(metric, p)
        self.device = Device.of(coordinates)
        values = METRICS[metric].read(to_numpy(coordinates))
        if values.size == 0:
            raise ValueError("the points are empty: give at least one row and one column")
        self.coordinates: Floats = values.reshape(len(values), -1)
        self.names = row_names(names, coordinates, len(values))
        self.metric = metric
        self.euclidean = metric == "euclidean"
        check_scale(self.coordinates, "the points", np.abs(self.coordinates) > LARGEST)
        self.vectors, self.tolerance = METRICS[metric].embed(self.coordinates)

    def __len__(self) -> int:
        return len(self.coordinates)

    def between(self, a: Rows, b: Rows) -> Floats:
        """The (len(a), len(b)) block of distances from rows a to rows b."""
        return self.measure(self.vectors.take(a, axis=0), self.vectors.take(b, axis=0))

    def measure(self, U: Array, V: Array) -> Array:
        """The distances between two sets of the points' `vectors`, measured directly."""
        block = self._measure(U, V)
        if METRICS[self.metric].measures_angles:
            block[block <= self.tolerance] = 0  # Vectors that point the same way are at 0.
        return block

    def take(self, rows: Rows) -> "Points":
        """Some of the points, with their names and metric."""
        part = copy(self)
        part.coordinates = self.coordinates.take(rows, axis=0)
        part.coordinates.flags.writeable = False
        part.vectors = self.vectors.take(rows, axis=0)
        part.names = tuple(self.names[row] for row in rows)
        return part

    @property
    def matrix(self) -> Floats:
        """All (n, n) distances, computed on each use."""
        check_memory(len(self), matrices=1 if METRICS[self.metric].power else 5)
        return self.between(range(len(self)), range(len(self)))

    def table(self) -> Table:
        d = self.coordinates.shape[1]
        axes = list("xy"[:d]) if d <= 2 else [f"x{axis + 1}" for axis in range(d)]
        rows = [[name, *x] for name, x in zip(self.names, self.coordinates.tolist(), strict=True)]
        return Table("Points", ["", *axes], rows)


Data = Points | Distances
DataKind = TypeVar("DataKind", bound=Data)


def as_data(data: Any, metric: str = "euclidean", *, any_device: bool = False) -> Data:
    """Checked data. A bare list, array or DataFrame is always points, never distances.

    Points on a GPU are refused, unless the caller says with `any_device` that it computes there.
    """
    device = data.device if isinstance(data, Points) else Device.of(data)
    if not device.is_host and (metric == "gower" or not any_device):
        raise ValueError(
            f"the points are on the device {device.name}, but this computes on the CPU only; "
            "copy them there first, as with tensor.cpu() or array.get()"
        )
    check_choice("metric", metric, [*METRICS, "gower"])
    if isinstance(data, Points):
        return data if metric in ("euclidean", data.metric) else _under_metric(data, metric)
    if isinstance(data, Distances | Similarities):
        if metric != "euclidean" and not (metric == "gower" and isinstance(data, Gower)):
            raise ValueError(f"metric={metric!r} applies to points, not to a ready-made matrix")
        return data.to_distances() if isinstance(data, Similarities) else data
    if metric == "gower":
        return Gower(to_numpy(data))
    points = Points(data, metric=metric)
    table = points.coordinates
    if _looks_like_distances(table) or _looks_like_distances(table[:, column_order(data)]):
        raise ValueError(
            "this table looks like a distance matrix. If it is one, pass Distances(table); "
            "if its rows really are points, pass Points(table)"
        )
    return points


def _under_metric(points: Points, metric: str) -> Data:
    """The same points under another metric. Numbers that stand for categories cannot change it."""
    if points.metric in FOR_CATEGORIES and metric not in FOR_CATEGORIES:
        raise ValueError(f"these points hold categories; for metric={metric!r}, pass their table")
    if metric == "gower":
        return Gower(points.coordinates, points.names)
    changed = Points(points.coordinates, points.names, metric=metric)
    changed.device = points.device
    return changed


def as_points(data: Any, *, any_device: bool = False) -> Points:
    """Checked data, for a method that needs coordinates."""
    points = as_data(data, any_device=any_device)
    if not isinstance(points, Points):
        raise ValueError("this needs points with coordinates, not a matrix of distances")
    return points


def as_euclidean_points(data: Any, *, any_device: bool = False) -> Points:
    """Checked data, for a method that takes means of points."""
    points = as_points(data, any_device=any_device)
    if not points.euclidean:
        raise ValueError(f"this takes means, so it needs the Euclidean metric, not {points.metric}")
    return points


def some_rows(data: DataKind, rows: Any) -> DataKind:
    """The data's given rows, which are checked, or all the data if `rows` is None."""
    if rows is None:
        return data
    checked, _ = rows_and_depths(rows, len(data), "rows")
    return cast(DataKind, data.take(checked))


def engine_for(data: Data, device: Device | None = None) -> Engine:
    """The quickest way to the data's distances, by default on the data's own device."""
    if not isinstance(data, Points):
        return Engine(np.arange(len(data)), data.between)
    vectors, metric = (device or data.device).put(data.vectors), METRICS[data.metric]
    if metric.from_squares is None or not products_pay(vectors):
        return Engine(vectors, data.measure)
    zero_up_to = data.tolerance if metric.measures_angles else 0.0
    return ProductEngine(vectors, data.measure, metric.from_squares, zero_up_to)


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
