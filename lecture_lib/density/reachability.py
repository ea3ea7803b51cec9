"""DBSCAN's reachability and connectedness, with the chains of points that show them."""

from typing import Any

import numpy as np

from lecture_lib.core.arrays import Bools, Ints, to_numpy
from lecture_lib.core.checks import as_length, check_count
from lecture_lib.core.engine import Engine
from lecture_lib.core.points import Data, are_within, as_data, direct_engine, engine_for
from lecture_lib.core.products import first_true
from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.density.dbscan import dbscan


def neighbourhood(data: Any, point: int, eps: float, *, metric: str = "euclidean") -> Ints:
    """The rows at distance eps or less from the row `point`, itself included.

    >>> neighbourhood([0, 1, 2, 10], 0, eps=1).tolist()
    [0, 1]
    """
    data, eps = _checked(data, metric, eps, point=point)
    engine = direct_engine(data)
    distances = to_numpy(engine.take(slice(point, point + 1)).estimate(engine))[0]
    return np.flatnonzero(are_within(data, distances, eps))


def directly_reachable(
    data: Any, start: int, end: int, eps: float, min_pts: int, *, metric: str = "euclidean"
) -> bool:
    """Is row `start` a core point, with row `end` in its neighbourhood?

    >>> line = [0, 1, 2]
    >>> directly_reachable(line, 1, 0, 1, 3), directly_reachable(line, 0, 1, 1, 3)
    (True, False)
    """
    data, eps = _checked(data, metric, eps, start=start, end=end)
    check_count("min_pts", min_pts, 1)
    near = neighbourhood(data, start, eps)
    return bool(len(near) >= min_pts and end in near)


def reachability_chain(
    data: Any, start: int, end: int, eps: float, min_pts: int, *, metric: str = "euclidean"
) -> list[int] | None:
    """A shortest chain of rows from `start` to `end`, each directly reachable from the one before.

    None if there is no chain. Only a core point reaches anything, even itself.

    >>> reachability_chain([0, 1, 2, 3, 4], 1, 4, eps=1, min_pts=3)
    [1, 2, 3, 4]
    >>> print(reachability_chain([0, 1, 2, 3, 4], 4, 1, eps=1, min_pts=3))
    None
    """
    data, eps = _checked(data, metric, eps, start=start, end=end)
    core = dbscan(data, eps, min_pts).core
    return _shortest_chain(data, core, [start] if core[start] else [], end, eps)


def connecting_chains(
    data: Any, a: int, b: int, eps: float, min_pts: int, *, metric: str = "euclidean"
) -> tuple[list[int], list[int]] | None:
    """Chains from one core point to row a and to row b, or None if they are not density-connected.

    A border point is connected to every cluster that reaches it, whichever label it was given.

    >>> connecting_chains([0, 1, 2, 3, 4], 0, 4, eps=1, min_pts=3)
    ([1, 0], [1, 2, 3, 4])
    """
    data, eps = _checked(data, metric, eps, a=a, b=b)
    core = dbscan(data, eps, min_pts).core
    starts = [a] if core[a] else [p for p in neighbourhood(data, a, eps).tolist() if core[p]]
    to_b = _shortest_chain(data, core, starts, b, eps)
    if to_b is None:
        return None
    return ([a] if core[a] else [to_b[0], a]), to_b


def _shortest_chain(
    data: Data, core: Bools, starts: list[int], end: int, eps: float
) -> list[int] | None:
    """Search breadth first, a whole level at a time, going on from core points only."""
    engine, radius = engine_for(data), with_tolerance(eps, data.tolerance)
    came_from: dict[int, int | None] = dict.fromkeys(starts)
    frontier, unreached = np.array(starts, dtype=int), np.setdiff1d(np.arange(len(data)), starts)
    while len(frontier) > 0 and end not in came_from:
        first = _first_within(engine.take(unreached), engine.take(frontier), radius)
        is_reached = first < len(frontier)
        order = np.argsort(first[is_reached], kind="stable")
        reached, sources = unreached[is_reached][order], frontier[first[is_reached][order]]
        came_from.update(zip(reached.tolist(), sources.tolist(), strict=True))
        frontier, unreached = reached[core[reached]], unreached[~is_reached]
    if end not in came_from:
        return None
    chain = [end]
    while (before := came_from[chain[-1]]) is not None:
        chain.append(before)
    return chain[::-1]


def _first_within(a: Engine, b: Engine, radius: float) -> Ints:
    """For each row of a, the first row of b that is within the radius, or len(b) if none is."""
    first = np.full(len(a), len(b))
    for strip in b.strips(a):
        near = strip.within(radius)
        found = to_numpy(b.device.xp.any(near, axis=0)) & (first == len(b))
        first[found] = strip.rows.start + to_numpy(first_true(near, axis=0))[found]
    return first


def _checked(data: Any, metric: str, eps: float, **rows: int) -> tuple[Data, float]:
    data = as_data(data, metric, any_device=True)
    for name, row in rows.items():
        check_count(name, row, 0, len(data) - 1)
    return data, as_length("eps", eps)
