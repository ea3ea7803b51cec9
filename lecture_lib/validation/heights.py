"""What a tree's heights say about where to cut it."""

from typing import NamedTuple

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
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
    near = _top_levels(tree, min(depth, tree.n))
    varied = near.highest > with_tolerance(near.lowest, tree.tolerance)
    count, total, squares = near.number[varied], near.total[varied], near.squares[varied]
    values = np.zeros(tree.n - 1)
    values[varied] = total / count / np.sqrt((squares - total**2 / count) / (count - 1))
    return values


class _Levels(NamedTuple):
    """For each merge, a summary of the merges in the top k levels of its subtree.

    `number` counts those. `total` and `squares` add up how far they lie below it, in units of its
    ceiling, so that no square overflows. Each merge in `below` lies k levels under one in `above`.
    """

    number: Floats
    total: Floats
    squares: Floats
    lowest: Floats
    highest: Floats
    below: Ints
    above: Ints


def _top_levels(tree: Tree, depth: int) -> _Levels:
    """The summary of `depth` levels. Their number doubles, so this takes O(n log depth) time."""
    heights, ceilings = tree.heights, tree.ceilings
    units = np.where(ceilings > 0, ceilings, ceilings.max(initial=1))
    children = tree.children.ravel() - tree.n
    inner = np.flatnonzero(children >= 0)
    zeros = np.zeros(tree.n - 1)
    levels = one = _Levels(zeros + 1, zeros, zeros, heights, heights, children[inner], inner // 2)
    for digit in f"{depth:b}"[1:]:
        levels = _stacked(levels, levels, heights, units)
        if digit == "1":
            levels = _stacked(levels, one, heights, units)
    return levels


def _stacked(upper: _Levels, lower: _Levels, heights: Floats, units: Floats) -> _Levels:
    """The summary of the levels of `upper`, and under them as many more as `lower` has."""
    below, above = upper.below, upper.above
    if len(below) == 0:
        return upper
    unit, count = units[above], lower.number[below]
    drop, scale = (heights[above] - heights[below]) / unit, np.minimum(units[below], unit) / unit
    total = scale * lower.total[below]
    moved_total = total + count * drop
    moved_squares = scale**2 * lower.squares[below] + drop * (total + moved_total)
    lowest, highest = upper.lowest.copy(), upper.highest.copy()
    np.minimum.at(lowest, above, lower.lowest[below])
    np.maximum.at(highest, above, lower.highest[below])
    ancestors = np.full(len(heights), -1)
    ancestors[lower.below] = lower.above
    higher = ancestors[above]
    return _Levels(
        upper.number + np.bincount(above, count, len(heights)),
        upper.total + np.bincount(above, moved_total, len(heights)),
        upper.squares + np.bincount(above, moved_squares, len(heights)),
        lowest,
        highest,
        below[higher >= 0],
        higher[higher >= 0],
    )


def inversions(tree: Tree) -> list[int]:
    """The numbers, from 0, of the merges that lie below one of the two merges they join.

    >>> from lecture_lib import agglomerate
    >>> inversions(agglomerate([[0, 0], [2, 0], [1, 1.8]], "centroid"))
    [1]
    """
    check_tree(tree)
    heights = tree.heights
    a, b = np.concatenate([np.zeros(tree.n), heights])[tree.children.T]
    return (with_tolerance(heights, tree.tolerance) < np.maximum(a, b)).nonzero()[0].tolist()
