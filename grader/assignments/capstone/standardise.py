"""Exercise: put the columns on one scale."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.capstone import mistakes
from grader.assignments.common.catalogue import Made, catalogue, matches_where_defined
from grader.judge.exercise import Args, Behaviour, CodeExercise
from grader.judge.values import as_numbers, matches, mismatch

WRONG_CENTRES = (mistakes.NOT_CENTRED, mistakes.MEAN_DIVIDED)
WRONG_SPREADS = (
    mistakes.NOT_SCALED,
    mistakes.BY_VARIANCE,
    mistakes.BY_RANGE,
    mistakes.SQUARES_NOT_AVERAGED,
    mistakes.MEAN_ABSOLUTE,
    mistakes.SQUARES_NOT_CENTRED,
    mistakes.CONSTANT_ADDED,
)
CASES: dict[str, Args] = {
    "as many rows as columns": (np.array([[1.0, 40, -2], [2, 10, 0], [6, 20, 7]]),),
    "more columns than rows": (np.array([[1.0, 5, 0, 9, 2, -4], [3, 2, 8, 1, 0, -5]]),),
    "a mean of 0, and values equal to the mean": (np.array([[-3.0, 2], [0, 0], [3, 1]]),),
    "equal rows": (np.array([[2.0, 7], [2, 7], [2, 7], [5, 1]]),),
    "a spread far below 1": (np.array([[0.5, -900], [0.625, -300], [0.5625, -100]]),),
    "an outlier": (np.r_[np.arange(39.0) % 3, 500][:, None],),
}


def standardise(X: np.ndarray) -> np.ndarray:
    """X with each column shifted and scaled to mean 0 and standard deviation 1."""
    # BEGIN SOLUTION
    centred = X - X.mean(axis=0)
    return centred / np.sqrt((centred**2).mean(axis=0))
    # END SOLUTION


def table(rng: np.random.Generator, n: int, columns: int) -> Args:
    """Columns of very different spreads, none of them constant."""
    values = np.column_stack([rng.choice(40, n, replace=False) - 10 for _ in range(columns)])
    return (values * rng.choice([0.125, 1, 4, 50], columns, replace=False),)


def small(rng: np.random.Generator) -> Args:
    while True:
        X = rng.integers(-2, 4, size=rng.integers((2, 1), (7, 4))) * 1.5
        if np.ptp(X, axis=0).all():
            return (X,)


def smaller(X: np.ndarray) -> Iterator[Args]:
    for Y in (np.delete(X, row, axis=0) for row in range(len(X))):
        if np.ptp(Y, axis=0).all():
            yield (Y,)


def fault(value: Any, X: np.ndarray) -> str | None:
    why, Z = mismatch(value, standardise(X)), as_numbers(value, X.shape)
    if not why or Z is None:
        return why
    column = next(j for j in range(X.shape[1]) if j == X.shape[1] - 1 or _differs(Z, X, j))
    mean, spread = X[:, column].mean(), X[:, column].std()
    return f"Column {column} has mean {mean:.6g} and standard deviation {spread:.6g}. {why}"


def _differs(Z: np.ndarray, X: np.ndarray, column: int) -> bool:
    return not matches(Z[:, column], standardise(X)[:, column])


def spreads(made: Made, X: np.ndarray, axis: int | None) -> list[np.ndarray]:
    """What the values are divided by, for each way of making these mistakes."""
    centred = X if mistakes.SQUARES_NOT_CENTRED in made else X - X.mean(axis, keepdims=True)
    squares = (centred**2).sum(axis, keepdims=True)
    n = X.size // squares.size
    variance = squares / (n - 1 if mistakes.SAMPLE_SPREAD in made else n)
    if mistakes.NOT_SCALED in made:
        return [np.ones(1)]
    if mistakes.BY_VARIANCE in made:
        return [variance]
    if mistakes.BY_RANGE in made:
        return [np.ptp(X, axis, keepdims=True)]
    if mistakes.SQUARES_NOT_AVERAGED in made:
        return [np.sqrt(squares), np.sqrt(squares) / n]
    if mistakes.MEAN_ABSOLUTE in made:
        return [np.abs(centred).mean(axis, keepdims=True)]
    if mistakes.CONSTANT_ADDED in made:
        constants = 10.0 ** np.arange(-8, -1)
        return [s for c in constants for s in (np.sqrt(variance) + c, np.sqrt(variance + c))]
    return [np.sqrt(variance)]


def wrong_tables(made: Made, X: np.ndarray) -> Iterator[np.ndarray]:
    """The result, for each way of making these mistakes."""
    wrong_axes = [(1, 1), (None, None), (0, None), (None, 0)]
    for centre_axis, spread_axis in wrong_axes if mistakes.WRONG_AXIS in made else [(0, 0)]:
        centres = [0 * X if mistakes.NOT_CENTRED in made else X.mean(centre_axis, keepdims=True)]
        if mistakes.BY_RANGE in made:
            centres.append(X.min(centre_axis, keepdims=True))
        for centre, spread in product(centres, spreads(made, X, spread_axis)):
            yield X - centre / spread if mistakes.MEAN_DIVIDED in made else (X - centre) / spread


def could_give(made: Made, value: Any, X: np.ndarray) -> bool:
    with np.errstate(all="ignore"):
        return any(matches_where_defined(value, table) for table in wrong_tables(made, X))


EXERCISE = CodeExercise(
    solution=standardise,
    task="""\
`X` is an array of floats with n ≥ 2 rows and one or more columns, none of them constant. Return an
array of the same shape, in which each value has had its column's mean subtracted and is divided by
its column's standard deviation. That is the square root of the mean squared difference from the
mean: divide by n, not n − 1.""",
    tests="""\
people = np.array([[1.5, 80.0], [2.0, 60.0]])
assert np.allclose(np.array(standardise(people), dtype=float), [[-1, 1], [1, -1]]), (
    "use each column's own mean and standard deviation, and divide by n"
)
result = np.array(standardise(np.array([[0.0], [0.0], [0.0], [0.0], [10.0]])), dtype=float)
assert np.allclose(result, [[-0.5]] * 4 + [[2]]), "this column has mean 2 and standard deviation 4"\
""",
    section=sections.SCALING,
    behaviours=(
        Behaviour("two columns", 1, lambda rng, n: table(rng, n, 2)),
        Behaviour("1 to 4 columns", 1, lambda rng, n: table(rng, n, 1 + n % 4), cases=CASES),
    ),
    fault=fault,
    smaller=smaller,
    small=small,
    mistakes=catalogue(
        could_give, WRONG_CENTRES, WRONG_SPREADS, [mistakes.SAMPLE_SPREAD], [mistakes.WRONG_AXIS]
    ),
)
