"""Could these distances be straight lines between points, in any number of dimensions?"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from lecture_lib.core.arrays import Floats
from lecture_lib.core.checks import check_memory
from lecture_lib.core.points import Data, Points, as_data
from lecture_lib.core.tolerance import RELATIVE_ERROR
from lecture_lib.divisive.mst import mst_divisive


class NegativeSquare(NamedTuple):
    """Weights w, one per row and adding up to 0, for which -wᵀD²w / 2 is negative.

    If the rows were points, that `value` would be the squared length of their weighted sum.
    """

    weights: Floats
    value: float


def euclidean_counterexample(data: Any, *, metric: str = "euclidean") -> NegativeSquare | None:
    """Proof that no points have these distances, or None if some do.

    The value is the lowest eigenvalue of the double-centred matrix -D²/2, and the weights are its
    eigenvector. Distances that were rounded for print often fail by a little.

    >>> square = [[0, 0], [1, 0], [1, 1], [0, 1]]
    >>> weights, value = euclidean_counterexample(square, metric="cityblock")
    >>> weights.round(9).tolist(), round(value, 9)
    ([0.5, -0.5, 0.5, -0.5], -1.0)
    """
    data = as_data(data, metric)
    if isinstance(data, Points) and data.euclidean:
        return None
    check_memory(len(data), matrices=7)
    for rows in _groups_by_scale(data):
        D = data.between(rows, rows)
        w = _lowest_direction(D)
        value = -w @ D**2 @ w / 2
        if value < -np.abs(w) @ (D * (RELATIVE_ERROR * D + data.tolerance)) @ np.abs(w):
            weights = np.zeros(len(data))
            weights[rows] = w
            return NegativeSquare(weights, float(value))
    return None


def _lowest_direction(D: Floats) -> Floats:
    """The double-centred matrix's lowest eigenvector, with its first real weight positive."""
    products = -(D**2) / 2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    w = np.linalg.eigh(products).eigenvectors[:, 0]
    w -= w.mean()
    w -= w.mean()  # The first pass leaves only rounding if the eigenvector was constant.
    return w * np.sign(w[np.argmax(np.abs(w) > 1e-6)])


def _groups_by_scale(data: Data) -> Iterator[list[int]]:
    """All rows, and then each group that is so tight that rounding in the whole could hide it."""
    yield list(range(len(data)))
    tree = mst_divisive(data)
    scale = {2 * tree.n - 2: tree.heights.max(initial=0)}
    for node, (a, b, height, size) in reversed(list(enumerate(tree.merges, start=tree.n))):
        if size > 2 and 100 * height < scale[node]:
            scale[node] = height
            yield sorted(tree.leaves(node))
        scale[a] = scale[b] = scale[node]
