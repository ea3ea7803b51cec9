"""Exercise: the Lance-Williams update for the linkages that rest on squared distances."""

from functools import partial
from itertools import starmap
from typing import Any

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.common.catalogue import (
    Made,
    Variants,
    catalogue,
    is_result_of,
    under_some_methods,
)
from grader.assignments.common.pictures import new_row_sketch
from grader.assignments.ward import mistakes
from grader.assignments.ward.geometry import fewer_rows, hard_rows, rows_of, small_rows
from grader.assignments.ward.working import update_fault
from grader.assignments.ward.wrong_updates import (
    ALPHA_SLIPS,
    BETA_SLIPS,
    DENOMINATOR_SLIPS,
    OTHER_SIZE_SLIPS,
    PART_POWER_SLIPS,
    wrong_update,
)
from grader.judge.exercise import Args, Behaviour, CodeExercise
from grader.judge.marks import Mistake


def lance_williams(
    row_a: np.ndarray,
    row_b: np.ndarray,
    between: float,
    size_a: int,
    size_b: int,
    sizes: np.ndarray,
    method: str,
) -> np.ndarray:
    """The heights at which the union of clusters a and b would merge with the other clusters."""
    # BEGIN SOLUTION
    if method == "ward":
        total = (size_a + sizes) * row_a**2 + (size_b + sizes) * row_b**2 - sizes * between**2
        return np.sqrt(total / (size_a + size_b + sizes))
    share = size_a / (size_a + size_b) if method == "centroid" else 0.5
    return np.sqrt(share * row_a**2 + (1 - share) * row_b**2 - share * (1 - share) * between**2)
    # END SOLUTION


def rows(method: str, equal: bool, rng: np.random.Generator, n: int) -> Args:
    size_a, size_b = rng.choice(np.arange(1, 7), 2, replace=False).tolist()
    size_b = size_a if equal or n == 5 else size_b
    return *rows_of(rng, n - 1, size_a, size_b, ward=method == "ward"), method


def reference(row_a: np.ndarray, row_b: np.ndarray, between: float, *rest: Any) -> np.ndarray:
    *sizes, method = rest
    rule = ll.LINKAGES[method]
    to_a, to_b, a_to_b = (rule.proximities(np.array(x)) for x in (row_a, row_b, between))
    return rule.heights(rule.update(to_a, to_b, float(a_to_b), *sizes))


def fault(value: Any, *args: Any) -> str | None:
    return update_fault(value, reference(*args), args[:-1], ll.LINKAGES[args[-1]].coefficients, 2)


def behaviour(name: str, method: str, equal: bool = False) -> Behaviour:
    cases = {why: (*args, method) for why, args in hard_rows(2, 2 if equal else 3).items()}
    return Behaviour(name, 1, partial(rows, method, equal), cases=cases)


def small(rng: np.random.Generator) -> Args:
    method = ("centroid", "median", "ward")[rng.integers(3)]
    return *small_rows(rng, ward=method == "ward"), method


SLIPS: dict[Mistake, list[str]] = {
    mistakes.MIDPOINT: ["median for centroid"],
    mistakes.MEDIAN_WITH_SIZES: ["centroid for median"],
    mistakes.ALPHAS_SWAPPED: ["alphas swapped"],
    mistakes.UPDATE_UNSQUARED: ["no power", "root but no power"],
    mistakes.ROOT_LEFT_OUT: ["no root"],
    mistakes.COST_OR_HEIGHT: ["cost", "root of cost", "doubled", "heights taken for costs"],
    mistakes.POWER_IN_PART: PART_POWER_SLIPS,
    mistakes.WRONG_POWER: ["divided for a root"],
    mistakes.WRONG_BETA: BETA_SLIPS,
    mistakes.WRONG_ALPHAS: ALPHA_SLIPS,
    mistakes.WRONG_DENOMINATOR: DENOMINATOR_SLIPS,
    mistakes.WRONG_OTHER_SIZE: OTHER_SIZE_SLIPS,
    mistakes.SIZES_IGNORED: ["lone points"],
}
COMMON = [mistakes.UPDATE_UNSQUARED, mistakes.ROOT_LEFT_OUT, mistakes.MIDPOINT]
# Under Ward alone, half of the square is ΔSSE, so that slip is named only if all methods make it.
OPTIONAL = frozenset().union(*SLIPS.values()) - {"divided for a root"}
WARD_ONLY = {"lone points", *SLIPS[mistakes.COST_OR_HEIGHT], *DENOMINATOR_SLIPS}


def wrong_row(slips: Made, *args: Any) -> np.ndarray:
    *numbers, method = args
    if method != "ward":
        slips -= WARD_ONLY
    for other in ("centroid", "median"):
        if f"{other} for {args[-1]}" in slips:
            method = other
    if "heights taken for costs" in slips:
        slips |= {"root but no power", "doubled"}
    row = wrong_update(ll.LINKAGES[method].coefficients, 2, slips, *numbers)
    if "cost" in slips:
        return row**2 / 2
    if "root of cost" in slips:
        return row / np.sqrt(2)
    return row * np.sqrt(2) if "doubled" in slips else row


EXERCISE = CodeExercise(
    solution=lance_williams,
    task="""\
Clusters a and b, with `size_a` and `size_b` points, are about to merge at the height `between`.
Another cluster k has `sizes[k]` points, and would merge with a at the height `row_a[k]` and with b
at `row_b[k]`. Neither is below `between`. The three arrays have one length, which is at least 1.
Return the heights at which the merged cluster would merge with those clusters, in the same order.

`method` is `"centroid"`, `"median"` or `"ward"`. Everything that goes in or comes out is a
**height in the tree**: for the first two the plain distance between centres, and for Ward
√(2 ΔSSE). The book's table says what each method's formula applies to. For Ward, square the
heights, update, and take the root.""",
    tests="""\
fives = np.array([5.0])
one = np.array([1])
for linkage_name, square in [("centroid", 21), ("median", 21), ("ward", 28)]:
    result = lance_williams(fives.copy(), fives.copy(), 4.0, 1, 1, one.copy(), linkage_name)
    assert np.allclose(result, [square**0.5]), f"{linkage_name} gives √{square}, not {result}"
for linkage_name, squares in [("centroid", [40, 54]), ("median", [46, 46]), ("ward", [51.2, 70.5])]:
    result = lance_williams(
        np.array([6.0, 8.0]), np.array([8.0, 6.0]), 4.0, 3, 1, np.array([1, 4]), linkage_name
    )
    assert np.allclose(result, np.sqrt(squares)), (
        f"With sizes 3 and 1, {linkage_name} gives the roots of {squares}, not {result}"
    )""",
    section=sections.LANCE_WILLIAMS,
    behaviours=(
        behaviour("centroid linkage", "centroid"),
        behaviour("median linkage", "median"),
        behaviour("Ward, merging clusters of one size", "ward", equal=True),
        behaviour("Ward, merging clusters of any sizes", "ward"),
    ),
    fault=fault,
    picture=lambda value, a, b, *rest: new_row_sketch(
        value, reference(a, b, *rest), {"a": a, "b": b}
    ),
    smaller=fewer_rows,
    small=small,
    mistakes=catalogue(
        under_some_methods(is_result_of(wrong_row), OPTIONAL),
        *starmap(Variants, SLIPS.items()),
        up_to=1,
        common=COMMON,
        up_to_with_common=2,
    ),
)
