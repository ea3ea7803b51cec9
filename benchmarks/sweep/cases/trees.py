"""Reading, cutting and exchanging a finished tree. Single linkage makes it, so it is deep."""

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

import lecture_lib as ll
from benchmarks.sweep.case import Call, Case
from benchmarks.sweep.inputs import K

N = 50_000
SCIPY_CORRELATION: dict[str, Call] = {"SciPy": lambda Z, X: hierarchy.cophenet(Z, pdist(X))}


def our_correlation(tree: ll.Tree, X: np.ndarray) -> float:
    return tree.cophenetic_correlation(X)


CASES = [
    Case(
        "Tree.cut, k",
        N,
        lambda tree: tree.cut(k=K),
        {"SciPy": lambda Z: hierarchy.fcluster(Z, K, "maxclust")},
    ),
    Case(
        "Tree.cut, height",
        N,
        lambda tree, Z: tree.cut(height=np.median(Z[:, 2])),
        {"SciPy": lambda Z: hierarchy.fcluster(Z, np.median(Z[:, 2]), "distance")},
    ),
    Case(
        "Tree.leaves", N, lambda tree: tree.leaves(), {"SciPy": lambda Z: hierarchy.leaves_list(Z)}
    ),
    Case("Tree.size", N, lambda tree, n: tree.size(n)),
    Case("Tree.table", N, lambda tree: str(tree.table())),
    Case("Tree.to_scipy", N, lambda tree: tree.to_scipy()),
    Case(
        "Tree.cophenetic_distances",
        3000,
        lambda tree: tree.cophenetic_distances(),
        {"SciPy": lambda Z: squareform(hierarchy.cophenet(Z))},
        power=2,
    ),
    Case(
        "Tree.cophenetic_correlation",
        3000,
        our_correlation,
        SCIPY_CORRELATION,
        d=5,
        power=2,
    ),
    Case(
        "inconsistency",
        N,
        lambda tree: ll.inconsistency(tree, 4),
        {"SciPy": lambda Z: hierarchy.inconsistent(Z, 4)},
    ),
    Case("inversions", N, lambda tree: ll.inversions(tree)),
    Case("largest_gap", N, lambda tree: ll.largest_gap(tree)),
    Case("from_scipy", N, lambda Z: ll.from_scipy(Z), {"SciPy": lambda Z: hierarchy.to_tree(Z)}),
    Case("to_newick", N, lambda tree: ll.to_newick(tree)),
    Case("from_newick", 20_000, lambda newick: ll.from_newick(newick)),
]
