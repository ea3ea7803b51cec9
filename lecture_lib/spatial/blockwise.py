"""Nearest neighbours from the distance engine: any data and any device, in O(n²) time.

The results are those of measuring every distance directly.
"""

import numpy as np

from lecture_lib.core.arrays import Array, Device, Floats, Ints, namespace, to_numpy
from lecture_lib.core.engine import Engine
from lecture_lib.core.products import true_places
from lecture_lib.core.tolerance import with_tolerance

SHORT_LIST = 32  # Up to this rank, every row can afford to keep a list of its nearest.


def nearest_rows(
    a: Engine, b: Engine, tolerance: float | None, radius: float = np.inf
) -> tuple[Floats, Ints]:
    """How far each row of a is from its nearest in b, and the first row of b that ties for that.

    With a tolerance of None, only identical distances tie. Only rows within `radius` can
    tie, and each row of a must have one.
    """
    xp, lengths, places = a.device.xp, np.empty(len(a)), np.empty(len(a), dtype=int)
    for strip in a.strips(b):
        limit = with_tolerance(xp.min(strip.distances, axis=1, keepdims=True), tolerance or 0.0)
        candidates = strip.distances <= limit * (1 + 3 * a.error)
        strip.a.settle(b, strip.distances, candidates)
        i, j = true_places(candidates)
        i, j, distances = map(to_numpy, (i, j, strip.distances[i, j]))
        starts = np.flatnonzero(np.diff(i, prepend=-1))
        lengths[strip.rows] = least = np.minimum.reduceat(distances, starts)
        tie = least if tolerance is None else with_tolerance(least, tolerance).clip(max=radius)
        places[strip.rows] = np.minimum.reduceat(np.where(distances <= tie[i], j, len(b)), starts)
    return lengths, places


def kth_distances(engine: Engine, k: int) -> Floats:
    """Each row's k-th smallest distance, where the first is the 0 to itself."""
    if k > SHORT_LIST or len(engine) ** 2 <= engine.entries:
        return kth_by_strips(engine, engine, k)
    lists = short_lists(engine, int(k) + 1)
    if not engine.error:
        return lists.distances[:, k - 1].copy()
    found = to_numpy(engine.paired(lists.neighbours[:, k - 1]))
    # The estimates may put the wrong neighbour in k-th place if another is almost as far.
    is_tight = lists.distances[:, 1:] < lists.distances[:, :-1] * (1 + 3 * engine.error)
    in_doubt = np.flatnonzero(is_tight[:, max(0, k - 2) :].any(axis=1))
    found[in_doubt] = kth_by_strips(engine.take(in_doubt), engine, k)
    return found


def kth_by_strips(a: Engine, b: Engine, k: int) -> Floats:
    """For each row of a, its k-th smallest distance to the rows of b."""
    found = np.empty(len(a))
    for strip in a.strips(b):
        kth = _kth_smallest(strip.distances, k)
        if a.error:
            kth = _kth_smallest(strip.settle(kth[:, None], errors=3), k)
        found[strip.rows] = to_numpy(kth)
    return found


def short_lists(engine: Engine, k: int) -> "ShortLists":
    """Each row's k nearest rows by the estimates, itself included. Ties fall any way."""
    lists = ShortLists(len(engine), k)
    for tile in engine.tiles(diagonal_first=True):  # A tile serves its rows and its columns.
        lists.offer(tile.rows, tile.columns, tile.distances)
        if tile.rows != tile.columns:
            lists.offer(tile.columns, tile.rows, tile.distances.T)
    return lists


class ShortLists:
    """Each row's k smallest `distances` so far, ascending, and the `neighbours` at them."""

    def __init__(self, n: int, k: int) -> None:
        self.k, self.distances, self.neighbours = k, np.full((n, k), np.inf), np.zeros((n, k), int)

    def offer(self, rows: slice, columns: slice, block: Array) -> None:
        """Take in a block of distances. Only those that may enter a list leave its device."""
        device = Device.of(block)
        enters = block < device.put(self.distances[rows, -1:].copy())
        if int(device.xp.count_nonzero(enters)) > 3 * self.k * block.shape[0]:
            enters = block <= _kth_smallest(block, self.k)[:, None]
        i, j = true_places(enters)
        i, j, distances = map(to_numpy, (i, j, block[i, j]))
        if len(i) > 0:
            self._merge(rows.start + i, columns.start + j, distances)

    def _merge(self, i: Ints, j: Ints, distances: Floats) -> None:
        """Append each row's new entries to its list, sort that, and cut it short. i ascends."""
        is_first = np.diff(i, prepend=-1) > 0
        rows, line = i[is_first], np.cumsum(is_first) - 1
        place = self.k + np.arange(len(i)) - np.flatnonzero(is_first)[line]
        longer = np.full((len(rows), place.max() + 1), np.inf)
        neighbours = np.zeros(longer.shape, dtype=int)
        longer[:, : self.k], longer[line, place] = self.distances[rows], distances
        neighbours[:, : self.k], neighbours[line, place] = self.neighbours[rows], j
        best = np.arange(len(rows))[:, None], np.argsort(longer, axis=1)[:, : self.k]
        self.distances[rows], self.neighbours[rows] = longer[best], neighbours[best]


def _kth_smallest(table: Array, k: int) -> Array:
    """Each row's k-th smallest entry. The standard offers only a full sort, which is slower."""
    xp = namespace(table)
    if hasattr(table, "kthvalue"):  # PyTorch.
        return table.kthvalue(k, dim=1).values
    ordered = (
        xp.partition(table, k - 1, axis=1) if hasattr(xp, "partition") else xp.sort(table, axis=1)
    )
    return ordered[:, k - 1]
