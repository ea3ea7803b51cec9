"""Scoring a clustering, comparing two, and choosing the number of clusters."""

from collections.abc import Callable

import numpy as np

import lecture_lib as ll
from benchmarks.sweep.case import Call, Case, Peer
from benchmarks.sweep.cases.distances import ward_labels

metrics = Peer("sklearn.metrics")


def sklearn_index(name: str) -> dict[str, Call]:
    return {"scikit-learn": lambda X, labels: getattr(metrics, name)(X, labels)}


def index_case(ours: Callable[..., object], peer: str, n: int, d: int, power: int = 1) -> Case:
    return Case(ours.__name__, n, lambda X, labels: ours(X, labels), sklearn_index(peer), d, power)


def agreement_case(ours: Callable[..., float], peer: Callable[..., float]) -> Case:
    return Case(
        ours.__name__,
        300_000,
        lambda labels, other_labels: ours(labels, other_labels),
        {"scikit-learn": lambda labels, other_labels: peer(labels, other_labels)},
    )


def sklearn_purity(labels: np.ndarray, classes: np.ndarray) -> float:
    return metrics.cluster.contingency_matrix(labels, classes, sparse=True).max(axis=1).sum()


CASES = [
    index_case(ll.silhouette, "silhouette_score", 4000, 2, power=2),
    index_case(ll.silhouette_values, "silhouette_samples", 3000, 300, power=2),
    index_case(ll.calinski_harabasz, "calinski_harabasz_score", 200_000, 8),
    index_case(ll.davies_bouldin, "davies_bouldin_score", 200_000, 8),
    agreement_case(ll.rand_index, lambda a, b: metrics.rand_score(a, b)),
    agreement_case(ll.adjusted_rand, lambda a, b: metrics.adjusted_rand_score(a, b)),
    agreement_case(
        ll.normalised_mutual_information, lambda a, b: metrics.normalized_mutual_info_score(a, b)
    ),
    agreement_case(ll.purity, sklearn_purity),
    Case("sse_curve", 50_000, lambda X, tree: ll.sse_curve(X, tree)),
    Case("elbow", 1000, lambda n: ll.elbow(1 / np.arange(1, n + 1))),
    Case("gap_statistic, ward", 3000, lambda X: ll.gap_statistic(X, "ward")),
    Case(
        "gap_statistic, k-means",
        1000,
        lambda X: ll.gap_statistic(X, lambda part, k: ll.kmeans(part, k).labels, references=5),
    ),
    Case("bootstrap_stability", 2000, lambda X: ll.bootstrap_stability(X, ward_labels, rounds=20)),
    Case("subset_stability", 2000, lambda X: ll.subset_stability(X, ward_labels, rounds=20)),
]
