"""Each group's shortest edge to another group, found by comparing boxes of points."""

import numpy as np

from lecture_lib.core.arrays import Bools, Floats, Ints
from lecture_lib.fast.rods import Rods, norms

BATCH = 2**13  # Pairs of boxes that are split at a time.
SMALL = 16  # A box with this many rows is sorted once, and not halved again.
MIXED = -1


class Exits:
    """The shortest edge known so far out of each group: from row a to row b.

    Any better edge from a row is at least as long as that row's entry in `floors`.
    """

    def __init__(self, groups: Ints) -> None:
        self.groups, self.floors = groups, np.zeros(len(groups))
        self.lengths = np.full(groups.max() + 1, np.inf)
        self.a, self.b = np.zeros((2, len(self.lengths)), dtype=int)

    def offer(self, a: Ints, b: Ints, lengths: Floats) -> None:
        """Keep any of these edges that is now the shortest out of its a's group."""
        groups = self.groups[a]
        np.minimum.at(self.lengths, groups, lengths)
        best = np.flatnonzero(lengths == self.lengths[groups])
        winner = np.full(len(self.lengths), -1)
        np.maximum.at(winner, groups[best], best)
        won = np.flatnonzero(winner >= 0)
        self.a[won], self.b[won] = a[winner[won]], b[winner[won]]


class Boxes:
    """A KD-tree in arrays. Box 1 is the root, and box i splits into 2i and 2i + 1.

    Some rows are listed twice, so that the last level has a power of two of them.
    """

    def __init__(self, X: Floats) -> None:
        axes = np.ascontiguousarray(X.T)
        rows = _halved(axes)
        n = len(rows)
        # Each level, from the last but one upwards, with its left and right halves.
        self.levels = [
            (slice(k, 2 * k), slice(2 * k, 4 * k, 2), slice(2 * k + 1, 4 * k, 2))
            for k in n >> np.arange(1, n.bit_length())
        ]
        self.axes = axes
        self.rows = np.tile(rows.astype(np.int32), 2)  # Each box's middle row.
        self.low = low = axes.take(self.rows, axis=1)
        self.high = high = low.copy()
        self.rods = Rods(low, np.zeros(low.shape), np.zeros(2 * n))
        self.widths = np.zeros(2 * n)
        for level, left, right in self.levels:
            size = n // level.start
            self.rows[level] = rows[size // 2 :: size]
            low[:, level] = np.minimum(low[:, left], low[:, right])
            high[:, level] = np.maximum(high[:, left], high[:, right])
            sides = high[:, level] - low[:, level]
            self.widths[level] = sides.max(axis=0)
            self.rods.enclose(level, left, right, sides)

    def search(self, exits: Exits) -> None:
        """Make every exit the shortest, splitting only the pairs that could matter.

        Any two points lie in opposite halves of some box, so those pairs start.
        """
        group, reach = self._contents(exits)
        mixed = np.flatnonzero(group[: len(group) // 2] == MIXED)
        waiting = [(2 * mixed, 2 * mixed + 1)]
        while waiting:
            i, j = self._near(*waiting.pop(), group, reach, exits)
            self._offer(i, j, exits)
            # Split the wider box of each pair, unless both are single points.
            wide, other = self.widths.take(i), self.widths.take(j)
            swap = (wide < other) * (j - i)
            i, j = _chosen(wide + other > 0, i + swap, j - swap)
            for start in range(0, len(i), BATCH):
                split, whole = 2 * i[start : start + BATCH], j[start : start + BATCH]
                waiting.append((np.append(split, split + 1), np.append(whole, whole)))

    def _contents(self, exits: Exits) -> tuple[Ints, Floats]:
        """Each box's one group, or MIXED, and the longest edge that it could want."""
        group, n = exits.groups.take(self.rows), len(self.rows) // 2
        borders = n + np.flatnonzero(group[n:-1] != group[n + 1 :])
        self._offer(borders, borders + 1, exits)  # Now every group has an exit to beat.
        reach = exits.lengths.take(exits.groups)
        reach = np.where(exits.floors < reach, reach, 0).take(self.rows)
        for level, left, right in self.levels:
            group[level] = np.where(group[left] == group[right], group[left], MIXED)
            reach[level] = np.maximum(reach[left], reach[right])
        return group, reach

    def _near(
        self,
        i: Ints,
        j: Ints,
        group: Ints,
        reach: Floats,
        exits: Exits,
    ) -> list[Ints]:
        """The pairs of boxes that may hold a shorter exit than is known."""
        of_i, of_j = group.take(i), group.take(j)
        known = np.append(exits.lengths, np.inf)  # MIXED picks the last.
        wanted = np.maximum(
            np.minimum(reach.take(i), known.take(of_i)),
            np.minimum(reach.take(j), known.take(of_j)),
        )
        wanted[(of_i == of_j) & (of_i != MIXED)] = 0
        above = self.low.take(i, axis=1) - self.high.take(j, axis=1)
        below = self.low.take(j, axis=1) - self.high.take(i, axis=1)
        gaps = norms(np.maximum(np.maximum(above, below), 0))
        i, j, wanted = _chosen(gaps < wanted, i, j, wanted)
        return _chosen(self.rods.gaps(i, j) < wanted, i, j)

    def _offer(self, i: Ints, j: Ints, exits: Exits) -> None:
        """Offer an edge, both ways, between the middle rows of boxes i and j."""
        a, b = self.rows.take(i), self.rows.take(j)
        lengths = norms(self.axes.take(a, axis=1) - self.axes.take(b, axis=1))
        of_a, of_b = exits.groups.take(a), exits.groups.take(b)
        for start, end, group in ((a, b, of_a), (b, a, of_b)):
            better = (lengths < exits.lengths.take(group)) & (of_a != of_b)
            if better.any():
                exits.offer(*_chosen(better, start, end, lengths))


def _halved(axes: Floats) -> Ints:
    """The rows, in an order that halves each box across its widest side."""
    depth = (axes.shape[1] - 1).bit_length()
    rows = np.arange(2**depth) * axes.shape[1] // 2**depth
    for size in len(rows) >> np.arange(depth):
        values, starts = axes.take(rows, axis=1), np.arange(0, len(rows), size)
        low = np.minimum.reduceat(values, starts, axis=1)
        high = np.maximum.reduceat(values, starts, axis=1)
        widest = (high - low).argmax(axis=0)
        along = values.reshape(-1, size).take((widest * len(rows) + starts) // size, 0)
        if size <= SMALL:
            return rows.take(along.argsort(axis=1) + starts[:, None]).ravel()
        rows = rows.take(along.argpartition(size // 2, axis=1) + starts[:, None]).ravel()
    return rows


def _chosen(mask: Bools, *arrays: np.ndarray) -> list[np.ndarray]:
    """Each array[mask]. This way is several times quicker."""
    places = np.flatnonzero(mask)
    return [array.take(places) for array in arrays]
