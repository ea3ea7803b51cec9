"""Figures: `from lecture_lib import plot`.

Each function draws on the axes it is given, or on a new figure, and returns them.
`plt.style.use(plot.STYLE)` gives the look of the book.
"""

from lecture_lib.plot.density import condensed_tree, k_dist, reachability
from lecture_lib.plot.hierarchy import dendrogram, matrix, merge
from lecture_lib.plot.scatter import clusters, point_kinds
from lecture_lib.plot.style import STYLE, colour_of, marker_of

__all__ = [
    "STYLE",
    "clusters",
    "colour_of",
    "condensed_tree",
    "dendrogram",
    "k_dist",
    "marker_of",
    "matrix",
    "merge",
    "point_kinds",
    "reachability",
]
