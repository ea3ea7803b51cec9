"""External validation: how well two labellings of the same rows agree.

Every measure is computed from the occupied cells of the contingency table, in O(n) memory.
"""

from fractions import Fraction
from math import comb
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Ints
from lecture_lib.core.labels import NOISE, as_labels


def rand_index(labels: Any, other: Any) -> float:
    """The share of the pairs of rows that are together in both labellings, or apart in both.

    A row labelled -1 is noise, and shares a cluster with no other row. A single row scores 1.

    >>> rand_index([0, 0, 1, 1], ["a", "a", "a", "b"])
    0.5
    """
    pairs, in_a, in_b, in_both = _pair_counts(*_checked(labels, other))
    disagreements = (in_a - in_both) + (in_b - in_both)
    return (pairs - disagreements) / pairs if pairs > 0 else 1.0


def adjusted_rand(labels: Any, other: Any) -> float:
    """The adjusted Rand index: 1 for the same clusters, about 0 for chance agreement.

    A row labelled -1 is noise, and shares a cluster with no other row. Leaving such rows out
    would reward a method for calling every hard case noise. scikit-learn takes -1 for a cluster.

    >>> adjusted_rand([0, 0, 1, 1], ["b", "b", "a", "a"]), adjusted_rand([0, 0, 1, 1], [0, 1, 0, 1])
    (1.0, -0.5)
    """
    pairs, in_a, in_b, in_both = _pair_counts(*_checked(labels, other))
    if in_a == in_b == in_both:
        return 1.0
    expected = Fraction(in_a * in_b, pairs)
    return float((in_both - expected) / (Fraction(in_a + in_b, 2) - expected))


def purity(labels: Any, classes: Any) -> float:
    """The share of the rows that belong to the most frequent class of their cluster.

    The clusters come first, and the known classes second. A cluster of one row is always pure,
    so noise (-1) cannot stand alone as it does in the other measures: calling every row noise
    would score 1. Instead, a row that is noise in either labelling counts only if it is noise
    in both.

    >>> purity([0, 0, 0, 1, 1], ["a", "a", "b", "b", "b"]), purity([0, 0, -1, -1], [5, 5, 7, -1])
    (0.8, 0.75)
    """
    a, b = _checked(labels, classes, "classes")
    clusters, _, counts = occupied_cells(a, b)
    largest = np.zeros(len(a), dtype=int)
    np.maximum.at(largest, clusters, counts)
    return float((largest.sum() + np.sum((a == NOISE) & (b == NOISE))) / len(a))


def normalised_mutual_information(labels: Any, other: Any) -> float:
    """NMI: the mutual information of two labellings, divided by the mean of their entropies.

    It is 1 for the same clusters and 0 for independent ones. It is not adjusted for chance.
    A row labelled -1 is noise, and counts as a cluster of its own.

    >>> normalised_mutual_information([0, 0, 1, 1], [0, 1, 0, 1])
    0.0
    >>> round(normalised_mutual_information([0, 0, 1, 1], [0, 1, 2, 3]), 4)
    0.6667
    """
    a, b = map(_noise_apart, _checked(labels, other))
    separate = _entropy(np.bincount(a)) + _entropy(np.bincount(b))
    if separate == 0:
        return 1.0
    mutual_information = separate - _entropy(occupied_cells(a, b)[2])
    return max(0.0, mutual_information) / (separate / 2)


def _checked(labels: Any, other: Any, name: str = "other") -> tuple[Ints, Ints]:
    """Two labellings of n rows, each with numbers from -1 to n - 1."""
    a = labels if _is_numbered(labels) else as_labels(labels)
    is_ready = _is_numbered(other) and len(other) == len(a)
    b = other if is_ready else as_labels(other, len(a), name)
    return a.astype(int), b.astype(int)


def _is_numbered(labels: Any) -> bool:
    """Whether the labels are an array of such numbers already, and need no check row by row."""
    if type(labels) is not np.ndarray or labels.dtype.kind != "i" or labels.ndim != 1:
        return False
    return len(labels) > 0 and labels.min() >= NOISE and labels.max() < len(labels)


def _noise_apart(labels: Ints) -> Ints:
    """The labels, with a new cluster for each noise row."""
    is_noise = labels == NOISE
    return np.where(is_noise, labels.max() + np.cumsum(is_noise), labels)


def occupied_cells(a: Ints, b: Ints) -> tuple[Ints, Ints, Ints]:
    """For each occupied cell of the contingency table: its label in a, in b, and its count of rows.

    Rows that are noise in either labelling are left out.
    """
    is_grouped = (a != NOISE) & (b != NOISE)
    a, b = a[is_grouped], b[is_grouped]
    width = int(b.max(initial=0)) + 1
    cells, counts = np.unique(a.astype(np.int64) * width + b, return_counts=True)
    return cells // width, cells % width, counts


def _pair_counts(a: Ints, b: Ints) -> tuple[int, int, int, int]:
    """The number of all pairs of rows, and of those together in a, in b and in both."""
    a, b = _noise_apart(a), _noise_apart(b)
    sizes = np.bincount(a), np.bincount(b), occupied_cells(a, b)[2]
    in_a, in_b, in_both = map(_pairs_within, sizes)
    return comb(len(a), 2), in_a, in_b, in_both


def _pairs_within(sizes: Ints) -> int:
    """The number of pairs inside groups of these sizes. It can outgrow 32 bits."""
    return int((sizes.astype(np.int64) * (sizes - 1) // 2).sum())


def _entropy(sizes: Ints) -> float:
    """The entropy in bits. Sorting makes the rounding independent of the groups' numbers."""
    shares = np.sort(sizes[sizes > 0]) / sizes.sum()
    return float(-(shares * np.log2(shares)).sum())
