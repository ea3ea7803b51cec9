"""Mistakes that the pencil problems and the code share. See also the `wrong_` modules."""

from grader.assignments import sections
from grader.judge.marks import Mistake

NEWEST_POINT_ONLY = Mistake(
    "newest-point-only",
    "growing from the newest point only",
    "Each of your edges starts at the point added last. Take the shortest edge from any point "
    "inside the tree to a point outside it.",
    sections.MST,
)
ZERO_IS_NO_EDGE = Mistake(
    "zero-is-no-edge",
    "reading a distance of 0 as no edge",
    "You left out the edges of length 0, as a test for > 0 does, and SciPy's graph routines too. "
    "Two points in one place are joined by the shortest edge there is.",
    sections.MST,
)
SHORTEST_EDGES_CUT = Mistake(
    "shortest-edges-cut",
    "cutting the shortest edges",
    "You removed the shortest edges, whose ends most belong together. Remove the longest.",
    sections.MST,
)
EDGES_NOT_SORTED = Mistake(
    "edges-not-sorted",
    "cutting edges in the order given",
    "You removed edges from one end of the list, which need not be the longest. Sort them by "
    "length.",
    sections.MST,
)
K_EDGES_CUT = Mistake(
    "k-edges-cut",
    "one cut too many",
    "You removed k edges. The tree starts as one piece, so k pieces take k − 1 cuts.",
    sections.MST,
)
STOPPED_AFTER_ONE = Mistake(
    "stopped-after-one-point",
    "stopping DIANA after one point",
    "The first point only founds the splinter group. Go on moving the point with the largest "
    "difference, for as long as that is above 0.",
    sections.DIANA,
)
MEANS_NOT_RENEWED = Mistake(
    "means-not-renewed",
    "comparing the means only once",
    "You moved just those who preferred the first point. After each move, work out every mean "
    "again: both groups have changed.",
    sections.DIANA,
)
OWN_NEIGHBOUR = Mistake(
    "own-neighbour",
    "counting a point among those that remain",
    "Your mean distance to the rest includes the point's 0 to itself. Divide by the number of "
    "other points that remain.",
    sections.DIANA,
)
MOST_POINTS_SPLIT = Mistake(
    "most-points-split",
    "splitting the cluster with the most points",
    "You picked by size. Bisecting k-means splits the cluster with the largest SSE.",
    sections.WHICH_TO_SPLIT,
)
WIDEST_SPLIT = Mistake(
    "widest-split",
    "picking by width, or by a mean per point",
    "You picked the most spread-out cluster. Bisecting k-means picks by the SSE, a sum that is "
    "not divided by the cluster's size.",
    sections.WHICH_TO_SPLIT,
)
WRONG_CLUSTER_SPLIT = Mistake(
    "wrong-cluster-split",
    "splitting the wrong cluster",
    "You took the oldest cluster, one of the newest or the one with the least SSE, or you lost "
    "track of a cluster. Before each split, find the SSE of all the current clusters, and take "
    "the largest.",
    sections.WHICH_TO_SPLIT,
)
ROWS_WITHIN_CLUSTER = Mistake(
    "rows-within-cluster",
    "numbering points within their cluster",
    "After the first split, your numbers count from 0 within the cluster. Turn them back into "
    "rows of the whole data.",
    sections.BISECTING,
)
ONE_ROUND = Mistake(
    "one-round-of-2-means",
    "stopping 2-means after one round",
    "You kept the first assignment. Once the centres have moved, assign the points again, until "
    "none changes sides.",
    sections.BISECTING,
)
