"""The scheme that all top-down methods follow: pick the widest cluster, and split it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from lecture_lib.core.arrays import Ints
from lecture_lib.core.edges import Edges
from lecture_lib.core.points import Data
from lecture_lib.core.tables import ShownAsTable, Table, cluster_name
from lecture_lib.core.tolerance import first_largest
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
    waiting: dict[int, Ints] = {}  # Each cluster goes by its lowest row.
    heights = np.zeros(len(data))
    parts: tuple[Ints, ...] = (np.arange(len(data)),)
    while True:
        for part in parts:
            if len(part) > 1:
                waiting[part[0]], heights[part[0]] = part, measure(part)
        if not waiting:
            return
        rows = np.sort(list(waiting))
        lengths = np.sqrt(heights[rows]) if quantity == "SSE" else heights[rows]
        widest = rows[first_largest(lengths, data.tolerance)]
        parts = tuple(sorted(split(waiting.pop(widest)), key=lambda part: part[0]))
        yield SplitStep(data, parts, quantity, float(heights[widest]))


def tree_of_splits(steps: Iterable[SplitStep], names: tuple[str, ...], tolerance: float) -> Tree:
    """The tree whose last merge is the first split, and so on down."""
    edges = [(step.parts[0][0], step.parts[1][0], step.height) for step in steps]
    return Edges.of(reversed(edges)).to_tree(names, tolerance)
