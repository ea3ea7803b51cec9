"""DBSCAN's core, border and noise points."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from lecture_lib.core.checks import check_count
from lecture_lib.core.points import as_points
from lecture_lib.density.dbscan import dbscan
from lecture_lib.plot.look import GREY, colour_of
from lecture_lib.plot.scatter import clusters


def point_kinds(
    points: Any, eps: float, min_pts: int, *, around: Iterable[int] = (), ax: Axes | None = None
) -> Axes:
    """Draw DBSCAN's clusters with core points filled, border points hollow and noise as crosses.

    Each row in `around` gets a circle of radius eps.

    >>> ax = point_kinds([(0, 0), (1, 0), (2, 0), (5, 3)], eps=1, min_pts=3, around=[1])
    >>> ax.patches[0].radius
    1.0
    """
    points = as_points(points)
    found = dbscan(points, eps, min_pts)
    earlier = 0 if ax is None else len(ax.collections)
    ax = clusters(points, found.labels, ax=ax)
    for label in range(found.n_clusters):
        colour, core = colour_of(label), found.core[found.labels == label]
        fills = np.where(core, colour, "none").tolist()
        ax.collections[earlier + label].set(facecolor=fills, edgecolor=colour, linewidth=1)
    for row in around:
        check_count("a row in around", row, 0, len(points) - 1)
        x, y = np.append(points.coordinates[row], 0)[:2]
        ax.add_patch(Circle((x, y), eps, fill=False, color=GREY, linestyle="--"))
        ax.set_aspect("equal", adjustable="datalim")
    ax.autoscale_view()
    return ax
