"""DIANA's split: the most remote point leaves, and those who are nearer to it follow."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.points import Data
from lecture_lib.core.tables import ShownAsTable, Table
from lecture_lib.core.tolerance import RELATIVE_ERROR, first_largest, widened
from lecture_lib.divisive.scheme import SplitStep, top_down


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


def splinter(data: Data, rows: Ints) -> Iterator[SplinterStep]:
    """Move points from the rest to the splinter group, one at a time, while any prefers it."""
    rest, group = rows, rows[:0]
    while len(rest) > 1:
        to_rest = data.between(rest, rest).sum(axis=1) / (len(rest) - 1)
        to_group = data.between(rest, group).sum(axis=1) / max(1, len(group))
        place = keenest(to_rest, to_group, data.blur, must_move=len(group) == 0)
        yield SplinterStep(
            data, rest, to_rest, to_group, None if place is None else int(rest[place])
        )
        if place is None:
            return
        rest, group = np.delete(rest, place), np.append(group, rest[place])


def keenest(to_rest: Floats, to_group: Floats, blur: float, *, must_move: bool) -> int | None:
    """The first of those who gain most by moving, or None if no one gains."""
    gains = to_rest - to_group
    willing = np.flatnonzero(must_move | (to_rest > widened(to_group, blur)))
    if len(willing) == 0:
        return None
    tied_within = 2 * blur + RELATIVE_ERROR * to_rest[gains.argmax()]
    return int(willing[first_largest(gains[willing], tied_within)])


def textbook_diana(data: Data) -> Iterator[SplitStep]:
    """Split the cluster with the largest diameter by its splinter group, and repeat."""

    def split(rows: Ints) -> list[Ints]:
        gone = [step.moves for step in splinter(data, rows) if step.moves is not None]
        return [np.sort(gone), np.setdiff1d(rows, gone)]

    return top_down(data, "diameter", lambda rows: data.between(rows, rows).max(), split)
