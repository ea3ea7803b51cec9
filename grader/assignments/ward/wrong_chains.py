"""Could a nearest-neighbour chain with these slips have given this list of steps?

The student's steps are taken one by one, with the heights that such a chain would see, so that
any start and any choice among ties is followed.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.assignments.common.caching import memoize
from grader.assignments.common.catalogue import Made
from grader.assignments.common.merges import (
    COMPLETE_WITH_MIN,
    LEFT_IN_PLAY,
    NOT_UPDATED,
    ZEROS_SKIPPED,
)
from grader.assignments.ward import mistakes
from grader.assignments.ward.replay import numbers_in
from grader.assignments.ward.wrong_heights import Heights
from grader.judge.marks import Mistake
from grader.judge.values import TOLERANCE

WARD_SLIPS: dict[Mistake, list[str]] = {
    mistakes.COST_OR_HEIGHT: [
        "cost",
        "root of cost",
        "doubled",
        "distances taken for costs",
        "height of a height",
    ],
    mistakes.ROOT_LEFT_OUT: ["no root", "no root in the update"],
    mistakes.POWER_IN_PART: ["between left plain"],
    mistakes.ONE_MEAN: ["one mean"],
    mistakes.UPDATE_UNSQUARED: ["no power"],
    mistakes.ERRORS_UNSQUARED: ["gap not squared"],
    mistakes.UNION: ["union"],
    mistakes.NO_SIZE_FACTOR: ["centroid", "no factor"],
    mistakes.MIDPOINT: ["midpoint"],
    mistakes.SIZES_OUT_OF_DATE: ["sizes never grow", "sizes grow by 1", "size grown first"],
    mistakes.ALPHAS_SWAPPED: ["alphas swapped"],
    mistakes.WRONG_BETA: ["no beta", "beta flipped"],
}
WARD_ONLY = frozenset().union(*WARD_SLIPS.values())
SLIPS: dict[Mistake, list[str]] = {
    mistakes.CHAIN_RESTARTED: ["restarted"],
    mistakes.NEW_CLUSTER_PUSHED: ["new cluster pushed", "new cluster kept"],
    mistakes.PUSHED_TWICE: ["pushed twice"],
    mistakes.NEVER_TURNS_BACK: ["never turns back"],
    mistakes.MERGED_TOO_EARLY: ["merged at once"],
    mistakes.PUSHES_UNRECORDED: ["start not recorded", "no pushes"],
    mistakes.STEPS_SORTED: ["sorted", "sorted, and ties to the lowest row"],
    mistakes.WRONG_NAMES: ["any member", "new numbers", "positions", "positions, new last"],
    LEFT_IN_PLAY: ["left in play"],
    ZEROS_SKIPPED: ["zeros skipped"],
    NOT_UPDATED: ["not updated", "row only", "column only"],
    COMPLETE_WITH_MIN: ["single for complete"],
    mistakes.OTHER_MEASURE: [
        "mean for complete",
        "complete for ward",
        "ward for complete",
        "complete squared",
        "complete as a cost",
        "complete rooted",
        "complete as a height",
    ],
    **WARD_SLIPS,
}
COMMON = [mistakes.CHAIN_RESTARTED, mistakes.COST_OR_HEIGHT, mistakes.WRONG_NAMES, ZEROS_SKIPPED]
Step = Sequence[float]  # [c] for a push, and [a, b, height] for a merge


class Chain:
    """A run with slips. `names` maps the student's numbers to the clusters' lowest rows."""

    def __init__(self, slips: Made, X: np.ndarray, method: str) -> None:
        self.slips, self.heights = slips, Heights(slips, X, method)
        self.live = list(range(len(X)))
        self.chain: list[int] = []
        self.names: dict[float, int] = {row: row for row in self.live}
        self.slack = TOLERANCE * max(1.0, self.heights.matrix.max())
        self.must_push: int | None = None

    def is_nearest(self, last: int, other: int) -> bool:
        """Could `other` be the nearest neighbour that the code finds for `last`?"""
        candidates = [c for c in self.live if c != last and c not in self.chain[:-2]]
        outside = [c for c in candidates if c not in self.chain]
        if "never turns back" in self.slips and outside:
            candidates = outside
        row = self.heights.matrix[last]
        return other in candidates and row[other] <= row[candidates].min() + self.slack

    def can_push(self, c: int | None) -> bool:
        if c is None or self.must_push is not None:
            return c is not None and c == self.must_push
        if "merged at once" in self.slips and len(self.chain) > 1:
            return False
        return not self.chain or (c not in self.chain and self.is_nearest(self.chain[-1], c))

    def can_merge(self, a: int | None, b: int | None, height: float) -> bool:
        if a is None or b is None or a == b or self.must_push is not None:
            return False
        if "no pushes" in self.slips:
            is_due = self.is_nearest(a, b) and self.is_nearest(b, a)
        else:
            is_due = sorted([a, b]) == sorted(self.chain[-2:]) and (
                "merged at once" in self.slips or self.is_nearest(self.chain[-1], self.chain[-2])
            )
        heights = self.heights.matrix[a, b], self.heights.matrix[b, a]
        return is_due and any(abs(height - h) <= max(self.slack, TOLERANCE * h) for h in heights)

    def can_take(self, step: Step) -> bool:
        if len(step) == 1:
            return "no pushes" not in self.slips and self.can_push(self.names.get(step[0]))
        return self.can_merge(self.names.get(step[0]), self.names.get(step[1]), step[2])

    def take(self, step: Step) -> None:
        if len(step) == 1:
            self.chain.append(self.names[step[0]])
            self.must_push = None
            return
        a, b = sorted([self.names[step[0]], self.names[step[1]]])
        self.heights.merge(a, b)
        self.live.remove(b)
        self._rename(a, b)
        self.chain = [] if "restarted" in self.slips else self.chain[:-2]
        if "new cluster kept" in self.slips:
            self.chain.append(a)
        if "new cluster pushed" in self.slips:
            self.must_push = a

    def _rename(self, a: int, b: int) -> None:
        others = {name: c for name, c in self.names.items() if c not in (a, b)}
        if "any member" in self.slips:
            self.names = {name: a if c == b else c for name, c in self.names.items()}
        elif "new numbers" in self.slips:
            self.names = others | {2 * len(self.heights.matrix) - len(self.live) - 1: a}
        elif "positions" in self.slips:
            self.names = dict(enumerate(self.live))
        elif "positions, new last" in self.slips:
            self.names = dict(enumerate([*others.values(), a]))
        else:
            self.names = others | {a: a}


def could_give(slips: Made, value: Any, X: np.ndarray, method: str) -> bool:
    has_duplicates = len(set(map(tuple, X.tolist()))) < len(X)
    if not has_duplicates:
        slips -= {"zeros skipped"}
    if method == "complete" and "ward for complete" not in slips:
        slips -= WARD_ONLY
    if value is None:  # with either mistake, a chain among duplicates can go round in a circle
        return has_duplicates and not slips.isdisjoint(["zeros skipped", *SLIPS[NOT_UPDATED]])
    if not isinstance(value, list) or len(value) > 6 * len(X):
        return False
    steps = tuple(tuple(numbers_in(step) or ()) for step in value)
    return all(steps) and _could_record(slips, steps, X, method)


@memoize
def _could_record(slips: Made, steps: Sequence[Step], X: np.ndarray, method: str) -> bool:
    with np.errstate(all="ignore"):
        return _follows(Chain(slips, X, method), list(steps))


def _follows(run: Chain, steps: list[Step]) -> bool:
    """Can the run take each step, up to any point after which anything may happen?"""
    while steps and (len(run.live) > 1 or run.must_push is not None):
        if run.slips & {*SLIPS[mistakes.STEPS_SORTED]}:
            _bring_forward(run, steps)
        step = steps.pop(0)
        if "start not recorded" in run.slips and not run.chain:
            run.chain = _unrecorded_start(run, [step, *steps])
        if "pushed twice" in run.slips and _repeats_last_but_one(run, step):
            continue
        if not run.can_take(step):
            return _shows_a_slip(run, step)
        run.take(step)
    return not steps and len(run.live) == 1


def _bring_forward(run: Chain, steps: list[Step]) -> None:
    """Move the step that is due to the front: a merge if one is, and otherwise the next push."""
    merge = next((step for step in steps if len(step) == 3 and run.can_take(step)), None)
    push = next((step for step in steps if len(step) == 1), None)
    if merge and push and "sorted, and ties to the lowest row" in run.slips:
        merge = None if run.can_take(push) and any(push[0] < c for c in run.chain[-2:-1]) else merge
    step = merge or push or steps[0]
    steps.insert(0, steps.pop(steps.index(step)))


def _unrecorded_start(run: Chain, steps: list[Step]) -> list[int]:
    """A chain of the one cluster with which these steps can begin, or an empty chain.

    The start shows in the first merge that takes a cluster which the steps have not pushed.
    """
    pushed: list[float] = []
    for step in steps:
        if len(step) == 1:
            pushed.append(step[0])
        elif unknown := set(step[:2]) - set(pushed[-2:]):
            return [run.names[name] for name in unknown if name in run.names][:1]
        else:
            del pushed[-2:]
    return []


def _repeats_last_but_one(run: Chain, step: Step) -> bool:
    return len(step) == 1 and len(run.chain) > 1 and run.names.get(step[0]) == run.chain[-2]


def _shows_a_slip(run: Chain, step: Step) -> bool:
    """Is this step, which the run cannot take, the sign of one of its slips?"""
    if not run.chain:
        return False
    last = run.chain[-1]
    row = run.heights.matrix[last]
    nearest = np.min(row[[c for c in run.live if c != last]], initial=np.inf)
    if "zeros skipped" in run.slips and nearest == 0:
        return True
    c = step[0]
    if len(step) == 3 or c not in range(len(row)):
        return False
    is_near = row[int(c)] <= nearest + run.slack
    if c not in run.names:
        return "left in play" in run.slips and is_near
    # With wrong heights, a cluster deep in the chain can be the nearest.
    return is_near and c in run.chain[:-2] and row[int(c)] < row[run.chain[-2]] - run.slack
