"""Small distance matrices, without SciPy: it may not be installed, and it is slow to import."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib.core.pairwise import cdist_by_columns


def euclidean(points: ArrayLike) -> np.ndarray:
    """The (n, n) Euclidean distances between the rows of an (n, d) array."""
    X = np.asarray(points, dtype=float)
    return cdist_by_columns(X, X)


def city_block(points: ArrayLike) -> np.ndarray:
    """The (n, n) city-block distances between the rows of an (n, d) array."""
    X = np.asarray(points, dtype=float)
    return cdist_by_columns(X, X, "cityblock")


def on_a_line(*places: float) -> np.ndarray:
    """The distances between points at these places on a line."""
    return city_block([[place] for place in places])


def condensed(D: np.ndarray) -> np.ndarray:
    """The entries above the diagonal, row by row: the inverse of the library's `square_matrix`."""
    return D[~np.tri(len(D), dtype=bool)]
