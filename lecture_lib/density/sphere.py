"""Cosine, correlation and great-circle distance with a KD-tree.

These measure the angle between unit vectors. The chord between two such vectors grows with their
angle, so Euclidean distance finds the same neighbours.
"""

import numpy as np

from lecture_lib.core.arrays import HOST, Bools, Ints
from lecture_lib.core.labels import NOISE
from lecture_lib.core.metrics import METRICS
from lecture_lib.core.points import Data, Points, engine_for
from lecture_lib.core.tolerance import RELATIVE_ERROR, with_tolerance
from lecture_lib.density.grid import grid_dbscan
from lecture_lib.spatial.blockwise import nearest_rows
from lecture_lib.spatial.neighbours import distinct_points, kd_tree, nearest_neighbours

LONGEST_CHORD = 1.9  # Nearer to 2, a chord hardly grows with its angle, and tells too little.
CANDIDATES = 5


def on_chords(data: Data) -> Data:
    """The unit vectors as Euclidean points if the metric measures angles, and else the data."""
    return data.chords() if isinstance(data, Points) and METRICS[data.metric].chord else data


def chord_of(points: Points, distance: float) -> float:
    """The chord at this distance in the points' metric. Without angles, it is the distance."""
    return (METRICS[points.metric].chord or float)(distance)


def sphere_dbscan(points: Points, eps: float, min_pts: int) -> tuple[Ints, Bools]:
    """The textbook's labels and core points, from those of the unit vectors."""
    radius = with_tolerance(eps, points.tolerance)
    chord = chord_of(points, radius) / (1 + RELATIVE_ERROR)  # grid_dbscan allows for that again.
    labels, core = grid_dbscan(points.chords(), chord, min_pts)
    border = np.flatnonzero(~core & (labels != NOISE))
    if len(border) == 0:
        return labels, core

    # Ties are defined in the metric's own units. So where two clusters are almost equally near
    # to a border point, it is attached again.
    X, cores = points.vectors, np.flatnonzero(core)
    cores = np.sort(cores[distinct_points(X[cores]).first])
    ranks = range(1, min(CANDIDATES, len(cores)) + 1)
    chords, places = nearest_neighbours(kd_tree(X[cores]), X[border], ranks, 2)
    may_tie = chords <= 1.000001 * chords[:, :1] + chord_of(points, 2 * points.tolerance)
    is_rival = labels[cores[places]] != labels[border, None]
    in_doubt = border[(may_tie & is_rival).any(axis=1) | may_tie[:, -1]]
    if len(in_doubt) > 0:
        engine = engine_for(points, HOST)
        _, nearest = nearest_rows(
            engine.take(in_doubt), engine.take(cores), points.tolerance, radius
        )
        labels[in_doubt] = labels[cores[nearest]]
    return labels, core
