"""The nearest-neighbour chain: follow nearest neighbours until two point at each other."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lecture_lib.core.points import Data
from lecture_lib.core.tolerance import widened
from lecture_lib.core.tree import Tree
from lecture_lib.hierarchy.edges import Edge, tree_of_edges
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
        nearest = others[heights <= widened(heights.min(), data.blur)]
        if len(chain) > 1 and chain[-2] in nearest:
            merge = clusters.merge(chain.pop(), chain.pop())
            yield ChainStep(tuple(chain), merge)
        else:
            chain.append(int(nearest[0]))
            yield ChainStep(tuple(chain), None)


def by_chain(data: Data, linkage: Linkage) -> Tree:
    """The chain's merges, sorted by height. O(n²) time."""
    ceiling = np.zeros(len(data))  # Rounding must not sort a merge before those inside it.
    merges = []
    for _, merge in follow_chain(data, linkage):
        if merge is not None:
            ceiling[merge.a] = max(merge.length, ceiling[merge.a], ceiling[merge.b])
            merges.append(merge._replace(length=float(ceiling[merge.a])))
    return tree_of_edges(sorted(merges, key=lambda merge: merge.length), data.names, data.blur)
