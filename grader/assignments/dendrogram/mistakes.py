"""Mistakes that the pencil problems and the code share. See also the `wrong_` modules."""

from grader.assignments import sections
from grader.judge.marks import Mistake

K_OFF_BY_ONE = Mistake(
    "k-off-by-one",
    "k off by one",
    "You are out by one cluster. A cut that leaves k clusters has k − 1 junctions above it; "
    "check your rule on k = 1, where nothing is undone.",
    sections.CUT_BY_K,
)
K_JUNCTIONS_BELOW = Mistake(
    "k-junctions-below",
    "k junctions below the cut",
    "You counted from the bottom of the tree. Each merge leaves one cluster fewer, so keep n − k "
    "of them.",
    sections.CUT_BY_K,
)
STRICTLY_BELOW = Mistake(
    "strictly-below-the-cut",
    "< at the cut height",
    "You undid a merge that lies exactly at the height of the cut. It is kept: use <=, not <.",
    sections.CUT_BY_HEIGHT,
)
STRICTLY_WITHIN = Mistake(
    "strictly-within-the-limit",
    "< at the limit",
    "You split a subtree that measures exactly the limit. It stays whole: use <=, not <.",
    sections.CUT_BY_HEIGHT,
)
STOPPED_AT_THE_LIMIT = Mistake(
    "stopped-at-the-limit",
    "stopping at the first row over the limit",
    "You stopped at the first row that is over the limit. A later row, in another branch, can "
    "still be within it, so look at every row.",
    sections.CUT_BY_HEIGHT,
)
NEIGHBOURING_LEAVES = Mistake(
    "neighbouring-leaves",
    "reading neighbouring leaves as similar",
    "You chose the leaf that stands next door. Any junction can be flipped, so go by the height "
    "at which two leaves first meet.",
    sections.LEAF_ORDER,
)
LAST_MEETING = Mistake(
    "last-meeting",
    "the highest junction, not the lowest",
    "Every pair got the root's height. A merge is the first meeting only of pairs with one leaf "
    "on each side; leave the other entries as they are.",
    sections.COPHENETIC_DISTANCE,
)
UP_AND_DOWN = Mistake(
    "up-and-down",
    "adding the way up to the way down",
    "Your distances are twice the heights. Read the junction's height once.",
    sections.COPHENETIC_DISTANCE,
)
INTEGER_ARRAY = Mistake(
    "heights-as-integers",
    "heights stored as integers",
    "Your heights have lost their fractions: an array of integers stores 1.5 as 1. Start from "
    "floats, as np.zeros((n, n)) does, and use int only on cluster numbers.",
    sections.COPHENETIC_DISTANCE,
)
SHORTEST_SIDES_EQUAL = Mistake(
    "shortest-sides-equal",
    "making the two shortest sides equal",
    "You repeated the shorter side. In an ultrametric the two longest sides are equal.",
    sections.ULTRAMETRIC,
)
POINT_COUNTS_ITSELF = Mistake(
    "point-counts-itself",
    "counting the point in its own cluster's mean",
    "Your a includes the point's distance of 0 to itself; divide by the cluster's size less one.",
    sections.SILHOUETTE,
)
NEAREST_OUTSIDER = Mistake(
    "nearest-outsider",
    "taking b from the nearest point",
    "Your b is the distance to the nearest outside point. Find the mean distance to each other "
    "cluster, and take the least of those means.",
    sections.SILHOUETTE,
)
LONE_POINT_SCORES_ONE = Mistake(
    "lone-point-scores-one",
    "giving a lone point a silhouette of 1",
    "You took a = 0 for a point alone in its cluster. It has no a, and its silhouette is 0.",
    sections.SILHOUETTE,
)
