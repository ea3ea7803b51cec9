"""OPTICS: one walk through the points that shows DBSCAN's clusters for every eps at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.checks import as_length
from lecture_lib.core.labels import NOISE
from lecture_lib.core.points import Data, as_data
from lecture_lib.core.progress import tracked
from lecture_lib.core.tables import ShownAsTable, Table
from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.density.kdist import k_dist
from lecture_lib.spatial.spanning import prim


@dataclass(frozen=True, repr=False, eq=False)
class Optics(ShownAsTable):
    """The rows in the `order` visited. The reachability plot is ``reachability[order]``.

    The other arrays are in row order. The first row has reachability inf and predecessor -1.
    """

    data: Data
    order: Ints
    reachability: Floats
    predecessors: Ints
    core_distances: Floats

    def cut(self, eps: float) -> Ints:
        """One label per row: the valleys of the plot below eps, from left to right.

        Core points are grouped as by `dbscan`. A border point that was visited before any
        core point of its cluster is left as noise.
        """
        limit = with_tolerance(as_length("eps", eps), self.data.tolerance)
        jump, core = self.reachability > limit, self.core_distances <= limit
        labels = np.empty_like(self.order)
        labels[self.order] = np.cumsum((jump & core)[self.order]) - 1
        return np.where(jump & ~core, NOISE, labels)

    def table(self) -> Table:
        rows = [
            [self.data.names[row], self.reachability[row], self.core_distances[row]]
            for row in self.order
        ]
        return Table("OPTICS order", ["point", "reachability", "core distance"], rows)


def optics(data: Any, min_pts: int, *, metric: str = "euclidean") -> Optics:
    """From row 0, always visit the point that is easiest to reach; in a tie, the lowest row.

    To reach q from p costs their distance, or p's core distance if that is larger.
    A core distance is a `k_dist`, so min_pts counts the point itself.

    >>> optics([0, 10, 1, 12], min_pts=2)
    OPTICS order
    point  reachability  core distance
        0           inf              1
        2             1              1
        1             9              2
        3             2              2
    """
    data = as_data(data, metric)
    core = k_dist(data, min_pts)
    order, reachability, predecessors = [0], np.full(len(data), np.inf), np.full(len(data), -1)
    visits = prim(
        len(data),
        lengths=lambda p, others: np.maximum(core[p], data.between([p], others)[0]),
        tie_limit=lambda cost: with_tolerance(cost, data.tolerance),
    )
    for p, q, cost in tracked(visits, "Points visited", len(data) - 1):
        order.append(q)
        reachability[q], predecessors[q] = cost, p
    return Optics(data, np.array(order), reachability, predecessors, core)
