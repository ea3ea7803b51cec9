"""Ward, centroid and median linkage with no matrix: a cluster is a centre and a size."""

import math
from collections.abc import Iterator

import numpy as np

from lecture_lib.core.edges import Edges
from lecture_lib.core.points import Points
from lecture_lib.core.progress import tracked
from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.hierarchy.centre_scan import CentreScan
from lecture_lib.hierarchy.centre_trees import CentreTree, nearest_in_trees
from lecture_lib.hierarchy.centres import Centres
from lecture_lib.hierarchy.chain import chain_merges, has_ties, sorted_by_height
from lecture_lib.hierarchy.linkages import Linkage
from lecture_lib.hierarchy.rivals import RivalScan
from lecture_lib.hierarchy.rounds import reciprocal_rounds, suits_rounds
from lecture_lib.spatial.neighbours import split_off_duplicates


def merges_of_centres(points: Points, linkage: Linkage) -> Edges:
    """The merges of Ward, centroid or median linkage, in the tree's order. O(n) memory."""
    rows, sizes, duplicates = split_off_duplicates(points.coordinates)
    centres = Centres(points.coordinates[rows], sizes, linkage.name, points.tolerance)
    if linkage.can_invert:
        merges = Edges.of(tracked(closest_pair_merges(centres), "Merges", len(rows) - 1))
    else:
        merges = _ward_merges(centres)
    return Edges.concatenate([duplicates, merges.among(rows)])


def untied_ward_merges(points: Points) -> Edges | None:
    """Ward's merges by height, or None if a tie might lead another algorithm to other merges."""
    X = points.coordinates
    if len(split_off_duplicates(X)[0]) < len(X):
        return None
    centres = Centres(X, np.ones(len(X), dtype=int), "ward", points.tolerance)
    merges = _ward_merges(centres)
    return None if centres.has_met_tie or has_ties(merges.lengths, points.tolerance) else merges


def _ward_merges(centres: Centres) -> Edges:
    """Ward's merges by height: in rounds while a KD-tree pays, and then by the chain."""
    early, live = Edges.of([]), np.arange(len(centres.X))
    if suits_rounds(centres.X):
        early, live = reciprocal_rounds(centres)
    late = chain_merges(RivalScan(centres, live), live)
    return sorted_by_height(Edges.concatenate([early, late]))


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
        nearest = nearest_in_trees([CentreTree(centres, rows)], rows, rank=rows).tolist()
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
