"""Squared distances from a matrix product: |x - y|² = |x|² + |y|² - 2 x·y.

A product is many times quicker than subtracting every pair of rows. But if two points are close
together and far from the origin, the three terms nearly cancel, and little but their rounding
errors is left. So each estimate comes with a bound on its error, and a pair whose bound is too
wide is measured again. All arrays hold 64-bit floats, and may be on any device.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lecture_lib.core.arrays import Array, Device, Ints, namespace
from lecture_lib.core.pairwise import CACHED_ENTRIES, DEVICE_ENTRIES, paired_squares, slices
from lecture_lib.core.tolerance import with_tolerance

CLOSE = 8  # A pair is close if x is over this many times as far from the origin as from y.
SAMPLE = 15  # How many points decide where the origin goes.


def product_error(d: int) -> float:
    """An estimate in d dimensions is within this times |x|² + |y|² of the measured square.

    Count in roundings of that sum, each of which is half of `eps`. In whatever order the terms are
    added, the squared lengths cost d roundings and the rest of the formula 2d + 4. Moving the
    origin costs 4, and the direct measurement 2d + 4. That makes 5d + 12, and we allow 6d + 16.
    """
    return (3 * d + 8) * float(np.finfo(float).eps)


class Centred(NamedTuple):
    """(n, d) `points`, the same `moved` so that `origin` is at 0, and their n squared lengths."""

    points: Array
    origin: Array
    moved: Array
    squares: Array

    @classmethod
    def of(cls, points: Array, origin: Array | None = None) -> "Centred":
        """The default origin is a median, which ignores outliers and keeps whole numbers whole.

        If that is no farther from 0 than from most of the points, moving them would gain little.
        """
        xp, moved = namespace(points), points
        if origin is None:
            sample = points[:: 1 + points.shape[0] // SAMPLE, :]
            origin = xp.sort(sample, axis=0)[sample.shape[0] // 2, :]
            is_farther = xp.sum((sample - origin) ** 2, axis=1) >= xp.sum(origin**2)
            if 2 * int(xp.count_nonzero(is_farther)) > sample.shape[0]:
                origin = xp.zeros_like(origin)
        if xp.any(origin != 0):
            moved = points - origin
        squares = np.vecdot(moved, moved) if xp is np else xp.sum(moved * moved, axis=1)
        return cls(points, origin, moved, squares)

    def take(self, rows: slice | Array) -> "Centred":
        """Some of the points, about the same origin."""
        points = rows_of(self.points, rows)
        moved = points if self.moved is self.points else rows_of(self.moved, rows)
        return Centred(points, self.origin, moved, rows_of(self.squares, rows))

    def blocks(self, rows: Ints, width: int) -> Iterator[tuple[slice, "Centred"]]:
        """Ascending rows, a block at a time: its places among them, and its moved points.

        The blocks are sized for work on two tables with `width` entries for each row.
        """
        device, are_all = Device.of(self.moved), len(rows) == self.moved.shape[0]
        entries = CACHED_ENTRIES // 2 if device.is_host else DEVICE_ENTRIES
        for places in slices(len(rows), max(256, entries // width)):
            some = places if are_all else device.put(rows[places])
            moved = rows_of(self.moved, some)
            yield places, Centred(moved, self.origin, moved, rows_of(self.squares, some))


def rows_of(array: Array, rows: slice | Array) -> Array:
    """The rows that are given by a slice, or by an array of row numbers on the same device."""
    if isinstance(rows, slice):
        return array[rows, ...]
    return namespace(array).take(array, rows, axis=0)


def estimated_squares(a: Centred, b: Centred) -> Array:
    """The squared distances from a to b, which share an origin, to within `product_error`.

    >>> far = Centred.of(np.array([[1e9], [1e9 + 1]]), origin=np.zeros(1))
    >>> estimated_squares(far, far).tolist()
    [[0.0, 0.0], [0.0, 0.0]]
    """
    xp, (m, d) = namespace(a.moved), a.moved.shape
    if 4 * d < min(m, b.moved.shape[0]):  # Two more columns are cheaper than two more additions.
        x2, y2 = a.squares[:, None], b.squares[:, None]
        left = xp.concat([-2 * a.moved, x2, xp.ones_like(x2)], axis=1)
        return left @ xp.concat([b.moved, xp.ones_like(y2), y2], axis=1).T
    squares = a.moved @ b.moved.T
    squares *= -2
    squares += a.squares[:, None]
    squares += b.squares
    return squares


def accurate_squares(a: Centred, b: Centred) -> Array:
    """The same to within `relative_error`, wherever the points are. Equal points are at exactly 0.

    A large group of close pairs gets a product of its own, with one of its points as the origin.
    The other close pairs are measured directly.

    >>> far = Centred.of(np.array([[1e9], [1e9 + 1]]), origin=np.zeros(1))
    >>> accurate_squares(far, far).tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """
    xp, squares = namespace(a.points), estimated_squares(a, b)
    close = squares < (a.squares / CLOSE**2)[:, None]
    if a is b:
        itself = xp.eye(close.shape[0], dtype=xp.bool, device=close.device)
        squares[itself], close[itself] = 0, False
    while xp.any(close):
        row = int(xp.argmax(count_true(close, axis=1)))
        in_b = close[row, :]
        in_a = xp.any(close & in_b, axis=1)
        i, j = xp.nonzero(in_a)[0], xp.nonzero(in_b)[0]
        group = in_a[:, None] & in_b
        work_saved = int(xp.count_nonzero(close & group)) * a.points.shape[1]
        if work_saved < max(CACHED_ENTRIES, close.shape[0] * close.shape[1] // 4):
            squares[close] = paired_squares(a.points, b.points, *true_places(close))
            break
        origin = a.points[row, :]
        parts = Centred.of(rows_of(a.points, i), origin), Centred.of(rows_of(b.points, j), origin)
        squares[group] = xp.reshape(accurate_squares(*parts), (-1,))
        close = close & ~group
    return squares


def relative_error(points: Centred) -> float:
    """The most by which `accurate_squares` is off among the points, as a share of the square.

    Unless a pair is close, x is within CLOSE times their distance of the origin, and y within
    CLOSE + 1 times. Whole numbers give no error at all, as long as no sum reaches 2^53.
    """
    xp, X = namespace(points.points), points.points
    if xp.max(points.squares) < 2**48 and all(xp.all(x == xp.round(x)) for x in (X[0, :], X)):
        return 0.0
    return 2 * (CLOSE + 1) ** 2 * product_error(X.shape[1])


def surely_within(a: Centred, b: Centred, square: float) -> Array | None:
    """Which pairs have at most this squared distance, or None if any is too near it to tell.

    Since |y|² <= 2|x|² + 2|x - y|², the error near the limit is bounded wherever b's points lie.
    """
    xp, squares = namespace(a.points), estimated_squares(a, b)
    error = 4 * product_error(a.points.shape[1]) * (xp.max(a.squares) + square)
    near = squares <= square + error
    return near if xp.count_nonzero(near) == xp.count_nonzero(squares < square - error) else None


def count_true(mask: Array, axis: int) -> Array:
    """How many entries of a table are true, along an axis."""
    xp = namespace(mask)
    return xp.sum(
        mask.view(np.uint8) if xp is np else xp.astype(mask, xp.int8), axis=axis, dtype=xp.int32
    )


def first_true(mask: Array, axis: int) -> Array:
    """The place of a table's first true entry along an axis, or 0 where there is none."""
    xp = namespace(mask)
    return xp.argmax(mask if xp is np else xp.astype(mask, xp.int8), axis=axis)


def true_places(mask: Array) -> tuple[Array, Array]:
    """The rows and columns of a table's true entries. NumPy is far quicker on a flat array."""
    xp = namespace(mask)
    places = xp.nonzero(xp.reshape(mask, (-1,)))[0]
    rows = places // mask.shape[1]
    return rows, places - rows * mask.shape[1]


def first_nearest(distances: Array, tolerance: float) -> Array:
    """For each row of distances, the first column that ties with the least."""
    xp = namespace(distances)
    tied = distances <= with_tolerance(xp.min(distances, axis=1, keepdims=True), tolerance)
    return first_true(tied, axis=1)
