"""Is a list of splits valid? 2-means may end at any local optimum, so the splits are replayed."""

from typing import Any

import numpy as np

from grader.assignments.divisive.splinters import as_rows
from grader.judge.sketch import Sketch, points_sketch
from grader.judge.values import TOLERANCE

# Coordinates are whole numbers. A run that stops when its centres move by less than half of this
# leaves no point farther than this on the wrong side.
SETTLED = 0.05

Halves = tuple[list[int], list[int]]


def sse(X: np.ndarray) -> float:
    return float(((X - X.sum(axis=0) / len(X)) ** 2).sum())


def as_halves(value: Any, n: int) -> Halves | None:
    """Two lists of row numbers, neither empty, that share none; or None."""
    if not isinstance(value, list) or len(value) != 2:
        return None
    left, right = (as_rows(half, n) for half in value)
    return (sorted(left), sorted(right)) if left and right and not left & right else None


def ordinal(count: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(count % 10, "th")
    return f"{count}{'th' if 11 <= count % 100 <= 13 else ending}"


def first_fault(value: Any, X: np.ndarray, k: int) -> str | None:
    """The first thing wrong with the splits, or None."""
    if not isinstance(value, list) or len(value) != k - 1:
        return f"For k = {k} the result should be a list of {k - 1} × (left rows, right rows)."
    clusters = {tuple(range(len(X))): sse(X)}
    for step, split in enumerate(value, start=1):
        halves, yours = as_halves(split, len(X)), f"Your {ordinal(step)} split"
        if halves is None:
            return (
                f"{yours} should be two lists of row numbers from 0 to {len(X) - 1}, with "
                "neither list empty and no number twice."
            )
        whole, worst = tuple(sorted(sum(halves, []))), max(clusters, key=clusters.__getitem__)
        divides = f"{yours} divides {list(whole)}"
        if whole not in clusters:
            return f"{divides}, but the clusters by then are {sorted(map(list, clusters))}."
        if clusters[whole] < clusters[worst] * (1 - 10 * TOLERANCE):
            return (
                f"{divides}, whose SSE is {clusters[whole]:.6g}, but {list(worst)} has an SSE of "
                f"{clusters[worst]:.6g}."
            )
        if unsettled := _unsettled(X, halves):
            return f"{divides} into {halves[0]} and {halves[1]}. {unsettled}"
        del clusters[whole]
        clusters |= {tuple(half): sse(X[half]) for half in halves}
    return None


def _unsettled(X: np.ndarray, halves: Halves) -> str | None:
    """Why another round of 2-means would change the halves, if it would."""
    apart = [np.sqrt(((X - X[half].sum(axis=0) / len(half)) ** 2).sum(axis=1)) for half in halves]
    for half, own, other in zip(halves, apart, apart[::-1], strict=True):
        for point in half:
            if own[point] > other[point] + SETTLED:
                return (
                    f"Point {point} is {own[point]:.4g} from its own half's mean and only "
                    f"{other[point]:.4g} from the other's, so 2-means would not stop here."
                )
    return None


def picture(value: Any, X: np.ndarray, k: int) -> Sketch | None:
    """The clusters that the splits leave."""
    splits = [as_halves(split, len(X)) for split in value] if isinstance(value, list) else []
    labels = np.zeros(len(X), dtype=int)
    for step, halves in enumerate(filter(None, splits)):
        labels[halves[0]], labels[halves[1]] = 2 * step + 1, 2 * step + 2
    return points_sketch(X, labels) if labels.any() else None
