"""Tell a clustering of the penguins from labels that need no clustering.

Labels alone cannot always tell. On unscaled columns the mass decides every distance, so an honest
method cuts the birds by mass, and sometimes just where the rival does. Such labels go to a marker.
"""

from collections.abc import Iterator

import numpy as np

import lecture_lib as ll
from grader.assignments.capstone.standardise import standardise
from grader.assignments.common.labels import same_clusters_and_noise
from lecture_lib.core.arrays import Ints

COLUMNS = ("bill length", "bill depth", "flipper length", "body mass")
FLIPPER, MASS = 2, 3  # columns
HEAVY = 4200  # grams
CLUSTER_COUNTS = range(2, 7)
LOOKS_LIKE_THE_RIVAL, NEARLY_THE_SAME = 0.6, 0.9  # adjusted Rand indices


def rival(X: np.ndarray) -> Ints:
    """1 for the heavy birds and 0 for the rest."""
    return (X[:, MASS] > HEAVY).astype(int)


def is_copy(X: np.ndarray, labels: Ints) -> bool:
    """Are the labels the rival's, however numbered, on a sample where no usual method gives it?"""
    return same_clusters_and_noise(labels, rival(X)) and not _is_usual_result(X, labels)


def why_doubtful(X: np.ndarray, labels: Ints) -> str | None:
    """Why the labels may have been made without clustering, or None if nothing suggests it."""
    if same_clusters_and_noise(labels, rival(X)):
        return f"These labels are the rival split at {HEAVY} g, which a method may also give here."
    if _is_stable(standardise(X), labels):
        return None
    shortcut = _near_the_rival(X, labels) or _cut_of_one_column(X, labels)
    return shortcut if shortcut and not _is_usual_result(X, labels) else None


def _near_the_rival(X: np.ndarray, labels: Ints) -> str | None:
    """Do the labels only subdivide the rival, or agree with it better than with any real result?"""
    kept = labels != ll.NOISE
    ours, theirs = labels[kept], rival(X)[kept]
    if all(np.ptp(theirs[ours == label]) == 0 for label in set(ours)):
        return f"No cluster in these labels crosses the rival split at {HEAVY} g."
    agreement = ll.adjusted_rand(ours, theirs)
    if agreement < LOOKS_LIKE_THE_RIVAL or _agrees_with_a_result(X, labels, agreement):
        return None
    return f"These labels are nearer to the rival split at {HEAVY} g than to a usual method's."


def _cut_of_one_column(X: np.ndarray, labels: Ints) -> str | None:
    """Do the labels cut one column into ranges, at places that no method would choose?"""
    if ll.NOISE in labels:
        return None
    for name, column in zip(COLUMNS, X.T, strict=True):
        clusters = (column[labels == label] for label in set(labels))
        lows, highs = np.array(sorted((values.min(), values.max()) for values in clusters)).T
        is_cut = (highs[:-1] <= lows[1:]).all() and not _is_result(column[:, None], labels)
        if is_cut and not _agrees_with_a_result(X, labels, NEARLY_THE_SAME):
            return f"These labels only cut the birds by {name}, where no usual method cuts them."
    return None


def _agrees_with_a_result(X: np.ndarray, labels: Ints, above: float) -> bool:
    """Is the adjusted Rand index with some method's result on scaled columns above this value?"""
    kept = labels != ll.NOISE
    results = (result for Y in _scalings(X) for result in _usual_results(Y))
    return any(ll.adjusted_rand(labels[kept], result[kept]) > above for result in results)


def _is_usual_result(X: np.ndarray, labels: Ints) -> bool:
    """Does a usual method give the labels, on unscaled or scaled columns, or on the mass alone?"""
    return any(_is_result(Y, labels) for Y in (X, X[:, [MASS]], *_scalings(X)))


def _is_result(Y: np.ndarray, labels: Ints) -> bool:
    return _is_stable(Y, labels) or any(
        same_clusters_and_noise(labels, y) for y in _usual_results(Y)
    )


def _scalings(X: np.ndarray) -> tuple[np.ndarray, ...]:
    """The columns standardised, divided by their ranges, as logarithms, and with the mass in kg."""
    return standardise(X), X / np.ptp(X, axis=0), np.log(X), X / (1, 1, 1, 1000)


def _usual_results(Y: np.ndarray) -> Iterator[Ints]:
    """The clusterings of Y by the book's trees and by k-medoids."""
    for linkage in ll.LINKAGES:
        yield from _cuts(ll.agglomerate(Y, linkage))
    for linkage in ("single", "complete", "average"):
        yield from _cuts(ll.agglomerate(Y, linkage, metric="cityblock"))
    yield from _cuts(ll.diana(Y))
    yield from (ll.kmedoids(Y, k).labels for k in CLUSTER_COUNTS)


def _cuts(tree: ll.Tree) -> Iterator[Ints]:
    return (tree.cut(k=k) for k in CLUSTER_COUNTS)


def _is_stable(Y: np.ndarray, labels: Ints) -> bool:
    """Could k-means end here? It could if every row is nearest to the mean of its own cluster."""
    if ll.NOISE in labels:
        return False
    means = [Y[labels == label].mean(axis=0) for label in np.unique(labels)]
    return same_clusters_and_noise(
        labels, np.linalg.norm(Y[:, None] - means, axis=2).argmin(axis=1)
    )
