"""Synthetic answers to `spanning_tree`."""

from functools import partial
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

from tests.grader.assignments.answers.tools import Answers, making


def kruskal(D, least=0):
    """Of tied edges it takes the last."""
    piece, edges = list(range(len(D))), []
    for b, a in sorted(combinations(range(len(D))[::-1], 2), key=D.__getitem__):
        if piece[a] != piece[b] and D[a, b] >= least:
            piece = [piece[a] if p == piece[b] else p for p in piece]
            edges.append([a, b, D[a, b]])
    return np.array(edges)


def scipys_tree(D, lift=1):
    a, b = minimum_spanning_tree(np.triu(D + lift, 1)).nonzero()
    return zip(a, b, D[a, b], strict=True)


def nearest_neighbour_walk(D, start=0):
    here, left, edges = start, set(range(len(D))) - {start}, []
    while left:
        there = min(left, key=lambda point: D[here, point])
        edges.append((there, here, D[here, there]))
        left.remove(here := there)
    return edges


def prim(made, D):
    n = len(D)
    sign = -1 if "longest-edges-taken" in made else 1
    key, parent, outside, edges = sign * D[0], [0] * n, list(range(1, n)), []
    while outside:
        p = outside[0] if "points-in-row-order" in made else min(outside, key=key.__getitem__)
        outside.remove(p)
        newest = edges[-1][1] if edges else 0
        edges.append((newest if "wrong-inner-end" in made else parent[p], p, D[parent[p], p]))
        for q in outside:
            offer = sign * D[p, q] + (key[p] if "shortest-paths" in made else 0)
            if offer < key[q]:
                key[q], parent[q] = offer, p
    matrix = np.zeros((n, n))
    for a, b, length in edges:
        matrix[a, b] = length
    forms = {
        "lengths-left-out": [edge[:2] for edge in edges],
        "length-first": [(length, a, b) for a, b, length in edges],
        "tree-as-matrix": matrix,
        "tree-as-parents": [-1, *parent[1:]],
        "extra-edge-rows": [(-1, 0, 0), *edges],
        "points-counted-from-one": [(a + 1, b + 1, length) for a, b, length in edges],
    }
    return forms.get(made[0], edges)


def wrong_kruskal(made, D):
    piece, edges = list(range(len(D))), []
    for a, b in sorted(combinations(range(len(D)), 2), key=D.__getitem__):
        seen = {end for edge in edges for end in edge[:2]}
        if not {a, b} <= seen if "nearest-neighbours-only" in made else piece[a] != piece[b]:
            piece[b] = piece[a]
            edges.append((a, b, D[a, b]))
    return edges[: len(D) - 1]


def nearest_neighbours(D):
    nearest = (D + np.diag([np.inf] * len(D))).argmin(axis=1)
    return [(a, b, D[a, b]) for a, b in enumerate(nearest)][1:]


def any_distances(rng):
    n, kinds = rng.integers(2, 13), rng.choice([3, 6, 500])
    if rng.integers(2):
        return (squareform(pdist(rng.integers(kinds, size=(n, 2)) / 4)),)
    return (squareform(rng.integers(kinds, size=n * (n - 1) // 2) / 4),)


ANSWERS = Answers(
    right=[kruskal, scipys_tree],
    wrong=[
        (nearest_neighbour_walk, "newest-point-only"),
        (lambda D: nearest_neighbour_walk(D, len(D) - 1), "newest-point-only"),
        (partial(scipys_tree, lift=0), "zero-is-no-edge"),
        (partial(kruskal, least=1e-12), "zero-is-no-edge"),
        (lambda D: [(0, b, D[0, b]) for b in range(1, len(D))], None),
        *making(
            prim,
            "longest-edges-taken",
            "points-in-row-order",
            "wrong-inner-end",
            "shortest-paths",
            "lengths-left-out",
            "length-first",
            "tree-as-matrix",
            "tree-as-parents",
            "extra-edge-rows",
            "points-counted-from-one",
        ),
        *making(wrong_kruskal, "cycle-not-seen", "nearest-neighbours-only"),
        (nearest_neighbours, "nearest-neighbours-only"),
    ],
    any_input=any_distances,
)
