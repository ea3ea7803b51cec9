"""Points in the plane, by cluster or by DBSCAN's kinds of point."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from lecture_lib.core.arrays import Floats
from lecture_lib.core.checks import check_count
from lecture_lib.core.labels import NOISE
from lecture_lib.core.points import as_points
from lecture_lib.density.dbscan import dbscan
from lecture_lib.plot.style import GREY, axes_or_new, colour_of, marker_of

MAX_NAMED = 15


def clusters(points: Any, labels: Any = None, *, ax: Axes | None = None) -> Axes:
    """Draw points with a colour and a shape for each label, and noise (-1) as grey crosses.

    The points have one or two columns, drawn to one scale. Up to 15 points show their names.
    Labels that are text get a legend.

    >>> len(clusters([(0, 0), (1, 0), (5, 3)], [0, 0, -1]).collections)
    2
    """
    points = as_points(points)
    n, d = points.coordinates.shape
    if d > 2:
        raise ValueError(f"the points have {d} columns; choose two to draw")
    labels = _one_label_each(labels, n)
    xy = np.pad(points.coordinates, [(0, 0), (0, 2 - d)])
    ax = axes_or_new(ax, size=(5.5, 3.4 if d == 2 else 1.4))
    size = float(np.clip(3500 / n, 3, 50))

    noise = labels == NOISE
    groups = []
    for number, label in enumerate(np.unique(labels[~noise])):
        x, y = xy[labels == label].T
        colour, marker = colour_of(number), marker_of(number)
        groups.append(ax.scatter(x, y, size, colour, marker=marker, lw=0.4, label=str(label)))
    if noise.any():
        x, y = xy[noise].T
        ax.scatter(x, y, size + 3, GREY, marker="x", lw=0.7, label="noise")
    if labels.dtype.kind == "U":
        legend = ax.legend(groups, np.unique(labels), markerscale=(40 / size) ** 0.5)
        for text in legend.get_texts():
            text.set_parse_math(False)
    if n <= MAX_NAMED:
        _name_points(ax, xy, points.names)

    ax.set_xlabel("x")
    if d == 2:
        ax.set(ylabel="y", aspect="equal", adjustable="datalim")
    else:
        ax.set_yticks([])
        ax.spines["left"].set_visible(False)
    return ax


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
    # `clusters` adds one collection for each cluster, after any that the axes hold already.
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


def _name_points(ax: Axes, xy: Floats, names: Sequence[str]) -> None:
    """Write each name above its point, and widen the axes to leave room."""
    for name, (x, y) in zip(names, xy, strict=True):
        ax.annotate(name, (x, y), (-3, 5), textcoords="offset points", ha="right", parse_math=False)
    room = 0.08 * np.ptp(xy, axis=0).max()
    ax.update_datalim([xy.min(axis=0) - room, xy.max(axis=0) + room])


def _one_label_each(labels: Any, n: int) -> np.ndarray:
    """Labels as an array of n numbers or n strings."""
    array = np.zeros(n, dtype=int) if labels is None else np.asarray(labels)
    if array.shape != (n,):
        raise ValueError(f"labels must hold one entry for each of the {n} points")
    if array.dtype.kind not in "biuf":
        return array.astype(str)
    if np.isnan(array).any():
        raise ValueError(f"row {np.isnan(array).argmax()} of labels is nan; mark noise with -1")
    return array
