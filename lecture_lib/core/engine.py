"""The distance engine: all the distances of some data, one block at a time, on the data's device.

A block holds estimates, each within the share `error` of the directly measured distance. That is
close enough for a sum. Before a comparison, `Block.settle` measures the borderline pairs directly.
"""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Self

import numpy as np

from lecture_lib.core.arrays import Array, Device, Ints
from lecture_lib.core.pairwise import DEVICE_ENTRIES, paired_squares, slices
from lecture_lib.core.products import (
    Centred,
    accurate_squares,
    relative_error,
    rows_of,
    true_places,
)
from lecture_lib.core.progress import tracked

HOST_ENTRIES = 2**18
FEW_COLUMNS = 6  # Up to here, subtracting is as quick as a product.
FEW_ROWS = 100
FEWEST_STRIP_ROWS = 64  # A product with fewer rows spends its time on fetching the other side.


def products_pay(vectors: Array) -> bool:
    """Whether matrix products would be quicker on these vectors than measuring directly."""
    return vectors.shape[0] > FEW_ROWS and vectors.shape[1] > FEW_COLUMNS


class Engine:
    """Distances that are measured directly, by `measure(some vectors, other vectors)`.

    Get one from `core.points.engine_for`. For a ready-made matrix, the vectors are row numbers.
    """

    error = 0.0

    def __init__(self, vectors: Array, measure: Callable[[Array, Array], Array]) -> None:
        self.vectors, self.measure, self.device = vectors, measure, Device.of(vectors)
        self.entries = HOST_ENTRIES if self.device.is_host else DEVICE_ENTRIES

    def __len__(self) -> int:
        return self.vectors.shape[0]

    def take(self, rows: slice | Ints) -> Self:
        """The engine of some of the rows, in the given order."""
        part = copy(self)
        part._keep(rows if isinstance(rows, slice) else self.device.put(rows))
        return part

    def _keep(self, rows: slice | Array) -> None:
        self.vectors = rows_of(self.vectors, rows)

    def estimate(self, other: Self) -> Array:
        """The distances from these rows to the other's, to within `error`."""
        return self.measure(self.vectors, other.vectors)

    def settle(self, other: Self, distances: Array, borderline: Array) -> None:
        """Replace the borderline estimates by direct measurements. Here they are that already."""

    def matrix(self) -> Array:
        """All (n, n) distances, to within `error`. The matrix is exactly symmetric."""
        xp, n = self.device.xp, len(self)
        matrix = xp.empty((n, n), dtype=xp.float64, device=self.device.name)
        for tile in self.tiles():
            distances = tile.distances
            if tile.rows == tile.columns:
                distances = xp.minimum(distances, distances.T)
            matrix[tile.rows, tile.columns] = distances
            matrix[tile.columns, tile.rows] = distances.T
        return matrix

    def tiles(self, task: str = "Blocks of distances") -> Iterator["Block"]:
        """The square blocks on and above the matrix's diagonal, row by row.

        So two rows meet in just one block. On the diagonal, a block holds their distance twice.
        """
        parts = [(rows, self.take(rows)) for rows in slices(len(self), int(self.entries**0.5))]
        count = len(parts) * (len(parts) + 1) // 2
        for (rows, a), (columns, b) in tracked(
            combinations_with_replacement(parts, 2), task, count
        ):
            yield Block(rows, columns, a, b, a.estimate(b))

    def strips(
        self, other: Self, height: int | None = None, task: str = "Blocks of distances"
    ) -> Iterator["Block"]:
        """Blocks of `height` rows each, with their distances to all of the other's rows."""
        if height is None:
            height = max(self.entries // len(other), FEWEST_STRIP_ROWS if self.error else 1)
        parts = slices(len(self), height)
        for rows in tracked(parts, task, len(parts)):
            some = self.take(rows)
            yield Block(rows, slice(0, len(other)), some, other, some.estimate(other))


class ProductEngine(Engine):
    """Distances that follow from squared Euclidean ones, and so from matrix products.

    `from_squares` turns the squares into distances, and those up to `zero_up_to` count as 0.
    """

    def __init__(
        self,
        vectors: Array,
        measure: Callable[[Array, Array], Array],
        from_squares: Callable[[Array], Array],
        zero_up_to: float,
    ) -> None:
        super().__init__(vectors, measure)
        self.from_squares, self.zero_up_to = from_squares, zero_up_to
        self.centred, self.error = Centred.of(vectors), relative_error(vectors.shape[1])

    def _keep(self, rows: slice | Array) -> None:
        self.centred = self.centred.take(rows)
        self.vectors = self.centred.points

    def estimate(self, other: Self) -> Array:
        distances = self.from_squares(accurate_squares(self.centred, other.centred))
        if self.zero_up_to and self.device.xp.min(distances) <= 2 * self.zero_up_to:
            self.settle(other, distances, is_about(distances, self.zero_up_to, self.error))
            distances[distances <= self.zero_up_to] = 0
        return distances

    def settle(self, other: Self, distances: Array, borderline: Array) -> None:
        """Replace the borderline estimates by direct measurements. An estimate of 0 is exact."""
        xp = self.device.xp
        if not xp.any(borderline):
            return
        borderline = borderline & (distances > 0)
        i, j = true_places(borderline)
        if xp is np and len(i) > borderline.size / 3:  # Quicker than picking out so many pairs.
            distances[borderline] = self.measure(self.vectors, other.vectors)[borderline]
        else:
            exact = self.from_squares(paired_squares(self.vectors, other.vectors, i, j))
            distances[borderline] = xp.where(exact > self.zero_up_to, exact, xp.zeros_like(exact))


def is_about(estimates: Array, limit: Array | float, error: float) -> Array:
    """Which estimates are so near the limit that the distance might lie on its other side."""
    return (estimates >= limit * (1 - error)) & (estimates <= limit * (1 + error))


@dataclass(frozen=True, eq=False)
class Block:
    """The estimated `distances` from some `rows` to some `columns`, whose engines are a and b."""

    rows: slice
    columns: slice
    a: Engine
    b: Engine
    distances: Array

    def settle(self, limit: Array | float, errors: int = 1) -> Array:
        """The distances, with those within so many errors of the limit measured directly.

        The limit is a number, or a column with one for each row. If it comes from the estimates
        themselves, allow for 3 errors: its own, the distance's, and one to spare.
        """
        if self.a.error:
            borderline = is_about(self.distances, limit, errors * self.a.error)
            self.a.settle(self.b, self.distances, borderline)
        return self.distances

    def within(self, radius: float) -> Array:
        """Which distances are at most the radius, exactly as if all were measured directly."""
        return self.settle(radius) <= radius
