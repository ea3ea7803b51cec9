"""Is a list of merges valid? Any order among ties is, so the student's own order is replayed."""

from typing import Any, NamedTuple

import numpy as np

import lecture_lib as ll
from grader.judge.values import TOLERANCE, as_numbers, shown


class Fault(NamedTuple):
    """The first wrong row, what is wrong with it, and whether that is only its size."""

    step: int
    why: str
    in_size: bool = False


def first_fault(value: Any, D: np.ndarray, method: str) -> str | None:
    """The first thing wrong with the rows (a, b, height, size), or None if nothing is."""
    n = len(D)
    rows = as_numbers(value, (n - 1, 4))
    if rows is None:
        return f"For {n} points the result should be a list of {n - 1} × (a, b, height, size)."
    fault = replay(rows, D, method)
    return fault.why if fault else None


def replay(rows: np.ndarray, D: np.ndarray, method: str) -> Fault | None:
    """Make the merges as far as they are right, and describe the first that is not."""
    n = len(D)
    slack = TOLERANCE * max(1.0, D.max())
    place = {point: point for point in range(n)}  # each cluster in play, and its row of `matrix`
    matrix, sizes, in_play = D.copy(), np.ones(n), ~np.eye(n, dtype=bool)
    for step, (a, b, height, size) in enumerate(rows.tolist()):
        due = matrix[in_play].min()
        joins = f"Row {step} of the result (counting from 0) joins clusters {a:g} and {b:g}"
        if a == b or a not in place or b not in place:
            why = f"{joins}, but it must join two of those in play: {sorted(place)}."
            return Fault(step, why)
        i, j = place.pop(a), place.pop(b)
        apart, together = matrix[i, j], sizes[i] + sizes[j]
        if abs(apart - due) > slack:
            why = f"{joins}, which are {shown(apart)} apart, but a pair is at {shown(due)}."
        elif not abs(height - apart) <= slack:
            why = f"{joins} at height {shown(height)}, but they are {shown(apart)} apart."
        elif size != together:
            why = f"{joins} with size {size:g}, but together they hold {together:g}."
            return Fault(step, why, in_size=True)
        else:
            row = ll.LINKAGES[method].update(matrix[i], matrix[j], apart, sizes[i], sizes[j], sizes)
            matrix[i], matrix[:, i], sizes[i], place[n + step] = row, row, size, i
            in_play[j] = in_play[:, j] = False
            continue
        return Fault(step, why)
    return None
