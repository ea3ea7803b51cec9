"""The proximity matrix as the heap and the chain keep it: updated in place, never copied."""

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.points import Data
from lecture_lib.hierarchy.edges import Edge
from lecture_lib.hierarchy.linkages import Linkage


class Proximities:
    """Each cluster lives in the row and column of its lowest member. `live` lists those rows."""

    def __init__(self, data: Data, linkage: Linkage) -> None:
        self.linkage = linkage
        self.matrix = np.require(linkage.proximities(data.matrix), requirements="W")
        self.sizes = np.ones(len(data))
        self.live: Ints = np.arange(len(data))

    def heights(self, row: int, others: Ints) -> Floats:
        """The height at which one cluster would merge with each of the others."""
        return self.linkage.heights(self.matrix[row, others])

    def merge(self, a: int, b: int) -> Edge:
        """Merge two clusters in O(n) time, by Lance-Williams."""
        a, b = sorted((a, b))
        matrix, sizes = self.matrix, self.sizes
        self.live = self.live[self.live != b]
        rest = self.live[self.live != a]
        matrix[a, rest] = matrix[rest, a] = self.linkage.update(
            matrix[a, rest], matrix[b, rest], matrix[a, b], sizes[a], sizes[b], sizes[rest]
        )
        sizes[a] += sizes[b]
        return Edge(a, b, self.linkage.height(matrix[a, b]))
