"""Synthetic answers to `cophenetic_matrix`."""

from functools import partial

import numpy as np
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform

from tests.grader.assignments.answers.dendrogram.cut_by_k import any_tree
from tests.grader.assignments.answers.tools import Answers, making


def leaves_of(Z, node):
    n = len(Z) + 1
    return [node] if node < n else [i for c in Z[node - n, :2] for i in leaves_of(Z, int(c))]


def cophenetic_by_members(Z):
    n = len(Z) + 1
    C = [[0] * n for _ in range(n)]
    for a, b, height, _ in Z:
        for i in leaves_of(Z, int(a)):
            for j in leaves_of(Z, int(b)):
                C[i][j] = C[j][i] = height
    return C


def cophenetic_in_integers(Z):
    C = np.full((len(Z) + 1,) * 2, 0)
    C[:] = squareform(cophenet(Z))
    return C


def cophenetic_by_unions(Z, overwrite):
    C = np.zeros((len(Z) + 1,) * 2)
    for s, height in enumerate(Z[:, 2]):
        block = np.ix_(*[leaves_of(Z, len(Z) + 1 + s)] * 2)
        C[block] = height if overwrite else np.where(C[block] == 0, height, C[block])
        np.fill_diagonal(C, 0)
    return C


def cophenetic_matrix(made, Z):
    n = len(Z) + 1
    C = np.zeros((2 * n - 1,) * 2 if "junctions-in-matrix" in made else (n, n))
    members = [[i] for i in range(n)]
    for s, (a, b, height, size) in enumerate(Z):
        left, right = members[int(a)], members[int(b)]
        members.append(left if "one-leaf-a-cluster" in made else left + right)
        if "two-leaves-only" in made and size > 2:
            continue
        if "root-everywhere" in made:
            left = right = left + right
        value = size if "size-for-height" in made else s if "row-for-height" in made else height
        C[np.ix_(left, right)] = value
        if "one-direction-only" not in made:
            C[np.ix_(right, left)] = value
        if "diagonal-filled" in made:
            for leaf in {int(a), int(b)} & set(range(n)):
                C[leaf, leaf] = height
    return C / 2 if "half-the-height" in made else C


ANSWERS = Answers(
    right=[cophenetic_by_members, lambda Z: squareform(cophenet(Z))],
    wrong=[
        (partial(cophenetic_by_unions, overwrite=True), "last-meeting"),
        (partial(cophenetic_by_unions, overwrite=False), "zero-means-unset"),
        (lambda Z: 2 * squareform(cophenet(Z)), "up-and-down"),
        (lambda Z: np.triu(cophenetic_by_members(Z)), "one-triangle"),
        (lambda Z: cophenetic_by_members(Z.astype(int)), "heights-as-integers"),
        (cophenetic_in_integers, "heights-as-integers"),
        (cophenet, "condensed-distances"),
        *making(
            cophenetic_matrix,
            "half-the-height",
            "size-for-height",
            "row-for-height+one-direction-only",
            "root-everywhere",
            "diagonal-filled",
            "two-leaves-only",
            "one-leaf-a-cluster",
            "junctions-in-matrix",
        ),
    ],
    any_input=lambda rng: (any_tree(rng),),
)
