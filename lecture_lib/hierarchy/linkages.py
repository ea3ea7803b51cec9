"""The seven linkages, each as a definition and as a row of the Lance-Williams table."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Floats
from lecture_lib.core.checks import check_choice, check_count
from lecture_lib.core.points import Data, Points
from lecture_lib.core.tables import Table
from lecture_lib.core.tolerance import Lengths
from lecture_lib.hierarchy.clusters import Cluster


def single(data: Data, a: Cluster, b: Cluster) -> float:
    """The shortest distance from a point of a to a point of b."""
    return data.between(a.rows, b.rows).min()


def complete(data: Data, a: Cluster, b: Cluster) -> float:
    """The longest distance from a point of a to a point of b."""
    return data.between(a.rows, b.rows).max()


def average(data: Data, a: Cluster, b: Cluster) -> float:
    """The mean distance over all pairs of a point of a and a point of b (UPGMA)."""
    return data.between(a.rows, b.rows).mean()


def weighted(data: Data, a: Cluster, b: Cluster) -> float:
    """Like average, but the two halves of every merge count equally (WPGMA)."""
    return float(a.halved_shares @ data.between(a.rows, b.rows) @ b.halved_shares)


def centroid(data: Data, a: Cluster, b: Cluster) -> float:
    """The distance between the two clusters' means."""
    return _between_means(data, a.rows + b.rows, np.r_[a.equal_shares, -b.equal_shares])


def median(data: Data, a: Cluster, b: Cluster) -> float:
    """Like centroid, but a merged cluster's centre is the midpoint of its halves' centres."""
    return _between_means(data, a.rows + b.rows, np.r_[a.halved_shares, -b.halved_shares])


def ward(data: Data, a: Cluster, b: Cluster) -> float:
    """ΔSSE: how much merging a and b adds to the sum of squared errors."""
    return len(a) * len(b) / (len(a) + len(b)) * centroid(data, a, b) ** 2


def _between_means(data: Data, rows: tuple[int, ...], weights: Floats) -> float:
    """The length of the sum of weight * point, for weights that add up to 0."""
    if isinstance(data, Points):
        X = data.coordinates[list(rows)]
        return float(np.linalg.norm(weights @ (X - X[0])))
    squared = -float(weights @ data.between(rows, rows) ** 2 @ weights) / 2
    return max(0.0, squared) ** 0.5


@dataclass(frozen=True)
class Linkage:
    """A way to measure how far apart two clusters are.

    `coefficients(a, b, k)` gives (alpha_a, alpha_b, beta, gamma) from the sizes of the two
    merging clusters and of the others. gamma is 0, except in single and complete linkage.
    """

    definition: Callable[[Data, Cluster, Cluster], float]
    coefficients: Callable[[Any, Any, Any], tuple[Any, Any, Any, float]]
    needs_euclidean: bool = False
    updates_squares: bool = False
    measures_sse: bool = False

    @property
    def name(self) -> str:
        return self.definition.__name__

    @property
    def can_invert(self) -> bool:
        """Whether a merge can lie below an earlier one, as under the linkages between centres."""
        return self.definition in (centroid, median)

    @property
    def quantity(self) -> str:
        """What the proximity matrix holds."""
        return "ΔSSE" if self.measures_sse else "distance"

    def proximities(self, distances: Lengths) -> Lengths:
        """The matrix to start from. Merging two points adds half their squared distance to SSE."""
        return distances**2 / 2 if self.measures_sse else distances

    def heights(self, proximities: Floats) -> Floats:
        """Matrix entries as heights in the tree. Ward's ΔSSE becomes sqrt(2 ΔSSE)."""
        return np.sqrt(2 * proximities.clip(min=0)) if self.measures_sse else proximities

    def height(self, proximity: float) -> float:
        """One matrix entry as a height in the tree."""
        return math.sqrt(2 * max(0.0, proximity)) if self.measures_sse else float(proximity)

    def update(
        self,
        to_a: Floats,
        to_b: Floats,
        a_to_b: float,
        size_a: float,
        size_b: float,
        sizes: Any,
    ) -> Floats:
        """Lance-Williams: the merged cluster's row, from the rows of its halves a and b."""
        alpha_a, alpha_b, beta, gamma = self.coefficients(size_a, size_b, sizes)
        if gamma != 0:  # The mean ± half the difference is the larger or the smaller.
            return np.maximum(to_a, to_b) if gamma > 0 else np.minimum(to_a, to_b)
        if self.updates_squares:
            to_a, to_b, a_to_b = to_a**2, to_b**2, a_to_b**2
        row = alpha_a * to_a + alpha_b * to_b
        if self.needs_euclidean:  # beta is 0 in the others.
            row += beta * a_to_b
        return np.sqrt(np.maximum(row, 0)) if self.updates_squares else row


LINKAGES = {
    linkage.name: linkage
    for linkage in (
        Linkage(single, lambda a, b, k: (1 / 2, 1 / 2, 0, -1 / 2)),
        Linkage(complete, lambda a, b, k: (1 / 2, 1 / 2, 0, 1 / 2)),
        Linkage(average, lambda a, b, k: (a / (a + b), b / (a + b), 0, 0)),
        Linkage(weighted, lambda a, b, k: (1 / 2, 1 / 2, 0, 0)),
        Linkage(
            centroid,
            lambda a, b, k: (a / (a + b), b / (a + b), -a * b / (a + b) ** 2, 0),
            needs_euclidean=True,
            updates_squares=True,
        ),
        Linkage(
            median,
            lambda a, b, k: (1 / 2, 1 / 2, -1 / 4, 0),
            needs_euclidean=True,
            updates_squares=True,
        ),
        Linkage(
            ward,
            lambda a, b, k: ((a + k) / (a + b + k), (b + k) / (a + b + k), -k / (a + b + k), 0),
            needs_euclidean=True,
            measures_sse=True,
        ),
    )
}


def lance_williams(size_a: int, size_b: int, size_k: int) -> Table:
    """Every linkage's coefficients, when clusters a and b merge and k is any other cluster.

    The new entry is α_a d(a, k) + α_b d(b, k) + β d(a, b) + γ abs(d(a, k) - d(b, k)).

    >>> lance_williams(1, 3, 4)
    Lance-Williams coefficients for sizes 1, 3 and 4
     linkage    α_a    α_b        β     γ        applied to
      single    0.5    0.5        0  -0.5          distance
    complete    0.5    0.5        0   0.5          distance
     average   0.25   0.75        0     0          distance
    weighted    0.5    0.5        0     0          distance
    centroid   0.25   0.75  -0.1875     0  squared distance
      median    0.5    0.5    -0.25     0  squared distance
        ward  0.625  0.875     -0.5     0              ΔSSE
    """
    for name, size in (("size_a", size_a), ("size_b", size_b), ("size_k", size_k)):
        check_count(name, size, 1)
    rows = [
        [name, *rule.coefficients(size_a, size_b, size_k)]
        + ["squared distance" if rule.updates_squares else rule.quantity]
        for name, rule in LINKAGES.items()
    ]
    caption = f"Lance-Williams coefficients for sizes {size_a}, {size_b} and {size_k}"
    return Table(caption, ["linkage", "α_a", "α_b", "β", "γ", "applied to"], rows)


def linkage_for(data: Data, name: str) -> Linkage:
    """The named linkage, if it makes sense on these data."""
    check_choice("linkage", name, LINKAGES)
    if LINKAGES[name].needs_euclidean and not data.euclidean:
        raise ValueError(
            f"{name.capitalize()} linkage needs Euclidean distances: pass points with the "
            "Euclidean metric, or Distances(matrix, euclidean=True) if the matrix came from some"
        )
    return LINKAGES[name]
