"""Add rows to a finished tree, without measuring between its old rows again."""

from typing import Any

import numpy as np

from lecture_lib.core.points import Data, as_data
from lecture_lib.core.tree import Tree, check_tree
from lecture_lib.fast.links import Links, joined, links_of, tree_of_links
from lecture_lib.large.blockwise import blocks_between, nearest_among


def add_to_single_link(tree: Tree, data: Any, *, metric: str = "euclidean") -> Tree:
    """The exact single-link tree of `data`, given that of its first rows.

    An edge that the old spanning tree had no use for is of no use now. So the new tree
    lies within the old one and the new rows' edges. O(n log n) time for each new row.

    >>> from lecture_lib import agglomerate
    >>> old = agglomerate([0, 1, 9], "single")
    >>> add_to_single_link(old, [0, 1, 9, 4]).heights.tolist()
    [1.0, 3.0, 5.0]
    """
    data = _extending(tree, data, metric)
    links, everyone = _links_of(tree), np.arange(len(data))
    for rows, block in blocks_between(data, everyone[tree.n :], everyone):
        new, earlier = np.nonzero(rows[:, None] > everyone)
        offered = Links(rows[new], earlier, block[new, earlier])
        links = _spanning(joined([links, offered]), len(data))
    return tree_of_links(links, data.names, data.blur)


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
    lengths, hosts = nearest_among(data, new, old)
    links = joined([_links_of(tree), Links(new, hosts, lengths)])
    turns = np.r_[np.maximum.accumulate(tree.heights), lengths]  # Inversions stay put.
    in_turn = links.take(np.argsort(turns, kind="stable"))
    return tree_of_links(in_turn, data.names, data.blur)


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


def _links_of(tree: Tree) -> Links:
    """An edge for each merge, between a row of either side. They rebuild the tree."""
    row = list(range(tree.n))
    for merge in tree.merges:
        row.append(row[merge.a])
    return links_of((row[a], row[b], height) for a, b, height, _ in tree.merges)


def _spanning(links: Links, n: int) -> Links:
    """The edges of a minimum spanning tree among these, shortest first.

    SciPy is given their ranks, since it would read a length of 0 as no edge at all.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import minimum_spanning_tree

    links = links.shortest_first()
    ends = links.a.astype(np.int32), links.b.astype(np.int32)
    ranks = csr_array((np.arange(1.0, len(links.a) + 1), ends), shape=(n, n))
    return links.take(np.sort(minimum_spanning_tree(ranks).data).astype(int) - 1)
