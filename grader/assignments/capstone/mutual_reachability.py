"""Exercise: the distances on which HDBSCAN runs single link."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist, squareform

from grader.assignments import sections
from grader.assignments.capstone import mistakes
from grader.assignments.common.catalogue import Made, catalogue, matches_where_defined
from grader.assignments.common.k_dist import (
    K_DIST_OFF_BY_ONE,
    NEAREST_ONLY,
    WRONG_LISTS,
    WRONG_PICKS,
    distinct_points,
    duplicates_behaviour,
    small_k_dist_input,
    smaller_k_dist_inputs,
    wrong_k_dists,
)
from grader.assignments.common.wrong_distances import (
    TWO_COLUMNS,
    WRONG_DISTANCES,
    stops_at_columns,
    wrong_distances,
)
from grader.judge.exercise import Args, Behaviour, CodeExercise, Form
from grader.judge.marks import Mistake
from grader.judge.values import TOLERANCE, as_numbers, matches, mismatch

WRONG_MEASURES = (*WRONG_DISTANCES, TWO_COLUMNS, mistakes.STANDARDISED)
WRONG_FORMULAS = (
    mistakes.ONE_CORE,
    mistakes.CORES_ONLY,
    mistakes.CORES_UNUSED,
    mistakes.SMALLER_CORE,
    mistakes.CORES_ADDED,
)
WRONG_ZEROS = (mistakes.DIAGONAL, mistakes.INFINITE_DIAGONAL, mistakes.ZEROS_KEPT)
HALF_A_MATRIX = Mistake(
    "half-a-matrix",
    "each pair given only once",
    "The task asks for the whole (n, n) array, in which [p, q] and [q, p] are equal.",
)


def mutual_reachability(X: np.ndarray, min_pts: int) -> np.ndarray:
    """The (n, n) mutual reachability distances between the rows of X."""
    # BEGIN SOLUTION
    apart = np.linalg.norm(X[:, None] - X, axis=2)
    needed = np.sort(apart)[:, min_pts - 1]
    largest = np.maximum(np.maximum(apart, needed), needed[:, None])
    return np.where(np.eye(len(X)), 0, largest)
    # END SOLUTION


def parts(X: np.ndarray, min_pts: int) -> tuple[np.ndarray, np.ndarray]:
    """The distances and the core distances."""
    D = cdist(X, X)
    return D, np.sort(D)[:, min_pts - 1]


def spread_out(rng: np.random.Generator, n: int) -> Args:
    """With a min_pts below 3 the result is only the distances."""
    X, _ = distinct_points(rng, n)
    return X, int(rng.integers(3, min(n, 6)))


def fault(value: Any, X: np.ndarray, min_pts: int) -> str | None:
    right, given = mutual_reachability(X, min_pts), as_numbers(value, (len(X), len(X)))
    if given is None or matches(given, right):
        return mismatch(value, right)
    p, q = np.argwhere(~(np.abs(given - right) <= TOLERANCE * max(right.max(), 1)))[0]
    D, core = parts(X, min_pts)
    why = (
        f"Rows {p} and {q} are {D[p, q]:.6g} apart, with core distances {core[p]:.6g} and "
        f"{core[q]:.6g}"
        if p != q
        else "A point is at 0 from itself"
    )
    return f"{why}, so entry [{p}, {q}] is {right[p, q]:.6g}, not {given[p, q]:.6g}."


def measured(made: Made, X: np.ndarray) -> np.ndarray:
    """The distances between the rows that these mistakes give."""
    if mistakes.STANDARDISED in made:
        X = X / np.where(X.std(axis=0) > 0, X.std(axis=0), np.nan)
    return wrong_distances(made, X)


def wrong_formulas(made: Made, D: np.ndarray, core: np.ndarray) -> list[np.ndarray]:
    """The matrix before its diagonal is set, for each way of making these mistakes."""
    larger, lesser = np.maximum.outer(core, core), np.minimum.outer(core, core)
    if mistakes.ONE_CORE in made:  # that of the row or the column, or mirrored from one triangle
        sides = [np.maximum(D, core), np.maximum(D, core[:, None])]
        return [*sides, *(np.triu(side) + np.triu(side, 1).T for side in sides)]
    if mistakes.CORES_UNUSED in made:
        return [D]
    if mistakes.CORES_ONLY in made:
        return [larger]
    if mistakes.SMALLER_CORE in made:
        return [np.maximum(D, lesser), np.minimum(D, lesser), np.minimum(D, larger)]
    if mistakes.CORES_ADDED in made:
        both = larger + lesser
        return [np.maximum(D, both), np.maximum(D, both / 2), D + both, D + larger]
    return [np.maximum(D, larger)]


def could_give(made: Made, value: Any, X: np.ndarray, min_pts: int) -> bool:
    if stops_at_columns(made, value, X):
        return True
    D, is_diagonal = measured(made, X), np.eye(len(X), dtype=bool)
    if mistakes.INFINITE_DIAGONAL in made and value is not None:
        given = as_numbers(value, D.shape)
        if given is None or not np.isposinf(given.diagonal()).all():
            return False
        value = np.where(is_diagonal, 0, given)
    is_zero = (
        D == 0 if mistakes.ZEROS_KEPT in made else is_diagonal & (mistakes.DIAGONAL not in made)
    )
    return any(
        matches_where_defined(value, np.where(is_zero, 0, matrix))
        for core in wrong_k_dists(made, D, min_pts)
        for matrix in wrong_formulas(made, D, core)
    )


def whole_matrix(value: Any, X: np.ndarray, min_pts: int) -> list[list[float]] | None:
    """From a list of the pairs, as pdist gives, or from a matrix with zeros in one triangle."""
    n = len(X)
    if (pairs := as_numbers(value, (n * (n - 1) // 2,))) is not None:
        return squareform(pairs).tolist()
    half = as_numbers(value, (n, n))
    if half is None or (np.tril(half, -1).any() and np.triu(half, 1).any()):
        return None
    return np.maximum(half, half.T).tolist()


EXERCISE = CodeExercise(
    solution=mutual_reachability,
    task="""\
`X` is an array of floats with n ≥ 2 rows, which may repeat, and one or more columns. `min_pts` is a
whole number from 1 to n. Distances are Euclidean; do not standardise `X`.

A point's core distance is the smallest radius whose circle holds at least `min_pts` points, itself
and its duplicates included. Return the (n, n) array whose entry `[p, q]`, for two different rows,
is the largest of their two core distances and the distance between them. The diagonal is 0.""",
    tests="""\
spots = np.array([[0.0], [1.0], [3.0], [8.0]])
by_hand = [[0, 3, 3, 8], [3, 0, 3, 7], [3, 3, 0, 7], [8, 7, 7, 0]]
assert np.allclose(np.array(mutual_reachability(spots, 3), dtype=float), by_hand), (
    "the core distances are 3, 2, 3 and 7, and the diagonal is 0"
)
result = mutual_reachability(np.array([[0.0, 0.0], [0.0, 0.0], [3.0, 4.0]]), 2)
assert np.allclose(np.array(result, dtype=float), [[0, 0, 5], [0, 0, 5], [5, 5, 0]]), (
    "two equal rows are enough for min_pts 2, so their core distances are 0"
)""",
    section=sections.MUTUAL_REACHABILITY,
    behaviours=(
        Behaviour("min_pts 1", 1, lambda rng, n: (distinct_points(rng, n)[0], 1), (3, 4, 6)),
        Behaviour("different points in the plane", 2, spread_out, (4, 5, 6, 7, 12, 20)),
        duplicates_behaviour("duplicates, any min_pts and columns"),
    ),
    fault=fault,
    smaller=smaller_k_dist_inputs,
    small=lambda rng: small_k_dist_input(rng, fewest_rows=2),
    mistakes=catalogue(
        could_give,
        WRONG_MEASURES,
        WRONG_LISTS,
        [pick for pick in WRONG_PICKS if pick is not NEAREST_ONLY],  # see CORES_UNUSED
        WRONG_FORMULAS,
        WRONG_ZEROS,
        common=(K_DIST_OFF_BY_ONE, mistakes.DIAGONAL),
    ),
    forms=[Form(HALF_A_MATRIX, whole_matrix)],
)
