"""The nearest-neighbour chain: follow nearest neighbours until two point at each other."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.edges import Edge, Edges
from lecture_lib.core.points import Data
from lecture_lib.core.progress import tracked
from lecture_lib.core.tolerance import RELATIVE_ERROR
from lecture_lib.hierarchy.linkages import Linkage
from lecture_lib.hierarchy.proximities import Proximities


class ChainStep(NamedTuple):
    """The chain after a push, or after the `merge` of its last two clusters.

    A cluster goes by its lowest row.
    """

    chain: tuple[int, ...]
    merge: Edge | None


def follow_chain(data: Data, linkage: Linkage) -> Iterator[ChainStep]:
    """At most 3n steps of O(n) time. In a tie the chain turns back, else takes the lowest row."""
    for chain, merge in chain_moves(Proximities(data.matrix, linkage, data.tolerance)):
        yield ChainStep(tuple(chain), merge)


def chain_moves(clusters: Proximities) -> Iterator[tuple[list[int], Edge | None]]:
    """The steps of `follow_chain`, each with the same list, which the next step changes.

    The links get ever shorter, so of the clusters in the chain only the last but one can be
    nearest to the last. The earlier ones are hidden, as are those that are gone.
    """
    if clusters.linkage.can_invert:
        name = clusters.linkage.name
        raise ValueError(f"a chain cannot do {name} linkage, whose merges can invert")
    chain: list[int] = []
    inf_if_hidden = np.zeros(clusters.count)
    while clusters.count > 1:
        if not chain:
            chain.append(0)
            yield chain, None
        nearest = clusters.ties_for_least(clusters.matrix[chain[-1]] + inf_if_hidden)
        if len(chain) > 1 and _holds(nearest, chain[-2]):
            merge = clusters.merge(chain.pop(), chain.pop())
            inf_if_hidden[merge.b] = np.inf
            for cluster in chain[-2:]:
                inf_if_hidden[cluster] = 0
            yield chain, merge
        else:
            chain.append(nearest.item(0))
            if len(chain) > 2:
                inf_if_hidden[chain[-3]] = np.inf
            yield chain, None


def _holds(clusters: Ints, cluster: int) -> bool:
    """`cluster in clusters`, but quicker in the usual case that there is only one."""
    return clusters.item(0) == cluster if len(clusters) == 1 else cluster in clusters


def sorted_by_height(merges: Edges) -> Edges:
    """Merges of cluster b into cluster a, lowest first.

    Rounding can put a merge just below one inside it, so heights are raised where that is so.
    """
    cluster_height = [0.0] * (len(merges.a) + 1)
    heights = merges.lengths.tolist()
    for s, (a, b) in enumerate(zip(merges.a.tolist(), merges.b.tolist(), strict=True)):
        heights[s] = cluster_height[a] = max(heights[s], cluster_height[a], cluster_height[b])
    return merges._replace(lengths=np.array(heights)).shortest_first()


def has_ties(heights: Floats, tolerance: float = 0.0) -> bool:
    """Whether any of the ascending heights tie, or come within a few tolerances of it."""
    return bool((np.diff(heights) <= 4 * (RELATIVE_ERROR * heights[1:] + tolerance)).any())


class Clusters(Protocol):
    """What the chain needs of clusters, however they are stored. Each goes by its lowest row."""

    def nearest(self, a: int) -> Ints:
        """The clusters nearest to a, lowest first. There are several only in a tie."""

    def merge(self, a: int, b: int) -> float:
        """Merge cluster b into the lower cluster a, and return the height."""


def chain_merges(clusters: Clusters, live: Ints) -> Edges:
    """The merges that join the `live` clusters into one, in the order found.

    This is the chain for large data: it needs no full matrix, and records no steps.
    In a tie it turns back if it can.
    """
    chain: list[int] = []
    in_chain = np.zeros(live.max() + 1, dtype=bool)
    first, merges = int(live.min()), []
    for _ in tracked(range(len(live) - 1), "Merges", len(live) - 1):
        chain = chain or [first]
        while True:
            in_chain[chain[-1]] = True
            nearest = clusters.nearest(chain[-1])
            if np.count_nonzero(in_chain[nearest]):
                break
            chain.append(nearest.item(0))
        a, b = sorted((chain.pop(), chain.pop()))
        in_chain[a] = in_chain[b] = False
        merges.append((a, b, clusters.merge(a, b)))
    return Edges.of(merges)
