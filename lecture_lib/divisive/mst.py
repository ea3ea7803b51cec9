"""Top-down clustering by cutting a minimum spanning tree at its longest edge."""

from typing import Any

import numpy as np

from lecture_lib.core.checks import check_memory
from lecture_lib.core.edges import Edge, Edges
from lecture_lib.core.points import Data, as_data
from lecture_lib.core.tolerance import equalise_ties, with_tolerance
from lecture_lib.core.tree import Tree
from lecture_lib.divisive.scheme import SplitStep
from lecture_lib.spatial.spanning import MAX_TEXTBOOK_ROWS, fast_spanning_tree, in_prims_order, prim

MIN_FAST_ROWS = 100


def minimum_spanning_tree(data: Any, *, metric: str = "euclidean") -> list[Edge]:
    """The n-1 edges of least total length that connect all rows, as Prim adds them from row 0.

    Of equally near rows, the lowest is added first. Above 3,000 rows a faster method finds the
    edges, and may break ties in another way.

    >>> minimum_spanning_tree([0, 9, 5])
    [Edge(a=0, b=2, length=5.0), Edge(a=2, b=1, length=4.0)]
    """
    data = as_data(data, metric)
    if len(data) > MAX_TEXTBOOK_ROWS:
        return list(in_prims_order(fast_spanning_tree(data)))
    return list(
        prim(
            len(data),
            lengths=lambda row, others: data.between([row], others)[0],
            tie_limit=lambda length: with_tolerance(length, data.tolerance),
        )
    )


def mst_divisive(data: Any, *, metric: str = "euclidean") -> Tree:
    """The tree made by cutting the longest edge that is left. It is single linkage's hierarchy.

    Of equally long edges, the one that Prim added first is cut first.

    >>> mst_divisive([0, 9, 5]).heights.tolist()
    [4.0, 5.0]
    """
    data = as_data(data, metric)
    return _in_merge_order(data).to_tree(data.names, data.tolerance)


def mst_steps(data: Any, *, metric: str = "euclidean") -> list[SplitStep]:
    """Every cut of `mst_divisive`, with the two pieces that it leaves.

    >>> mst_steps([0, 9, 5])[0]
    Splitting {0, 1, 2} at edge length 5
      part  size
         0     1
    {1, 2}     2
    """
    data = as_data(data, metric)
    check_memory(len(data))
    # Putting the edges back, last cut first, joins the two pieces that each cut left.
    pieces, steps = np.arange(len(data)), []
    for a, b, length in zip(*(column.tolist() for column in _in_merge_order(data)), strict=True):
        parts = sorted((np.flatnonzero(pieces == pieces[end]) for end in (a, b)), key=np.min)
        steps.append(SplitStep(data, tuple(parts), "edge length", length))
        pieces[parts[1]] = pieces[parts[0][0]]
    return steps[::-1]


def _in_merge_order(data: Data) -> Edges:
    """The spanning tree's edges, from the last that is cut to the first."""
    if len(data) > MIN_FAST_ROWS:
        edges = fast_spanning_tree(data).shortest_first()
        # Without ties, the order in which Prim would add the edges does not matter.
        if (with_tolerance(edges.lengths[:-1], data.tolerance) < edges.lengths[1:]).all():
            return edges
    is_large = len(data) > MAX_TEXTBOOK_ROWS
    edges = Edges.of(in_prims_order(edges) if is_large else minimum_spanning_tree(data))
    longest_first = np.argsort(-equalise_ties(edges.lengths, data.tolerance), kind="stable")
    return edges.take(longest_first[::-1])
