"""Read the labels and row numbers that a student's function returned, and compare partitions."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from grader.judge.values import as_numbers
from lecture_lib import NOISE
from lecture_lib.core.arrays import Bools, Floats, Ints


def as_labels(value: Any, n: int) -> list[int] | None:
    """n labels of any kind, renumbered from 0 in order of first appearance, or None."""
    if not isinstance(value, list) or len(value) != n:
        return None
    if not all(isinstance(label, int | float | str) and label == label for label in value):
        return None
    number: dict[object, int] = {}
    return [number.setdefault(label, len(number)) for label in value]


def whole_numbers(value: Any, n: int) -> Floats | None:
    """The value as an array, or None unless it is n whole numbers."""
    numbers = as_numbers(value, (n,))
    if numbers is None or not (np.isfinite(numbers) & (numbers == np.floor(numbers))).all():
        return None
    return numbers


def as_mask(value: Any, n: int) -> Bools | None:
    """Which of n rows the value lists, if it lists rows and none twice."""
    rows = whole_numbers(value, len(value)) if isinstance(value, list) else None
    if rows is None:
        return None
    mask = (np.arange(n)[:, None] == rows).any(axis=1)
    return mask if mask.sum() == len(rows) else None


def same_partition(a: Sequence[Any], b: Sequence[Any]) -> bool:
    """Do two lists of labels make the same clusters, however those are numbered?"""
    return len(set(a)) == len(set(b)) == len(set(zip(a, b, strict=True)))


def same_clusters_and_noise(a: np.ndarray, b: np.ndarray) -> bool:
    """As `same_partition`, for arrays in which the label -1 must mark the same points."""
    return same_partition(a.tolist(), b.tolist()) and bool(((a == NOISE) == (b == NOISE)).all())


def connected_components(adjacent: Bools) -> Ints:
    """For each point, the lowest point of its component. `adjacent` is a symmetric (n, n) mask."""
    linked = adjacent | np.eye(len(adjacent), dtype=bool)
    lowest = linked.argmax(axis=1)
    while True:
        order = lowest.argsort()
        among_neighbours = lowest[order[linked[:, order].argmax(axis=1)]]
        if (among_neighbours == lowest).all():
            return lowest
        lowest = among_neighbours[among_neighbours]


def components_of_edges(edges: Iterable[Sequence[float]], n: int) -> list[int]:
    """As `connected_components`, for n points and rows that begin with an edge's two ends."""
    lowest = list(range(n))
    for a, b, *_ in edges:
        low, high = sorted((lowest[int(a)], lowest[int(b)]))
        lowest = [low if piece == high else piece for piece in lowest]
    return lowest
