"""A cluster that remembers how it was merged, as weighted and median linkage require."""

from dataclasses import dataclass

import numpy as np

from lecture_lib.core.arrays import Floats


@dataclass(frozen=True)
class Cluster:
    """Some rows, and how many merges each has been through (None if that is not known)."""

    rows: tuple[int, ...]
    depths: tuple[int, ...] | None

    def __len__(self) -> int:
        return len(self.rows)

    def __add__(self, other: "Cluster") -> "Cluster":
        if self.depths is None or other.depths is None:
            return Cluster(self.rows + other.rows, None)
        return Cluster(self.rows + other.rows, tuple(d + 1 for d in self.depths + other.depths))

    @property
    def equal_shares(self) -> Floats:
        """Weights under which every point counts the same."""
        return np.full(len(self), 1 / len(self))

    @property
    def halved_shares(self) -> Floats:
        """Weights under which every merge halves a point's share."""
        if self.depths is None:
            raise ValueError(
                "weighted and median linkage depend on the order of earlier merges: "
                "nest the rows in pairs, as in [[0, 1], 2]"
            )
        return 0.5 ** np.array(self.depths)


def singletons(n: int) -> list[Cluster]:
    """Every row in a cluster of its own."""
    return [Cluster((row,), (0,)) for row in range(n)]
