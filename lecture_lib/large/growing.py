"""Add rows to a finished tree, without measuring between its old rows again."""

from typing import Any

import numpy as np

from lecture_lib.core.arrays import HOST, Floats, Ints
from lecture_lib.core.edges import Edges
from lecture_lib.core.points import Data, as_data, engine_for
from lecture_lib.core.products import true_places
from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.core.tree import Tree, check_tree
from lecture_lib.large.blockwise import nearest_among
from lecture_lib.spatial.graphs import spanning_forest


def add_to_single_link(tree: Tree, data: Any, *, metric: str = "euclidean") -> Tree:
    """The exact single-linkage tree of `data`, given that of its first rows.

    An edge that the old spanning tree had no use for is of no use now. So the new tree
    lies within the old one and the new rows' edges. O(n log n) time for each new row.

    >>> from lecture_lib import agglomerate
    >>> old = agglomerate([0, 1, 9], "single")
    >>> add_to_single_link(old, [0, 1, 9, 4]).heights.tolist()
    [1.0, 3.0, 5.0]
    """
    data = _extending(tree, data, metric)
    engine, edges, everyone = engine_for(data, HOST), _edges_of(tree), np.arange(len(data))
    detours = Detours(tree, *nearest_among(data, everyone[tree.n :], everyone[: tree.n]))
    for strip in engine.take(slice(tree.n, len(data))).strips(engine):
        rows = everyone[tree.n :][strip.rows]
        limits = np.array([detours.longest_steps(row) for row in rows]) * (1 + engine.error)
        useful = (strip.distances <= with_tolerance(limits)) & (rows[:, None] > everyone)
        strip.a.settle(engine, strip.distances, useful)
        new, earlier = true_places(useful)
        offered = Edges(rows[new], earlier, strip.distances[new, earlier])
        edges = Edges.concatenate([edges, offered]).shortest_first()
        edges = edges.take(np.sort(spanning_forest(edges.a, edges.b, len(data))))
    return edges.to_tree(data.names, data.tolerance)


class Detours:
    """Paths from row to row through the old tree, which a new row enters at its nearest old row.

    An edge that is longer than every step of such a path is in no minimum spanning tree.
    """

    def __init__(self, tree: Tree, lengths: Floats, nearest: Ints) -> None:
        places = np.argsort(tree.leaves())
        self.gaps = np.zeros(tree.n)  # The height at which each leaf joins the one to its left.
        self.gaps[places[_edges_of(tree).b]] = tree.ceilings
        self.places, self.entries = np.r_[places, places[nearest]], np.r_[np.zeros(tree.n), lengths]

    def longest_steps(self, row: int) -> Floats:
        """The longest step on the path from this row to each row."""
        place = self.places[row]
        left = np.maximum.accumulate(self.gaps[place:0:-1])[::-1]
        right = np.maximum.accumulate(self.gaps[place + 1 :])
        in_tree = np.concatenate([left, [0], right])[self.places]
        return np.maximum(in_tree, self.entries.clip(min=self.entries[row]))


def add_approximately(tree: Tree, data: Any, *, metric: str = "euclidean") -> Tree:
    """Approximate, for any linkage: a tree of `data`, given that of its first rows.

    Each new row joins the cluster of a nearest old row, at the height of their distance.
    No old merge moves, so new rows can't join two clusters, or make one of their own.

    >>> from lecture_lib import agglomerate
    >>> old = agglomerate([0, 1, 9], "average")
    >>> add_approximately(old, [0, 1, 9, 4]).heights.tolist()
    [1.0, 3.0, 8.5]
    """
    data = _extending(tree, data, metric)
    old, new = np.split(np.arange(len(data)), [tree.n])
    lengths, nearest = nearest_among(data, new, old)
    edges = Edges.concatenate([_edges_of(tree), Edges(new, nearest, lengths)])
    sort_keys = np.r_[np.maximum.accumulate(tree.heights), lengths]  # Inversions stay put.
    in_order = edges.take(np.argsort(sort_keys, kind="stable"))
    return in_order.to_tree(data.names, data.tolerance)


def _extending(tree: Tree, data: Any, metric: str) -> Data:
    """Checked data that can be the tree's rows followed by new ones."""
    check_tree(tree)
    checked = as_data(data, metric)
    if len(checked) < tree.n:
        raise ValueError(
            f"the tree has {tree.n} leaves but the data have {len(checked)} rows; "
            "give the old rows, followed by the new"
        )
    if checked.names[: tree.n] != tree.names:
        raise ValueError("the data must start with the tree's rows, by the same names")
    return checked


def _edges_of(tree: Tree) -> Edges:
    """An edge for each merge, between a row of either side. They rebuild the tree."""
    row = list(range(tree.n))
    for merge in tree.merges:
        row.append(row[merge.a])
    return Edges.of((row[a], row[b], height) for a, b, height, _ in tree.merges)
