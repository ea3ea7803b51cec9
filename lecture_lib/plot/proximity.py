"""Proximity matrices, and what one merge does to them."""

from collections.abc import Collection, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse, Rectangle

from lecture_lib.core.arrays import Floats
from lecture_lib.core.distances import Distances, Similarities
from lecture_lib.core.points import as_data
from lecture_lib.hierarchy.steps import MergeStep
from lecture_lib.plot.look import GREY, axes_or_new, colour_of, ink

MOST_ROWS = 15


def matrix(data: object, *, ax: Axes | None = None) -> Axes:
    """Draw the distances or similarities of up to 15 rows as a grid of numbers.

    Given a step of `merge_steps`, draw the matrix after it, with the new entries boxed.

    >>> [text.get_text() for text in matrix([0, 2.5]).texts]
    ['0', '2.5', '2.5', '0']
    """
    if isinstance(data, MergeStep):
        ax = _grid(ax, data.after, data.names_after, bold=data.changed)
        for row, column in data.changed:
            box = Rectangle((column - 0.44, row - 0.44), 0.88, 0.88, linewidth=1.5)
            box.set(edgecolor=colour_of(0), facecolor=(colour_of(0), 0.15))
            ax.add_patch(box)
        return ax
    table = data if isinstance(data, Distances | Similarities) else as_data(data)
    return _grid(ax, table.matrix, table.names)


def merge(step: MergeStep, *, axes: Sequence[Axes] | None = None) -> Sequence[Axes]:
    """Draw a step's matrices side by side: the closest pair circled, then the new entries boxed.

    >>> import lecture_lib as ll
    >>> [ax.get_title() for ax in merge(ll.merge_steps([0, 5, 9], "single")[0])]
    ['Before: smallest distance is 4', 'After']
    """
    if not isinstance(step, MergeStep):
        raise ValueError("step must be one item of the list that merge_steps returns")
    if axes is None:
        n = min(len(step.before), MOST_ROWS)
        axes = plt.subplots(1, 2, figsize=(2 + n, 0.8 + 0.4 * n), layout="constrained")[1]
    before, after = axes
    _grid(before, step.before, step.names_before, bold=[(step.i, step.j)])
    before.add_patch(Ellipse((step.j, step.i), 0.9, 0.9, color=colour_of(1), fill=False, lw=2))
    before.set_title(f"Before: smallest {step.linkage.quantity} is {_short(step.proximity)}")
    matrix(step, ax=after).set_title("After")
    after.set(xlim=before.get_xlim(), ylim=before.get_ylim())
    return before, after


def _grid(
    ax: Axes | None, values: Floats, names: Sequence[str], bold: Collection[tuple[int, int]] = ()
) -> Axes:
    """Entry (row, column) is written at x = column, y = row."""
    n = len(names)
    if n > MOST_ROWS:
        raise ValueError(f"a matrix of {n} rows is too large to read; the most is {MOST_ROWS}")
    ax = axes_or_new(ax, size=(1 + 0.6 * n, 0.6 + 0.4 * n))
    for (row, column), value in np.ndenumerate(values):
        text = ax.text(column, row, _short(value), ha="center", va="center")
        text.set_color(GREY if row == column else ink())
        text.set_fontweight("bold" if (row, column) in bold else "normal")
    edges = np.arange(n + 1) - 0.5
    ax.hlines(edges, edges[0], edges[-1], color=GREY, linewidth=0.5, clip_on=False)
    ax.vlines(edges, edges[0], edges[-1], color=GREY, linewidth=0.5, clip_on=False)
    crowded = max(map(len, names)) > 8
    ax.set_xticks(range(n), names, rotation=90 if crowded else 0, parse_math=False)
    ax.set_yticks(range(n), names, parse_math=False)
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.set(xlim=(-0.5, n - 0.5), ylim=(n - 0.5, -0.5), frame_on=False)
    return ax


def _short(value: float) -> str:
    """Four significant digits, or all the whole ones of a number below a million."""
    return f"{value:.0f}" if 1000 <= abs(value) < 1e6 else f"{value:.4g}"
