"""Edges between rows: Prim's spanning tree, and the hierarchy that a run of edges builds."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.tree import Merge, Tree


class Edge(NamedTuple):
    """A link of some length between row a and row b, and so between their clusters."""

    a: int
    b: int
    length: float


def prim(
    n: int, lengths: Callable[[int, Ints], Floats], widen: Callable[[Any], Any] = lambda x: x
) -> Iterator[Edge]:
    """Grow a tree from row 0, always by the shortest edge to a new row. O(n²) time, O(n) memory.

    Lengths count as tied up to `widen(length)`. Ties go to the lowest new row, and it hangs
    from the row that joined the tree first.
    """
    newest, outside = 0, np.arange(1, n)
    shortest, source = np.full(n - 1, np.inf), np.zeros(n - 1, dtype=int)
    while len(outside) > 0:
        offered = lengths(newest, outside)
        better = widen(offered) < shortest
        shortest[better], source[better] = offered[better], newest
        best = np.argmax(shortest <= widen(shortest.min()))
        newest = int(outside[best])
        yield Edge(int(source[best]), newest, float(shortest[best]))
        outside, shortest, source = (np.delete(x, best) for x in (outside, shortest, source))


def tree_of_edges(edges: Iterable[Edge], names: tuple[str, ...], blur: float) -> Tree:
    """The tree in which each edge in turn merges the clusters at its two ends."""
    n = len(names)
    parent, sizes = list(range(2 * n - 1)), [1] * n

    def cluster_of(node: int) -> int:
        while parent[node] != node:
            parent[node] = parent[parent[node]]
            node = parent[node]
        return node

    merges = []
    for new, edge in enumerate(edges, start=n):
        a, b = sorted((cluster_of(edge.a), cluster_of(edge.b)))
        parent[a] = parent[b] = new
        sizes.append(sizes[a] + sizes[b])
        merges.append(Merge(a, b, edge.length, sizes[new]))
    return Tree(tuple(merges), names, blur)
