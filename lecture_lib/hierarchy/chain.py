"""The nearest-neighbour chain: follow nearest neighbours until two point at each other."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from lecture_lib.core.arrays import Ints
from lecture_lib.core.edges import Edge, Edges
from lecture_lib.core.points import Data
from lecture_lib.core.progress import tracked
from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.hierarchy.linkages import Linkage
from lecture_lib.hierarchy.proximities import Proximities


class ChainStep(NamedTuple):
    """The chain after a push, or after the `merge` of its last two clusters.

    A cluster goes by its lowest row.
    """

    chain: tuple[int, ...]
    merge: Edge | None


def follow_chain(data: Data, linkage: Linkage) -> Iterator[ChainStep]:
    """At most 3n steps of O(n) time. In a tie the chain turns back, else takes the lowest row.

    The links get ever shorter, so of the clusters in the chain only the last but one can be
    nearest to the last.
    """
    if linkage.can_invert:
        raise ValueError(f"a chain cannot do {linkage.name} linkage, whose merges can invert")
    clusters = Proximities(data, linkage)
    chain: list[int] = []
    while len(clusters.live) > 1:
        if not chain:
            chain.append(0)
            yield ChainStep((0,), None)
        others = np.setdiff1d(clusters.live, chain[:-2] + chain[-1:], assume_unique=True)
        heights = clusters.heights(chain[-1], others)
        nearest = others[heights <= with_tolerance(heights.min(), data.tolerance)]
        if len(chain) > 1 and chain[-2] in nearest:
            merge = clusters.merge(chain.pop(), chain.pop())
            yield ChainStep(tuple(chain), merge)
        else:
            chain.append(int(nearest[0]))
            yield ChainStep(tuple(chain), None)


def sorted_by_height(merges: Edges) -> Edges:
    """Merges of cluster b into cluster a, lowest first.

    Rounding can put a merge just below one inside it, so heights are raised where that is so.
    """
    cluster_height = [0.0] * (len(merges.a) + 1)
    heights = merges.lengths.tolist()
    for s, (a, b) in enumerate(zip(merges.a.tolist(), merges.b.tolist(), strict=True)):
        heights[s] = cluster_height[a] = max(heights[s], cluster_height[a], cluster_height[b])
    return merges._replace(lengths=np.array(heights)).shortest_first()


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
