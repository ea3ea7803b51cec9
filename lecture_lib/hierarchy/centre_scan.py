"""The search for one cluster's nearest, among clusters that are centres and sizes.

It goes in two stages. Quick estimates, from rounded centres, make a shortlist that is sure to hold
every nearest cluster. If that has more than one entry, their exact heights decide.
"""

import numpy as np

from lecture_lib.core.arrays import Ints
from lecture_lib.core.pairwise import cdist
from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.hierarchy.centres import Centres, rounding_error
from lecture_lib.hierarchy.windows import Windows
from lecture_lib.spatial.bounds import SquaredDistanceBounds

MAX_SHORTLIST = 200  # A longer one shows that the lower bounds are too coarse for these points.
MOST_EMPTY = 6  # Among n places, this times √n may be empty.


class CentreScan:
    """`Clusters` that find the nearest centre by measuring to the others, in up to O(nd) time.

    Each of the `count` clusters has a place, in order along `axis`. Cluster a is at `place[a]`,
    and `cluster_at`, `rounded`, `bounds` and `size_terms` go by place. A merge leaves one place
    empty, with a centre that is infinitely far away, until the places are arranged again.

    `size_terms` holds 1 / (2 size): Ward's squared height is the squared distance between two
    centres, divided by the sum of their terms.
    """

    def __init__(self, centres: Centres, clusters: Ints) -> None:
        self.centres, self.count, self.is_ward = centres, len(clusters), centres.linkage == "ward"
        # A slanting axis, because rows of points often run at right angles to a coordinate's axis.
        slant = np.random.default_rng(0).normal(size=centres.X.shape[1])
        self.axis = slant / np.linalg.norm(slant)
        self.place = np.zeros(len(centres.X), dtype=int)
        self.rounding_errors = np.zeros(len(centres.X))  # By cluster, not by place.
        self.rounding_errors[clusters] = rounding_error(centres.rounded(clusters))
        self._arrange(clusters)

    def nearest(self, a: int) -> Ints:
        """The clusters nearest to a, lowest first."""
        i = self.place.item(a)
        if self.windows.credit > 0:
            shortlist = self._shortlist_by_windows(i)
        else:
            shortlist, _ = self._shortlist(i, 0, len(self.cluster_at))
        if len(shortlist) == 1:
            return shortlist
        shortlist.sort()
        heights = self.centres.heights(a, shortlist)
        least = heights.item(heights.argmin())
        nearest = shortlist[heights <= with_tolerance(least, self.centres.tolerance)]
        self.centres.has_met_tie |= len(nearest) > 1
        return nearest

    def merge(self, a: int, b: int) -> float:
        """Merge cluster b into cluster a, at the first of their places, and return the height."""
        height, errors = self.centres.merge(a, b), self.rounding_errors
        errors[a] = max(errors.item(a), errors.item(b))
        i, j = sorted((self.place.item(a), self.place.item(b)))
        self.cluster_at[i], self.place[a] = a, i
        self.rounded[i] = centre = self.centres.rounded(a)
        self.size_terms[i] = 0.5 / self.centres.sizes.item(a)
        self.bounds.put(i, centre)
        if self.windows.credit > 0:
            self.windows.merge(i, j, centre @ self.axis)
        self._empty(j)
        return float(height)

    def live(self) -> Ints:
        """The clusters that are left."""
        return self.cluster_at[self.rounded[:, 0] < np.inf]

    def _arrange(self, clusters: Ints) -> None:
        """Give these clusters their places, leaving none empty."""
        positions = self.centres.rounded(clusters) @ self.axis
        order = np.argsort(positions)
        self.cluster_at: Ints = clusters[order]
        self.place[self.cluster_at] = np.arange(len(clusters))
        self.windows = Windows(positions[order])
        self.rounded = self.centres.rounded(self.cluster_at)
        self.bounds = SquaredDistanceBounds(self.rounded)
        self.size_terms = 0.5 / self.centres.sizes[self.cluster_at]
        self.largest_term = float(self.size_terms.max())

    def _empty(self, j: int) -> None:
        """Empty a place. Empty places slow the searches down, so at most O(√n) are kept."""
        self.rounded[j, 0] = np.inf
        self.bounds.remove(j)
        self.count -= 1
        places = len(self.cluster_at)
        if places - self.count > MOST_EMPTY * places**0.5:
            self._arrange(self.live())

    def _shortlist_by_windows(self, i: int) -> Ints:
        """The shortlist for place i, from a window that grows until none beyond can be nearer."""
        position = float(self.rounded[i] @ self.axis)
        # Under Ward's method, a centre within some height is farthest if its cluster is smallest.
        stretch = (self.size_terms.item(i) + self.largest_term) ** 0.5 if self.is_ward else 1
        rounding = len(self.axis) * self.rounding_errors.item(self.cluster_at.item(i))
        start, stop = self.windows.first(i)
        while True:
            shortlist, height = self._shortlist(i, start, stop)
            radius = stretch * height + rounding
            if self.windows.holds(start, stop, position - radius, position + radius):
                self.windows.score(start, stop)
                return shortlist
            start, stop = self.windows.wider(start, stop, position - radius, position + radius)

    def _shortlist(
        self, i: int, start: int, stop: int, *, by_bounds: bool = True
    ) -> tuple[Ints, float]:
        """All clusters in a window that may be nearest to place i, and a limit on their heights.

        The limit is the most that the height of the cluster with the least estimate can be.
        """
        if by_bounds:
            squares = self.bounds.lower_bounds(i, stop, start)
        else:
            squares = cdist(self.rounded[i : i + 1], self.rounded[start:stop], "sqeuclidean")[0]
        magnification = 1.0  # The most by which Ward's sizes can multiply an error in a square.
        if self.is_ward:
            term = self.size_terms.item(i)
            squares /= self.size_terms[start:stop] + term
            magnification = 1 / term
        squares[i - start] = np.inf
        best = int(squares.argmin())

        error = self.bounds.error(i, start + best) if by_bounds else 0
        height = (max(squares.item(best), 0) + magnification * error) ** 0.5
        rounding = 2 * self.rounding_errors.item(self.cluster_at.item(i)) * magnification**0.5
        limit = with_tolerance(height, self.centres.tolerance + rounding)
        shortlist = self.cluster_at[start:stop][squares <= limit**2]
        if by_bounds and len(shortlist) > MAX_SHORTLIST:
            return self._shortlist(i, start, stop, by_bounds=False)
        return shortlist, limit
