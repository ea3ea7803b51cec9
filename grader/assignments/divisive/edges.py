"""Spanning trees as arrays of rows (a, b, length): inputs, their pieces, and a picture."""

from collections.abc import Iterator, Sequence

import numpy as np

from grader.assignments.common.inputs import distinct_heights
from grader.assignments.common.labels import components_of_edges
from grader.judge.sketch import Sketch

Edges = Sequence[Sequence[float]]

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


def tree_with(lengths: np.ndarray, rng: np.random.Generator, is_path: bool = False) -> np.ndarray:
    """A tree of any shape, or a path. Its points are numbered, and its edges listed, at random."""
    n = len(lengths) + 1
    numbering, children = rng.permutation(n), np.arange(1, n)
    parents = children - 1 if is_path else rng.integers(children)
    ends = rng.permutation(numbering[np.c_[children, parents]])
    return np.c_[rng.permuted(ends, axis=1), lengths].astype(float)


def random_tree(
    rng: np.random.Generator, n: int, unit: float = 1 / 4, is_path: bool = False
) -> np.ndarray:
    """A tree of n points, whose lengths are different multiples of `unit`."""
    return tree_with(rng.permutation(distinct_heights(rng, n, unit)), rng, is_path)


def small_tree(rng: np.random.Generator) -> np.ndarray:
    """Two to seven points, with lengths that often tie or are 0."""
    return tree_with(rng.integers(5, size=rng.integers(1, 7)) / 2, rng)


def smaller_trees(edges: np.ndarray) -> Iterator[np.ndarray]:
    """The tree with each edge in turn shrunk to a point, unless that would leave no edge."""
    if len(edges) == 1:
        return
    for row in range(len(edges)):
        stays, gone = sorted(edges[row, :2])
        tree = np.delete(edges, row, axis=0)
        ends = np.where(tree[:, :2] == gone, stays, tree[:, :2])
        yield np.c_[ends - (ends > gone), tree[:, 2]]


def side_of_point_0(edges: Edges, row: int) -> np.ndarray:
    """A mask of the points that are still connected to point 0 once this row is removed."""
    return np.equal(components_of_edges([*edges[:row], *edges[row + 1 :]], len(edges) + 1), 0)


def reached_forwards(edges: Edges, start: int) -> set[int]:
    """The points reached from `start`, if each edge is followed only from a to b."""
    return {start}.union(*(reached_forwards(edges, int(b)) for a, b, _ in edges if a == start))


def graph_sketch(edges: Edges, labels: Sequence[int]) -> Sketch:
    """Points round a ring, marked by label, and edges (a, b, number to show) between them."""
    angles = 2 * np.pi * np.arange(len(labels)) / len(labels)
    places = np.c_[np.sin(angles), np.cos(angles)].round(3)
    lines = [places[[int(a), int(b)]] for a, b, _ in edges]
    texts = [f"{number:.4g}" for _, _, number in edges]
    listed = ", ".join(f"{a:g} to {b:g} ({number:.4g})" for a, b, number in edges)
    return {
        "dots": [[*places[point], str(point), label] for point, label in enumerate(labels)],
        "lines": [line.tolist() for line in lines],
        "cells": [[*_beside(*line), text, False] for line, text in zip(lines, texts, strict=True)],
        "axes": {"xlim": [-1.3, 1.3], "ylim": [-1.2, 1.3]},
        "bare": True,
        "alt": f"Points in the clusters {list(labels)}. Edges: {listed or 'none'}.",
    }


def _beside(start: np.ndarray, end: np.ndarray) -> list[float]:
    """A place for an edge's text, off the line and short of its middle, where edges cross."""
    x, y = (end - start) / (np.linalg.norm(end - start) or 1)
    return (0.6 * start + 0.4 * end + 0.17 * np.array([-y, x])).round(3).tolist()
