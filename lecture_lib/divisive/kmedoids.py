"""k-medoids by PAM: choose k rows as centres, then swap them for others while that helps.

First comes the textbook version, and then a faster one that keeps running sums.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.checks import check_count, check_memory
from lecture_lib.core.labels import renumbered
from lecture_lib.core.pairwise import CACHED_ENTRIES, slices
from lecture_lib.core.points import as_data
from lecture_lib.core.tables import ShownAsTable, Table
from lecture_lib.core.tolerance import first_largest, with_tolerance

Trial = tuple[list[int], float]  # Some medoids, and their cost.

MAX_TEXTBOOK_ROWS = 100
NEVER = 1e300  # The cost of a row that is a medoid already.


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
    method = pam if k == 1 or len(data) <= MAX_TEXTBOOK_ROWS else running_pam
    medoids = method(D, k, len(data) * data.tolerance)
    least = D[medoids].min(axis=0)
    is_nearest = D[medoids] <= with_tolerance(least, data.tolerance)
    nearest = np.array(medoids)[is_nearest.argmax(axis=0)]
    nearest[medoids] = medoids  # Two medoids may be equal points; each keeps a cluster.
    in_order = np.array(list(dict.fromkeys(nearest.tolist())))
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
    others = np.delete(np.arange(len(D)), medoids)
    so_far = D[medoids].min(axis=0, initial=np.inf)
    costs = np.minimum(D[others], so_far).sum(axis=1)
    best = first_largest(-costs, tolerance)
    return sorted([*medoids, int(others[best])]), float(costs[best])


def running_pam(D: Floats, k: int, tolerance: float) -> list[int]:
    """The medoids of `pam`, for k of 2 or more. Each round of swaps takes at most O(n²) time.

    When row j replaces a medoid, every row goes to j if that is nearer than its own medoid. The
    rows of the replaced medoid compare j with their second nearest medoid instead. So two sums
    for each cluster give the cost of every swap.
    """
    medoids = _greedy_medoids(D, k, tolerance)
    if_kept, if_replaced = CappedSums(D, k), CappedSums(D, k)
    labels, least, second = _nearest_two(D[medoids])
    while True:
        kept = if_kept.update(labels, least)
        costs = kept.sum(axis=0) - kept + if_replaced.update(labels, second)
        costs[:, medoids] = NEVER
        lowest = costs.min(axis=1)
        in_order = np.argsort(medoids)
        out = in_order[first_largest(-lowest[in_order], tolerance)]
        new = first_largest(-costs[out], tolerance)
        if with_tolerance(costs[out, new], tolerance) >= least.sum():
            return sorted(medoids)
        rows = np.flatnonzero(np.minimum(D[medoids[out]], D[new]) <= second)
        medoids[out] = new
        labels[rows], least[rows], second[rows] = _nearest_two(D[medoids][:, rows])


def _greedy_medoids(D: Floats, k: int, tolerance: float) -> list[int]:
    """k rows, each the one that leaves the least cost together with those before it."""
    medoids = [first_largest(-D.sum(axis=1), tolerance)]
    least, sums, one_cluster = D[medoids[0]], CappedSums(D, 1), np.zeros(len(D), dtype=int)
    while len(medoids) < k:
        costs = sums.update(one_cluster, least)[0].copy()
        costs[medoids] = NEVER
        medoids.append(first_largest(-costs, tolerance))
        least = np.minimum(least, D[medoids[-1]])
    return medoids


def _nearest_two(distances: Floats) -> tuple[Ints, Floats, Floats]:
    """For each column: the place of its least value, that value, and the second least."""
    least, second = np.partition(distances, 1, axis=0)[:2]
    return distances.argmin(axis=0), least, second


class CappedSums:
    """For each cluster c and row j, the sum of min(D[i, j], caps[i]) over the rows i in c."""

    def __init__(self, D: Floats, k: int) -> None:
        self.D, self.sums, self.largest = D, np.zeros((k, len(D))), np.zeros((k, len(D)))
        self.labels, self.caps = np.zeros(len(D), dtype=int), np.zeros(len(D))

    def update(self, labels: Ints, caps: Floats) -> Floats:
        """The (k, n) sums for new labels and caps. Few rows are read if few have changed."""
        changed = np.flatnonzero((labels != self.labels) | (caps != self.caps))
        for c in np.union1d(labels[changed], self.labels[changed]):
            old, new = changed[self.labels[changed] == c], changed[labels[changed] == c]
            rows = np.flatnonzero(labels == c)
            if len(old) + len(new) < len(rows):
                self.sums[c] += self._total(new, caps) - self._total(old, self.caps)
                self.largest[c] = np.maximum(self.largest[c], self.sums[c])
                # Subtraction loses digits, so sums that have shrunk a lot are added up afresh.
                if (self.sums[c] >= self.largest[c] / 64).all():
                    continue
            self.sums[c] = self.largest[c] = self._total(rows, caps)
        self.labels, self.caps = labels.copy(), caps.copy()
        return self.sums

    def _total(self, rows: Ints, caps: Floats) -> Floats:
        total = np.zeros(len(self.D))
        for some in slices(len(rows), CACHED_ENTRIES // len(self.D)):
            block = self.D[rows[some]]
            total += np.minimum(block, caps[rows[some], None], out=block).sum(axis=0)
        return total
