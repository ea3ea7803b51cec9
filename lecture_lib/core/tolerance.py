"""Comparisons that allow for rounding, so that values that are equal on paper tie.

In floating point, 0.4 - 0.3 > 0.1. So every comparison allows a small relative error, and an
absolute `tolerance` that depends on the data.
"""

from typing import TypeVar

import numpy as np

from lecture_lib.core.arrays import Floats
from lecture_lib.core.pairwise import CACHED_ENTRIES, slices

RELATIVE_ERROR = 1e-11
EXACT_STEP = 1 / 64
OUTERMOST = 200

Lengths = TypeVar("Lengths", float, Floats)


def with_tolerance(limit: Lengths, tolerance: float = 0.0) -> Lengths:
    """The largest computed distance that may be `limit` on paper.

    `tolerance` is the data's absolute error; see `tolerance_of`.

    >>> 0.4 - 0.3 <= 0.1, 0.4 - 0.3 <= with_tolerance(0.1)
    (False, True)
    """
    return limit + RELATIVE_ERROR * abs(limit) + tolerance


def first_largest(values: Floats, tolerance: float = 0.0) -> int:
    """The index of the first value that ties with the largest.

    >>> first_largest(np.array([0.2, 0.3, 0.1 + 0.2]))
    1
    """
    return int(np.argmax(with_tolerance(values, tolerance) >= values.max()))


def equalise_ties(values: Floats, tolerance: float = 0.0) -> Floats:
    """The values, with those that are equal on paper made identical.

    >>> equalise_ties(np.array([0.1 + 0.2, 0.2, 0.3])).tolist()
    [0.3, 0.2, 0.3]
    """
    distinct, places = np.unique(values, return_inverse=True)
    is_close = distinct[1:] <= with_tolerance(distinct[:-1], tolerance)
    for i in (1 + is_close.nonzero()[0]).tolist():
        # The value before may have been lowered, so that a run of near ties does not creep.
        if distinct[i] <= with_tolerance(distinct[i - 1], tolerance):
            distinct[i] = distinct[i - 1]
    return distinct[places]


def tolerance_of(table: np.ndarray) -> float:
    """How far off a distance between rows can be because decimals were stored in binary.

    This outgrows `RELATIVE_ERROR` only where values crowd together far from the origin, so a lone
    outlier adds nothing. Nor do whole numbers, halves and other multiples of `EXACT_STEP`, which
    are stored exactly. The result is at most a millionth of the finest difference between rows
    near the origin, so that a far crowd does not make those tie.
    """
    n, d = table.shape
    groups = slices(d, max(8, CACHED_ENTRIES // n))
    farthest = np.concatenate([_farthest_crowds(table[:, columns]) for columns in groups])
    if not farthest.any():
        return 0.0
    tolerance = 2 * np.spacing(farthest[farthest > 0]).sum()
    near = farthest.max() / 1000
    near_origin = table[np.abs(table[:, farthest.argmax()]) < near]
    near_origin = near_origin[np.abs(near_origin).max(axis=1) < near]
    gaps = np.diff(np.sort(near_origin, axis=0), axis=0)
    return float(min(tolerance, gaps.min(where=gaps > 0, initial=np.inf) / 1e6))


def _farthest_crowds(table: np.ndarray) -> Floats:
    """For each column, the size of the largest two values that are crowded and not exact, or 0.

    It is mostly found among the lowest and highest few values, so those are looked at first.
    """
    ordered = np.array(table.T, dtype=float, order="C")
    ordered.sort()
    if len(table) <= 4 * OUTERMOST:
        return _largest_crowded(ordered)
    ends = ordered[:, :OUTERMOST], ordered[:, -OUTERMOST:]
    farthest = np.maximum(*map(_largest_crowded, ends))
    unsure = farthest < np.maximum(-ends[0][:, -1], ends[1][:, 0])
    farthest[unsure] = _largest_crowded(ordered[unsure])
    return farthest


def _largest_crowded(ordered: Floats) -> Floats:
    """The same for each row of ascending values."""
    steps = ordered / EXACT_STEP
    inexact = steps != np.floor(steps)
    if not inexact.any():
        return np.zeros(len(ordered))
    low, high = ordered[:, :-1], ordered[:, 1:]
    size = np.maximum(-low, high)
    crowded = (low < high) & (RELATIVE_ERROR * (high - low) < 10 * np.spacing(size))
    return (size * (crowded & (inexact[:, :-1] | inexact[:, 1:]))).max(axis=1, initial=0)
