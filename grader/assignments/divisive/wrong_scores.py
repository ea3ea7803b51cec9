"""Wrong ways to score the twist's edges, as one function with a switch for each mistake."""

from math import isfinite
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.labels import components_of_edges
from grader.assignments.divisive.edges import reached_forwards
from grader.assignments.divisive.wrong_edge_cuts import ONE_WAY_EDGES
from grader.judge.marks import Mistake
from grader.judge.values import TOLERANCE, as_numbers

OTHER_PIECE = Mistake(
    "other-piece",
    "scoring by the other piece",
    "You took the larger of the two pieces' values where the task asks for the smaller, or the "
    "other way round.",
    sections.MST,
)
ONE_END_ONLY = Mistake(
    "one-end-only",
    "looking at only one of the two pieces",
    "Work out the value of the piece at each end of the edge, and then choose between the two.",
    sections.MST,
)
PIECE_BY_POINTS = Mistake(
    "piece-chosen-by-points",
    "choosing the piece by its number of points",
    "Work out the task's value for both pieces, and compare those two values.",
    sections.MST,
)
EDGE_NOT_REMOVED = Mistake(
    "edge-not-removed",
    "searching across the edge that was removed",
    "Both your pieces are the whole tree. Leave the edge out, in both directions, before you "
    "look for the pieces.",
    sections.MST,
)
LONGEST_REMOVED = Mistake(
    "longest-edge-removed",
    "removing the longest edge every time",
    "cut_edges(edges, 2) always removes the longest edge. For each score, remove that row's edge.",
    sections.MST,
)
EDGE_IN_PIECE = Mistake(
    "edge-counted-in-piece",
    "counting the removed edge in a piece",
    "A piece's own edges have both their ends in it. The removed edge belongs to neither piece.",
    sections.MST,
)
EDGES_FOR_POINTS = Mistake(
    "edges-for-points",
    "mixing up a piece's numbers of points and of edges",
    "A piece with m points has m − 1 edges. Check which of the two the task asks for.",
    sections.MST,
)
EDGES_TWICE = Mistake(
    "edges-counted-twice",
    "counting each edge from both its ends",
    "A sum over all the points' neighbours meets every edge twice. Count each edge once.",
    sections.MST,
)
TIPS_AFTER_THE_CUT = Mistake(
    "tips-after-the-cut",
    "finding the tips after the edge is removed",
    "Count each point's edges once, in the whole tree, before you remove any.",
    sections.MST,
)
LONE_PIECE = Mistake(
    "lone-piece",
    "going wrong for a piece of one point",
    "Such a piece has no edges, so it has no mean or longest edge. The task gives it 0.",
    sections.MST,
)
NO_NEGATIVE_SCORES = Mistake(
    "no-negative-scores",
    "not letting a score be negative",
    "Subtract the piece's value from the edge's length, and keep the sign.",
    sections.MST,
)
SCORES_SORTED = Mistake(
    "scores-of-sorted-edges",
    "listing the scores in order of the edges' lengths",
    "Entry i of the result must be the score of row i of edges, as it was given to you.",
    sections.MST,
)

IN_EVERY_RULE = (
    OTHER_PIECE,
    ONE_END_ONLY,
    EDGE_NOT_REMOVED,
    LONGEST_REMOVED,
    ONE_WAY_EDGES,
    SCORES_SORTED,
)
BY_RULE = {
    "size": (EDGES_FOR_POINTS,),
    "tips": (PIECE_BY_POINTS, TIPS_AFTER_THE_CUT),
    "weight": (PIECE_BY_POINTS, EDGE_IN_PIECE, EDGES_TWICE),
    "spacing": (PIECE_BY_POINTS, EDGE_IN_PIECE, EDGES_FOR_POINTS, LONE_PIECE, NO_NEGATIVE_SCORES),
    "stride": (PIECE_BY_POINTS, EDGE_IN_PIECE, LONE_PIECE, NO_NEGATIVE_SCORES),
}

Made = frozenset[Mistake]
Rows = list[list[float]]


def could_give(rule: str, made: Made, value: Any, edges: np.ndarray) -> bool:
    """Could code for this rule that makes just these mistakes return this value?"""
    found, rows = as_numbers(value, (len(edges),)), edges.tolist()
    if found is None:
        return False
    slack = TOLERANCE * max(1, len(edges) * edges[:, 2].sum())
    places = [[row] for row in range(len(rows))]
    if SCORES_SORTED in made:  # shortest or longest first, with ties in any order
        lengths = edges[:, 2]
        ends = zip(np.sort(lengths), np.sort(lengths)[::-1], strict=True)
        places = [np.flatnonzero(np.isin(lengths, pair)).tolist() for pair in ends]

    def fits(given: float, at: list[int], end: int) -> bool:
        possible = (score for row in at for score in scores(rule, made, rows, row, end))
        return any(
            abs(given - score) <= slack if isfinite(score) else not isfinite(given)
            for score in possible
        )

    pairs = list(zip(found.tolist(), places, strict=True))
    ends_tried = (0, 1) if ONE_END_ONLY in made else (0,)
    return any(all(fits(given, at, end) for given, at in pairs) for end in ends_tried)


def scores(rule: str, made: Made, edges: Rows, row: int, end: int) -> list[float]:
    """The scores that one edge may get under these mistakes. nan stands for no finite score.

    Code that looks at one piece only takes that of a if `end` is 0, and that of b if it is 1.
    """
    length = edges[row][2]
    if LONGEST_REMOVED in made:
        longest = max(edge[2] for edge in edges)
        removed = [place for place, edge in enumerate(edges) if edge[2] == longest]
    else:
        removed = [row]
    values = [value for place in removed for value in chosen_values(rule, made, edges, place, end)]
    if rule in ("size", "tips"):
        return [length * value for value in values]
    found = [length + value if rule == "weight" else length - value for value in values]
    if NO_NEGATIVE_SCORES in made:  # beside another mistake, clipping can make every score 0
        return [*map(abs, found), *(max(score, 0) for score in found if len(made) == 1)]
    return found


def chosen_values(rule: str, made: Made, edges: Rows, row: int, end: int) -> list[float]:
    """The values that may be chosen from the two pieces that are left without this row."""
    n, ends = len(edges) + 1, [int(point) for point in edges[row][:2]]
    rest = edges if EDGE_NOT_REMOVED in made else edges[:row] + edges[row + 1 :]
    if ONE_WAY_EDGES in made:
        first, second = (reached_forwards(rest, start) for start in ends)
        pairs = [(first, second), (first, set(range(n)) - first), (set(range(n)) - second, second)]
    else:
        piece = components_of_edges(rest, n)
        first, second = ({p for p in range(n) if piece[p] == piece[start]} for start in ends)
        pairs = [(first, second)]
    chosen = []
    for sides in pairs:
        values = [piece_value(rule, made, side, edges, rest) for side in sides]
        if LONE_PIECE in made and min(map(len, sides)) == 1:
            chosen += [np.nan, values[len(sides[0]) == 1]]  # or the other piece is taken
        elif ONE_END_ONLY in made:
            chosen.append(values[end])
        elif PIECE_BY_POINTS in made:
            wanted = (max if rule == "spacing" else min)(map(len, sides))
            chosen += [v for v, side in zip(values, sides, strict=True) if len(side) == wanted]
        else:
            chosen.append(
                max(values) if (rule == "spacing") != (OTHER_PIECE in made) else min(values)
            )
    return chosen


def piece_value(rule: str, made: Made, points: set[int], edges: Rows, rest: Rows) -> float:
    """The size, tips, weight, spacing or stride of the piece with these points."""
    if rule == "size":
        return len(points) - (EDGES_FOR_POINTS in made)
    if rule == "tips":
        ends = [end for edge in (rest if TIPS_AFTER_THE_CUT in made else edges) for end in edge[:2]]
        return sum(ends.count(point) == 1 for point in points)
    if EDGE_IN_PIECE in made:
        lengths = [length for a, b, length in edges if a in points or b in points]
    else:
        lengths = [length for a, b, length in rest if a in points and b in points]
    if rule == "weight":
        return sum(lengths) * (2 if EDGES_TWICE in made else 1)
    if rule == "spacing":
        return sum(lengths) / max(len(points) if EDGES_FOR_POINTS in made else len(lengths), 1)
    return max(lengths, default=0)
