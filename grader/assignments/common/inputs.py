"""Random inputs that several assignments use. All their numbers are exact in binary."""

import numpy as np

from grader.assignments.common.distances import city_block, on_a_line
from lecture_lib.core.pairwise import square_matrix

LARGE_UNIT = 1000.0  # gives values beyond 999, which students often take for infinity


def distinct_distances(rng: np.random.Generator, n: int, unit: float = 1 / 8) -> np.ndarray:
    """An (n, n) matrix of multiples of `unit`, in which no two pairs are equally far apart."""
    return square_matrix(unit * rng.choice(np.arange(1, 400), n * (n - 1) // 2, replace=False))


def grid_distances(rng: np.random.Generator, n: int, side: int) -> np.ndarray:
    """The city-block distances of n points on a square grid. They may all be in one place."""
    return city_block(rng.integers(side, size=(n, 2)))


def tied_distances(rng: np.random.Generator, n: int) -> np.ndarray:
    """As `grid_distances`, with two points in one place and, for n > 2, another elsewhere."""
    side = 4
    X = rng.integers(side, size=(n, 2))
    X[1] = (X[0] + 1) % side
    X[-1] = X[0]
    return city_block(rng.permutation(X))


def far_apart() -> np.ndarray:
    """Distances beyond any number that students take for infinity.

    There are eight points, so that a smaller input is the example for any other fault.
    """
    return 1e10 * on_a_line(0, 1, 3, 7, 12, 20, 30, 44)


def distinct_heights(rng: np.random.Generator, n: int, unit: float = 1 / 4) -> np.ndarray:
    """The n - 1 rising heights of a tree with n leaves, as multiples of `unit`."""
    return np.cumsum(rng.integers(1, 10, n - 1)) * unit


def tied_heights(rng: np.random.Generator, n: int) -> np.ndarray:
    """The n - 1 ≥ 3 heights of a tree. The first is 0, and the last two are equal and above 0."""
    rises = rng.integers(0, 2, n - 1) * 1.25
    rises[[0, -2, -1]] = 0, 0.75, 0
    return np.cumsum(rises)


def lattice_points(rng: np.random.Generator, n: int, columns: int) -> tuple[np.ndarray, float]:
    """n points with 1, 2 or 3 columns on a lattice round the origin, and its random spacing."""
    spacing = float(rng.choice([0.125, 0.25, 2, 64]))
    sparseness = {1: 3, 2: 4, 3: 3.5}[columns]
    side = round(sparseness * n ** (1 / columns))
    return (rng.integers(side, size=(n, columns)) - side // 2) * spacing, spacing


def small_grid_points(rng: np.random.Generator, fewest_rows: int = 1) -> np.ndarray:
    """Up to 10 points on a coarse grid, so that many distances are equal and some are 0."""
    columns = int(rng.choice([1, 2, 2, 3]))
    side = (9, 4, 3)[columns - 1]
    return rng.integers(side, size=(rng.integers(fewest_rows, 11), columns)) - 1.0
