"""HDBSCAN's condensed tree: how clusters shrink and split as the density threshold rises."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.core.tree import Tree


class Departure(NamedTuple):
    """At `density` (λ = 1 / height), the `size` points under a `node` of the tree leave `cluster`.

    They become the new cluster `child`, or noise if that is None. Cluster 0 is the root.
    """

    cluster: int
    density: float
    node: int
    size: int
    child: int | None


def condense(tree: Tree, min_cluster_size: int) -> Iterator[Departure]:
    """Every departure, from the root down. A cluster lasts while just one large piece remains."""
    n = tree.n
    # Loops read memoryviews faster than arrays. A leaf has no height, and its size is 1.
    firsts, seconds = (column.data for column in tree.children.T)
    heights = np.r_[np.full(n, np.nan), tree.heights].data
    sizes = np.r_[np.ones(n), tree.to_scipy()[:, 3]].astype(int).data

    def pieces_of(node: int) -> list[int]:
        """What a node falls into when all merges at its height are undone together.

        Undoing tied merges one by one would let the order of the rows decide the clusters.
        """
        pieces, waiting = [], [node]
        while waiting:
            piece = waiting.pop()
            if heights[piece] == heights[node]:
                waiting += seconds[piece - n], firsts[piece - n]
            else:
                pieces.append(piece)
        return pieces

    waiting, newest = [(2 * n - 2, 0)] if n > 1 else [], 0
    while waiting:
        node, cluster = waiting.pop()
        density = 1 / heights[node] if heights[node] > 0 else math.inf
        pieces = pieces_of(node)
        large = [piece for piece in pieces if sizes[piece] >= min_cluster_size]
        for piece in pieces:
            if sizes[piece] < min_cluster_size:
                yield Departure(cluster, density, piece, sizes[piece], None)
            elif len(large) == 1:
                waiting.append((piece, cluster))
            else:
                newest += 1
                waiting.append((piece, newest))
                yield Departure(cluster, density, piece, sizes[piece], newest)


def stabilities(departures: Sequence[Departure]) -> list[float]:
    """For each cluster, the sum over its points of how long they stay, in units of density."""
    births, totals = [0.0], [0.0]
    for step in departures:
        totals[step.cluster] += step.size * (step.density - births[step.cluster])
        if step.child is not None:
            births.append(step.density)
            totals.append(0.0)
    return totals


def most_stable(departures: Sequence[Departure], stability: Sequence[float]) -> list[int]:
    """The highest clusters, bar the root, that are as stable as the best choice below them."""
    parents = {step.child: step.cluster for step in departures if step.child is not None}
    below, is_best = [0.0] * len(stability), [False] * len(stability)
    for child, parent in reversed(parents.items()):
        is_best[child] = with_tolerance(stability[child]) >= below[child]
        below[parent] += max(stability[child], below[child])
    has_best_ancestor = [False] * len(stability)
    for child, parent in parents.items():
        has_best_ancestor[child] = has_best_ancestor[parent] or is_best[parent]
    return [child for child in parents if is_best[child] and not has_best_ancestor[child]]
