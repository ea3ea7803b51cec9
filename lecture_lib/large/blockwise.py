"""Distances a block of rows at a time: measure, use, throw away."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.checks import check_count
from lecture_lib.core.points import Data, as_data
from lecture_lib.core.progress import progress
from lecture_lib.fast.neighbours import kd_tree, nearest, piles_of, power_of, suits_kd_tree

ENTRIES = 10**6


def distance_blocks(
    data: Any, *, entries: int = ENTRIES, metric: str = "euclidean"
) -> Iterator[tuple[Ints, Floats]]:
    """The matrix from top to bottom, as (some rows, their distances to all rows).

    A block has at most `entries` entries, of 8 bytes each, or else a single row.

    >>> for rows, block in distance_blocks([0, 1, 5], entries=6):
    ...     print(rows.tolist(), block.tolist())
    [0, 1] [[0.0, 1.0, 5.0], [1.0, 0.0, 4.0]]
    [2] [[5.0, 4.0, 0.0]]
    """
    data = as_data(data, metric)
    check_count("entries", entries, 1)
    everyone = np.arange(len(data))
    return blocks_between(data, everyone, everyone, entries)


def blocks_between(
    data: Data, rows: Ints, columns: Ints, entries: int = ENTRIES
) -> Iterator[tuple[Ints, Floats]]:
    """(Some of the rows, their distances to all the columns), until no row is left."""
    step = max(1, entries // len(columns))
    with progress("Rows of distances", len(rows)) as report:
        for start in range(0, len(rows), step):
            report(start)
            some = rows[start : start + step]
            yield some, data.between(some, columns)


def nearest_among(data: Data, rows: Ints, known: Ints) -> tuple[Floats, Ints]:
    """How far each of the rows is from a nearest known row, and which row that is."""
    if suits_kd_tree(data):
        X = data.coordinates
        known = known[piles_of(X[known]).first]
        lengths, places = nearest(kd_tree(X[known]), X[rows], [1], power_of(data))
        return lengths[:, 0], known[places[:, 0]]
    lengths, hosts = np.zeros(len(data)), np.zeros(len(data), dtype=int)
    for some, block in blocks_between(data, rows, known):
        lengths[some], hosts[some] = block.min(axis=1), known[block.argmin(axis=1)]
    return lengths[rows], hosts[rows]
