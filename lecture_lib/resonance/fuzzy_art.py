"""Fuzzy ART (Carpenter, Grossberg and Rosen, 1991), with complement coding."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.checks import as_length, finite_numbers
from lecture_lib.core.points import as_points
from lecture_lib.core.tables import ShownAsTable, Table
from lecture_lib.resonance.batches import learn_in_batches
from lecture_lib.resonance.network import Network

MAX_TEXTBOOK_ROWS = 100


@dataclass(frozen=True, repr=False, eq=False)
class Categories(ShownAsTable):
    """The category that each row joined when it arrived, and the categories' final boxes.

    `low` and `high` hold the (k, d) opposite corners of the boxes, in the units of the points.
    """

    labels: Ints
    low: Floats
    high: Floats

    @property
    def n_clusters(self) -> int:
        """The number of categories."""
        return len(self.low)

    def table(self) -> Table:
        corners = [
            [", ".join(f"{round(x, 10) + 0:.6g}" for x in corner) for corner in side]
            for side in (self.low, self.high)
        ]
        rows = list(zip(range(self.n_clusters), np.bincount(self.labels), *corners, strict=True))
        return Table("Fuzzy ART", ["category", "points", "from", "to"], rows)


def fuzzy_art(
    points: Any, vigilance: float, *, alpha: float = 0.001, beta: float = 1.0, bounds: Any = None
) -> Categories:
    """The categories after one pass over the rows, in their order. It takes O(nkd) time.

    A row joins the category with the highest choice value among those that pass the vigilance
    test, and starts a new category if none passes. Ties go to the oldest category. `vigilance`
    lies from 0 to 1, `alpha` is the choice parameter and `beta` is the learning rate.

    Each column is first scaled to lie from 0 to 1. `bounds` gives the values that become 0 and 1,
    as two numbers or as two lists with one number for each column. By default they are the
    column's least and greatest value, and a constant column becomes 0.

    >>> fuzzy_art([1, 2, 9, 4, 7], vigilance=0.75, bounds=(0, 10))
    Fuzzy ART
    category  points  from  to
           0       2     1   2
           1       2     7   9
           2       1     4   4
    """
    points = as_points(points)
    if not points.euclidean:
        raise ValueError(
            "Fuzzy ART has its own measure of a match, so it takes points with the default "
            f"Euclidean metric, not {points.metric}"
        )
    vigilance, alpha, beta = _checked_parameters(vigilance, alpha, beta)
    origin, span = _scale(points.coordinates, bounds)
    X = (points.coordinates - origin) / span
    inputs = np.hstack([X, 1 - X])
    network = Network(inputs.shape, vigilance, alpha, beta, 2 * points.tolerance / span.min())
    if len(X) <= MAX_TEXTBOOK_ROWS:
        labels = np.array([network.learn(x) for x in inputs])
    else:
        labels = np.array(learn_in_batches(network, inputs))
    low, complement_of_high = np.hsplit(network.weights[: network.k], 2)
    return Categories(labels, origin + span * low, origin + span * (1 - complement_of_high))


def _checked_parameters(vigilance: Any, alpha: Any, beta: Any) -> tuple[float, float, float]:
    vigilance = as_length("vigilance", vigilance)
    alpha, beta = as_length("alpha", alpha), as_length("beta", beta)
    if vigilance > 1:
        raise ValueError(f"vigilance must lie from 0 to 1, not {vigilance:g}")
    if alpha == 0:
        raise ValueError("alpha must be above 0")
    if not 0 < beta <= 1:
        raise ValueError(f"beta must be above 0 and at most 1, not {beta:g}")
    return vigilance, alpha, beta


def _scale(X: Floats, bounds: Any) -> tuple[Floats, Floats]:
    """For each column, the value that becomes 0, and the length that becomes 1."""
    if bounds is None:
        span = np.ptp(X, axis=0)
        return X.min(axis=0), np.where(span > 0, span, 1)
    limits = finite_numbers(bounds, "bounds")
    if limits.shape not in ((2,), (2, X.shape[1])) or np.any(limits[0] >= limits[1]):
        raise ValueError(
            "bounds must be (low, high), with low below high: two numbers, "
            "or two lists with one number for each column"
        )
    low, high = limits.reshape(2, -1)
    if (outside := (low > X) | (high < X)).any():
        row, column = np.argwhere(outside)[0]
        raise ValueError(
            f"row {row} of the points holds {X[row, column]:g} in column {column}, "
            "which is outside the bounds"
        )
    return low, high - low
