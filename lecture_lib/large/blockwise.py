"""Distances a block of rows at a time: measure, use, throw away."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lecture_lib.core.arrays import HOST, Floats, Ints
from lecture_lib.core.checks import check_count
from lecture_lib.core.points import Data, as_data, engine_for
from lecture_lib.spatial.blockwise import nearest_rows
from lecture_lib.spatial.neighbours import (
    distinct_points,
    kd_tree,
    minkowski_p,
    nearest_neighbours,
    suits_kd_tree,
)


def distance_blocks(
    data: Any, *, entries: int = 10**6, metric: str = "euclidean"
) -> Iterator[tuple[Ints, Floats]]:
    """The matrix from top to bottom, as (some rows, their distances to all rows).

    A block has at most `entries` entries, of 8 bytes each, or else a single row. For
    points on a GPU, the blocks stay there. In many dimensions they come from matrix products,
    so their last digits can differ from those of `Points.matrix`.

    >>> for rows, block in distance_blocks([0, 1, 5], entries=6):
    ...     print(rows.tolist(), block.tolist())
    [0, 1] [[0.0, 1.0, 5.0], [1.0, 0.0, 4.0]]
    [2] [[5.0, 4.0, 0.0]]
    """
    data = as_data(data, metric, any_device=True)
    check_count("entries", entries, 1)
    engine = engine_for(data, HOST if data.device.is_host else data.device)
    everyone = np.arange(len(data))
    strips = engine.strips(engine, entries // len(data))
    return ((everyone[strip.rows], strip.distances) for strip in strips)


def nearest_among(data: Data, rows: Ints, known: Ints) -> tuple[Floats, Ints]:
    """How far each of the rows is from a nearest known row, and which row that is."""
    if suits_kd_tree(data):
        X = data.coordinates
        known = known[distinct_points(X[known]).first]
        lengths, places = nearest_neighbours(kd_tree(X[known]), X[rows], [1], minkowski_p(data))
        return lengths[:, 0], known[places[:, 0]]
    engine = engine_for(data, HOST)
    lengths, places = nearest_rows(engine.take(rows), engine.take(known), tolerance=None)
    return lengths, known[places]
