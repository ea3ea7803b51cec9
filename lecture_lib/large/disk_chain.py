"""The nearest-neighbour chain on a matrix in a file, by whole rows only.

Lance-Williams rewrites a row and a column, and a column is scattered all over the file.
So here a cluster's row keeps an entry for each *point*: its linkage to that point alone.
A merge combines two such rows, and no other row changes.
"""

from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.checks import check_choice
from lecture_lib.core.progress import tracked
from lecture_lib.core.tolerance import widened
from lecture_lib.core.tree import Tree
from lecture_lib.fast.chain import chain_merges, in_order
from lecture_lib.fast.links import links_of, tree_of_links
from lecture_lib.fast.prim import packed_prim
from lecture_lib.large.disk import OnDisk, check_disk


def agglomerate_on_disk(
    distances: OnDisk, linkage: str, *, scratch: str | Path | None = None
) -> Tree:
    """The exact tree by single, complete, average or weighted linkage, in O(n) memory.

    All but single link need a temporary file, of up to half the matrix's size, in the
    folder `scratch`. By default that is the matrix's own. Centroid, median and Ward
    linkage need no matrix: give `agglomerate` the points.
    """
    if not isinstance(distances, OnDisk):
        raise ValueError("distances must be OnDisk(path), or come from save_distances")
    check_choice("linkage", linkage, ("single", "complete", "average", "weighted"))
    n, folder = len(distances), Path(scratch or distances.path.parent)
    if linkage == "single":
        edges = links_of(tracked(packed_prim(distances), "Merges", n - 1))
        merges = edges.shortest_first()
    else:
        check_disk(folder, n, rows=n // 2 + 1)
        with TemporaryFile(dir=folder) as file:
            spare = np.memmap(file, dtype=float, mode="w+", shape=(n // 2 + 1, n))
            found = chain_merges(PointRows(distances, linkage, spare), np.arange(n))
            merges = in_order(links_of(tracked(found, "Merges", n - 1)))
    return tree_of_links(merges, distances.names, distances.blur)


class PointRows:
    """A store for the chain. A point's row is in the matrix, a cluster's in `spare`."""

    def __init__(self, distances: OnDisk, linkage: str, spare: Floats) -> None:
        n = len(distances)
        self.distances, self.linkage, self.spare = distances, linkage, np.asarray(spare)
        self.cluster = np.arange(n)  # Each point's cluster, and its share of that one.
        self.shares = np.ones(n)
        self.slots: dict[int, int] = {}
        self.free = list(range(len(spare)))[::-1]

    def nearest(self, a: int) -> Ints:
        """The clusters nearest to a, lowest first."""
        heights = self._heights(a)
        return np.flatnonzero(heights <= widened(heights.min(), self.distances.blur))

    def merge(self, a: int, b: int) -> float:
        """Merge cluster b into cluster a, and return the height."""
        height = self._heights(a).item(b)
        in_a, in_b = self.cluster == a, self.cluster == b
        share = in_a.sum() / (in_a | in_b).sum() if self.linkage == "average" else 1 / 2
        if self.linkage == "complete":
            row = np.maximum(self._row(a), self._row(b))
        else:
            row = share * self._row(a) + (1 - share) * self._row(b)
            self.shares[in_a] *= share
            self.shares[in_b] *= 1 - share
        self.cluster[in_b] = a
        self.free += [self.slots.pop(c) for c in (a, b) if c in self.slots]
        self.slots[a] = self.free.pop()
        self.spare[self.slots[a]] = row
        return height

    def _row(self, a: int) -> Floats:
        return self.spare[self.slots[a]] if a in self.slots else self.distances.matrix[a]

    def _heights(self, a: int) -> Floats:
        """From cluster a to each other cluster: its row, summed up by cluster."""
        n = len(self.cluster)
        heights = np.zeros(n)
        if self.linkage == "complete":
            np.maximum.at(heights, self.cluster, self._row(a))
        else:
            np.add.at(heights, self.cluster, self.shares * self._row(a))
        heights[self.cluster != np.arange(n)] = heights[a] = np.inf
        return heights
