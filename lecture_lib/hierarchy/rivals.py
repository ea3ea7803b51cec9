"""Ward's chain, for a cluster that looks for its nearest again and again.

Under Ward's method, a large cluster's nearest can be a distant single point. Whenever that point
merges, the large cluster must search as far again. So it keeps a list of the nearest few instead.
"""

import math

import numpy as np

from lecture_lib.core.arrays import Ints
from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.hierarchy.centre_scan import CentreScan
from lecture_lib.hierarchy.centres import Centres

FEWEST_SEARCHES = 30
RIVALS_PER_SEARCH = 4  # A list is this many times as long as the searches that it should serve.


class RivalScan(CentreScan):
    """A `CentreScan` in which one cluster, the `owner`, knows its `heights` to its `rivals`.

    Its height to any other cluster is at least `floor`. That stays true, because a merged cluster
    is never nearer to a third than both its halves were.
    """

    def __init__(self, centres: Centres, clusters: Ints) -> None:
        super().__init__(centres, clusters)
        self.searches = [0] * len(centres.X)  # By each cluster, since it last grew.
        self.period = FEWEST_SEARCHES + math.isqrt(len(clusters))  # Making a list takes O(n) time.
        self.owner: int | None = None

    def nearest(self, a: int) -> Ints:
        """The clusters nearest to a, lowest first."""
        self.searches[a] += 1
        if self.searches[a] % self.period == 0:
            self._list_rivals(a)
        if a == self.owner:
            tolerance = self.centres.tolerance
            limit = with_tolerance(self.heights.item(self.heights.argmin()), tolerance)
            if with_tolerance(limit, tolerance) < self.floor:
                nearest = np.sort(self.rivals[self.heights <= limit])
                self.centres.has_met_tie |= len(nearest) > 1
                return nearest
        return super().nearest(a)

    def merge(self, a: int, b: int) -> float:
        """Merge cluster b into cluster a, which is a rival if either was, and return the height."""
        height, self.searches[a] = super().merge(a, b), 0
        if self.owner in (None, a, b):
            self.owner = None
        elif entries := [self.entry.pop(half) for half in (a, b) if half in self.entry]:
            self.heights[entries[-1]], self.entry[a] = np.inf, entries[0]
            self.rivals[entries[0]] = a
            self.heights[entries[0]] = self.centres.heights(self.owner, a)
        return height

    def _list_rivals(self, a: int) -> None:
        clusters = self.live()
        heights = np.where(clusters == a, np.inf, self.centres.heights(a, clusters))
        count = min(RIVALS_PER_SEARCH * self.period, len(clusters) - 1)
        order = np.argpartition(heights, count)
        self.owner, self.floor = a, heights.item(order[count])
        self.rivals, self.heights = clusters[order[:count]], heights[order[:count]]
        self.entry = {rival: entry for entry, rival in enumerate(self.rivals.tolist())}
