"""The trees that the exercises are tried on, as (n - 1, 4) arrays of rows (a, b, height, size)."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from grader.assignments.common.inputs import LARGE_UNIT, distinct_heights
from grader.judge.exercise import Args, DrawnCase

Heights = Callable[[np.random.Generator, int], np.ndarray]  # draws those of a tree with n leaves

# Python for the visible tests.
FIVE_LEAVES = """\
five_leaves = np.array([[0, 1, 1.0, 2], [3, 4, 2.0, 2], [2, 5, 4.0, 3], [6, 7, 7.0, 5]])"""
FOUR_LEAVES = "[[3, 1, 1.0, 2], [4, 0, 2.0, 3], [2, 5, 2.0, 4]]"  # the last two merges tie


def tree(*merges: tuple[int, int, float]) -> np.ndarray:
    """The tree with these rows (a, b, height), and their sizes."""
    sizes, rows = [1] * (len(merges) + 1), []
    for a, b, height in merges:
        sizes.append(sizes[a] + sizes[b])
        rows.append((a, b, height, sizes[-1]))
    return np.array(rows, dtype=float)


# Trees for the constructed cases.
TWO_LEAVES = tree((1, 0, 1.5))
LONG_CHAIN = tree((3, 5, 0.5), (7, 1, 1.25), (6, 8, 2.5), (9, 0, 3.75), (4, 10, 5.5), (11, 2, 9))
TWO_BRANCHES = tree(
    (6, 2, 0.5), (5, 7, 0.75), (8, 4, 1.5), (3, 9, 2.25), (11, 10, 2.5), (0, 12, 6.5), (13, 1, 7)
)
ALL_TIED = tree((4, 2, 1.5), (1, 3, 1.5), (5, 0, 1.5), (7, 6, 1.5))
STARTS_AT_ZERO = tree((4, 2, 0), (6, 5, 0), (3, 1, 0), (7, 8, 1.25), (0, 9, 2.5))


def random_tree(rng: np.random.Generator, heights: np.ndarray, chain: bool = False) -> np.ndarray:
    """A tree of any shape with these heights. In a chain, each merge extends the one before."""
    n = len(heights) + 1
    unmerged, merges = rng.permutation(n).tolist(), []
    for row, (share_a, share_b, flip) in enumerate(rng.random((n - 1, 3)).tolist()):
        a = unmerged.pop(-1 if chain else int(share_a * len(unmerged)))
        b = unmerged.pop(int(share_b * len(unmerged)))
        unmerged.append(n + row)
        merges.append((a, b, heights[row]) if flip < 0.5 else (b, a, heights[row]))
    return tree(*merges)


def large_heights(draw: Callable[..., Args]) -> DrawnCase:
    """The case in which a generator that takes `heights` is given heights in the thousands."""
    heights = partial(distinct_heights, unit=LARGE_UNIT)
    return DrawnCase("large heights", partial(draw, heights=heights), (7,))


def small_tree(rng: np.random.Generator) -> np.ndarray:
    """Two to seven leaves, with heights that often tie or are 0."""
    return random_tree(rng, np.sort(rng.integers(6, size=rng.integers(1, 7))) / 2)


def leaves_under(Z: np.ndarray) -> list[list[int]]:
    """By cluster number, the leaves from left to right."""
    leaves = [[leaf] for leaf in range(len(Z) + 1)]
    for a, b in Z[:, :2].astype(int).tolist():
        leaves.append(leaves[a] + leaves[b])
    return leaves


def without_leaf(Z: np.ndarray, leaf: int) -> np.ndarray:
    """The tree without this leaf, and without the junction that it hung from."""
    n = len(Z) + 1
    new_number = {old: new for new, old in enumerate(np.delete(range(n), leaf).tolist())}
    merges: list[tuple[int, int, float]] = []
    for cluster, (a, b, height, _) in enumerate(Z.tolist(), start=n):
        if leaf in (a, b):
            new_number[cluster] = new_number[b if a == leaf else a]
        else:
            new_number[cluster] = n - 1 + len(merges)
            merges.append((new_number[a], new_number[b], height))
    return tree(*merges)


def drop_a_leaf(Z: np.ndarray, *others: Any) -> Iterator[Args]:
    """The arguments without each leaf in turn, so long as two leaves remain."""
    if len(Z) > 1:
        yield from ((without_leaf(Z, leaf), *others) for leaf in range(len(Z) + 1))
