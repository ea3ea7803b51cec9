"""The pencil problem on DIANA."""

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.common.pencil import LETTERS, letters_of
from grader.assignments.divisive import mistakes
from grader.assignments.divisive.splinters import Group, after_one_look, run
from grader.judge.pencil import Answers, Instance, PencilProblem
from grader.judge.typed import letters, number

N, CANDIDATES = 6, 60
CLEAR = 0.5  # no choice hangs on less than this


def clear_cut(rng: np.random.Generator) -> np.ndarray | None:
    """City-block distances on which three points leave, the last after first preferring to stay.

    Few matrices will do, so many are run side by side.
    """
    X = rng.integers(10, size=(CANDIDATES, N, 2))
    D = np.abs(X[:, :, None] - X[:, None]).sum(axis=3)
    good = np.count_nonzero(D, axis=(1, 2)) == N * (N - 1)
    gone, every = np.zeros((CANDIDATES, N), dtype=bool), np.arange(CANDIDATES)
    for moved in range(4):
        to_group = (D * gone[:, None]).sum(axis=2)
        gains = (D.sum(axis=2) - to_group) / (N - moved - 1) - to_group / max(moved, 1)
        gains[gone] = -np.inf
        second, best = np.sort(gains)[:, -2:].T
        good &= best <= -CLEAR if moved == 3 else best - np.maximum(second, 0) >= CLEAR
        good &= second < 0 if moved == 1 else True
        gone[every, gains.argmax(axis=1)] = True
    return D[good.argmax()].astype(float) if good.any() else None


def diameters(D: np.ndarray, group: Group) -> list[float]:
    """Of the group, and of the rest."""
    halves = list(group), list(set(range(N)) - group)
    return [D[half][:, half].max() for half in halves]


def splinter(rng: np.random.Generator) -> Instance | None:
    D = clear_cut(rng)
    if D is None:
        return None
    data = ll.Distances(D, names=LETTERS[:N])
    steps = ll.splinter_steps(data)
    founder, *followers = (step.moves for step in steps if step.moves is not None)
    group = frozenset([founder, *followers])

    def answers(group: Group) -> Answers:
        height = max(diameters(D, group))
        return {
            "diana_founder": LETTERS[founder],
            "diana_leavers": letters_of(group),
            "diana_next_height": height,
        }

    inside, outside = diameters(D, group)
    return Instance(
        question="Split these six points once, as DIANA does. Which point leaves first? Which\n"
        "points are in the splinter group at the end? At what height does DIANA make\n"
        f"its next split?\n\n{data}",
        key=answers(group),
        working="\n\n".join(map(repr, steps))
        + f"\n\nThe splinter group {letters_of(group)} has diameter {inside:g}, and the rest "
        f"{outside:g}.\nThe next split is at the larger of these, {max(inside, outside):g}.",
        slips={
            mistakes.STOPPED_AFTER_ONE.id: answers(frozenset([founder])),
            mistakes.MEANS_NOT_RENEWED.id: answers(after_one_look(D, founder)),
        },
        data=D,
    )


def after_the_founder(instance: Instance, given: Answers) -> Answers:
    """The group that the student's first point would gather, and the height after their own."""
    D, implied = np.array(instance.data), dict[str, object]()
    founder, group = (
        frozenset(LETTERS[:N].find(name) for name in given.get(blank) or "?")
        for blank in ("diana_founder", "diana_leavers")
    )
    if -1 not in founder and len(gathered := run(D, founder)) > 1:
        implied["diana_leavers"] = letters_of(gathered)
    if -1 not in group and len(group) < N:
        height = max(diameters(D, group))
        # Most guesses at a group leave the largest entry of the matrix inside one half.
        if height < D.max() or given.get("diana_founder") == instance.key["diana_founder"]:
            implied["diana_next_height"] = height
    return implied


SPLINTER = PencilProblem(
    id="splinter",
    title="One of DIANA's splits",
    points=3,
    task="The splinter group includes the first point to leave. The height of a split is the "
    "diameter of the cluster that it splits.",
    blanks={
        "diana_founder": letters(
            'the first to leave, as a letter in quotes, such as "X"',
            1,
            description="the first point to leave",
        ),
        "diana_leavers": letters(
            'the splinter group, as letters in quotes, such as "XYZ"',
            description="the splinter group",
        ),
        "diana_next_height": number(
            "the height of the split after this one", description="the height of the next split"
        ),
    },
    section=sections.DIANA,
    draw=splinter,
    mistakes=(mistakes.STOPPED_AFTER_ONE, mistakes.MEANS_NOT_RENEWED),
    follow=after_the_founder,
)
