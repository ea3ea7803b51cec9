"""Make a failing input smaller, so that the student is shown an example that can be read."""

from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import Any

import numpy as np

from grader.judge.exercise import Args

Removal = Callable[[Any, int], Any]  # gives an argument as it is without this point


def drop_a_point(
    *removals: Removal, min_points: int = 1, is_valid: Callable[..., object] | None = None
) -> Callable[..., Iterator[Args]]:
    """A value for `CodeExercise.smaller`, which yields the arguments without each point in turn.

    `removals` says how a point leaves each of the first arguments. The others stay as they are.
    The first argument has a row for each point. Results with fewer than `min_points` points, or
    for which `is_valid(*args)` is false, are left out.
    """

    def smaller(*args: Any) -> Iterator[Args]:
        n = len(args[0])
        if n <= min_points:
            return
        for point in range(n):
            pairs = zip_longest(removals, args, fillvalue=unchanged)
            fewer = tuple(remove(arg, point) for remove, arg in pairs)
            if is_valid is None or is_valid(*fewer):
                yield fewer

    return smaller


def without_row(X: np.ndarray, point: int) -> np.ndarray:
    """For an array with one row or entry for each point."""
    return np.delete(X, point, axis=0)


def without_row_and_column(D: np.ndarray, point: int) -> np.ndarray:
    """For an (n, n) matrix."""
    return np.delete(without_row(D, point), point, axis=1)


def renumbered(rows: list[int], point: int) -> list[int]:
    """For a list of row numbers: those after the point move up by one."""
    return [row - 1 if row > point else row for row in rows if row != point]


def unchanged(arg: Any, point: int) -> Any:
    """For an argument that does not depend on the points."""
    return arg
