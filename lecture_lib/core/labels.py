"""Labels: one for each row, naming its cluster."""

from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Ints
from lecture_lib.core.checks import check_unmasked

NOISE = -1
MIN_FOR_ARRAYS = 200  # With fewer labels, a plain loop is quicker than array operations.

Label = str | int | float | np.generic


def renumbered(labels: Iterable[Hashable]) -> Ints:
    """The same clusters, numbered from 0 in order of first appearance. Noise stays -1.

    >>> renumbered([7, -1, 2, 7]).tolist()
    [0, -1, 1, 0]
    """
    if isinstance(labels, np.ndarray):
        if len(labels) >= MIN_FOR_ARRAYS and labels.dtype.kind in "biuf":
            return _renumbered_array(labels)
        labels = labels.tolist()
    numbers: dict[Hashable, int] = {NOISE: NOISE}
    return np.array([numbers.setdefault(label, len(numbers) - 1) for label in labels], dtype=int)


def _renumbered_array(labels: np.ndarray) -> Ints:
    """`renumbered` for an array of numbers. Small whole numbers need no sorting."""
    n = len(labels)
    if labels.dtype.kind == "i" and labels.min() >= NOISE and labels.max() < 2 * n:
        codes = labels.astype(int) - NOISE
    else:
        codes = np.unique(labels, return_inverse=True)[1]
    first_rows = np.full(codes.max() + 1, n)
    np.minimum.at(first_rows, codes, np.arange(n))
    first_rows = np.sort(first_rows[first_rows < n])
    first_rows = first_rows[labels[first_rows] != NOISE]
    numbers = np.full(codes.max() + 1, NOISE)
    numbers[codes[first_rows]] = np.arange(len(first_rows))
    return numbers[codes]


def as_labels(labels: Any, n: int | None = None, name: str = "labels") -> Ints:
    """Checked and renumbered labels, from numbers or words."""
    is_typed = hasattr(labels, "dtype") and np.asarray(labels).dtype.kind in "biufU"
    listed = np.asarray(labels, dtype=None if is_typed else object)
    if listed.ndim != 1 or listed.size == 0:
        raise ValueError(f"{name} must be a flat list with one label for each row")
    if n is not None and len(listed) != n:
        raise ValueError(f"{name} has {len(listed)} entries for {n} rows")
    kinds = set() if is_typed else set(map(type, listed))
    is_plain = all(issubclass(kind, Label) for kind in kinds)
    if np.ma.isMaskedArray(labels) or not is_plain or (listed != listed).any():
        check_unmasked(labels, name)
        for row, label in enumerate(np.asarray(labels, dtype=object)):
            if not isinstance(label, Label) or label != label:
                raise ValueError(f"row {row} of {name} holds {label!r}; mark noise with {NOISE}")
    return renumbered(listed)


def members(labels: Ints) -> list[Ints]:
    """The rows of each cluster, for labels numbered from 0. Noise is in none."""
    codes = labels - NOISE
    ends = np.bincount(codes).cumsum().tolist()
    # NumPy sorts integers of up to 16 bits in linear time.
    by_label = np.argsort(codes.astype(np.min_scalar_type(len(ends))), kind="stable")
    return [by_label[start:end] for start, end in pairwise(ends)]
