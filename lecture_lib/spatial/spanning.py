"""Minimum spanning trees of any data: Prim's algorithm, and the choice of a faster route."""

import heapq
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.edges import Edge, Edges
from lecture_lib.core.optional import has_scipy
from lecture_lib.core.pairwise import cdist
from lecture_lib.core.points import Data, Points
from lecture_lib.core.progress import tracked
from lecture_lib.spatial.boruvka import spanning_tree_of_points
from lecture_lib.spatial.bounds import SquaredDistanceBounds
from lecture_lib.spatial.boxes import MAX_DIMENSIONS

MAX_TEXTBOOK_ROWS = 3000  # Up to here, trees are built by the methods with documented ties.


def prim(
    n: int,
    lengths: Callable[[int, Ints], Floats],
    tie_limit: Callable[[Any], Any] = lambda length: length,
) -> Iterator[Edge]:
    """Grow a tree from row 0, always by the shortest edge to a new row. O(n²) time, O(n) memory.

    Lengths count as tied up to `tie_limit(length)`. Ties go to the lowest new row, and it hangs
    from the row that joined the tree first.
    """
    newest, outside = 0, np.arange(1, n)
    shortest, source = np.full(n - 1, np.inf), np.zeros(n - 1, dtype=int)
    while len(outside) > 0:
        offered = lengths(newest, outside)
        better = tie_limit(offered) < shortest
        shortest[better], source[better] = offered[better], newest
        best = np.argmax(shortest <= tie_limit(shortest.min()))
        newest = int(outside[best])
        yield Edge(int(source[best]), newest, float(shortest[best]))
        outside, shortest, source = (np.delete(x, best) for x in (outside, shortest, source))


def fast_spanning_tree(data: Data) -> Edges:
    """The edges of a minimum spanning tree, in no particular order. Ties may fall any way."""
    X = data.coordinates if isinstance(data, Points) and data.euclidean else None
    if X is not None and X.shape[1] <= MAX_DIMENSIONS and has_scipy():
        return spanning_tree_of_points(X)
    return Edges.of(tracked(prim_in_place(data), "Merges", len(data) - 1))


def prim_in_place(data: Data) -> Iterator[tuple[int, int, float]]:
    """Prim's edges from row 0, with no array copied at each step. O(n²) time, O(n) memory.

    The first m places of every array describe the m rows outside the tree. When one of them
    joins, it swaps with the last. Euclidean lengths are compared as squares.
    """
    n = len(data)
    squared = isinstance(data, Points) and data.euclidean
    X = data.coordinates.copy() if isinstance(data, Points) else np.empty((n, 0))
    bounds, rows = SquaredDistanceBounds(X), np.arange(n)
    shortest, source = np.full(n, np.inf), np.zeros(n, dtype=int)
    place = 0
    for m in range(n - 1, 0, -1):
        newest = rows.item(place)
        rows[place], shortest[place], source[place] = rows[m], shortest[m], source[m]
        for array in (X, bounds.columns.T):
            array[m], array[place] = array[place], array[m].copy()
        if squared:
            candidates = (bounds.lower_bounds(m, m) < shortest[:m]).nonzero()[0]
            offered = cdist(X[m : m + 1], X.take(candidates, axis=0), "sqeuclidean")[0]
        else:
            candidates, offered = np.arange(m), data.between([newest], rows[:m])[0]
        is_better = offered < shortest[candidates]
        better = candidates[is_better]
        shortest[better], source[better] = offered[is_better], newest
        place = int(shortest[:m].argmin())
        length = shortest.item(place)
        yield source.item(place), rows.item(place), length**0.5 if squared else length


def in_prims_order(tree: Edges) -> Iterator[Edge]:
    """The edges of a finished spanning tree, as Prim would add them from row 0."""
    edges_from: list[list[tuple[float, int, int]]] = [[] for _ in range(len(tree.a) + 1)]
    for a, b, length in zip(*(column.tolist() for column in tree), strict=True):
        edges_from[a].append((length, b, a))
        edges_from[b].append((length, a, b))
    heap = sorted(edges_from[0])
    while heap:
        length, new, source = heapq.heappop(heap)
        yield Edge(source, new, length)
        for onward in edges_from[new]:
            if onward[1] != source:
                heapq.heappush(heap, onward)
