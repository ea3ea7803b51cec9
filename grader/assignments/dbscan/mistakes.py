"""The mistakes that this assignment recognises."""

from grader.assignments import sections
from grader.judge.marks import Mistake

NOT_COUNTED = Mistake(
    "point-not-counted",
    "the point itself left out",
    "A point is at distance 0 from itself, so it belongs to its own neighbourhood.",
    sections.NEIGHBOURHOOD,
)
MIN_PTS_PLUS_ONE = Mistake(
    "min-pts-off-by-one",
    "the point not counted, or > for minPts",
    "Your core points need one neighbour too many. Count the point itself, and remember that "
    "exactly minPts is enough. A core test built on a k-dist that is off by one does the same.",
    sections.POINT_KINDS,
)
STRICT_EPS = Mistake(
    "strict-eps",
    "< for eps",
    "You left out what is at exactly eps; test with <=.",
    sections.NEIGHBOURHOOD,
)
THROUGH_BORDER = Mistake(
    "growth-through-border",
    "growth through border points",
    "You went on from points that are not core. A border point joins a cluster but never "
    "extends it.",
    sections.DBSCAN_STEPS,
)
EARLY_NOISE = Mistake(
    "early-noise-kept",
    "early noise never reclaimed",
    "You called a point noise before you had dealt with the core points near it. If a core point "
    "reaches it, it is a border point, whichever of the two comes first.",
    sections.DBSCAN_STEPS,
)
BORDER_DROPPED = Mistake(
    "border-dropped",
    "border points dropped",
    "You called every point that is not core noise. One that is a core point's neighbour is a "
    "border point, and belongs to that point's cluster.",
    sections.DBSCAN_STEPS,
)
ANY_NEIGHBOUR = Mistake(
    "border-of-any-neighbour",
    "any neighbour taken to make a border point",
    "You called a point border because it has a neighbour. That neighbour must be a core point; "
    "if none is, the point is noise.",
    sections.POINT_KINDS,
)
DIRECT_ONLY = Mistake(
    "direct-neighbours-only",
    "only direct neighbours gathered",
    "You stopped after one step. Go on from every core point that you reach.",
    sections.REACHABILITY,
)
SYMMETRIC = Mistake(
    "reachability-symmetric",
    "reachability taken as symmetric",
    "You let a chain start at a border point. Only a core point reaches anything.",
    sections.REACHABILITY,
)
LEAST_SIZE = Mistake(
    "min-pts-as-cluster-size",
    "minPts as a least cluster size",
    "You tested the size of a cluster against minPts. It is a test on one point's neighbourhood: "
    "a cluster may end up smaller, and a thin string of any length may be noise.",
    sections.DBSCAN_STEPS,
)
NOISE_AS_CLUSTER = Mistake(
    "noise-as-cluster",
    "noise counted as a cluster",
    "Noise is in no cluster. Label it -1, and leave it out when you count the clusters.",
    sections.NOISE,
)
K_DIST_SORTED = Mistake(
    "k-dist-sorted",
    "k-dists sorted",
    "You sorted the result. Keep the order of the rows, and sort only to plot them.",
    sections.K_DIST,
)


# Neighbourhoods and core points
EPS_SQUARED = Mistake(
    "eps-squared",
    "eps squared, but not the distance",
    "Compare the distance with eps, or the squared distance with eps squared.",
    sections.NEIGHBOURHOOD,
)
EPS_AS_DIAMETER = Mistake(
    "eps-doubled-or-halved",
    "eps doubled or halved",
    "eps is the radius of the neighbourhood. Compare the distance with eps itself.",
    sections.NEIGHBOURHOOD,
)
LISTED_TWICE = Mistake(
    "point-listed-twice",
    "the point itself listed twice",
    "The test of distances already finds the point itself, so do not add it again.",
    sections.NEIGHBOURHOOD,
)
ROWS_SHIFTED = Mistake(
    "row-numbers-shifted",
    "row numbers from a shortened array",
    "You took the point out of X before you numbered the rows, so later rows are off by one.",
    sections.NEIGHBOURHOOD,
)
ONE_SIDE = Mistake(
    "rows-on-one-side",
    "only earlier or only later rows searched",
    "A neighbour can be anywhere in X. Compare the point with every row.",
    sections.NEIGHBOURHOOD,
)
DUPLICATES_MERGED = Mistake(
    "duplicates-merged",
    "equal rows taken for one point",
    "Equal rows are different points, and each one counts. Tell points apart by their row "
    "numbers, not by their coordinates.",
    sections.NEIGHBOURHOOD,
)
MIN_PTS_PLUS_TWO = Mistake(
    "min-pts-off-by-two",
    "the point not counted, and > for minPts",
    "Your core points need two neighbours too many. Count the point itself, and remember that "
    "exactly minPts is enough.",
    sections.POINT_KINDS,
)
MIN_PTS_MINUS_ONE = Mistake(
    "min-pts-one-too-few",
    "the point counted twice, or minPts − 1",
    "Your core points need one neighbour too few. The neighbourhood already holds the point "
    "itself, so compare its size with minPts.",
    sections.POINT_KINDS,
)
EXACTLY_MIN_PTS = Mistake(
    "exactly-min-pts",
    "== for minPts",
    "A core point has at least minPts points in its neighbourhood, and may have more.",
    sections.POINT_KINDS,
)
MIN_PTS_IGNORED = Mistake(
    "min-pts-ignored",
    "no test against minPts",
    "You treated every point that has a neighbour as core. A core point needs minPts points in "
    "its neighbourhood.",
    sections.POINT_KINDS,
)

# Core, border and noise
BORDER_OF_BORDER = Mistake(
    "border-of-border",
    "a border point taken to make another",
    "You let a point in because its neighbour is a border point. It needs a core neighbour of its "
    "own, and is noise without one.",
    sections.POINT_KINDS,
)
NEVER_NOISE = Mistake(
    "never-noise",
    "every point that is not core called border",
    "A border point needs a core point within eps. Without one, the point is noise.",
    sections.POINT_KINDS,
)
CORE_AS_BORDER = Mistake(
    "core-as-border",
    "core neighbours called border",
    "You called a core point border because another core point reaches it. Only a point that is "
    "not core can be a border point.",
    sections.POINT_KINDS,
)
BORDER_OVERWRITTEN = Mistake(
    "border-overwritten",
    "only later core points make a border point",
    "A border point becomes noise if its core neighbours are all in earlier rows. Check that you "
    "do not overwrite it when its own row comes, and that you search all the rows.",
    sections.POINT_KINDS,
)
ONE_NEIGHBOUR_DECIDES = Mistake(
    "one-neighbour-decides",
    "one neighbour decides between border and noise",
    "You went by the first, last or nearest neighbour alone. A point is border if any of its "
    "neighbours is core, so call it noise only after you have looked at them all.",
    sections.POINT_KINDS,
)

# Growing the clusters
TWO_STEPS = Mistake(
    "two-steps-only",
    "growth that stops after two steps",
    "You gathered the neighbours and their neighbours, and then stopped. Go on until no new core "
    "point is reached.",
    sections.REACHABILITY,
)
NEVER_UNITED = Mistake(
    "parts-never-united",
    "parts of one cluster never united",
    "Your labels spread only from earlier rows to later ones, so a cluster that starts in two "
    "places stays in two parts. Grow each cluster completely before you start the next, or unite "
    "the parts when they meet.",
    sections.DBSCAN_STEPS,
)
FIRST_BORDERS_ONLY = Mistake(
    "first-borders-only",
    "only the first core point's border points kept",
    "Every core point that you reach brings all its neighbours into the cluster, core or not.",
    sections.DBSCAN_STEPS,
)
ANY_POINT_STARTS = Mistake(
    "start-not-core",
    "clusters started from points that are not core",
    "Only a core point starts a cluster. Test a point against minPts before you grow from it.",
    sections.DBSCAN_STEPS,
)
TWO_CORE_TESTS = Mistake(
    "two-core-tests",
    "two different tests for a core point",
    "One test starts a cluster and another extends it, and one of them needs a neighbour too many. "
    "Exactly minPts, with the point itself, is enough in both places.",
    sections.POINT_KINDS,
)
UNCLAIMED_ONLY = Mistake(
    "claimed-points-not-counted",
    "points of earlier clusters not counted",
    "A border point that another cluster has taken is still a neighbour. Count the whole "
    "neighbourhood when you test for a core point.",
    sections.POINT_KINDS,
)
LONE_CORE = Mistake(
    "lone-core-as-noise",
    "a cluster of one point called noise",
    "A core point is never noise. It can be a cluster by itself, if minPts is 1 or if all its "
    "border points went to other clusters.",
    sections.DBSCAN_STEPS,
)
ONE_NUMBER = Mistake(
    "one-number-for-all",
    "the same number for every cluster",
    "Move on to a new number each time a cluster is finished.",
    sections.DBSCAN_STEPS,
)
FIRST_CLUSTER_LOST = Mistake(
    "first-cluster-as-noise",
    "the first cluster labelled as noise",
    "Its number is the one that also means noise, or no label yet. Start the clusters' numbers at "
    "a value that means nothing else.",
    sections.DBSCAN_STEPS,
)
ONE_CLUSTER_ONLY = Mistake(
    "one-cluster-only",
    "only one cluster kept",
    "You return one cluster and call the others noise. When a cluster is finished, keep its labels "
    "and go on to the next core point that has none. Return only after the last row.",
    sections.DBSCAN_STEPS,
)
BORDERS_MISSED = Mistake(
    "border-points-missed",
    "some border points left as noise",
    "Every neighbour of every core point belongs to a cluster. That holds even if you have visited "
    "it or called it noise before, and if two clusters reach it. Give it a label, and do not set "
    "it back to noise.",
    sections.DBSCAN_STEPS,
)
SPLIT_UP = Mistake(
    "cluster-split-up",
    "a cluster not grown to its end under one label",
    "One cluster comes out in several parts. Check that every core point that you reach adds its "
    "neighbours to the points that wait, that your loop goes on until none waits, and that a point "
    "which is already in a cluster never starts a new one.",
    sections.DBSCAN_STEPS,
)
START_LEFT_OUT = Mistake(
    "start-left-out",
    "a core point left out of its own cluster",
    "One core point of a cluster ends as noise, though the cluster grows through it. Check that "
    "the point from which you start a cluster gets its label too, and keeps it.",
    sections.DBSCAN_STEPS,
)

ROW_FOR_DISTANCE = Mistake(
    "neighbour-for-distance",
    "the neighbour's row in place of its distance",
    "You returned row numbers, as argsort gives them. Return the distances to those rows.",
    sections.K_DIST,
)

# The twists' rules
OWN_LEFT_OUT = Mistake(
    "own-entry-left-out",
    "the point's own weight or witness left out",
    "A point is in its own neighbourhood, so its entry counts like any other.",
    sections.POINT_KINDS,
)
OWN_WEIGHT_ONLY = Mistake(
    "own-weight-only",
    "only the point's own weight used",
    "Add up the weights of all the rows in the neighbourhood. Check the index that you use.",
    sections.POINT_KINDS,
)
OTHER_WITNESSES = Mistake(
    "sightings-by-others",
    "sightings by other witnesses counted",
    "Two sightings by the same witness count once, whoever that is. Count the different values.",
    sections.POINT_KINDS,
)
SIGN_KEPT = Mistake(
    "difference-with-sign",
    "a difference that keeps its sign",
    "Your rule works in one direction only. Take the absolute value of the difference first.",
    sections.NEIGHBOURHOOD,
)
ONE_PERIOD = Mistake(
    "one-period",
    "only one of the periods used",
    "Both columns wrap round, and each has its own period.",
    sections.NEIGHBOURHOOD,
)
STRICT_DAYS = Mistake(
    "strict-days",
    "< for the days",
    "Cases that are exactly 2 days apart can be neighbours; test with <=.",
    sections.NEIGHBOURHOOD,
)
EITHER_CONDITION = Mistake(
    "either-condition",
    "or in place of and",
    "Neighbours must be close both in place and in time.",
    sections.NEIGHBOURHOOD,
)
ONE_RADIUS = Mistake(
    "one-radius",
    "only one pond's radius used",
    "Subtract the radius of each of the two ponds, once each.",
    sections.NEIGHBOURHOOD,
)
OVERLAP_AS_GAP = Mistake(
    "overlap-as-gap",
    "an overlap taken for a gap",
    "The gap between ponds that overlap is negative, and so at most eps. Take no absolute value.",
    sections.NEIGHBOURHOOD,
)
