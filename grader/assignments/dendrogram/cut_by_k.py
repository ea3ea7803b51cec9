"""Exercise: cut a tree into k clusters."""

from collections.abc import Iterator

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import catalogue
from grader.assignments.common.cuts import SAME_CLUSTERS_SOURCE
from grader.assignments.common.inputs import distinct_heights, tied_heights
from grader.assignments.dendrogram import forms, trees, wrong_cuts
from grader.assignments.dendrogram.labels import (
    count_fault,
    cut_sketch,
)
from grader.assignments.dendrogram.trees import (
    FIVE_LEAVES,
    FOUR_LEAVES,
    small_tree,
    smaller_trees,
    tree_with,
)
from grader.judge.exercise import Args, Behaviour, CodeExercise


def cut_by_k(Z: np.ndarray, k: int) -> np.ndarray:
    """One label for each leaf of the tree Z, when it is cut into k clusters."""
    # BEGIN SOLUTION
    n = len(Z) + 1
    owner = np.arange(n)
    for made, (a, b) in enumerate(Z[: n - k, :2], start=n):
        owner[(owner == a) | (owner == b)] = made
    return owner
    # END SOLUTION


def between(rng: np.random.Generator, n: int) -> Args:
    k = 3 if n > 12 else int(rng.integers(2, n))
    return tree_with(distinct_heights(rng, n), rng), k


def at_the_ends(rng: np.random.Generator, n: int) -> Args:
    return tree_with(distinct_heights(rng, n), rng), 1 if n % 2 else n


def through_a_tie(rng: np.random.Generator, n: int) -> Args:
    heights = tied_heights(rng, n)
    last_kept = rng.choice(np.flatnonzero(np.diff(heights) == 0))
    return tree_with(heights, rng), int(n - 1 - last_kept)


def small(rng: np.random.Generator) -> Args:
    Z = small_tree(rng)
    return Z, int(rng.integers(1, len(Z) + 2))


def smaller(Z: np.ndarray, k: int) -> Iterator[Args]:
    for tree in smaller_trees(Z):
        yield from ((tree, fewer) for fewer in (k, k - 1) if 1 <= fewer <= len(Z))


EXERCISE = CodeExercise(
    solution=cut_by_k,
    task="""\
A tree with n ≥ 2 leaves is given as an (n − 1, 4) array `Z` of floats, with one row
`(a, b, height, size)` for each merge.

- The leaves are clusters 0 to n − 1. Row s, counted from 0, joins clusters `a` and `b`, listed in
  either order, into cluster n + s, which has `size` leaves. Use `int(a)` as an index.
- Heights never go down from one row to the next. They may tie, and may be 0.

Cut the tree into exactly `k` clusters, where 1 ≤ k ≤ n, by undoing its highest merges. Of merges
at the same height, undo the later rows first; any other choice that leaves k subtrees is right too.

Return n labels: one for leaf 0, one for leaf 1, and so on. Use any numbers you like, so long as
two leaves have the same label exactly when they are in the same cluster.""",
    tests=f"""\
{SAME_CLUSTERS_SOURCE}


# 0 joins 1 at height 1, 3 joins 4 at 2, 2 joins {{0, 1}} at 4, and the root is at 7.
{FIVE_LEAVES}
assert same_clusters(cut_by_k(five_leaves.copy(), 2), [0, 0, 0, 1, 1])
assert same_clusters(cut_by_k(five_leaves.copy(), 3), [0, 0, 1, 2, 2])
assert same_clusters(cut_by_k(five_leaves.copy(), 1), [0, 0, 0, 0, 0]), "k = 1 undoes nothing"
assert same_clusters(cut_by_k(five_leaves.copy(), 5), [0, 1, 2, 3, 4]), "k = n undoes everything"
assert same_clusters(
    cut_by_k(np.array({FOUR_LEAVES}), 2), [0, 0, 1, 0]
), "On another tree, in which two merges tie, there must still be exactly k clusters"\
""",
    section=sections.CUT_BY_K,
    behaviours=(
        Behaviour(
            "k between 1 and n",
            2,
            between,
            (3, 4, 5, 6, 7, 9, 12, 20),
            {
                "a leaf four merges below its cluster's top": (trees.LONG_CHAIN, 3),
                "two clusters join, and two leaves stay alone": (trees.TWO_BRANCHES, 3),
                "two clusters of three leaves": (trees.TWO_BRANCHES, 4),
            },
        ),
        Behaviour(
            "k = 1 and k = n",
            1,
            at_the_ends,
            (2, 3, 4, 7, 8, 11),
            {
                "two leaves together": (trees.TWO_LEAVES, 1),
                "a deep tree left whole": (trees.LONG_CHAIN, 1),
                "every merge undone": (trees.TWO_BRANCHES, 8),
            },
        ),
        Behaviour(
            "a cut between tied merges",
            1,
            through_a_tie,
            (4, 5, 6, 8, 12, 20),
            {
                "all heights equal": (trees.ALL_TIED, 2),
                "a merge at 0 undone": (trees.STARTS_AT_ZERO, 4),
            },
        ),
    ),
    small=small,
    fault=count_fault,
    picture=cut_sketch,
    smaller=smaller,
    mistakes=catalogue(
        wrong_cuts.could_give_by_k, *wrong_cuts.BY_K, up_to=3, parameters=wrong_cuts.miscounts
    ),
    forms=forms.CUTS,
)
