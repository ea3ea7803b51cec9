"""The five ways to measure the distance between two points."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from lecture_lib.core.arrays import Bools, Floats
from lecture_lib.core.checks import SMALLEST, check_scale
from lecture_lib.core.pairwise import cdist
from lecture_lib.core.tolerance import RELATIVE_ERROR, tolerance_of

EARTH_RADIUS = 6371.0  # km
ANGLE_ERROR = 1e-15  # The angle by which rounding can turn a unit vector.


class Embedding(NamedTuple):
    """The vectors that a metric compares, and how far off their distances can be."""

    vectors: Floats
    tolerance: float


def as_given(X: Floats) -> Embedding:
    """The points as they are, unless some differ only in values too small to be squared."""
    tiny = (X != 0) & (np.abs(X) < SMALLEST)
    if tiny.any() and len(np.unique(np.where(tiny, 0, X), axis=0)) < len(np.unique(X, axis=0)):
        check_scale(X, "the points", tiny)
    return Embedding(X, tolerance_of(X))


def unit_vectors(X: Floats) -> Embedding:
    """Each row, scaled to length 1."""
    largest = np.abs(X).max(axis=1)
    _refuse(largest == 0, "is all zeros, so it has no direction for cosine distance")
    X = X / largest[:, None]
    return Embedding(X / np.linalg.norm(X, axis=1, keepdims=True), ANGLE_ERROR)


def centred_unit_vectors(X: Floats) -> Embedding:
    """Each row less its mean, scaled to length 1. A row far from 0 loses digits on the way."""
    spread = np.ptp(X, axis=1)
    inexact = np.abs(X).max(axis=1, where=np.round(X) != X, initial=0)
    _refuse(spread <= RELATIVE_ERROR * inexact, "is constant, so it has no correlation distance")
    X = X - X[:, :1]
    vectors = unit_vectors(X - X.mean(axis=1, keepdims=True)).vectors
    typical_loss = float(np.quantile(inexact / spread, 0.5, method="lower"))
    return Embedding(vectors, ANGLE_ERROR * (1 + typical_loss))


def on_globe(X: Floats) -> Embedding:
    """Latitudes and longitudes in degrees, as points of the unit sphere."""
    if X.shape[1] != 2:
        raise ValueError("great-circle distance needs two columns: latitude, then longitude")
    _refuse(np.abs(X[:, 0]) > 90, "has a latitude outside -90 to 90; latitude comes first")
    _refuse((X[:, 1] < -180) | (X[:, 1] > 360), "has a longitude outside -180 to 360")
    north, east = np.radians(X).T
    vectors = np.c_[np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
    return Embedding(vectors, 4 * ANGLE_ERROR * EARTH_RADIUS)


def one_minus_cosine(U: Floats, V: Floats) -> Floats:
    """Cosine distances of unit vectors, as half the squared chord: accurate at small angles."""
    return cdist(U, V, "sqeuclidean") / 2


def kilometres(U: Floats, V: Floats) -> Floats:
    """The length of the arc. This form is accurate for neighbours and for antipodes alike."""
    return 2 * EARTH_RADIUS * np.arctan2(cdist(U, V), cdist(U, -V))


def _refuse(faulty: Bools, fault: str) -> None:
    if faulty.any():
        raise ValueError(f"row {faulty.argmax()} of the points {fault}")


class Metric(NamedTuple):
    """How to turn rows into vectors, and how to measure between vectors.

    `power` is the p of a Minkowski distance, and None for a metric that measures angles.
    """

    embed: Callable[[Floats], Embedding]
    measure: Callable[[Floats, Floats], Floats]
    power: int | None = None


METRICS = {
    "euclidean": Metric(as_given, cdist, power=2),
    "cityblock": Metric(as_given, partial(cdist, metric="cityblock"), power=1),
    "cosine": Metric(unit_vectors, one_minus_cosine),
    "correlation": Metric(centred_unit_vectors, one_minus_cosine),
    "great-circle": Metric(on_globe, kilometres),
}
