"""Exercise: the whole algorithm."""

import numpy as np
from scipy.spatial.distance import squareform

from grader.assignments import sections
from grader.assignments.common.slips import catalogue, under_some_methods
from grader.assignments.linkage import wrong_runs
from grader.assignments.linkage.inputs import (
    any_method,
    coarse_distances,
    distinct_distances,
    far_apart,
    for_each_method,
    on_a_line,
    tied_distances,
    without,
)
from grader.assignments.linkage.merge_forms import FORMS
from grader.assignments.linkage.merges import first_fault
from grader.assignments.linkage.pictures import run_sketch
from grader.assignments.linkage.update_row import update_row
from grader.judge.exercise import Args, CodeExercise


def agglomerate(D: np.ndarray, method: str) -> list[tuple[int, int, float, int]]:
    """The n-1 merges (a, b, height, size). Merge number s, counted from 0, makes cluster n+s."""
    # BEGIN SOLUTION
    n = len(D)
    between = np.zeros((2 * n - 1, 2 * n - 1))
    between[:n, :n] = D
    in_play = dict.fromkeys(range(n), 1)
    record = []
    for new in range(n, 2 * n - 1):
        height, a, b = min((between[a, b], a, b) for a in in_play for b in in_play if a < b)
        size_a, size_b = in_play.pop(a), in_play.pop(b)
        between[new] = between[:, new] = update_row(between[a], between[b], size_a, size_b, method)
        in_play[new] = size_a + size_b
        record.append((a, b, height, in_play[new]))
    return record
    # END SOLUTION


def small(rng: np.random.Generator) -> Args:
    """One in ten has huge distances, so a large number for infinity costs only one point."""
    D = far_apart() if rng.random() < 0.1 else coarse_distances(rng, int(rng.integers(2, 7)))
    return D, any_method(rng)


CASES = {
    "two merged clusters meet": (on_a_line(0, 21, 1, 9, 24, 11),),
    "one cluster grows from the last row": (on_a_line(31, 15, 7, 3, 1, 0),),
    "the sizes decide the order under average linkage": (on_a_line(0, 1, 4, 13, 24),),
    "nearly equal distances": (on_a_line(0, 1.003, 2.005, 3.006),),
    "distances that break the triangle inequality": (squareform([1.0, 20, 7, 2, 30, 4]),),
}
TIED_CASES = {
    "near ties, but no true one": (on_a_line(41, 0, 22.5, 4, 36.25, 8.5, 17.25, 60.5),),
    "one pair of duplicates, and no tie": (on_a_line(5, 0, 12, 0),),
    "two separate pairs tie, with no duplicates": (on_a_line(0, 10, 11, 1, 25),),
    "two tied pairs share a point": (on_a_line(0, 4, 2, 9),),
    "a tie that appears only after a merge": (squareform([1.0, 4, 9, 4, 10, 4]),),
    "all distances equal": (2 * (1 - np.eye(5)),),
    "three points in one place": (on_a_line(3, 0, 3, 7, 3),),
    "all points in one place": (np.zeros((4, 4)),),
}

EXERCISE = CodeExercise(
    solution=agglomerate,
    task="""\
`D` is an (n, n) array of floats, n ≥ 2: the distances between n points. `method` is as above.
Merge the closest two clusters until one is left, and return n − 1 rows `(a, b, height, size)`,
one per merge, in the order of merging.

- The points are clusters 0 to n − 1. Merge number s, counted from 0, creates cluster n + s.
- `a` and `b` are the two clusters' numbers, in either order. `height` is the distance between
  them, and `size` is how many points they hold together.
- When several pairs are equally close, merge any one of them.
- Distances may be of any size, and two different points may be at distance 0.

You may call your functions above. A fault in one that you call then costs marks here too.""",
    tests="""\
line = np.array([[0.0, 5.0, 9.0], [5.0, 0.0, 4.0], [9.0, 4.0, 0.0]])
for linkage_name, top in [("single", 5), ("complete", 9), ("average", 7)]:
    result = np.array(agglomerate(line.copy(), linkage_name), dtype=float)
    assert np.sort(result[:, :2]).tolist() == [[1, 2], [0, 3]], "1 and 2 make cluster 3; 0 joins it"
    assert np.allclose(result[:, 2:], [[4, 2], [top, 3]]), f"heights 4 and {top}, sizes 2 and 3"
for linkage_name, top in [("single", 6), ("complete", 9), ("average", 8)]:
    result = agglomerate(
        np.array([[0.0, 9, 6, 9], [9, 0, 3, 0], [6, 3, 0, 3], [9, 0, 3, 0]]), linkage_name
    )
    assert len(result) == 3, "Four points take three merges. Use the argument D, and a new list"
    assert np.allclose([row[2] for row in result], [0, 3, top]), (
        f"{linkage_name} linkage merges these points at 0, 3 and {top}, but the result is {result}"
    )
    assert [sorted(row[:2]) for row in result] == [[1, 3], [2, 4], [0, 5]], "the clusters' numbers"
    assert [row[3] for row in result] == [2, 3, 4], f"wrong sizes in {result}"\
""",
    section=sections.RECORDING,
    behaviours=(
        *for_each_method("{} linkage", 2, lambda m, rng, n: (distinct_distances(rng, n), m), CASES),
        *for_each_method(
            "{} linkage with ties and duplicates",
            1,
            lambda m, rng, n: (tied_distances(rng, n), m),
            TIED_CASES,
        ),
    ),
    fault=first_fault,
    picture=run_sketch,
    smaller=lambda D, method: ((without(D, p), method) for p in range(len(D)) if len(D) > 2),
    small=small,
    forms=FORMS,
    mistakes=catalogue(
        wrong_runs.SLIPS,
        under_some_methods(wrong_runs.could_give, wrong_runs.OPTIONAL),
        wrong_runs.COMMON,
    ),
)
