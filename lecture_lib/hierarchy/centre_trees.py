"""The search for many clusters' nearest at once, in KD-trees of their centres."""

import math

import numpy as np

from lecture_lib.core.arrays import Bools, Floats, Ints
from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.hierarchy.centres import Centres, rounding_error
from lecture_lib.spatial.neighbours import kd_tree, workers

BATCH = 2**16  # Candidates that are compared at a time.


class CentreTree:
    """A KD-tree of some clusters. It is out of date once any of them has merged."""

    def __init__(self, centres: Centres, clusters: Ints) -> None:
        self.centres, self.clusters = centres, clusters
        self.tree = kd_tree(centres.rounded(clusters), leaf_size=10, shrink_boxes=False)
        self.smallest_size = centres.sizes[clusters].min()

    def candidates(self, a: Ints, k: int) -> tuple[Ints, Floats]:
        """For each a, a column of the k nearest centres, and the least height to any other cluster.

        Such a cluster is no nearer than the last one found, and no smaller than the smallest.
        """
        if k > len(self.clusters):
            return self.clusters[:, None].repeat(len(a), axis=1), np.full(len(a), np.inf)
        rounded = self.centres.rounded(a)
        distances, places = self.tree.query(rounded, k=range(1, k + 1), workers=workers())
        least_height = distances[:, -1] - rounding_error(rounded)
        if self.centres.linkage == "ward":
            least_height *= np.sqrt(2 / (1 / self.centres.sizes[a] + 1 / self.smallest_size))
        return self.clusters[places.T], least_height


class NearAndFar:
    """The live clusters in two parts, so that few merges do not need a new tree of them all.

    The `near` clusters lie around the given `active` ones. The `far` ones share a lasting tree.
    """

    def __init__(self, centres: Centres, live: Ints, active: Ints) -> None:
        around, _ = CentreTree(centres, live).candidates(active, 1 + math.isqrt(len(live)))
        self.centres, self.near = centres, np.union1d(around, active)
        self.is_near = np.zeros(len(centres.X), dtype=bool)
        self.is_near[self.near] = True
        far = live[~self.is_near[live]]
        self.far = CentreTree(centres, far) if len(far) > 0 else None

    def nearest(self, queries: Ints, is_live: Bools, rank: Ints) -> Ints:
        """As `nearest_in_trees` among all live clusters, as long as only near ones have merged."""
        near = CentreTree(self.centres, self.near[is_live[self.near]])
        answers = nearest_in_trees([near], queries, rank)
        if self.far:
            limits = with_tolerance(self.centres.heights(queries, answers), self.centres.tolerance)
            _, least_far = self.far.candidates(queries, 1)
            unsure = (least_far <= limits) | (answers == queries)  # It may be the last near one.
            answers[unsure] = nearest_in_trees([near, self.far], queries[unsure], rank)
        return answers


def nearest_in_trees(trees: list[CentreTree], queries: Ints, rank: Ints) -> Ints:
    """The cluster in the trees with the least height to each query; in a tie, that of least rank.

    It is sought among each tree's k nearest centres. Where that may be too few, k grows.
    """
    answers, waiting, k = np.zeros_like(queries), np.arange(len(queries)), 6
    while len(waiting) > 0:
        step, uncertain = 1 + BATCH // k, []
        for batch in np.split(waiting, range(step, len(waiting), step)):
            a = queries[batch]
            found, least_heights = zip(*(tree.candidates(a, k) for tree in trees), strict=True)
            answers[batch], tie_limits = _best(trees[0].centres, a, np.vstack(found), rank)
            uncertain.append(batch[np.min(least_heights, axis=0) <= tie_limits])
        waiting, k = np.concatenate(uncertain), 3 * k
    return answers


def _best(centres: Centres, a: Ints, candidates: Ints, rank: Ints) -> tuple[Ints, Floats]:
    """Of the (k, len(a)) candidates, the nearest to each a, and the height up to which they tie."""
    heights = np.where(candidates == a, np.inf, centres.heights(a, candidates))
    tie_limits = with_tolerance(heights.min(axis=0), centres.tolerance)
    is_nearest = heights <= tie_limits
    centres.has_met_tie |= bool(np.count_nonzero(is_nearest) > len(a))
    chosen = np.where(is_nearest, rank[candidates], len(rank)).argmin(axis=0)
    return candidates[chosen, np.arange(len(a))], tie_limits
