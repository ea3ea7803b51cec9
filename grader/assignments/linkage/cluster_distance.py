"""Exercise: the distance between two clusters, from the definitions."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np
from scipy.spatial.distance import cdist

from grader.assignments import sections
from grader.assignments.common.slips import (
    Slips,
    SlipsOf,
    catalogue,
    is_result_of,
    under_some_methods,
)
from grader.assignments.linkage import mistakes
from grader.assignments.linkage.inputs import (
    MEASURES,
    any_method,
    coarse_distances,
    distinct_distances,
    far_apart,
    for_each_method,
    on_a_line,
    without,
)
from grader.assignments.linkage.mix_ups import MIX_UPS, method_used
from grader.assignments.linkage.pictures import block_sketch
from grader.judge.exercise import Args, CodeExercise
from grader.judge.values import mismatch

Rows = list[int]


def cluster_distance(D: np.ndarray, a: list[int], b: list[int], method: str) -> float:
    """The distance between the cluster with points a and the cluster with points b."""
    # BEGIN SOLUTION
    crossing = [D[i, j] for i in a for j in b]
    if method == "single":
        return min(crossing)
    if method == "complete":
        return max(crossing)
    return sum(crossing) / len(crossing)
    # END SOLUTION


def reference(D: np.ndarray, a: Rows, b: Rows, method: str) -> float:
    return MEASURES[method](D[np.ix_(a, b)])


def two_clusters(method: str, rng: np.random.Generator, n: int) -> Args:
    """Two clusters of scattered rows. From five points up, one row is in neither."""
    rows = rng.permutation(n)[: n - (n >= 5)].tolist()
    split = rng.integers(1, len(rows)) if n < 6 else rng.integers(2, len(rows) - 1)
    return distinct_distances(rng, n), rows[:split], rows[split:], method


def small_clusters(rng: np.random.Generator) -> Args:
    """D, a and b for up to six points on a tiny grid."""
    n = int(rng.integers(2, 7))
    rows = rng.permutation(n)[: rng.integers(2, n + 1)].tolist()
    split = rng.integers(1, len(rows))
    return coarse_distances(rng, n), rows[:split], rows[split:]


def smaller(D: np.ndarray, a: Rows, b: Rows, *rest: str) -> Iterator[Args]:
    for point in range(len(D)):
        left, right = ([row - (row > point) for row in rows if row != point] for rows in (a, b))
        if left and right:
            yield without(D, point), left, right, *rest


CASES = {
    "a pair across at distance 0": (on_a_line(0, 3, 3, 8, 10), [0, 1], [2, 3, 4]),
    "equal distances across": (on_a_line(0, 2, 4, 6, 13), [1, 3], [0, 2, 4]),
    "the first cluster's rows come last": (on_a_line(0, 1, 5, 7, 12), [4, 3], [1, 0, 2]),
    "wide clusters that interleave": (on_a_line(0, 9, 20, 11), [0, 2], [1, 3]),
    "large distances": (far_apart(), [0, 1], [2, 3]),
    "small distances": (on_a_line(0, 1, 5, 7) / 1024, [0, 1], [2, 3]),
}

SLIPS: SlipsOf = {
    **MIX_UPS,
    mistakes.PAIRS_BY_POSITION: ["zipped", "indexed by two lists"],
    mistakes.POSITIONS_FOR_ROWS: ["positions"],
    mistakes.PAIRS_MISSED: [
        "lower row first",
        "higher row first",
        "later positions",
        "same or later positions",
        "first of a",
        "last of a",
        "last of b",
        "first pair",
        "last pair",
    ],
    mistakes.PAIRS_NOT_ACROSS: ["pairs of the union", "block of the union", "whole rows"],
    mistakes.ZEROS_SKIPPED: ["zeros skipped"],
    mistakes.REPEATS_DROPPED: ["repeats dropped"],
    mistakes.MATRIX_AS_POINTS: ["matrix as points"],
    mistakes.DIVIDED_BY_POINTS: ["by points"],
    mistakes.WRONG_DIVISOR: ["by nothing", "by a", "by b", "by 2", "by a, times b", "by a, plus b"],
    mistakes.MIDDLE_FOR_MEAN: ["median", "midrange"],
    mistakes.MINIMUM_FROM_ZERO: ["minimum from 0"],
    mistakes.SQUARED: ["squared"],
}
COMMON = [mistakes.COMPLETE_WITH_MIN, mistakes.DIVIDED_BY_POINTS, mistakes.ZEROS_SKIPPED]


def distances_seen(slips: Slips, D: np.ndarray, a: Rows, b: Rows) -> np.ndarray:
    """The distances that code with these slips takes for those from a to b."""
    if "positions" in slips:
        a, b = list(range(len(a))), list(range(len(b)))
    pairings = {
        "zipped": zip(a, b, strict=False),
        "lower row first": ((i, j) for i, j in product(a, b) if i < j),
        "higher row first": ((i, j) for i, j in product(a, b) if i > j),
        "later positions": ((i, j) for place, i in enumerate(a) for j in b[place + 1 :]),
        "same or later positions": ((i, j) for place, i in enumerate(a) for j in b[place:]),
        "first of a": product(a[:1], b),
        "last of a": product(a[-1:], b),
        "last of b": product(a, b[-1:]),
        "first pair": product(a[:1], b[:1]),
        "last pair": product(a[-1:], b[-1:]),
        "pairs of the union": combinations(a + b, 2),
        "block of the union": product(a + b, repeat=2),
        "whole rows": product(a, range(len(D))),
    }
    pairs = next((pairings[slip] for slip in pairings if slip in slips), product(a, b))
    seen = D[a, b] if "indexed by two lists" in slips else np.array([D[pair] for pair in pairs])
    return kept(seen, slips)


def kept(distances: np.ndarray, slips: Slips) -> np.ndarray:
    if "repeats dropped" in slips:
        distances = np.unique(distances)
    return distances[distances > 0] if "zeros skipped" in slips else distances


def wrong_distance(slips: Slips, D: np.ndarray, a: Rows, b: Rows, method: str) -> float:
    if "matrix as points" in slips:
        D = cdist(D, D)
    seen = distances_seen(slips, D**2 if "squared" in slips else D, a, b)
    method = method_used(slips, method)
    if not len(seen):
        return np.nan
    if method == "single":
        return 0 if "minimum from 0" in slips else seen.min()
    if method == "complete":
        return seen.max()
    if "median" in slips:
        return float(np.median(seen))
    total = seen.sum()
    averages = {
        "midrange": (seen.min() + seen.max()) / 2,
        "by points": total / (len(a) + len(b)),
        "by nothing": total,
        "by a": total / len(a),
        "by b": total / len(b),
        "by 2": total / 2,
        "by a, times b": total / len(a) * len(b),
        "by a, plus b": total / len(a) + len(b),
        "by all pairs": total / (len(a) * len(b)),
    }
    return next((averages[slip] for slip in averages if slip in slips), total / len(seen))


is_wrong_distance = under_some_methods(is_result_of(wrong_distance), frozenset({"zeros skipped"}))


def could_give(slips: Slips, *result_and_args: object) -> bool:
    """Code that sees the wrong pairs may divide by their number or by the right one."""
    choices = slips, slips | {"by all pairs"}
    return any(is_wrong_distance(choice, *result_and_args) for choice in choices)


EXERCISE = CodeExercise(
    solution=cluster_distance,
    task="""\
`D` is a square array of distances between points, some of which may be 0. `a` and `b` are
lists of row numbers, in any order; neither is empty and they share no row. `method` is
`"single"`, `"complete"` or `"average"`. Return one number: the distance between the two
clusters under that linkage.""",
    tests="""\
line = np.array([[0.0, 5.0, 9.0], [5.0, 0.0, 4.0], [9.0, 4.0, 0.0]])
assert np.isclose(cluster_distance(line, [0], [1, 2], "single"), 5), "the smaller of 5 and 9"
assert np.isclose(cluster_distance(line, [0], [1, 2], "complete"), 9), "the larger of 5 and 9"
assert np.isclose(cluster_distance(line, [0], [1, 2], "average"), 7), "the mean of 5 and 9"
for linkage_name, wanted in [("single", 1), ("complete", 8), ("average", 4.5)]:
    result = cluster_distance(
        np.array([[0.0, 2, 3, 8], [2, 0, 1, 6], [3, 1, 0, 5], [8, 6, 5, 0]]),
        [2, 3],
        [0, 1],
        linkage_name,
    )
    assert np.isclose(result, wanted), (
        f"The four pairs are 3, 1, 8 and 6 apart, so {linkage_name} linkage is {wanted}, not "
        f"{result}. Use the argument D, and pair every row of a with every row of b"
    )""",
    section=sections.THREE_LINKAGES,
    behaviours=for_each_method("{} linkage", 1, two_clusters, CASES),
    fault=lambda value, *args: mismatch(value, reference(*args)),
    picture=block_sketch,
    smaller=smaller,
    small=lambda rng: (*small_clusters(rng), any_method(rng)),
    mistakes=catalogue(SLIPS, could_give, COMMON),
)
