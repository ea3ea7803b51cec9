"""Trees as the pencil problems show them: lettered leaves and whole heights."""

import numpy as np

import lecture_lib as ll
from grader.assignments.common.pencil import LETTERS, letters_of
from grader.assignments.dendrogram.trees import leaves_under
from grader.judge.sketch import Sketch, tree_sketch

TALLEST = 12


def whole_heights(rng: np.random.Generator, n: int) -> np.ndarray:
    return np.sort(rng.permutation(TALLEST)[: n - 1]) + 1


def library_tree(Z: np.ndarray) -> ll.Tree:
    merges = (ll.Merge(int(a), int(b), height, int(size)) for a, b, height, size in Z.tolist())
    return ll.Tree(tuple(merges), tuple(LETTERS[: len(Z) + 1]))


def figure(Z: np.ndarray) -> Sketch:
    sketch, leaves = tree_sketch(Z, len(Z) + 1, LETTERS) or {}, leaves_under(Z)
    sketch["axes"] |= {"yticks": list(range(TALLEST + 1)), "ylim": [0, TALLEST + 0.5]}
    joins = [
        f"{letters_of(leaves[int(a)])} joins {letters_of(leaves[int(b)])} at {h:g}"
        for a, b, h, _ in Z
    ]
    order = ", ".join(sketch["axes"]["xticklabels"])
    alt = f"A dendrogram whose leaves, from the left, are {order}. {'; '.join(joins)}."
    return sketch | {"grid": True, "alt": alt}
