"""DBSCAN on the distance engine: any data and any device, with each pair of rows estimated once.

The neighbourhoods are found on the device. The host receives their sizes, and enough pairs of
neighbours to link the core points.
"""

from collections.abc import Iterator

import numpy as np

from lecture_lib.core.arrays import Array, Bools, Ints, to_numpy
from lecture_lib.core.engine import Block, Engine
from lecture_lib.core.labels import NOISE, renumbered
from lecture_lib.core.points import Data, engine_for
from lecture_lib.core.products import count_true, first_true, true_places
from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.spatial.blockwise import nearest_rows
from lecture_lib.spatial.graphs import joined_groups

MOST_WAITING = 32  # How many pairs may wait for each row.


def blockwise_dbscan(data: Data, eps: float, min_pts: int) -> tuple[Ints, Bools]:
    """The textbook's labels and core points, in linear memory however large eps is."""
    engine, radius = engine_for(data), with_tolerance(eps, data.tolerance)
    links = Links(engine, min_pts)
    tiles = counted(neighbourhoods(engine, radius), links.counts)
    if min_pts > MOST_WAITING:  # Too many pairs could wait, so finish the counts first.
        for _ in tiles:
            pass
        tiles, links.all_counted = neighbourhoods(engine, radius), True
    for tile, near in tiles:
        links.add(tile, near)
    links.all_counted = True
    links.join_waiting()

    core, labels = links.counts >= min_pts, np.full(len(data), NOISE)
    labels[core] = renumbered(links.groups[core])
    border, rim = np.flatnonzero(links.at_border & ~core), np.flatnonzero(links.at_border & core)
    if len(border) > 0:
        _, nearest = nearest_rows(engine.take(border), engine.take(rim), data.tolerance, radius)
        labels[border] = labels[rim[nearest]]
    return labels, core


def neighbourhoods(engine: Engine, radius: float) -> Iterator[tuple[Block, Array]]:
    """Each tile that holds neighbours, and which of its pairs they are."""
    for tile in engine.tiles("Blocks of neighbourhoods"):
        near = tile.within(radius)
        if engine.device.xp.any(near):
            yield tile, near


def counted(tiles: Iterator[tuple[Block, Array]], counts: Ints) -> Iterator[tuple[Block, Array]]:
    """The same tiles, each after its neighbours have been added to the counts."""
    for tile, near in tiles:
        counts[tile.rows] += to_numpy(count_true(near, axis=1))
        if tile.rows != tile.columns:
            counts[tile.columns] += to_numpy(count_true(near, axis=0))
        yield tile, near


class Links:
    """Groups of linked core points, built up while the `counts` of neighbours still grow.

    A pair of neighbours waits until both are known to be core. A point that is not yet core has
    fewer than min_pts neighbours, so fewer than n * min_pts pairs need to wait. `at_border` marks
    both ends of each pair of a core point and a border point.
    """

    def __init__(self, engine: Engine, min_pts: int) -> None:
        n = len(engine)
        self.device, self.min_pts = engine.device, min_pts
        self.counts, self.all_counted = np.zeros(n, dtype=int), False
        self.groups, self.at_border = np.arange(n), np.zeros(n, dtype=bool)
        self.waiting, self.newly_waiting = [np.empty((2, 0), dtype=int)], 0

    def add(self, tile: Block, near: Array) -> None:
        """Take in a tile's neighbours. Of very many, a few are joined first, to spare the rest."""
        xp, corner = self.device.xp, np.array([[tile.rows.start], [tile.columns.start]])
        many = max(len(self.groups) // 4, 4 * near.shape[1])  # A join takes O(n) time.
        if xp.count_nonzero(near) > many:
            near = near & self._in_different_groups(tile)
        if xp.count_nonzero(near) > many:
            to_core = near & self.device.put(self.counts[tile.rows, None] >= self.min_pts)
            columns = np.flatnonzero(to_numpy(xp.any(to_core, axis=0)))
            self._join(np.array([to_numpy(first_true(to_core, axis=0))[columns], columns]) + corner)
            near = near & self._in_different_groups(tile)
        self.waiting.append(to_numpy(xp.stack(true_places(near))) + corner)
        self.newly_waiting += self.waiting[-1].shape[1]
        if self.newly_waiting > 8 * len(self.groups):
            self.join_waiting()

    def join_waiting(self) -> None:
        """Join the waiting pairs of core points. Once all is counted, the rest need not wait."""
        pairs = self._join(np.hstack(self.waiting))
        if self.all_counted:
            self.at_border[pairs[:, (self.counts[pairs] >= self.min_pts).any(axis=0)]] = True
            pairs = pairs[:, :0]
        self.waiting, self.newly_waiting = [pairs], 0

    def _join(self, pairs: Ints) -> Ints:
        """Join those of the (2, m) pairs that are both core, and return the others."""
        both_core = (self.counts[pairs] >= self.min_pts).all(axis=0)
        self.groups = joined_groups(self.groups, *pairs[:, both_core])
        return pairs[:, ~both_core]

    def _in_different_groups(self, tile: Block) -> Array:
        a, b = (
            self.device.put(self.groups[part].astype(np.int32))
            for part in (tile.rows, tile.columns)
        )
        return a[:, None] != b
