"""Exercises: a cluster's SSE, and what a merge adds to it."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import starmap
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import Variants, catalogue, is_result_of
from grader.assignments.ward import wrong_errors
from grader.assignments.ward.geometry import scattered
from grader.judge.exercise import Args, Behaviour, CodeExercise
from grader.judge.values import mismatch

SIZES = (3, 1, 2, 4, 6, 9, 20)


def sse(X: np.ndarray) -> float:
    """The sum of squared errors of the cluster whose points are the rows of X."""
    # BEGIN SOLUTION
    errors = X - X.mean(axis=0)
    return np.sum(errors**2)
    # END SOLUTION


def ward_increment(A: np.ndarray, B: np.ndarray) -> float:
    """ΔSSE: how much the total SSE rises when the clusters with points A and B merge."""
    # BEGIN SOLUTION
    gap = A.mean(axis=0) - B.mean(axis=0)
    return np.sum(gap**2) * len(A) * len(B) / (len(A) + len(B))
    # END SOLUTION


def one_cluster(columns: tuple[int, ...], rng: np.random.Generator, n: int) -> Args:
    return (scattered(rng, n, columns[n % len(columns)]),)


def small_clusters(count: int, rng: np.random.Generator) -> Args:
    """Clusters of up to four points on a tiny grid."""
    columns = rng.integers(1, 4)
    return tuple(rng.integers(-1, 3, size=(rng.integers(1, 5), columns)) / 2 for _ in range(count))


def points(*clusters: list[list[float]]) -> Args:
    return tuple(np.array(cluster, dtype=float) for cluster in clusters)


def two_clusters(sizes: Callable[[int], tuple[int, int]], rng: np.random.Generator, n: int) -> Args:
    size_a, size_b = sizes(n)
    X = scattered(rng, size_a + size_b, (2, 1, 2, 4)[n % 4])
    return X[:size_a], X[size_a:]


def smaller(*clusters: np.ndarray) -> Iterator[Args]:
    for place, X in enumerate(clusters):
        for row in range(len(X)) if len(X) > 1 else ():
            yield *clusters[:place], np.delete(X, row, axis=0), *clusters[place + 1 :]


def increment_fault(value: Any, A: np.ndarray, B: np.ndarray) -> str | None:
    why = mismatch(value, ward_increment(A, B))
    parts = "SSE(A) is {0:.8g}, SSE(B) is {1:.8g}, and the SSE of their union is {2:.8g}."
    rise = "So ΔSSE = {2:.8g} − {0:.8g} − {1:.8g} = {3:.8g}."
    numbers = sse(A), sse(B), sse(np.r_[A, B]), ward_increment(A, B)
    return why and f"{why}\n" + f"{parts}\n{rise}".format(*numbers)


SSE = CodeExercise(
    solution=sse,
    task="""\
`X` is an array of floats with n ≥ 1 rows, one per point of a cluster, and d ≥ 1 columns. A point
may be there more than once. Return one number: the sum of the squared distances from the points to
their centroid.""",
    tests="""\
assert np.isclose(sse(np.array([[0.0], [2.0], [7.0]])), 26), "the centroid is 3: 9 + 1 + 16 = 26"
assert np.isclose(sse(np.array([[0.0, 1.0], [6.0, 9.0]])), 50), "both are 5 from (3, 5)"
assert np.isclose(sse(np.array([[3.0, 4.0]])), 0), "a lone point is its own centroid"\
""",
    section=sections.SSE,
    behaviours=(
        Behaviour(
            "points on a line",
            1,
            partial(one_cluster, (1,)),
            SIZES,
            cases={
                "a point that is there twice": points([[0], [0], [6]]),
                "all points in one place": points([[2], [2], [2]]),
                "a centroid that is no whole number": points([[0], [1], [1]]),
            },
        ),
        Behaviour(
            "2 to 5 coordinates",
            1,
            partial(one_cluster, (2, 5, 3)),
            SIZES,
            cases={
                "a point that is there twice": points([[0, 1], [3, 7], [0, 1]]),
                "as many coordinates as points": points([[0, 1, 5], [2, 4, 9], [7, -2, 4]]),
                "errors that cancel within a point": points([[1, -1], [-1, 1]]),
            },
        ),
    ),
    smaller=smaller,
    small=partial(small_clusters, 1),
    mistakes=catalogue(
        is_result_of(wrong_errors.wrong_sse),
        *starmap(Variants, wrong_errors.SSE_SLIPS.items()),
        up_to=1,
        common=wrong_errors.COMMON,
        up_to_with_common=2,
    ),
)
INCREMENT = CodeExercise(
    solution=ward_increment,
    task="""\
`A` and `B` hold the points of two clusters, each as `X` does above, with the same number of
columns. Return one number: Ward's cost ΔSSE of merging them. That is the cost, not the height in
the tree. You may call your `sse`; a fault in it then costs marks here too.""",
    tests="""\
assert np.isclose(ward_increment(np.array([[0.0, 0.0]]), np.array([[3.0, 4.0]])), 12.5), (
    "Two points that are 5 apart cost 1/2 × 25 = 12.5"
)
assert np.isclose(ward_increment(np.array([[0.0], [2.0]]), np.array([[7.0]])), 24), (
    "The SSE rises from 2 + 0 to 26, so the cost is 24"
)""",
    section=sections.WARD,
    behaviours=(
        Behaviour(
            "two lone points",
            1,
            partial(two_clusters, lambda n: (1, 1)),
            cases={
                "in one place": points([[1, 2]], [[1, 2]]),
                "with the same coordinates in another order": points([[1, 4]], [[4, 1]]),
            },
        ),
        Behaviour(
            "a cluster and a lone point",
            1,
            partial(two_clusters, lambda n: (1, n) if n % 2 else (n, 1)),
            cases={
                "the point is the cluster's centroid": points([[0, 0], [4, 2]], [[2, 1]]),
                "the point is in the cluster too": points([[0, 0]], [[0, 0], [6, 3]]),
            },
        ),
        Behaviour(
            "two clusters",
            1,
            partial(two_clusters, lambda n: (n, 2 + n % 5)),
            cases={
                "the same centroid": points([[-1, 0], [1, 0]], [[0, -3], [0, 3]]),
                "repeated points": points([[0], [0], [3]], [[3], [8], [8], [8]]),
                "two square arrays": points([[0, 1], [2, 7]], [[5, 3], [9, 4]]),
            },
        ),
    ),
    fault=increment_fault,
    smaller=smaller,
    small=partial(small_clusters, 2),
    mistakes=catalogue(
        lambda made, way, *rest: is_result_of(wrong_errors.wrong_increment)(made | {way}, *rest),
        *starmap(Variants, wrong_errors.INCREMENT_SLIPS.items()),
        up_to=1,
        common=wrong_errors.COMMON,
        up_to_with_common=2,
        parameters=lambda made: ["by formula", "by subtraction"],
    ),
)
