"""Building trees from the bottom up, and the theory of them."""

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

import lecture_lib as ll
from benchmarks.sweep.case import Case, Peer

fastcluster, quitefastmst = Peer("fastcluster"), Peer("quitefastmst")


def linkage_case(linkage: str, n: int, d: int) -> Case:
    peers = {"fastcluster": lambda X: fastcluster.linkage(X, linkage)}
    if linkage in ("single", "centroid", "median", "ward") and d < 10:
        peers = {"fastcluster": lambda X: fastcluster.linkage_vector(X, linkage)}
    if linkage == "single":
        peers["quitefastmst"] = lambda X: quitefastmst.mst_euclid(X)
    return Case(f"agglomerate, {linkage}", n, lambda X: ll.agglomerate(X, linkage), peers, d, 2)


def stored_case(linkage: str) -> Case:
    peers = {
        "fastcluster": lambda condensed: fastcluster.linkage(condensed, linkage),
        "SciPy": lambda condensed: hierarchy.linkage(condensed, linkage),
    }
    return Case(
        f"agglomerate, {linkage}, stored",
        3000,
        lambda condensed: ll.agglomerate(ll.Distances(condensed), linkage),
        peers,
        power=2,
    )


def algorithm_case(algorithm: str, n: int, power: int) -> Case:
    job = f"agglomerate_by, {algorithm}"
    return Case(job, n, lambda X: ll.agglomerate_by(algorithm, X, "average"), power=power)


def rule_cases(rule: ll.StopAtCount | ll.StopAtDistance | ll.StopAtFraction) -> list[Case]:
    name = type(rule).__name__
    return [
        Case(f"{name}.labels", 2000, lambda X: rule.labels(X), power=2),
        Case(f"{name}.witness", 1000, lambda X: rule.witness(np.unique(X, axis=0)), power=2),
    ]


CASES = [
    *(linkage_case(linkage, 4000, 3) for linkage in ll.LINKAGES),
    *(linkage_case(linkage, 2000, 100) for linkage in ll.LINKAGES),
    *(stored_case(linkage) for linkage in ("single", "average")),
    algorithm_case("definition", 40, 3),
    algorithm_case("scan", 300, 3),
    algorithm_case("heap", 1000, 2),
    algorithm_case("chain", 2000, 2),
    Case("merge_steps", 200, lambda X: ll.merge_steps(X, "average"), power=3),
    Case("chain_steps", 1000, lambda X: ll.chain_steps(X, "average"), power=2),
    Case("lance_williams", 100, lambda n: ll.lance_williams(n, 2, 3)),
    Case(
        "cluster_distance",
        4000,
        lambda X, halves: ll.cluster_distance(X, *halves, "average"),
        {"SciPy": lambda X, halves: cdist(X[halves[0]], X[halves[1]]).mean()},
        power=2,
    ),
    Case(
        "cluster_similarity",
        2000,
        lambda similarities, halves: ll.cluster_similarity(similarities, *halves, "single"),
        power=2,
    ),
    Case("ward_increment", 100_000, lambda X, halves: ll.ward_increment(X, *halves)),
    Case("ultrametric_counterexample", 2000, lambda X: ll.ultrametric_counterexample(X), power=2),
    Case(
        "euclidean_counterexample",
        1000,
        lambda X: ll.euclidean_counterexample(X, metric="cityblock"),
        power=3,
    ),
    *rule_cases(ll.StopAtCount(3)),
    *rule_cases(ll.StopAtDistance(0.5)),
    *rule_cases(ll.StopAtFraction(0.1)),
]
