"""Ward's method in rounds, with a KD-tree that finds many clusters' nearest at once."""

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.edges import Edges
from lecture_lib.core.optional import has_scipy
from lecture_lib.core.progress import progress
from lecture_lib.hierarchy.centre_trees import CentreTree, NearAndFar, nearest_in_trees
from lecture_lib.hierarchy.centres import Centres
from lecture_lib.spatial.neighbours import kd_tree

ROUNDS_BASE = 6  # In d dimensions, a KD-tree pays from about ROUNDS_BASE**d points.
MIN_PAIRS = 16  # With fewer merges than this, a round costs more than the chain.
MIN_FOR_PARTS = 8000  # With fewer clusters, a new KD-tree of them all is quickest.
FEW_STALE = 4  # Among n clusters, up to this times √n are too few to repay a whole new tree.


def suits_rounds(X: Floats) -> bool:
    """Whether there are so many points, for their dimensions, that a KD-tree would pay."""
    return len(X) >= ROUNDS_BASE ** X.shape[1] and has_scipy()


def reciprocal_rounds(centres: Centres) -> tuple[Edges, Ints]:
    """Merge all mutual nearest neighbours, in rounds. Also return the clusters left.

    A merged cluster is never nearer to a third than both its halves were. So no merge
    spoils another, and a cluster looks again only when it or its nearest has merged. When
    few do so, only the clusters around them get a new tree.

    Those that must look again are `stale`. For every other live cluster, `nearest` is up to date.
    """
    n, found = len(centres.X), []
    live = stale = kd_tree(centres.X, leaf_size=10).indices  # Near ones together.
    nearest = np.zeros(n, dtype=int)
    # On a grid, ties that all went the same way would leave hardly any pair mutual.
    rank = np.random.default_rng(0).permutation(n)
    position, is_live, parts = np.argsort(live), np.ones(n, dtype=bool), None
    in_order, count = live, n
    with progress("Ward linkage, merges", n - 1) as report:
        while count > 1:
            if count < MIN_FOR_PARTS or len(stale) > FEW_STALE * count**0.5:
                parts, live = None, live[is_live[live]]
                nearest[stale] = nearest_in_trees([CentreTree(centres, live)], stale, rank)
            else:
                parts = parts or NearAndFar(centres, live[is_live[live]], stale)
                nearest[stale] = parts.nearest(stale, is_live, rank)
            mutual = stale[nearest[nearest[stale]] == stale]
            a = in_order[np.unique(position[np.minimum(mutual, nearest[mutual])])]
            b = nearest[a]
            if len(a) < MIN_PAIRS:
                break
            found.append(Edges(a, b, centres.merge(a, b)))
            if parts and not parts.is_near[[a, b]].all():
                parts = None
            merged = np.zeros(n, dtype=bool)
            merged[a] = merged[b] = True
            is_live[b], count = False, count - len(b)
            stale = in_order[np.sort(position[merged.take(nearest) & is_live])]
            report(n - count)
    return Edges.concatenate(found), live[is_live[live]]
