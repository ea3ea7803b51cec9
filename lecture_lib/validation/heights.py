"""What a tree's heights say about where to cut it."""

from typing import NamedTuple

import numpy as np

from lecture_lib.core.arrays import Floats
from lecture_lib.core.checks import check_count
from lecture_lib.core.tolerance import RELATIVE_ERROR, first_largest, with_tolerance
from lecture_lib.core.tree import Tree, check_tree


class Gap(NamedTuple):
    """A cut into k clusters, at the `height` halfway up a gap of some `width`."""

    k: int
    height: float
    width: float


def largest_gap(tree: Tree) -> Gap:
    """The widest band of heights in which the clusters stay the same; in a tie, the highest.

    >>> from lecture_lib import agglomerate
    >>> largest_gap(agglomerate([0, 1, 10, 12], "single"))
    Gap(k=2, height=5.5, width=7.0)
    """
    check_tree(tree)
    levels = np.sort(tree.ceilings)[::-1]
    if tree.n < 3 or levels[0] <= with_tolerance(levels[-1], tree.tolerance):
        raise ValueError("the tree has no gap: it needs merges at two or more heights")
    widths = levels[:-1] - levels[1:]
    tolerance = min(2 * tree.tolerance + RELATIVE_ERROR * levels[0], widths.max() / 2)
    place = first_largest(widths, tolerance)
    return Gap(place + 2, float(levels[place] - widths[place] / 2), float(widths[place]))


def inconsistency(tree: Tree, depth: int = 2) -> Floats:
    """For each merge, by how many standard deviations it tops the mean of the merges near it.

    These are the merges in the top `depth` levels of its subtree, itself included.
    The value is 0 where they all have one height.

    >>> from lecture_lib import agglomerate
    >>> inconsistency(agglomerate([0, 1, 10, 12], "single")).round(3).tolist()
    [0.0, 0.0, 1.147]
    """
    check_tree(tree)
    check_count("depth", depth, 1)
    values = np.zeros(tree.n - 1)
    for s, merge in enumerate(tree.merges):
        near, level = [], [merge]
        for _ in range(min(depth, merge.size)):
            near += [m.height for m in level]
            level = [tree.merges[c - tree.n] for m in level for c in (m.a, m.b) if c >= tree.n]
        if max(near) > with_tolerance(min(near), tree.tolerance):
            shares = np.array(near) / max(near)
            values[s] = (shares[0] - shares.mean()) / shares.std(ddof=1)
    return values


def inversions(tree: Tree) -> list[int]:
    """The numbers, from 0, of the merges that lie below one of the two merges they join.

    >>> from lecture_lib import agglomerate
    >>> inversions(agglomerate([[0, 0], [2, 0], [1, 1.8]], "centroid"))
    [1]
    """
    check_tree(tree)
    heights = [0.0] * tree.n + tree.heights.tolist()
    return [
        s
        for s, (a, b, height, _) in enumerate(tree.merges)
        if with_tolerance(height, tree.tolerance) < max(heights[a], heights[b])
    ]
