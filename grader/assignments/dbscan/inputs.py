"""Inputs `(X, eps, min_pts)` that the exercises share: constructed cases and random scenes.

All coordinates are whole numbers times a power of two, so a distance of exactly eps is computed
exactly.
"""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import cycle, product
from typing import Any

import numpy as np

from grader.assignments.common.inputs import lattice_points, small_grid_points
from grader.assignments.dbscan.validity import within
from grader.judge.exercise import Args, Behaviour, DrawnCase

# Constructed cases, on which rare faults show

ARMS = np.array([(1, 0), (-1, 0), (0, 1)])
JUST_OVER_ONE = 1 + 2.0**-11


def as_case(points: object, eps: float, min_pts: int) -> Args:
    return np.array(points, dtype=float), eps, min_pts


def line_case(places: object, eps: float, min_pts: int) -> Args:
    return as_case(np.array(places)[:, None], eps, min_pts)


def surrounded_core(place: int) -> Args:
    """The core point (0, 0) shares each of its three border points with another cluster.

    It comes after `place` of those clusters in X. Their core points are nearer to the shared ones.
    """
    stars = [np.outer((7, 9, 9, 4), arm) for arm in ARMS]
    return as_case(np.vstack([*stars[:place], (0, 0), *stars[place:]]), 4.0, 4)


def fork() -> Args:
    """Three strings of core points come from their far ends, and meet in the last row."""
    return as_case([*np.vstack([step * ARMS for step in (3, 2, 1)]), (0, 0)], 1.0, 2)


def scrambled_string(n: int) -> Args:
    """A string of core points, whose rows keep jumping forwards and backwards along it."""
    return line_case(np.arange(n) * 17 % n, 1.0, 2)


def many_clusters() -> Args:
    """61 rows: five strings and three small clusters.

    Each string has a core point in the first rows and one in the last. The rest are shuffled,
    but those of the longest string stay in order.
    """
    groups = [*map(np.arange, (7, 7, 7, 8, 18, 5, 5)), np.array([0, 1, 2, 4])]
    spacing = 24
    starts = spacing * np.arange(len(groups))
    first, last = starts[:5] + 2, starts[:5] + 3  # two core points of each string
    places = np.concatenate([start + group for start, group in zip(starts, groups, strict=True)])
    rest = np.random.default_rng(3).permutation(np.setdiff1d(places, [first, last]))
    in_longest = rest // spacing == 4
    rest[in_longest] = np.sort(rest[in_longest])
    return as_case(np.outer(np.r_[first, rest, last], (0.375, 0)), 1.0, 4)


WITHOUT_BORDERS = {
    "one point": as_case([(3, 4)], 1.0, 1),
    "equal rows only": as_case([(2, 2)] * 4, 0.5, 4),
    "every point a cluster by itself": line_case(np.arange(13) * 3, 2.0, 1),
    "a gap just over eps": line_case(np.r_[-5:1, JUST_OVER_ONE + np.arange(6)], 1.0, 2),
    "steps of exactly eps, on a slant": as_case([(0, 0), (3, 4), (7, 7), (11, 11)], 5.0, 2),
    "only the middle pair is exactly eps apart": line_case([0, 3, 10, 14, 20, 23], 4.0, 2),
    "a string in order": line_case(range(9), 1.0, 2),
    "a string from both ends": line_case([0, 6, 1, 5, 2, 4, 3], 1.0, 2),
    "a long string in no order": scrambled_string(40),
    "three strings that meet last": fork(),
    "a crowd": as_case([(x, y) for x in range(4) for y in range(4)], 5.0, 16),
}
WITH_BORDERS = {
    **{f"a core point that may lose all its border, {p}": surrounded_core(p) for p in (0, 1, 3)},
    "border points first and last, around one core point": line_case([0, 2, 4], 2.0, 3),
    "the first row is the only core point": line_case([2, 0, 4, 7], 2.0, 3),
    "border points at both ends of a string": line_case([2, 3, 4, 5, 1, 6, 0], 1.0, 3),
    "a border point that is nearest to noise": line_case([0, 1, 2, 3, 7, 8, 20], 4.0, 4),
    "noise beyond a border point, in order": line_case([0, 0, 1, 2, 4, 6, 8], 2.0, 4),
    "a shared border point comes first": line_case([4, 2, 1, 0, 6, 7, 8], 2.0, 4),
    "a shared border point comes last": line_case([2, 1, 0, 6, 7, 8, 4], 2.0, 4),
    "two border points side by side": line_case([0, 1, 2, 4, 6, 8, 9, 10], 2.0, 4),
    "an earlier core neighbour between two others": line_case([-3, 8, 7, 6, 4, 0, -2], 4.0, 5),
    "a later core neighbour between two others": line_case([-2, 0, 4, 6, 7, 8, -3], 4.0, 5),
    "a core point that needs another cluster's border point": as_case(
        [*((x, 0) for x in (-7, -9, -9, -4, 0, 4, 7, 8, 8)), (0, 4)], 4.0, 4
    ),
    "a string from both ends, with border points": line_case([1, 7, 2, 6, 3, 5, 4, 0, 8], 1.0, 3),
    "only the first core point has just min_pts": line_case([1, 0, 2, 3, 3, 4], 1.0, 3),
    "only a later core point has just min_pts": line_case([1, 0, 0, 2, 3, 7, 8, 9], 1.0, 3),
    "two noise points beyond a border point": line_case([0, 0, 0, 1, 2, 4, 6, 8, 10], 2.0, 5),
    "many clusters, in no order": many_clusters(),
    "equal border points": line_case([4, 0, 0, 0, 1, 2, 4], 2.0, 4),
}
MANY_COLUMNS = {
    "points that differ in the fifth column": as_case(np.outer((0, 1, 2, 6), np.eye(5)[4]), 1.0, 3)
}
ALL_CASES = WITHOUT_BORDERS | WITH_BORDERS | MANY_COLUMNS

# Random scenes. A scene is a list of groups, too far apart to interact, in units that make eps 8.
# Each scene tries one thing, so that a bug fails the same scenes in every course.

EPS = 8
BOX = np.array(list(product(range(3), range(-2, 3))))  # any two of these places are neighbours
LONE = np.zeros((1, 2))

Groups = list[np.ndarray]
Scene = Callable[[np.random.Generator, int], tuple[Groups, int]]  # the groups, and min_pts

# The orders of a scene's rows. They are sorted by this number times their count of neighbours.
DENSE_FIRST, SHUFFLED, SPARSE_FIRST = -1, 0, 1
SIZES_AND_ORDERS = ((3, DENSE_FIRST), (4, SHUFFLED), (5, SPARSE_FIRST))


def _clump(rng: np.random.Generator, size: int) -> np.ndarray:
    return BOX[rng.permutation(len(BOX))[:size]]


def _clump_with_tip(rng: np.random.Generator, size: int, x: int) -> np.ndarray:
    """A clump of `size` points, of which only the tip, (x, 0), is within eps of (x - 7, 0)."""
    return np.vstack([(0, 0), _clump(rng, size - 1) + (3, 0)]) + (x, 0)


def clumps(rng: np.random.Generator, n: int) -> tuple[Groups, int]:
    return [*(_clump(rng, n + extra) for extra in (1, 2, 3)), LONE, LONE], n


def exactly_eps(rng: np.random.Generator, n: int) -> tuple[Groups, int]:
    """Two clumps that touch at exactly eps, and two that just fail to."""
    clump = partial(_clump_with_tip, rng, n + 1)
    pairs = [[-clump(0), clump(gap)] for gap in (EPS, EPS + 1)]
    return list(map(np.vstack, pairs)), n


def exactly_min_pts(rng: np.random.Generator, n: int) -> tuple[Groups, int]:
    piles = [LONE.repeat(size, axis=0) for size in (1, n, n + 1)]
    return [_clump(rng, n), _clump(rng, n - 1), *piles], n


def long_clusters(rng: np.random.Generator, n: int) -> tuple[Groups, int]:
    """Two staircases, all of whose points are core."""
    steps = 3 * np.eye(2)[rng.integers(2, size=(2, 2 * n + 2))]
    return [*steps.cumsum(axis=1), LONE], 2


def borders(rng: np.random.Generator, n: int) -> tuple[Groups, int]:
    return [*(np.vstack([(0, 0), _clump_with_tip(rng, n + 1, 7)]) for _ in range(2)), LONE], n


def bridges(rng: np.random.Generator, n: int) -> tuple[Groups, int]:
    """Three clumps in a row. One gap has a shared border point, and the next a trail of three."""
    clump = partial(_clump_with_tip, rng)
    left, middle, right = -clump(5, 7), clump(4, 7), clump(5, 42)
    trail = [(0, 0), (14, 0), (21, 0), (28, 0), (35, 0)]
    return [np.vstack([left, middle, right, trail])], 4


def small_and_thin(rng: np.random.Generator, n: int) -> tuple[Groups, int]:
    """Two stars share a border point, so one of them ends up with fewer than min_pts points."""
    stars = [(7, 0), *product((0, 14), (-7, 0, 7))]
    return [np.array(stars), np.outer(range(n + 1), (7, 0))], 4


def mixture(rng: np.random.Generator, n: int) -> tuple[Groups, int]:
    (touching, _), _ = exactly_eps(rng, 3)
    [bridged], min_pts = bridges(rng, n)
    (stars, _), _ = small_and_thin(rng, n)
    return [bridged, stars, touching], min_pts


def scene_input(scene: Scene, rng: np.random.Generator, n: int, order: int, eps: float) -> Args:
    """The scene's groups one above another, randomly turned and shifted, and scaled to `eps`."""
    groups, min_pts = scene(rng, n)
    top, placed = 0, []
    for group in filter(len, groups):
        placed.append(group + (0, top - group[:, 1].min()))
        top = placed[-1][:, 1].max() + 3 * EPS
    X = rng.permutation(np.vstack(placed))
    X = X[:, rng.permutation(2)] * rng.choice([-1, 1], 2)
    X = X[np.argsort(order * within(X, EPS).sum(axis=1), kind="stable")]
    return (X + rng.integers(-16, 17, 2)) * eps / EPS, eps, min_pts


def scene_case(points: object, min_pts: int) -> Args:
    """A constructed case in the units of a scene, scaled to eps 1 as the scenes are."""
    return as_case(np.array(points) / EPS, 1.0, min_pts)


# What the scenes draw only now and then. As constructed cases, they count in every course.
WIDE_CLUMP = {"a clump wider than eps / 2": scene_case([(0, -2), (1, 2), (2, 2), (0, 30)], 2)}
WIDE_PAIR = {"a pair more than eps / 2 apart": scene_case([(0, -2), (2, 2), (0, 30)], 2)}
SLANTED_CLUMP = np.array([(7, 0), (10, -2), (11, 0), (12, 1)])
BORDER_ON_A_SLANT = {"differences that partly cancel": scene_case([(0, 0), *SLANTED_CLUMP], 3)}
BRIDGE_ON_A_SLANT = {
    "differences that partly cancel": scene_case([*-SLANTED_CLUMP, (0, 0), *SLANTED_CLUMP], 4)
}


def behaviour(
    name: str,
    scene: Scene,
    sizes_and_orders: tuple[tuple[int, int], ...] = SIZES_AND_ORDERS,
    eps: float = 1.0,
    cases: Mapping[str, Args] | None = None,
) -> Behaviour:
    """A behaviour worth one point, which draws the scene once for each size and order of rows."""

    def draw(rng: np.random.Generator, size_and_order: tuple[int, int]) -> Args:
        return scene_input(scene, rng, *size_and_order, eps)

    return Behaviour(name, 1, draw, sizes_and_orders, cases or {})


def lattice_input(rng: np.random.Generator, shape: tuple[int, int]) -> Args:
    """An X of this shape on a lattice, at any scale. eps is 5 steps of the lattice."""
    X, spacing = lattice_points(rng, *shape)
    return X, 5 * spacing, int(rng.integers(3, 6))


FROM_MIN_PTS_1 = ((1, SHUFFLED), (2, SPARSE_FIRST), *SIZES_AND_ORDERS)
ANY_DATA = Behaviour(
    "a mixture, with any eps and columns",
    1,
    lambda rng, size_order_and_eps: scene_input(mixture, rng, *size_order_and_eps),
    sizes=((3, DENSE_FIRST, 4.0), (4, SHUFFLED, 0.25), (5, SPARSE_FIRST, 4.0)),
    cases=ALL_CASES,
    drawn_cases=[
        DrawnCase("1 to 3 columns", lattice_input, list(zip(range(15, 21), cycle([1, 2, 3]))))
    ],
)


def small(rng: np.random.Generator) -> Args:
    X, unit = small_grid_points(rng), float(rng.choice([0.5, 2]))
    min_pts = min(len(X), int(rng.choice([1, 2, 3, 3, 4, 4, 5])))
    return X * unit, float(rng.choice([1, 1, 1.5, 2])) * unit, min_pts


def has_enough_points(X: np.ndarray, eps: float, min_pts: int, *rest: Any) -> bool:
    """The tasks promise that min_pts is at most the number of rows."""
    return len(X) >= min_pts
