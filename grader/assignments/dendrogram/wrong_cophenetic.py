"""Wrong ways to fill the cophenetic matrix, as one function with a switch for each mistake."""

from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.dendrogram.mistakes import INTEGER_ARRAY, LAST_MEETING, UP_AND_DOWN
from grader.assignments.dendrogram.trees import leaves_under
from grader.assignments.dendrogram.wrong_cuts import SIZE_FOR_HEIGHT
from grader.judge.marks import Mistake
from grader.judge.values import matches

HALF_THE_HEIGHT = Mistake(
    "half-the-height",
    "halving the heights",
    "The cophenetic distance is the junction's whole height, as Z gives it.",
    sections.COPHENETIC_DISTANCE,
)
ROW_FOR_HEIGHT = Mistake(
    "row-for-height",
    "storing a merge's number, not its height",
    "You found the right merge for each pair. Store its height, Z[s, 2].",
    sections.COPHENETIC_DISTANCE,
)
ONE_DIRECTION = Mistake(
    "one-direction-only",
    "filling [i, j] but not [j, i]",
    "The matrix is symmetric. Set both entries for each pair of leaves.",
    sections.COPHENETIC_DISTANCE,
)
ZERO_MEANS_UNSET = Mistake(
    "zero-means-unset",
    "reading a height of 0 as not yet filled in",
    "Leaves that meet at height 0 get a later height from your code. Fill in only the pairs with "
    "one leaf on each side of the merge; then nothing is filled twice.",
    sections.COPHENETIC_DISTANCE,
)
DIAGONAL_FILLED = Mistake(
    "diagonal-filled",
    "giving a leaf a distance from itself",
    "The diagonal must be 0. A leaf is at no distance from itself.",
    sections.COPHENETIC_DISTANCE,
)
TWO_LEAVES_ONLY = Mistake(
    "two-leaves-only",
    "filling in only the merges of two single leaves",
    "If a or b is n or more, it is a cluster. Keep each cluster's leaves, and give the height to "
    "every pair with one leaf on each side.",
    sections.COPHENETIC_DISTANCE,
)
ONE_LEAF_A_CLUSTER = Mistake(
    "one-leaf-a-cluster",
    "losing leaves when clusters merge",
    "The new cluster holds all the leaves of a and all the leaves of b. Your code remembers only "
    "those of one side.",
    sections.COPHENETIC_DISTANCE,
)
ROOT_EVERYWHERE = Mistake(
    "root-everywhere",
    "overwriting every entry with the root's height",
    "Even the diagonal holds it. Either each merge writes to all the pairs in the new cluster, not "
    "only those with one leaf on each side, or your rows are all one list, as in [[0] * n] * n.",
    sections.COPHENETIC_DISTANCE,
)

# The mistakes of one group exclude each other.
GROUPS = (
    (UP_AND_DOWN, INTEGER_ARRAY, HALF_THE_HEIGHT, SIZE_FOR_HEIGHT, ROW_FOR_HEIGHT),
    (
        LAST_MEETING,
        ROOT_EVERYWHERE,
        ONE_DIRECTION,
        ZERO_MEANS_UNSET,
        DIAGONAL_FILLED,
        TWO_LEAVES_ONLY,
        ONE_LEAF_A_CLUSTER,
    ),
)

Made = frozenset[Mistake]


def could_give(made: Made, value: Any, Z: np.ndarray) -> bool:
    """Could code that makes just these mistakes return this value?"""
    n = len(Z) + 1
    choices = [Z[:, 3 if SIZE_FOR_HEIGHT in made else 2]]
    if ROW_FOR_HEIGHT in made:
        choices = [np.arange(n - 1) + first for first in (0, 1, n)]
    for heights in choices:
        for side in (0, 1) if made & {ONE_DIRECTION, ONE_LEAF_A_CLUSTER} else (0,):
            if matches(value, cophenetic_matrix(made, Z[:, [side, 1 - side]], heights)):
                return True
    return False


def cophenetic_matrix(made: Made, pairs: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """The (n, n) matrix that these mistakes give, from each row's (a, b) and height."""
    n, leaves = len(pairs) + 1, leaves_under(pairs)
    if ONE_LEAF_A_CLUSTER in made:
        leaves = [under[:1] for under in leaves]
    if UP_AND_DOWN in made:
        heights = 2 * heights
    if HALF_THE_HEIGHT in made:
        heights = heights / 2
    matrix = np.zeros((n, n))
    for (a, b), height in zip(pairs.astype(int).tolist(), heights, strict=True):
        if TWO_LEAVES_ONLY in made and max(a, b) >= n:
            continue
        whole = np.ix_(leaves[a] + leaves[b], leaves[a] + leaves[b])
        if LAST_MEETING in made or ROOT_EVERYWHERE in made:
            matrix[whole] = height
        elif ZERO_MEANS_UNSET in made:
            matrix[whole] = np.where(matrix[whole] == 0, height, matrix[whole])
        else:
            matrix[np.ix_(leaves[a], leaves[b])] = height
            matrix[np.ix_(leaves[b], leaves[a])] = 0 if ONE_DIRECTION in made else height
    np.fill_diagonal(matrix, heights[-1] if ROOT_EVERYWHERE in made else 0)
    if DIAGONAL_FILLED in made:  # with the height of the leaf's first merge
        np.fill_diagonal(matrix, (matrix + np.diag([np.inf] * n)).min(axis=1))
    return np.trunc(matrix) if INTEGER_ARRAY in made else matrix
