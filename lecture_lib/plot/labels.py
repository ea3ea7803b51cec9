"""Labels for the heights of a dendrogram, placed so that each can belong to only one merge."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

from lecture_lib.core.arrays import Floats
from lecture_lib.plot.style import GREY

# The share of the way along a bar, the offset from there in points, and the label's alignment.
Place = tuple[float, tuple[int, int], str, str]
# Places right beside the bar. The best comes first.
BESIDE: Sequence[Place] = (
    (0.5, (0, 2), "center", "bottom"),
    (0.5, (0, -3), "center", "top"),
    (0.5, (3, 2), "left", "bottom"),
    (0.5, (-3, 2), "right", "bottom"),
    (0.0, (0, 2), "left", "bottom"),
    (1.0, (0, 2), "right", "bottom"),
    (1.0, (3, 0), "left", "center"),
    (0.0, (-3, 0), "right", "center"),
)
# Offsets for a label that points at its bar with an arrow. The shortest comes first.
AWAY = sorted(product(range(-45, 46, 9), (18, -18, 28, -28, 40)), key=lambda at: np.hypot(*at))
ARROW = {"arrowstyle": "->", "color": GREY, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
SIZES = ("medium", "small")
CLEARANCE = 6  # points, above and below any other bar, in which a label would seem to be its own


class HeightLabels(Artist):
    """Writes the texts at the last of the (m, 4, 2) brackets, one at each.

    The places are chosen each time the figure is drawn, because only then is its size known.
    """

    zorder = 0  # so that it runs before the texts are drawn

    def __init__(self, ax: Axes, brackets: Floats, texts: Sequence[str]) -> None:
        super().__init__()
        self.ax, self.brackets = ax, brackets
        self.labels = {
            merge: ax.annotate(text, (0, 0), (0, 0), textcoords="offset points", arrowprops=ARROW)
            for merge, text in enumerate(texts, start=len(brackets) - len(texts))
        }
        for artist in [self, *self.labels.values()]:
            artist.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        """Move each label to its first free place, from the last merge down, or else hide it."""
        point = self.ax.figure.dpi / 72
        corners = self.ax.transData.transform(self.brackets.reshape(-1, 2)).reshape(-1, 4, 2)
        # A box is held as its lower left and upper right corners. A bracket's bar is its side 1.
        sides = np.sort(np.stack([corners[:, :-1], corners[:, 1:]], axis=2), axis=2)
        taken = [line.get_window_extent(renderer).padded(point) for line in self.ax.lines]
        drawn = _padded(sides.reshape(-1, 2, 2), point, point)
        written: list[Bbox] = []
        for merge, label in reversed(self.labels.items()):
            others = np.delete(sides[:, 1], merge, axis=0)
            avoided = np.concatenate([drawn, _padded(others, -point, CLEARANCE * point)])
            (left, bottom), (right, top) = np.ascontiguousarray(avoided.transpose(1, 2, 0))
            label.set_visible(True)
            for place, size in _options(_clearest_share(sides[merge, 1], others)):
                _move(label, self.brackets[merge], place, size)
                label.update_positions(renderer)
                box = Text.get_window_extent(label, renderer)  # which leaves out the arrow
                covered = (left < box.x1) & (box.x0 < right) & (bottom < box.y1) & (box.y0 < top)
                if covered.any() or box.count_overlaps(taken) or not self._is_inside(box):
                    continue
                arrow = [] if place in BESIDE else self._dots_along_arrow(label, box)
                if not any(dot.count_overlaps(written) for dot in arrow):
                    written.append(box)
                    taken += [box.padded(point), *arrow]
                    break
            else:
                label.set_visible(False)

    def _dots_along_arrow(self, label: Annotation, box: Bbox) -> list[Bbox]:
        dots = np.linspace(box.corners().mean(axis=0), self.ax.transData.transform(label.xy), 8)
        return [Bbox([dot, dot]).padded(2) for dot in dots]

    def _is_inside(self, box: Bbox) -> bool:
        frame = self.ax.bbox
        return frame.contains(box.x0, box.y0) and frame.contains(box.x1, box.y1)


def _options(arrow_share: float) -> Iterator[tuple[Place, str]]:
    """The places and font sizes to try, in order."""
    yield from ((place, size) for size in SIZES for place in BESIDE)
    yield from (((arrow_share, offset, "center", "center"), "small") for offset in AWAY)


def _padded(boxes: Floats, x: float, y: float) -> Floats:
    """The (m, 2, 2) boxes with a margin of x to the left and right, and of y above and below."""
    return np.sort(boxes + np.array([[-x, -y], [x, y]]), axis=1)


def _clearest_share(bar: Floats, others: Floats) -> float:
    """The share of the way along the bar at which it is farthest from the other bars."""
    (left, y), (right, _) = bar

    def clearance(share: float) -> float:
        x = left + share * (right - left)
        gaps = np.hypot(x - np.clip(x, others[:, 0, 0], others[:, 1, 0]), y - others[:, 0, 1])
        return gaps.min(initial=np.inf)

    return max((0.25, 0.75, 0.1, 0.9), key=clearance)


def _move(label: Annotation, bracket: Floats, place: Place, size: str) -> None:
    share, offset, horizontal, vertical = place
    left, right = np.sort(bracket[1:3, 0])
    label.xy = (left + share * (right - left), bracket[1, 1])
    label.set(position=offset, ha=horizontal, va=vertical, fontsize=size)
    if label.arrow_patch:
        label.arrow_patch.set_visible(place not in BESIDE)
