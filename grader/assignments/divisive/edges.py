"""Spanning trees as arrays of rows (a, b, length): inputs, checks and sketches."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from grader.assignments.common.labels import components_of_edges
from grader.judge.sketch import Sketch
from grader.judge.values import TOLERANCE, as_numbers, shown

Edge = tuple[int, int, float]

# Trees for the constructed cases. In the path, pairs are joined before the edges between them.
PATH = np.array([[3, 0, 3.5], [5, 2, 0.5], [1, 4, 9], [3, 1, 1.25], [2, 0, 3.25], [6, 4, 2]])
FORKED = np.array(
    [
        [2, 7, 6],
        [0, 2, 0.5],
        [7, 4, 9],
        [2, 5, 1.5],
        [1, 7, 2.5],
        [3, 1, 4],
        [1, 6, 0.75],
        [8, 0, 1],
    ]
)
FORKED_WITH_TIES = np.c_[FORKED[:, :2], [2, 0, 5, 2, 2, 0, 1, 1]]
BROOM = np.array([[0, 1, 3], [2, 0, 1], [0, 3, 7], [3, 4, 2], [5, 4, 5], [5, 6, 4.5], [7, 6, 8]])
BROOM_WITH_TIES = np.c_[BROOM[:, :2], [0, 1, 1, 2, 0, 1, 2]]


def tree_with(lengths: np.ndarray, rng: np.random.Generator, path: bool = False) -> np.ndarray:
    """A tree of any shape, or a path. Its points are numbered, and its edges listed, at random."""
    n = len(lengths) + 1
    later = np.arange(1, n)
    ends = rng.permutation(n)[np.c_[later, later - 1 if path else rng.integers(later)]]
    return np.c_[rng.permuted(rng.permutation(ends), axis=1), lengths].astype(float)


def small_tree(rng: np.random.Generator) -> np.ndarray:
    """Two to seven points, with lengths that often tie or are 0."""
    return tree_with(rng.integers(5, size=rng.integers(1, 7)) / 2, rng)


def as_edges(value: Any, n: int) -> list[Edge] | None:
    """Any number of edges between points that exist, or None."""
    rows = as_numbers(value, (len(value), 3)) if isinstance(value, list) else None
    if rows is None or not np.isin(rows[:, :2], range(n)).all():
        return None
    return [(int(a), int(b), length) for a, b, length in rows.tolist()]


def spanning_fault(value: Any, D: np.ndarray) -> str | None:
    """Why the value is not a minimum spanning tree of D, or None if it is one.

    A spanning tree is minimal if no pair is closer than an edge on the path between them.
    """
    n, slack = len(D), TOLERANCE * D[np.isfinite(D)].max(initial=1)
    edges = as_edges(value, n)
    if edges is None or len(edges) != n - 1:
        return f"The result should be {n - 1} × (a, b, length), with a and b from 0 to {n - 1}."
    # The longest edge on the path between each two points, among the edges seen so far.
    longest, piece = np.zeros((n, n)), np.arange(n)
    for row, (a, b, length) in enumerate(edges):
        yours = f"Row {row} (counting from 0)"
        if piece[a] == piece[b]:
            return f"{yours} joins {a} and {b}, which are connected already."
        if not abs(length - float(D[a, b])) <= slack:
            return f"{yours} has length {shown(length)}, but {a} and {b} are {D[a, b]:g} apart."
        across = np.outer(piece == piece[a], piece == piece[b])
        via = np.maximum.outer(longest[a], longest[b]).clip(min=D[a, b])
        longest[across] = longest.T[across] = via[across]
        piece[piece == piece[b]] = piece[a]
    if (longest <= D + slack).all():
        return None
    for row, (a, b, length) in enumerate(edges):
        piece = np.array(components_of_edges(edges[:row] + edges[row + 1 :], n))
        ways = np.where(np.outer(piece == piece[a], piece == piece[b]), D, np.inf)
        if ways.min() + slack < D[a, b]:
            i, j = divmod(ways.argmin(), n)
            return (
                f"Row {row} (counting from 0) joins {a} and {b} at length {length:g}. The edge "
                f"from {i} to {j}, of length {D[i, j]:g}, could take its place, so your tree is "
                "not the shortest."
            )
    return None


def reached_forwards(edges: Sequence[Sequence[float]], start: int) -> set[int]:
    """The points reached from `start`, if each edge is followed only from a to b."""
    return {start}.union(*(reached_forwards(edges, int(b)) for a, b, _ in edges if a == start))


def smaller_trees(edges: np.ndarray) -> Iterator[np.ndarray]:
    """The tree with each edge in turn shrunk to a point."""
    for row in range(len(edges) if len(edges) > 1 else 0):
        stays, gone = sorted(edges[row, :2])
        tree = np.delete(edges, row, axis=0)
        ends = np.where(tree[:, :2] == gone, stays, tree[:, :2])
        yield np.c_[ends - (ends > gone), tree[:, 2]]


def network(edges: Sequence[Sequence[Any]], labels: Sequence[int]) -> Sketch:
    """Points round a ring, marked by label, and edges (a, b, text) between them."""
    angles = 2 * np.pi * np.arange(len(labels)) / len(labels)
    places = np.c_[np.sin(angles), np.cos(angles)].round(3)
    ends = [places[[int(a), int(b)]] for a, b, _ in edges]
    texts = [f"{length:.4g}" for _, _, length in edges]
    listed = [f"{a:g} to {b:g} ({text})" for (a, b, _), text in zip(edges, texts, strict=True)]
    return {
        "dots": [[*places[point], str(point), label] for point, label in enumerate(labels)],
        "lines": [pair.tolist() for pair in ends],
        "cells": [[*_beside(*pair), text, False] for pair, text in zip(ends, texts, strict=True)],
        "axes": {"xlim": [-1.3, 1.3], "ylim": [-1.2, 1.3]},
        "bare": True,
        "alt": f"Points in the clusters {list(labels)}. Edges: {', '.join(listed) or 'none'}.",
    }


def _beside(start: np.ndarray, end: np.ndarray) -> list[float]:
    """A place for an edge's text, off the line and short of its middle, where edges cross."""
    x, y = (end - start) / (np.linalg.norm(end - start) or 1)
    return (0.6 * start + 0.4 * end + 0.17 * np.array([-y, x])).round(3).tolist()
