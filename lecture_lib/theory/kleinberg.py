"""Kleinberg's three ways to stop single linkage. Each keeps two of his axioms and breaks the third.

Scale invariance: multiplying all distances by one number changes no cluster.
Richness: every partition is the answer for some distances.
Consistency: shrinking distances within clusters and stretching those between changes no cluster.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.checks import as_length, check_count, check_memory
from lecture_lib.core.distances import Distances
from lecture_lib.core.points import Data, as_data
from lecture_lib.core.tables import ShownAsTable, Table
from lecture_lib.core.tolerance import equalise_ties
from lecture_lib.divisive.measures import diameter
from lecture_lib.hierarchy.agglomerative import agglomerate
from lecture_lib.hierarchy.chain import has_ties


@dataclass(frozen=True, repr=False, eq=False)
class Witness(ShownAsTable):
    """On the `changed` distances the `axiom` calls for `wanted`, and the rule gave `found`."""

    axiom: str
    change: str
    changed: Distances
    wanted: Ints
    found: Ints

    def table(self) -> Table:
        rows = list(zip(self.changed.names, self.wanted, self.found, strict=True))
        return Table(
            f"{self.axiom.capitalize()} fails: {self.change}", ["", "wanted", "found"], rows
        )


@dataclass(frozen=True)
class StopAtCount:
    """Stop when k clusters are left. This breaks richness.

    >>> StopAtCount(2).witness([0, 1, 5])
    Richness fails: no distances give 3 clusters, not even these
       wanted  found
    0       0      0
    1       1      0
    2       2      1
    """

    k: int

    def __post_init__(self) -> None:
        check_count("k", self.k, 1)

    def labels(self, data: Any) -> Ints:
        """The clusters under this rule. Of equal distances, that of the earlier rows goes first.

        `agglomerate` breaks ties by the clusters made so far, which would break consistency too.
        """
        data = as_data(data)
        check_memory(len(data), matrices=6)
        tree = agglomerate(data, "single")
        if has_ties(tree.heights, data.tolerance):
            lengths = equalise_ties(data.matrix[~np.tri(len(data), dtype=bool)], data.tolerance)
            ranks = np.empty(len(lengths))
            ranks[np.argsort(lengths, kind="stable")] = 1 + np.arange(len(lengths))
            tree = agglomerate(Distances(ranks), "single")
        return tree.cut(k=self.k)

    def witness(self, data: Any) -> Witness:
        """A partition of other than k clusters, and distances that all but spell it out."""
        data = _distinct(data, least=max(2, self.k))
        count = self.k + 1 if self.k < len(data) else self.k - 1
        wanted = np.arange(len(data)) * count // len(data)
        changed = np.where(wanted[:, None] == wanted, 1.0, 100.0)
        change = f"no distances give {count} cluster{'s' * (count > 1)}, not even these"
        return _checked_witness(self.labels, data, "richness", change, changed, wanted)


@dataclass(frozen=True)
class StopAtDistance:
    """Merge only at distance r or less. This breaks scale invariance.

    >>> witness = StopAtDistance(2).witness([0, 1, 5])
    >>> witness.change, witness.wanted.tolist(), witness.found.tolist()
    ('all distances are multiplied by 0.2', [0, 0, 1], [0, 0, 0])
    """

    r: float

    def __post_init__(self) -> None:
        if as_length("r", self.r) == 0:
            raise ValueError("r must be above 0")

    def labels(self, data: Any) -> Ints:
        """The clusters under this rule."""
        return agglomerate(data, "single").cut(height=self.r)

    def witness(self, data: Any) -> Witness:
        """A change of unit that joins all the rows, or parts them if they are joined."""
        data = _distinct(data, least=2)
        wanted, D = self.labels(data), data.matrix
        factor = self.r / (2 * D.max()) if wanted.any() else 2 * self.r / D[D > 0].min()
        change = f"all distances are multiplied by {factor:.4g}"
        return _checked_witness(self.labels, data, "scale invariance", change, factor * D, wanted)


@dataclass(frozen=True)
class StopAtFraction:
    """Merge only at alpha times the largest distance, or less. This breaks consistency.

    >>> witness = StopAtFraction(0.5).witness([0, 1, 5])
    >>> witness.change, witness.wanted.tolist(), witness.found.tolist()
    ('the distance from 0 to 2, between clusters, grows to 20', [0, 0, 1], [0, 0, 0])
    """

    alpha: float

    def __post_init__(self) -> None:
        if not 0 < as_length("alpha", self.alpha) < 1:
            raise ValueError(f"alpha must lie strictly between 0 and 1, not {self.alpha!r}")

    def labels(self, data: Any) -> Ints:
        """The clusters under this rule."""
        data = as_data(data)
        return agglomerate(data, "single").cut(
            height=as_length("alpha", self.alpha) * diameter(data)
        )

    def witness(self, data: Any) -> Witness:
        """One stretched distance that joins the clusters, or shrunken ones that part the only one.

        As in Kleinberg's theorem, distances need not obey the triangle inequality.
        """
        data = _distinct(data, least=3)
        wanted, D = self.labels(data), data.matrix.copy()
        if wanted.any():
            a, b = np.unravel_index(np.argmax(D * (wanted[:, None] != wanted)), D.shape)
            D[a, b] = D[b, a] = 2 * D.max() / self.alpha
            ends = f"from {data.names[a]} to {data.names[b]}"
            change = f"the distance {ends}, between clusters, grows to {D[a, b]:.4g}"
        else:
            D[:] = D[D > 0].min()
            change = f"all distances within the one cluster shrink to {D.max():.4g}"
        return _checked_witness(self.labels, data, "consistency", change, D, wanted)


def _distinct(data: Any, least: int) -> Data:
    """Checked data. Kleinberg's distances are 0 only from a row to itself."""
    data = as_data(data)
    if len(data) < least:
        raise ValueError(f"this witness needs at least {least} rows, not {len(data)}")
    check_memory(len(data), matrices=9)  # For the witness, and for the rule's run on it.
    coincide = np.argwhere(np.triu(data.matrix == 0, 1))
    if len(coincide) > 0:
        a, b = coincide[0]
        raise ValueError(f"rows {a} and {b} are at distance 0; the axioms concern distinct points")
    return data


def _checked_witness(
    rule: Callable[[Any], Ints], data: Data, axiom: str, change: str, D: Floats, wanted: Ints
) -> Witness:
    """The witness for the changed distances D, once the rule is seen to fail on them."""
    changed = Distances(D * (1 - np.eye(len(D))), data.names)
    found = rule(changed)
    if np.array_equal(found, wanted):
        raise ValueError(f"on these data the breach of {axiom} is lost in rounding")
    return Witness(axiom, change, changed, wanted, found)
