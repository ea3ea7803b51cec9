"""A tree as a dendrogram, with its cut."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.tolerance import widened
from lecture_lib.core.tree import Tree, check_tree
from lecture_lib.plot.look import GREY, axes_or_new, colour_of, ink, marker_of

MOST_NAMED = 30
UNDONE = -1


def dendrogram(
    tree: Tree, *, k: int | None = None, height: float | None = None, ax: Axes | None = None
) -> Axes:
    """Draw every merge as a bracket at its height. An inversion hangs below its child.

    Give `k` or `height` to show that cut: clusters get their colours and shapes, and undone
    merges are dashed. Ties and inversions can leave no level line that gives k clusters;
    then none is drawn.

    >>> import lecture_lib as ll
    >>> ax = dendrogram(ll.agglomerate([0, 5, 9], "average"), k=2)
    >>> ax.lines[0].get_ydata()
    [5.5, 5.5]
    """
    check_tree(tree)
    labels = None if k is None and height is None else tree.cut(k=k, height=height)
    ax = axes_or_new(ax)
    leaves = tree.leaves()
    brackets = LineCollection(list(_brackets(tree)), colors=ink(), linewidths=1.3)
    ax.add_collection(brackets)

    if labels is not None:
        owners = _owners(tree, labels)
        brackets.set_color([GREY if owner == UNDONE else colour_of(owner) for owner in owners])
        brackets.set_linestyle(["--" if owner == UNDONE else "-" for owner in owners] or "-")
        _mark_leaves(ax, labels[leaves])
        level = height if k is None else _level(tree, kept=owners != UNDONE)
        _mark_cut(ax, level)

    ax.autoscale_view()
    ax.set(ylim=(0, None), xlim=(-0.6 - tree.n / 100, tree.n * 1.01 - 0.4), ylabel="height")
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


def _owners(tree: Tree, labels: Ints) -> Ints:
    """For each merge, the cluster that it lies in, or UNDONE."""
    owners = labels.tolist()
    for a, b, _, _ in tree.merges:
        owners.append(owners[a] if owners[a] == owners[b] else UNDONE)
    return np.array(owners[tree.n :], dtype=int)


def _level(tree: Tree, kept: np.ndarray) -> float | None:
    """A height above every kept merge and below every undone one, if there is one."""
    floor = float(tree.heights[kept].max(initial=0))
    if kept.all():
        return 1.1 * floor
    ceiling = float(tree.heights[~kept].min())
    return (floor + ceiling) / 2 if ceiling > widened(floor, tree.blur) else None


def _mark_cut(ax: Axes, level: float | None) -> None:
    if level is None:
        ax.set_title("no level cut: undo the dashed merges", loc="right", size="small")
    else:
        ax.axhline(level, color=ink(), linewidth=0.8)
        ax.annotate(" cut", (1, level), xycoords=ax.get_yaxis_transform(), va="center")


def _mark_leaves(ax: Axes, labels: Ints) -> None:
    """Put each cluster's shape under its leaves; in a crowded tree, under the middle one."""
    for label in range(labels.max() + 1):
        x = np.flatnonzero(labels == label)
        if len(labels) > MOST_NAMED:
            x = x[[len(x) // 2]]
        colour, marker = colour_of(label), marker_of(label)
        ax.scatter(x, np.zeros(len(x)), c=colour, marker=marker, zorder=3, clip_on=False)


def _name_leaves(ax: Axes, names: list[str]) -> None:
    if len(names) > MOST_NAMED:
        ax.set_xticks([])
        ax.set_xlabel(f"{len(names):,} points", labelpad=10)
    else:
        crowded = len(names) * max(map(len, names)) > 40
        ax.set_xticks(range(len(names)), names, rotation=90 if crowded else 0, parse_math=False)
        ax.set_xlabel("point")
