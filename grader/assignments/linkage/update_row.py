"""Exercise: the merged cluster's row, from the two rows that it replaces."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.common.slips import (
    Slips,
    SlipsOf,
    catalogue,
    is_result_of,
    under_some_methods,
)
from grader.assignments.linkage import mistakes
from grader.assignments.linkage.inputs import MEASURES, any_method, for_each_method
from grader.assignments.linkage.mix_ups import MIX_UPS, method_used
from grader.assignments.linkage.pictures import new_row_sketch
from grader.judge.exercise import Args, CodeExercise
from grader.judge.values import mismatch


def update_row(
    row_a: np.ndarray, row_b: np.ndarray, size_a: int, size_b: int, method: str
) -> np.ndarray:
    """The distances from the union of clusters a and b to the other clusters."""
    # BEGIN SOLUTION
    if method == "single":
        return np.minimum(row_a, row_b)
    if method == "complete":
        return np.maximum(row_a, row_b)
    return (size_a * row_a + size_b * row_b) / (size_a + size_b)
    # END SOLUTION


def reference(
    row_a: np.ndarray, row_b: np.ndarray, size_a: int, size_b: int, method: str
) -> np.ndarray:
    """These linkages need neither the distance from a to b nor the other clusters' sizes."""
    return ll.LINKAGES[method].update(row_a, row_b, 0, size_a, size_b, sizes=None)


def two_rows(method: str, rng: np.random.Generator, n: int) -> Args:
    row_a, row_b = rng.integers(1, 100, size=(2, n - 1)) / 2
    size_a, size_b = rng.choice(np.arange(1, 7), 2, replace=n == 2).tolist()
    return row_a, row_b, size_a, size_b, method


def small(rng: np.random.Generator) -> Args:
    row_a, row_b = rng.integers(4, size=(2, rng.integers(1, 4))) / 2
    return row_a, row_b, *rng.integers(1, 4, size=2).tolist(), any_method(rng)


def smaller(row_a: np.ndarray, row_b: np.ndarray, *rest: object) -> Iterator[Args]:
    if len(row_a) > 1:
        yield from ((np.delete(row_a, k), np.delete(row_b, k), *rest) for k in range(len(row_a)))


CASES = {
    "a 0 in either row, and in both": (np.array([0.0, 5, 0, 2]), np.array([3.0, 0, 0, 7]), 2, 3),
    "equal entries": (np.array([4.0, 1, 4]), np.array([4.0, 6, 4]), 3, 1),
    "a lone point and a large cluster": (np.array([1.0, 8]), np.array([6.0, 2]), 1, 300),
    "large distances": (np.array([3e7, 9e7]), np.array([5e7, 2e7]), 2, 1),
    "small distances": (np.array([3, 9]) / 1024, np.array([5, 2]) / 1024, 1, 2),
}

# These spoil a whole run too, when `agglomerate` calls the function.
ROW_SLIPS: SlipsOf = {
    **MIX_UPS,
    mistakes.UNWEIGHTED_ROWS: ["unweighted"],
    mistakes.WEIGHTS_SWAPPED: ["weights swapped"],
    mistakes.ROWS_WRONGLY_DIVIDED: [
        "not divided",
        "divided by 2",
        "divided by the product",
        "only b divided",
        "divided by a, plus b",
        "divided but not weighted",
        "only added",
    ],
}
SLIPS: SlipsOf = {
    **ROW_SLIPS,
    mistakes.NOT_ENTRY_BY_ENTRY: ["one number", "as arrays", "as lists"],
    mistakes.ZEROS_SKIPPED: ["other entry for 0", "0 kept", "0 left out"],
}
OPTIONAL = frozenset([*SLIPS[mistakes.NOT_ENTRY_BY_ENTRY], *SLIPS[mistakes.ZEROS_SKIPPED]])


def wrong_row(
    slips: Slips, row_a: np.ndarray, row_b: np.ndarray, size_a: float, size_b: float, method: str
) -> Any:
    method = method_used(slips, method)
    if "one number" in slips:
        return MEASURES[method]([row_a, row_b])
    if method != "average" and slips & {"as arrays", "as lists"}:
        rows: Any = (row_a, row_b) if "as arrays" in slips else (list(row_a), list(row_b))
        return min(rows) if method == "single" else max(rows)
    if method == "average":
        row = wrong_average(slips, row_a, row_b, size_a, size_b)
    else:
        row = update_row(row_a, row_b, 1, 1, method)
    if slips.isdisjoint({"other entry for 0", "0 kept", "0 left out"}):
        return row
    has_zero = (row_a == 0) | (row_b == 0)
    if "0 left out" in slips:
        return row[~has_zero]
    other = np.where(row_a + row_b > 0, row_a + row_b, np.nan)
    return np.where(has_zero, 0 if "0 kept" in slips else other, row)


def wrong_average(
    slips: Slips, row_a: np.ndarray, row_b: np.ndarray, size_a: float, size_b: float
) -> np.ndarray:
    if "unweighted" in slips:
        size_a = size_b = 1
    if "weights swapped" in slips:
        size_a, size_b = size_b, size_a
    total = size_a * row_a + size_b * row_b
    if "divided but not weighted" in slips:
        total = row_a + row_b
    if "only added" in slips:
        return row_a + row_b
    if "only b divided" in slips:
        return size_a * row_a + size_b * row_b / (size_a + size_b)
    if "divided by a, plus b" in slips:
        return total / size_a + size_b
    divisors = {"not divided": 1, "divided by 2": 2, "divided by the product": size_a * size_b}
    return total / next((divisors[slip] for slip in divisors if slip in slips), size_a + size_b)


EXERCISE = CodeExercise(
    solution=update_row,
    task="""\
Clusters a and b, with `size_a` and `size_b` points, are about to merge. `row_a[k]` and
`row_b[k]` are their distances to another cluster k; both are arrays of floats, of one length,
and may hold 0. Return the merged cluster's distances to those clusters, in the same order.
`method` is as above: `"average"` is the mean over all pairs of points.""",
    tests="""\
for linkage_name, wanted in [("single", [7, 2]), ("complete", [9, 6]), ("average", [8, 4])]:
    result = update_row(np.array([7.0, 6]), np.array([9.0, 2]), 1, 1, linkage_name)
    assert np.allclose(result, wanted), f"{linkage_name} linkage gives {wanted}, not {result}"
assert np.allclose(update_row(np.array([1.0]), np.array([7.0]), 3, 1, "average"), [2.5]), (
    "Three points at distance 1 and one at distance 7 have the mean 2.5"
)""",
    section=sections.UPDATING,
    behaviours=for_each_method("{} linkage", 1, two_rows, CASES),
    fault=lambda value, *args: mismatch(value, reference(*args)),
    picture=lambda value, a, b, *rest: new_row_sketch(
        value, reference(a, b, *rest), {"a": a, "b": b}
    ),
    smaller=smaller,
    small=small,
    mistakes=catalogue(SLIPS, under_some_methods(is_result_of(wrong_row), OPTIONAL)),
)
