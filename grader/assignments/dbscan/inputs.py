"""Random inputs for the code exercises.

A scene is a list of groups, too far apart to interact, in units that make eps 8. Each scene
tries one thing, so that a bug fails the same scenes in every course. All coordinates are whole
numbers times a power of two, so a distance of exactly eps is computed exactly.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import product

import numpy as np

from grader.assignments.common.inputs import lattice_points, small_grid_points
from grader.assignments.dbscan import hard_cases
from grader.assignments.dbscan.legal import within
from grader.judge.exercise import Args, Behaviour

EPS = 8
BOX = np.array(list(product(range(3), range(-2, 3))))  # any two of these places are neighbours
LONE = np.zeros((1, 2))

Groups = list[np.ndarray]
Scene = Callable[[np.random.Generator, int], tuple[Groups, int]]  # the groups, and min_pts


def _clump(rng: np.random.Generator, size: int) -> np.ndarray:
    return BOX[rng.permutation(len(BOX))[:size]]


def _comet(rng: np.random.Generator, size: int, gap: int) -> np.ndarray:
    """A clump of `size` points, of which only one, at (gap, 0), is within eps of (gap - 7, 0)."""
    return np.vstack([(0, 0), _clump(rng, size - 1) + (3, 0)]) + (gap, 0)


def clumps(rng: np.random.Generator, n: int) -> tuple[Groups, int]:
    return [*(_clump(rng, n + extra) for extra in (1, 2, 3)), LONE, LONE], n


def exactly_eps(rng: np.random.Generator, n: int) -> tuple[Groups, int]:
    """Two clumps that touch at exactly eps, and two that just fail to."""
    pairs = [[-_comet(rng, n + 1, 0), _comet(rng, n + 1, gap)] for gap in (EPS, EPS + 1)]
    return list(map(np.vstack, pairs)), n


def exactly_min_pts(rng: np.random.Generator, n: int) -> tuple[Groups, int]:
    piles = [LONE.repeat(size, axis=0) for size in (1, n, n + 1)]
    return [_clump(rng, n), _clump(rng, n - 1), *piles], n


def long_clusters(rng: np.random.Generator, n: int) -> tuple[Groups, int]:
    """Two staircases, all of whose points are core."""
    steps = 3 * np.eye(2)[rng.integers(2, size=(2, 2 * n + 2))]
    return [*steps.cumsum(axis=1), LONE], 2


def borders(rng: np.random.Generator, n: int) -> tuple[Groups, int]:
    return [*(np.vstack([(0, 0), _comet(rng, n + 1, 7)]) for _ in range(2)), LONE], n


def bridges(rng: np.random.Generator, n: int) -> tuple[Groups, int]:
    """Three clumps in a row. One gap has a shared border point, and the next a trail of three."""
    left, middle, right = -_comet(rng, 5, 7), _comet(rng, 4, 7), _comet(rng, 5, 42)
    trail = [(0, 0), (14, 0), (21, 0), (28, 0), (35, 0)]
    return [np.vstack([left, middle, right, trail])], 4


def small_and_thin(rng: np.random.Generator, n: int) -> tuple[Groups, int]:
    """Two stars share a border point, so one of them ends up with fewer than min_pts points."""
    stars = [(7, 0), *product((0, 14), (-7, 0, 7))]
    return [np.array(stars), np.outer(range(n + 1), (7, 0))], 4


def everything(rng: np.random.Generator, n: int) -> tuple[Groups, int]:
    touching, _ = exactly_eps(rng, 3)[0]
    return [*bridges(rng, n)[0], small_and_thin(rng, n)[0][0], touching], 4


def staged(scene: Scene, rng: np.random.Generator, n: int, eps: float = 1.0) -> Args:
    """By n, the rows come with the loneliest points first, with them last, or shuffled."""
    groups, min_pts = scene(rng, n)
    top, placed = 0, []
    for group in filter(len, groups):
        placed.append(group + (0, top - group[:, 1].min()))
        top = placed[-1][:, 1].max() + 3 * EPS
    X = rng.permutation(np.vstack(placed))[:, rng.permutation(2)] * rng.choice([-1, 1], 2)
    X = X[np.argsort((n % 3 - 1) * within(X, EPS).sum(axis=1), kind="stable")]
    return (X + rng.integers(-16, 17, 2)) * eps / EPS, eps, min_pts


def cloud(rng: np.random.Generator, n: int) -> Args:
    """n points on a lattice, with 1, 2 or 3 coordinates, at any scale."""
    X, spacing = lattice_points(rng, n, columns=1 + n % 3)
    return X, 5 * spacing, int(rng.integers(3, 6))


def any_data(rng: np.random.Generator, n: int) -> Args:
    return staged(everything, rng, n, (0.25, 4.0)[n % 2]) if n < 6 else cloud(rng, n)


def behaviour(
    name: str,
    scene: Scene,
    sizes: tuple[int, ...],
    eps: float = 1.0,
    cases: Mapping[str, Args] | None = None,
) -> Behaviour:
    return Behaviour(name, 1, lambda rng, n: staged(scene, rng, n, eps), sizes, cases or {})


ANY_DATA = Behaviour(
    "a mixture, with any eps and columns", 1, any_data, (3, 4, 5, *range(15, 21)), hard_cases.ALL
)


def small(rng: np.random.Generator) -> Args:
    X, unit = small_grid_points(rng), float(rng.choice([0.5, 2]))
    min_pts = min(len(X), int(rng.choice([1, 2, 3, 3, 4, 4, 5])))
    return X * unit, float(rng.choice([1, 1, 1.5, 2])) * unit, min_pts


def smaller(X: np.ndarray, eps: float, min_pts: int) -> Iterator[Args]:
    yield from ((Y, eps, min_pts) for Y in without_a_row(X, min_pts))


def without_a_row(X: np.ndarray, least: int) -> Iterator[np.ndarray]:
    return (np.delete(X, row, axis=0) for row in range(len(X)) if len(X) > least)
