"""HDBSCAN's condensed tree."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from lecture_lib.core.arrays import Floats
from lecture_lib.density.condensed import Departure
from lecture_lib.density.hdbscan import StableClusters
from lecture_lib.plot.look import GREY, axes_or_new, colour_of, ink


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
    centres = _centres(found.departures, gap=0.06 * len(found.labels))
    colours = {cluster: colour_of(label) for label, cluster in enumerate(found.chosen) if chosen}

    for cluster, birth in enumerate(births):
        own = [step for step in found.departures if step.cluster == cluster]
        half_widths, densities = _outline(own, birth)
        if np.isinf(densities[-1]):
            ax.annotate("∞", (centres[cluster], bottom), ha="center", va="bottom", size="large")
        densities = densities.clip(max=bottom)
        x = centres[cluster] + np.r_[half_widths, -half_widths[::-1]]
        y = np.r_[densities, densities[::-1]]
        ax.fill(x, y, color=colours.get(cluster, GREY), alpha=0.6, linewidth=0)
        if names and cluster in names:
            middle = (centres[cluster], (birth + densities[-1]) / 2)
            ax.annotate(names[cluster], middle, ha="center", va="center", parse_math=False)
    for child, step in enumerate(splits, start=1):
        ax.hlines(step.density, centres[step.cluster], centres[child], color=ink(), linewidth=0.8)

    ax.set_ylim(bottom, 0)
    return ax


def _outline(own: Sequence[Departure], birth: float) -> tuple[Floats, Floats]:
    """The half-width and the density at each corner down one side of a cluster's band."""
    leaving = np.array([step.size for step in own])
    present = leaving[::-1].cumsum()[::-1]
    densities = np.array([birth, *(step.density for step in own)])
    return present.repeat(2) / 2, densities.repeat(2)[1:-1]


def _centres(departures: Sequence[Departure], gap: float) -> list[float]:
    """Where each band hangs: childless ones side by side, and a parent midway over its children."""
    splits = {step.child: step for step in departures if step.child is not None}
    centres = [0.0] * (len(splits) + 1)
    children: list[list[int]] = [[] for _ in centres]
    for child, step in splits.items():
        children[step.cluster].append(child)

    edge, waiting = 0.0, children[0][::-1]
    while waiting:
        cluster = waiting.pop()
        waiting += children[cluster][::-1]
        if not children[cluster]:
            centres[cluster] = edge + splits[cluster].size / 2
            edge += splits[cluster].size + gap
    for cluster in reversed(range(len(centres))):
        if children[cluster]:
            centres[cluster] = float(np.mean([centres[child] for child in children[cluster]]))
    return centres
