"""The nearest-neighbour chain, over any store of clusters that can find a nearest."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from lecture_lib.core.arrays import Ints
from lecture_lib.fast.links import Links


class Store(Protocol):
    """Clusters, each of which goes by the number of its lowest row."""

    def nearest(self, a: int) -> Ints:
        """The clusters nearest to a, lowest first. There are several only in a tie."""

    def merge(self, a: int, b: int) -> float:
        """Merge cluster b into the lower cluster a, and return the height."""


def chain_merges(store: Store, rows: Ints) -> Iterator[tuple[int, int, float]]:
    """Merge the clusters `rows` into one. In a tie the chain turns back if it can."""
    chain: list[int] = []
    held = np.zeros(rows.max() + 1, dtype=bool)
    first = int(rows.min())
    for _ in range(len(rows) - 1):
        chain = chain or [first]
        while True:
            held[chain[-1]] = True
            nearest = store.nearest(chain[-1])
            if np.count_nonzero(held[nearest]):
                break
            chain.append(nearest.item(0))
        a, b = sorted((chain.pop(), chain.pop()))
        held[a] = held[b] = False
        yield a, b, store.merge(a, b)


def in_order(merges: Links) -> Links:
    """Merges of b into a, by height. Rounding puts none before those inside it."""
    ceiling = [0.0] * (len(merges.a) + 1)
    heights = merges.lengths.tolist()
    for s, (a, b) in enumerate(zip(merges.a.tolist(), merges.b.tolist(), strict=True)):
        heights[s] = ceiling[a] = max(heights[s], ceiling[a], ceiling[b])
    return merges._replace(lengths=np.array(heights)).shortest_first()
