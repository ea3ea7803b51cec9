"""Other forms in which labels and cophenetic distances are reasonably returned."""

from typing import Any

import numpy as np

from grader.assignments.common.cuts import GROUPS_FORM
from grader.assignments.common.forms import (
    CONDENSED,
    ONE_TRIANGLE,
    matrix_from_pairs,
    matrix_from_triangle,
)
from grader.judge.exercise import Form
from grader.judge.marks import Mistake
from grader.judge.values import as_numbers

JUNCTIONS_LABELLED = Mistake(
    "junctions-labelled",
    "labels for the junctions as well as the leaves",
    "Return only the first n labels, those of the leaves.",
)
JUNCTIONS_IN_MATRIX = Mistake(
    "junctions-in-matrix",
    "rows and columns for the junctions as well as the leaves",
    "Return only the first n rows and columns, those of the leaves.",
)


def leaf_labels(value: Any, Z: np.ndarray, _: object) -> list[Any] | None:
    return value[: len(Z) + 1] if isinstance(value, list) and len(value) == 2 * len(Z) + 1 else None


def leaf_block(value: Any, Z: np.ndarray) -> list[Any] | None:
    matrix = as_numbers(value, (2 * len(Z) + 1,) * 2)
    return None if matrix is None else matrix[: len(Z) + 1, : len(Z) + 1].tolist()


CUTS = (GROUPS_FORM, Form(JUNCTIONS_LABELLED, leaf_labels))
COPHENETIC = (
    Form(CONDENSED, lambda value, Z: matrix_from_pairs(value, len(Z) + 1)),
    Form(ONE_TRIANGLE, lambda value, Z: matrix_from_triangle(value, len(Z) + 1)),
    Form(JUNCTIONS_IN_MATRIX, leaf_block),
)
