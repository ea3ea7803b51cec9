"""DBSCAN on a grid whose cells are so small that all points of a cell are neighbours."""

import numpy as np

from lecture_lib.core.arrays import Bools, Floats, Ints
from lecture_lib.core.checks import LARGEST
from lecture_lib.core.labels import NOISE
from lecture_lib.core.points import Points
from lecture_lib.core.tolerance import widened
from lecture_lib.fast.linking import link
from lecture_lib.fast.neighbours import BATCH, kd_tree, nearest, piles_of, power_of


def grid_dbscan(points: Points, eps: float, min_pts: int) -> tuple[Ints, Bools]:
    """The textbook's labels and core points, in linear memory however large eps is."""
    reach, p = min(widened(eps, points.blur), 100 * LARGEST), power_of(points)
    piles = piles_of(points.coordinates)
    X = points.coordinates.take(piles.first, axis=0)
    cells = cells_of(X, reach, p)
    core = core_points(X, piles.sizes, cells, min_pts, reach, p)
    labels = np.full(len(X), NOISE)
    if core.any():
        cores, others = piles.first[core], piles.first[~core]
        labels[core] = in_order_of_rows(link(X[core], cells[core], reach, p), cores)
        hosts = nearest_cores(points, cores, others, reach, min_pts)
        labels[~core] = np.append(labels[piles.of_row], NOISE)[hosts]
    return labels[piles.of_row], core[piles.of_row]


def cells_of(X: Floats, reach: float, p: int) -> Ints:
    """Number the occupied cells of a grid in which a cell's diagonal is under `reach`.

    Very far out, division is too coarse to trust, and each value gets a slice to itself.
    """
    side = 0.95 * reach / X.shape[1] ** (1 / p)
    corners, trusted = X.copy(), np.abs(X) < side * 2**48
    corners[trusted] = np.floor(X[trusted] / side) * side
    return piles_of(corners).of_row


def core_points(
    X: Floats,
    sizes: Ints,
    cells: Ints,
    min_pts: int,
    reach: float,
    p: int,
) -> Bools:
    """All points of a full cell are core. Only the others have to look around."""
    core = np.bincount(cells, weights=sizes)[cells] >= min_pts
    if not core.all() and min_pts <= sizes.sum():
        tree = kd_tree(X.repeat(sizes.clip(max=min_pts), axis=0))
        core[~core] = nearest(tree, X[~core], [min_pts], p, reach)[0][:, 0] <= reach
    return core


def nearest_cores(
    points: Points,
    cores: Ints,
    others: Ints,
    reach: float,
    min_pts: int,
) -> Ints:
    """For each other row, the lowest of its nearest core rows, or n if none is near.

    Such a row has fewer than min_pts neighbours, which bounds how many can tie.
    """
    X, n, p = points.coordinates, len(points), power_of(points)
    tree, rows = kd_tree(X[cores]), np.append(cores, n)

    def lowest(some: Ints, count: int) -> tuple[Ints, Bools]:
        distances, places = nearest(tree, X[some], range(1, count + 1), p, reach)
        tied = distances <= widened(distances[:, :1], points.blur).clip(max=reach)
        return np.where(tied, rows[places], n).min(axis=1), tied[:, -1]

    hosts, in_tie = lowest(others, 2)
    ties = np.flatnonzero(in_tie)
    for some in np.array_split(ties, 1 + len(ties) * min_pts // BATCH):
        hosts[some] = lowest(others[some], min_pts)[0]
    return hosts


def in_order_of_rows(groups: Ints, rows: Ints) -> Ints:
    """The groups, numbered afresh in the order of their lowest rows."""
    lowest = np.full(groups.max() + 1, rows.max())
    np.minimum.at(lowest, groups, rows)
    return lowest.argsort().argsort()[groups]
