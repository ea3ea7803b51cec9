"""Wrong ways to cut a spanning tree: keeping the wrong edges, or labelling the pieces wrongly."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.cuts import (
    K_IS_N,
    K_IS_ONE,
    LONE_POINTS_SHARE_A_LABEL,
    TIES_GO_TOGETHER,
    makes_clusters,
)
from grader.assignments.common.labels import as_labels, components_of_edges
from grader.assignments.divisive.edges import reached_forwards
from grader.assignments.divisive.mistakes import (
    EDGES_NOT_SORTED,
    K_EDGES_CUT,
    SHORTEST_EDGES_CUT,
    ZERO_IS_NO_EDGE,
)
from grader.judge.marks import Mistake

ONE_CUT_TOO_FEW = Mistake(
    "one-cut-too-few",
    "one cut too few",
    "You are left with k − 1 pieces. Remove k − 1 edges, which keeps n − k of them.",
    sections.MST,
)
CUTS_KEPT = Mistake(
    "k-edges-kept",
    "counting the edges to keep, not those to cut",
    "k pieces take k − 1 cuts, so n − k edges are kept. You kept k or k − 1.",
    sections.MST,
)
PIECE_IN_PARTS = Mistake(
    "piece-in-parts",
    "not carrying a label through a whole piece",
    "Points that kept edges connect have different labels. When an edge joins two pieces, relabel "
    "every point of one, and note its old label first. With union-find, link the two roots, and "
    "return each point's root.",
    sections.MST,
)
ONE_WAY_EDGES = Mistake(
    "one-way-edges",
    "following an edge from a to b only",
    "An edge's ends are in no special order. Make b a neighbour of a, and a a neighbour of b.",
    sections.MST,
)

CHOOSING = (SHORTEST_EDGES_CUT, EDGES_NOT_SORTED, ZERO_IS_NO_EDGE, TIES_GO_TOGETHER)
COUNTING = (K_EDGES_CUT, ONE_CUT_TOO_FEW, CUTS_KEPT, K_IS_ONE, K_IS_N)
LABELLING = (PIECE_IN_PARTS, ONE_WAY_EDGES, LONE_POINTS_SHARE_A_LABEL)

Made = frozenset[Mistake]


def could_give(made: Made, value: Any, edges: np.ndarray, k: int) -> bool:
    """Could code that makes just these mistakes return this value?"""
    n = len(edges) + 1
    if (K_IS_ONE in made and k == 1) or (K_IS_N in made and k == n):
        return True
    counts = [n - k - (K_EDGES_CUT in made) + (ONE_CUT_TOO_FEW in made)]
    if CUTS_KEPT in made:
        counts = [k - 1, k]
    if not all(0 <= count < n for count in counts):
        return True  # code that aims at an impossible number may do anything
    labels = as_labels(value, n)
    return labels is not None and any(
        is_labelled(made, labels, edges[keep])
        for count in counts
        for keep in kept_edges(made, edges[:, 2], count)
    )


def kept_edges(made: Made, lengths: np.ndarray, count: int) -> Iterator[np.ndarray]:
    """Each mask of the edges that may be kept, by code that aims to keep `count` of them."""
    rankings = [-lengths if SHORTEST_EDGES_CUT in made else lengths]
    if EDGES_NOT_SORTED in made:
        rankings = [np.arange(len(lengths)), -np.arange(len(lengths))]
    seen = (lengths > 0) | (ZERO_IS_NO_EDGE not in made)
    for ranks in rankings:
        last_kept, first_cut = np.r_[-np.inf, np.sort(ranks), np.inf][count:][:2]
        if TIES_GO_TOGETHER in made:
            yield from (ranks <= last_kept, ranks < first_cut)
            continue
        below, tied = ranks < last_kept, np.flatnonzero(ranks == last_kept)
        for chosen in combinations(tied, count - below.sum()):
            keep = below.copy()
            keep[list(chosen)] = True
            yield keep & seen


def is_labelled(made: Made, labels: list[int], kept: np.ndarray) -> bool:
    """Are these the labels that the mistakes in labelling give, for these kept edges?"""
    n, rows = len(labels), kept.tolist()
    expected = components_of_edges(rows, n)
    if PIECE_IN_PARTS in made:
        # How a piece falls apart depends on the code, but a piece of two points never does.
        parts = Counter(piece for piece, _ in set(zip(expected, labels, strict=True)))
        pairs_hold = all(count == 1 or expected.count(piece) > 2 for piece, count in parts.items())
        return pairs_hold and parts.total() == len(set(labels))
    if ONE_WAY_EDGES in made:
        reached = [reached_forwards(rows, start) for start in range(n)]
        expected = [next(s for s in range(n) if point in reached[s]) for point in range(n)]
    return makes_clusters(made, labels, expected)
