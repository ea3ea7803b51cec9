"""Figures, timed until their pixels are drawn."""

import matplotlib.pyplot as plt
import numpy as np
from scipy.cluster import hierarchy

import lecture_lib as ll
from benchmarks.sweep.case import Call, Case
from benchmarks.sweep.inputs import MIN_PTS
from lecture_lib import plot

plt.switch_backend("agg")


def drawn(_: object) -> None:
    plt.gcf().canvas.draw()


def ward_tree(X: np.ndarray) -> ll.Tree:
    """A shallow tree, because SciPy draws by recursion."""
    return ll.agglomerate(X, "ward")


SCATTER: dict[str, Call] = {
    "matplotlib": lambda X, other_labels: drawn(plt.scatter(*X.T, c=other_labels))
}


def our_scatter(X: np.ndarray, other_labels: np.ndarray) -> None:
    drawn(plot.clusters(X, other_labels))


CASES = [
    Case("plot.clusters", 20_000, our_scatter, SCATTER),
    Case(
        "plot.point_kinds", 20_000, lambda X, eps: drawn(plot.point_kinds(X, eps, MIN_PTS)), SCATTER
    ),
    Case(
        "plot.dendrogram",
        5000,
        lambda X: drawn(plot.dendrogram(ward_tree(X))),
        {"SciPy": lambda X: drawn(hierarchy.dendrogram(ward_tree(X).to_scipy(), no_labels=True))},
    ),
    Case(
        "plot.k_dist",
        100_000,
        lambda k_dists: drawn(plot.k_dist(k_dists)),
        {"matplotlib": lambda k_dists: drawn(plt.plot(np.sort(k_dists)))},
    ),
    Case("plot.reachability", 5000, lambda walk, eps: drawn(plot.reachability(walk, eps=eps))),
    Case("plot.condensed_tree", 20_000, lambda stable: drawn(plot.condensed_tree(stable))),
    Case("plot.matrix", 15, lambda X: drawn(plot.matrix(X))),
    Case("plot.merge", 10, lambda step: drawn(plot.merge(step))),
]
