"""Is a list of pushes and merges a valid chain? The student's own starts and ties are replayed."""

from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

import lecture_lib as ll
from grader.judge.values import TOLERANCE, shown

FORMS = '("push", c) or ("merge", a, b, height)'


class Fault(NamedTuple):
    step: int
    why: str


def numbers_in(step: Any) -> list[float] | None:
    """[c] for a push, [a, b, height] for a merge, and None for anything else."""
    match step:
        case ["push", _] | ["merge", _, _, _] if all(map(_is_number, step[1:])):
            return list(map(float, step[1:]))
    return None


def _is_number(value: Any) -> bool:
    return isinstance(value, float) or (type(value) is int and abs(value) < 2**63)


class Run:
    """The clusters in play, each under its lowest row number, and the chain."""

    def __init__(self, X: np.ndarray, method: str) -> None:
        self.linkage = ll.LINKAGES[method]
        self.matrix = self.linkage.proximities(cdist(X, X))
        self.sizes, self.live = np.ones(len(X)), list(range(len(X)))
        self.chain: list[int] = []
        self.slack = TOLERANCE * max(1.0, self.linkage.heights(self.matrix).max())

    def push(self, c: float) -> str | None:
        pushes = f"pushes {c:g}"
        if c not in self.live:
            return f"{pushes}, but the clusters in play, by their lowest rows, are {self.live}."
        if c in self.chain:
            return f"{pushes}, which is already in the chain {self.chain}."
        if self.chain and (nearer := self._nearer_than(int(c))):
            return f"{pushes} onto the chain {self.chain}, but {nearer}."
        self.chain.append(int(c))
        return None

    def merge(self, first: float, second: float, height: float) -> str | None:
        merges = f"merges {first:g} and {second:g}"
        if sorted([first, second]) != sorted(self.chain[-2:]):
            return f"{merges}, which are not the last two in the chain {self.chain}."
        if nearer := self._nearer_than(self.chain[-2]):
            return f"{merges}, but {nearer}."
        a, b = sorted(self.chain[-2:])
        due = self.linkage.heights(self.matrix[a])[b]
        if not abs(height - due) <= max(self.slack, TOLERANCE * due):
            return f"{merges} at height {shown(height)}, but their height is {shown(due)}."
        M, sizes = self.matrix, self.sizes
        M[a] = M[:, a] = self.linkage.update(M[a], M[b], M[a, b], sizes[a], sizes[b], sizes)
        self.sizes[a] += self.sizes[b]
        self.live.remove(b)
        del self.chain[-2:]
        return None

    def _nearer_than(self, chosen: int) -> str | None:
        """What the last cluster should have chosen. None deeper in the chain can be nearer."""
        last = self.chain[-1]
        heights = self.linkage.heights(self.matrix[last])
        others = [c for c in self.live if c != last and c not in self.chain[:-2]]
        best = min(others, key=heights.__getitem__)
        if heights[chosen] <= heights[best] + self.slack:
            return None
        return (
            f"the nearest to {last} is {best}, at height {shown(heights[best])}, "
            f"and not {chosen}, at {shown(heights[chosen])}"
        )


def replay(value: Any, X: np.ndarray, method: str) -> Fault | None:
    """The first wrong step, if any."""
    if not isinstance(value, list):
        return Fault(0, f"The result should be a list of steps, each {FORMS}.")
    run = Run(X, method)
    for place, step in enumerate(value):
        numbers = numbers_in(step)
        if numbers is None:
            why: str | None = f"is {shown(step)}, but a step is {FORMS}."
        elif len(run.live) == 1:
            why = "comes after the last merge, when only one cluster is left."
        elif len(numbers) == 1:
            why = run.push(*numbers)
        else:
            why = run.merge(*numbers)
        if why:
            return Fault(place, f"result[{place}] {why}")
    if len(run.live) > 1:
        return Fault(len(value), f"The steps end while the clusters {run.live} are still in play.")
    return None
