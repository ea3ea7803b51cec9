"""The tree that every hierarchical method returns, and its cuts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.checks import as_length, check_count, check_room
from lecture_lib.core.labels import renumbered
from lecture_lib.core.points import Data, as_data
from lecture_lib.core.tables import MOST_SHOWN, ShownAsTable, Table, cluster_name
from lecture_lib.core.tolerance import widened


class Merge(NamedTuple):
    """Clusters a and b join at a height into a cluster of `size` points."""

    a: int
    b: int
    height: float
    size: int


@dataclass(frozen=True, repr=False)
class Tree(ShownAsTable):
    """n leaves, numbered 0 to n-1, and n-1 merges. Merge number s creates cluster n+s.

    >>> tree = Tree((Merge(0, 1, 1.0, 2), Merge(2, 3, 4.0, 3)), names=("A", "B", "C"))
    >>> tree.cut(k=2).tolist(), tree.cut(height=0.5).tolist()
    ([0, 0, 1], [0, 1, 2])
    """

    merges: tuple[Merge, ...]
    names: tuple[str, ...]
    blur: float = 0.0

    @property
    def n(self) -> int:
        """The number of leaves."""
        return len(self.names)

    @property
    def heights(self) -> Floats:
        """The n-1 heights, in merge order. Ward's are sqrt(2 ΔSSE)."""
        return np.array([merge.height for merge in self.merges], dtype=float)

    @property
    def ceilings(self) -> Floats:
        """For each merge, the greatest height in its subtree: its own, but for inversions."""
        highest = [0.0] * self.n
        for a, b, height, _ in self.merges:
            highest.append(max(height, highest[a], highest[b]))
        return np.array(highest[self.n :], dtype=float)

    def size(self, cluster: int) -> int:
        """How many rows a cluster holds."""
        check_count("cluster", cluster, 0, 2 * self.n - 2)
        return 1 if cluster < self.n else self.merges[cluster - self.n].size

    def to_scipy(self) -> Floats:
        """SciPy's (n-1, 4) linkage matrix."""
        return np.fromiter(chain.from_iterable(self.merges), dtype=float).reshape(-1, 4)

    def leaves(self, cluster: int | None = None) -> list[int]:
        """The rows in a cluster (by default the root), from left to right as drawn."""
        root = 2 * self.n - 2
        cluster = root if cluster is None else cluster
        check_count("cluster", cluster, 0, root)
        found, waiting = [], [cluster]
        while waiting:
            node = waiting.pop()
            if node < self.n:
                found.append(node)
            else:
                a, b, _, _ = self.merges[node - self.n]
                waiting += [b, a]
        return found

    def cut(self, *, k: int | None = None, height: float | None = None) -> Ints:
        """One label per row, numbered from 0 in order of first appearance.

        `k` undoes the last k-1 merges, so it gives exactly k clusters whatever the ties.
        In a tree built from the top, these are the first k-1 splits.
        `height` keeps a subtree when all its merges are at or below that height.
        """
        if k is not None and height is None:
            check_count("k", k, 1, self.n)
            return self._labels([s < self.n - k for s in range(self.n - 1)])
        if height is not None and k is None:
            limit = widened(as_length("height", height), self.blur)
            return self._labels((self.ceilings <= limit).tolist())
        raise ValueError("cut takes either k or height, as in cut(k=3)")

    def _labels(self, kept: Sequence[bool]) -> Ints:
        """The clusters that the kept merges make."""
        n = self.n
        top = list(range(2 * n - 1))
        for s in reversed(range(n - 1)):
            if kept[s]:
                a, b, _, _ = self.merges[s]
                top[a] = top[b] = top[n + s]
        return renumbered(top[:n])

    def cophenetic_distances(self) -> Floats:
        """The (n, n) heights at which each two rows first share a cluster."""
        check_room(self.n)
        heights = np.zeros((self.n, self.n))
        for merge in self.merges:
            a, b = self.leaves(merge.a), self.leaves(merge.b)
            heights[np.ix_(a, b)] = heights[np.ix_(b, a)] = merge.height
        return heights

    def cophenetic_correlation(self, data: Any, *, metric: str = "euclidean") -> float:
        """Pearson's correlation, over all pairs, of the data's distances with the tree's."""
        data = as_data(data, metric)
        check_fit(self, data)
        check_room(self.n, matrices=5)
        pairs = np.triu_indices(self.n, 1)
        both = data.matrix[pairs], self.cophenetic_distances()[pairs]
        if self.n < 3 or any(side.max() <= widened(side.min(), data.blur) for side in both):
            raise ValueError("no correlation exists: all distances, or all heights, are equal")
        return float(np.corrcoef([side / side.max() for side in both])[0, 1])

    def table(self) -> Table:
        return self._table(range(self.n - 1))

    def __repr__(self) -> str:
        return repr(self._ends())

    def _repr_html_(self) -> str:
        return self._ends()._repr_html_()

    def _ends(self) -> Table:
        """The table without most of its middle, which a display leaves out anyway."""
        steps = range(self.n - 1)
        return self._table([*steps[:MOST_SHOWN], *steps[MOST_SHOWN:][-MOST_SHOWN:]])

    def _table(self, steps: Sequence[int]) -> Table:
        def name(node: int) -> str:
            size = self.size(node)
            return cluster_name(self.leaves(node), self.names) if size <= 6 else f"{size} points"

        merges = ((s + 1, self.merges[s]) for s in steps)
        rows = [[step, name(a), name(b), height, size] for step, (a, b, height, size) in merges]
        return Table(f"Tree of {self.n} points", ["step", "joins", "with", "height", "size"], rows)


def check_tree(tree: object) -> None:
    """Refuse anything but a Tree."""
    if not isinstance(tree, Tree):
        raise ValueError("tree must be a Tree; from_scipy makes one of a linkage matrix")


def check_fit(tree: Tree, data: Data) -> None:
    """Refuse data whose rows cannot be the tree's leaves."""
    check_tree(tree)
    if len(data) != tree.n:
        raise ValueError(f"the tree has {tree.n} leaves but the data have {len(data)} rows")
    if data.names != tree.names and sorted(data.names) == sorted(tree.names):
        raise ValueError("the data have the tree's row names in another order; reorder the rows")
