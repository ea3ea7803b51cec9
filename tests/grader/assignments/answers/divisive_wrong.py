"""Synthetic wrong answers to `divisive`. Each function makes the mistakes whose ids it is given."""

from functools import partial
from itertools import combinations
from statistics import fmean

import numpy as np
from scipy.cluster.hierarchy import single, to_tree
from scipy.spatial.distance import cdist, squareform

from tests.grader.assignments.answers import tools


def making(key, *args):
    return [(key, *row) for row in tools.making(*args)]


def prim(slips, D):
    n = len(D)
    sign = -1 if "longest-edges-taken" in slips else 1
    key, parent, outside, edges = sign * D[0], [0] * n, list(range(1, n)), []
    while outside:
        p = outside[0] if "points-in-row-order" in slips else min(outside, key=key.__getitem__)
        outside.remove(p)
        newest = edges[-1][1] if edges else 0
        edges.append((newest if "wrong-inner-end" in slips else parent[p], p, D[parent[p], p]))
        for q in outside:
            offer = sign * D[p, q] + (key[p] if "shortest-paths" in slips else 0)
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
    return forms.get(slips[0], edges)


def kruskal(slips, D):
    piece, edges = list(range(len(D))), []
    for a, b in sorted(combinations(range(len(D)), 2), key=D.__getitem__):
        seen = {end for edge in edges for end in edge[:2]}
        if not {a, b} <= seen if "nearest-neighbours-only" in slips else piece[a] != piece[b]:
            piece[b] = piece[a]
            edges.append((a, b, D[a, b]))
    return edges[: len(D) - 1]


def nearest_neighbours(D):
    nearest = (D + np.diag([np.inf] * len(D))).argmin(axis=1)
    return [(a, b, D[a, b]) for a, b in enumerate(nearest)][1:]


def reached(edges, start, both_ways=True):
    steps = [(a, b) for a, b, _ in edges] + [(b, a) for a, b, _ in edges if both_ways]
    found = {start}
    while more := {b for a, b in steps if a in found} - found:
        found |= more
    return found


def cut_edges(slips, edges, k):
    n = len(edges) + 1
    count = k - 1 if "k-edges-kept" in slips else n - k + ("one-cut-too-few" in slips)
    count = max(count, "k-is-n" in slips)
    kept = sorted(edges.tolist(), key=lambda edge: edge[2])[:count]
    kept = [edge for edge in kept if edge[2] or "zero-is-no-edge" not in slips]
    labels = {}
    for start in range(n):
        piece = reached(kept, start, "one-way-edges" not in slips)
        shared = len(piece) == 1 and "lone-points-share-a-label" in slips
        labels = dict.fromkeys(piece, -1 if shared else start) | labels
    if "groups-for-labels" in slips:
        return {str(c): [p for p in labels if labels[p] == c] for c in labels.values()}
    return [labels[point] for point in range(n)]


def splinter_group(slips, D):
    n = len(D)
    founder = int(D.max(axis=1).argmax() if "wrong-founder" in slips else D.sum(axis=1).argmax())
    group, rest = [founder], [p for p in range(n) if p != founder]
    means = {"nearest-for-mean": min, "farthest-for-mean": max, "splinter-from-sums": sum}
    mean = means.get(slips[0], fmean)

    def gain(p):
        others = set(range(n)) - {founder} if "rest-not-renewed" in slips else rest
        here = [D[p, q] for q in others if q != p or "own-neighbour" in slips]
        if "twins-left-out-of-the-mean" in slips:
            here = [d for d in here if d] or [0]
        there = mean(D[p, group[:1] if "one-member-only" in slips else group])
        if "group-divided-by-size-less-one" in slips:
            there = D[p, group].sum() / max(len(group) - 1, 1)
        if "group-divided-by-size-plus-one" in slips:
            there = fmean(D[p, [*group, p]])
        if "no-distance-to-a-lone-founder" in slips and len(group) == 1:
            there = 0
        return (mean(here) - there) * (-1 if "difference-reversed" in slips else 1)

    for p in rest[:] if "one-pass-over-the-points" in slips else []:
        if len(rest) > 1 and gain(p) > 0:
            group.append(rest.pop(rest.index(p)))
    least = 0 if "last-point-not-kept" in slips else 2 if "two-points-kept" in slips else 1
    best = 0
    while len(rest) > least and "one-pass-over-the-points" not in slips:
        p = max(
            rest, key=lambda p: gain(p) > 0 if "not-the-largest-difference" in slips else gain(p)
        )
        if "ranked-by-one-mean" in slips:
            p = min(rest, key=lambda p: fmean(D[p, group]))
        is_willing = gain(p) > best
        best = gain(p) if "largest-difference-not-reset" in slips else 0
        if is_willing or "one-move-too-many" in slips:
            group.append(rest.index(p) if "place-for-row" in slips else p)
            rest.remove(p)
        if not is_willing:
            break
    forms = {
        "mask-for-rows": np.isin(range(n), group),
        "points-counted-from-one": np.add(group, 1),
    }
    return forms.get(slips[0], group)


def two_seeds(D):
    a, b = divmod(D.argmax(), len(D))
    return np.flatnonzero(D[a] < D[b])


def within_a_radius(D):
    return np.flatnonzero(D[D.sum(axis=1).argmax()] <= D.mean())


def at_the_widest_gap(D):
    return to_tree(single(squareform(D))).left.pre_order()


def moving_both_ways(D):
    gone = np.arange(len(D)) == D.sum(axis=1).argmax()
    for _ in range(100):
        same = gone[:, None] == gone
        here = (D * same).sum(axis=1) / (same.sum(axis=1) - 1).clip(min=1)
        gains = here - D.mean(axis=1, where=~same)
        if gains.max() <= 1e-12:
            break
        gone[gains.argmax()] ^= True
    return np.flatnonzero(gone)


def two_means(slips, X):
    """It starts from the first two points."""
    X = (
        X[:, [0, 1]]
        if "two-coordinates-only" in slips and X[0, :2].tolist() != X[1, :2].tolist()
        else X
    )
    metric = "cityblock" if "two-means-by-city-block" in slips else "euclidean"
    axis = None if "centre-from-one-mean" in slips else 0
    centres = X[[0, 0]] if "empty-half" in slips and len(X) == 2 else X[:2]
    for _ in range(2 if "two-means-stopped-too-soon" in slips else 50):
        side = cdist(X, centres, metric).argmin(axis=1) == 1
        if side.all() or not side.any():
            break
        old, centres = centres, [X[half].mean(axis) * np.ones(X.shape[1]) for half in (~side, side)]
        if np.array_equal(old, centres):
            break
    return side


def bisecting_kmeans(slips, X, k):
    def sse(points):
        squares = (points - points.mean(None if "sse-from-one-mean" in slips else 0)) ** 2
        if "sse-from-pairs" in slips:
            return cdist(points, points, "sqeuclidean").sum()
        return np.sqrt(squares.sum(axis=1)).sum() if "sse-not-squared" in slips else squares.sum()

    def priority(rows):
        side = two_means(slips, X[rows]) if "best-gain-split" in slips else None
        return sse(X[rows]) - (0 if side is None else sse(X[rows][side]) + sse(X[rows][~side]))

    clusters, splits = [np.arange(len(X))], []
    while len(splits) < k - 1:
        clusters.sort(key=priority)
        rows = clusters.pop()
        side = two_means(slips, X[rows])
        splits.append((rows[side], rows[~side]))
        clusters += [half for half in splits[-1] if len(half) > 1]
    if "mask-for-rows" in slips:
        return [[np.isin(range(len(X)), half) for half in split] for split in splits]
    return (
        [[X[half] for half in split] for split in splits] if "points-for-rows" in slips else splits
    )


def edge_scores(rule, slips, edges):
    edges = (
        sorted(edges.tolist(), key=lambda e: e[2])
        if "scores-of-sorted-edges" in slips
        else edges.tolist()
    )

    def value(points, rest):
        inside = any if "edge-counted-in-piece" in slips else all
        own = [edge[2] for edge in edges if inside(end in points for end in edge[:2])]
        own = own or [np.inf if "lone-piece" in slips else 0]
        ends = [end for e in (rest if "tips-after-the-cut" in slips else edges) for end in e[:2]]
        mixed_up = "edges-for-points" in slips
        return {
            "size": lambda: len(points) - mixed_up,
            "tips": lambda: sum(ends.count(point) == 1 for point in points),
            "weight": lambda: sum(own) * (1 + ("edges-counted-twice" in slips)),
            "spacing": lambda: sum(own) / len(points) if mixed_up else fmean(own),
            "stride": lambda: max(own),
        }[rule]()

    scores = []
    for edge in edges:
        gone = max(edges, key=lambda e: e[2]) if "longest-edge-removed" in slips else edge
        rest = [e for e in edges if e is not gone or "edge-not-removed" in slips]
        sides = [reached(rest, end, "one-way-edges" not in slips) for end in gone[:2]]
        pick = max if (rule == "spacing") != ("other-piece" in slips) else min
        if "piece-chosen-by-points" in slips:
            sides = [pick(sides, key=len)]
        chosen = pick(value(side, rest) for side in sides[: 1 if "one-end-only" in slips else 2])
        length = edge[2]
        combined = {"size": length * chosen, "tips": length * chosen, "weight": length + chosen}
        scores.append(combined.get(rule, length - chosen))
    return np.abs(scores) if "no-negative-scores" in slips else scores


IN_EVERY_RULE = (
    "other-piece",
    "one-end-only",
    "edge-not-removed",
    "longest-edge-removed",
    "one-way-edges+scores-of-sorted-edges",
)
BY_RULE = {
    "size": ["edges-for-points"],
    "tips": ["piece-chosen-by-points", "tips-after-the-cut"],
    "weight": ["piece-chosen-by-points", "edge-counted-in-piece+edges-counted-twice"],
    "spacing": [
        "piece-chosen-by-points",
        "edge-counted-in-piece",
        "edges-for-points+no-negative-scores",
        "lone-piece",
    ],
    "stride": ["piece-chosen-by-points", "edge-counted-in-piece+no-negative-scores", "lone-piece"],
}

BY_SWITCHES = [
    *making(
        "spanning_tree",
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
    *making("spanning_tree", kruskal, "cycle-not-seen", "nearest-neighbours-only"),
    ("spanning_tree", nearest_neighbours, "nearest-neighbours-only"),
    *making(
        "cut_edges",
        cut_edges,
        "k-edges-kept",
        "one-cut-too-few",
        "k-is-n",
        "zero-is-no-edge",
        "one-way-edges",
        "lone-points-share-a-label",
        "groups-for-labels",
    ),
    *making(
        "splinter_group",
        splinter_group,
        "wrong-founder",
        "nearest-for-mean+one-pass-over-the-points",
        "one-pass-over-the-points",
        "own-neighbour+not-the-largest-difference",
        "splinter-from-sums",
        "rest-not-renewed",
        "twins-left-out-of-the-mean",
        "one-member-only",
        "group-divided-by-size-less-one",
        "group-divided-by-size-plus-one+own-neighbour+one-pass-over-the-points",
        "no-distance-to-a-lone-founder",
        "farthest-for-mean",
        "ranked-by-one-mean",
        "difference-reversed",
        "last-point-not-kept",
        "one-move-too-many",
        "place-for-row",
        "largest-difference-not-reset",
        "mask-for-rows",
        "points-counted-from-one",
    ),
    ("splinter_group", moving_both_ways, "moving-both-ways"),
    ("splinter_group", two_seeds, "two-seeds"),
    ("splinter_group", within_a_radius, "within-a-radius"),
    ("splinter_group", at_the_widest_gap, "split-at-the-widest-gap"),
    *making(
        "bisecting_kmeans",
        bisecting_kmeans,
        "sse-not-squared",
        "sse-from-one-mean",
        "sse-from-pairs",
        "best-gain-split",
        "two-means-stopped-too-soon",
        "two-means-by-city-block",
        "centre-from-one-mean",
        "two-coordinates-only",
        "empty-half",
        "mask-for-rows",
        "points-for-rows",
    ),
    *(
        row
        for rule, own in BY_RULE.items()
        for row in making(rule, partial(edge_scores, rule), *IN_EVERY_RULE, *own)
    ),
]
