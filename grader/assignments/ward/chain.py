"""Exercise: the nearest-neighbour chain, judged by the pushes and merges that it returns."""

from functools import partial
from itertools import starmap
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import Variants, catalogue
from grader.assignments.ward import wrong_chains
from grader.assignments.ward.lance_williams import lance_williams
from grader.assignments.ward.replay import FORMS, numbers_in, replay
from grader.judge.exercise import Args, Behaviour, CodeExercise, Form
from grader.judge.marks import Mistake
from grader.judge.sketch import Sketch

MOST_STEPS_DRAWN = 18
SIZES = (2, 3, 4, 5, 6, 8, 11, 16)


def neighbour_chain(X: np.ndarray, method: str) -> list[tuple]:
    """Every ("push", c) and ("merge", a, b, height) of the nearest-neighbour chain, in order."""
    # BEGIN SOLUTION
    H = np.linalg.norm(X[:, np.newaxis] - X, axis=2)
    sizes = np.ones(len(X), dtype=int)
    waiting = list(range(len(X)))  # in play, and not in the chain
    path: list[int] = []
    steps: list[tuple] = []
    while len(waiting) + len(path) > 1:
        # In a tie `min` takes the first, so the chain turns back.
        choice = min(path[-2:-1] + waiting, key=lambda c: H[path[-1], c] if path else c)
        if choice in waiting:
            waiting.remove(choice)
            path.append(choice)
            steps.append(("push", choice))
            continue
        a, b = sorted([path.pop(), path.pop()])
        steps.append(("merge", a, b, H[a, b]))
        k = waiting + path
        if method == "complete":
            H[a, k] = H[k, a] = np.maximum(H[a, k], H[b, k])
        elif k:
            size_a, size_b = sizes[a], sizes[b]
            row = lance_williams(H[a, k], H[b, k], H[a, b], size_a, size_b, sizes[k], method)
            H[a, k] = H[k, a] = row
        sizes[a] += sizes[b]
        waiting.append(a)
    return steps
    # END SOLUTION


def spread_out(method: str, rng: np.random.Generator, n: int) -> Args:
    """Points anywhere, so that heights hardly ever tie. For n = 8 they are far apart."""
    X = rng.uniform(0, 50_000 if n == 8 else 50, size=(n, (2, 3, 1)[n % 3]))
    return X.round(2), method


def on_a_grid(method: str, rng: np.random.Generator, n: int) -> Args:
    """Points on a small grid, at least two of them in one place."""
    X = rng.integers(4, size=(n, 2)).astype(float)
    X[1] = (X[0] + 1) % 4
    X[-1] = X[0]
    return rng.permutation(X), method


def small(rng: np.random.Generator) -> Args:
    """One in ten has huge distances, so a large number for infinity costs only one point."""
    X = rng.integers(4, size=(rng.integers(2, 7), rng.integers(1, 3))) / 2
    if rng.random() < 0.1:
        X = 1e10 * line(0, 1, 3, 7, 12, 20, 30, 44)
    return X, ("complete", "ward")[rng.integers(2)]


def line(*places: float) -> np.ndarray:
    return np.array(places, dtype=float)[:, np.newaxis]


# Code may start the chain at either end of X, so a case that needs a long chain comes both ways.
CASES = {
    "a long chain from the first row": line(0, 16, 24, 28, 30, 31),
    "a long chain from the last row": line(31, 30, 28, 24, 16, 0),
    "two merged clusters meet": line(0, 21, 1, 9, 24, 11),
    "nearly equal distances": line(0, 1.003, 2.005, 3.006),
}
TIED_CASES = {
    "near ties, but no true one": line(41, 0, 22.5, 4, 36.25, 8.5, 17.25, 60.5),
    "one pair of duplicates, and no tie": line(5, 0, 12, 0),
    "even steps, with no duplicates": line(0, 1, 2, 3, 4),
    "a tie with a lower row than the last but one": line(0, 9, 7, 5),
    "a tie with a higher row than the last but one": line(5, 7, 9, 0),
    "all distances equal": np.eye(4),
    "three points in one place": line(3, 0, 3, 7, 3),
    "all points in one place": np.ones((4, 2)),
}


def behaviour(name: str, points: float, method: str, ties: bool = False) -> Behaviour:
    draw, cases = (on_a_grid, TIED_CASES) if ties else (spread_out, CASES)
    with_method = {why: (X, method) for why, X in cases.items()}
    return Behaviour(name, points, partial(draw, method), SIZES, with_method)


def fault(value: Any, X: np.ndarray, method: str) -> str | None:
    found = replay(value, X, method)
    return found.why if found else None


def picture(value: Any, X: np.ndarray, method: str) -> Sketch | None:
    """The chain after each step, as a column that grows upwards, up to the first wrong step."""
    if not isinstance(value, list):
        return None
    found = replay(value, X, method)
    steps = [numbers_in(step) or [] for step in (value[: found.step + 1] if found else value)]
    if not 0 < len(steps) <= MOST_STEPS_DRAWN or not all(steps):
        return None
    cells = []
    chains: list[list[str]] = [[]]
    for place, numbers in enumerate(steps):
        pushed = [f"{numbers[0]:g}"]
        chains.append(chains[-1] + pushed if len(numbers) == 1 else chains[-1][:-2])
        column = chains[-1] + ["M"] * (len(numbers) > 1)
        is_wrong = found is not None and place == found.step
        cells += [[place, y, c, is_wrong and y == len(column)] for y, c in enumerate(column, 1)]
    axes = {
        "xlim": [-0.6, len(steps) - 0.4],
        "ylim": [0.4, max(map(len, chains)) + 0.6],
        "xticks": list(range(len(steps))),
        "yticks": [],
        "xlabel": "index in the result (M: the two on top merge)",
        "ylabel": "the chain",
    }
    told = "; ".join(" ".join(chain) or "empty" for chain in chains[1:])
    return {"cells": cells, "axes": axes, "alt": f"The chain after each step: {told}."}


def as_flat_steps(value: Any, X: np.ndarray, method: str) -> Any:
    """From steps that are dictionaries, lack their word, pair a and b, or end in a size."""

    def flat(step: Any) -> Any:
        match list(step.values()) if isinstance(step, dict) else step:
            case ["push", c] | [c] | (int() as c):
                return ["push", c]
            case ["merge", [a, b], height] | ["merge", a, b, height] | ["merge", a, b, height, _]:
                return ["merge", a, b, height]
            case [a, b, height]:
                return ["merge", a, b, height]
        return step

    return list(map(flat, value)) if isinstance(value, list) else None


def from_zero(value: Any, X: np.ndarray, method: str) -> Any:
    steps = [numbers_in(step) or [] for step in value] if isinstance(value, list) else [[]]
    if not all(steps):
        return None
    return [
        ["push", step[0] - 1] if len(step) == 1 else ["merge", step[0] - 1, step[1] - 1, step[2]]
        for step in steps
    ]


OTHER_LAYOUT = Mistake(
    "step-in-another-layout",
    "steps in another layout",
    f"Each step must be a flat tuple, just {FORMS}.",
)
FROM_ONE = Mistake(
    "rows-numbered-from-one",
    "rows numbered from 1",
    "Every cluster's number is one too high. The first row of X is row 0.",
)


EXERCISE = CodeExercise(
    solution=neighbour_chain,
    task="""\
`X` holds n ≥ 2 points, one per row, some perhaps in the same place. `method` is `"complete"` or
`"ward"`. Run the nearest-neighbour chain, and return a list of everything that it does, in order.
A cluster goes by its **lowest row number**. Until one cluster is left, take one of these steps:

- If the chain is empty, push any cluster `c` that is in play, and record `("push", c)`.
- If the last cluster's nearest neighbour is the last but one, take both off the chain, merge them,
  and record `("merge", a, b, height)`, with `a` and `b` in either order. Keep the rest of the
  chain, and don't push the new cluster.
- Otherwise push that nearest neighbour, and record `("push", c)`.

Nearest means with the lowest height, and Ward's height is √(2 ΔSSE). Of equally near clusters take
any, but never push one that is already in the chain. The safe choice is the last but one.

So there are 2(n − 1) pushes and n − 1 merges; don't sort them. You may call your functions above.
A fault in one that you call then costs marks here too.""",
    tests="""\
for linkage_name, top in [("complete", 7), ("ward", 48**0.5)]:
    taken = list(neighbour_chain(np.array([[0.0], [5.0], [7.0]]), linkage_name))
    assert sorted(step[0] for step in taken) == ["merge"] * 2 + ["push"] * 4, (
        f"Three points take four pushes and two merges, not {taken}"
    )
    joined = [step for step in taken if step[0] == "merge"]
    assert [sorted(step[1:3]) for step in joined] == [[1, 2], [0, 1]], f"wrong pairs in {joined}"
    assert np.allclose([step[3] for step in joined], [2, top]), f"the heights are 2 and {top}"
for linkage_name, heights in [("complete", [0, 3, 10]), ("ward", [0, 12**0.5, 121.5**0.5])]:
    taken = list(neighbour_chain(np.array([[0.0], [7.0], [10.0], [10.0]]), linkage_name))
    assert len(taken) == 9, (
        f"Four points take six pushes and three merges, not {taken}. Keep the rest of the chain"
    )
    assert np.allclose([step[3] for step in taken if step[0] == "merge"], heights), (
        f"The heights are {heights}, but the steps are {taken}"
    )""",
    section=sections.CHAIN,
    behaviours=(
        behaviour("complete linkage", 2, "complete"),
        behaviour("complete linkage with ties", 1, "complete", ties=True),
        behaviour("Ward's method", 3, "ward"),
        behaviour("Ward's method with ties", 2, "ward", ties=True),
    ),
    fault=fault,
    picture=picture,
    smaller=lambda X, method: ((np.delete(X, p, 0), method) for p in range(len(X)) if len(X) > 2),
    small=small,
    forms=[Form(OTHER_LAYOUT, as_flat_steps), Form(FROM_ONE, from_zero)],
    mistakes=catalogue(
        wrong_chains.could_give,
        *starmap(Variants, wrong_chains.SLIPS.items()),
        up_to=1,
        common=wrong_chains.COMMON,
        up_to_with_common=2,
    ),
)
