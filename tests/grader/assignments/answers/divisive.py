"""Synthetic answers to `divisive`. No person wrote them."""

from functools import partial
from itertools import combinations
from statistics import fmean

import numpy as np
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import cdist, pdist, squareform

from tests.grader.assignments.answers.divisive_wrong import BY_SWITCHES, reached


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


def splinter_by_sets(D, itself=False, rounds=99):
    """Of tied points it moves the last, and it moves one whose difference is 0."""
    D, rest, group = D.tolist(), set(range(len(D))), set()

    def gain(x):
        to_group = fmean([D[x][y] for y in group] or [0])
        return fmean([D[x][y] for y in rest if itself or y != x]) - to_group

    while len(rest) > 1 and len(group) < rounds:
        most, x = max((gain(x), x) for x in rest)
        if most < 0:
            break
        rest.remove(x)
        group.add(x)
    return group


def splinter_by_mask(D, movers=np.argmax):
    gone = np.arange(len(D)) == D.mean(axis=0).argmax()
    while (left := (~gone).sum()) > 1:
        gain = np.where(gone, -1, D[~gone].sum(axis=0) / (left - 1) - D[gone].mean(axis=0))
        if gain.max() <= 0:
            break
        gone[movers(gain)] = True
    return np.flatnonzero(gone)


def splinter_at_once(D):
    first = D.sum(axis=1).argmax()
    rest = np.delete(np.arange(len(D)), first)
    return [first, *rest[D[rest][:, rest].sum(axis=1) / (len(rest) - 1) > D[rest, first]]]


def two_points(X, rng):
    return X[rng.choice(len(X), 2, replace=False)]


def anywhere_in_the_box(X, rng):
    """This can leave a half empty."""
    return rng.uniform(X.min(axis=0), X.max(axis=0), size=(2, X.shape[1]))


def lloyd(X, rng, start=two_points, tol=0.0, cap=10_000):
    """Starts again after an empty half."""
    centres = start(X, rng)
    for _ in range(cap):
        side = cdist(X, centres).argmin(axis=1) == 1
        if side.all() or not side.any():
            return lloyd(X, rng, start, tol, cap)
        centres, old = np.array([X[~side].mean(axis=0), X[side].mean(axis=0)]), centres
        if np.abs(centres - old).max() <= tol:
            break
    return side


def sse(X):
    return pdist(X, "sqeuclidean").sum() / len(X)


def bisect(X, k, split=lloyd, pick=sse, own_numbers=False, seed=0):
    rng, clusters, splits = np.random.default_rng(seed), {tuple(range(len(X))): 0}, []
    while len(splits) < k - 1:
        clusters.pop(rows := max(clusters, key=clusters.get))
        side, rows = split(X[list(rows)], rng), np.array(rows)
        clusters |= {
            tuple(half): pick(X[half]) for half in (rows[side], rows[~side]) if half[1:].size
        }
        rows = np.arange(len(rows)) if own_numbers else rows
        splits.append((set(rows[side].tolist()), rows[~side][::-1]))
    return splits


def sides_by_search(edges, row):
    rest = np.delete(edges, row, axis=0).tolist()
    return [reached(rest, end) for end in edges[row, :2].tolist()]


def sides_by_union_find(edges, row):
    labels = cut_by_union_find(np.c_[edges[:, :2], np.eye(len(edges))[row]], 2)
    return [{p for p, label in enumerate(labels) if label == side} for side in set(labels)]


def tips(points, edges):
    ends = [end for edge in edges for end in edge[:2]]
    return sum(ends.count(point) == 1 for point in points)


def own(points, edges):
    return [length for a, b, length in edges if a in points and b in points] or [0]


# Each rule as its task words it: from a length, the two pieces' points, and all the edges.
SCORES = {
    "size": lambda length, sides, edges: length * min(map(len, sides)),
    "tips": lambda length, sides, edges: length * min(tips(side, edges) for side in sides),
    "weight": lambda length, sides, edges: length + min(sum(own(side, edges)) for side in sides),
    "spacing": lambda length, sides, edges: length - max(fmean(own(s, edges)) for s in sides),
    "stride": lambda length, sides, edges: length - min(max(own(s, edges)) for s in sides),
}


def scores(score, sides, edges):
    return [score(d, sides(edges, row), edges.tolist()) for row, d in enumerate(edges[:, 2])]


RIGHT = {
    "spanning_tree": [kruskal, scipys_tree],
    "cut_edges": [
        lambda edges, k: components(edges, shortest_first(edges)[: len(edges) + 1 - k]),
        cut_by_union_find,
    ],
    "splinter_group": [splinter_by_sets, splinter_by_mask],
    "bisecting_kmeans": [
        bisect,
        partial(bisect, split=partial(lloyd, start=anywhere_in_the_box, tol=0.01, cap=50)),
    ],
    **{
        rule: [partial(scores, score, sides) for sides in (sides_by_search, sides_by_union_find)]
        for rule, score in SCORES.items()
    },
}

WRONG = [
    ("spanning_tree", nearest_neighbour_walk, "newest-point-only"),
    ("spanning_tree", lambda D: nearest_neighbour_walk(D, len(D) - 1), "newest-point-only"),
    ("spanning_tree", partial(scipys_tree, lift=0), "zero-is-no-edge"),
    ("spanning_tree", partial(kruskal, least=1e-12), "zero-is-no-edge"),
    ("spanning_tree", lambda D: [(0, b, D[0, b]) for b in range(1, len(D))], None),
    ("cut_edges", lambda e, k: components(e, shortest_first(e)[k - 1 :]), "shortest-edges-cut"),
    ("cut_edges", lambda e, k: cut_by_union_find(e * [1, 1, -1], k), "shortest-edges-cut"),
    ("cut_edges", lambda e, k: components(e, e[: len(e) + 1 - k]), "edges-not-sorted"),
    ("cut_edges", lambda e, k: components(e, shortest_first(e)[:-k]), "k-edges-cut"),
    ("cut_edges", lambda e, k: components(e, shortest_first(e)[: len(e) - k]), "k-edges-cut"),
    ("cut_edges", lambda e, k: components(e, shortest_first(e)[: -(k - 1)]), "k-is-one"),
    ("cut_edges", cut_by_threshold, "ties-go-together"),
    ("cut_edges", partial(cut_by_union_find, flatten=False), "piece-in-parts"),
    ("splinter_group", lambda D: [D.sum(axis=1).argmax()], "stopped-after-one-point"),
    ("splinter_group", partial(splinter_by_sets, rounds=1), "stopped-after-one-point"),
    ("splinter_group", lambda D: [0], None),
    ("splinter_group", splinter_at_once, "means-not-renewed"),
    ("splinter_group", partial(splinter_by_sets, itself=True), "own-neighbour"),
    ("splinter_group", partial(splinter_by_sets, rounds=2), "one-follower"),
    ("splinter_group", lambda D: set(range(len(D))) - splinter_by_sets(D), "other-half"),
    ("splinter_group", lambda D: splinter_by_sets(D, rounds=max(1, len(D) - 2)), "two-points-kept"),
    (
        "splinter_group",
        partial(splinter_by_mask, movers=lambda gain: gain > 0),
        "not-the-largest-difference",
    ),
    (
        "splinter_group",
        partial(splinter_by_mask, movers=lambda gain: (gain > 0).argmax()),
        "not-the-largest-difference",
    ),
    ("bisecting_kmeans", partial(bisect, pick=len), "most-points-split"),
    ("bisecting_kmeans", partial(bisect, pick=lambda X: pdist(X).max()), "widest-split"),
    ("bisecting_kmeans", partial(bisect, pick=lambda X: X.var(axis=0).sum()), "widest-split"),
    ("bisecting_kmeans", partial(bisect, pick=lambda X: 0), "wrong-cluster-split"),
    ("bisecting_kmeans", partial(bisect, pick=lambda X: -sse(X)), "wrong-cluster-split"),
    ("bisecting_kmeans", partial(bisect, own_numbers=True), "rows-within-cluster"),
    (
        "bisecting_kmeans",
        partial(bisect, split=partial(lloyd, cap=1)),
        "two-means-stopped-too-soon",
    ),
    *((rule, lambda edges: edges[:, 2] / 2, None) for rule in SCORES),
    *BY_SWITCHES,
]


def any_distances(rng):
    n, kinds = rng.integers(2, 13), rng.choice([3, 6, 500])
    if rng.integers(2):
        return (squareform(pdist(rng.integers(kinds, size=(n, 2)) / 4)),)
    return (squareform(rng.integers(kinds, size=n * (n - 1) // 2) / 4),)


def any_tree(rng):
    n = rng.integers(2, 12)
    ends = rng.permutation(kruskal(squareform(rng.random(n * (n - 1) // 2))))[:, :2]
    return (np.c_[rng.permuted(ends, axis=1), rng.integers(rng.choice([3, 500]), size=n - 1) / 4],)


def any_cut(rng):
    [edges] = any_tree(rng)
    return edges, int(rng.integers(1, len(edges) + 2))


def any_points(rng):
    X = rng.integers(rng.choice([3, 10, 300]), size=(rng.integers(1, 16), rng.integers(1, 5)))
    X = rng.permutation(np.unique(np.r_[X, X[:1] - 1], axis=0)).astype(float)
    return X, int(rng.integers(2, len(X) + 1))


WILD = {
    "spanning_tree": any_distances,
    "cut_edges": any_cut,
    "splinter_group": any_distances,
    "bisecting_kmeans": any_points,
    **dict.fromkeys(SCORES, any_tree),
}
