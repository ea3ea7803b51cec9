"""Pictures of results. Each is given an untrusted value, and gives None if it cannot draw it."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from grader.assignments.linkage.merges import replay
from grader.judge.sketch import Sketch
from grader.judge.sketches import LARGEST, MOST_CELLS, tree_sketch
from grader.judge.values import as_numbers, matches


def drawable(value: Any, shape: tuple[int, ...]) -> np.ndarray | None:
    numbers = as_numbers(value, shape)
    return numbers if numbers is not None and (np.abs(numbers) < LARGEST).all() else None


def table_sketch(
    rows: Sequence[Sequence[Any]], marked: Collection[tuple[int, int]], alt: str
) -> Sketch | None:
    """Words and numbers in a grid, with some (row, column) marked."""
    if max(len(rows), len(rows[0])) > MOST_CELLS + 1:
        return None
    cells = [
        [j, -i, entry if isinstance(entry, str) else f"{entry:.4g}", (i, j) in marked]
        for i, row in enumerate(rows)
        for j, entry in enumerate(row)
    ]
    # Bounds, because limits would be shared with the tree that stands beside the table.
    axes = {"autoscale_on": False, "xbound": [-0.5, len(rows[0]) - 0.5]}
    axes["ybound"] = [-0.5 - len(rows), 1.5]
    return {"cells": cells, "axes": axes, "bare": True, "alt": alt}


def new_row_sketch(value: Any, right: np.ndarray, old: dict[str, np.ndarray]) -> Sketch | None:
    """The merged row under those that it comes from, with its wrong entries marked."""
    row = drawable(value, right.shape)
    if row is None:
        return None
    wrong = [(len(old), k + 1) for k in range(len(row)) if not matches(row[k], right[k])]
    lines = [[name, *entries] for name, entries in (old | {"merged": row}).items()]
    alt = f"The merged row under the old ones. Entries marked as wrong: {len(wrong)}."
    return table_sketch(lines, wrong, alt)


def block_sketch(value: Any, D: np.ndarray, a: list[int], b: list[int], *_: str) -> Sketch | None:
    """The result on a number line, beside the distances from one cluster to the other."""
    result = drawable(value, ())
    if result is None:
        return None
    crossing = np.unique(D[np.ix_(a, b)]).tolist()
    low, high = min(float(result), 0), max(float(result), *crossing, 1)
    dots = [[x, 0, "", 0] for x in crossing]
    return {
        "dots": [*dots, [float(result), 1, f"{result:.4g}", 1]],
        "axes": {
            "xlim": [low - 0.05 * high, 1.25 * high],
            "ylim": [-0.6, 1.6],
            "yticks": [0, 1],
            "yticklabels": ["pairs\nacross", "result"],
            "xlabel": "distance",
        },
        "alt": f"The result, {result:.4g}, above the distances between the two clusters' points, "
        f"which run from {crossing[0]:g} to {crossing[-1]:g}.",
    }


def run_sketch(value: Any, D: np.ndarray, method: str) -> Sketch | None:
    """The tree, or a table with the first wrong row marked if a tree would not show the fault."""
    rows = drawable(value, (len(D) - 1, 4))
    if rows is None:
        return None
    fault, tree = replay(rows, D, method), tree_sketch(value, len(D))
    if fault is None or (tree and not fault.in_size):
        return tree
    marked = [(fault.step + 1, column) for column in range(4)]
    alt = f"The merges in a table, with the first wrong row, {fault.step} counting from 0, marked."
    return table_sketch([["a", "b", "height", "size"], *rows.tolist()], marked, alt) or tree
