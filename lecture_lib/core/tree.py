"""The tree that every hierarchical method returns, and its cuts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from lecture_lib.core.arrays import HOST, Floats, Ints
from lecture_lib.core.checks import as_length, check_count, check_memory
from lecture_lib.core.labels import renumbered
from lecture_lib.core.pairwise import slices
from lecture_lib.core.points import Data, as_data, engine_for
from lecture_lib.core.progress import tracked
from lecture_lib.core.tables import MAX_SHOWN, ShownAsTable, Table, cluster_name
from lecture_lib.core.tolerance import with_tolerance

STRIP_ROWS = 64  # How many rows of distances the cophenetic correlation holds at a time.


class Merge(NamedTuple):
    """Clusters a and b join at a height into a cluster of `size` points."""

    a: int
    b: int
    height: float
    size: int


@dataclass(frozen=True, init=False, repr=False)
class Tree(ShownAsTable):
    """n leaves, numbered 0 to n-1, and n-1 merges. Merge number s creates cluster n+s.

    Heights that differ by no more than `tolerance` count as equal.

    >>> tree = Tree((Merge(0, 1, 1.0, 2), Merge(2, 3, 4.0, 3)), names=("A", "B", "C"))
    >>> tree.cut(k=2).tolist(), tree.cut(height=0.5).tolist()
    ([0, 0, 1], [0, 1, 2])
    """

    merges: tuple[Merge, ...]  # Made from `_matrix` on first use, since a million would be slow.
    names: tuple[str, ...]
    tolerance: float
    _matrix: Floats = field(init=False, compare=False)

    def __init__(
        self, merges: Sequence[Merge] | Floats, names: tuple[str, ...], tolerance: float = 0.0
    ) -> None:
        matrix = np.array(merges, dtype=float).reshape(-1, 4)
        matrix.flags.writeable = False
        vars(self).update(_matrix=matrix, names=names, tolerance=tolerance)

    def __reduce__(self) -> tuple[Any, ...]:
        """Copies and pickles go through the constructor, which makes the array read-only."""
        return Tree, (self._matrix, self.names, self.tolerance)

    @cached_property  # type: ignore[no-redef]
    def merges(self) -> tuple[Merge, ...]:
        """The n-1 merges, in order."""
        a, b, sizes = self._whole_columns
        return tuple(map(Merge, a, b, self.heights.tolist(), sizes))

    @cached_property
    def _whole_columns(self) -> list[memoryview]:
        """The merges' a, b and size, as three views, which loops read faster than arrays."""
        return [column.data for column in self._matrix.T.take([0, 1, 3], axis=0).astype(np.int32)]

    @property
    def n(self) -> int:
        """The number of leaves."""
        return len(self.names)

    @property
    def heights(self) -> Floats:
        """The n-1 heights, in merge order. Ward's are sqrt(2 ΔSSE)."""
        return self._matrix[:, 2].copy()

    @property
    def children(self) -> Ints:
        """The (n-1, 2) clusters that each merge joins."""
        return self._matrix[:, :2].astype(int)

    @property
    def ceilings(self) -> Floats:
        """For each merge, the greatest height in its subtree: its own, but for inversions."""
        n, heights = self.n, self.heights
        if (heights[:-1] <= heights[1:]).all():
            return heights
        firsts, seconds, _ = self._whole_columns
        highest = [0.0] * n + heights.tolist()
        # A merge that is as high as all the earlier ones is its own ceiling.
        for s in np.flatnonzero(heights < np.maximum.accumulate(heights)).tolist():
            highest[n + s] = max(highest[n + s], highest[firsts[s]], highest[seconds[s]])
        return np.array(highest[n:], dtype=float)

    def size(self, cluster: int) -> int:
        """How many rows a cluster holds."""
        check_count("cluster", cluster, 0, 2 * self.n - 2)
        return 1 if cluster < self.n else int(self._matrix[cluster - self.n, 3])

    def to_scipy(self) -> Floats:
        """SciPy's (n-1, 4) linkage matrix."""
        return self._matrix.copy()

    def leaves(self, cluster: int | None = None) -> list[int]:
        """The rows in a cluster (by default the root), from left to right as drawn."""
        n = self.n
        root = 2 * n - 2
        cluster = root if cluster is None else cluster
        check_count("cluster", cluster, 0, root)
        firsts, seconds, _ = self._whole_columns
        found, waiting = [], [cluster]
        while waiting:
            node = waiting.pop()
            if node < n:
                found.append(node)
            else:
                waiting += [seconds[node - n], firsts[node - n]]
        return found

    def cut(self, *, k: int | None = None, height: float | None = None) -> Ints:
        """One label per row, numbered from 0 in order of first appearance.

        `k` undoes the last k-1 merges, so it gives exactly k clusters whatever the ties.
        In a tree built from the top, these are the first k-1 splits.
        `height` keeps a subtree when all its merges are at or below that height.
        """
        if k is not None and height is None:
            check_count("k", k, 1, self.n)
            return self._labels(range(self.n - k))
        if height is not None and k is None:
            limit = with_tolerance(as_length("height", height), self.tolerance)
            return self._labels((self.ceilings <= limit).nonzero()[0].tolist())
        raise ValueError("cut takes either k or height, as in cut(k=3)")

    def _labels(self, kept: Sequence[int]) -> Ints:
        """The clusters that are made by the merges numbered `kept`, in ascending order."""
        n = self.n
        firsts, seconds, _ = self._whole_columns
        tops = np.arange(2 * n - 1, dtype=np.int32)  # Each node's highest ancestor that is kept.
        top = tops.data
        for s in reversed(kept):
            top[firsts[s]] = top[seconds[s]] = top[n + s]
        return renumbered(tops[:n])

    def cophenetic_distances(self) -> Floats:
        """The (n, n) heights at which each two rows first share a cluster."""
        check_memory(self.n)
        order = self.leaves()
        places, matrix = np.argsort(order), np.empty((self.n, self.n))
        for leaf, row in zip(order, self._cophenetic_rows(self.heights), strict=True):
            matrix[leaf] = row[places]
        return matrix

    def _cophenetic_rows(self, heights: Floats) -> Iterator[Floats]:
        """The rows of the cophenetic matrix, with rows and columns in the order of `leaves`.

        A cluster is a run of leaves in that order. On the way down into one half of a merge,
        the run of the other half gets the merge's height. Each row overwrites the one before.
        """
        n, row = self.n, np.zeros(self.n)
        firsts, seconds, sizes = self._whole_columns
        size = [1] * n + sizes.tolist()
        waiting = [(2 * n - 2, 0, slice(0), 0.0)]
        while waiting:
            node, start, other_half, height = waiting.pop()
            row[other_half] = height
            if node < n:
                row[start] = 0
                yield row
            else:
                a, b, height = firsts[node - n], seconds[node - n], heights.item(node - n)
                middle, end = start + size[a], start + size[node]
                waiting.append((b, middle, slice(start, middle), height))
                waiting.append((a, start, slice(middle, end), height))

    def cophenetic_correlation(self, data: Any, *, metric: str = "euclidean") -> float:
        """Pearson's correlation, over all pairs, of the data's distances with the tree's.

        It takes O(n²) time, but stores no matrix.
        """
        data = as_data(data, metric)
        check_fit(self, data)
        heights = self.heights
        refusal = ValueError("no correlation exists: all distances, or all heights, are equal")
        if self.n < 3 or heights.max() <= with_tolerance(heights.min(), data.tolerance):
            raise refusal
        # A merge's height is the tree's distance for each pair of a row from either half.
        pairs = np.concatenate([np.ones(self.n), self._matrix[:, 3]])[self.children].prod(axis=1)
        heights = (heights - heights.min()) / np.ptp(heights)
        heights -= heights @ pairs / pairs.sum()
        batches = self._pairs_in_batches(data, heights)
        count, least, most, mean, squares, products, total = np.transpose(
            [_summary(*batch) for batch in batches]
        )
        if most.max() <= with_tolerance(least.min(), data.tolerance):
            raise refusal
        scale = most / most.max()
        shift = scale * mean - (scale * mean) @ count / count.sum()
        spreads = (scale**2 @ squares + shift**2 @ count) * (heights**2 @ pairs)
        return float(np.clip((scale @ products + shift @ total) / np.sqrt(spreads), -1, 1))

    def _pairs_in_batches(self, data: Data, heights: Floats) -> Iterator[tuple[Floats, Floats]]:
        """All pairs of rows, in batches: their distances, and the heights of their merges."""
        engine = engine_for(data, HOST, np.array(self.leaves()))
        rows = enumerate(self._cophenetic_rows(heights))
        strips = slices(self.n - 1, STRIP_ROWS)
        for strip in tracked(strips, "Blocks of distances", len(strips)):
            block = engine.take(strip).estimate(engine.take(slice(strip.start, None)))
            distances = [row[i + 1 :] for i, row in enumerate(block)]
            in_tree = [row[i + 1 :].copy() for i, row in islice(rows, len(distances))]
            yield np.concatenate(distances), np.concatenate(in_tree)

    def table(self) -> Table:
        return self._table(range(self.n - 1))

    def __repr__(self) -> str:
        return repr(self._abridged_table())

    def _repr_html_(self) -> str:
        return self._abridged_table()._repr_html_()

    def _abridged_table(self) -> Table:
        """The table without most of its middle, which a display leaves out anyway."""
        steps = range(self.n - 1)
        return self._table([*steps[:MAX_SHOWN], *steps[MAX_SHOWN:][-MAX_SHOWN:]])

    def _table(self, steps: Sequence[int]) -> Table:
        def name(node: int) -> str:
            size = self.size(node)
            return cluster_name(self.leaves(node), self.names) if size <= 6 else f"{size} points"

        firsts, seconds, sizes = self._whole_columns
        rows = [
            [s + 1, name(firsts[s]), name(seconds[s]), self._matrix.item(s, 2), sizes[s]]
            for s in steps
        ]
        return Table(f"Tree of {self.n} points", ["step", "joins", "with", "height", "size"], rows)


def _summary(x: Floats, y: Floats) -> tuple[float, ...]:
    """What a correlation needs of one batch of pairs (x, y), where x >= 0. It overwrites x.

    That is the count, and the least and the greatest x. Then, with the greatest as the unit of x,
    come its mean, the sums of (x - mean)² and of (x - mean) y, and the sum of y.
    """
    least, most = x.min(), x.max()
    x /= most or 1
    mean = x.mean()
    x -= mean
    return len(x), least, most, mean, float(x @ x), float(x @ y), y.sum()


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
