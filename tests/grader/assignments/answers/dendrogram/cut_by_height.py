"""Synthetic answers to `cut_by_height`."""

import numpy as np

from tests.grader.assignments.answers.dendrogram.cut_by_k import (
    LABELLING,
    any_tree,
    height_by_graph,
    labelled,
    merged,
)
from tests.grader.assignments.answers.tools import Answers, making


def cut_by_height(made, Z, h):
    count = (Z[:, 2] <= h).sum()
    if "one-merge-too-many" in made:
        count = min(count + 1, len(Z))
    if "one-merge-too-few" in made:
        count -= 1
    if "cut-below-all-merges" in made:
        count = np.flatnonzero(Z[:, 2] <= h)[-1] + 1
    rows = np.flatnonzero(Z[:, 3] <= h).tolist() if "size-for-height" in made else range(count)
    return labelled(Z, rows, made)


def any_limit(rng):
    Z = any_tree(rng)
    return Z, float(rng.choice([*Z[:, 2], *rng.integers(12, size=6), *rng.uniform(0, 60, 4)]))


ANSWERS = Answers(
    right=[lambda Z, h: merged(Z, Z[Z[:, 2] <= h]), height_by_graph],
    wrong=[
        (lambda Z, h: merged(Z, Z[Z[:, 2] < h]), "strictly-below-the-cut"),
        (lambda Z, h: merged(Z, Z[: Z[:, 2].searchsorted(h)]), "strictly-below-the-cut"),
        (lambda Z, h: merged(Z, Z[: (Z[:, 2] > h).argmax()]), "cut-above-the-root"),
        *making(
            cut_by_height,
            *LABELLING,
            "one-merge-too-many",
            "one-merge-too-few",
            "size-for-height",
            "cut-below-all-merges",
        ),
    ],
    any_input=any_limit,
)
