"""Exercise: a minimum spanning tree."""

from typing import Any

import numpy as np
from scipy.spatial.distance import squareform

from grader.assignments import sections
from grader.assignments.common.catalogue import catalogue
from grader.assignments.common.distances import city_block
from grader.assignments.common.inputs import distinct_distances
from grader.assignments.common.shrinking import without_row_and_column
from grader.assignments.divisive import forms, wrong_spanning_trees
from grader.assignments.divisive.edges import as_edges, network, spanning_fault
from grader.assignments.divisive.mistakes import ZERO_IS_NO_EDGE
from grader.judge.exercise import Args, Behaviour, CodeExercise
from grader.judge.sketch import Sketch


def spanning_tree(D: np.ndarray) -> list[tuple[int, int, float]]:
    """The n-1 edges (a, b, length) of a minimum spanning tree of the distances D."""
    # BEGIN SOLUTION
    inside, edges = {0}, []
    while outside := set(range(len(D))) - inside:
        length, a, b = min((D[a, b], a, b) for a in inside for b in outside)
        inside.add(b)
        edges.append((a, b, length))
    return edges
    # END SOLUTION


def with_ties(rng: np.random.Generator, n: int) -> Args:
    return (squareform(rng.integers(1, 2 * n, n * (n - 1) // 2) / 2),)


def with_duplicates(rng: np.random.Generator, n: int) -> Args:
    places = n - 1 - n // 5
    place = rng.permutation(np.r_[:places, rng.integers(2, size=n - places)])
    return (distinct_distances(rng, places)[place][:, place],)


def small(rng: np.random.Generator) -> Args:
    return (city_block(rng.integers(4, size=(rng.integers(2, 8), 2))),)


def picture(value: Any, D: np.ndarray) -> Sketch | None:
    edges = as_edges(value, len(D))
    return network(edges, [0] * len(D)) if edges else None


EXERCISE = CodeExercise(
    solution=spanning_tree,
    task="""\
`D` is an (n, n) array of floats, n ≥ 2: the distances between n points, which are numbered from 0.
Return the n − 1 edges of a minimum spanning tree, as rows `(a, b, length)`.

- The edges may come in any order, and so may the two ends of an edge.
- Distances may tie. If there are several minimum spanning trees, return any one.
- Distances may be of any size, and two different points may be at distance 0.

Use any method. `scipy.sparse.csgraph` is allowed, but beware: it reads a 0 as "no edge".""",
    tests="""\
line = np.array([[0.0, 9.0, 5.0], [9.0, 0.0, 4.0], [5.0, 4.0, 0.0]])
assert np.allclose(
    sorted((min(a, b), max(a, b), length) for a, b, length in spanning_tree(line)),
    [(0, 2, 5), (1, 2, 4)],
)
assert np.allclose(
    sorted(
        (min(a, b), max(a, b), length)
        for a, b, length in spanning_tree(
            np.array([[0.0, 1, 5, 7], [1, 0, 6, 8], [5, 6, 0, 2], [7, 8, 2, 0]])
        )
    ),
    [(0, 1, 1), (0, 2, 5), (2, 3, 2)],
), "On other points, two close pairs must be joined by the shortest edge between them"\
""",
    section=sections.MST,
    behaviours=(
        Behaviour(
            "distances that all differ",
            2,
            lambda rng, n: (distinct_distances(rng, n),),
            (2, 3, 4, 5, 7, 9, 14),
            {
                "two tight triangles": (city_block([[1], [20], [0], [27], [4], [22]]),),
                "distances in the millions": (1e6 * city_block([[1], [20], [0], [27], [4]]),),
                "distances far below 1": (city_block([[1], [20], [0], [27], [4]]) / 128,),
            },
        ),
        Behaviour(
            "tied distances",
            1,
            with_ties,
            (4, 5, 7, 10, 14),
            {
                "all distances equal": (2.5 * (1 - np.eye(4)),),
                "a square and a pair": (
                    city_block([[1, 0], [5, 0], [0, 1], [0, 0], [1, 1], [6, 0]]),
                ),
            },
        ),
        Behaviour(
            "points at distance 0",
            1,
            with_duplicates,
            (3, 5, 9, 18),
            {
                "all points in one place": (np.zeros((3, 3)),),
                "three points in one place": (city_block([[3], [9], [0], [3], [10], [3]]),),
            },
        ),
    ),
    small=small,
    fault=spanning_fault,
    picture=picture,
    smaller=lambda D: (
        (without_row_and_column(D, point),) for point in range(len(D)) if len(D) > 2
    ),
    mistakes=catalogue(
        wrong_spanning_trees.could_give,
        wrong_spanning_trees.METHODS,
        [ZERO_IS_NO_EDGE],
        parameters=wrong_spanning_trees.ways,
    ),
    forms=forms.SPANNING_TREE,
)
