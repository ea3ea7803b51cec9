"""Exercise: core, border and noise."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from grader.assignments import sections
from grader.assignments.common.catalogue import Made, catalogue
from grader.assignments.common.wrong_distances import TWO_COLUMNS, stops_at_columns, wrong_distances
from grader.assignments.dbscan import forms, inputs, mistakes
from grader.assignments.dbscan.legal import near_and_core, pieces
from grader.assignments.dbscan.miscounts import (
    COMMON,
    MISCOUNTS,
    WRONG_RADII,
    cores_found,
    stops_at_min_pts,
)
from grader.assignments.dbscan.neighbourhood import neighbourhood
from grader.assignments.dbscan.pictures import with_circles
from grader.judge.exercise import CodeExercise
from grader.judge.sketch import Sketch
from lecture_lib.core.arrays import Bools

KINDS = ["noise", "core", "border"]
WRONG_BORDERS = (
    mistakes.BORDER_DROPPED,
    mistakes.EARLY_NOISE,
    mistakes.BORDER_OVERWRITTEN,
    mistakes.ANY_NEIGHBOUR,
    mistakes.BORDER_OF_BORDER,
    mistakes.ONE_NEIGHBOUR_DECIDES,
    mistakes.NEVER_NOISE,
    mistakes.CORE_AS_BORDER,
)


def point_kinds(X: np.ndarray, eps: float, min_pts: int) -> list[str]:
    """For each row of X, "core", "border" or "noise"."""
    # BEGIN SOLUTION
    around = [neighbourhood(X, row, eps) for row in range(len(X))]
    cores = {row for row, near in enumerate(around) if len(near) >= min_pts}
    return [
        "core" if row in cores else "border" if cores.intersection(near) else "noise"
        for row, near in enumerate(around)
    ]
    # END SOLUTION


def kinds(near: Bools, core: Bools) -> list[str]:
    return in_words(core, (near & core).any(axis=1))


def in_words(core: Bools, is_reached: ArrayLike) -> list[str]:
    return np.where(core, "core", np.where(is_reached, "border", "noise")).tolist()


def is_readable(value: Any, n: int) -> bool:
    return isinstance(value, list) and len(value) == n and all(kind in KINDS for kind in value)


def fault(value: Any, X: np.ndarray, eps: float, min_pts: int) -> str | None:
    """The core points come first, since the other kinds depend on them."""
    if not is_readable(value, len(X)):
        return f'The result should be {len(X)} strings, each "core", "border" or "noise".'
    near, core = near_and_core(X, eps, min_pts)
    right, given = np.array(kinds(near, core)), np.array(value)
    for row in np.flatnonzero(core != (given == "core")):
        return (
            f"Row {row} has the neighbourhood {np.flatnonzero(near[row]).tolist()}, and min_pts is "
            f"{min_pts}, so it is {'' if core[row] else 'not '}core. You called it {given[row]}."
        )
    for row in np.flatnonzero(right != given):
        cores = near[row] & core
        why = f"the core row {cores.argmax()}" if cores.any() else "no core point"
        return f"Row {row} is within eps of {why}, so it is {right[row]}, not {given[row]}."
    return None


def picture(value: Any, X: np.ndarray, eps: float, min_pts: int) -> Sketch | None:
    if not is_readable(value, len(X)):
        return None
    sketch = with_circles([0] * len(X), X, eps) or {}
    return sketch | {
        "dots": [[*d[:3], KINDS.index(k) - 1] for d, k in zip(sketch["dots"], value, strict=True)],
        "axes": sketch["axes"] | {"title": "● core   ■ border   × noise"},
        "alt": f"The kinds of the rows, in order: {', '.join(value)}.",
    }


def points_reached(made: Made, X: np.ndarray, near: Bools, core: Bools) -> list[ArrayLike]:
    """The points that are border unless they are core, for each way of making these mistakes."""
    reaches, rows = near & core, np.arange(len(core))
    if mistakes.BORDER_DROPPED in made:
        return [core]
    if mistakes.NEVER_NOISE in made:
        return [np.ones_like(core)]
    if mistakes.ANY_NEIGHBOUR in made:
        return [near.sum(axis=1) > 1]
    if mistakes.BORDER_OVERWRITTEN in made:
        return [np.triu(reaches).any(axis=1)]
    if mistakes.EARLY_NOISE in made:  # in one pass over the rows, or while clusters grow
        in_time = pieces(near, core) <= rows[:, None]
        return [np.tril(reaches).any(axis=1), (reaches & in_time).any(axis=1)]
    if mistakes.ONE_NEIGHBOUR_DECIDES in made:
        lists = (near, near & (rows != rows[:, None]))
        ends = [end for some in lists for end in (some.argmax(1), (some * rows).argmax(1))]
        nearest = np.where(lists[1], wrong_distances(made, X), np.inf).argmin(axis=1)
        return [reaches[rows, end] for end in [*ends, nearest]]
    if (
        mistakes.BORDER_OF_BORDER in made
    ):  # in one pass over the rows, in one step, or in any number
        in_order, piece = core.copy(), pieces(near, np.ones_like(core))
        for row in rows:
            in_order[row] = in_order[near[row]].any()
        return [in_order, near @ reaches.any(axis=1), np.isin(piece, piece[core])]
    return [reaches.any(axis=1)]


def cores_kept(made: Made, near: Bools, core: Bools) -> list[Bools]:
    """The core points that are called core, for each way of making these mistakes."""
    if mistakes.CORE_AS_BORDER not in made:
        return [core]
    earlier, later = np.tril(near & core, -1).any(axis=1), np.triu(near & core, 1).any(axis=1)
    starts_a_cluster = pieces(near, core) == np.arange(len(core))
    return [core & kept for kept in (~earlier, ~later, ~(earlier | later), starts_a_cluster)]


def could_give(made: Made, value: Any, X: np.ndarray, eps: float, min_pts: int) -> bool:
    if not is_readable(value, len(X)):
        return stops_at_columns(made, value, X) or stops_at_min_pts(made, value, X, min_pts)
    return any(
        value == in_words(kept, is_reached)
        for near, core in cores_found(made, X, eps, min_pts)
        for kept in cores_kept(made, near, core)
        if (kept == (np.array(value) == "core")).all()
        for is_reached in points_reached(made, X, near, core)
    )


EXERCISE = CodeExercise(
    solution=point_kinds,
    task="""\
Return one string for each row of `X`, in the order of the rows:

- `"core"` if its neighbourhood holds at least `min_pts` points, itself included;
- `"border"` if it is not core, but is within `eps` of a core point;
- `"noise"` otherwise.

Here and below, `min_pts` is a whole number from 1 to n. You may call your functions above. A fault
in one that you call then costs marks here too.""",
    tests="""\
spots = np.array([[0.0], [2.0], [4.0], [9.0]])
assert list(point_kinds(spots, 2.0, 3)) == ["border", "core", "border", "noise"], (
    "row 1 counts itself and two rows at exactly eps, and it reaches row 0 too"
)
assert list(point_kinds(spots, 2.0, 2)) == ["core", "core", "core", "noise"]
assert list(point_kinds(np.array([[0.0, 0.0], [0.0, 1.0], [0.0, 5.0]]), 1.5, 3)) == ["noise"] * 3, (
    "a border point needs a core neighbour, and here no point is core"
)""",
    section=sections.POINT_KINDS,
    behaviours=(
        inputs.behaviour("core points and noise", inputs.exactly_min_pts, (1, 2, 3, 4, 5)),
        inputs.behaviour("border points", inputs.borders, (3, 4, 5)),
        inputs.ANY_DATA,
    ),
    fault=fault,
    picture=picture,
    smaller=inputs.smaller,
    small=inputs.small,
    mistakes=catalogue(
        could_give,
        [TWO_COLUMNS],
        WRONG_RADII,
        [mistakes.STRICT_EPS],
        MISCOUNTS,
        WRONG_BORDERS,
        common=COMMON,
    ),
    forms=forms.OF_KINDS,
)
