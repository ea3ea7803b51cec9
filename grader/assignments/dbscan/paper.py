"""Lettered points as they appear in the pencil problems."""

from collections.abc import Sequence

import numpy as np

from grader.assignments.common.pencil import letters_where
from grader.judge.sketch import Sketch
from lecture_lib.core.arrays import Bools


def grid_table(X: np.ndarray, names: Sequence[str]) -> str:
    cells = sorted(f"{name} ({x}, {y})" for name, (x, y) in zip(names, X.tolist(), strict=True))
    rows = ("".join(f"{cell:13}" for cell in cells[i : i + 6]) for i in range(0, len(cells), 6))
    return "\n".join(row.rstrip() for row in rows)


def grid_figure(X: np.ndarray, names: Sequence[str]) -> Sketch:
    width, height = (X.max(axis=0) + 1).tolist()
    ticks = {"xticks": list(range(width + 1)), "yticks": list(range(height + 1))}
    limits = {"xlim": [0, width], "ylim": [0, height]}
    return {
        "dots": [[x, y, name, 0] for name, (x, y) in zip(names, X.tolist(), strict=True)],
        "axes": {**ticks, **limits, "aspect": "equal", "xlabel": "x", "ylabel": "y"},
        "grid": True,
        "alt": f"Points on a grid: {' '.join(grid_table(X, names).split())}.",
    }


def neighbourhoods_table(near: Bools, kinds: Sequence[str], names: Sequence[str]) -> str:
    rows = sorted(
        f"{name:7}{letters_where(around, names):15}{around.sum():<7}{kind}"
        for name, around, kind in zip(names, near, kinds, strict=True)
    )
    return "\n".join(["point  neighbourhood  count  kind", *rows])
