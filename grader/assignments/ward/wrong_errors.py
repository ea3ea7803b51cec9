"""The SSE and Ward's cost as they are with slips made."""

from typing import Any

import numpy as np

from grader.assignments.common.catalogue import Made
from grader.assignments.ward import mistakes
from grader.judge.marks import Mistake

SHARED_SLIPS: dict[Mistake, list[str]] = {
    mistakes.MEAN_NOT_SUM: ["by points", "by entries", "by columns"],
    mistakes.ERRORS_UNSQUARED: ["lengths", "absolute values"],
    mistakes.ONE_MEAN: ["one mean"],
    mistakes.MEAN_OF_EACH_POINT: ["mean of each point, as a row"],
    mistakes.WRONG_CENTRE: ["median", "sum", "first point"],
    mistakes.SQUARED_AFTER_ADDING: ["differences added", "absolute values added", "lengths added"],
    mistakes.NOT_ADDED_UP: ["each column", "each point"],
    mistakes.COORDINATES_MISSED: ["first two columns", "columns 0 and 1", "first column"],
    mistakes.DUPLICATES_DROPPED: ["duplicates dropped"],
    mistakes.PAIRS_FOR_CENTROID: ["all pairs", "each pair once"],
    mistakes.ROOT_OF_TOTAL: ["root of the total"],
}
# The slips added here would make ΔSSE 0 or undefined, which tells nothing about the code.
SSE_SLIPS: dict[Mistake, list[str]] = {
    **SHARED_SLIPS,
    mistakes.MEAN_NOT_SUM: [*SHARED_SLIPS[mistakes.MEAN_NOT_SUM], "by one less"],
    mistakes.MEAN_OF_EACH_POINT: ["mean of each point", "mean of each point, as a row"],
    mistakes.WRONG_CENTRE: [*SHARED_SLIPS[mistakes.WRONG_CENTRE], "origin"],
    mistakes.SAMPLE_VARIANCE: ["sample variance"],
}
INCREMENT_SLIPS: dict[Mistake, list[str]] = {
    **SHARED_SLIPS,
    mistakes.PAIRS_FOR_CENTROID: [*SHARED_SLIPS[mistakes.PAIRS_FOR_CENTROID], "average linkage"],
    mistakes.NO_SIZE_FACTOR: ["no factor", "factor of a half"],
    mistakes.WRONG_SIZE_FACTOR: [
        "inverted",
        "product",
        "sum of sizes",
        "no brackets",
        "no brackets at all",
        "factor squared",
        "squared denominator",
        "entries counted",
        "columns counted",
        "one size",
    ],
    mistakes.WRONG_UNION: ["arrays added", "arrays flattened"],
    mistakes.UNION: ["nothing subtracted"],
    mistakes.WRONGLY_SUBTRACTED: ["reversed", "only A", "only B", "B added", "both added"],
    mistakes.COST_OR_HEIGHT: ["height", "doubled", "root of the cost"],
}
COMMON = [
    mistakes.ERRORS_UNSQUARED,
    mistakes.ONE_MEAN,
    mistakes.MEAN_NOT_SUM,
    mistakes.NO_SIZE_FACTOR,
]


def points_seen(slips: Made, X: np.ndarray) -> np.ndarray:
    if "duplicates dropped" in slips:
        X = np.unique(X, axis=0)
    if "first two columns" in slips:
        X = X[:, :2]
    if "columns 0 and 1" in slips:
        X = X[:, [0, 1]]
    return X[:, :1] if "first column" in slips else X


def centre(slips: Made, X: np.ndarray) -> np.ndarray:
    if "one mean" in slips:
        return X.mean(keepdims=True)
    if "mean of each point" in slips:
        return X.mean(axis=1, keepdims=True)
    if "mean of each point, as a row" in slips:
        return X.mean(axis=1)
    if "median" in slips:
        return np.median(X, axis=0)
    if "sum" in slips:
        return X.sum(axis=0)
    if "origin" in slips:
        return 0 * X[0]
    return X[0] if "first point" in slips else X.mean(axis=0)


def sum_of_squares(slips: Made, differences: np.ndarray) -> Any:
    """Of an array with one row for each difference between two points."""
    squares = differences**2
    if "lengths" in slips:
        return np.sqrt(squares.sum(axis=1)).sum()
    if "absolute values" in slips:
        squares = np.abs(differences)
    if "differences added" in slips:
        squares = differences.sum(axis=1) ** 2
    if "absolute values added" in slips:
        squares = np.abs(differences).sum(axis=1) ** 2
    if "lengths added" in slips:
        return np.sqrt(squares.sum(axis=-1)).sum() ** 2
    if "each point" in slips:
        return squares.sum(axis=-1)
    return squares.sum(axis=0) if "each column" in slips else squares.sum()


def differences_of_pairs(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return (A[:, np.newaxis] - B).reshape(-1, A.shape[1])


def wrong_sse(slips: Made, X: np.ndarray) -> Any:
    X = points_seen(slips, X)
    n, columns = X.shape
    if slips & {"all pairs", "each pair once"}:
        total = sum_of_squares(slips, differences_of_pairs(X, X))
    else:
        total = sum_of_squares(slips, X - centre(slips, X))
    divisors = {
        "by points": n,
        "by entries": n * columns,
        "by one less": n - 1,
        "by columns": columns,
        "each pair once": 2,
        "sample variance": (n - 1) / n,
    }
    for slip in slips & divisors.keys():
        total = total / divisors[slip]
    return np.sqrt(total) if "root of the total" in slips else total


def by_subtraction(slips: Made, A: np.ndarray, B: np.ndarray) -> Any:
    """ΔSSE as the SSE of the union, less those of its parts."""
    both = A + B if "arrays added" in slips else np.concatenate([A, B])
    if "arrays flattened" in slips:
        both = both.reshape(-1, 1)
    union, of_a, of_b = (wrong_sse(slips, X) for X in (both, A, B))
    rises = {
        "nothing subtracted": union,
        "reversed": of_a + of_b - union,
        "only A": union - of_a,
        "only B": union - of_b,
        "B added": union - of_a + of_b,
        "both added": union + of_a + of_b,
    }
    rise = next((rises[slip] for slip in rises if slip in slips), union - of_a - of_b)
    return as_reported(slips, rise)


def by_formula(slips: Made, A: np.ndarray, B: np.ndarray) -> Any:
    """ΔSSE as the size factor times the squared distance between the centroids."""
    A, B = points_seen(slips, A), points_seen(slips, B)
    m, n, columns = len(A), len(B), A.shape[1]
    if "average linkage" in slips:
        return np.linalg.norm(differences_of_pairs(A, B), axis=1).mean()
    if slips & {"all pairs", "each pair once"}:
        gap = sum_of_squares(slips, differences_of_pairs(A, B))
        gap = gap / (m * n) if "each pair once" in slips else gap
    else:
        gap = sum_of_squares(slips, np.atleast_2d(centre(slips, A) - centre(slips, B)))
    if "no brackets at all" in slips:
        return m * n / m + n * gap
    factors = {
        "no factor": 1,
        "factor of a half": 1 / 2,
        "inverted": (m + n) / (m * n),
        "product": m * n,
        "sum of sizes": m + n,
        "no brackets": m * n / m + n,
        "factor squared": (m * n / (m + n)) ** 2,
        "squared denominator": m * n / (m + n) ** 2,
        "entries counted": columns * m * n / (m + n),
        "columns counted": columns / 2,
        "one size": m / (m + n),
    }
    factor = next((factors[slip] for slip in factors if slip in slips), m * n / (m + n))
    return as_reported(slips, factor * gap / (columns if "by columns" in slips else 1))


def as_reported(slips: Made, cost: Any) -> Any:
    if slips & {"height", "doubled"}:
        cost = 2 * cost
    return np.sqrt(cost) if slips & {"height", "root of the cost"} else cost


def wrong_increment(slips: Made, A: np.ndarray, B: np.ndarray) -> Any:
    return by_subtraction(slips, A, B) if "by subtraction" in slips else by_formula(slips, A, B)
