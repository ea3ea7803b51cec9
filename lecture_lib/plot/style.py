"""The colours and shapes that all figures share."""

from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

STYLE = Path(__file__).with_name("course.mplstyle")

# Okabe and Ito's colour-blind-safe palette, less the black and yellow that vanish on some pages.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
# One more shape than colours, so that 42 clusters pass before a pairing repeats.
MARKERS = ("o", "s", "^", "D", "v", "P", "*")
GREY = "#808080"
MAX_TICK_LABELS = 30  # with more points than this, an axis does not name them


def colour_of(cluster: int) -> str:
    """The colour of cluster number 0, 1, 2 and so on."""
    return COLOURS[cluster % len(COLOURS)]


def marker_of(cluster: int) -> str:
    """The shape of cluster number 0, 1, 2 and so on."""
    return MARKERS[cluster % len(MARKERS)]


def text_colour() -> str:
    """The colour of text in the current style, light or dark."""
    return plt.rcParams["text.color"]


def axes_or_new(ax: Axes | None, size: tuple[float, float] = (5.5, 3.4)) -> Axes:
    """The given axes, or those of a new figure."""
    return ax if ax is not None else plt.subplots(figsize=size, layout="constrained")[1]


def draw_level(ax: Axes, height: float, name: str) -> None:
    """Draw a horizontal line across the axes, with its name in the right margin."""
    ax.axhline(height, color=text_colour(), linewidth=0.8)
    ax.annotate(f" {name}", (1, height), xycoords=ax.get_yaxis_transform(), va="center")
