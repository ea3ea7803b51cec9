"""Distance matrices. Assignments use these and not SciPy's, which may not be installed."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib.core.pairwise import cdist


def euclidean(points: ArrayLike) -> np.ndarray:
    """The (n, n) Euclidean distances between the rows of an (n, d) array."""
    X = np.asarray(points, dtype=float)
    return cdist(X, X)


def city_block(points: ArrayLike) -> np.ndarray:
    """The (n, n) city-block distances between the rows of an (n, d) array."""
    X = np.asarray(points, dtype=float)
    # Assignments call this as they load, and `cdist` would make every command import SciPy.
    return sum((np.abs(column[:, None] - column) for column in X.T), np.zeros((len(X), len(X))))


def on_a_line(*places: float) -> np.ndarray:
    """The distances between points at these places on a line."""
    return city_block([[place] for place in places])


def condensed(D: np.ndarray) -> np.ndarray:
    """The entries above the diagonal, row by row: the inverse of the library's `square_matrix`."""
    return D[~np.tri(len(D), dtype=bool)]
