"""Other forms in which labels and cophenetic distances are reasonably returned."""

from typing import Any

import numpy as np
from scipy.spatial.distance import squareform

from grader.judge.exercise import Form
from grader.judge.marks import Mistake
from grader.judge.values import as_numbers

GROUPS_FOR_LABELS = Mistake(
    "groups-for-labels",
    "the clusters' members in place of labels",
    "You returned the members of each cluster. Return n labels: entry i names the cluster of i, "
    "even if i is alone in it.",
)
JUNCTIONS_LABELLED = Mistake(
    "junctions-labelled",
    "labels for the junctions as well as the leaves",
    "Return only the first n labels, those of the leaves.",
)
CONDENSED = Mistake(
    "condensed-distances",
    "a flat list of the pairs in place of a matrix",
    "You listed each pair once. Return the whole (n, n) matrix.",
)
ONE_TRIANGLE = Mistake(
    "one-triangle",
    "only one triangle of the matrix",
    "The matrix is symmetric. Fill in [j, i] as well as [i, j].",
)
JUNCTIONS_IN_MATRIX = Mistake(
    "junctions-in-matrix",
    "rows and columns for the junctions as well as the leaves",
    "Return only the first n rows and columns, those of the leaves.",
)


def from_groups(value: Any, tree: np.ndarray, _: object) -> list[int] | None:
    """Labels, from a list or a dictionary of groups. A point that is in no group is alone."""
    groups = list(value.values()) if isinstance(value, dict) else value
    if not isinstance(groups, list) or not all(isinstance(group, list) for group in groups):
        return None
    points, members = range(len(tree) + 1), [point for group in groups for point in group]
    if sum(point in members for point in points) != len(members):
        return None
    first_member = {point: group[0] for group in groups for point in group}
    return [first_member.get(point, point) for point in points]


def leaf_labels(value: Any, Z: np.ndarray, _: object) -> list[Any] | None:
    return value[: len(Z) + 1] if isinstance(value, list) and len(value) == 2 * len(Z) + 1 else None


def from_condensed(value: Any, Z: np.ndarray) -> list[Any] | None:
    pairs = as_numbers(value, (len(Z) * (len(Z) + 1) // 2,))
    return None if pairs is None else squareform(pairs).tolist()


def from_triangle(value: Any, Z: np.ndarray) -> list[Any] | None:
    matrix = as_numbers(value, (len(Z) + 1,) * 2)
    if matrix is None or (np.tril(matrix).any() and np.triu(matrix).any()):
        return None
    return np.where(matrix == 0, matrix.T, matrix).tolist()


def leaf_block(value: Any, Z: np.ndarray) -> list[Any] | None:
    matrix = as_numbers(value, (2 * len(Z) + 1,) * 2)
    return None if matrix is None else matrix[: len(Z) + 1, : len(Z) + 1].tolist()


GROUPS = Form(GROUPS_FOR_LABELS, from_groups)
CUTS = (GROUPS, Form(JUNCTIONS_LABELLED, leaf_labels))
COPHENETIC = (
    Form(CONDENSED, from_condensed),
    Form(ONE_TRIANGLE, from_triangle),
    Form(JUNCTIONS_IN_MATRIX, leaf_block),
)
