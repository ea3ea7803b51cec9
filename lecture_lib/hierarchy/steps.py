"""The steps of agglomerative clustering, as data for tables, figures and answer keys."""

from dataclasses import dataclass

from lecture_lib.core.arrays import Floats
from lecture_lib.core.distances import matrix_table
from lecture_lib.core.points import Data
from lecture_lib.core.tables import ShownAsTable, Table, cluster_name
from lecture_lib.hierarchy.clusters import Cluster
from lecture_lib.hierarchy.linkages import Linkage


@dataclass(frozen=True, repr=False, eq=False)
class MergeStep(ShownAsTable):
    """One merge: rows i < j of the matrix `before` become row i of the matrix `after`.

    `clusters` are the rows of `before`. Under Ward linkage the matrices hold ΔSSE.
    """

    data: Data
    linkage: Linkage
    clusters: list[Cluster]
    i: int
    j: int
    before: Floats
    after: Floats

    @property
    def proximity(self) -> float:
        """The entry of `before` that chose this merge."""
        return float(self.before[self.i, self.j])

    @property
    def height(self) -> float:
        """The height of this merge in the tree."""
        return self.linkage.height(self.proximity)

    @property
    def names_before(self) -> list[str]:
        """The names of the rows of `before`."""
        return [cluster_name(cluster.rows, self.data.names) for cluster in self.clusters]

    @property
    def names_after(self) -> list[str]:
        """The names of the rows of `after`."""
        clusters = merged(self.clusters, self.i, self.j)
        return [cluster_name(cluster.rows, self.data.names) for cluster in clusters]

    @property
    def changed(self) -> list[tuple[int, int]]:
        """The (row, column) of each newly computed cell of `after`."""
        others = [k for k in range(len(self.after)) if k != self.i]
        return [(self.i, k) for k in others] + [(k, self.i) for k in others]

    def table(self) -> Table:
        a, b = self.names_before[self.i], self.names_before[self.j]
        caption = f"After merging {a} and {b} at {self.linkage.quantity} {self.proximity:.6g}"
        return matrix_table(caption, self.names_after, self.after, self.changed)


def merged(clusters: list[Cluster], i: int, j: int) -> list[Cluster]:
    """The clusters after cluster j has joined cluster i."""
    return [c + clusters[j] if k == i else c for k, c in enumerate(clusters) if k != j]
