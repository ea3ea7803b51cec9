"""The quiz of chapter 8, on ultrametrics and the axioms of clustering."""

from itertools import combinations

import numpy as np

import lecture_lib as ll
from lecture_lib import plot
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz
from lecture_lib.quizzes import listed, listed_pairs


def _missing_distance(rng: np.random.Generator) -> Problem:
    steps = rng.choice(np.arange(2, 20), size=3, replace=False)
    ab, bc, cd = steps
    # Points on a line with these gaps have a single-link tree with these three heights.
    u = ll.agglomerate(np.cumsum([0, *steps]), "single").cophenetic_distances()
    return Problem(
        f"In an ultrametric, AB = {ab}, BC = {bc} and CD = {cd}. What is AD?",
        u[0, 3],
        "When two sides of a triangle differ, the third equals the longer.\n"
        f"From AB = {ab} and BC = {bc}, AC = {u[0, 2]:g}. "
        f"From that and CD = {cd}, AD = {u[0, 3]:g}.",
        decimals=0,
        slips={
            steps.sum(): Mistake(
                "a sum in place of the maximum", "Steps do not add up in an ultrametric."
            ),
            steps.min(): Mistake(
                "making the two shortest sides equal", "The equal sides are the two longest."
            ),
        },
    )


def _single_link_height(rng: np.random.Generator) -> Problem:
    while True:
        data = ll.Distances(rng.choice(np.arange(10, 21), size=6, replace=False), names="ABCD")
        height = ll.agglomerate(data, "single").cophenetic_distances()[0, 3]
        if height < data.matrix[0, 3]:
            break
    longest = {
        "-".join(data.names[row] for row in path): data.matrix[path[:-1], path[1:]].max()
        for path in ([0, 3], [0, 1, 3], [0, 2, 3], [0, 1, 2, 3], [0, 2, 1, 3])
    }
    by_path = ", ".join(f"{step:g} on {path}" for path, step in longest.items())
    return Problem(
        f"Four points have the distances {listed_pairs(data)}. "
        "Single linkage replaces them by an ultrametric. What is AD in it?",
        height,
        f"The longest step of each path is {by_path}. The least of these is {height:g}.",
        decimals=0,
        slips={data.matrix[0, 3]: "That is the direct step. A detour has only shorter steps."},
    )


def _failing_triangle() -> Choice:
    data = ll.Distances([4, 7, 7, 7, 4, 7], names="ABCD")
    passing, failing = {}, {}
    for rows in combinations(range(4), 3):
        triangle = data.take(rows)
        sides = listed(sorted(triangle.matrix[np.triu_indices(3, 1)]))
        if ll.ultrametric_counterexample(triangle) is None:
            passing[", ".join(triangle.names)] = (
                f"Its sides are {sides}: the two longest are equal."
            )
        else:
            failing[", ".join(triangle.names)] = f"Its sides are {sides}: the two longest differ."
    (right,) = failing.items()
    return Choice(
        "Which three points prove that this matrix is not an ultrametric?",
        right=right,
        wrong=passing,
        figure=Figure(lambda ax: plot.matrix(data, ax=ax), alt=f"Distances: {listed_pairs(data)}."),
    )


def quiz() -> Quiz:
    """Seven questions on what trees can and cannot do."""
    tree_metric = Choice(
        "The distances between some leaves are the lengths of the paths between them in a tree. "
        "What else would make them an ultrametric?",
        right=(
            "Some root is equally far from all the leaves.",
            "Then the path between two leaves is twice the height at which they join.",
        ),
        wrong={
            "Nothing: path lengths in a tree always are one.": (
                "That is only a tree metric. Branches of 1, 2 and 3 from one junction give the "
                "distances 3, 4 and 5."
            ),
            "Every branch of the tree has the same length.": (
                "Leaves can still lie at different depths, some behind more branches than others."
            ),
            "The distances satisfy the triangle inequality.": (
                "Path lengths always do. So do the sides 3, 4 and 5, which are not an ultrametric."
            ),
        },
    )
    axiom = Choice(
        "A program runs single linkage, and makes only the merges at distance 5 or less. "
        "Which of Kleinberg's axioms does it violate?",
        right=("Scale invariance", "Multiply all distances by enough, and every point is alone."),
        wrong={
            "Richness": "Any partition can be had: use 1 within its clusters and 10 between them.",
            "Consistency": (
                "Short steps within clusters stay short, and steps between them stay above 5."
            ),
            "None of the three": "By Kleinberg's theorem, it must violate at least one.",
        },
    )
    impossible = Choice(
        "What does Kleinberg's theorem say about hierarchical clustering?",
        right=(
            "With a rule for cutting, it violates an axiom.",
            "Together they return one partition, and that is what the theorem is about.",
        ),
        wrong={
            "Even without a cut, it violates an axiom.": Mistake(
                "applying the axioms to a whole tree", "They concern one partition."
            ),
            "With the best cut, it satisfies all three.": Mistake(
                "expecting a good cut to escape the theorem",
                "Any rule for cutting gives a clustering function.",
            ),
            "With a rule for cutting, it satisfies only one.": Mistake(
                "reading “not all three” as “only one”",
                "Single linkage cut at k clusters satisfies two.",
            ),
        },
    )
    stable = Choice(
        "Single linkage joins two points at height 6. Which change could bring that down to 2?",
        right=(
            "Adding a trail of new points between the two.",
            "The trail is a path of short steps. Stability does not protect against chaining.",
        ),
        wrong={
            "Changing every distance by at most 1, up or down.": (
                "The longest step of each path changes by at most 1, so the height is at least 5."
            ),
            "Removing some of the other points from the data.": (
                "That only takes paths away, so the height stays or rises."
            ),
            "Making some distances longer, and none shorter.": (
                "No step of any path gets shorter, so the height stays or rises."
            ),
        },
    )
    return Quiz(
        "Why trees work",
        [
            _failing_triangle(),
            Number(_missing_distance),
            tree_metric,
            axiom,
            impossible,
            Number(_single_link_height),
            stable,
        ],
    )
