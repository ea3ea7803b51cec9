"""The pencil problems: two on spanning trees, one on DIANA and two on bisecting k-means."""

from itertools import accumulate, pairwise

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.common.labels import components_of_edges
from grader.assignments.common.pencil import (
    LETTERS,
    cluster_of,
    five_points,
    letters_of,
    letters_where,
    listed_clusters,
    matrix_table,
)
from grader.assignments.divisive.bisecting_kmeans import MOST_POINTS_SPLIT, WIDEST_SPLIT, sse
from grader.assignments.divisive.cut_edges import SHORTEST_EDGES_CUT
from grader.assignments.divisive.halves import Group
from grader.assignments.divisive.spanning_tree import NEWEST_POINT_ONLY
from grader.assignments.divisive.splinter_group import differences
from grader.assignments.divisive.splinter_group_mistakes import MEANS_NOT_RENEWED, STOPPED_AFTER_ONE
from grader.judge.blanks import Blank, letters, number
from grader.judge.marks import Mistake
from grader.judge.pencil import HALF_A_HUNDREDTH, Answers, Instance, PencilProblem
from grader.judge.sketch import Sketch
from grader.judge.values import TOLERANCE


def edge_blank(description: str) -> Blank:
    return letters('two letters in quotes, such as "XY"', 2, description=description)


# Growing a spanning tree

LATER_EDGES = ("prim_second", "prim_third", "prim_fourth")


def draw_growing(rng: np.random.Generator) -> Instance:
    data = five_points(rng)
    D, walk = data.matrix, [0]  # the walk always goes on to the nearest point not yet visited
    while len(walk) < 5:
        walk.append(min(set(range(5)) - set(walk), key=D[walk[-1]].__getitem__))
    lengths = {letters_of([a, b]): D[a, b] for a in range(5) for b in range(a)}
    tree = [letters_of([a, b]) for a, b, _ in ll.minimum_spanning_tree(data)]

    def answers(edges: list[str]) -> Answers:
        total = sum(lengths[edge] for edge in edges)
        return dict(zip(LATER_EDGES, edges[1:], strict=True)) | {"prim_total": total}

    steps = []
    for step, edge in enumerate(tree):
        inside = "".join(sorted(set("A").union(*tree[:step])))
        steps.append(f"The shortest edge out of {inside} is {edge}, {lengths[edge]:g}.")
    added = " + ".join(f"{lengths[edge]:g}" for edge in tree)
    return Instance(
        question=f"Grow a minimum spanning tree from A by Prim's algorithm. It adds {tree[0]} "
        "first.\nWhich three edges follow, in order? What is the tree's total length?"
        f"\n\n{data}",
        key=answers(tree),
        working="\n".join([*steps, f"In all: {added} = {answers(tree)['prim_total']:g}"]),
        slips={NEWEST_POINT_ONLY.id: answers([letters_of(pair) for pair in pairwise(walk)])},
        data={"first": tree[0], "lengths": lengths},
    )


def follow_growing(instance: Instance, given: Answers) -> Answers:
    """Prim's next edge out of the student's own tree, for as long as that is a tree."""
    lengths, tree, implied = instance.data["lengths"], [instance.data["first"]], {}
    for blank in LATER_EDGES:
        ways_out = [edge for edge in lengths if len(set(edge) & set("".join(tree))) == 1]
        implied[blank] = min(ways_out, key=lengths.get)
        if given.get(blank) not in ways_out:
            return implied
        tree.append(given[blank])
    return implied | {"prim_total": sum(lengths[edge] for edge in tree)}


GROWING = PencilProblem(
    id="growing",
    title="Growing a spanning tree",
    points=2,
    task="Name an edge by its two ends, in either order.",
    blanks={
        "prim_second": edge_blank("the second edge added"),
        "prim_third": edge_blank("the third edge added"),
        "prim_fourth": edge_blank("the fourth edge added"),
        "prim_total": number(description="the total length of all four edges"),
    },
    section=sections.MST,
    draw=draw_growing,
    mistakes=(NEWEST_POINT_ONLY,),
    follow=follow_growing,
)

# Cutting a spanning tree

CUTS = ("mst_first_cut", "mst_second_cut")
# Nine points stand in three rows of three, and an edge may join any two neighbours.
NEIGHBOURS = [(p, p + 1) for p in range(9) if p % 3 < 2] + [(p, p + 3) for p in range(6)]


def grid_sketch(links: list[tuple[int, int]], rows: list[int], lengths: dict[str, int]) -> Sketch:
    """`links` are pairs of places on the grid, and `rows` holds the point at each place."""
    places = [(place % 3, place // 3) for place in range(9)]
    cells = []
    for p, q in links:
        x, y = (places[p][0] + places[q][0]) / 2, (places[p][1] + places[q][1]) / 2
        beside = [x, y - 0.13] if q == p + 1 else [x - 0.1, y]
        cells.append([*beside, f"{lengths[letters_of([rows[p], rows[q]])]:g}", False])
    listed = ", ".join(f"{edge} {length:g}" for edge, length in sorted(lengths.items()))
    return {
        "dots": [[*place, LETTERS[row], 0] for place, row in zip(places, rows, strict=True)],
        "lines": [[places[p], places[q]] for p, q in links],
        "cells": cells,
        "bare": True,
        "alt": f"A tree of the points A to I. Its edges and their lengths are {listed}.",
    }


def labels_after(cuts: list[str], edges: list[str]) -> np.ndarray:
    """The nine points' pieces after these cuts. An edge is named by two letters."""
    uncut = [[LETTERS.index(end) for end in edge] for edge in edges if edge not in cuts]
    return np.array(components_of_edges(uncut, 9))


def draw_cutting(rng: np.random.Generator) -> Instance | None:
    """A tree on the grid, whose middle point ends in a cluster of three to five points."""
    links = [NEIGHBOURS[link] for link in rng.permutation(12)[:8].tolist()]
    if any(components_of_edges(links, 9)):
        return None
    rows, drawn = rng.permutation(9).tolist(), (rng.permutation(18)[:8] + 2).tolist()
    lengths = {letters_of([rows[p], rows[q]]): d for (p, q), d in zip(links, drawn, strict=True)}
    edges, middle = sorted(lengths, key=lengths.__getitem__, reverse=True), rows[4]

    def answers(*cuts: str) -> Answers:
        cluster = cluster_of(middle, labels_after(list(cuts), edges))
        return dict(zip(CUTS, cuts, strict=True)) | {"mst_cluster": cluster}

    first, second = edges[:2]
    key, from_the_shortest = answers(first, second), answers(edges[-1], edges[-2])
    if not 3 <= len(key["mst_cluster"]) <= 5 or len(from_the_shortest["mst_cluster"]) == 1:
        return None
    return Instance(
        question="The figure shows a minimum spanning tree with its edges' lengths, not to scale.\n"
        "Cut it into three clusters. Which edge goes first, and which second?\n"
        f"Which points then make up {LETTERS[middle]}'s cluster?",
        key=key,
        working=f"Three clusters take two cuts.\nThe longest edge is {first}, {lengths[first]}, "
        f"and the next is {second}, {lengths[second]}.\n"
        f"Without them the pieces are {listed_clusters(labels_after(edges[:2], edges))}.",
        slips={SHORTEST_EDGES_CUT.id: from_the_shortest},
        figure=grid_sketch(links, rows, lengths),
        data={"point": LETTERS[middle], "edges": edges},
    )


def follow_cutting(instance: Instance, given: Answers) -> Answers:
    """The point's cluster after the student's own two cuts, unless they leave it alone."""
    cuts, edges = [given.get(blank, "") for blank in CUTS], instance.data["edges"]
    piece = cluster_of(LETTERS.index(instance.data["point"]), labels_after(cuts, edges))
    return {"mst_cluster": piece} if len(set(cuts) & set(edges)) == 2 and len(piece) > 1 else {}


CUTTING = PencilProblem(
    id="cutting",
    title="Cutting a spanning tree",
    points=3,
    task="Name an edge by its two ends. When you name a point's cluster, include the point itself.",
    blanks={
        "mst_first_cut": edge_blank("the first edge cut"),
        "mst_second_cut": edge_blank("the second edge cut"),
        "mst_cluster": letters(
            'that cluster, as letters in quotes, such as "XYZ"', description="the point's cluster"
        ),
    },
    section=sections.MST,
    draw=draw_cutting,
    mistakes=(SHORTEST_EDGES_CUT,),
    follow=follow_cutting,
)

# One of DIANA's splits

POINTS, CANDIDATES = 6, 60
MARGIN = 0.5  # no choice hangs on less than this


def splinter_distances(rng: np.random.Generator) -> np.ndarray | None:
    """City-block distances on which three points leave, the last after first preferring to stay.

    Few matrices will do, so many candidates are run side by side, along the first axis.
    """
    X = rng.integers(10, size=(CANDIDATES, POINTS, 2))
    D = np.abs(X[:, :, None] - X[:, None]).sum(axis=3)
    is_good = np.count_nonzero(D, axis=(1, 2)) == POINTS * (POINTS - 1)
    has_left = np.zeros((CANDIDATES, POINTS), dtype=bool)
    for moved in range(4):
        to_group = (D * has_left[:, None]).sum(axis=2)
        gains = (D.sum(axis=2) - to_group) / (POINTS - moved - 1) - to_group / max(moved, 1)
        gains[has_left] = -np.inf
        second, best = np.sort(gains)[:, -2:].T
        is_good &= best <= -MARGIN if moved == 3 else best - np.maximum(second, 0) >= MARGIN
        if moved == 1:  # only one point prefers the founder
            is_good &= second < 0
        has_left[np.arange(CANDIDATES), gains.argmax(axis=1)] = True
    return D[is_good.argmax()].astype(float) if is_good.any() else None


def diameters(D: np.ndarray, group: Group) -> list[float]:
    """Of the group, and of the rest."""
    halves = list(group), list(set(range(POINTS)) - group)
    return [D[half][:, half].max() for half in halves]


def draw_splinter(rng: np.random.Generator) -> Instance | None:
    D = splinter_distances(rng)
    if D is None:
        return None
    data = ll.Distances(D, names=LETTERS[:POINTS])
    steps = ll.splinter_steps(data)
    founder, second, third = (step.moves for step in steps if step.moves is not None)
    group = frozenset([founder, second, third])

    def answers(group: Group) -> Answers:
        return {
            "diana_founder": LETTERS[founder],
            "diana_leavers": letters_of(group),
            "diana_next_height": max(diameters(D, group)),
        }

    inside, outside = diameters(D, group)
    return Instance(
        question="Split these six points once, as DIANA does. Which point leaves first? Which\n"
        "points are in the splinter group at the end? At what height does DIANA make\n"
        f"its next split?\n\n{data}",
        key=answers(group),
        working="\n\n".join(map(repr, steps))
        + f"\n\nThe splinter group {letters_of(group)} has diameter {inside:g}, and the rest "
        f"{outside:g}.\nThe next split is at the larger of these, {max(inside, outside):g}.",
        slips={
            STOPPED_AFTER_ONE.id: answers(frozenset([founder])),
            MEANS_NOT_RENEWED.id: answers(frozenset([founder, second])),
        },
        data=D,
    )


def follow_splinter(instance: Instance, given: Answers) -> Answers:
    """The group that the student's first point would gather, and the height after their own."""
    D, implied = np.array(instance.data), dict[str, object]()
    founder, leavers = given.get("diana_founder"), given.get("diana_leavers")
    names = set(LETTERS[:POINTS])
    if founder and set(founder) <= names:
        group = frozenset(map(LETTERS.index, founder))
        while (gains := differences(D, group)).max() > TOLERANCE:
            group |= {int(gains.argmax())}
        if len(group) > 1:
            implied["diana_leavers"] = letters_of(group)
    if leavers and set(leavers) < names:
        height = max(diameters(D, frozenset(map(LETTERS.index, leavers))))
        # Most guesses at a group leave the largest entry of the matrix inside one half.
        if height < D.max() or founder == instance.key["diana_founder"]:
            implied["diana_next_height"] = height
    return implied


SPLINTER = PencilProblem(
    id="splinter",
    title="One of DIANA's splits",
    points=3,
    task="The splinter group includes the first point to leave. The height of a split is the "
    "diameter of the cluster that it splits.",
    blanks={
        "diana_founder": letters(
            'the first to leave, as a letter in quotes, such as "X"',
            1,
            description="the first point to leave",
        ),
        "diana_leavers": letters(
            'the splinter group, as letters in quotes, such as "XYZ"',
            description="the splinter group",
        ),
        "diana_next_height": number(
            "the height of the split after this one", description="the height of the next split"
        ),
    },
    section=sections.DIANA,
    draw=draw_splinter,
    mistakes=(STOPPED_AFTER_ONE, MEANS_NOT_RENEWED),
    follow=follow_splinter,
)

# Which cluster next?


def sse_working(name: str, x: np.ndarray) -> str:
    squares = " + ".join(f"{abs(offset):g}²" for offset in x - x.mean())
    return f"{name} has mean {x.mean():g} and SSE {squares} = {sse(x):g}."


def draw_which_next(rng: np.random.Generator) -> Instance | None:
    """Of three clusters on a line, one is the widest, one the fullest, and the third is next."""
    *gaps, start = rng.integers(6, size=8).tolist()
    four = list(accumulate([0, 1 + gaps[0] // 2, 5 + gaps[1], 1 + gaps[2] // 2]))
    five = list(accumulate([0, *(1 + gap // 2 for gap in gaps[3:])]))
    pair = [0, four[-1] + 2 - four[-1] % 2]
    have_whole_means = sum(four) % 4 == sum(five) % 5 == 0
    if not have_whole_means or five[-1] >= pair[-1]:
        return None
    positions: dict[str, np.ndarray] = {}
    row = 0
    for shape in ([pair, four, five][place] for place in rng.permutation(3)):
        positions[LETTERS[row : row + len(shape)]] = start + np.array(shape)
        start, row = start + shape[-1] + int(rng.integers(12, 18)), row + len(shape)
    sses = {name: ll.sse(x) for name, x in positions.items()}
    widest, worst, fullest = sorted(positions, key=len)
    if sses[worst] < max(sses[widest], sses[fullest]) + 2:
        return None

    def answers(name: str) -> Answers:
        return {"kmeans_pick": name, "kmeans_pick_sse": sses[name], "diana_pick": widest}

    listed = "\n".join(f"{name:>5} at {', '.join(map(str, x))}" for name, x in positions.items())
    widths = ", ".join(str(np.ptp(x)) for x in positions.values())
    return Instance(
        question="Eleven points on a line are in these three clusters. Which would bisecting\n"
        "k-means split next, and what is that cluster's SSE? Which would DIANA split?"
        f"\n\n{listed}",
        key=answers(worst),
        working="\n".join(sse_working(name, x) for name, x in positions.items())
        + f"\nBisecting k-means takes the largest SSE: {worst}.\n"
        f"The diameters are {widths}. DIANA takes the largest: {widest}.",
        slips={MOST_POINTS_SPLIT.id: answers(fullest), WIDEST_SPLIT.id: answers(widest)},
        data=sses,
    )


def follow_which_next(instance: Instance, given: Answers) -> Answers:
    picked = given.get("kmeans_pick")
    return {"kmeans_pick_sse": instance.data[picked]} if picked in instance.data else {}


WHICH_NEXT = PencilProblem(
    id="which_next",
    title="Which cluster next?",
    points=3,
    task="Name a cluster by all its letters.",
    blanks={
        "kmeans_pick": letters(
            'the pick of bisecting k-means, as letters in quotes, such as "XYZ"',
            description="the cluster that bisecting k-means splits next",
        ),
        "kmeans_pick_sse": number(
            "its SSE before the split", description="the SSE of that cluster"
        ),
        "diana_pick": letters(
            'the pick of DIANA, as letters in quotes, such as "XYZ"',
            description="the cluster that DIANA splits next",
        ),
    },
    section=sections.WHICH_TO_SPLIT,
    draw=draw_which_next,
    mistakes=(MOST_POINTS_SPLIT, WIDEST_SPLIT),
    follow=follow_which_next,
)

# One bisection

ONE_ROUND = Mistake(
    "one-round-of-2-means",
    "stopping 2-means after one round",
    "You kept the first assignment. Once the centres have moved, assign the points again, until "
    "none changes sides.",
    sections.BISECTING,
)


def mean_and_sse(half: str, positions: dict[str, int]) -> Answers:
    """The later answers, if one half has these letters."""
    x, inside = np.array(list(positions.values())), np.array([name in half for name in positions])
    return {"bisection_mean": x[inside].mean(), "bisection_sse": sse(x[inside]) + sse(x[~inside])}


def draw_two_means(rng: np.random.Generator) -> Instance | None:
    """Seven points split 2 | 5 in the first round, and settle at 3 | 4 or 4 | 3 in the second."""
    x = list(accumulate(rng.integers(1, 8, size=7).tolist()))

    def next_size(size: int) -> int | None:
        """The left half's size a round after it had this one. None if a point is nearly tied."""
        middle = (sum(x[:size]) / size + sum(x[size:]) / (7 - size)) / 2
        return None if any(abs(p - middle) < 0.25 for p in x) else sum(p < middle for p in x)

    size = next_size(2)
    if size is None or size not in (3, 4) or next_size(size) != size:
        return None
    if sum(x[:size]) % size or sum(x[size:]) % (7 - size):  # the means must be whole
        return None
    if not rng.integers(2):
        x = [x[0] + x[-1] - p for p in x]  # the mirror image
    rows = rng.permutation(7)
    X, end_point = np.array(x)[rows], int(rows.argmin())
    positions = dict(zip(LETTERS, X.tolist(), strict=False))
    rounds = ll.kmeans_steps(X, x[1:3])
    first, last = (cluster_of(end_point, step.labels) for step in rounds)
    working = []
    for count, step in enumerate(rounds, start=1):
        halves = [letters_where(step.labels == side) for side in (0, 1)]
        centres = " and ".join(f"{centre:g}" for centre in step.centres.ravel())
        working.append(
            f"Round {count}: the halves are {' and '.join(halves)}. The centres move to {centres}."
        )
    working.append("Round 3: no point changes sides.")
    working += [sse_working(half, np.array([positions[p] for p in half])) for half in halves]
    order, starts = np.argsort(X), sorted(x[1:3])
    return Instance(
        question="Split these seven points on a line by 2-means, with the centres starting at\n"
        f"{starts[0]} and {starts[1]}. Which points end in {LETTERS[end_point]}'s half, and what "
        "is their mean?\nWhat is the total SSE of the two halves?\n\n"
        + matrix_table("Positions", ["x"], [LETTERS[row] for row in order], X[None, order]),
        key={
            "bisection_half": last,
            "bisection_mean": float(rounds[-1].centres[0, 0]),
            "bisection_sse": rounds[-1].sse,
        },
        working="\n".join([*working, f"In all: {rounds[-1].sse:g}"]),
        slips={ONE_ROUND.id: {"bisection_half": first, **mean_and_sse(first, positions)}},
        data=positions,
    )


def follow_two_means(instance: Instance, given: Answers) -> Answers:
    """The mean and SSE of whichever half was named. The SSE may be about the student's own mean."""
    half = given.get("bisection_half", "")
    if len(half) < 2 or not set(half) < set(instance.data):
        return {}
    implied = mean_and_sse(half, instance.data)
    mean, total = given.get("bisection_mean", 0), given.get("bisection_sse", 0)
    if 0 < mean <= sum(instance.data.values()):
        # A mean that is wrong by d adds d² for each point. It may have been rounded after its use.
        error = abs(mean - implied["bisection_mean"])
        error_range = np.array([max(error - HALF_A_HUNDREDTH, 0), error + HALF_A_HUNDREDTH])
        least, most = implied["bisection_sse"] + len(half) * error_range**2
        if least - HALF_A_HUNDREDTH <= total <= most + HALF_A_HUNDREDTH:
            return {**implied, "bisection_sse": total}
    return implied


TWO_MEANS = PencilProblem(
    id="two_means_split",
    title="One bisection",
    points=3,
    task="When you name a point's half, include the point itself.",
    blanks={
        "bisection_half": letters(
            'that half, as letters in quotes, such as "XYZ"', description="the points in the half"
        ),
        "bisection_mean": number("their mean", description="the mean of that half"),
        "bisection_sse": number(
            "the two halves' SSEs, added up", description="the total SSE of the two halves"
        ),
    },
    section=sections.BISECTING,
    draw=draw_two_means,
    mistakes=(ONE_ROUND,),
    follow=follow_two_means,
)
