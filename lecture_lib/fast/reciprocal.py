"""Ward linkage in rounds: all pairs of mutually nearest clusters merge at once."""

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.progress import progress
from lecture_lib.core.tolerance import widened
from lecture_lib.cores import workers
from lecture_lib.fast.centres import Centres, rounding_of
from lecture_lib.fast.links import Links, joined

FEWEST_PAIRS = 16  # With fewer merges than this, a round costs more than the chain.
BATCH = 2**16  # Candidates that are weighed at a time.


def reciprocal_rounds(centres: Centres) -> tuple[Links, Ints]:
    """The merges made while rounds pay their way, and the clusters that are left.

    A merged cluster is never nearer to a third than both its halves were. So no merge
    spoils another, and a cluster looks again only when it or its nearest has merged.
    """
    from scipy.spatial import KDTree

    n, found = len(centres.X), []
    live = stale = KDTree(centres.X, balanced_tree=False).indices  # Near ones together.
    nearest = np.zeros(n, dtype=int)
    # On a grid, ties that all went the same way would leave hardly any pair mutual.
    rank = np.random.default_rng(0).permutation(n)
    with progress("Ward linkage, merges", n - 1) as report:
        while len(live) > 1:
            nearest[stale] = _nearest(centres, live, stale, rank)
            a = live[(nearest[nearest[live]] == live) & (live < nearest[live])]
            b = nearest[a]
            if len(a) < FEWEST_PAIRS:
                break
            found.append(Links(a, b, centres.merge(a, b)))
            merged, gone = np.zeros((2, n), dtype=bool)
            merged[a] = merged[b] = gone[b] = True
            live = live[~gone[live]]
            stale = live[merged[nearest[live]]]
            report(n - len(live))
    return joined(found), live


def _nearest(centres: Centres, live: Ints, asking: Ints, rank: Ints) -> Ints:
    """The nearest live cluster to each that asks. Those in doubt ask again for more."""
    from scipy.spatial import KDTree

    tree = KDTree(centres.rough(live), balanced_tree=False, compact_nodes=False)
    smallest = centres.sizes[live].min()
    answers, waiting, k = np.zeros_like(asking), np.arange(len(asking)), 6
    while len(waiting) > 0:
        k, doubtful = min(k, len(live)), []
        step = 1 + BATCH // k
        for batch in np.split(waiting, range(step, len(waiting), step)):
            a = asking[batch]
            rough = centres.rough(a)
            distances, places = tree.query(rough, k=k, workers=workers())
            answers[batch], limits = _best(centres, a, live[places.T], rank)
            # Any other cluster is farther than the last one found, and not smaller.
            beyond = distances[:, -1] - rounding_of(rough)
            floors = beyond * np.sqrt(2 / (1 / centres.sizes[a] + 1 / smallest))
            doubtful.append(batch[(floors <= limits) & (k < len(live))])
        waiting, k = np.concatenate(doubtful), 3 * k
    return answers


def _best(centres: Centres, a: Ints, others: Ints, rank: Ints) -> tuple[Ints, Floats]:
    """Of the (k, len(a)) others, the nearest to each a, and the limit of a tie."""
    heights = np.where(others == a, np.inf, centres.heights(a, others))
    limits = widened(heights.min(axis=0), centres.blur)
    chosen = np.where(heights <= limits, rank[others], len(rank)).argmin(axis=0)
    return others[chosen, np.arange(len(a))], limits
