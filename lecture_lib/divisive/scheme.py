"""The scheme that all top-down methods follow: pick the widest cluster, and split it."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from lecture_lib.core.arrays import Ints
from lecture_lib.core.edges import Edges
from lecture_lib.core.points import Data
from lecture_lib.core.tables import ShownAsTable, Table, cluster_name
from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.core.tree import Tree


@dataclass(frozen=True, repr=False, eq=False)
class SplitStep(ShownAsTable):
    """One split: a cluster, whose `quantity` measured `height`, falls into `parts`.

    Each part is an ascending array of rows, and the parts are in the order of their first rows.
    """

    data: Data
    parts: tuple[Ints, ...]
    quantity: str
    height: float

    @property
    def rows(self) -> Ints:
        """The cluster that was split."""
        return np.sort(np.concatenate(self.parts))

    def table(self) -> Table:
        names = self.data.names
        whole = cluster_name(self.rows.tolist(), names)
        rows = [[cluster_name(part.tolist(), names), len(part)] for part in self.parts]
        return Table(
            f"Splitting {whole} at {self.quantity} {self.height:.6g}", ["part", "size"], rows
        )


def top_down(
    data: Data,
    quantity: str,
    measure: Callable[[Ints], float],
    split: Callable[[Ints], Iterable[Ints]],
) -> Iterator[SplitStep]:
    """Split the cluster that measures most, until all are single rows.

    Of clusters that measure the same, the one holding the lowest row is split first.
    """
    waiting: dict[int, tuple[Ints, float]] = {}  # Each cluster and its height, by lowest row.
    widths = Tournament(len(data))
    parts: tuple[Ints, ...] = (np.arange(len(data)),)
    while True:
        for part in parts:
            if len(part) > 1:
                row, height = int(part[0]), float(measure(part))
                waiting[row] = part, height
                widths.put(row, math.sqrt(height) if quantity == "SSE" else height)
        if not waiting:
            return
        rows, height = waiting.pop(widths.pop_first_largest(data.tolerance))
        parts = tuple(sorted(split(rows), key=lambda part: part[0]))
        yield SplitStep(data, parts, quantity, height)


class Tournament:
    """Lengths in up to n places, of which the first largest is found in O(log n) time.

    The places are the leaves of a binary tree. Node i holds the larger of nodes 2i and 2i + 1.

    >>> lengths = Tournament(3)
    >>> for place, length in enumerate([0.2, 0.3, 0.1 + 0.2]):
    ...     lengths.put(place, length)
    >>> [lengths.pop_first_largest(0.0) for _ in range(3)]
    [1, 2, 0]
    """

    EMPTY = -1e300

    def __init__(self, n: int) -> None:
        self.first_leaf = 2 ** n.bit_length()
        self.nodes = [self.EMPTY] * (2 * self.first_leaf)

    def put(self, place: int, length: float) -> None:
        """Set the length in a place."""
        node = self.first_leaf + place
        self.nodes[node] = length
        while node := node // 2:
            self.nodes[node] = max(self.nodes[2 * node], self.nodes[2 * node + 1])

    def pop_first_largest(self, tolerance: float) -> int:
        """Empty the first place whose length ties with the largest, and return that place."""
        node = 1
        while node < self.first_leaf:
            is_on_the_left = with_tolerance(self.nodes[2 * node], tolerance) >= self.nodes[1]
            node = 2 * node if is_on_the_left else 2 * node + 1
        self.put(node - self.first_leaf, self.EMPTY)
        return node - self.first_leaf


def tree_of_splits(steps: Iterable[SplitStep], names: tuple[str, ...], tolerance: float) -> Tree:
    """The tree whose last merge is the first split, and so on down."""
    edges = [(step.parts[0][0], step.parts[1][0], step.height) for step in steps]
    return Edges.of(reversed(edges)).to_tree(names, tolerance)
