"""A proximity matrix of which only the rows that the chain has visited exist.

A row for a single point can be measured when it is needed. The chain finishes one
region before it enters the next, so few merged clusters are alive at any time.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.checks import check_room
from lecture_lib.core.metrics import METRICS
from lecture_lib.core.points import Data, Points
from lecture_lib.core.tolerance import widened

RECENT = 64  # A single point keeps its row until this many more have been measured.

# Lance-Williams, from two clusters' rows and the first one's share of their points.
UPDATES: dict[str, Callable[[Floats, Floats, float], Floats]] = {
    "complete": lambda a, b, share: np.maximum(a, b),
    "average": lambda a, b, share: share * a + (1 - share) * b,
    "weighted": lambda a, b, share: (a + b) / 2,
}


class Rows:
    """A store for the chain. Row i of `table` belongs to the cluster in column owner[i].

    Entries are infinite from a cluster to itself and to those that are gone.
    """

    def __init__(self, data: Data, linkage: str) -> None:
        n = len(data)
        check_room(n, matrices=0.5)  # For the worst case. Untouched rows cost nothing.
        self.data, self.update = data, UPDATES[linkage]
        self.table = np.empty((n // 2 + RECENT + 3, n))
        self.owner = np.zeros(len(self.table), dtype=int)
        self.slots: dict[int, int] = {}  # Each cluster's row of the table, if any.
        self.recent: deque[int] = deque()
        self.sizes, self.left = [1] * n, n
        self.column = np.arange(n)
        self._set_columns(np.arange(n))

    def nearest(self, a: int) -> Ints:
        """The clusters nearest to a, lowest first."""
        while len(self.recent) > RECENT:
            if self.sizes[oldest := self.recent.popleft()] == 1:
                self._forget(oldest)
        row = self._row(a)
        least = row.item(row.argmin())
        return self.clusters[(row <= widened(least, self.data.blur)).nonzero()[0]]

    def merge(self, a: int, b: int) -> float:
        """Merge cluster b into cluster a, and return the height."""
        to_a, to_b, i, j = self._row(a), self._row(b), self.column[a], self.column[b]
        height, used = to_a.item(j), len(self.slots)
        share = self.sizes[a] / (self.sizes[a] + self.sizes[b])
        to_a[:] = self.update(to_a, to_b, share)
        self.table[:used, i] = to_a[self.owner[:used]]
        self.table[:used, j] = self.gone[j] = np.inf
        self.sizes[a], self.sizes[b] = self.sizes[a] + self.sizes[b], 0
        self._forget(b)
        self.left -= 1
        if self.left < 0.9 * len(self.clusters):
            self._drop_gone_columns()
        return height

    def _row(self, a: int) -> Floats:
        """A cluster's row. A new one copies what the other rows already know of it."""
        width, used = len(self.clusters), len(self.slots)
        if a not in self.slots:
            row, column = self.table[used, :width], self.column[a]
            np.add(self.measure(a), self.gone, out=row)
            row[self.owner[:used]], row[column] = self.table[:used, column], np.inf
            self.slots[a], self.owner[used] = used, column
            self.recent.append(a)
        return self.table[self.slots[a], :width]

    def _forget(self, a: int) -> None:
        """Free a cluster's row, by moving the last row in use to its place."""
        slot, last, width = self.slots.pop(a), len(self.slots), len(self.clusters)
        if slot != last:
            self.table[slot, :width] = self.table[last, :width]
            self.owner[slot] = self.owner[last]
            self.slots[self.clusters.item(self.owner[slot])] = slot

    def _drop_gone_columns(self) -> None:
        kept, used = np.flatnonzero(self.gone == 0), len(self.slots)
        for row in self.table[:used]:
            row[: len(kept)] = row[kept]
        self.owner[:used] = np.searchsorted(kept, self.owner[:used])
        self._set_columns(self.clusters[kept])

    def _set_columns(self, clusters: Ints) -> None:
        self.clusters: Ints = clusters
        self.column[clusters] = np.arange(len(clusters))
        self.gone: Floats = np.zeros(len(clusters))
        self.measure = _measurer(self.data, clusters)


def _measurer(data: Data, rows: Ints) -> Callable[[int], Floats]:
    """A function that gives the distances from any row to these rows."""
    if isinstance(data, Points) and METRICS[data.metric].power:
        X, packed = data.coordinates, data.coordinates[rows]
        return lambda a: METRICS[data.metric].measure(X[a : a + 1], packed)[0]
    return lambda a: data.between([a], rows)[0]
