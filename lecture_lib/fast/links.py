"""Edges held in arrays, so that a million of them are cheap to sort and to join."""

import gc
from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.tree import Merge, Tree


class Links(NamedTuple):
    """Edge number i runs from row a[i] to row b[i]."""

    a: Ints
    b: Ints
    lengths: Floats

    def take(self, places: Ints) -> "Links":
        """Some of the edges, in the given order."""
        return Links(self.a[places], self.b[places], self.lengths[places])

    def among(self, rows: Ints) -> "Links":
        """Edges that were found in X[rows], as edges between rows of X."""
        return Links(rows[self.a], rows[self.b], self.lengths)

    def shortest_first(self) -> "Links":
        """The edges sorted by length. Equal ones keep their order."""
        return self.take(np.argsort(self.lengths, kind="stable"))


def links_of(edges: Iterable[tuple[int, int, float]]) -> Links:
    """Edges given one by one, as arrays."""
    table = np.fromiter(edges, dtype=[("a", int), ("b", int), ("length", float)])
    return Links(table["a"], table["b"], table["length"])


def joined(parts: Iterable[Links]) -> Links:
    """The edges of all the parts, one part after another."""
    columns = zip(links_of([]), *parts, strict=True)
    return Links(*map(np.concatenate, columns))


def tree_of_links(links: Links, names: tuple[str, ...], blur: float) -> Tree:
    """The tree in which each edge in turn merges the clusters at its two ends."""
    n, ends = len(names), np.array([links.a, links.b], dtype=np.int32)
    sizes = np.ones(2 * n - 1, dtype=np.int32)
    _merge_in_turn(ends, sizes, _merge_at_once(ends, sizes))
    low, high = np.minimum(*ends).data, np.maximum(*ends).data
    fields = zip(low, high, links.lengths.tolist(), sizes[n:].data, strict=True)
    return Tree(_as_merges(fields), names, blur)


def _merge_at_once(ends: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """An edge that comes first at both its ends need not wait. Return the steps left.

    `ends` follows the clusters as they merge. Rounds go on while they achieve much.
    """
    n = ends.shape[1] + 1
    into = np.arange(len(sizes), dtype=np.int32)
    (a, b), steps, first = ends, into[: n - 1].copy(), np.empty_like(into)
    while True:
        first.fill(n)
        np.minimum.at(first, a, steps)
        np.minimum.at(first, b, steps)
        first_at_a = first.take(a) == steps
        ready = first_at_a & (first.take(b) == steps)
        now, later = np.flatnonzero(ready), np.flatnonzero(~ready)
        if len(now) == 1:  # Then one cluster grows, and takes in the others one by one.
            others = np.where(first_at_a, a, b)
            ends[:, steps] = others, np.append(b[0], n + steps[:-1])
            sizes[n + steps] = sizes[b[0]] + sizes.take(others).cumsum()
            return steps[:0]
        p, q, new = a.take(now), b.take(now), n + steps.take(now)
        into[p], into[q], sizes[new] = new, new, sizes.take(p) + sizes.take(q)
        a, b = into.take(a.take(later)), into.take(b.take(later))
        steps = steps.take(later)
        ends[0, steps], ends[1, steps] = a, b
        if len(now) <= len(later) / 16:
            return steps


def _merge_in_turn(ends: np.ndarray, sizes: np.ndarray, steps: np.ndarray) -> None:
    """Finish `ends` and `sizes`. The loop reads memoryviews, which are quickest.

    Each cluster is a shallow tree of its parts. `above` its root is minus its size.
    """
    n, firsts, seconds, size = ends.shape[1] + 1, ends[0].data, ends[1].data, sizes.data
    above, number = (-sizes).data, np.arange(len(sizes), dtype=np.int32).data
    for step in steps.data:
        a, b, new = firsts[step], seconds[step], n + step
        while (p := above[a]) >= 0:
            a = p
        while (q := above[b]) >= 0:
            b = q
        if p > q:
            a, b = b, a
        above[a], above[b], size[new] = p + q, a, -p - q
        firsts[step], seconds[step], number[a] = number[a], number[b], new


def _as_merges(fields: Iterable[tuple[int, int, float, int]]) -> tuple[Merge, ...]:
    """Python's garbage collector waits: it would search the new merges over and over."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        return tuple(map(tuple.__new__, repeat(Merge), fields))
    finally:
        if collecting:
            gc.enable()


def without_copies(X: Floats) -> tuple[Ints, Ints, Links]:
    """The first row at each place, how many rows are there, and edges to the rest.

    Copies merge first under every linkage, at height 0, and would clog a KD-tree.
    """
    if np.diff(np.sort(X[:, 0])).all():
        return np.arange(len(X)), np.ones(len(X), dtype=int), links_of([])
    order = np.lexsort(X.T[::-1])
    first = np.r_[True, np.diff(X.take(order, axis=0), axis=0).any(axis=1)]
    rows, counts = order[first], np.diff(np.flatnonzero(np.r_[first, True]))
    copies = Links(rows.repeat(counts - 1), order[~first], np.zeros(len(X) - len(rows)))
    by_row = np.argsort(rows)
    return rows[by_row], counts[by_row], copies
