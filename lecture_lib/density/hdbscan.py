"""HDBSCAN: single linkage on mutual reachability, keeping the clusters that last longest."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Ints
from lecture_lib.core.checks import check_count, check_memory
from lecture_lib.core.distances import Distances
from lecture_lib.core.edges import Edges
from lecture_lib.core.labels import NOISE, renumbered
from lecture_lib.core.points import Data, as_data
from lecture_lib.core.tables import ShownAsTable, Table
from lecture_lib.core.tolerance import equalise_ties
from lecture_lib.core.tree import Tree
from lecture_lib.density.condensed import Departure, condense, most_stable, stabilities
from lecture_lib.density.mutual_tree import core_distances, mutual_reachability_tree


@dataclass(frozen=True, repr=False, eq=False)
class StableClusters(ShownAsTable):
    """One label per row, -1 for noise, and the stages that led there.

    `tree` is single linkage on mutual reachability, and `departures` its condensed form.
    `stability` has a value for each condensed cluster. Label i is the cluster ``chosen[i]``.
    """

    labels: Ints
    tree: Tree
    departures: tuple[Departure, ...]
    stability: tuple[float, ...]
    chosen: tuple[int, ...]

    @property
    def n_clusters(self) -> int:
        """How many clusters there are. Noise is not one."""
        return len(self.chosen)

    def table(self) -> Table:
        noise, *sizes = np.bincount(self.labels - NOISE)
        rows = [[label, sizes[label], self.stability[c]] for label, c in enumerate(self.chosen)]
        return Table("Clusters", ["cluster", "points", "stability"], [*rows, ["noise", noise, ""]])


def hdbscan(
    data: Any, min_cluster_size: int, min_pts: int, *, metric: str = "euclidean"
) -> StableClusters:
    """The most stable clusters of min_cluster_size points or more. min_pts counts the point too.

    Tied merges are undone together, so the order of the rows changes only the numbering, which is
    by first appearance. A point that parts from two clusters just as they part from each other
    is in neither. The whole data set is never a cluster: if it never splits, all is noise.
    scikit-learn undoes tied merges one by one, so its labels can differ at such points, and now
    and then by a whole cluster.

    >>> hdbscan([0, 1, 2, 20, 22, 24, 90], min_cluster_size=3, min_pts=2).labels.tolist()
    [0, 0, 0, 1, 1, 1, -1]
    """
    data = as_data(data, metric)
    check_count("min_cluster_size", min_cluster_size, 2)
    tree = _single_link(data, min_pts)
    departures = tuple(condense(tree, min_cluster_size))
    stability = tuple(stabilities(departures))
    nodes = {step.child: step.node for step in departures}
    clusters = np.full(len(data), NOISE)
    for cluster in most_stable(departures, stability):
        clusters[tree.leaves(nodes[cluster])] = cluster
    chosen = tuple(dict.fromkeys(clusters[clusters != NOISE].tolist()))
    return StableClusters(renumbered(clusters), tree, departures, stability, chosen)


def mutual_reachability(data: Any, min_pts: int, *, metric: str = "euclidean") -> Distances:
    """For each two rows, the largest of their distance and their two values of `k_dist`.

    >>> mutual_reachability([0, 1, 5], min_pts=3).matrix.tolist()
    [[0.0, 5.0, 5.0], [5.0, 0.0, 5.0], [5.0, 5.0, 0.0]]
    """
    data = as_data(data, metric)
    check_memory(len(data), matrices=5)
    core = core_distances(data, min_pts)
    matrix = np.maximum(data.matrix, np.maximum.outer(core, core))
    np.fill_diagonal(matrix, 0)
    distances = Distances(matrix, data.names)
    distances.tolerance = data.tolerance
    return distances


def _single_link(data: Data, min_pts: int) -> Tree:
    """Single linkage on mutual reachability, without the matrix. Tied heights are identical."""
    a, b, heights = mutual_reachability_tree(data, min_pts).shortest_first()
    return Edges(a, b, equalise_ties(heights, data.tolerance)).to_tree(data.names, data.tolerance)
