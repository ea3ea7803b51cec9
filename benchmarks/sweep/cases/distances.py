"""Checking data, computing distances and storing them."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist, is_valid_dm, pdist, squareform

import lecture_lib as ll
from benchmarks.sweep.case import Case, Peer
from benchmarks.sweep.inputs import K
from lecture_lib import large

gower, metrics = Peer("gower"), Peer("sklearn.metrics")


def matrix_case(metric: str, n: int, d: int, **options: float) -> Case:
    """The whole matrix under a metric that the peers know by the same name."""
    peers = {
        "SciPy": lambda X: squareform(pdist(X, metric, **options)),
        "scikit-learn": lambda X: metrics.pairwise_distances(X, metric=metric, **options),
    }
    job = f"Points, matrix, {metric}"
    return Case(job, n, lambda X: ll.Points(X, metric=metric, **options).matrix, peers, d, power=2)


def as_places(X: np.ndarray) -> np.ndarray:
    """Latitudes and longitudes, in degrees."""
    return 50 * (X - X.min(axis=0)) / np.ptp(X)


def as_binary(X: np.ndarray) -> np.ndarray:
    return np.median(X, axis=0) < X


def ward_labels(points: ll.Points) -> np.ndarray:
    return ll.agglomerate(points, "ward").cut(k=K)


Quadratic = partial(Case, power=2)

CASES = [
    Case("Points", 1_000_000, lambda X: ll.Points(X)),
    Case("Points.take", 1_000_000, lambda X, halves: ll.Points(X).take(halves[0])),
    Quadratic(
        "Points.between",
        4000,
        lambda X, halves: ll.Points(X).between(*halves),
        {"SciPy": lambda X, halves: cdist(X[halves[0]], X[halves[1]])},
        d=8,
    ),
    Quadratic(
        "Points.measure",
        2000,
        lambda X: ll.Points(X).measure(X, X),
        {"SciPy": lambda X: cdist(X, X)},
    ),
    Case("Points.chords", 100_000, lambda X: ll.Points(X, metric="cosine").chords()),
    matrix_case("euclidean", 2000, 2),
    *(matrix_case(metric, 1000, 300) for metric in ("euclidean", "cosine", "correlation")),
    *(matrix_case(metric, 1000, 30) for metric in ("cityblock", "chebyshev", "hamming")),
    matrix_case("minkowski", 1000, 10, p=3),
    Quadratic(
        "Points, matrix, jaccard",
        1000,
        lambda X: ll.Points(as_binary(X), metric="jaccard").matrix,
        {"SciPy": lambda X: squareform(pdist(as_binary(X), "jaccard"))},
        d=30,
    ),
    Quadratic(
        "Points, matrix, great-circle",
        1000,
        lambda X: ll.Points(as_places(X), metric="great-circle").matrix,
        {"scikit-learn": lambda X: metrics.pairwise.haversine_distances(np.radians(as_places(X)))},
    ),
    Quadratic(
        "Distances",
        2000,
        lambda matrix: ll.Distances(matrix),
        {"SciPy": lambda matrix: is_valid_dm(matrix, tol=1e-12)},
    ),
    Quadratic("Distances.take", 2000, lambda matrix, halves: ll.Distances(matrix).take(halves[0])),
    Quadratic(
        "Distances.between", 2000, lambda matrix, halves: ll.Distances(matrix).between(*halves)
    ),
    Quadratic("Similarities", 2000, lambda matrix: ll.Similarities(-matrix)),
    Quadratic("Similarities.to_distances", 2000, lambda similarities: similarities.to_distances()),
    Quadratic(
        "Gower", 1000, lambda X: ll.Gower(X).matrix, {"gower": lambda X: gower.gower_matrix(X)}, d=8
    ),
    Quadratic(
        "large.Condensed", 3000, lambda X: large.Condensed(X), {"SciPy": lambda X: pdist(X)}, d=8
    ),
    Quadratic(
        "large.distance_blocks",
        4000,
        lambda X: sum(1 for _ in large.distance_blocks(X)),
        {"scikit-learn": lambda X: sum(1 for _ in metrics.pairwise_distances_chunked(X))},
        d=100,
    ),
    Quadratic(
        "large.save_distances",
        3000,
        lambda X, folder: large.save_distances(X, folder / "distances.npy"),
        {"SciPy": lambda X, folder: np.save(folder / "distances.npy", cdist(X, X))},
    ),
    Quadratic("large.OnDisk", 3000, lambda on_disk: large.OnDisk(on_disk.path)),
    Quadratic(
        "large.agglomerate_on_disk",
        3000,
        lambda on_disk: large.agglomerate_on_disk(on_disk, "average"),
    ),
    Case(
        "large.sample_and_assign",
        100_000,
        lambda X, n: large.sample_and_assign(X, ward_labels, max(20, n // 100)),
    ),
    Quadratic(
        "large.add_to_single_link",
        10_000,
        lambda earlier_tree, X: large.add_to_single_link(earlier_tree, X),
    ),
    Quadratic(
        "large.add_approximately",
        10_000,
        lambda earlier_tree, X: large.add_approximately(earlier_tree, X),
    ),
]
