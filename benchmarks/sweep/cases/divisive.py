"""k-means and its relatives, and building trees from the top down."""

import numpy as np
from scipy.spatial.distance import pdist

import lecture_lib as ll
from benchmarks.sweep.case import Call, Case, Peer
from benchmarks.sweep.inputs import K

cluster, kmedoids = Peer("sklearn.cluster"), Peer("kmedoids")
quitefastmst, artlib = Peer("quitefastmst"), Peer("artlib.optimized.backends.cpp.FuzzyART")

# scikit-learn makes ten k-means++ starts, as we do. Its other settings are its defaults.
KMEANS: dict[str, Call] = {
    "scikit-learn": lambda X: cluster.KMeans(K, n_init=10, random_state=0).fit(X)
}
BISECTING: dict[str, Call] = {
    "scikit-learn": lambda X: cluster.BisectingKMeans(
        K, init="k-means++", n_init=10, random_state=0
    ).fit(X)
}
MST: dict[str, Call] = {"quitefastmst": lambda X: quitefastmst.mst_euclid(X)}


def artlib_fuzzy_art(X: np.ndarray) -> object:
    model = artlib.FuzzyART(0.8, 0.001, 1.0)
    return model.fit(model.prepare_data(X))


CASES = [
    Case("kmeans", 20_000, lambda X: ll.kmeans(X, K), KMEANS, d=3),
    Case("kmeans", 5000, lambda X: ll.kmeans(X, K), KMEANS, d=100),
    Case("bisecting_kmeans", 20_000, lambda X: ll.bisecting_kmeans(X, K), BISECTING, d=3),
    Case(
        "kmeans_plus_plus",
        100_000,
        lambda X: ll.kmeans_plus_plus(X, K),
        {"scikit-learn": lambda X: cluster.kmeans_plusplus(X, K, n_local_trials=1)},
        d=3,
    ),
    Case("kmeans_steps", 20_000, lambda X, centres: ll.kmeans_steps(X, centres)),
    Case(
        "kmedoids",
        2000,
        lambda matrix: ll.kmedoids(ll.Distances(matrix), K),
        {"kmedoids": lambda matrix: kmedoids.fasterpam(matrix, K, random_state=0, n_cpu=1)},
        power=2,
    ),
    Case("fuzzy_art", 5000, lambda X: ll.fuzzy_art(X, 0.8), {"artlib": artlib_fuzzy_art}, d=4),
    Case("sse", 1_000_000, lambda X: ll.sse(X)),
    Case("within_sse", 1_000_000, lambda X, labels: ll.within_sse(X, labels)),
    Case(
        "diameter", 4000, lambda X: ll.diameter(X), {"SciPy": lambda X: pdist(X).max()}, 8, power=2
    ),
    Case("radius", 100_000, lambda X: ll.radius(X), d=3),
    Case("diana", 1000, lambda X: ll.diana(X), power=2),
    Case("diana_steps", 1000, lambda X: ll.diana_steps(X), power=2),
    Case("splinter_steps", 1000, lambda X: ll.splinter_steps(X), power=3),
    Case("divide", 1000, lambda X: ll.divide(X, "sse", "2-means")),
    Case("divide_steps", 1000, lambda X: ll.divide_steps(X, "diameter", "farthest-pair"), power=2),
    Case("minimum_spanning_tree", 50_000, lambda X: ll.minimum_spanning_tree(X), MST),
    Case("mst_divisive", 50_000, lambda X: ll.mst_divisive(X), MST),
    Case("mst_steps", 2000, lambda X: ll.mst_steps(X), power=2),
]
