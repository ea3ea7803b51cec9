"""Is a splinter group valid? Ties may go either way, so every run that could give it is tried."""

from functools import cache
from typing import Any

import numpy as np

from grader.judge.values import TOLERANCE

Group = frozenset[int]


def as_rows(value: Any, n: int) -> Group | None:
    """One or more different row numbers, or None."""
    if not isinstance(value, list) or any(isinstance(row, bool) for row in value):
        return None
    if not all(isinstance(row, int | float) and row in range(n) for row in value):
        return None
    return frozenset(map(int, value)) if 0 < len(set(value)) == len(value) else None


def differences(D: np.ndarray, group: Group) -> np.ndarray:
    """Each remaining point's mean distance to the rest, less that to the group; else -inf."""
    gone = np.zeros(len(D), dtype=bool)
    gone[list(group)] = True
    others = len(D) - len(group) - 1
    gains = D @ ~gone / max(others, 1) - D @ gone / max(len(group), 1)
    gains[gone | (len(group) == len(D) - 1)] = -np.inf
    return gains


def run(D: np.ndarray, start: Group = frozenset()) -> Group:
    """The group that grows from `start`, when ties go to the lowest row."""
    gains = differences(D, start)
    if start and gains.max() <= TOLERANCE:
        return start
    return run(D, start | {int(gains.argmax())})


def after_one_look(D: np.ndarray, founder: int) -> Group:
    """The founder, and all who prefer it before anyone else has moved."""
    keen = np.flatnonzero(differences(D, frozenset([founder])) > TOLERANCE)
    return frozenset([founder, *keen.tolist()])


def first_fault(value: Any, D: np.ndarray) -> str | None:
    """Where the run that comes nearest to this group parts from it, or None if one gives it."""
    claimed = as_rows(value, len(D))
    if claimed is None:
        return f"The result should be a list of different row numbers, from 0 to {len(D) - 1}."
    slack = TOLERANCE * max(1, D.max())

    @cache
    def parting(group: Group) -> tuple[int, str] | None:
        gains = differences(D, group)
        best, most = int(gains.argmax()), gains.max()
        if group == claimed and most <= slack:
            return None
        so_far = f"Once the group is {sorted(group)},"
        if most < -slack:
            why = "no difference is above 0" if most > -np.inf else "one point is left"
            return len(group), f"{so_far} {why}. But you also moved {sorted(claimed - group)}."
        if group:
            says = f"{so_far} point {best} has the largest difference, {most:.4g}, so it is next."
        else:
            says = f"Point {best} has the largest mean distance, {most:.4g}, so it leaves first."
        found = [(len(group), f"{says} It is not in your group.")]
        for point in claimed.intersection(np.flatnonzero(gains >= most - slack).tolist()):
            if (later := parting(group | {point})) is None:
                return None
            found.append(later)
        return max(found)

    parted = parting(frozenset())
    return parted[1] if parted else None
