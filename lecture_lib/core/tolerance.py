"""What is equal on paper is equal here, although 0.4 - 0.3 > 0.1 in floating point."""

from typing import TypeVar

import numpy as np

from lecture_lib.core.arrays import Floats

RELATIVE_ERROR = 1e-11
EXACT_STEP = 1 / 64

Lengths = TypeVar("Lengths", float, Floats)


def widened(limit: Lengths, blur: float = 0.0) -> Lengths:
    """The largest computed distance that may be `limit` on paper.

    `blur` is the error that the data brought with them; see `blur_of`.

    >>> 0.4 - 0.3 <= 0.1, 0.4 - 0.3 <= widened(0.1)
    (False, True)
    """
    return limit + RELATIVE_ERROR * abs(limit) + blur


def first_largest(values: Floats, blur: float = 0.0) -> int:
    """Where the first value is that may be the largest on paper.

    >>> first_largest(np.array([0.2, 0.3, 0.1 + 0.2]))
    1
    """
    return int(np.argmax(widened(values, blur) >= values.max()))


def levelled(values: Floats, blur: float = 0.0) -> Floats:
    """The values, with those that are equal on paper made identical.

    >>> levelled(np.array([0.1 + 0.2, 0.2, 0.3])).tolist()
    [0.3, 0.2, 0.3]
    """
    distinct, places = np.unique(values, return_inverse=True)
    for i in range(1, len(distinct)):
        if distinct[i] <= widened(distinct[i - 1], blur):
            distinct[i] = distinct[i - 1]
    return distinct[places]


def blur_of(table: np.ndarray) -> float:
    """How far off a distance between rows can be because decimals were stored in binary.

    This outgrows `RELATIVE_ERROR` only where values crowd together far from the origin, so a lone
    outlier adds nothing. Nor do whole numbers, halves and other multiples of `EXACT_STEP`, which
    are stored exactly. A far crowd may blur rows near the origin by no more than a millionth of
    their finest difference.
    """
    ordered = np.sort(table, axis=0)
    low, high = ordered[:-1], ordered[1:]
    size = np.maximum(np.abs(low), np.abs(high))
    crowded = (low < high) & (RELATIVE_ERROR * (high - low) < 10 * np.spacing(size))
    inexact = (low % EXACT_STEP != 0) | (high % EXACT_STEP != 0)
    farthest = size.max(axis=0, where=crowded & inexact, initial=0)
    blur = 2 * np.spacing(farthest[farthest > 0]).sum()
    near_origin = table[np.abs(table).max(axis=1) < farthest.max() / 1000]
    gaps = np.diff(np.sort(near_origin, axis=0), axis=0)
    return float(min(blur, gaps.min(where=gaps > 0, initial=np.inf) / 1e6))
