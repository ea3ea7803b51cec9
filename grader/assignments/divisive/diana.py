"""Exercise: one of DIANA's splits."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import squareform

from grader.assignments import sections
from grader.assignments.common.distances import city_block
from grader.assignments.common.inputs import distinct_distances, tied_distances
from grader.assignments.common.shrinking import without_row_and_column
from grader.assignments.divisive import forms
from grader.assignments.divisive import wrong_splinters as wrong
from grader.assignments.divisive.splinters import (
    as_rows,
    first_fault,
)
from grader.judge.exercise import Args, Behaviour, CodeExercise
from grader.judge.sketch import Sketch


def at(x: list[int], y: list[int]) -> Args:
    """The city-block distances of points with these coordinates."""
    return (city_block(np.c_[x, y]),)


REMOTE = {"the last point but one is remote": at([0, 3, 1, 40, 2], [0, 0, 0, 0, 0])}
# Those in the plane were found by a search for inputs that tell the catalogued mistakes apart.
GROUPS = {
    "all but one point leave": (squareform([12.0, 19, 15, 11, 11, 18]),),
    "two points are willing, and their order matters": (
        squareform([5.0, 16, 2, 2, 12, 18, 5, 15, 14, 4, 14, 6, 10, 12, 4]),
    ),
    "a second pass moves more points": at(
        [6, 8, 5, 2, 9, 1, 3, 9, 7, 0], [0, 1, 7, 3, 2, 9, 2, 7, 9, 7]
    ),
    "a chain of nearest points": at([9, 4, 9, 2, 5, 8, 5], [3, 0, 9, 9, 2, 8, 6]),
    "the size of the rest decides": at(
        [4, 7, 5, 6, 7, 7, 2, 3, 3, 3], [1, 4, 9, 2, 5, 7, 5, 8, 4, 9]
    ),
    "the choice of founder decides": at([2, 9, 9, 1, 7, 3, 7, 2], [8, 1, 8, 4, 8, 1, 0, 4]),
    "the size of the group decides": at([5, 2, 8, 9, 0, 3, 8, 1, 7], [9, 1, 7, 5, 5, 0, 0, 4, 6]),
    "the founder would end up nearer to the rest": (
        squareform(
            [10.0, 13, 23, 17, 8, 2, 7, 29, 15, 18, 4, 28, 20, 21, 25, 16, 1, 6, 27, 24, 12]
        ),
    ),
    "a follower would end up nearer to the rest": (
        squareform(
            [7.0, 26, 37, 23, 16, 2, 29, 4, 39, 24, 36, 35, 15, 34, 27, 8, 9, 33, 10, 32, 38]
        ),
    ),
    # With so many unrelated distances, two different methods hardly ever agree by chance.
    **{
        f"{n} points whose distances fit no space": (
            squareform(1.0 + np.random.default_rng(n).permutation(n * (n - 1) // 2)),
        )
        for n in (18, 21, 24)
    },
}
TIES = {
    "all distances equal": (2.5 * (1 - np.eye(4)),),
    "all but one point leave": (squareform([11.0, 19, 15, 11, 11, 18]),),
    "the nearest point is not the most willing": at(
        [6, 3, 3, 2, 2, 4, 1, 1], [2, 3, 3, 3, 5, 0, 3, 4]
    ),
    "three points in one place": at([2, 4, 2, 2, 0, 3, 2, 4, 5, 1], [0, 0, 5, 0, 3, 0, 0, 2, 4, 4]),
}


def splinter_group(D: np.ndarray) -> list[int]:
    """The rows that break away when DIANA splits the cluster whose distances are D."""
    # BEGIN SOLUTION
    leavers = [int(D.sum(axis=1).argmax())]
    while len(stayers := [row for row in range(len(D)) if row not in leavers]) > 1:
        here = D[stayers][:, stayers].sum(axis=1) / (len(stayers) - 1)
        there = D[stayers][:, leavers].mean(axis=1)
        if (here <= there).all():
            break
        leavers.append(stayers[(here - there).argmax()])
    return leavers
    # END SOLUTION


def one_remote_point(rng: np.random.Generator, n: int) -> Args:
    D = distinct_distances(rng, n)
    remote = np.arange(n) == (n - 1 if n % 2 else rng.integers(n))
    return (D + 3 * D.max() * (remote[:, None] != remote),)


def any_distances(rng: np.random.Generator, n: int) -> Args:
    """For odd n they come from no points."""
    if n % 2:
        return (squareform(rng.integers(1, 200, n * (n - 1) // 2) / 64),)
    return (city_block(rng.integers(200, size=(n, 2)) / 4),)


def small(rng: np.random.Generator) -> Args:
    """Points on a small grid. The first two differ, so that there is something to split."""
    X = rng.integers(5, size=(rng.integers(2, 9), 2))
    X[1, 0] = (X[0, 0] + rng.integers(1, 5)) % 5
    return (city_block(rng.permutation(X)),)


def smaller(D: np.ndarray) -> Iterator[Args]:
    fewer = (without_row_and_column(D, point) for point in range(len(D)))
    return ((rest,) for rest in fewer if rest.any())


def picture(value: Any, D: np.ndarray) -> Sketch | None:
    """Each point is placed by its mean distances to the two halves."""
    group = as_rows(value, len(D))
    if group is None:
        return None
    gone = np.isin(range(len(D)), list(group))
    means = [D @ half / (half.sum() - half).clip(min=1) for half in (~gone, gone)]
    reach = 1.15 * np.max(means) or 1
    places = np.transpose(means).round(3).tolist()
    return {
        "dots": [[*place, str(row), int(gone[row])] for row, place in enumerate(places)],
        "lines": [[[0, 0], [reach, reach]]],
        "axes": {
            "xlabel": "mean distance to the rest (circles)",
            "ylabel": "to the group (squares)",
            "xlim": [-0.05 * reach, reach],
            "ylim": [-0.05 * reach, reach],
        },
        "alt": f"The splinter group {sorted(group)} and the rest, by mean distance to each.",
    }


EXERCISE = CodeExercise(
    solution=splinter_group,
    task="""\
`D` is an (n, n) array of floats, n ≥ 2: the distances between the points of one cluster, some of
which may be 0. Split the cluster once, as DIANA does.

1. The point with the largest mean distance to the others founds the splinter group.
2. Stop if only one point remains. Otherwise find each remaining point's *difference*: its mean
   distance to the others that remain, less its mean distance to the splinter group.
3. Stop if no difference is above 0. Otherwise move the one point with the largest, and go back
   to step 2.

Return the row numbers of the splinter group, in any order: not a mask, and not the other half. In
a tie, move any one of the tied points. If the largest difference is exactly 0, stopping and moving
are both accepted, so rounding can't cost you marks.""",
    tests="""\
places = np.array([0.0, 2.0, 7.0, 11.0, 17.0, 20.0])
assert sorted(splinter_group(np.abs(places[:, None] - places))) == [3, 4, 5]
assert sorted(splinter_group(np.array([
    [0.0, 3, 1, 9, 2],
    [3.0, 0, 4, 6, 1],
    [1.0, 4, 0, 10, 3],
    [9.0, 6, 10, 0, 7],
    [2.0, 1, 3, 7, 0],
]))) == [3], "On other points, no one follows a founder that is far from them all"\
""",
    section=sections.DIANA,
    behaviours=(
        Behaviour(
            "a remote point that no one follows", 1, one_remote_point, (2, 3, 4, 7, 10), REMOTE
        ),
        Behaviour(
            "groups of several points", 2, any_distances, (5, 6, 7, 8, 9, 12, 15, 20), GROUPS
        ),
        Behaviour(
            "ties and duplicates",
            1,
            lambda rng, n: (tied_distances(rng, n),),
            (3, 4, 5, 6, 7, 8, 9, 10),
            TIES,
        ),
    ),
    small=small,
    fault=first_fault,
    picture=picture,
    smaller=smaller,
    mistakes=wrong.likely_sets(),
    forms=forms.SPLINTER_GROUP,
)
