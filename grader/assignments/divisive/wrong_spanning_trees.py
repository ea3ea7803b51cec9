"""Wrong ways to build a spanning tree, each recognised by replaying the edges returned."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse.csgraph import dijkstra

from grader.assignments import sections
from grader.assignments.common.labels import components_of_edges
from grader.assignments.divisive.edges import Edge, as_edges, spanning_fault
from grader.assignments.divisive.mistakes import NEWEST_POINT_ONLY, ZERO_IS_NO_EDGE
from grader.judge.marks import Mistake
from grader.judge.values import TOLERANCE

CYCLE_NOT_SEEN = Mistake(
    "cycle-not-seen",
    "adding an edge between points that are connected already",
    "Before you add an edge, check that its ends are in different pieces. When two pieces join, "
    "all their points are in one piece, not only the edge's two ends.",
    sections.MST,
)
NEAREST_NEIGHBOURS = Mistake(
    "nearest-neighbours-only",
    "joining each point to its nearest neighbour only",
    "This leaves separate pieces, and so does skipping an edge because both its ends have an edge "
    "already. Keep track of which piece each point is in, and go on until there is one.",
    sections.MST,
)
IN_ROW_ORDER = Mistake(
    "points-in-row-order",
    "adding the points in the order of their rows",
    "The next point to add is the one nearest to the tree, whichever row it has.",
    sections.MST,
)
SHORTEST_PATHS = Mistake(
    "shortest-paths",
    "keeping each point's distance from the first point",
    "Your tree has the shortest paths from one point, as in Dijkstra's algorithm. Rank each "
    "outside point by its shortest single edge to any point of the tree, and update that after "
    "every step.",
    sections.MST,
)
WRONG_INNER_END = Mistake(
    "wrong-inner-end",
    "recording the wrong end of an edge",
    "You add the points in the right order, but not to the right point of the tree. Whenever you "
    "find a shorter edge to an outside point, store where that edge starts too.",
    sections.MST,
)
LONGEST_EDGES = Mistake(
    "longest-edges-taken",
    "taking the longest edges",
    "Yours is the longest spanning tree. Take the shortest edge at each step.",
    sections.MST,
)
METHODS = (
    NEWEST_POINT_ONLY,
    CYCLE_NOT_SEEN,
    NEAREST_NEIGHBOURS,
    IN_ROW_ORDER,
    SHORTEST_PATHS,
    WRONG_INNER_END,
    LONGEST_EDGES,
)
WAYS = {
    CYCLE_NOT_SEEN: ["shortest first", "as one tree"],
    WRONG_INNER_END: ["the first point", "the newest point"],
}


def ways(made: frozenset[Mistake]) -> list[str]:
    """The ways in which these mistakes are made."""
    return [way for mistake in made for way in WAYS.get(mistake, [])] or ["the only way"]


def could_give(made: frozenset[Mistake], way: str, value: Any, D: np.ndarray) -> bool:
    """Could code that makes just these mistakes return this value?"""
    n, slack = len(D), TOLERANCE * max(1, D.max())
    allowed = ~np.eye(n, dtype=bool) & ((D > 0) | (ZERO_IS_NO_EDGE not in made))
    if any(components_of_edges(np.argwhere(allowed).tolist(), n)):
        return True  # the edges that such code sees make no tree, so it may do anything
    lengths, edges = np.where(allowed, D, np.inf), as_edges(value, n)
    if value is None:  # the walk may be left with only a point at distance 0
        return {NEWEST_POINT_ONLY, ZERO_IS_NO_EDGE} <= made and allowed.sum() < n * (n - 1)
    if not edges:
        return False
    if WRONG_INNER_END in made:
        return any(has_prims_order(way, edges, lengths, start) for start in edges[0][:2])
    if SHORTEST_PATHS in made:
        return any(has_shortest_paths(edges, lengths, start, slack) for start in {0, *edges[0][:2]})
    if not all(abs(length - lengths[a, b]) <= slack for a, b, length in edges):
        return False
    if NEWEST_POINT_ONLY in made:
        return any(is_nearest_walk(edges, lengths, start) for start in edges[0][:2])
    if CYCLE_NOT_SEEN in made:
        return skips_no_edge(way, edges, lengths)
    if NEAREST_NEIGHBOURS in made:
        nearest = lengths.min(axis=1)
        served = [{p for p in (a, b) if lengths[a, b] == nearest[p]} for a, b, _ in edges]
        return all(served) and len(set().union(*served)) >= n - 1
    if IN_ROW_ORDER in made:
        found = sorted((max(a, b), lengths[a, b]) for a, b, _ in edges)
        return found == [(point, lengths[point, :point].min()) for point in range(1, n)]
    if LONGEST_EDGES in made:
        return not spanning_fault([[a, b, D.max() - D[a, b]] for a, b, _ in edges], D.max() - D)
    return not spanning_fault(value, lengths)


def is_nearest_walk(edges: list[Edge], lengths: np.ndarray, here: int) -> bool:
    """Is it a walk from `here` that always goes on to the nearest point not yet visited?"""
    left = set(range(len(lengths))) - {here}
    for a, b, _ in edges:
        there = a + b - here
        if here not in (a, b) or there not in left:
            return False
        if lengths[a, b] > lengths[here, list(left)].min():
            return False
        here = there
        left.remove(here)
    return not left


def skips_no_edge(way: str, edges: list[Edge], lengths: np.ndarray) -> bool:
    """Is each edge, in turn, no longer than the shortest way out of the piece at one end?

    The edges must also come as in Kruskal's method, shortest first, or in Prim's, as one tree.
    """
    is_sorted = all(first[2] <= second[2] for first, second in pairwise(edges))
    is_one_tree = len({components_of_edges(edges, len(lengths))[a] for a, _, _ in edges}) == 1
    if not (is_sorted if way == "shortest first" else is_one_tree):
        return False
    piece = np.arange(len(lengths))
    for a, b, _ in edges:
        ways_out = (lengths[piece == piece[end]][:, piece != piece[end]] for end in (a, b))
        if all(lengths[a, b] > ways.min(initial=np.inf) for ways in ways_out):
            return False
        piece[piece == piece[b]] = piece[a]
    is_one_edge_repeated = len(edges) > 1 and len(set(edges)) == 1
    return len(edges) >= len(lengths) - 1 and not is_one_edge_repeated


def has_prims_order(way: str, edges: list[Edge], lengths: np.ndarray, start: int) -> bool:
    """Does each edge bring in the point nearest to the tree, from the first or the newest point?"""
    inside, outside = [start], set(range(len(lengths))) - {start}
    for a, b, length in edges:
        old, new = (a, b) if b in outside else (b, a)
        if old != (start if way == "the first point" else inside[-1]) or new not in outside:
            return False
        to_tree = lengths[inside].min(axis=0)
        if to_tree[new] > to_tree[list(outside)].min():
            return False
        if not np.isclose(length, [to_tree[new], lengths[a, b]]).any():
            return False
        inside.append(new)
        outside.remove(new)
    return not outside


def has_shortest_paths(edges: list[Edge], lengths: np.ndarray, start: int, slack: float) -> bool:
    """Is it a tree of shortest paths from `start`?"""
    n = len(lengths)
    if len(edges) != n - 1 or any(components_of_edges(edges, n)):
        return False
    far = dijkstra(lengths.clip(min=slack / n**2), indices=start)  # SciPy reads 0 as no edge
    return all(
        abs(abs(far[a] - far[b]) - lengths[a, b]) <= slack
        and np.isclose(length, [lengths[a, b], max(far[a], far[b])], atol=slack).any()
        for a, b, length in edges
    )
