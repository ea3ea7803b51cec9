"""Exercise: cut a spanning tree into k pieces."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import catalogue
from grader.assignments.common.cuts import GROUPS_FORM, SAME_CLUSTERS_SOURCE
from grader.assignments.common.inputs import distinct_heights, tied_heights
from grader.assignments.common.labels import as_labels, components_of_edges
from grader.assignments.divisive import wrong_edge_cuts as wrong
from grader.assignments.divisive.edges import (
    FORKED,
    FORKED_WITH_TIES,
    PATH,
    network,
    small_tree,
    smaller_trees,
    tree_with,
)
from grader.judge.exercise import Args, Behaviour, CodeExercise
from grader.judge.sketch import Sketch


def cut_edges(edges: np.ndarray, k: int) -> np.ndarray:
    """One label for each point: its piece, once the spanning tree has been cut into k."""
    # BEGIN SOLUTION
    piece = np.arange(len(edges) + 1)
    longest_first = edges[np.argsort(-edges[:, 2])]
    for a, b in longest_first[k - 1 :, :2].astype(int):
        piece[piece == piece[a]] = piece[b]
    return piece
    # END SOLUTION


def between(rng: np.random.Generator, n: int) -> Args:
    lengths = distinct_heights(rng, n)
    return tree_with(rng.permutation(lengths), rng), 4 if n >= 9 else int(rng.integers(2, n))


def at_the_ends(rng: np.random.Generator, n: int) -> Args:
    return tree_with(rng.permutation(distinct_heights(rng, n)), rng), 1 if n % 2 else n


def through_a_tie(rng: np.random.Generator, n: int) -> Args:
    """One edge has length 0, and for even n it is kept."""
    lengths = tied_heights(rng, n)
    last_kept = rng.choice(np.flatnonzero(np.diff(lengths) == 0)) if n % 2 else n - 3
    return tree_with(rng.permutation(lengths), rng), int(n - 1 - last_kept)


def fault(value: Any, edges: np.ndarray, k: int) -> str | None:
    n = len(edges) + 1
    labels = as_labels(value, n)
    if labels is None:
        return f"The result should be {n} labels, one for each point."
    rows = edges.tolist()
    kept = [(a, b, length) for a, b, length in rows if labels[int(a)] == labels[int(b)]]
    cut = [(a, b, length) for a, b, length in rows if labels[int(a)] != labels[int(b)]]
    if kept and cut:
        a, b, longest = max(kept, key=lambda edge: edge[2])
        c, d, shortest = min(cut, key=lambda edge: edge[2])
        if longest > shortest:
            return (
                f"Your labels cut the edge from {c:g} to {d:g}, of length {shortest:g}, but keep "
                f"a longer one, from {a:g} to {b:g}, of length {longest:g}."
            )
    if len(cut) != k - 1:
        return f"Your labels cut {len(cut)} of the edges, but k = {k} calls for {k - 1}."
    for point, piece in enumerate(components_of_edges(kept, n)):
        if piece != (first := labels.index(labels[point])):
            return f"Points {first} and {point} share a label, but a cut edge lies between them."
    return None


def small(rng: np.random.Generator) -> Args:
    edges = small_tree(rng)
    return edges, int(rng.integers(1, len(edges) + 2))


def picture(value: Any, edges: np.ndarray, k: int) -> Sketch | None:
    """The edges that are kept."""
    labels = as_labels(value, len(edges) + 1)
    if labels is None:
        return None
    return network([e for e in edges.tolist() if labels[int(e[0])] == labels[int(e[1])]], labels)


def smaller(edges: np.ndarray, k: int) -> Iterator[Args]:
    for tree in smaller_trees(edges):
        yield from ((tree, fewer) for fewer in (k, k - 1) if 1 <= fewer <= len(edges))


EXERCISE = CodeExercise(
    solution=cut_edges,
    task="""\
`edges` is an (n − 1, 3) array of floats, n ≥ 2: a spanning tree of the points 0 to n − 1, as rows
`(a, b, length)`. The rows are in no special order, nor are an edge's ends. Use `int(a)` as an
index. Lengths may tie, and may be 0.

Cut the tree into exactly `k` clusters, where 1 ≤ k ≤ n, by removing its longest edges. Among edges
of equal length, remove whichever you like.

Return n labels: one for point 0, one for point 1, and so on. Use any numbers you like, so long as
two points have the same label exactly when they are in the same cluster.""",
    tests=f"""\
{SAME_CLUSTERS_SOURCE}


five_points = np.array([[0, 1, 3.0], [1, 2, 6.0], [2, 3, 2.0], [1, 4, 10.0]])
assert same_clusters(cut_edges(five_points.copy(), 2), [0, 0, 0, 0, 1])
assert same_clusters(cut_edges(five_points.copy(), 3), [0, 0, 1, 1, 2])
assert same_clusters(cut_edges(five_points.copy(), 1), [0, 0, 0, 0, 0]), "k = 1 cuts nothing"
assert same_clusters(
    cut_edges(np.array([[2, 1, 1.0], [0, 1, 9.0], [4, 3, 2.0], [4, 2, 3.0]]), 2), [1, 0, 0, 0, 0]
), "On another tree, an edge between two pieces must join all their points"\
""",
    section=sections.MST,
    behaviours=(
        Behaviour(
            "k between 1 and n",
            2,
            between,
            (3, 4, 5, 6, 7, 9, 12, 20),
            {
                "lengths with the same whole part": (PATH, 3),
                "three pairs and a lone point": (PATH, 4),
                "two pairs that are joined later": (PATH, 2),
                "a large piece and two lone points": (FORKED, 4),
            },
        ),
        Behaviour(
            "k = 1 and k = n",
            1,
            at_the_ends,
            (2, 3, 4, 7, 8, 15),
            {
                "two points together": (np.array([[1, 0, 1.5]]), 1),
                "a path left whole": (PATH, 1),
                "every edge cut": (FORKED, 9),
            },
        ),
        Behaviour(
            "tied lengths, and lengths of 0",
            1,
            through_a_tie,
            (4, 5, 6, 9, 12, 19, 20),
            {
                "one of three tied edges cut": (FORKED_WITH_TIES, 3),
                "only edges of length 0 kept": (FORKED_WITH_TIES, 7),
                "an edge of length 0 cut": (FORKED_WITH_TIES, 8),
            },
        ),
    ),
    small=small,
    fault=fault,
    picture=picture,
    smaller=smaller,
    mistakes=catalogue(wrong.could_give, wrong.CHOOSING, wrong.COUNTING, wrong.LABELLING),
    forms=[GROUPS_FORM],
)
