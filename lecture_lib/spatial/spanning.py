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
from lecture_lib.spatial.boxes import MAX_DIMENSIONS, ROUNDING
from lecture_lib.spatial.neighbours import (
    distinct_points,
)

MAX_TEXTBOOK_ROWS = 3000  # Up to here, trees are built by the methods with documented ties.
MAX_LOOSE_DIMENSIONS, ROWS_PER_CORNER = 8, 500  # A box in d dimensions has 2^d corners.
MANY_DIMENSIONS, MAX_AHEAD = 100, 64  # When to compute bounds early, and for how many rows.
IN_TREE = -1.0  # Shorter than any edge.

# For the metrics that a product can bound: the vectors' squared distance, given the metric's.
TO_SQUARES: dict[str, Callable[[Floats], Floats]] = {
    "euclidean": np.square,
    "cosine": lambda distances: 2 * distances,
    "correlation": lambda distances: 2 * distances,
}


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
        for array in (outside, shortest, source):
            array[best:-1] = array[best + 1 :]  # Quicker than np.delete.
        outside, shortest, source = outside[:-1], shortest[:-1], source[:-1]


def fast_spanning_tree(data: Data) -> Edges:
    """The edges of a minimum spanning tree, in no particular order. Ties may fall any way."""
    if isinstance(data, Points) and data.euclidean and has_scipy():
        X = data.coordinates
        if X.shape[1] <= MAX_DIMENSIONS:
            return spanning_tree_of_points(X)
        if repays_loose_boxes(X) and not count_ties((tree := spanning_tree_of_points(X)).lengths):
            return tree
    return Edges.of(tracked(prim_in_place(data), "Merges", len(data) - 1))


def repays_loose_boxes(X: Floats) -> bool:
    """Whether Borůvka's algorithm beats Prim's, although boxes rule out less in each dimension.

    The two break ties differently, so that tied distances are still left to Prim's.
    """
    n, d = X.shape
    is_large = MAX_DIMENSIONS < d <= MAX_LOOSE_DIMENSIONS and n > ROWS_PER_CORNER * 2**d
    return is_large and len(distinct_points(X).first) == n


def count_ties(lengths: Floats) -> int:
    """How many of the lengths equal the next shorter one, but for rounding."""
    ordered = np.sort(lengths)
    return int(np.count_nonzero(ordered[1:] <= ordered[:-1] * (1 + ROUNDING)))


def prim_in_place(data: Data, core: Floats | None = None) -> Iterator[tuple[int, int, float]]:
    """Prim's edges from row 0, with no array copied at each step. O(n²) time, O(n) memory.

    The first m places of every array describe the m rows outside the tree. When one of them
    joins, it swaps with the last. Given `core` distances, lengths are mutual reachabilities and
    ties go to the lowest row. Otherwise Euclidean lengths are compared as squares.
    """
    n = len(data)
    to_square = TO_SQUARES.get(data.metric) if isinstance(data, Points) else None
    X = data.vectors if isinstance(data, Points) and to_square else np.empty((n, 0))
    squared = to_square is np.square and core is None
    bounds, rows = SquaredDistanceBounds(X), np.arange(n)
    shortest, source = np.full(n, np.inf), np.zeros(n, dtype=int)
    squares = shortest if squared else shortest.copy()
    place, columns = 0, bounds.columns.T
    # On mutual reachability, the rows that join next are mostly those that are nearest now.
    ahead = (
        BoundsAhead(bounds, rows, shortest)
        if core is not None and X.shape[1] > MANY_DIMENSIONS
        else None
    )
    for m in range(n - 1, 0, -1):
        newest = rows.item(place)
        for array in (rows, shortest, squares, source):
            array[place] = array[m]
        columns[m], columns[place] = columns[place], columns[m].copy()
        if to_square:
            least = ahead.lower_bounds(newest, place, m) if ahead else bounds.lower_bounds(m, m)
            near = (least < squares[:m]).nonzero()[0]
        else:
            near = np.arange(m)
        others = rows.take(near)
        if squared:
            offered = cdist(X[newest : newest + 1], X.take(others, axis=0), "sqeuclidean")[0]
        else:
            offered = data.between([newest], others)[0]
        if core is not None:
            offered = np.maximum(offered, np.maximum(core.take(others), core[newest]))
        is_better = offered < shortest.take(near)
        better, offered = near[is_better], offered[is_better]
        shortest[better], source[better] = offered, newest
        if to_square and not squared:
            squares[better] = to_square(offered)
        place = int(shortest[:m].argmin())
        length = shortest.item(place)
        if core is not None:
            ties = (shortest[:m] == length).nonzero()[0]
            place = ties.item(rows.take(ties).argmin())
        yield source.item(place), rows.item(place), length**0.5 if squared else length


class BoundsAhead:
    """Bounds for `prim_in_place`, computed early for the rows that are nearest to the tree.

    In many dimensions, a product for dozens of rows takes only a few times as long as for one.
    `rows` and `shortest` are Prim's own arrays, which it goes on changing.
    """

    def __init__(self, bounds: SquaredDistanceBounds, rows: Ints, shortest: Floats) -> None:
        self.bounds, self.rows, self.shortest = bounds, rows, shortest
        self.block = np.empty((0, len(rows)))
        self.unused: dict[int, Floats] = {}  # The block's lines, by row.

    def lower_bounds(self, newest: int, place: int, m: int) -> Floats:
        """The bounds from row `newest`, which has just left `place`, to the m rows outside."""
        self.block[:, place] = self.block[:, m]
        if newest not in self.unused:
            count = min(4 * (len(self.block) - len(self.unused)), MAX_AHEAD, m - 1)
            likely = np.argpartition(self.shortest[:m], count)[:count]
            self.block = self.bounds.lower_bounds(np.append(likely, m), m)
            self.unused = dict(zip([*self.rows[likely].tolist(), newest], self.block, strict=True))
        return self.unused.pop(newest)[:m]


def in_prims_order(graph: Edges) -> Iterator[Edge]:
    """The edges that Prim would add from row 0, if a connected graph's were the only ones."""
    starts, ends = np.r_[graph.a, graph.b], np.r_[graph.b, graph.a]
    by_start = np.argsort(starts)
    # Row r's edges have the places from first[r] up to first[r + 1]. Loops read memoryviews fast.
    first = np.r_[0, np.bincount(starts, minlength=1).cumsum()].data
    end_at, length_at = ends[by_start].data, np.tile(graph.lengths, 2)[by_start].data
    shortest = [np.inf] * (len(first) - 1)
    heap = [(0.0, 0, 0)]
    while heap:
        length, new, source = heapq.heappop(heap)
        if shortest[new] == IN_TREE:
            continue
        shortest[new] = IN_TREE
        if new != 0:
            yield Edge(source, new, length)
        for place in range(first[new], first[new + 1]):
            if (length := length_at[place]) < shortest[end := end_at[place]]:
                shortest[end] = length
                heapq.heappush(heap, (length, end, new))
