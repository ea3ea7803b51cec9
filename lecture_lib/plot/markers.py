"""Each cluster's points in its own colour and shape, quickly however many clusters there are."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import allow_rasterization
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, IdentityTransform

from lecture_lib.core.arrays import Bools, Floats
from lecture_lib.plot.style import COLOURS, MARKERS, colour_of, marker_of

MAX_SEPARATE = len(COLOURS) * len(MARKERS)  # with more clusters, some look alike


def scatter_each(
    ax: Axes,
    groups: Sequence[Floats],
    size: float,
    names: Sequence[str] | None = None,
    filled: Sequence[Bools] | None = None,
    **style: Any,
) -> list[PathCollection]:
    """Draw each cluster's (m, 2) points as a collection. Those not `filled` are hollow."""
    collections = []
    for number, xy in enumerate(groups):
        colour, name = colour_of(number), names[number] if names else None
        drawn = ax.scatter(xy[:, 0], xy[:, 1], size, colour, marker=marker_of(number), **style)
        drawn.set_label(name or drawn.get_label())
        if filled is not None:
            drawn.set(facecolor=np.where(filled[number], colour, "none").tolist(), edgecolor=colour)
        collections.append(drawn)
    return collections


def scatter_together(
    ax: Axes,
    groups: Sequence[Floats],
    size: float,
    filled: Sequence[Bools] | None = None,
    **style: Any,
) -> None:
    """The picture of `scatter_each` as one collection, since each costs a millisecond or two."""
    numbers = np.arange(len(groups)).repeat([len(xy) for xy in groups])
    shapes = [m.get_path().transformed(m.get_transform()) for m in map(MarkerStyle, MARKERS)]
    colours = to_rgba_array(COLOURS)[numbers % len(COLOURS)]
    kind = _Stamped if filled is None else PathCollection
    collection = kind(
        [shapes[shape] for shape in (numbers % len(shapes)).tolist()],
        [size],
        offsets=np.concatenate(groups),
        offset_transform=ax.transData,
        transform=IdentityTransform(),
        facecolors=colours if filled is None else colours * np.concatenate(filled)[:, None],
        edgecolors=colours,
        linewidths=style.pop("lw", plt.rcParams["patch.linewidth"]),
    )
    collection.set(**style)
    collection.set_in_layout(not collection.get_clip_on())  # Finding its extent is slow.
    ax.add_collection(collection, autolim=False)
    ax.update_datalim(collection.get_offsets())
    ax.autoscale_view()


class _Stamped(PathCollection):
    """A collection that stamps each run of like markers, as matplotlib does if all are alike.

    That is quicker than drawing every path, and puts the markers on the same pixels.
    """

    @allow_rasterization
    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        shapes, colours = self.get_paths(), np.asarray(self.get_facecolor())
        is_plain = len(colours) == len(shapes) and np.array_equal(colours, self.get_edgecolor())
        if not is_plain or len(self.get_sizes()) > 1:  # The caller has restyled it.
            super().draw(renderer)
            return
        xy = self.get_offset_transform().transform(self.get_offsets())
        scale = Affine2D().scale(self.get_sizes()[0] ** 0.5 * self.figure.dpi / 72).frozen()
        pen, as_given = renderer.new_gc(), IdentityTransform()
        pen.set_clip_rectangle(self.get_clip_box() if self.get_clip_on() else None)
        pen.set_linewidth(np.ravel(self.get_linewidth())[0])
        starts = [0, *(1 + np.flatnonzero(np.diff(colours, axis=0).any(axis=1))).tolist()]
        for start, end in zip(starts, [*starts[1:], len(xy)], strict=True):
            colour = tuple(colours[start].tolist())
            pen.set_foreground(colour, isRGBA=True)
            renderer.draw_markers(pen, shapes[start], scale, Path(xy[start:end]), as_given, colour)
        pen.restore()
        self.stale = False
