"""Exercise: the points within eps of one point."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import Made, catalogue
from grader.assignments.common.k_dist import ZEROS_DROPPED
from grader.assignments.common.labels import as_mask, whole_numbers
from grader.assignments.common.wrong_distances import TWO_COLUMNS, stops_at_columns, wrong_distances
from grader.assignments.dbscan import forms, hard_cases, inputs, mistakes
from grader.assignments.dbscan.legal import within
from grader.assignments.dbscan.miscounts import COMMON, WRONG_RADII, neighbours, radii
from grader.assignments.dbscan.pictures import with_circles
from grader.judge.exercise import Args, Behaviour, CodeExercise
from grader.judge.sketch import Sketch

WRONG_LISTS = (
    mistakes.NOT_COUNTED,
    ZEROS_DROPPED,
    mistakes.DUPLICATES_MERGED,
    mistakes.LISTED_TWICE,
    mistakes.ROWS_SHIFTED,
    mistakes.ONE_SIDE,
)
CASES = {name: (X, len(X) // 2, eps) for name, (X, eps, _) in hard_cases.ALL.items()}


def neighbourhood(X: np.ndarray, row: int, eps: float) -> list[int]:
    """The numbers of the rows of X that are in the neighbourhood of X[row]."""
    # BEGIN SOLUTION
    return np.flatnonzero(np.sqrt(((X - X[row]) ** 2).sum(axis=1)) <= eps).tolist()
    # END SOLUTION


def clear_of_the_rim(rng: np.random.Generator, n: int) -> Args:
    """Distinct points on a lattice, none of them exactly eps from another."""
    X = np.column_stack(np.divmod(rng.choice(49, n, replace=False), 7)) - 3.0
    return X, int(rng.integers(n)), 3.5


def on_the_rim(rng: np.random.Generator, n: int) -> Args:
    """The point has a duplicate, and a neighbour at exactly eps."""
    X, eps, _ = inputs.cloud(rng, n)
    row, twin, rim = rng.permutation(n)[:3].tolist()
    X[twin] = X[row]
    X[rim] = X[row] + eps / 5 * np.array([[5], [3, -4], [0, 4, 3]][X.shape[1] - 1])
    return X, row, eps


def small(rng: np.random.Generator) -> Args:
    X, eps, _ = inputs.small(rng)
    return X, int(rng.integers(len(X))), eps


def fault(value: Any, X: np.ndarray, row: int, eps: float) -> str | None:
    listed = as_mask(value, len(X))
    if listed is None:
        return f"The result should be a flat list of row numbers, 0 to {len(X) - 1}, none twice."
    for other in np.flatnonzero(listed != within(X, eps)[row]):
        verdict = "is not" if listed[other] else "is"
        apart = np.linalg.norm(X[other] - X[row])
        return f"Row {other} is {apart:.6g} from row {row}, so it {verdict} in the neighbourhood."
    return None


def picture(value: Any, X: np.ndarray, row: int, eps: float) -> Sketch | None:
    listed = as_mask(value, len(X))
    sketch = None if listed is None else with_circles(listed - 1, X, eps)
    if listed is None or sketch is None:
        return None
    alt = f"Dots mark the listed rows, {np.flatnonzero(listed).tolist()}, and crosses the others."
    return sketch | {"circles": sketch["circles"][row : row + 1], "lines": [], "alt": alt}


def smaller(X: np.ndarray, row: int, eps: float) -> Iterator[Args]:
    for other in range(len(X)):
        if other != row:
            yield np.delete(X, other, axis=0), row - (other < row), eps


def wrong_lists(made: Made, X: np.ndarray, row: int, radius: float) -> list[np.ndarray]:
    """The row numbers listed, for each way of making these mistakes."""
    D = wrong_distances(made, X)
    rows = np.flatnonzero(neighbours(made, D[row], radius))
    others = rows[rows != row]
    if mistakes.NOT_COUNTED in made:
        return [others]
    if ZEROS_DROPPED in made:
        apart = rows[D[row, rows] > 0]
        return [apart, np.append(apart, row)]
    if mistakes.DUPLICATES_MERGED in made:
        first_copies = (D[rows] == 0).argmax(axis=1)
        return [first_copies, np.unique(first_copies)]
    if mistakes.LISTED_TWICE in made:
        return [np.append(rows, row)]
    if mistakes.ROWS_SHIFTED in made:
        shifted = others - (others > row)
        return [shifted, np.append(shifted, row)]
    if mistakes.ONE_SIDE in made:
        return [rows[rows >= row], rows[rows > row], rows[rows <= row], rows[rows < row]]
    return [rows]


def could_give(made: Made, value: Any, X: np.ndarray, row: int, eps: float) -> bool:
    listed = whole_numbers(value, len(value)) if isinstance(value, list) else None
    if listed is None:
        return stops_at_columns(made, value, X)
    lists = (rows for radius in radii(made, eps) for rows in wrong_lists(made, X, row, radius))
    return any(sorted(listed) == sorted(rows) for rows in lists)


EXERCISE = CodeExercise(
    solution=neighbourhood,
    task="""\
Here and below, `X` is an array of floats with n ≥ 1 rows, one per point, and one or more columns.
Rows may repeat. Distances are Euclidean, and `eps` is above 0. The graded inputs are chosen so
that a distance of exactly `eps` is computed exactly: you need not allow for rounding errors.

Return the numbers of all the rows at distance `eps` or less from row number `row`, itself
included. List each once, in any order.""",
    tests="""\
spots = np.array([[0.0, 0.0], [3.0, 4.0], [0.0, 6.0], [1.0, 1.0]])
assert sorted(neighbourhood(spots, 0, 5.0)) == [0, 1, 3], "row 0 counts, as does row 1 at exactly 5"
assert sorted(neighbourhood(spots, 2, 1.0)) == [2], "a point is its own neighbour"
assert sorted(neighbourhood(np.array([[7.0], [1.0], [7.0]]), 2, 0.5)) == [0, 2], (
    "X may have one column, and equal rows are neighbours"
)""",
    section=sections.NEIGHBOURHOOD,
    behaviours=(
        Behaviour("points in the plane", 1, clear_of_the_rim, (3, 6, 9, 12, 16, 20, 25)),
        Behaviour(
            "duplicates, exactly eps and 1 to 3 columns", 1, on_the_rim, (*range(12, 21),), CASES
        ),
    ),
    fault=fault,
    picture=picture,
    smaller=smaller,
    small=small,
    mistakes=catalogue(
        could_give,
        [TWO_COLUMNS],
        WRONG_RADII,
        [mistakes.STRICT_EPS],
        WRONG_LISTS,
        common=COMMON,
    ),
    forms=forms.OF_A_NEIGHBOURHOOD,
)
