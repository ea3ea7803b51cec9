"""HDBSCAN's spanning tree: Borůvka's rounds, with mutual reachability for length."""

from collections.abc import Iterator
from typing import TypeGuard

import numpy as np

from lecture_lib.core.arrays import Bools, Floats, Ints
from lecture_lib.core.points import Data, Points
from lecture_lib.core.progress import progress
from lecture_lib.fast.exits import Exits
from lecture_lib.fast.halving import MOST_DIMENSIONS, boxed, search
from lecture_lib.fast.links import Links, joined, without_copies
from lecture_lib.fast.neighbours import BATCH, kd_tree, nearest, power_of, suits_kd_tree
from lecture_lib.fast.spanning import take_exits
from lecture_lib.hierarchy.edges import Edge

LISTED = 24  # Neighbours that are looked up for each point, once.


def suits_boruvka(data: Data) -> TypeGuard[Points]:
    """Are these enough points to repay the effort, and in few dimensions?"""
    if not suits_kd_tree(data):
        return False
    return len(data) > 2000 and data.coordinates.shape[1] <= MOST_DIMENSIONS


def reachability_tree(points: Points, core: Floats) -> list[Edge]:
    """A minimum spanning tree under mutual reachability, shortest edge first."""
    rows, _, copies = without_copies(points.coordinates)
    found = joined(rounds(points.coordinates[rows], core[rows], power_of(points)))
    links = joined([copies._replace(lengths=core[copies.a]), found.among(rows)])
    return list(map(Edge, *(column.tolist() for column in links.shortest_first())))


def rounds(X: Floats, core: Floats, p: int) -> Iterator[Links]:
    """Each round's edges. Most are in a short list of each point's neighbours.

    A group is certain of its best listed exit if no edge left off the lists can be
    shorter. When no group is certain, a search of boxes settles them all.
    """
    n = len(X)
    apart, neighbours = nearest(kd_tree(X), X, range(1, min(LISTED, n) + 1), p)
    listed = np.maximum(np.maximum(apart, core[:, None]), core[neighbours])
    unlisted = np.maximum(apart[:, -1], core)
    groups = rim = np.arange(n)
    with progress("Spanning tree, edges", n - 1) as report:
        while groups.any():
            exits = Exits(groups)
            leaves = groups[neighbours[rim]] != groups[rim, None]
            outward = np.where(leaves, listed[rim], np.inf)
            best, shortest = outward.argmin(axis=1), outward.min(axis=1)
            exits.offer(rim, neighbours[rim, best], shortest)
            rim = rim[shortest < np.inf]
            certain = np.ones(len(exits.lengths), dtype=bool)
            certain[groups[unlisted < exits.lengths[groups]]] = False
            if not certain.any():
                _search_boxes(X, core, p, exits)
                certain[:] = True
            links, groups = take_exits(exits, np.flatnonzero(certain))
            report(n - 1 - groups.max())
            yield links


def _search_boxes(X: Floats, core: Floats, p: int, exits: Exits) -> None:
    """Find every group's true exit. A box is led by its point of least core distance."""

    def judge(a: Ints, b: Ints, apart: Floats, gaps: Floats) -> Bools:
        floor = np.maximum(core[a], core[b])
        exits.offer(a, b, np.maximum(apart, floor))
        exits.offer(b, a, np.maximum(apart, floor))
        to_beat = exits.lengths[exits.groups[np.array([a, b])]].max(axis=0)
        return np.maximum(gaps, floor) < to_beat

    columns, order = np.ascontiguousarray(X.T), np.argsort(core, kind="stable")
    boxes = boxed(columns, order, exits.groups[order])
    search(columns, boxes, _all_pairs(len(exits.lengths)), p, judge)


def _all_pairs(count: int) -> Iterator[Ints]:
    step = max(1, BATCH // count)
    for start in range(0, count - 1, step):
        a, b = np.nonzero(np.arange(start, start + step)[:, None] < np.arange(count))
        yield np.array([a + start, b])
