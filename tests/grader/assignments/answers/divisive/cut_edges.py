"""Synthetic answers to `cut_edges`."""

from functools import partial

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from tests.grader.assignments.answers.divisive.spanning_tree import kruskal
from tests.grader.assignments.answers.tools import Answers, making


def components(edges, kept):
    graph = np.zeros((len(edges) + 1,) * 2)
    graph[kept[:, 0].astype(int), kept[:, 1].astype(int)] = 1
    return connected_components(graph, directed=False)[1]


def shortest_first(edges):
    return edges[edges[:, 2].argsort(kind="stable")]


def cut_by_union_find(edges, k, flatten=True):
    parent = list(range(len(edges) + 1))

    def root(point):
        return point if parent[point] == point else root(parent[point])

    for a, b, _ in sorted(edges.tolist(), key=lambda edge: -edge[2])[k - 1 :]:
        parent[root(int(a))] = root(int(b))
    return [root(point) - 1.0 for point in parent] if flatten else parent


def cut_by_threshold(edges, k):
    least_cut = np.r_[np.sort(edges[:, 2]), np.inf][-k]
    return components(edges, edges[edges[:, 2] < least_cut])


def reached(edges, start, both_ways=True):
    steps = [(a, b) for a, b, _ in edges] + [(b, a) for a, b, _ in edges if both_ways]
    found = {start}
    while more := {b for a, b in steps if a in found} - found:
        found |= more
    return found


def cut_edges(made, edges, k):
    n = len(edges) + 1
    count = k - 1 if "k-edges-kept" in made else n - k + ("one-cut-too-few" in made)
    count = max(count, "k-is-n" in made)
    kept = sorted(edges.tolist(), key=lambda edge: edge[2])[:count]
    kept = [edge for edge in kept if edge[2] or "zero-is-no-edge" not in made]
    labels = {}
    for start in range(n):
        piece = reached(kept, start, "one-way-edges" not in made)
        shared = len(piece) == 1 and "lone-points-share-a-label" in made
        labels = dict.fromkeys(piece, -1 if shared else start) | labels
    if "groups-for-labels" in made:
        return {str(c): [p for p in labels if labels[p] == c] for c in labels.values()}
    return [labels[point] for point in range(n)]


def any_tree(rng):
    n = rng.integers(2, 12)
    ends = rng.permutation(kruskal(squareform(rng.random(n * (n - 1) // 2))))[:, :2]
    return (np.c_[rng.permuted(ends, axis=1), rng.integers(rng.choice([3, 500]), size=n - 1) / 4],)


def any_cut(rng):
    [edges] = any_tree(rng)
    return edges, int(rng.integers(1, len(edges) + 2))


ANSWERS = Answers(
    right=[
        lambda edges, k: components(edges, shortest_first(edges)[: len(edges) + 1 - k]),
        cut_by_union_find,
    ],
    wrong=[
        (lambda e, k: components(e, shortest_first(e)[k - 1 :]), "shortest-edges-cut"),
        (lambda e, k: cut_by_union_find(e * [1, 1, -1], k), "shortest-edges-cut"),
        (lambda e, k: components(e, e[: len(e) + 1 - k]), "edges-not-sorted"),
        (lambda e, k: components(e, shortest_first(e)[:-k]), "k-edges-cut"),
        (lambda e, k: components(e, shortest_first(e)[: len(e) - k]), "k-edges-cut"),
        (lambda e, k: components(e, shortest_first(e)[: -(k - 1)]), "k-is-one"),
        (cut_by_threshold, "ties-go-together"),
        (partial(cut_by_union_find, flatten=False), "piece-in-parts"),
        *making(
            cut_edges,
            "k-edges-kept",
            "one-cut-too-few",
            "k-is-n",
            "zero-is-no-edge",
            "one-way-edges",
            "lone-points-share-a-label",
            "groups-for-labels",
        ),
    ],
    any_input=any_cut,
)
