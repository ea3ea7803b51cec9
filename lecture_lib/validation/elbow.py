"""The elbow method: the k beyond which more clusters remove little SSE."""

from typing import Any

import numpy as np

from lecture_lib.core.arrays import Floats
from lecture_lib.core.checks import check_count, finite_numbers
from lecture_lib.core.points import as_euclidean_points
from lecture_lib.core.tolerance import RELATIVE_ERROR, first_largest
from lecture_lib.core.tree import Tree, check_fit
from lecture_lib.hierarchy.sse import within_sse


def sse_curve(points: Any, tree: Tree, most: int = 10) -> Floats:
    """The SSE within the clusters of each cut, for k from 1 to `most`, or to n if that is less.

    >>> from lecture_lib import agglomerate
    >>> line = [0, 2, 10, 12]
    >>> sse_curve(line, agglomerate(line, "ward")).tolist()
    [104.0, 4.0, 2.0, 0.0]
    """
    points = as_euclidean_points(points)
    check_fit(tree, points)
    check_count("most", most, 1)
    return np.array([within_sse(points, tree.cut(k=k)) for k in range(1, min(most, tree.n) + 1)])


def elbow(curve: Any) -> int:
    """The first k at which a curve for k = 1, 2, ... lies farthest below the line joining its ends.

    It is a suggestion, and it depends on how far the curve goes. A straight curve gives 1.

    >>> elbow([104, 4, 2, 0])
    2
    """
    values = finite_numbers(curve, "the curve")
    if values.ndim != 1 or len(values) < 3:
        raise ValueError("the curve must be a flat list of 3 or more values, as sse_curve returns")
    chord = np.linspace(values[0], values[-1], len(values))
    return 1 + first_largest(chord - values, RELATIVE_ERROR * np.abs(values).max())
