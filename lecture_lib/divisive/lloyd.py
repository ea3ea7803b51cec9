"""Lloyd's algorithm for k-means: assign points to centres, move centres to means, repeat."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.labels import members
from lecture_lib.core.pairwise import cdist
from lecture_lib.core.points import Points
from lecture_lib.core.products import first_nearest
from lecture_lib.core.tables import ShownAsTable, Table
from lecture_lib.core.tolerance import first_largest


@dataclass(frozen=True, repr=False, eq=False)
class KMeans(ShownAsTable):
    """One label per row, the (k, d) means of those clusters, and their total SSE."""

    labels: Ints
    centres: Floats
    sse: float

    def table(self) -> Table:
        sizes = np.bincount(self.labels)
        axes = Points(self.centres).table().header[1:]
        rows = [
            [label, sizes[label], *centre] for label, centre in enumerate(self.centres.tolist())
        ]
        return Table(f"k-means with SSE {self.sse:.6g}", ["cluster", "points", *axes], rows)


def lloyd(points: Points, centres: Floats) -> Iterator[KMeans]:
    """Alternate until an assignment comes back. Each round takes O(knd) time."""
    origin = median(points.coordinates)
    X, centres = points.coordinates - origin, centres - origin
    seen = set()
    while (labels := assigned(X, centres, points.tolerance)).tobytes() not in seen:
        seen.add(labels.tobytes())
        centres = means(X, labels)
        yield KMeans(labels, centres + origin, squared_error(X, labels, centres))


def median(X: Floats) -> Floats:
    """The lower median of each column. With the origin there, far points lose no digits."""
    middle = (len(X) - 1) // 2
    return np.partition(X, middle, axis=0)[middle].copy()


def means(X: Floats, labels: Ints) -> Floats:
    """The (k, d) means of the clusters."""
    return np.array([X.take(rows, axis=0).mean(axis=0) for rows in members(labels)])


def squared_error(X: Floats, labels: Ints, centres: Floats) -> float:
    """The sum of the squared distances from each point to its centre."""
    return float(((X - centres.take(labels, axis=0)) ** 2).sum())


def assigned(X: Floats, centres: Floats, tolerance: float) -> Ints:
    """Each point's nearest centre. An empty cluster takes the farthest point that can be spared."""
    distances = cdist(centres, X).T  # NumPy finds the least of a few columns faster this way.
    labels, least = first_nearest(distances, tolerance), distances.min(axis=1)
    for empty in np.flatnonzero(np.bincount(labels, minlength=len(centres)) == 0):
        spare = np.flatnonzero(np.bincount(labels)[labels] > 1)
        labels[spare[first_largest(least[spare], tolerance)]] = empty
    return labels
