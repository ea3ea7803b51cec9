"""Ward, centroid and median linkage with no matrix: a cluster is a centre and a size."""

import math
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
from lecture_lib.hierarchy.chain import chain_merges, has_ties, sorted_by_height
from lecture_lib.hierarchy.linkages import Linkage
from lecture_lib.spatial.bounds import SquaredDistanceBounds
from lecture_lib.spatial.neighbours import kd_tree, split_off_duplicates, workers

ROUNDS_BASE = 6  # In d dimensions, a KD-tree pays from about ROUNDS_BASE**d points.
MIN_PAIRS = 16  # With fewer merges than this, a round costs more than the chain.
BATCH = 2**16  # Candidates that a round compares at a time.
MAX_SHORTLIST = 200  # A longer one shows that the lower bounds are too coarse for these points.
REACH = 256  # How many places to each side of a cluster a scan looks first.
MIN_FOR_WINDOWS = 2000  # With fewer clusters, a scan looks at all of them.
FAR_AWAY = 1e250  # The squared length given to a cluster that is gone. A product cannot take inf.
FEW_STALE = 0.003  # If a smaller share of the clusters look again, a new KD-tree does not pay.


def merges_of_centres(points: Points, linkage: Linkage) -> Edges:
    """The merges of Ward, centroid or median linkage, in the tree's order. O(n) memory."""
    rows, sizes, duplicates = split_off_duplicates(points.coordinates)
    centres = Centres(points.coordinates[rows], sizes, linkage.name, points.tolerance)
    if linkage.can_invert:
        merges = Edges.of(tracked(closest_pair_merges(centres), "Merges", len(rows) - 1))
    else:
        merges = _ward_merges(centres)
    return Edges.concatenate([duplicates, merges.among(rows)])


def suits_rounds(X: Floats) -> bool:
    """Whether there are so many points, for their dimensions, that a KD-tree would pay."""
    return len(X) >= ROUNDS_BASE ** X.shape[1] and has_scipy()


def untied_ward_merges(points: Points) -> Edges | None:
    """Ward's merges by height, or None if a tie might lead another algorithm to other merges."""
    X = points.coordinates
    if len(split_off_duplicates(X)[0]) < len(X):
        return None
    centres = Centres(X, np.ones(len(X), dtype=int), "ward", points.tolerance)
    merges = _ward_merges(centres)
    return None if centres.has_met_tie or has_ties(merges.lengths, points.tolerance) else merges


class Centres:
    """The clusters' centres and sizes. Methods take one cluster or arrays of them.

    A centre is stored as an offset from the cluster's own row of X. Their sum loses digits far
    from the origin, so it serves only to make shortlists.
    """

    def __init__(self, X: Floats, sizes: Ints, linkage: str, tolerance: float) -> None:
        self.X, self.offsets, self.sizes = X, np.zeros(X.shape), sizes.astype(float)
        self.linkage, self.tolerance = linkage, tolerance
        self.has_met_tie = False  # Whether a search has found several nearest clusters.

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
    """`Clusters` that find the nearest centre by measuring to the others, in up to O(nd) time.

    Its arrays hold the clusters in order along one axis, so on drawn-out data a search needs only
    a short window of places. No centre from place i on lies below `lowest[i]` on the axis, and
    none up to place i lies above `highest[i]`.

    `size_terms` holds 1 / (2 size): Ward's squared height is the squared distance between two
    centres, divided by the sum of their terms.
    """

    def __init__(self, centres: Centres, rows: Ints) -> None:
        self.centres, self.count, self.is_ward = centres, len(rows), centres.linkage == "ward"
        # A slanting axis, because rows of points often run at right angles to a coordinate's axis.
        slant = np.random.default_rng(0).normal(size=centres.X.shape[1])
        self.axis = slant / np.linalg.norm(slant)
        self.place = np.zeros(len(centres.X), dtype=int)
        self.rounding_errors = np.zeros(len(centres.X))  # By cluster, not by place.
        self.rounding_errors[rows] = _rounding_error(centres.rounded(rows))
        self._arrange(rows)

    def _arrange(self, rows: Ints) -> None:
        """Fill the arrays with these clusters, leaving no gaps."""
        centres = self.centres
        along_axis = centres.rounded(rows) @ self.axis
        self.rows: Ints = rows[np.argsort(along_axis)]
        self.lowest, self.highest = np.tile(np.sort(along_axis), (2, 1))
        self.place[self.rows] = np.arange(len(rows))
        self.rounded = centres.rounded(self.rows)
        self.bounds = SquaredDistanceBounds(self.rounded)
        self.size_terms = 0.5 / centres.sizes[self.rows]
        self.largest_term = float(self.size_terms.max())
        # Each short window earns a credit and each long one costs some. At 0, windows are given up.
        self.credit = 20 if len(rows) >= MIN_FOR_WINDOWS else 0

    def nearest(self, a: int) -> Ints:
        """The clusters nearest to a, lowest first."""
        i = self.place.item(a)
        shortlist = self._in_window(i) if self.credit > 0 else self._search(i, 0, len(self.rows))[0]
        if len(shortlist) == 1:
            return shortlist
        shortlist.sort()
        heights = self.centres.heights(a, shortlist)
        least = heights.item(heights.argmin())
        nearest = shortlist[heights <= with_tolerance(least, self.centres.tolerance)]
        self.centres.has_met_tie |= len(nearest) > 1
        return nearest

    def _in_window(self, i: int) -> Ints:
        """The shortlist for place i, from a window that grows until none beyond can be nearer."""
        x, reach, end = float(self.rounded[i] @ self.axis), REACH, len(self.rows)
        start, stop = max(0, i - reach), min(i + reach, end)
        while True:
            shortlist, radius = self._search(i, start, stop)
            if self.is_ward:
                radius *= (self.size_terms.item(i) + self.largest_term) ** 0.5
            radius += len(self.axis) * self.rounding_errors.item(self.rows.item(i))
            is_clear_before = start == 0 or self.highest.item(start - 1) < x - radius
            if is_clear_before and (stop == end or self.lowest.item(stop) > x + radius):
                self.credit += 1 if stop - start < end / 3 else -2
                return shortlist
            reach *= 16
            first, last = (
                self.highest.searchsorted(x - radius),
                self.lowest.searchsorted(x + radius),
            )
            start = max(0, i - reach, min(start, int(first)))
            stop = min(end, i + reach, max(stop + 1, int(last)))

    def _search(self, i: int, start: int, stop: int, by_bounds: bool = True) -> tuple[Ints, float]:
        """All clusters in a window that may be nearest to place i, and a limit on their heights."""
        if by_bounds:
            squares = self.bounds.lower_bounds(i, stop, start)
        else:
            squares = cdist(self.rounded[i : i + 1], self.rounded[start:stop], "sqeuclidean")[0]
        error_factor = 1.0  # The most by which Ward's sizes can magnify an error in a square.
        if self.is_ward:
            squares /= self.size_terms[start:stop] + (term := self.size_terms.item(i))
            error_factor /= term
        squares[i - start] = np.inf
        j = int(squares.argmin())
        error = self.bounds.error(i, start + j) if by_bounds else 0
        height = (max(squares.item(j), 0) + error_factor * error) ** 0.5
        rounding = 2 * self.rounding_errors.item(self.rows.item(i)) * error_factor**0.5
        limit = with_tolerance(height, self.centres.tolerance + rounding)
        shortlist = self.rows[start:stop][squares <= limit**2]
        if by_bounds and len(shortlist) > MAX_SHORTLIST:
            return self._search(i, start, stop, by_bounds=False)
        return shortlist, limit

    def merge(self, a: int, b: int) -> float:
        """Merge cluster b into cluster a, and return the height."""
        height, errors = self.centres.merge(a, b), self.rounding_errors
        errors[a] = max(errors.item(a), errors.item(b))
        # The new centre lies between the old ones. At the first of their places, `lowest` holds.
        i, j = sorted((self.place.item(a), self.place.item(b)))
        self.rows[i], self.place[a] = a, i
        self.rounded[i] = centre = self.centres.rounded(a)
        if self.credit > 0:
            np.maximum(self.highest[i:j], centre @ self.axis, out=self.highest[i:j])
        self.bounds.put(i, centre)
        self.size_terms[i] = 0.5 / self.centres.sizes.item(a)
        self.rounded[j, 0], self.bounds.columns[-2, j] = np.inf, FAR_AWAY
        self.count -= 1
        if len(self.rows) - self.count > 6 * len(self.rows) ** 0.5:
            self._arrange(self.rows[self.rounded[:, 0] < np.inf])
        return float(height)


class _BlockMinima:
    """n values, with the least of each block of √n, so that the least of all takes O(√n) time."""

    def __init__(self, n: int) -> None:
        self.side = math.isqrt(n) + 1
        self.blocks, self.minima = np.full((self.side,) * 2, np.inf), np.full(self.side, np.inf)

    def put(self, place: int, value: float) -> None:
        number, within = divmod(place, self.side)
        block = self.blocks[number]
        block[within] = value
        self.minima[number] = block.item(block.argmin())

    def first_least(self, tolerance: float) -> int:
        """The first place whose value ties with the least."""
        limit = with_tolerance(self.minima.item(self.minima.argmin()), tolerance)
        number = int((self.minima <= limit).argmax())
        return number * self.side + int((self.blocks[number] <= limit).argmax())


def closest_pair_merges(centres: Centres) -> Iterator[tuple[int, int, float]]:
    """The merges in order, inversions included. O(n) memory, and usually up to O(n²) time.

    Each cluster looks for its nearest and stores the distance. Of any two clusters, the one that
    looked later saw the other, so its stored distance is no more than theirs. The least stored
    distance is therefore that of a closest pair, unless that nearest has merged since.
    """
    n = len(centres.X)
    scan, stored, nearest = CentreScan(centres, np.arange(n)), _BlockMinima(n), [0] * n
    looked_at, changed_at = [0] * n, [0] * n  # Times, counted in merges.

    def look(a: int) -> None:
        if scan.count > 1:
            nearest[a], looked_at[a] = scan.nearest(a).item(0), n - scan.count
            stored.put(a, float(centres.heights(a, nearest[a])))

    if n > 1 and suits_rounds(centres.X):  # The same first looks, but all at once.
        rows = np.arange(n)
        nearest = _nearest(centres, rows, rows, rank=rows).tolist()
        for row, height in enumerate(centres.heights(rows, np.array(nearest)).tolist()):
            stored.put(row, height)
    else:
        for row in range(n):
            look(row)
    while scan.count > 1:
        a = stored.first_least(centres.tolerance)
        if changed_at[nearest[a]] <= looked_at[a]:
            a, b = sorted((a, nearest[a]))
            yield a, b, scan.merge(a, b)
            changed_at[a] = changed_at[b] = n - scan.count
            stored.put(b, np.inf)
        look(a)


def _ward_merges(centres: Centres) -> Edges:
    """Ward's merges by height: in rounds while a KD-tree pays, and then by the chain."""
    early, live = Edges.of([]), np.arange(len(centres.X))
    if suits_rounds(centres.X):
        early, live = reciprocal_rounds(centres)
    late = chain_merges(CentreScan(centres, live), live)
    return sorted_by_height(Edges.concatenate([early, late]))


def reciprocal_rounds(centres: Centres) -> tuple[Edges, Ints]:
    """Merge all mutual nearest neighbours, in rounds. Also return the clusters left.

    A merged cluster is never nearer to a third than both its halves were. So no merge
    spoils another, and a cluster looks again only when it or its nearest has merged. When
    few do so, they scan, so that a round takes little more time than its merges.
    """
    n, found = len(centres.X), []
    live = stale = kd_tree(centres.X, leaf_size=10).indices  # Near ones together.
    nearest = np.zeros(n, dtype=int)
    # On a grid, ties that all went the same way would leave hardly any pair mutual.
    rank = np.random.default_rng(0).permutation(n)
    position, is_live, scan = np.argsort(live), np.ones(n, dtype=bool), None
    in_order, count = live, n
    with progress("Ward linkage, merges", n - 1) as report:
        while count > 1:
            if len(stale) > FEW_STALE * count:
                scan, live = None, live[is_live[live]]
                nearest[stale] = _nearest(centres, live, stale, rank)
            else:
                scan = scan or CentreScan(centres, live[is_live[live]])
                nearest[stale] = [t[rank[t].argmin()] for t in map(scan.nearest, stale.tolist())]
            mutual = stale[nearest[nearest[stale]] == stale]
            a = in_order[np.unique(position[np.minimum(mutual, nearest[mutual])])]
            b = nearest[a]
            if len(a) < MIN_PAIRS:
                break
            heights = np.array(list(map(scan.merge, a, b))) if scan else centres.merge(a, b)
            found.append(Edges(a, b, heights))
            merged = np.zeros(n, dtype=bool)
            merged[a] = merged[b] = True
            is_live[b], count = False, count - len(b)
            stale = in_order[np.sort(position[merged.take(nearest) & is_live])]
            report(n - count)
    return Edges.concatenate(found), live[is_live[live]]


def _nearest(centres: Centres, live: Ints, queries: Ints, rank: Ints) -> Ints:
    """The live cluster with the least height to each query; in a tie, that of least rank.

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
            least_height = distances[:, -1] - _rounding_error(rounded)
            if centres.linkage == "ward":
                least_height *= np.sqrt(2 / (1 / centres.sizes[a] + 1 / smallest_size))
            uncertain.append(batch[(least_height <= tie_limits) & (k < len(live))])
        waiting, k = np.concatenate(uncertain), 3 * k
    return answers


def _best_candidates(
    centres: Centres, a: Ints, candidates: Ints, rank: Ints
) -> tuple[Ints, Floats]:
    """Of the (k, len(a)) candidates, the nearest to each a, and the height up to which they tie."""
    heights = np.where(candidates == a, np.inf, centres.heights(a, candidates))
    tie_limits = with_tolerance(heights.min(axis=0), centres.tolerance)
    is_nearest = heights <= tie_limits
    centres.has_met_tie |= bool(np.count_nonzero(is_nearest) > len(a))
    chosen = np.where(is_nearest, rank[candidates], len(rank)).argmin(axis=0)
    return candidates[chosen, np.arange(len(a))], tie_limits
