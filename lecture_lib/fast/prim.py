"""Prim's spanning tree, with the rows that are still outside it kept packed."""

import heapq
from collections.abc import Iterator

import numpy as np

from lecture_lib.core.pairwise import cdist
from lecture_lib.core.points import Data, Points
from lecture_lib.fast.links import Links
from lecture_lib.fast.screen import Screen
from lecture_lib.hierarchy.edges import Edge


def packed_prim(data: Data) -> Iterator[tuple[int, int, float]]:
    """The edges, as they join the tree from row 0. O(n²) time and O(n) memory.

    The first m places of every array describe the m rows outside the tree. When one of
    them joins, it swaps with the last. Euclidean lengths are compared as squares.
    """
    n = len(data)
    squared = isinstance(data, Points) and data.euclidean
    X = data.coordinates.copy() if isinstance(data, Points) else np.empty((n, 0))
    screen, rows = Screen(X), np.arange(n)
    shortest, source = np.full(n, np.inf), np.zeros(n, dtype=int)
    place = 0
    for m in range(n - 1, 0, -1):
        newest = rows.item(place)
        rows[place], shortest[place], source[place] = rows[m], shortest[m], source[m]
        for array in (X, screen.columns.T):
            array[m], array[place] = array[place], array[m].copy()
        if squared:
            hopeful = (screen.floors(m, m) < shortest[:m]).nonzero()[0]
            offered = cdist(X[m : m + 1], X.take(hopeful, axis=0), "sqeuclidean")[0]
        else:
            hopeful, offered = np.arange(m), data.between([newest], rows[:m])[0]
        better = hopeful[is_better := offered < shortest[hopeful]]
        shortest[better], source[better] = offered[is_better], newest
        place = int(shortest[:m].argmin())
        length = shortest.item(place)
        yield source.item(place), rows.item(place), length**0.5 if squared else length


def in_prims_order(tree: Links) -> Iterator[Edge]:
    """The edges of a finished spanning tree, as Prim would add them from row 0."""
    touching: list[list[tuple[float, int, int]]] = [[] for _ in range(len(tree.a) + 1)]
    for a, b, length in zip(*(column.tolist() for column in tree), strict=True):
        touching[a].append((length, b, a))
        touching[b].append((length, a, b))
    heap = sorted(touching[0])
    while heap:
        length, new, source = heapq.heappop(heap)
        yield Edge(source, new, length)
        for onward in touching[new]:
            if onward[1] != source:
                heapq.heappush(heap, onward)
