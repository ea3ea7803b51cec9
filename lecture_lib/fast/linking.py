"""Which points steps of at most eps connect, without listing all such steps."""

from itertools import permutations

import numpy as np

from lecture_lib.core.arrays import Bools, Floats, Ints
from lecture_lib.core.progress import tracked
from lecture_lib.fast.halving import (
    MOST_DIMENSIONS,
    boxed,
    in_batches,
    lengths_of,
    search,
)
from lecture_lib.fast.neighbours import kd_tree, nearest

FEW_NEIGHBOURS = 8


def linked(groups: Ints, a: Ints, b: Ints) -> Ints:
    """The groups after each member of a is linked to the matching member of b."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if len(a) == 0:
        return groups
    count = groups.max() + 1
    links = coo_array((np.ones(len(a)), (groups[a], groups[b])), shape=(count, count))
    return connected_components(links, directed=False)[1][groups]


def link(X: Floats, cells: Ints, reach: float, p: int) -> Ints:
    """A group number for each point, from 0 and with none skipped."""
    if X.shape[1] > MOST_DIMENSIONS:
        return link_neighbours(X, reach, p)
    return link_cells(X, np.unique(cells, return_inverse=True)[1], reach, p)


def link_cells(X: Floats, cells: Ints, reach: float, p: int) -> Ints:
    """Each cell starts as a group. Two cells join if any of their points touch."""
    columns = np.ascontiguousarray(X.T)
    boxes = boxed(columns, np.arange(len(X)), cells)
    groups = np.arange(len(boxes.sizes))

    def judge(a: Ints, b: Ints, apart: Floats, gaps: Floats) -> Bools:
        nonlocal groups
        a, b = cells[a], cells[b]
        touching = (apart <= reach) & (groups[a] != groups[b])
        groups = linked(groups, a[touching], b[touching])
        return (gaps <= reach) & (groups[a] != groups[b])

    widest = lengths_of((boxes.high - boxes.low).max(axis=1), p)
    radius = 1.001 * (reach + widest)
    pairs = kd_tree(boxes.low.T).query_pairs(radius, p=p, output_type="ndarray")
    batches = in_batches(pairs.T)
    search(columns, boxes, tracked(batches, "Batches of cells", len(batches)), p, judge)
    return groups[cells]


def link_neighbours(X: Floats, reach: float, p: int) -> Ints:
    """The same groups without cells, which in many dimensions hold one point each.

    Linking each point to a few neighbours settles all but the crowded points. Two groups
    that still touch differ in some bit of their numbers. So each bit parts the crowded
    points into two sides, and every point looks for its nearest on the other side.
    """
    ranks = range(1, FEW_NEIGHBOURS + 1)
    distances, neighbours = nearest(kd_tree(X), X, ranks, p, reach)
    near = distances <= reach
    groups = linked(np.arange(len(X)), near.nonzero()[0], neighbours[near])
    crowded = np.flatnonzero(near[:, -1])
    while len(crowded) > 0:
        count = groups.max()
        numbers = np.unique(groups[crowded], return_inverse=True)[1]
        for bit in range(int(numbers.max()).bit_length()):
            ones = (numbers >> bit) & 1 == 1
            for here, there in permutations([crowded[ones], crowded[~ones]]):
                tree = kd_tree(X[there])
                distances, neighbours = nearest(tree, X[here], [1], p, reach)
                near = distances[:, 0] <= reach
                groups = linked(groups, here[near], there[neighbours[near, 0]])
        if groups.max() == count:
            break
    return groups
