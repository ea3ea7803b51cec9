"""Three measures of how wide a cluster is, by which to pick the next one to split."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lecture_lib.core.points import Data, as_data, as_euclidean_points, blocks
from lecture_lib.divisive.ball import enclosing_radius
from lecture_lib.hierarchy.clusters import as_cluster
from lecture_lib.hierarchy.sse import sse


def diameter(data: Any, rows: Sequence[int] | None = None, *, metric: str = "euclidean") -> float:
    """The longest distance between two of some rows (by default all).

    >>> diameter([0, 2, 10], [0, 1])
    2.0
    """
    cluster = _some(as_data(data, metric), rows)
    return float(max(block.max() for _, block in blocks(cluster, np.arange(len(cluster)))))


def radius(points: Any, rows: Sequence[int] | None = None) -> float:
    """The radius of the smallest ball around some rows (by default all).

    Its centre need not be their mean, and its radius can exceed half their diameter.

    >>> round(radius([0, 2, 10]), 9)
    5.0
    """
    return enclosing_radius(_some(as_euclidean_points(points), rows).coordinates)


def _some(data: Any, rows: Sequence[int] | None) -> Any:
    return data if rows is None else data.take(as_cluster(rows, len(data), "rows").rows)


MEASURES: dict[str, Callable[[Data], float]] = {"diameter": diameter, "radius": radius, "sse": sse}
