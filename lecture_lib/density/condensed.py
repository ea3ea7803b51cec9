"""HDBSCAN's condensed tree: how clusters shrink and split as the density threshold rises."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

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
    waiting = [(2 * tree.n - 2, 0)] if tree.n > 1 else []
    sizes = [1] * tree.n + [merge.size for merge in tree.merges]
    newest = 0
    while waiting:
        node, cluster = waiting.pop()
        height = tree.merges[node - tree.n].height
        density = 1 / height if height > 0 else math.inf
        pieces = pieces_of(tree, node)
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


def pieces_of(tree: Tree, node: int) -> list[int]:
    """What a node falls into when all merges at its height are undone together.

    Undoing tied merges one by one would let the order of the rows decide the clusters.
    """
    height = tree.merges[node - tree.n].height
    pieces, waiting = [], [node]
    while waiting:
        piece = waiting.pop()
        if piece >= tree.n and (merge := tree.merges[piece - tree.n]).height == height:
            waiting += [merge.b, merge.a]
        else:
            pieces.append(piece)
    return pieces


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
