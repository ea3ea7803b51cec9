"""Labels: one for each row, naming its cluster."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Ints
from lecture_lib.core.checks import check_unmasked

NOISE = -1


def renumbered(labels: Iterable[Hashable]) -> Ints:
    """The same clusters, numbered from 0 in order of first appearance. Noise stays -1.

    >>> renumbered([7, -1, 2, 7]).tolist()
    [0, -1, 1, 0]
    """
    numbers: dict[Hashable, int] = {NOISE: NOISE}
    return np.array([numbers.setdefault(label, len(numbers) - 1) for label in labels], dtype=int)


def as_labels(labels: Any, n: int | None = None, name: str = "labels") -> Ints:
    """Checked and renumbered labels, from numbers or words."""
    listed = np.asarray(labels, dtype=object)
    if listed.ndim != 1 or listed.size == 0:
        raise ValueError(f"{name} must be a flat list with one label for each row")
    if n is not None and len(listed) != n:
        raise ValueError(f"{name} has {len(listed)} entries for {n} rows")
    check_unmasked(labels, name)
    for row, label in enumerate(listed):
        if not isinstance(label, str | int | float | np.generic) or label != label:
            raise ValueError(f"row {row} of {name} holds {label!r}; mark noise with {NOISE}")
    return renumbered(listed)


def members(labels: Ints) -> list[Ints]:
    """The rows of each cluster, for labels numbered from 0. Noise is in none."""
    by_label = np.argsort(labels, kind="stable")
    return np.split(by_label, np.cumsum(np.bincount(labels - NOISE))[:-1])[1:]
