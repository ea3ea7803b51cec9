"""The pencil problems on minimum spanning trees."""

from itertools import pairwise

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.common.labels import components_of_edges
from grader.assignments.common.pencil import (
    LETTERS,
    cluster_of,
    five_points,
    letters_of,
    listed_clusters,
)
from grader.assignments.divisive import mistakes
from grader.judge.pencil import Answers, Instance, PencilProblem
from grader.judge.sketch import Sketch
from grader.judge.typed import Blank, letters, number

LATER_EDGES = ("prim_second", "prim_third", "prim_fourth")
CUTS = ("mst_first_cut", "mst_second_cut")
# Nine points stand in three rows of three, and an edge may join any two neighbours.
NEIGHBOURS = [(p, p + 1) for p in range(9) if p % 3 < 2] + [(p, p + 3) for p in range(6)]


def growing(rng: np.random.Generator) -> Instance:
    data = five_points(rng)
    D, walk = data.matrix, [0]
    while len(walk) < 5:
        walk.append(min(set(range(5)) - set(walk), key=D[walk[-1]].__getitem__))
    lengths = {letters_of([a, b]): D[a, b] for a in range(5) for b in range(a)}
    grown = [letters_of([a, b]) for a, b, _ in ll.minimum_spanning_tree(data)]

    def answers(edges: list[str]) -> Answers:
        total = sum(lengths[edge] for edge in edges)
        return dict(zip(LATER_EDGES, edges[1:], strict=True)) | {"prim_total": total}

    steps = [
        f"The shortest edge out of {''.join(sorted(set('A').union(*grown[:step])))} is {edge}, "
        f"{lengths[edge]:g}."
        for step, edge in enumerate(grown)
    ]
    added = " + ".join(f"{lengths[edge]:g}" for edge in grown)
    return Instance(
        question=f"Grow a minimum spanning tree from A by Prim's algorithm. It adds {grown[0]} "
        "first.\nWhich three edges follow, in order? What is the tree's total length?"
        f"\n\n{data}",
        key=answers(grown),
        working="\n".join([*steps, f"In all: {added} = {answers(grown)['prim_total']:g}"]),
        slips={
            mistakes.NEWEST_POINT_ONLY.id: answers([letters_of(pair) for pair in pairwise(walk)])
        },
        data={"first": grown[0], "lengths": lengths},
    )


def after_an_edge(instance: Instance, given: Answers) -> Answers:
    """Prim's next edge out of the student's own tree, for as long as that is a tree."""
    lengths, tree, implied = instance.data["lengths"], [instance.data["first"]], {}
    for blank in LATER_EDGES:
        ways_out = [edge for edge in lengths if len(set(edge) & set("".join(tree))) == 1]
        implied[blank] = min(ways_out, key=lengths.get)
        if given.get(blank) not in ways_out:
            return implied
        tree.append(given[blank])
    return implied | {"prim_total": sum(lengths[edge] for edge in tree)}


def figure(links: list[tuple[int, int]], rows: list[int], lengths: dict[str, float]) -> Sketch:
    """`rows` holds the point that stands at each place of the grid."""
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


def piece_without(cuts: list[str], point: str, edges: list[str]) -> str:
    kept = [[LETTERS.index(end) for end in edge] for edge in edges if edge not in cuts]
    return cluster_of(LETTERS.index(point), np.array(components_of_edges(kept, 9)))


def cutting(rng: np.random.Generator) -> Instance | None:
    links = [NEIGHBOURS[link] for link in rng.permutation(12)[:8].tolist()]
    if any(components_of_edges(links, 9)):
        return None
    rows, drawn = rng.permutation(9).tolist(), (rng.permutation(18)[:8] + 2).tolist()
    lengths = {letters_of([rows[p], rows[q]]): d for (p, q), d in zip(links, drawn, strict=True)}
    ranked, point = sorted(lengths, key=lengths.__getitem__, reverse=True), LETTERS[rows[4]]
    if not 3 <= len(piece_without(ranked[:2], point, ranked)) <= 5:
        return None
    first, second, shortest = ranked[0], ranked[1], ranked[:-3:-1]
    if piece_without(shortest, point, ranked) == point:
        return None
    D = 99 * (1 - np.eye(9))
    for (p, q), length in zip(links, drawn, strict=True):
        D[rows[p], rows[q]] = D[rows[q], rows[p]] = length
    labels = ll.mst_divisive(ll.Distances(D)).cut(k=3)
    slip = dict(zip(CUTS, shortest, strict=True))
    return Instance(
        question="The figure shows a minimum spanning tree with its edges' lengths, not to scale.\n"
        "Cut it into three clusters. Which edge goes first, and which second?\n"
        f"Which points then make up {point}'s cluster?",
        key={
            "mst_first_cut": first,
            "mst_second_cut": second,
            "mst_cluster": cluster_of(rows[4], labels),
        },
        working=f"Three clusters take two cuts.\nThe longest edge is {first}, {lengths[first]}, "
        f"and the next is {second}, {lengths[second]}.\n"
        f"Without them the pieces are {listed_clusters(labels)}.",
        slips={
            mistakes.SHORTEST_EDGES_CUT.id: slip
            | {"mst_cluster": piece_without(shortest, point, ranked)}
        },
        figure=figure(links, rows, lengths),
        data={"point": point, "edges": ranked},
    )


def after_the_cuts(instance: Instance, given: Answers) -> Answers:
    cuts, edges = [given.get(blank, "") for blank in CUTS], instance.data["edges"]
    piece = piece_without(cuts, instance.data["point"], edges)
    return {"mst_cluster": piece} if len(set(cuts) & set(edges)) == 2 and len(piece) > 1 else {}


def edge_blank(description: str) -> Blank:
    return letters('two letters in quotes, such as "XY"', 2, description=description)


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
    draw=growing,
    mistakes=(mistakes.NEWEST_POINT_ONLY,),
    follow=after_an_edge,
)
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
    draw=cutting,
    mistakes=(mistakes.SHORTEST_EDGES_CUT,),
    follow=after_the_cuts,
)
