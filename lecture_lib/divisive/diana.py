"""DIANA, Kaufman and Rousseeuw's divisive analysis.

A cluster's most remote point leaves, and the points that are nearer to that splinter group than
to the rest follow it. First come the functions to call, then the textbook version, and then a
faster one with running sums, which moves a point out of a cluster of m in O(m) time, not O(m²).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Bools, Floats, Ints
from lecture_lib.core.checks import check_memory, rows_and_depths
from lecture_lib.core.points import Data, as_data
from lecture_lib.core.tables import ShownAsTable, Table
from lecture_lib.core.tolerance import RELATIVE_ERROR, first_largest, with_tolerance
from lecture_lib.core.tree import Tree
from lecture_lib.divisive.scheme import SplitStep, top_down, tree_of_splits


@dataclass(frozen=True, repr=False, eq=False)
class SplinterStep(ShownAsTable):
    """One round of a split: the row that `moves` to the splinter group, or None if none does.

    For each row in `rest`, `to_rest` is its mean distance to the others there, and `to_splinter`
    its mean distance to the splinter group (0 while that is empty).
    """

    data: Data
    rest: Ints
    to_rest: Floats
    to_splinter: Floats
    moves: int | None

    def table(self) -> Table:
        names = self.data.names
        lines = zip(self.rest, self.to_rest, self.to_splinter, strict=True)
        rows = [[names[row], stay, go, stay - go] for row, stay, go in lines]
        marked = [(int(place), 3) for place in np.flatnonzero(self.rest == self.moves)]
        caption = "No one else moves" if self.moves is None else f"{names[self.moves]} moves"
        return Table(caption, ["", "to the rest", "to the splinter", "difference"], rows, marked)


def diana(data: Any, *, metric: str = "euclidean") -> Tree:
    """The tree made by splitting the widest cluster by its splinter group. Heights are diameters.

    Ties go to the lowest row. A point that is as near to the rest as to the splinter group stays.

    >>> diana([0, 2, 10, 13]).heights.tolist()
    [2.0, 3.0, 13.0]
    """
    data = as_data(data, metric)
    return tree_of_splits(_splits(data), data.names, data.tolerance)


def diana_steps(data: Any, *, metric: str = "euclidean") -> list[SplitStep]:
    """Every split of `diana`, in the order in which they are made.

    >>> [part.tolist() for part in diana_steps([0, 2, 10, 13])[0].parts]
    [[0, 1], [2, 3]]
    """
    return list(_splits(as_data(data, metric)))


def splinter_steps(
    data: Any, rows: Sequence[int] | None = None, *, metric: str = "euclidean"
) -> list[SplinterStep]:
    """Every round of DIANA's split of some rows (by default all).

    >>> splinter_steps([0, 2, 10, 13])[1]
    2 moves
       to the rest  to the splinter  difference
    0            6               13          -7
    1            5               11          -6
    2            9                3         *6*
    """
    data = as_data(data, metric)
    cluster = range(len(data)) if rows is None else rows_and_depths(rows, len(data), "rows")[0]
    check_memory(len(cluster), matrices=4)
    return list(splinter(data, np.sort(cluster)))


def _splits(data: Data) -> Iterator[SplitStep]:
    check_memory(len(data), matrices=3)
    return textbook_diana(data) if len(data) <= 50 else running_diana(data)


def splinter(data: Data, rows: Ints) -> Iterator[SplinterStep]:
    """Move points from the rest to the splinter group, one at a time, while any prefers it."""
    rest, group = rows, rows[:0]
    while len(rest) > 1:
        to_rest = data.between(rest, rest).sum(axis=1) / (len(rest) - 1)
        to_group = data.between(rest, group).sum(axis=1) / max(1, len(group))
        is_first = len(group) == 0
        place = best_to_move(to_rest, to_group, data.tolerance, must_move=is_first)
        moves = None if place is None else int(rest[place])
        yield SplinterStep(data, rest, to_rest, to_group, moves)
        if place is None:
            return
        rest, group = np.delete(rest, place), np.append(group, rest[place])


def best_to_move(
    to_rest: Floats, to_group: Floats, tolerance: float, *, must_move: bool
) -> int | None:
    """The place of the first point that gains most by moving, or None if none gains."""
    gains = to_rest - to_group
    candidates = np.flatnonzero(must_move | (to_rest > with_tolerance(to_group, tolerance)))
    if len(candidates) == 0:
        return None
    tied_within = 2 * tolerance + RELATIVE_ERROR * to_rest[gains.argmax()]
    return int(candidates[first_largest(gains[candidates], tied_within)])


def textbook_diana(data: Data) -> Iterator[SplitStep]:
    """Split the cluster with the largest diameter by its splinter group, and repeat."""

    def split(rows: Ints) -> list[Ints]:
        moved = [step.moves for step in splinter(data, rows) if step.moves is not None]
        return [np.sort(moved), np.setdiff1d(rows, moved)]

    return top_down(data, "diameter", lambda rows: data.between(rows, rows).max(), split)


def running_diana(data: Data) -> Iterator[SplitStep]:
    """The textbook's splits, in its order.

    A cluster splits the same way whenever its turn comes. So all splits are made first, and
    the diameters that order them are then gathered from the bottom up, reading each distance once.
    """
    D = data.matrix
    parts = {_key(rows): (a, b) for rows, a, b in _all_splits(D, data.tolerance)}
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


def _all_splits(D: Floats, tolerance: float) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Each cluster with its two parts, parents first."""
    sums = D.sum(axis=1)  # From each row to the others in its cluster.
    last_added_up = sums.copy()
    waiting = [np.arange(len(D))]
    while waiting:
        rows = waiting.pop()
        if len(rows) == 1:
            continue
        # Subtraction loses digits, so a sum that has shrunk a lot is added up afresh.
        inexact = rows[sums[rows] < last_added_up[rows] / 16]
        sums[inexact] = last_added_up[inexact] = D[np.ix_(inexact, rows)].sum(axis=1)
        moved, to_group = _splinter_group(D, rows, sums[rows], tolerance)
        sums[rows] = np.where(moved, to_group, sums[rows] - to_group)
        waiting += [rows[moved], rows[~moved]]
        yield rows, rows[moved], rows[~moved]


def _splinter_group(D: Floats, rows: Ints, sums: Floats, tolerance: float) -> tuple[Bools, Floats]:
    """Which rows form the splinter group, and the sum of each row's distances to it."""
    moved, to_group = np.zeros(len(rows), dtype=bool), np.zeros(len(rows))
    for size in range(len(rows) - 1):
        rest = np.flatnonzero(~moved)
        to_rest = (sums[rest] - to_group[rest]) / (len(rest) - 1)
        place = best_to_move(to_rest, to_group[rest] / max(1, size), tolerance, must_move=size == 0)
        if place is None:
            break
        moved[rest[place]] = True
        to_group += D[rows[rest[place]], rows]
    return moved, to_group
