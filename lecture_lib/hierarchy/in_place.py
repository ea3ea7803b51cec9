"""Quicker ways to the trees of the scan, the heap and the chain, ties included."""

import heapq
import math
from collections.abc import Iterator

import numpy as np

from lecture_lib.core.arrays import HOST, Floats
from lecture_lib.core.edges import Edge, Edges
from lecture_lib.core.points import Points, engine_for
from lecture_lib.hierarchy.chain import chain_moves, has_ties, sorted_by_height
from lecture_lib.hierarchy.linkages import Linkage
from lecture_lib.hierarchy.proximities import Proximities


def quick_scan(clusters: Proximities) -> Edges:
    """The merges of `agnes`, in one matrix that is never copied."""
    matrix, merges = clusters.matrix, []
    while clusters.count > 1:
        a, b = divmod(clusters.ties_for_least(matrix.ravel()).item(0), len(matrix))
        merges.append(clusters.merge(a, b))
        matrix[b] = matrix[:, b] = np.inf
    return Edges.of(merges)


def quick_heap(clusters: Proximities) -> Iterator[Edge]:
    """`pop_merges` without its sorting: a cluster searches again if its nearest has merged.

    That usually takes O(n²) time in all, and O(n³) at worst.
    """
    n, matrix = clusters.count, clusters.matrix
    born = np.arange(n, dtype=float)  # When each row's cluster arose; inf once it is gone.
    heap: list[tuple[float, int, float, int]] = []

    def offer(row: int, to_older: Floats) -> None:
        nearest = int(to_older.argmin())
        heapq.heappush(heap, (to_older.item(nearest), row, born.item(row), nearest))

    for row in range(1, n):
        offer(row, matrix[row, :row])
    while clusters.count > 1:
        _, row, birth, nearest = heapq.heappop(heap)
        if born.item(row) != birth:
            continue
        if born.item(nearest) < birth:
            merge = clusters.merge(row, nearest)
            born[merge.a], born[merge.b], row = 2 * n - clusters.count, np.inf, merge.a
            yield merge
        offer(row, np.where(born < born.item(row), matrix[row], np.inf))


def quick_chain(clusters: Proximities) -> Edges:
    """The merges of `follow_chain`, by height."""
    return sorted_by_height(Edges.of(merge for _, merge in chain_moves(clusters) if merge))


def chain_on_estimates(points: Points, linkage: Linkage) -> Edges | None:
    """The same from estimated distances, or None if those are no quicker or may change the tree.

    The chain allows for rounding, but the sorting of equal heights does not. So if any heights
    tie, the estimates are not used. Nor are they tried if about n of them show ties already.
    """
    engine = engine_for(points, HOST)
    if engine.error == 0:
        return None
    first_row = engine.take(slice(0, 1)).estimate(engine)
    first_block = engine.take(slice(0, math.isqrt(2 * len(points)))).matrix()
    if has_ties(np.unique(first_row)) or has_ties(np.unique(first_block)):
        return None
    merges = quick_chain(Proximities(engine.matrix(), linkage, points.tolerance))
    return None if has_ties(merges.lengths[merges.lengths > 0]) else merges


def single_by_prim(distances: Floats) -> Edges:
    """Single linkage's merges by height, in an order of its own among equal heights.

    Prim's algorithm finishes a cluster before it leaves it. So at each height a new row joins
    the cluster of the row before it, and there is no need to record which row was nearest.
    """
    shortest, inf_if_inside = np.full(len(distances), np.inf), np.zeros(len(distances))
    newest, merges = 0, []
    for _ in range(len(distances) - 1):
        shortest[newest] = inf_if_inside[newest] = np.inf
        np.minimum(shortest, distances[newest] + inf_if_inside, out=shortest)
        before, newest = newest, int(shortest.argmin())
        merges.append((before, newest, shortest.item(newest)))
    return Edges.of(merges).shortest_first()
