"""DIANA with running sums, so that peeling one point off a cluster of m costs O(m), not O(m²)."""

from collections.abc import Iterator

import numpy as np

from lecture_lib.core.arrays import Bools, Floats, Ints
from lecture_lib.core.points import Data
from lecture_lib.divisive.scheme import SplitStep, top_down
from lecture_lib.divisive.splinter import keenest


def running_diana(data: Data) -> Iterator[SplitStep]:
    """The textbook's splits, in its order.

    A cluster splits the same way whenever its turn comes. So all splits are made first, and
    the diameters that order them are then gathered from the bottom up, reading each distance once.
    """
    D = data.matrix
    parts = {_key(rows): (a, b) for rows, a, b in _all_splits(D, data.blur)}
    diameters: dict[tuple[int, int], float] = {}
    for key, (a, b) in reversed(parts.items()):
        across = D[np.ix_(a, b)].max()
        diameters[key] = max(across, diameters.get(_key(a), 0), diameters.get(_key(b), 0))
    return top_down(
        data, "diameter", lambda rows: diameters[_key(rows)], lambda rows: parts[_key(rows)]
    )


def _key(rows: Ints) -> tuple[int, int]:
    """Within one tree, a cluster is known by its lowest row and its size."""
    return int(rows[0]), len(rows)


def _all_splits(D: Floats, blur: float) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Each cluster with its two parts, parents first."""
    sums = D.sum(axis=1)  # From each row to the others in its cluster.
    last_added_up = sums.copy()
    waiting = [np.arange(len(D))]
    while waiting:
        rows = waiting.pop()
        if len(rows) == 1:
            continue
        # Subtraction wears digits away, so a sum that has shrunk a lot is added up afresh.
        worn = rows[sums[rows] < last_added_up[rows] / 16]
        sums[worn] = last_added_up[worn] = D[np.ix_(worn, rows)].sum(axis=1)
        gone, to_group = _splinter(D, rows, sums[rows], blur)
        sums[rows] = np.where(gone, to_group, sums[rows] - to_group)
        waiting += [rows[gone], rows[~gone]]
        yield rows, rows[gone], rows[~gone]


def _splinter(D: Floats, rows: Ints, sums: Floats, blur: float) -> tuple[Bools, Floats]:
    """Which rows form the splinter group, and the sum of each row's distances to it."""
    gone, to_group = np.zeros(len(rows), dtype=bool), np.zeros(len(rows))
    for size in range(len(rows) - 1):
        rest = np.flatnonzero(~gone)
        to_rest = (sums[rest] - to_group[rest]) / (len(rest) - 1)
        place = keenest(to_rest, to_group[rest] / max(1, size), blur, must_move=size == 0)
        if place is None:
            break
        gone[rest[place]] = True
        to_group += D[rows[rest[place]], rows]
    return gone, to_group
