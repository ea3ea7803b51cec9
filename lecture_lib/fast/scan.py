"""The nearest centre, found by measuring from one to all in O(nd) time."""

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.pairwise import cdist
from lecture_lib.core.tolerance import widened
from lecture_lib.fast.centres import Centres, rounding_of
from lecture_lib.fast.screen import Screen

LONGEST = 200  # A longer shortlist shows that the screen is too coarse for these points.


class Scan:
    """A store for the chain. The m clusters left fill the first m places of its arrays.

    `halves` holds 1 / (2 size). Ward's squared height is the squared distance between
    two centres, divided by the sum of their halves.
    """

    def __init__(self, centres: Centres, rows: Ints) -> None:
        self.centres, self.rows, self.m = centres, rows.copy(), len(rows)
        self.rough = centres.rough(rows)
        self.screen, self.rounding = Screen(self.rough), rounding_of(self.rough)
        self.halves = 0.5 / centres.sizes[rows]
        self.place = dict(zip(rows.tolist(), range(len(rows)), strict=True))

    def nearest(self, a: int) -> Ints:
        """The clusters nearest to a, lowest first."""
        i, m = self.place[a], self.m
        shortlist = self._shortlist(i, self.screen.floors(i, m), screened=True)
        if len(shortlist) > LONGEST:
            squares = cdist(self.rough[i : i + 1], self.rough[:m], "sqeuclidean")[0]
            shortlist = self._shortlist(i, squares, screened=False)
        if len(shortlist) == 1:
            return shortlist
        shortlist.sort()
        heights = self.centres.heights(a, shortlist)
        least = heights.item(heights.argmin())
        return shortlist[heights <= widened(least, self.centres.blur)]

    def _shortlist(self, i: int, squares: Floats, screened: bool) -> Ints:
        """All that may be nearest to place i, given roughly their squared distances."""
        stretch = 1.0  # The most by which Ward's sizes can magnify an error in a square.
        if self.centres.linkage == "ward":
            squares /= self.halves[: self.m] + self.halves[i]
            stretch /= self.halves.item(i)
        squares[i] = np.inf
        j = int(squares.argmin())
        error = self.screen.error(i, j) if screened else 0
        height = (max(squares.item(j), 0) + stretch * error) ** 0.5
        slack = self.centres.blur + 2 * self.rounding.item(i) * stretch**0.5
        return self.rows[(squares <= widened(height, slack) ** 2).nonzero()[0]]

    def merge(self, a: int, b: int) -> float:
        """Merge cluster b into cluster a, and return the height."""
        height = self.centres.merge(a, b)
        i, j, self.m = self.place[a], self.place[b], self.m - 1
        self.rough[i] = centre = self.centres.rough(a)
        self.screen.put(i, centre)
        self.halves[i] = 0.5 / self.centres.sizes[a]
        self.rounding[i] = max(self.rounding[i], self.rounding[j])
        columns = self.screen.columns.T
        for array in (self.rows, self.rough, self.halves, self.rounding, columns):
            array[j] = array[self.m]
        self.place[self.rows.item(j)] = j
        return float(height)
