"""Figures of hierarchical clustering: the dendrogram, and the proximity matrix around a merge."""

from collections.abc import Collection, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Ellipse, Rectangle

from lecture_lib.core.arrays import Bools, Floats, Ints
from lecture_lib.core.distances import Distances, Similarities
from lecture_lib.core.labels import members
from lecture_lib.core.points import as_data
from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.core.tree import Tree, check_tree
from lecture_lib.hierarchy.steps import MergeStep
from lecture_lib.plot.labels import HeightLabels
from lecture_lib.plot.markers import MAX_SEPARATE, scatter_each, scatter_together
from lecture_lib.plot.style import (
    GREY,
    MAX_TICK_LABELS,
    axes_or_new,
    colour_of,
    draw_level,
    text_colour,
)

UNDONE = -1  # in place of a cluster, for a merge that the cut undoes
MAX_ROWS = 15  # of a matrix that is drawn
MAX_HEIGHT_LABELS = 20
LINE_WIDTH = 1.3
MAX_COVER = 0.2  # the largest share of the axis that a dendrogram's upright lines may cover


def dendrogram(
    tree: Tree,
    *,
    k: int | None = None,
    height: float | None = None,
    label_heights: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw every merge as a bracket at its height. An inversion hangs below its child.

    Give `k` or `height` to show that cut: clusters get their colours and shapes, and undone
    merges are dashed. Ties and inversions can leave no level line that gives k clusters;
    then none is drawn.

    `label_heights` writes each merge's height beside it, for up to the last 20 merges. A label
    that could be read as another merge's gets an arrow. One with no room at all is left out.
    In a large tree the early merges have thinner lines, so that they do not fill a solid block.

    >>> import lecture_lib as ll
    >>> ax = dendrogram(ll.agglomerate([0, 5, 9], "average"), k=2)
    >>> ax.lines[0].get_ydata()
    [5.5, 5.5]
    """
    check_tree(tree)
    labels = None if k is None and height is None else tree.cut(k=k, height=height)
    ax = axes_or_new(ax)
    leaves = tree.leaves()
    corners = _brackets(tree)
    brackets = LineCollection(list(corners), colors=text_colour(), linewidths=_widths(tree, ax))
    ax.add_collection(brackets)

    if labels is not None:
        owners = _cluster_of_each_merge(tree, labels)
        brackets.set_color([GREY if owner == UNDONE else colour_of(owner) for owner in owners])
        brackets.set_linestyle(["--" if owner == UNDONE else "-" for owner in owners] or "-")
        _mark_leaves(ax, labels[leaves])
        level = height if k is None else _cut_height(tree, undone=owners == UNDONE)
        _mark_cut(ax, level)

    if label_heights:
        texts = [_height_text(height) for height in tree.heights[-MAX_HEIGHT_LABELS:]]
        ax.add_artist(HeightLabels(ax, corners, texts))
        ax.set_ymargin(0.15)

    ax.autoscale_view()
    top = max(ax.get_ylim()[1], 1.05 * tree.heights.max(initial=0))  # the axis may be shared
    ax.set(ylim=(0, top), xlim=(-0.6 - tree.n / 100, tree.n * 1.01 - 0.4), ylabel="height")
    _name_leaves(ax, [tree.names[leaf] for leaf in leaves])
    return ax


def _brackets(tree: Tree) -> Floats:
    """The (n-1, 4, 2) corners: from one child to the merge's height, across, and to the other."""
    x = np.argsort(tree.leaves()).tolist()
    y = [0.0] * tree.n
    corners = []
    for a, b, height, _ in tree.merges:
        corners.append([(x[a], y[a]), (x[a], height), (x[b], height), (x[b], y[b])])
        x.append((x[a] + x[b]) / 2)
        y.append(height)
    return np.array(corners)


def _widths(tree: Tree, ax: Axes) -> list[float]:
    """Each bracket's line width, in points. The more clusters share the axis, the thinner it is."""
    axis = 72 * ax.bbox.width / ax.figure.dpi
    widths = [min(LINE_WIDTH, MAX_COVER * axis / clusters) for clusters in range(tree.n, 1, -1)]
    return widths or [LINE_WIDTH]


def _height_text(height: float) -> str:
    """The height exactly, if four digits hold it. Else two decimals, or three digits below 1."""
    if np.isclose(float(f"{height:.4g}"), height, rtol=1e-9, atol=0):
        return _short_number(height)
    return _short_number(round(height, 2)) if height >= 1 else f"{height:.3g}"


def _cluster_of_each_merge(tree: Tree, labels: Ints) -> Ints:
    """For each merge, the cluster that it lies in, or UNDONE."""
    owners = labels.tolist()
    for a, b, _, _ in tree.merges:
        owners.append(owners[a] if owners[a] == owners[b] else UNDONE)
    return np.array(owners[tree.n :], dtype=int)


def _cut_height(tree: Tree, undone: Bools) -> float | None:
    """A height below every undone merge and above all the others, or None if there is none."""
    floor = float(tree.heights[~undone].max(initial=0))
    if not undone.any():
        return 1.1 * floor
    ceiling = float(tree.heights[undone].min())
    return (floor + ceiling) / 2 if ceiling > with_tolerance(floor, tree.tolerance) else None


def _mark_cut(ax: Axes, level: float | None) -> None:
    """Draw the line of the cut, or say that there is none."""
    if level is None:
        ax.set_title("no level cut: undo the dashed merges", loc="right", size="small")
    else:
        draw_level(ax, level, "cut")


def _mark_leaves(ax: Axes, labels: Ints) -> None:
    """Put each cluster's shape under its leaves; in a crowded tree, under the middle one."""
    places = members(labels)
    if len(labels) > MAX_TICK_LABELS:
        places = [x[[len(x) // 2]] for x in places]
    groups = [np.column_stack([x, np.zeros(len(x))]) for x in places]
    scatter = scatter_each if len(groups) <= MAX_SEPARATE else scatter_together
    scatter(ax, groups, plt.rcParams["lines.markersize"] ** 2, zorder=3, clip_on=False)


def _name_leaves(ax: Axes, names: list[str]) -> None:
    """Write the names along the axis or, if they are too many, their number."""
    if len(names) > MAX_TICK_LABELS:
        ax.set_xticks([])
        ax.set_xlabel(f"{len(names):,} points", labelpad=10)
    else:
        crowded = len(names) * max(map(len, names)) > 40
        ax.set_xticks(range(len(names)), names, rotation=90 if crowded else 0, parse_math=False)
        ax.set_xlabel("point")


def matrix(data: object, *, ax: Axes | None = None) -> Axes:
    """Draw the distances or similarities of up to 15 rows as a grid of numbers.

    Given a step of `merge_steps`, draw the matrix after it, with the new entries boxed.

    >>> [text.get_text() for text in matrix([0, 2.5]).texts]
    ['0', '2.5', '2.5', '0']
    """
    if isinstance(data, MergeStep):
        ax = _draw_grid(ax, data.after, data.names_after, bold=data.changed)
        for row, column in data.changed:
            box = Rectangle((column - 0.44, row - 0.44), 0.88, 0.88, linewidth=1.5)
            box.set(edgecolor=colour_of(0), facecolor=(colour_of(0), 0.15))
            ax.add_patch(box)
        return ax
    table = data if isinstance(data, Distances | Similarities) else as_data(data)
    _check_rows(len(table.names))
    return _draw_grid(ax, table.matrix, table.names)


def merge(step: MergeStep, *, axes: Sequence[Axes] | None = None) -> Sequence[Axes]:
    """Draw a step's matrix before and after: the closest pair circled, the new entries boxed.

    One stands above the other, so that they can be read on a phone. `axes` gives two other places.

    >>> import lecture_lib as ll
    >>> [ax.get_title() for ax in merge(ll.merge_steps([0, 5, 9], "single")[0])]
    ['Before: smallest distance is 4', 'After']
    """
    if not isinstance(step, MergeStep):
        raise ValueError("step must be one item of the list that merge_steps returns")
    if axes is None:
        n = min(len(step.before), MAX_ROWS)
        size = (max(3.6, 1 + 0.6 * n), 1.4 + 0.6 * n)
        axes = plt.subplots(2, figsize=size, layout="constrained")[1]
    before, after = axes
    _draw_grid(before, step.before, step.names_before, bold=[(step.i, step.j)])
    before.add_patch(Ellipse((step.j, step.i), 0.9, 0.9, color=colour_of(1), fill=False, lw=2))
    smallest = f"smallest {step.linkage.quantity} is {_short_number(step.proximity)}"
    before.set_title(f"Before: {smallest}", style="italic", pad=10)
    matrix(step, ax=after).set_title("After", style="italic", pad=10)
    after.set(xlim=before.get_xlim(), ylim=before.get_ylim())
    return before, after


def _check_rows(n: int) -> None:
    if n > MAX_ROWS:
        raise ValueError(f"a matrix of {n} rows is too large to read; the most is {MAX_ROWS}")


def _draw_grid(
    ax: Axes | None, values: Floats, names: Sequence[str], bold: Collection[tuple[int, int]] = ()
) -> Axes:
    """Draw a square matrix as numbers, with entry (row, column) at x = column, y = row."""
    n = len(names)
    _check_rows(n)
    ax = axes_or_new(ax, size=(1 + 0.6 * n, 0.6 + 0.4 * n))
    for (row, column), value in np.ndenumerate(values):
        text = ax.text(column, row, _short_number(value), ha="center", va="center")
        text.set_color(GREY if row == column else text_colour())
        text.set_fontweight("bold" if (row, column) in bold else "normal")
    edges = np.arange(n + 1) - 0.5
    ax.hlines(edges, edges[0], edges[-1], color=GREY, linewidth=0.5, clip_on=False)
    ax.vlines(edges, edges[0], edges[-1], color=GREY, linewidth=0.5, clip_on=False)
    crowded = max(map(len, names)) > 8
    ax.set_xticks(range(n), names, rotation=90 if crowded else 0, parse_math=False)
    ax.set_yticks(range(n), names, parse_math=False)
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.set(xlim=(-0.5, n - 0.5), ylim=(n - 0.5, -0.5), frame_on=False)
    return ax


def _short_number(value: float) -> str:
    """Four significant digits, or all the whole ones of a number below a million."""
    return f"{value:.0f}" if 1000 <= abs(value) < 1e6 else f"{value:.4g}"
