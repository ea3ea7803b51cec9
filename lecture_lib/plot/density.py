"""Figures of density-based clustering: k-dist, OPTICS's reachability, HDBSCAN's condensed tree."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon, StepPatch

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.labels import NOISE, members
from lecture_lib.density.condensed import Departure
from lecture_lib.density.hdbscan import StableClusters
from lecture_lib.density.kdist import knee
from lecture_lib.density.optics import Optics
from lecture_lib.plot.style import (
    GREY,
    MAX_TICK_LABELS,
    axes_or_new,
    colour_of,
    draw_level,
    text_colour,
)


def k_dist(k_dists: Any, *, ax: Axes | None = None) -> Axes:
    """Draw the values of `ll.k_dist` in ascending order, with the chord and the knee below it.

    >>> k_dist([1, 9, 1.5, 2, 20]).get_legend_handles_labels()[1]
    ['chord', 'knee at 2']
    """
    rank, eps = knee(k_dists)
    curve = np.sort(np.asarray(k_dists, dtype=float))
    ax = axes_or_new(ax)
    ax.plot(curve, color=colour_of(0), linewidth=2)
    ax.plot([0, len(curve) - 1], curve[[0, -1]], ":", color=GREY, label="chord")
    ax.plot(rank, eps, "o", color=colour_of(1), label=f"knee at {eps:.3g}")
    ax.hlines(eps, 0, rank, color=colour_of(1), linestyle="--", linewidth=1)
    ax.set(xlabel="points, in order of k-dist", ylabel="k-dist", ylim=(0, None))
    ax.locator_params(axis="x", integer=True)
    ax.legend(loc="upper left")
    return ax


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
    tallest = heights[1:].max(initial=eps or 0)
    top = 1.15 * tallest if tallest else 1
    heights[0] = top

    ax = axes_or_new(ax)
    if n <= MAX_TICK_LABELS:
        for label in np.unique(labels):
            places = np.flatnonzero(labels == label)
            ax.bar(places, heights[places], color=GREY if label == NOISE else colour_of(label))
    else:
        _draw_stairs(ax, heights, labels)
    if eps is not None:
        draw_level(ax, eps, "eps")
    if n <= MAX_TICK_LABELS:
        ax.set_xticks(range(n), [walk.data.names[row] for row in walk.order], parse_math=False)
        ax.annotate("∞", (0, top), ha="center", va="bottom", annotation_clip=False)
    ax.set(xlabel="points, in the order visited", ylabel="reachability", ylim=(0, top))
    ax.margins(x=0.02)
    return ax


def _draw_stairs(ax: Axes, heights: Floats, labels: Ints) -> None:
    """Draw bars with no gaps, as one patch for the noise and one for each cluster.

    Unlike `ax.stairs`, this finds the limits of the axes without a loop over every corner.
    """
    for label, places in enumerate(members(labels - NOISE), start=NOISE):
        if len(places) > 0:
            span = slice(places[0], places[-1] + 1)
            bars = np.where(labels[span] == label, heights[span], np.nan)
            edges = np.arange(span.start, span.stop + 1) - 0.5
            colour = GREY if label == NOISE else colour_of(label)
            ax.add_artist(StepPatch(bars, edges, color=colour, linewidth=0.8))
    ax.update_datalim([(-0.5, 0), (len(heights) - 0.5, heights.max())])


def condensed_tree(
    found: StableClusters,
    *,
    chosen: bool = True,
    names: Mapping[int, str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each cluster as a band that hangs from its birth and narrows as its points leave.

    A band's width is its number of points, so its area is its stability. The chosen clusters get
    the colours of their labels, unless `chosen` is False. `names` holds text for some bands,
    keyed by their places in ``found.stability``. Points at the same place stay together until
    λ is infinite, so their band runs off the bottom, where it is marked ∞.

    >>> import lecture_lib as ll
    >>> ax = condensed_tree(ll.hdbscan([0, 1, 2, 20, 22, 24, 90], 3, min_pts=2))
    >>> len(ax.patches)
    3
    """
    if not isinstance(found, StableClusters):
        raise ValueError("found must be the result of ll.hdbscan")
    ax = axes_or_new(ax)
    ax.set(xlabel="width: number of points", xticks=[], ylabel="λ = 1 / height")
    if not found.departures:  # a single point has no tree
        return ax
    finite = [step.density for step in found.departures if np.isfinite(step.density)]
    margin = 1.05 if len(finite) == len(found.departures) else 1.4
    bottom = margin * max(finite, default=1)
    splits = [step for step in found.departures if step.child is not None]
    births = [0.0, *(step.density for step in splits)]
    centres = _band_centres(found.departures, gap=0.06 * len(found.labels))
    colours = {cluster: colour_of(label) for label, cluster in enumerate(found.chosen) if chosen}

    departures: list[list[Departure]] = [[] for _ in births]
    for step in found.departures:
        departures[step.cluster].append(step)

    for cluster, birth in enumerate(births):
        half_widths, densities = _band_outline(departures[cluster], birth)
        if np.isinf(densities[-1]):
            ax.annotate("∞", (centres[cluster], bottom), ha="center", va="bottom", size="large")
        densities = densities.clip(max=bottom)
        x = centres[cluster] + np.concatenate([half_widths, -half_widths[::-1]])
        corners = np.column_stack([x, np.concatenate([densities, densities[::-1]])])
        # Unlike `ax.fill`, this finds the limits of the axes without a loop over every corner.
        ax.add_artist(Polygon(corners, color=colours.get(cluster, GREY), alpha=0.6, linewidth=0))
        ax.update_datalim(corners)
        if names and cluster in names:
            middle = (centres[cluster], (birth + densities[-1]) / 2)
            ax.annotate(names[cluster], middle, ha="center", va="center", parse_math=False)
    parents = [centres[step.cluster] for step in splits]
    ax.hlines(births[1:], parents, centres[1:], color=text_colour(), linewidth=0.8)

    ax.autoscale_view()
    ax.set_ylim(bottom, 0)
    return ax


def _band_outline(departures: Sequence[Departure], birth: float) -> tuple[Floats, Floats]:
    """The half-width and the density at each corner down one side of a cluster's band."""
    leaving = np.array([step.size for step in departures])
    present = leaving[::-1].cumsum()[::-1]
    densities = np.array([birth, *(step.density for step in departures)])
    return present.repeat(2) / 2, densities.repeat(2)[1:-1]


def _band_centres(departures: Sequence[Departure], gap: float) -> list[float]:
    """Where each band hangs: childless ones side by side, and a parent midway over its children."""
    splits = {step.child: step for step in departures if step.child is not None}
    centres = [0.0] * (len(splits) + 1)
    children: list[list[int]] = [[] for _ in centres]
    for child, step in splits.items():
        children[step.cluster].append(child)

    # Depth first, so that the bands under one parent are neighbours.
    edge, stack = 0.0, children[0][::-1]
    while stack:
        cluster = stack.pop()
        stack += children[cluster][::-1]
        if not children[cluster]:
            centres[cluster] = edge + splits[cluster].size / 2
            edge += splits[cluster].size + gap
    for cluster in reversed(range(len(centres))):
        if children[cluster]:
            centres[cluster] = float(np.mean([centres[child] for child in children[cluster]]))
    return centres
