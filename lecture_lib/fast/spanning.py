"""Borůvka's spanning tree: in each round, every group takes its shortest edge out."""

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.progress import progress
from lecture_lib.fast.exits import Boxes, Exits
from lecture_lib.fast.links import Links, joined
from lecture_lib.fast.neighbours import nearest

LISTED = 8  # Neighbours that are looked up for each point, once.


def boruvka(X: Floats) -> Links:
    """A minimum spanning tree of distinct points. Near O(n log n) in few dimensions.

    Most exits are in the lists of neighbours. A group's best listed exit is certain
    unless one of its points has a list that ends nearer than that without leaving the
    group. When most groups are in doubt, a search of boxes settles them all.
    """
    from scipy.spatial import KDTree

    n, found, boxes = len(X), [], None
    if (path := _staircase(X)) is not None:
        return path
    order = KDTree(X, balanced_tree=False, compact_nodes=False).indices
    X = X.take(order, axis=0)  # Neighbours in space are now neighbours in memory.
    tree = KDTree(X, balanced_tree=False, compact_nodes=False)
    lengths, neighbours = nearest(tree, X, range(2, min(LISTED + 1, n) + 1), p=2)
    groups, rim = np.arange(n), np.arange(n)
    with progress("Spanning tree, edges", n - 1) as report:
        while groups.any():
            exits = Exits(groups)
            rim = _offer_listed(exits, rim, neighbours, lengths)
            doubtful = lengths[:, -1] < exits.lengths[groups]
            doubtful[rim] = False
            certain = np.ones(len(exits.lengths), dtype=bool)
            certain[groups[doubtful]] = False
            if certain.mean() < 1 / 4:
                boxes = boxes or Boxes(X)
                boxes.search(exits)
                certain[:] = True
            links, groups = take_exits(exits, np.flatnonzero(certain))
            found.append(links)
            report(n - 1 - groups.max())
    return joined(found).among(order)


def _staircase(X: Floats) -> Links | None:
    """The path from left to right, if no coordinate ever turns back along it.

    Then any other edge is longer than each step that it skips. So it is on a line.
    """
    order = np.argsort(X[:, np.argmax([np.ptp(axis) for axis in X.T])])
    steps = np.diff(X.take(order, axis=0), axis=0)
    if any(axis.min(initial=0) < 0 < axis.max(initial=0) for axis in steps.T):
        return None
    return Links(order[:-1], order[1:], np.linalg.norm(steps, axis=1))


def _offer_listed(exits: Exits, rows: Ints, neighbours: Ints, lengths: Floats) -> Ints:
    """Offer each row's first neighbour in another group. Return those that had one."""
    groups, exits.floors = exits.groups, lengths[:, -1]
    outside = groups.take(neighbours.take(rows, axis=0)) != groups.take(rows)[:, None]
    first = outside.argmax(axis=1)
    has_one = (first > 0) | outside[:, 0]
    rows = rows[has_one]
    places = rows * neighbours.shape[1] + first[has_one]
    exits.offer(rows, neighbours.take(places), lengths.take(places))
    return rows


def take_exits(exits: Exits, leaving: Ints) -> tuple[Links, Ints]:
    """The exits of the leaving groups, and each row's group once they are taken.

    Equally long exits can close a ring, and then one of them is left out.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

    count, targets = len(exits.lengths), exits.groups[exits.b[leaving]]
    graph = csr_array((leaving + 1.0, (leaving, targets)), shape=(count, count))
    forest = minimum_spanning_tree(graph)
    taken = forest.data.astype(int) - 1
    merged = connected_components(forest, directed=False)[1]
    return Links(exits.a, exits.b, exits.lengths).take(taken), merged[exits.groups]
