"""Inputs for the code exercises."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from scipy.spatial.distance import squareform

from grader.judge.exercise import Args, Behaviour

MEASURES: dict[str, Callable[..., float]] = {
    "single": np.min,
    "complete": np.max,
    "average": np.mean,
}
METHODS = tuple(MEASURES)


def distinct_distances(rng: np.random.Generator, n: int) -> np.ndarray:
    """An (n, n) matrix in which no two pairs are equally far apart. For n = 7 it is large."""
    unit = 1000.0 if n == 7 else 1 / 8
    return squareform(unit * rng.choice(np.arange(1, 400), n * (n - 1) // 2, replace=False))


def tied_distances(rng: np.random.Generator, n: int) -> np.ndarray:
    """The city-block distances of n points on a small grid, at least two of them in one place."""
    X = rng.integers(4, size=(n, 2)).astype(float)
    X[1] = (X[0] + 1) % 4
    X[-1] = X[0]
    X = rng.permutation(X)
    return np.abs(X[:, None] - X[None]).sum(axis=2)


def coarse_distances(rng: np.random.Generator, n: int) -> np.ndarray:
    """The city-block distances of n points on a tiny grid. They may all be in one place."""
    X = rng.integers(rng.integers(2, 5), size=(n, 2)) / 2
    return np.abs(X[:, None] - X[None]).sum(axis=2)


def on_a_line(*places: float) -> np.ndarray:
    """The distances between points at these places."""
    x = np.array(places, dtype=float)
    return np.abs(x[:, None] - x)


def far_apart() -> np.ndarray:
    """Distances beyond the numbers that students take for infinity.

    There are eight points, so that a smaller input is the example for any other fault.
    """
    return 1e10 * on_a_line(0, 1, 3, 7, 12, 20, 30, 44)


def any_method(rng: np.random.Generator) -> str:
    return METHODS[rng.integers(len(METHODS))]


def without(D: np.ndarray, point: int) -> np.ndarray:
    """The matrix with one point's row and column taken out."""
    return np.delete(np.delete(D, point, axis=0), point, axis=1)


def for_each_method(
    name: str, points: float, draw: Callable[..., Args], cases: Mapping[str, Args]
) -> tuple[Behaviour, ...]:
    """One behaviour per linkage, from `draw(method, rng, n)` and cases that lack only a method."""
    return tuple(
        Behaviour(
            name.format(method),
            points,
            partial(draw, method),
            cases={why: (*args, method) for why, args in cases.items()},
        )
        for method in METHODS
    )
