"""Centroid and median linkage from one lower bound a cluster, mended only when met."""

from collections.abc import Iterator

import numpy as np

from lecture_lib.core.tolerance import widened
from lecture_lib.fast.centres import Centres
from lecture_lib.fast.scan import Scan


def bounded_merges(centres: Centres) -> Iterator[tuple[int, int, float]]:
    """The merges in order, inversions included. O(n) memory, and usually O(n²) time.

    Each cluster looks for its nearest and notes the distance. Of any two clusters, the
    one that looked later saw the other, so its note is no more than their distance. The
    lowest note is therefore a closest pair, unless that nearest has merged since.
    """
    n = len(centres.X)
    scan, notes, nearest = Scan(centres, np.arange(n)), np.full(n, np.inf), [0] * n
    looked, changed = [0] * n, [0] * n  # When, counted in merges.

    def look(a: int) -> None:
        if scan.m > 1:
            nearest[a], looked[a] = scan.nearest(a).item(0), n - scan.m
            notes[a] = centres.heights(a, nearest[a])

    for row in range(n):
        look(row)
    while scan.m > 1:
        a = int((notes <= widened(notes.item(notes.argmin()), centres.blur)).argmax())
        if changed[nearest[a]] <= looked[a]:
            a, b = sorted((a, nearest[a]))
            yield a, b, scan.merge(a, b)
            changed[a] = changed[b] = n - scan.m
            notes[b] = np.inf
        look(a)
