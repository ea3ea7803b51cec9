"""Pictures of tables. Each gives None if it cannot draw what a student's function returned."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from grader.judge.sketch import MAX_CELLS, Sketch, drawable
from grader.judge.values import matches


def table_sketch(
    rows: Sequence[Sequence[Any]], marked: Collection[tuple[int, int]], alt: str
) -> Sketch | None:
    """Words and numbers in a grid, with some (row, column) marked."""
    if max(len(rows), len(rows[0])) > MAX_CELLS + 1:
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
