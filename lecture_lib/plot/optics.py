"""OPTICS's reachability plot."""

import numpy as np
from matplotlib.axes import Axes

from lecture_lib.core.labels import NOISE
from lecture_lib.density.optics import Optics
from lecture_lib.plot.look import GREY, axes_or_new, colour_of, ink

MOST_NAMED = 30


def reachability(walk: Optics, *, eps: float | None = None, ax: Axes | None = None) -> Axes:
    """Draw a bar for each point, in the order visited. The first, infinite one runs off the top.

    Give `eps` to draw that level and colour the clusters of ``walk.cut(eps)``; noise is grey.

    >>> import lecture_lib as ll
    >>> ax = reachability(ll.optics([0, 10, 1, 12], min_pts=2))
    >>> [name.get_text() for name in ax.get_xticklabels()]
    ['0', '2', '1', '3']
    """
    if not isinstance(walk, Optics):
        raise ValueError("walk must be the result of ll.optics")
    n = len(walk.order)
    labels = np.zeros(n, dtype=int) if eps is None else walk.cut(eps)[walk.order]
    heights = walk.reachability[walk.order]
    top = 1.15 * heights[1:].max(initial=eps or 0) or 1
    heights[0] = top

    ax = axes_or_new(ax)
    edges = np.arange(n + 1) - 0.5
    for label in np.unique(labels):
        colour = GREY if label == NOISE else colour_of(label)
        bars = np.where(labels == label, heights, np.nan)
        if n <= MOST_NAMED:
            ax.bar(np.flatnonzero(labels == label), bars[labels == label], color=colour)
        else:
            ax.stairs(bars, edges, fill=True, color=colour, linewidth=0.8, edgecolor=colour)
    if eps is not None:
        ax.axhline(eps, color=ink(), linewidth=0.8)
        ax.annotate(" eps", (1, eps), xycoords=ax.get_yaxis_transform(), va="center")
    if n <= MOST_NAMED:
        ax.set_xticks(range(n), [walk.data.names[row] for row in walk.order], parse_math=False)
    ax.set(xlabel="points, in the order visited", ylabel="reachability", ylim=(0, top))
    ax.margins(x=0.02)
    return ax
