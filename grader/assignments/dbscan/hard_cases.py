"""Constructed inputs, on which rare faults show. Every distance of exactly eps is exact."""

import numpy as np

from grader.judge.exercise import Args

ARMS = np.array([(1, 0), (-1, 0), (0, 1)])
JUST_OVER_ONE = 1 + 2.0**-11


def on_a_line(places: object, eps: float, min_pts: int) -> Args:
    return np.array(places, dtype=float)[:, None], eps, min_pts


def in_space(points: object, eps: float, min_pts: int) -> Args:
    return np.array(points, dtype=float), eps, min_pts


def surrounded_core(place: int) -> Args:
    """The core point (0, 0) shares each of its three border points with another cluster.

    It comes after `place` of those clusters in X. Their core points are nearer to the shared ones.
    """
    stars = [np.outer((7, 9, 9, 4), arm) for arm in ARMS]
    return in_space(np.vstack([*stars[:place], (0, 0), *stars[place:]]), 4.0, 4)


def fork() -> Args:
    """Three strings of core points come from their far ends, and meet in the last row."""
    return in_space([*np.vstack([step * ARMS for step in (3, 2, 1)]), (0, 0)], 1.0, 2)


def scrambled_string(n: int) -> Args:
    """A string of core points, whose rows keep jumping forwards and backwards along it."""
    return on_a_line(np.arange(n) * 17 % n, 1.0, 2)


def many_clusters() -> Args:
    """61 rows: five strings and three small clusters.

    Each string has a core point in the first rows and one in the last. The rest are shuffled,
    but those of the longest string stay in order.
    """
    groups = [*map(np.arange, (7, 7, 7, 8, 18, 5, 5)), np.array([0, 1, 2, 4])]
    starts = 24 * np.arange(len(groups))
    first, last = starts[:5] + 2, starts[:5] + 3
    places = np.concatenate([start + group for start, group in zip(starts, groups, strict=True)])
    rest = np.random.default_rng(3).permutation(np.setdiff1d(places, [first, last]))
    rest[rest // 24 == 4] = np.sort(rest[rest // 24 == 4])
    return in_space(np.outer(np.r_[first, rest, last], (0.375, 0)), 1.0, 4)


WITHOUT_BORDERS = {
    "one point": in_space([(3, 4)], 1.0, 1),
    "equal rows only": in_space([(2, 2)] * 4, 0.5, 4),
    "every point a cluster by itself": on_a_line(np.arange(13) * 3, 2.0, 1),
    "a gap just over eps": on_a_line(np.r_[-5:1, JUST_OVER_ONE + np.arange(6)], 1.0, 2),
    "steps of exactly eps, on a slant": in_space([(0, 0), (3, 4), (7, 7), (11, 11)], 5.0, 2),
    "only the middle pair is exactly eps apart": on_a_line([0, 3, 10, 14, 20, 23], 4.0, 2),
    "a string in order": on_a_line(range(9), 1.0, 2),
    "a string from both ends": on_a_line([0, 6, 1, 5, 2, 4, 3], 1.0, 2),
    "a long string in no order": scrambled_string(40),
    "three strings that meet last": fork(),
    "a crowd": in_space([(x, y) for x in range(4) for y in range(4)], 5.0, 16),
}
WITH_BORDERS = {
    **{f"a core point that may lose all its border, {p}": surrounded_core(p) for p in (0, 1, 3)},
    "border points first and last, around one core point": on_a_line([0, 2, 4], 2.0, 3),
    "the first row is the only core point": on_a_line([2, 0, 4, 7], 2.0, 3),
    "border points at both ends of a string": on_a_line([2, 3, 4, 5, 1, 6, 0], 1.0, 3),
    "a border point that is nearest to noise": on_a_line([0, 1, 2, 3, 7, 8, 20], 4.0, 4),
    "noise beyond a border point, in order": on_a_line([0, 0, 1, 2, 4, 6, 8], 2.0, 4),
    "a shared border point comes first": on_a_line([4, 2, 1, 0, 6, 7, 8], 2.0, 4),
    "a shared border point comes last": on_a_line([2, 1, 0, 6, 7, 8, 4], 2.0, 4),
    "two border points side by side": on_a_line([0, 1, 2, 4, 6, 8, 9, 10], 2.0, 4),
    "an earlier core neighbour between two others": on_a_line([-3, 8, 7, 6, 4, 0, -2], 4.0, 5),
    "a later core neighbour between two others": on_a_line([-2, 0, 4, 6, 7, 8, -3], 4.0, 5),
    "a core point that needs another cluster's border point": in_space(
        [*((x, 0) for x in (-7, -9, -9, -4, 0, 4, 7, 8, 8)), (0, 4)], 4.0, 4
    ),
    "a string from both ends, with border points": on_a_line([1, 7, 2, 6, 3, 5, 4, 0, 8], 1.0, 3),
    "only the first core point has just min_pts": on_a_line([1, 0, 2, 3, 3, 4], 1.0, 3),
    "only a later core point has just min_pts": on_a_line([1, 0, 0, 2, 3, 7, 8, 9], 1.0, 3),
    "two noise points beyond a border point": on_a_line([0, 0, 0, 1, 2, 4, 6, 8, 10], 2.0, 5),
    "many clusters, in no order": many_clusters(),
    "equal border points": on_a_line([4, 0, 0, 0, 1, 2, 4], 2.0, 4),
}
ON_A_SLANT = {
    "one step of exactly eps, and one that is longer": in_space([(0, 0), (3, -4), (7, -8)], 5.0, 2),
}
LONG_STRINGS = {
    "a scrambled string, clear of eps": (scrambled_string(25)[0] * (3, 0), 4.0, 2),
    "two strings, one above and left of the other": in_space(
        [(x + shift, -shift) for shift in (0, 20) for x in range(0, 15, 3)], 4.0, 2
    ),
}
MANY_COLUMNS = {
    "points that differ in the fifth column": in_space(np.outer((0, 1, 2, 6), np.eye(5)[4]), 1.0, 3)
}
ALL = WITHOUT_BORDERS | WITH_BORDERS | MANY_COLUMNS
