"""Random trees as arrays of rows (a, b, height, size), and their parts."""

from collections.abc import Iterator

import numpy as np

# Lines that the visible tests share.
FIVE_LEAVES = """\
five_leaves = np.array([[0, 1, 1.0, 2], [3, 4, 2.0, 2], [2, 5, 4.0, 3], [6, 7, 7.0, 5]])"""
# The last two merges tie.
FOUR_LEAVES = "[[3, 1, 1.0, 2], [4, 0, 2.0, 3], [2, 5, 2.0, 4]]"


def tree(*merges: tuple[int, int, float]) -> np.ndarray:
    """The tree with these rows (a, b, height), and their sizes."""
    sizes = [1] * (len(merges) + 1)
    for a, b, _ in merges:
        sizes.append(sizes[a] + sizes[b])
    return np.c_[merges, sizes[len(merges) + 1 :]].astype(float)


# Trees for the constructed cases.
TWO_LEAVES = tree((1, 0, 1.5))
LONG_CHAIN = tree((3, 5, 0.5), (7, 1, 1.25), (6, 8, 2.5), (9, 0, 3.75), (4, 10, 5.5), (11, 2, 9))
TWO_BRANCHES = tree(
    (6, 2, 0.5), (5, 7, 0.75), (8, 4, 1.5), (3, 9, 2.25), (11, 10, 2.5), (0, 12, 6.5), (13, 1, 7)
)
ALL_TIED = tree((4, 2, 1.5), (1, 3, 1.5), (5, 0, 1.5), (7, 6, 1.5))
STARTS_AT_ZERO = tree((4, 2, 0), (6, 5, 0), (3, 1, 0), (7, 8, 1.25), (0, 9, 2.5))
# By each of the twist's rules, some row of these two measures less than the row before it.
BUSHY = tree(
    (4, 1, 1), (7, 10, 2), (11, 2, 3), (12, 9, 4), (0, 5, 5), (13, 6, 6), (8, 3, 7), (16, 14, 9),
    (15, 17, 14),
)  # fmt: skip
BUSHY_WITH_TIES = np.c_[BUSHY[:, :2], [0, 1, 2, 3, 5, 5, 7, 7, 7], BUSHY[:, 3]]


def small_tree(rng: np.random.Generator) -> np.ndarray:
    """Two to seven leaves, with heights that often tie or are 0."""
    return tree_with(np.sort(rng.integers(6, size=rng.integers(1, 7))) / 2, rng)


def tree_with(heights: np.ndarray, rng: np.random.Generator, chain: bool = False) -> np.ndarray:
    """A tree of any shape. In a chain, each merge adds one leaf to the one growing cluster."""
    n = len(heights) + 1
    in_play, sizes, rows = rng.permutation(n).tolist(), [1] * n, []
    for height, (u, v, flip) in zip(heights, rng.random((n - 1, 3)).tolist(), strict=True):
        a = in_play.pop(-1 if chain else int(u * len(in_play)))
        b = in_play.pop(int(v * len(in_play)))
        in_play.append(len(sizes))
        sizes.append(sizes[a] + sizes[b])
        rows.append((a, b, height, sizes[-1]) if flip < 0.5 else (b, a, height, sizes[-1]))
    return np.array(rows, dtype=float)


def leaves_under(Z: np.ndarray) -> list[list[int]]:
    """By cluster number, the leaves from left to right."""
    leaves = [[leaf] for leaf in range(len(Z) + 1)]
    for a, b in Z[:, :2].astype(int).tolist():
        leaves.append(leaves[a] + leaves[b])
    return leaves


def smaller_trees(Z: np.ndarray) -> Iterator[np.ndarray]:
    """The tree without each leaf in turn, and without the junction that the leaf hung from."""
    n = len(Z) + 1
    for gone in range(n if n > 2 else 0):
        number = {leaf: leaf - (leaf > gone) for leaf in range(n) if leaf != gone}
        sizes, rows = [1] * (n - 1), []
        for made, (a, b, height, _) in enumerate(Z.tolist(), start=n):
            if gone in (a, b):
                number[made] = number[a + b - gone]
            else:
                number[made] = len(sizes)
                sizes.append(sizes[number[a]] + sizes[number[b]])
                rows.append((number[a], number[b], height, sizes[-1]))
        yield np.array(rows, dtype=float)
