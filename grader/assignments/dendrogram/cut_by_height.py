"""Exercise: cut a tree at a height."""

from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import catalogue
from grader.assignments.common.cuts import SAME_CLUSTERS_SOURCE
from grader.assignments.common.inputs import distinct_heights, tied_heights
from grader.assignments.dendrogram import forms, trees, wrong_cuts
from grader.assignments.dendrogram.labels import cut_fault, cut_sketch
from grader.assignments.dendrogram.trees import (
    FIVE_LEAVES,
    FOUR_LEAVES,
    small_tree,
    smaller_trees,
    tree_with,
)
from grader.judge.exercise import Args, Behaviour, CodeExercise
from grader.judge.sketch import Sketch

DASHES = 20


def cut_by_height(Z: np.ndarray, h: float) -> np.ndarray:
    """One label for each leaf of the tree Z, when it is cut at height h."""
    # BEGIN SOLUTION
    owner = np.arange(len(Z) + 1)
    for made, (a, b, height, _) in enumerate(Z, start=len(owner)):
        if height <= h:
            owner[(owner == a) | (owner == b)] = made
    return owner
    # END SOLUTION


def between(rng: np.random.Generator, n: int) -> Args:
    heights = distinct_heights(rng, n)
    below = n - 4 if n > 12 else rng.integers(n - 2)
    return tree_with(heights, rng), float(heights[below : below + 2].mean())


def beyond(rng: np.random.Generator, n: int) -> Args:
    heights = distinct_heights(rng, n)
    return tree_with(heights, rng), float(heights[-1] + 1 if n % 2 else heights[0] / 2)


def through_a_junction(rng: np.random.Generator, n: int) -> Args:
    """Even n have ties. The cut is through the root for n = 3 and 4, and at 0 for n = 6."""
    heights = distinct_heights(rng, n) if n % 2 else tied_heights(rng, n)
    row = {3: -1, 4: -1, 6: 0}.get(n, rng.integers(n - 2))
    return tree_with(heights, rng), float(heights[row])


def fault(value: Any, Z: np.ndarray, h: float) -> str | None:
    def reason(row: int) -> str:
        return f"Its height, {Z[row, 2]:g}, is {'above' if Z[row, 2] > h else 'not above'} the cut"

    return cut_fault(value, Z, (Z[:, 2] <= h).tolist(), reason)


def picture(value: Any, Z: np.ndarray, h: float) -> Sketch | None:
    """The clusters on the dendrogram, with the cut as a dashed line."""
    sketch = cut_sketch(value, Z, h)
    if sketch is None:
        return None
    dashes = np.linspace(-0.4, len(Z) + 0.4, 2 * DASHES).reshape(DASHES, 2).tolist()
    sketch["lines"] += [[(left, h), (right, h)] for left, right in dashes]
    top = max(sketch["axes"]["ylim"][1], 1.08 * h)
    sketch["axes"] |= {"ylim": [-0.06 * top, top], "ylabel": "height (dashed: the cut)"}
    sketch["alt"] += f" A dashed line marks the cut, at {h:g}."
    return sketch


EXERCISE = CodeExercise(
    solution=cut_by_height,
    task="""\
`Z` is a tree as above, and `h` ≥ 0 is a float. Keep every merge at or below the height `h`, undo
the others, and return n labels as above. `h` may lie below all the merges, or above them all. You
need not allow for rounding: a height that is meant to equal `h` equals it exactly.

You may call your function above. A fault in one that you call then costs marks here too.""",
    tests=f"""\
{SAME_CLUSTERS_SOURCE}


{FIVE_LEAVES}
assert same_clusters(cut_by_height(five_leaves.copy(), 1.5), [0, 0, 1, 2, 3])
assert same_clusters(cut_by_height(five_leaves.copy(), 5.0), [0, 0, 0, 1, 1])
assert same_clusters(cut_by_height(five_leaves.copy(), 9.0), [0] * 5), "Every merge is below 9"
assert same_clusters(
    cut_by_height(np.array({FOUR_LEAVES}), 1.0), [0, 1, 2, 1]
), "On another tree, the merge at exactly the height h must be kept"\
""",
    section=sections.CUT_BY_HEIGHT,
    behaviours=(
        Behaviour(
            "a cut between two junctions",
            2,
            between,
            (3, 4, 5, 6, 7, 9, 12, 20),
            {
                "junctions with the same whole part": (trees.TWO_BRANCHES, 2.375),
                "a leaf four merges below its cluster's top": (trees.LONG_CHAIN, 4.0),
                "a junction just above the cut": (trees.LONG_CHAIN, 2.499),
            },
        ),
        Behaviour(
            "a cut below or above all junctions",
            1,
            beyond,
            (2, 3, 4, 7, 8, 11),
            {
                "a deep tree left whole": (trees.LONG_CHAIN, 9.5),
                "above every height, but not every size": (trees.TWO_BRANCHES, 7.5),
                "a cut at 0": (trees.TWO_BRANCHES, 0.0),
            },
        ),
        Behaviour(
            "a cut through junctions",
            1,
            through_a_junction,
            (3, 4, 5, 6, 7, 12, 20),
            {
                "all heights equal": (trees.ALL_TIED, 1.5),
                "three merges at 0": (trees.STARTS_AT_ZERO, 0.0),
                "two clusters join at the cut": (trees.TWO_BRANCHES, 2.5),
            },
        ),
    ),
    small=lambda rng: (small_tree(rng), float(rng.integers(12) / 4)),
    fault=fault,
    picture=picture,
    smaller=lambda Z, h: ((tree, h) for tree in smaller_trees(Z)),
    mistakes=catalogue(wrong_cuts.could_give_by_height, *wrong_cuts.BY_HEIGHT),
    forms=forms.CUTS,
)
