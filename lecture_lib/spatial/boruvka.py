"""Borůvka's minimum spanning tree: in each round, every group takes its shortest outgoing edge.

An edge's length is the distance between its ends. Given `core` distances, it is their mutual
reachability instead: the largest of that distance and the two ends' core distances.
"""

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.edges import Edges
from lecture_lib.core.progress import progress
from lecture_lib.spatial.boxes import BoxTree, norms, select
from lecture_lib.spatial.graphs import joined_groups, spanning_forest
from lecture_lib.spatial.neighbours import kd_tree, nearest_neighbours, split_off_duplicates

# How many neighbours are listed for each point. Core distances hide the nearest few.
LISTED, LISTED_WITH_CORE = 8, 23


def spanning_tree_of_points(X: Floats, p: float = 2, core: Floats | None = None) -> Edges:
    """The edges of a minimum spanning tree of X's rows, in no particular order."""
    rows, _, to_duplicates = split_off_duplicates(X)
    X = X.take(rows, axis=0)
    if core is not None:
        to_duplicates = to_duplicates._replace(lengths=core[to_duplicates.a])
    if (core is None or len(X) == 1) and (path := _monotone_path(X, p)) is not None:
        return Edges.concatenate([to_duplicates, path.among(rows)])
    # In this order, neighbours in space are neighbours in memory.
    order = kd_tree(X, leaf_size=10, shrink_boxes=False).indices
    rows = rows[order]
    edges = boruvka(X.take(order, axis=0), p, None if core is None else core[rows])
    return Edges.concatenate([to_duplicates, edges.among(rows)])


def _monotone_path(X: Floats, p: float) -> Edges | None:
    """The path from left to right if no coordinate turns back along it, as on a line; else None.

    Such a path is a minimum spanning tree: any other edge is longer than each step that it skips.
    """
    widest_axis = np.argmax([np.ptp(axis) for axis in X.T])
    order = np.argsort(X[:, widest_axis])
    steps = np.diff(X.take(order, axis=0), axis=0).T
    if any(axis.min(initial=0) < 0 < axis.max(initial=0) for axis in steps):
        return None
    return Edges(order[:-1], order[1:], norms(steps, p))


def boruvka(X: Floats, p: float, core: Floats | None) -> Edges:
    """A minimum spanning tree of distinct points. Near O(n log n) in few dimensions.

    A group is certain of its best listed edge if no edge left off the lists can be
    shorter. When few groups are certain, a search of boxes settles them all.
    """
    n, found, boxes = len(X), [], None
    lists = NeighbourLists(X, p, core)
    groups = np.arange(n)
    with progress("Spanning tree, edges", n - 1) as report:
        while groups.any():
            best = lists.best_edges(groups)
            certain = np.ones(len(best.lengths), dtype=bool)
            certain[groups[lists.unlisted < best.lengths[groups]]] = False
            if certain.mean() < 1 / 4:
                boxes = boxes or BoxTree(X, p)
                boxes.search(ShorterEdges(best, boxes, lists.unlisted, core))
                certain[:] = True
            edges, groups = best.join(np.flatnonzero(certain))
            found.append(edges)
            report(n - 1 - groups.max())
    return Edges.concatenate(found)


class BestEdges:
    """For each group, the shortest outgoing edge known so far: from row a to row b."""

    def __init__(self, groups: Ints) -> None:
        self.groups = groups
        self.lengths = np.full(groups.max() + 1, np.inf)
        self.a, self.b = np.zeros((2, len(self.lengths)), dtype=int)

    def update(self, a: Ints, b: Ints, lengths: Floats) -> None:
        """Keep each edge that is now the shortest out of its row a's group; in a tie, the last."""
        groups = self.groups[a]
        np.minimum.at(self.lengths, groups, lengths)
        shortest = np.flatnonzero(lengths == self.lengths[groups])
        winner = np.full(len(self.lengths), -1)
        np.maximum.at(winner, groups[shortest], shortest)
        improved = np.flatnonzero(winner >= 0)
        self.a[improved], self.b[improved] = a[winner[improved]], b[winner[improved]]

    def join(self, chosen: Ints) -> tuple[Edges, Ints]:
        """The chosen groups' edges, and each row's group once those edges are added.

        Equally long edges can close a cycle, and then one of them is left out.
        """
        count = len(self.lengths)
        taken = chosen[spanning_forest(chosen, self.groups[self.b[chosen]], count)]
        edges = Edges(self.a, self.b, self.lengths).take(taken)
        return edges, joined_groups(np.arange(count), taken, self.groups[edges.b])[self.groups]


class NeighbourLists:
    """Each point's edges to a few nearest neighbours, shortest first, looked up once.

    Any other edge from a point is at least as long as its entry in `unlisted`.
    """

    def __init__(self, X: Floats, p: float, core: Floats | None) -> None:
        count = min(LISTED if core is None else LISTED_WITH_CORE, len(X) - 1)
        tree = kd_tree(X, leaf_size=10, shrink_boxes=core is not None)
        self.lengths, self.neighbours = nearest_neighbours(tree, X, range(2, count + 2), p)
        self.unlisted = self.lengths[:, -1]
        if core is not None:
            self.unlisted = np.maximum(self.unlisted, core)
            lengths = np.maximum(np.maximum(self.lengths, core[:, None]), core[self.neighbours])
            order = np.argsort(lengths, axis=1, kind="stable")
            self.lengths = np.take_along_axis(lengths, order, axis=1)
            self.neighbours = np.take_along_axis(self.neighbours, order, axis=1)
        self.boundary = np.arange(len(X))  # The points whose lists still lead out of their group.

    def best_edges(self, groups: Ints) -> BestEdges:
        """Each group's shortest listed edge to another group. Groups may only grow."""
        rows = self.boundary
        is_outside = groups.take(self.neighbours.take(rows, axis=0)) != groups.take(rows)[:, None]
        first_outside = is_outside.argmax(axis=1)
        leads_out = (first_outside > 0) | is_outside[:, 0]
        self.boundary = rows = rows[leads_out]
        places = rows * self.neighbours.shape[1] + first_outside[leads_out]
        best = BestEdges(groups)
        best.update(rows, self.neighbours.take(places), self.lengths.take(places))
        return best


class ShorterEdges:
    """The goal of a box search that makes each group's best edge its shortest of all."""

    def __init__(
        self, best: BestEdges, boxes: BoxTree, unlisted: Floats, core: Floats | None
    ) -> None:
        self.best, self.core = best, core
        self.box_groups = boxes.box_groups(best.groups)
        self.least_core = None if core is None else boxes.reduce(np.minimum, core)
        # Adjacent leaves of different groups give every group an edge to beat.
        borders = boxes.first_leaf + np.flatnonzero(np.diff(self.box_groups[boxes.first_leaf :]))
        self.offer(boxes.edges(borders, borders + 1))
        # A point has nothing to add unless an edge left off its list could beat its group's.
        to_beat = best.lengths.take(best.groups)
        self.box_limits = boxes.reduce(np.maximum, np.where(unlisted < to_beat, to_beat, 0))

    def limits(self, i: Ints, j: Ints) -> Floats:
        """For each pair of boxes, the longest best edge that a point of either might improve."""
        to_beat = np.append(self.best.lengths, np.inf)  # MIXED picks the last.
        of_i = np.minimum(self.box_limits.take(i), to_beat.take(self.box_groups.take(i)))
        of_j = np.minimum(self.box_limits.take(j), to_beat.take(self.box_groups.take(j)))
        limits = np.maximum(of_i, of_j)
        if self.least_core is not None:
            limits[np.maximum(self.least_core.take(i), self.least_core.take(j)) >= limits] = 0
        return limits

    def offer(self, edges: Edges) -> None:
        """Offer each edge to the groups at both its ends."""
        a, b, lengths = edges
        if self.core is not None:
            lengths = np.maximum(lengths, np.maximum(self.core.take(a), self.core.take(b)))
        group_a, group_b = self.best.groups.take(a), self.best.groups.take(b)
        for start, end, group in ((a, b, group_a), (b, a, group_b)):
            is_better = (lengths < self.best.lengths.take(group)) & (group_a != group_b)
            if is_better.any():
                self.best.update(*select(is_better, start, end, lengths))
