"""Agglomeration with a heap: the closest pair is looked up instead of searched for."""

import heapq
from collections.abc import Iterator

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.edges import Edge
from lecture_lib.core.points import Data
from lecture_lib.hierarchy.linkages import Linkage
from lecture_lib.hierarchy.proximities import Proximities


def pop_merges(data: Data, linkage: Linkage) -> Iterator[Edge]:
    """The merges in order, for any linkage. O(n² log n) time.

    Each cluster sorts the older ones once, nearest first, and offers the heap the first that
    is left. The distance between two clusters never changes, so the order stays good.
    """
    clusters = Proximities(data.matrix, linkage, data.tolerance)
    born = np.arange(len(data), dtype=float)  # When each row's cluster arose; inf once it is gone.
    heap: list[tuple[float, int, float, Ints]] = []

    def offer(row: int, queue: Ints) -> None:
        if len(queue) > 0:
            heapq.heappush(heap, (clusters.matrix[row, queue[0]], row, born[row], queue))

    def enter(row: int) -> None:
        older = np.flatnonzero(born < born[row])
        offer(row, older[np.argsort(clusters.matrix[row, older], kind="stable")])

    for row in range(len(data)):
        enter(row)
    while clusters.count > 1:
        _, row, birth, queue = heapq.heappop(heap)
        if born[row] != birth:
            continue
        if born[queue[0]] > birth:
            offer(row, _without_stale_front(queue, born, birth))
            continue
        merge = clusters.merge(row, int(queue[0]))
        born[merge.a], born[merge.b] = 2 * len(data) - clusters.count, np.inf
        enter(merge.a)
        yield merge


def _without_stale_front(queue: Ints, born: Floats, birth: float) -> Ints:
    """The queue without the clusters at its front that have merged since it was sorted."""
    start = 0
    while start < len(queue) and born[queue[start]] > birth:
        start += 1
    return queue[start:]
