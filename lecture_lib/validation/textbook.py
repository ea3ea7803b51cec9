"""The silhouette as it is worked by hand, one point at a time. `indices` has the fast version."""

from lecture_lib.core.arrays import Floats, Ints


def silhouette_of(i: int, D: Floats, labels: Ints) -> float:
    """Point i's silhouette, for two or more clusters and no noise."""
    own = labels == labels[i]
    if own.sum() == 1:
        return 0.0
    a = D[i, own].sum() / (own.sum() - 1)  # D[i, i] is 0.
    b = min(D[i, labels == other].mean() for other in set(labels[~own]))
    return 0.0 if a == b else float((b - a) / max(a, b))


def mean_silhouette(D: Floats, labels: Ints) -> float:
    """The mean over all points, from the square matrix of their distances."""
    return sum(silhouette_of(i, D, labels) for i in range(len(D))) / len(D)
