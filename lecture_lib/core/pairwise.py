"""Distances between the rows of plain arrays, measured directly: by SciPy wherever it can."""

import math
from collections.abc import Iterator
from typing import Literal

import numpy as np

from lecture_lib.core.arrays import Array, Floats, namespace
from lecture_lib.core.optional import optional_module

Name = Literal["euclidean", "sqeuclidean", "cityblock", "chebyshev", "hamming"]

CACHED_ENTRIES = 2**16  # An array of this size stays in the processor's cache.
DEVICE_ENTRIES = 2**24  # A GPU needs far larger arrays to keep busy.


def cdist(U: Array, V: Array, metric: Name = "euclidean") -> Array:
    """The (len(U), len(V)) distances from the rows of U to the rows of V, on their device.

    As in SciPy, "hamming" is the share of the columns that differ.

    >>> cdist(np.array([[0, 0]]), np.array([[3, 4], [0, 1]])).tolist()
    [[5.0, 1.0]]
    """
    if namespace(U) is np:
        if distance := optional_module("scipy.spatial.distance"):
            return distance.cdist(U, V, metric)
        U, V = np.asarray(U, dtype=float), np.asarray(V, dtype=float)
    return cdist_by_columns(U, V, metric)


def cdist_by_columns(U: Array, V: Array, metric: Name = "euclidean") -> Array:
    """`cdist` of floats, without SciPy. It adds in SciPy's order, so that it rounds as SciPy does.

    >>> cdist_by_columns(np.zeros((1, 2)), np.array([[3.0, 4.0]]), "cityblock").tolist()
    [[7.0]]
    """
    xp = namespace(U)
    totals = xp.zeros((U.shape[0], V.shape[0]), dtype=U.dtype, device=U.device)
    for differences in differences_by_column(U, V):
        if metric == "chebyshev":
            totals = xp.maximum(totals, xp.abs(differences))
        elif metric == "hamming":
            totals += xp.astype(differences != 0, totals.dtype)
        else:
            totals += xp.abs(differences) if metric == "cityblock" else differences * differences
    if metric == "hamming":
        return totals / U.shape[1]
    return xp.sqrt(totals) if metric == "euclidean" else totals


def differences_by_column(U: Array, V: Array) -> Iterator[Array]:
    """For each column in turn, the (len(U), len(V)) differences between the rows of U and of V."""
    for column in range(U.shape[1]):
        yield U[:, column][:, None] - V[:, column]


def paired_squares(U: Array, V: Array, i: Array, j: Array) -> Array:
    """The squared distance from row i[p] of U to row j[p] of V, for each p, from differences.

    >>> X = np.array([[0.0, 0], [3, 4]])
    >>> paired_squares(X, X, np.array([0, 1]), np.array([1, 1])).tolist()
    [25.0, 0.0]
    """
    xp, count, d = namespace(U), i.shape[0], U.shape[1]
    squares = xp.empty(count, dtype=U.dtype, device=U.device)
    for some in slices(count, (CACHED_ENTRIES if xp is np else DEVICE_ENTRIES) // d):
        differences = xp.take(U, i[some], axis=0)
        differences -= xp.take(V, j[some], axis=0)
        if xp is np:  # This rounds exactly as cdist(U, V) does.
            squares[some] = cdist(np.zeros((1, d)), differences, "sqeuclidean")[0]
        else:
            squares[some] = xp.sum(differences * differences, axis=1)
    return squares


def slices(n: int, step: int) -> list[slice]:
    """The rows from 0 to n, in slices of `step` rows, or of one if `step` is 0.

    >>> slices(5, 3)
    [slice(0, 3, None), slice(3, 5, None)]
    """
    step = max(1, step)
    return [slice(start, min(start + step, n)) for start in range(0, n, step)]


def side_of_triangle(entries: int) -> int:
    """The largest n for which n rows make no more pairs than `entries`."""
    return (1 + math.isqrt(1 + 8 * entries)) // 2


def square_matrix(triangle: Floats) -> Floats:
    """The symmetric matrix with 0 on its diagonal and this upper triangle, read row by row.

    >>> square_matrix(np.array([1.0, 5.0, 4.0])).tolist()
    [[0.0, 1.0, 5.0], [1.0, 0.0, 4.0], [5.0, 4.0, 0.0]]
    """
    # For a small matrix, importing SciPy would take far longer than the work.
    if len(triangle) > 1000 and (distance := optional_module("scipy.spatial.distance")):
        return distance.squareform(triangle)
    n = side_of_triangle(len(triangle))
    matrix = np.zeros((n, n), dtype=np.asarray(triangle).dtype)
    matrix[np.triu_indices(n, 1)] = triangle
    return matrix + matrix.T
