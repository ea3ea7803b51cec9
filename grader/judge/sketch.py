"""Figures as JSON, which can go into a notebook, a release's keys or a result.

The functions that make a sketch are given what a student's function returned, so each returns
None for what it cannot draw.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np

from grader.judge.values import TOLERANCE, as_numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    class Sketch(TypedDict, total=False):
        """What to draw. Any key may be left out."""

        lines: list[Any]  # each a list of [x, y]
        dots: list[Any]  # each [x, y, name, group], where group -1 is noise
        circles: list[Any]  # each [x, y, radius]
        cells: list[Any]  # each [x, y, text, is it marked]
        axes: dict[str, Any]  # arguments for matplotlib's `Axes.set`
        grid: bool
        bare: bool  # without axes
        alt: str  # a description in words

else:
    Sketch = dict[str, Any]  # so that a stored sketch is read back as it is, without validation

MAX_MAGNITUDE = 1e12  # of a number that is drawn
MAX_CELLS = 8  # rows or columns


# Released notebooks hold a copy of this function, so it may use nothing from outside itself.
def draw_sketch(sketch: "Sketch", ax: "Axes") -> None:
    from matplotlib.patches import Circle

    colours = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
    for line in sketch.get("lines", []):
        ax.plot(*zip(*line, strict=True), color="#444444", linewidth=1.3)
    for x, y, radius in sketch.get("circles", []):
        ax.add_patch(Circle((x, y), radius, fill=False, color="#888888", linestyle=":"))
    dots = sketch.get("dots", [])
    for group in sorted({dot[3] for dot in dots}):
        colour, marker = ("grey", "x") if group < 0 else (colours[group % 6], "os^DvP*"[group % 7])
        xs, ys = zip(*(dot[:2] for dot in dots if dot[3] == group), strict=True)
        ax.scatter(xs, ys, s=40 if len(dots) < 30 else 12, color=colour, marker=marker, zorder=3)
    for place in dict.fromkeys((x, y) for x, y, name, _ in dots if name):
        names = ", ".join(name for x, y, name, _ in dots if (x, y) == place)
        ax.annotate(names, place, xytext=(5, 5), textcoords="offset points")
    for x, y, text, marked in sketch.get("cells", []):
        box = {"facecolor": "#FBD9BF", "edgecolor": "#D55E00"} if marked else None
        ax.text(x, y, text, ha="center", va="center", bbox=box)
    ax.margins(0.1)
    ax.set(**sketch.get("axes", {}))
    ax.spines[["top", "right"]].set_visible(False)
    if sketch.get("grid"):
        ax.grid(color="#DDDDDD")
    if sketch.get("bare"):
        ax.set_axis_off()


def tree_sketch(rows: Any, n: int, names: Sequence[str] = ()) -> Sketch | None:
    """The dendrogram of n - 1 rows (a, b, height, size)."""
    merges = drawable(rows, (n - 1, 4))
    if merges is None:
        return None
    leaves: dict[float, list[int]] = {leaf: [leaf] for leaf in range(n)}
    for step, (a, b, _, _) in enumerate(merges.tolist()):
        if a == b or a not in leaves or b not in leaves:
            return None
        leaves[n + step] = leaves.pop(a) + leaves.pop(b)
    [order] = leaves.values()
    tops: dict[float, tuple[float, float]] = {leaf: (x, 0) for x, leaf in enumerate(order)}
    lines = []
    for step, (a, b, height, _) in enumerate(merges.tolist()):
        left, right = tops[a], tops[b]
        lines.append([left, (left[0], height), (right[0], height), right])
        tops[n + step] = ((left[0] + right[0]) / 2, height)
    labels = [names[leaf] if names else str(leaf) for leaf in order]
    top = 1.08 * merges[:, 2].max() if merges[:, 2].max() > 0 else 1
    axes = {"xticks": list(range(n)), "xticklabels": labels, "ylabel": "height", "ylim": [0, top]}
    heights = ", ".join(f"{height:.4g}" for height in merges[:, 2])
    alt = f"A dendrogram with the leaves {', '.join(labels)} and merges at {heights}."
    return {"lines": lines, "axes": axes, "alt": alt}


def points_sketch(
    X: np.ndarray,
    labels: Any,
    names: Sequence[str] = (),
    edges: Iterable[tuple[int, int]] = (),
    radius: float = 0,
) -> Sketch | None:
    """Points by their first two coordinates, one shape a label. Label -1 is noise."""
    groups = drawable(labels, (len(X),))
    if groups is None:
        return None
    places = np.c_[X, np.zeros(len(X))][:, :2].round(4).tolist()
    number = {-1.0: -1}
    for label in groups.tolist():
        number.setdefault(label, len(number) - 1)
    names = names or [str(row) if len(X) <= 20 else "" for row in range(len(X))]
    dots = [[*p, name, number[g]] for p, name, g in zip(places, names, groups, strict=True)]
    noise = np.count_nonzero(groups == -1)
    return {
        "dots": dots,
        "lines": [[places[i], places[j]] for i, j in edges],
        "circles": [[*place, radius] for place in places if radius],
        "axes": {"aspect": "equal", "adjustable": "datalim", "xlabel": "x", "ylabel": "y"},
        "alt": f"{len(X)} points. Groups: {len(number) - 1}. Noise points: {noise}.",
    }


def numbers_sketch(value: Any, expected: Any) -> Sketch | None:
    """A number as a place on a line, or an array as a table in which wrong entries are marked."""
    numbers = drawable(value, np.shape(expected))
    if numbers is None or numbers.ndim > 2 or not 0 < max(numbers.shape, default=1) <= MAX_CELLS:
        return None
    if numbers.ndim == 0:
        reach = 1.25 * max(abs(float(numbers)), abs(expected)) or 1
        limits = [-reach if min(float(numbers), expected) < 0 else 0, reach]
        return {
            "dots": [[float(numbers), 0, f"{numbers:.4g}", 0]],
            "axes": {"xlim": limits, "yticks": []},
            "alt": f"A number line with a dot at {numbers:.4g}.",
        }
    table = np.atleast_2d(numbers)
    wrong = ~np.isclose(table, expected, rtol=TOLERANCE, atol=TOLERANCE)
    cells = [[j, i, f"{x:.4g}", bool(wrong[i, j])] for (i, j), x in np.ndenumerate(table)]
    rows, columns = table.shape
    bounds = {"xlim": [-0.5, columns - 0.5], "ylim": [rows - 0.5, -0.5]}
    axes: dict[str, Any] = {**bounds, "xticks": [*range(columns)]}
    if numbers.ndim == 2:
        axes |= {"yticks": [*range(rows)], "xlabel": "column", "ylabel": "row"}
    else:
        axes |= {"yticks": [], "xlabel": "entry"}
    alt = f"A table of numbers, of which {wrong.sum()} are marked as wrong."
    return {"cells": cells, "axes": axes, "alt": alt}


def drawable(value: Any, shape: tuple[int, ...]) -> np.ndarray | None:
    """The value as a float array, or None unless it has this shape and fits on a figure."""
    numbers = as_numbers(value, shape)
    return numbers if numbers is not None and (np.abs(numbers) < MAX_MAGNITUDE).all() else None
