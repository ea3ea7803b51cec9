"""Ward, centroid and median linkage with no matrix: a cluster is a centre and a size."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.edges import Edges
from lecture_lib.core.optional import has_scipy
from lecture_lib.core.pairwise import cdist
from lecture_lib.core.points import Points
from lecture_lib.core.progress import progress, tracked
from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.hierarchy.chain import chain_merges, sorted_by_height
from lecture_lib.hierarchy.linkages import Linkage
from lecture_lib.spatial.bounds import SquaredDistanceBounds
from lecture_lib.spatial.neighbours import kd_tree, split_off_duplicates, workers

ROUNDS_BASE = 6  # In d dimensions, Ward's rounds pay from about ROUNDS_BASE**d points.
MIN_PAIRS = 16  # With fewer merges than this, a round costs more than the chain.
BATCH = 2**16  # Candidates that a round compares at a time.
MAX_SHORTLIST = 200  # A longer one shows that the lower bounds are too coarse for these points.


def merges_of_centres(points: Points, linkage: Linkage) -> Edges:
    """The merges of Ward, centroid or median linkage, in the tree's order. O(n) memory."""
    rows, sizes, duplicates = split_off_duplicates(points.coordinates)
    centres = Centres(points.coordinates[rows], sizes, linkage.name, points.tolerance)
    if linkage.can_invert:
        merges = Edges.of(tracked(closest_pair_merges(centres), "Merges", len(rows) - 1))
    else:
        merges = _ward_merges(centres)
    return Edges.concatenate([duplicates, merges.among(rows)])


class Centres:
    """The clusters' centres and sizes. Methods take one cluster or arrays of them.

    A centre is stored as an offset from the cluster's own row of X. Their sum loses digits far
    from the origin, so it serves only to make shortlists.
    """

    def __init__(self, X: Floats, sizes: Ints, linkage: str, tolerance: float) -> None:
        self.X, self.offsets, self.sizes = X, np.zeros(X.shape), sizes.astype(float)
        self.linkage, self.tolerance = linkage, tolerance

    def rounded(self, a: Any) -> Floats:
        """The centres of clusters a, as plain coordinates."""
        return self.X.take(a, axis=0) + self.offsets.take(a, axis=0)

    def heights(self, a: Any, b: Any) -> Floats:
        """The heights at which clusters a would merge with clusters b."""
        return self._heights(a, b, self._differences(a, b))

    def merge(self, a: Any, b: Any) -> Floats:
        """Merge clusters b into clusters a, and return the heights."""
        differences = self._differences(a, b)
        heights = self._heights(a, b, differences)
        self.sizes[a] += self.sizes[b]
        weight_of_b = 0.5 if self.linkage == "median" else self.sizes[b] / self.sizes[a]
        self.offsets[a] += (weight_of_b * differences.T).T
        return heights

    def _differences(self, a: Any, b: Any) -> Floats:
        """The vectors from centres a to centres b."""
        X, offsets = self.X, self.offsets
        return (X.take(b, 0) - X.take(a, 0)) + (offsets.take(b, 0) - offsets.take(a, 0))

    def _heights(self, a: Any, b: Any, differences: Floats) -> Floats:
        squares = np.vecdot(differences, differences)
        if self.linkage == "ward":
            squares = squares * 2 / (1 / self.sizes[a] + 1 / self.sizes[b])
        return np.sqrt(squares)


def _rounding_error(rounded: Floats) -> Floats:
    """How far off the distance from a rounded centre to one near it can be."""
    return 4 * np.spacing(np.abs(rounded)).sum(axis=-1)


class CentreScan:
    """`Clusters` that find the nearest centre by measuring to all, in O(nd) time.

    The `count` clusters that are left fill the first places of its arrays. `size_terms` holds
    1 / (2 size): Ward's squared height is the squared distance between two centres, divided by
    the sum of their terms.
    """

    def __init__(self, centres: Centres, rows: Ints) -> None:
        self.centres, self.rows, self.count = centres, rows.copy(), len(rows)
        self.rounded = centres.rounded(rows)
        self.bounds = SquaredDistanceBounds(self.rounded)
        self.rounding_errors = _rounding_error(self.rounded)
        self.size_terms = 0.5 / centres.sizes[rows]
        self.place = dict(zip(rows.tolist(), range(len(rows)), strict=True))

    def nearest(self, a: int) -> Ints:
        """The clusters nearest to a, lowest first."""
        i, count = self.place[a], self.count
        shortlist = self._shortlist(i, self.bounds.lower_bounds(i, count), are_bounds=True)
        if len(shortlist) > MAX_SHORTLIST:
            squares = cdist(self.rounded[i : i + 1], self.rounded[:count], "sqeuclidean")[0]
            shortlist = self._shortlist(i, squares, are_bounds=False)
        if len(shortlist) == 1:
            return shortlist
        shortlist.sort()
        heights = self.centres.heights(a, shortlist)
        least = heights.item(heights.argmin())
        return shortlist[heights <= with_tolerance(least, self.centres.tolerance)]

    def _shortlist(self, i: int, squares: Floats, are_bounds: bool) -> Ints:
        """All clusters that may be nearest to place i, given roughly their squared distances."""
        error_factor = 1.0  # The most by which Ward's sizes can magnify an error in a square.
        if self.centres.linkage == "ward":
            squares /= self.size_terms[: self.count] + self.size_terms[i]
            error_factor /= self.size_terms.item(i)
        squares[i] = np.inf
        j = int(squares.argmin())
        error = self.bounds.error(i, j) if are_bounds else 0
        height = (max(squares.item(j), 0) + error_factor * error) ** 0.5
        tolerance = self.centres.tolerance + 2 * self.rounding_errors.item(i) * error_factor**0.5
        return self.rows[(squares <= with_tolerance(height, tolerance) ** 2).nonzero()[0]]

    def merge(self, a: int, b: int) -> float:
        """Merge cluster b into cluster a, and return the height."""
        height = self.centres.merge(a, b)
        i, j = self.place[a], self.place[b]
        self.rounded[i] = centre = self.centres.rounded(a)
        self.bounds.put(i, centre)
        self.size_terms[i] = 0.5 / self.centres.sizes[a]
        self.rounding_errors[i] = max(self.rounding_errors[i], self.rounding_errors[j])
        # The last cluster moves to the place that b leaves.
        self.count -= 1
        columns = self.bounds.columns.T
        for array in (self.rows, self.rounded, self.size_terms, self.rounding_errors, columns):
            array[j] = array[self.count]
        self.place[self.rows.item(j)] = j
        return float(height)


def closest_pair_merges(centres: Centres) -> Iterator[tuple[int, int, float]]:
    """The merges in order, inversions included. O(n) memory, and usually O(n²) time.

    Each cluster looks for its nearest and stores the distance. Of any two clusters, the one that
    looked later saw the other, so its stored distance is no more than theirs. The least stored
    distance is therefore that of a closest pair, unless that nearest has merged since.
    """
    n = len(centres.X)
    scan, stored, nearest = CentreScan(centres, np.arange(n)), np.full(n, np.inf), [0] * n
    looked_at, changed_at = [0] * n, [0] * n  # Times, counted in merges.

    def look(a: int) -> None:
        if scan.count > 1:
            nearest[a], looked_at[a] = scan.nearest(a).item(0), n - scan.count
            stored[a] = centres.heights(a, nearest[a])

    for row in range(n):
        look(row)
    while scan.count > 1:
        least = stored.item(stored.argmin())
        a = int((stored <= with_tolerance(least, centres.tolerance)).argmax())
        if changed_at[nearest[a]] <= looked_at[a]:
            a, b = sorted((a, nearest[a]))
            yield a, b, scan.merge(a, b)
            changed_at[a] = changed_at[b] = n - scan.count
            stored[b] = np.inf
        look(a)


def _ward_merges(centres: Centres) -> Edges:
    """Ward's merges by height: in rounds while a KD-tree pays, and then by the chain."""
    n, d = centres.X.shape
    early, live = Edges.of([]), np.arange(n)
    if n >= ROUNDS_BASE**d and has_scipy():
        early, live = reciprocal_rounds(centres)
    late = chain_merges(CentreScan(centres, live), live)
    return sorted_by_height(Edges.concatenate([early, late]))


def reciprocal_rounds(centres: Centres) -> tuple[Edges, Ints]:
    """Merge all mutual nearest neighbours, in rounds. Also return the clusters left.

    A merged cluster is never nearer to a third than both its halves were. So no merge
    spoils another, and a cluster looks again only when it or its nearest has merged.
    """
    n, found = len(centres.X), []
    live = stale = kd_tree(centres.X, leaf_size=10).indices  # Near ones together.
    nearest = np.zeros(n, dtype=int)
    # On a grid, ties that all went the same way would leave hardly any pair mutual.
    rank = np.random.default_rng(0).permutation(n)
    with progress("Ward linkage, merges", n - 1) as report:
        while len(live) > 1:
            nearest[stale] = _nearest(centres, live, stale, rank)
            a = live[(nearest[nearest[live]] == live) & (live < nearest[live])]
            b = nearest[a]
            if len(a) < MIN_PAIRS:
                break
            found.append(Edges(a, b, centres.merge(a, b)))
            merged, gone = np.zeros((2, n), dtype=bool)
            merged[a] = merged[b] = gone[b] = True
            live = live[~gone[live]]
            stale = live[merged[nearest[live]]]
            report(n - len(live))
    return Edges.concatenate(found), live


def _nearest(centres: Centres, live: Ints, queries: Ints, rank: Ints) -> Ints:
    """The live cluster with the least Ward height to each query; in a tie, that of least rank.

    It is sought among the k nearest centres. Where that may be too few, k grows.
    """
    tree = kd_tree(centres.rounded(live), leaf_size=10, shrink_boxes=False)
    smallest_size = centres.sizes[live].min()
    answers, waiting, k = np.zeros_like(queries), np.arange(len(queries)), 6
    while len(waiting) > 0:
        k, uncertain = min(k, len(live)), []
        step = 1 + BATCH // k
        for batch in np.split(waiting, range(step, len(waiting), step)):
            a = queries[batch]
            rounded = centres.rounded(a)
            distances, places = tree.query(rounded, k=k, workers=workers())
            answers[batch], tie_limits = _best_candidates(centres, a, live[places.T], rank)
            # Any other cluster is farther than the last one found, and not smaller.
            least_distance = distances[:, -1] - _rounding_error(rounded)
            least_height = least_distance * np.sqrt(2 / (1 / centres.sizes[a] + 1 / smallest_size))
            uncertain.append(batch[(least_height <= tie_limits) & (k < len(live))])
        waiting, k = np.concatenate(uncertain), 3 * k
    return answers


def _best_candidates(
    centres: Centres, a: Ints, candidates: Ints, rank: Ints
) -> tuple[Ints, Floats]:
    """Of the (k, len(a)) candidates, the nearest to each a, and the height up to which they tie."""
    heights = np.where(candidates == a, np.inf, centres.heights(a, candidates))
    tie_limits = with_tolerance(heights.min(axis=0), centres.tolerance)
    chosen = np.where(heights <= tie_limits, rank[candidates], len(rank)).argmin(axis=0)
    return candidates[chosen, np.arange(len(a))], tie_limits
