"""How well two clusterings of the same rows agree."""

from collections import Counter
from fractions import Fraction
from math import comb
from typing import Any

from lecture_lib.core.arrays import Ints
from lecture_lib.core.labels import NOISE, as_labels


def adjusted_rand(labels: Any, other: Any) -> float:
    """The adjusted Rand index: 1 for the same clusters, about 0 for chance agreement.

    A row labelled -1 is noise, and shares a cluster with no other row. Leaving such rows out
    would reward a method for calling every hard case noise. scikit-learn takes -1 for a cluster.

    >>> adjusted_rand([0, 0, 1, 1], ["b", "b", "a", "a"]), adjusted_rand([0, 0, 1, 1], [0, 1, 0, 1])
    (1.0, -0.5)
    """
    a = as_labels(labels)
    b = as_labels(other, len(a), "other")
    in_a, in_b, in_both = _pairs_together(a), _pairs_together(b), _pairs_together(a, b)
    if in_a == in_b == in_both:
        return 1.0
    expected = Fraction(in_a * in_b, comb(len(a), 2))
    return float((in_both - expected) / (Fraction(in_a + in_b, 2) - expected))


def _pairs_together(*clusterings: Ints) -> int:
    """How many pairs of rows share a cluster in every one of the clusterings."""
    sizes = Counter(zip(*clusterings, strict=True))
    return sum(comb(size, 2) for labels, size in sizes.items() if NOISE not in labels)
