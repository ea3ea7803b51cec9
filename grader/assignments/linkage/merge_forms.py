"""Other reasonable forms of a list of merges, each with its conversion to (a, b, height, size)."""

from functools import partial
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.judge.exercise import Form
from grader.judge.marks import Mistake
from grader.judge.values import as_numbers

SIZES_LEFT_OUT = Mistake(
    "sizes-left-out",
    "the sizes left out",
    "Each row needs a fourth number: how many points the new cluster holds.",
    sections.RECORDING,
)
NUMBERED_FROM_ONE = Mistake(
    "clusters-numbered-from-one",
    "clusters numbered from 1",
    "Every cluster's number is one too high. The points are clusters 0 to n − 1.",
    sections.RECORDING,
)
MEMBERS_FOR_NUMBERS = Mistake(
    "members-for-numbers",
    "lists of points in place of cluster numbers",
    "Give each cluster by its number: a point's row, or n + s for the cluster of merge number s.",
    sections.RECORDING,
)
OTHER_LAYOUT = Mistake(
    "merge-in-another-layout",
    "rows in another layout",
    "Each row must be a flat tuple of just four numbers, in the order (a, b, height, size).",
    sections.RECORDING,
)
LAST_MERGE_FIRST = Mistake(
    "last-merge-first",
    "the merges in reverse",
    "List the merges in the order in which they happen, from the lowest up.",
    sections.RECORDING,
)
OTHER_ORDERS = ([0, 1, 3, 2], [1, 2, 0, 3])  # where a, b, height and size stand


def with_sizes(value: Any, D: np.ndarray, method: str) -> Any:
    rows = as_numbers(value, (len(D) - 1, 3))
    if rows is None:
        return None
    sizes, full = dict.fromkeys(range(len(D)), 1), []
    for new, (a, b, height) in enumerate(rows.tolist(), start=len(D)):
        if a == b or a not in sizes or b not in sizes:
            return None
        sizes[new] = sizes.pop(a) + sizes.pop(b)
        full.append([a, b, height, sizes[new]])
    return full


def from_zero(value: Any, D: np.ndarray, method: str) -> Any:
    rows = as_numbers(value, (len(D) - 1, 4))
    return None if rows is None else (rows - [1, 1, 0, 0]).tolist()


def with_numbers(value: Any, D: np.ndarray, method: str) -> Any:
    """From rows that begin with the two clusters' lists of points."""
    numbers = {frozenset([point]): point for point in range(len(D))}
    rows = []
    try:
        for new, (first, second, *rest) in enumerate(value, start=len(D)):
            a, b = frozenset(first), frozenset(second)
            rows.append([numbers[a], numbers[b], *rest])
            numbers[a | b] = new
    except (TypeError, ValueError, KeyError):
        return None
    return with_sizes(rows, D, method) or rows


def reordered(order: list[int], value: Any, D: np.ndarray, method: str) -> Any:
    rows = as_numbers(value, (len(D) - 1, 4))
    return None if rows is None else rows[:, order].tolist()


def without_column(column: int, value: Any, D: np.ndarray, method: str) -> Any:
    """From rows that also hold, say, the new cluster's number."""
    rows = as_numbers(value, (len(D) - 1, 5))
    return None if rows is None else np.delete(rows, column, axis=1).tolist()


FORMS = [
    Form(SIZES_LEFT_OUT, with_sizes),
    Form(NUMBERED_FROM_ONE, from_zero),
    Form(MEMBERS_FOR_NUMBERS, with_numbers),
    Form(LAST_MERGE_FIRST, lambda value, *args: value[::-1] if isinstance(value, list) else None),
    *(Form(OTHER_LAYOUT, partial(reordered, order)) for order in OTHER_ORDERS),
    *(Form(OTHER_LAYOUT, partial(without_column, column)) for column in (4, 2, 0)),
]
