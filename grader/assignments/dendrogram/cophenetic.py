"""Exercise: the heights at which leaves first meet."""

from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import catalogue
from grader.assignments.common.inputs import distinct_heights, tied_heights
from grader.assignments.dendrogram import forms, trees, wrong_cophenetic
from grader.assignments.dendrogram.trees import (
    FIVE_LEAVES,
    leaves_under,
    small_tree,
    smaller_trees,
    tree_with,
)
from grader.judge.exercise import Behaviour, CodeExercise
from grader.judge.values import TOLERANCE, as_numbers, matches, mismatch, shown


def cophenetic_matrix(Z: np.ndarray) -> np.ndarray:
    """The (n, n) heights at which each two leaves of the tree Z first meet."""
    # BEGIN SOLUTION
    n = len(Z) + 1
    owner, meeting = np.arange(n), np.zeros((n, n))
    for made, (a, b, height, _) in enumerate(Z, start=n):
        meeting[np.outer(owner == a, owner == b)] = height
        owner[(owner == a) | (owner == b)] = made
    return meeting + meeting.T
    # END SOLUTION


def fault(value: Any, Z: np.ndarray) -> str | None:
    """The first merge whose block of the matrix is wrong, and failing that the diagonal."""
    right = cophenetic_matrix(Z)
    found = as_numbers(value, right.shape)
    if found is not None and not matches(value, right):
        wrong, leaves = ~(np.abs(found - right) <= TOLERANCE * max(1, right.max())), leaves_under(Z)
        for row, (a, b) in enumerate(Z[:, :2].astype(int).tolist()):
            pairs = [pair for i in leaves[a] for j in leaves[b] for pair in [(i, j), (j, i)]]
            for i, j in filter(wrong.__getitem__, pairs):
                return (
                    f"Leaves {i} and {j} first meet in row {row} of Z (counting from 0), "
                    f"at {right[i, j]:g}, but your entry [{i}, {j}] is {shown(found[i, j])}."
                )
    return mismatch(value, right)


EXERCISE = CodeExercise(
    solution=cophenetic_matrix,
    task="""\
`Z` is a tree as above. Return the (n, n) array whose entry `[i, j]` is the cophenetic distance
between leaves `i` and `j`. It is symmetric, and its diagonal is 0.""",
    tests=f"""\
{FIVE_LEAVES}
assert np.shape(cophenetic_matrix(five_leaves.copy())) == (5, 5)
assert np.allclose(cophenetic_matrix(five_leaves.copy())[0], [0, 1, 4, 7, 7])
assert np.allclose(cophenetic_matrix(five_leaves.copy())[4], [7, 7, 7, 2, 0]), "It is symmetric"

three_leaves = np.array([[0, 2, 1.5, 2], [1, 3, 2.75, 3]])
assert np.allclose(
    cophenetic_matrix(three_leaves.copy())[0], [0, 2.75, 1.5]
), "Heights keep their fractions"
assert np.allclose(
    cophenetic_matrix(np.array([[2, 3, 1.0, 2], [0, 1, 2.0, 2], [5, 4, 6.0, 4]])),
    [[0, 2, 6, 6], [2, 0, 6, 6], [6, 6, 0, 1], [6, 6, 1, 0]],
), "When two clusters join, every leaf of one meets every leaf of the other"\
""",
    section=sections.COPHENETIC_DISTANCE,
    behaviours=(
        Behaviour(
            "trees that grow one leaf at a time",
            1,
            lambda rng, n: (tree_with(distinct_heights(rng, n), rng, chain=True),),
            (2, 3, 4, 5, 7, 12),
            {"leaves added on either side": (trees.LONG_CHAIN,)},
        ),
        Behaviour(
            "trees of any shape",
            1,
            lambda rng, n: (tree_with(distinct_heights(rng, n), rng),),
            (4, 5, 6, 7, 9, 12, 20),
            {"two clusters of the same size join": (trees.TWO_BRANCHES,)},
        ),
        Behaviour(
            "tied heights and merges at 0",
            1,
            lambda rng, n: (tree_with(tied_heights(rng, n), rng),),
            (4, 5, 6, 9, 12, 20),
            {"all heights equal": (trees.ALL_TIED,), "three merges at 0": (trees.STARTS_AT_ZERO,)},
        ),
    ),
    fault=fault,
    smaller=lambda Z: ((tree,) for tree in smaller_trees(Z)),
    small=lambda rng: (small_tree(rng),),
    mistakes=catalogue(wrong_cophenetic.could_give, *wrong_cophenetic.GROUPS),
    forms=forms.COPHENETIC,
)
