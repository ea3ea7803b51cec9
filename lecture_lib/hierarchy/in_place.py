"""Quicker ways to the trees of the scan, the heap and the chain, ties included."""

import heapq
from collections.abc import Iterator

import numpy as np

from lecture_lib.core.arrays import HOST, Floats
from lecture_lib.core.edges import Edge, Edges
from lecture_lib.core.points import Data, Points, engine_for
from lecture_lib.hierarchy.chain import chain_moves, has_ties, sorted_by_height
from lecture_lib.hierarchy.linkages import Linkage
from lecture_lib.hierarchy.proximities import Proximities


def quick_scan(data: Data, linkage: Linkage) -> Edges:
    """The merges of `agnes`, in one matrix that is never copied."""
    clusters, merges = Proximities(data.matrix, linkage, data.tolerance), []
    matrix = clusters.matrix
    while clusters.count > 1:
        a, b = divmod(clusters.ties_for_least(matrix.ravel()).item(0), len(matrix))
        merges.append(clusters.merge(a, b))
        matrix[b] = matrix[:, b] = np.inf
    return Edges.of(merges)


def quick_heap(data: Data, linkage: Linkage) -> Edges:
    """The merges of `pop_merges`. The heap allows for no rounding, so nothing is estimated."""
    return Edges.of(_pop_unsorted(Proximities(data.matrix, linkage, data.tolerance)))


def _pop_unsorted(clusters: Proximities) -> Iterator[Edge]:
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


def quick_chain(data: Data, linkage: Linkage) -> Edges:
    """The merges of `follow_chain` by height, from estimated distances where those are quicker.

    The chain allows for rounding, but the sorting of equal heights does not. So if any heights
    tie, the estimates are not used. Nor are they tried if the first row's distances show ties.
    """

    def merges_from(distances: Floats) -> Edges:
        moves = chain_moves(Proximities(distances, linkage, data.tolerance))
        return sorted_by_height(Edges.of(merge for _, merge in moves if merge))

    if isinstance(data, Points):
        engine = engine_for(data, HOST)
        if engine.error == 0:
            return merges_from(engine.matrix())
        if not has_ties(np.unique(engine.take(slice(0, 1)).estimate(engine))):
            merges = merges_from(engine.matrix())
            if not has_ties(merges.lengths[merges.lengths > 0]):
                return merges
    return merges_from(data.matrix)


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
