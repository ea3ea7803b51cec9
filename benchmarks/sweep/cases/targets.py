"""Jobs with a target of their own, on ten Gaussian blobs."""

from functools import partial

import numpy as np
from scipy.cluster import hierarchy

import lecture_lib as ll
from benchmarks.sweep.case import Case
from benchmarks.sweep.cases import density, divisive, plots, trees, validation
from benchmarks.sweep.inputs import K

OnBlobs = partial(Case, shapes=("blobs",), power=2)

CASES = [
    OnBlobs("dbscan", 5000, density.our_dbscan, density.SKLEARN_DBSCAN, d=784, target=1),
    OnBlobs("dbscan", 5000, density.our_dbscan, density.SKLEARN_DBSCAN, d=50, target=1),
    OnBlobs("k_dist", 2000, density.our_k_dist, density.SKLEARN_K_DIST, d=784, target=1),
    OnBlobs(
        "silhouette",
        2000,
        lambda X, labels: ll.silhouette(X, labels),
        validation.sklearn_index("silhouette_score"),
        d=784,
        target=1,
    ),
    OnBlobs("kmeans", 50_000, lambda X: ll.kmeans(X, K), divisive.KMEANS),
    OnBlobs("bisecting_kmeans", 50_000, lambda X: ll.bisecting_kmeans(X, K), divisive.BISECTING),
    OnBlobs(
        "Tree.cophenetic_correlation",
        5000,
        trees.our_correlation,
        trees.SCIPY_CORRELATION,
        d=50,
        target=0.5,
    ),
    OnBlobs(
        "inconsistency",
        100_000,
        lambda tree: ll.inconsistency(tree),
        {"SciPy": lambda Z: hierarchy.inconsistent(Z)},
    ),
    OnBlobs("plot.clusters", 20_000, plots.our_scatter, plots.SCATTER, target=2),
    OnBlobs("gap_statistic, ward", 3000, lambda X: ll.gap_statistic(X, "ward")),
    OnBlobs(
        "agglomerate, ward, at i²",
        100_000,
        lambda n: ll.agglomerate(np.arange(n) ** 2, "ward"),
        d=1,
        power=1,
    ),
]
