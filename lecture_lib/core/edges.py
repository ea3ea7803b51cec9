"""Edges between rows, and the tree in which each edge merges the clusters at its two ends."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.tree import Tree

MIN_FOR_ROUNDS = 500  # With fewer edges, a plain loop is quicker than rounds of array operations.

Int32s = NDArray[np.int32]


class Edge(NamedTuple):
    """A link of some length between row a and row b, and so between their clusters."""

    a: int
    b: int
    length: float


class Edges(NamedTuple):
    """Edge number i runs from row a[i] to row b[i]. In arrays, a million are cheap to sort."""

    a: Ints
    b: Ints
    lengths: Floats

    @staticmethod
    def of(edges: Iterable[tuple[int, int, float]]) -> "Edges":
        """Edges given one by one, as arrays."""
        table = np.fromiter(edges, dtype=[("a", int), ("b", int), ("length", float)])
        return Edges(table["a"], table["b"], table["length"])

    @staticmethod
    def concatenate(parts: Iterable["Edges"]) -> "Edges":
        """The edges of all the parts, one part after another."""
        columns = zip(Edges.of([]), *parts, strict=True)
        return Edges(*map(np.concatenate, columns))

    def take(self, places: Ints) -> "Edges":
        """Some of the edges, in the given order."""
        return Edges(self.a[places], self.b[places], self.lengths[places])

    def among(self, rows: Ints) -> "Edges":
        """Edges that were found in X[rows], as edges between rows of X."""
        return Edges(rows[self.a], rows[self.b], self.lengths)

    def shortest_first(self) -> "Edges":
        """The edges sorted by length. Equal ones keep their order."""
        return self.take(np.argsort(self.lengths, kind="stable"))

    def to_tree(self, names: tuple[str, ...], tolerance: float) -> Tree:
        """The tree whose merge number s joins the clusters at the two ends of edge s."""
        n = len(names)
        ends = np.array([self.a, self.b], dtype=np.int32)
        sizes = np.ones(2 * n - 1, dtype=np.int32)
        steps = np.arange(n - 1, dtype=np.int32)
        if len(steps) >= MIN_FOR_ROUNDS:
            steps = _merge_in_rounds(ends, sizes, steps)
        _merge_one_by_one(ends, sizes, steps)
        low, high = np.minimum(*ends), np.maximum(*ends)
        columns = np.array([low, high, self.lengths, sizes[n:]], dtype=float)
        return Tree(columns.T, names, tolerance)


def _merge_one_by_one(ends: Int32s, sizes: Int32s, steps: Int32s) -> None:
    """Make the merges numbered `steps`, by union-find.

    Column s of `ends` becomes the two clusters that merge s joins, and sizes[n + s] their
    total size. The loop reads memoryviews, which are quicker than arrays.
    """
    n = ends.shape[1] + 1
    firsts, seconds, size = ends[0].data, ends[1].data, sizes.data
    parent = (-sizes).data  # A root has no parent, and holds minus the size of its set instead.
    cluster_of_root = np.arange(len(sizes), dtype=np.int32).data
    for step in steps.data:
        a, b = firsts[step], seconds[step]
        while (above_a := parent[a]) >= 0:
            a = above_a
        while (above_b := parent[b]) >= 0:
            b = above_b
        if above_a > above_b:  # Hang the smaller set from the larger, to keep paths short.
            a, b = b, a
        parent[a], parent[b] = above_a + above_b, a
        firsts[step], seconds[step] = cluster_of_root[a], cluster_of_root[b]
        cluster_of_root[a], size[n + step] = n + step, -above_a - above_b


def _merge_in_rounds(ends: Int32s, sizes: Int32s, steps: Int32s) -> Int32s:
    """Do the work of `_merge_one_by_one` for many steps at once, and return the steps left.

    An edge that is the earliest at both its ends need not wait for any other. Rounds of such
    edges go on for as long as they achieve much.
    """
    n = ends.shape[1] + 1
    merged_into = np.arange(len(sizes), dtype=np.int32)
    earliest_step = np.empty_like(merged_into)
    a, b = ends
    while True:
        earliest_step.fill(n)
        np.minimum.at(earliest_step, a, steps)
        np.minimum.at(earliest_step, b, steps)
        is_earliest_at_a = earliest_step.take(a) == steps
        is_ready = is_earliest_at_a & (earliest_step.take(b) == steps)
        now, later = np.flatnonzero(is_ready), np.flatnonzero(~is_ready)
        if len(now) == 1:  # Then one cluster grows, and takes in the others one by one.
            taken_in = np.where(is_earliest_at_a, a, b)
            ends[:, steps] = taken_in, np.append(b[0], n + steps[:-1])
            sizes[n + steps] = sizes[b[0]] + sizes.take(taken_in).cumsum()
            return steps[:0]
        left, right, new = a.take(now), b.take(now), n + steps.take(now)
        merged_into[left] = merged_into[right] = new
        sizes[new] = sizes.take(left) + sizes.take(right)
        a, b = merged_into.take(a.take(later)), merged_into.take(b.take(later))
        steps = steps.take(later)
        ends[0, steps], ends[1, steps] = a, b
        if len(now) <= len(later) / 16:
            return steps
