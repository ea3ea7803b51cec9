"""k-medoids by PAM: choose k rows as centres, then swap them for others while that helps."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.checks import check_count, check_memory
from lecture_lib.core.labels import renumbered
from lecture_lib.core.points import as_data
from lecture_lib.core.tables import ShownAsTable, Table
from lecture_lib.core.tolerance import first_largest, with_tolerance

Trial = tuple[list[int], float]  # Some medoids, and their cost.


@dataclass(frozen=True, repr=False, eq=False)
class KMedoids(ShownAsTable):
    """One label per row, the row that is each cluster's medoid, and the total distance to them."""

    labels: Ints
    medoids: Ints
    cost: float
    names: tuple[str, ...]

    def table(self) -> Table:
        sizes = np.bincount(self.labels)
        rows = [[label, sizes[label], self.names[row]] for label, row in enumerate(self.medoids)]
        return Table(f"k-medoids with cost {self.cost:.6g}", ["cluster", "points", "medoid"], rows)


def kmedoids(data: Any, k: int, *, metric: str = "euclidean") -> KMedoids:
    """Exactly k clusters around k of the rows, such that no single swap lowers the cost.

    That is a local optimum. The cost adds each row's distance, not squared, to its nearest
    medoid. Ties go to the earlier row, and clusters are numbered in order of first appearance.

    >>> kmedoids([0, 1, 5, 20, 22, 23], k=2)
    k-medoids with cost 8
    cluster  points  medoid
          0       3       1
          1       3       4
    """
    data = as_data(data, metric)
    check_count("k", k, 1, len(data))
    check_memory(len(data), matrices=3)
    D = data.matrix
    medoids = pam(D, k, len(data) * data.tolerance)
    least = D[medoids].min(axis=0)
    is_nearest = D[medoids] <= with_tolerance(least, data.tolerance)
    nearest = np.array(medoids)[is_nearest.argmax(axis=0)]
    nearest[medoids] = medoids  # Two medoids may be equal points; each keeps a cluster.
    in_order = np.array(list(dict.fromkeys(nearest)))
    return KMedoids(renumbered(nearest), in_order, float(least.sum()), data.names)


def pam(D: Floats, k: int, tolerance: float) -> list[int]:
    """The rows of k medoids. Each round of swaps takes O(kn²) time."""
    medoids: list[int] = []
    while len(medoids) < k:
        medoids, cost = with_best_row(D, medoids, tolerance)
    while True:
        one_out = [[m for m in medoids if m != out] for out in medoids]
        swaps = [with_best_row(D, rest, tolerance) for rest in one_out]
        costs = np.array([after for _, after in swaps])
        best, new_cost = swaps[first_largest(-costs, tolerance)]
        if with_tolerance(new_cost, tolerance) >= cost:
            return medoids
        medoids, cost = best, new_cost


def with_best_row(D: Floats, medoids: list[int], tolerance: float) -> Trial:
    """The medoids and one more, the row that leaves the least cost; and that cost."""
    others = np.setdiff1d(np.arange(len(D)), medoids)
    so_far = D[medoids].min(axis=0, initial=np.inf)
    costs = np.minimum(D[others], so_far).sum(axis=1)
    best = first_largest(-costs, tolerance)
    return sorted([*medoids, int(others[best])]), float(costs[best])
