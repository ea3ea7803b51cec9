"""Synthetic answers to each rule of the twist."""

from functools import partial
from statistics import fmean

import numpy as np

from tests.grader.assignments.answers.divisive.cut_edges import any_tree, cut_by_union_find, reached
from tests.grader.assignments.answers.tools import Answers, making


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


def edge_scores(rule, made, edges):
    edges = (
        sorted(edges.tolist(), key=lambda e: e[2])
        if "scores-of-sorted-edges" in made
        else edges.tolist()
    )

    def value(points, rest):
        inside = any if "edge-counted-in-piece" in made else all
        own = [edge[2] for edge in edges if inside(end in points for end in edge[:2])]
        own = own or [np.inf if "lone-piece" in made else 0]
        ends = [end for e in (rest if "tips-after-the-cut" in made else edges) for end in e[:2]]
        mixed_up = "edges-for-points" in made
        return {
            "size": lambda: len(points) - mixed_up,
            "tips": lambda: sum(ends.count(point) == 1 for point in points),
            "weight": lambda: sum(own) * (1 + ("edges-counted-twice" in made)),
            "spacing": lambda: sum(own) / len(points) if mixed_up else fmean(own),
            "stride": lambda: max(own),
        }[rule]()

    scores = []
    for edge in edges:
        gone = max(edges, key=lambda e: e[2]) if "longest-edge-removed" in made else edge
        rest = [e for e in edges if e is not gone or "edge-not-removed" in made]
        sides = [reached(rest, end, "one-way-edges" not in made) for end in gone[:2]]
        pick = max if (rule == "spacing") != ("other-piece" in made) else min
        if "piece-chosen-by-points" in made:
            sides = [pick(sides, key=len)]
        chosen = pick(value(side, rest) for side in sides[: 1 if "one-end-only" in made else 2])
        length = edge[2]
        combined = {"size": length * chosen, "tips": length * chosen, "weight": length + chosen}
        scores.append(combined.get(rule, length - chosen))
    return np.abs(scores) if "no-negative-scores" in made else scores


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
ANSWERS = {
    rule: Answers(
        right=[partial(scores, score, sides) for sides in (sides_by_search, sides_by_union_find)],
        wrong=[
            (lambda edges: edges[:, 2] / 2, None),
            *making(partial(edge_scores, rule), *IN_EVERY_RULE, *BY_RULE[rule]),
        ],
        any_input=any_tree,
    )
    for rule, score in SCORES.items()
}
