"""The mistakes that this assignment recognises."""

from grader.assignments import sections
from grader.judge.marks import Mistake

SQUARED = Mistake(
    "squared-distances",
    "squared distances",
    "Your distances are squared; take the square root.",
    sections.PROXIMITY_MATRIX,
)
FARTHEST_PAIR = Mistake(
    "farthest-pair",
    "merging the farthest pair",
    "You merged the farthest pair. Complete linkage uses the maximum to measure two clusters, "
    "but it still merges the closest pair.",
    sections.COMPLETE_LINK,
)
COMPLETE_WITH_MIN = Mistake(
    "complete-with-min",
    "complete link with the minimum",
    "For complete linkage you took the smaller distance; it takes the larger.",
    sections.COMPLETE_LINK,
)
DIVIDED_BY_POINTS = Mistake(
    "divided-by-points",
    "dividing by points, not pairs",
    "You divided the sum by the number of points; divide it by the number of pairs.",
    sections.AVERAGE_LINK,
)
UNWEIGHTED_ROWS = Mistake(
    "unweighted-row-average",
    "an unweighted average of rows",
    "You averaged the two rows equally; weight them by cluster size.",
    sections.UPGMA_WPGMA,
)
ZEROS_SKIPPED = Mistake(
    "zero-distances-skipped",
    "skipping zero distances",
    "You passed over distances of 0. Duplicate points are 0 apart, and that pair counts like any "
    "other; leave out only the diagonal.",
    sections.CLOSEST_PAIR,
)
CENTROID_FOR_AVERAGE = Mistake(
    "centroid-for-average",
    "the centroid's distance in place of the average",
    "You measured from the cluster's mean. Average linkage is the mean of the distances, "
    "not the distance from the mean.",
    sections.AVERAGE_LINK,
)
MIN_MAX_SWAPPED = Mistake(
    "similarity-min-max-swapped",
    "min and max swapped for similarities",
    "Single linkage listens to the two closest members, so it takes the largest similarity. "
    "Complete linkage takes the smallest.",
    sections.SIMILARITIES,
)
READ_AS_DISTANCES = Mistake(
    "similarities-read-as-distances",
    "similarities read as distances",
    "You took smaller to mean closer. The most similar pair merges first, single linkage takes "
    "the largest similarity, and complete linkage the smallest.",
    sections.SIMILARITIES,
)
LEFT_IN_PLAY = Mistake(
    "merged-rows-left-in-play",
    "merged rows left in play",
    "You merged a cluster that had already been merged. After each merge, take both old clusters "
    "out of the search (in a matrix, their rows and their columns), and start the search afresh.",
    sections.UPDATING,
)
WRONG_NUMBERS = Mistake(
    "wrong-cluster-numbers",
    "wrong cluster numbers",
    "Your clusters are misnumbered. The points are 0 to n − 1, and "
    "merge number s, counted from 0, creates cluster n + s, whichever row of the matrix holds it.",
    sections.RECORDING,
)
WRONG_SIZES = Mistake(
    "wrong-cluster-sizes",
    "wrong cluster sizes",
    "Your sizes do not count the points. Keep each cluster's size, and give a new cluster the sum "
    "of its two parts' sizes.",
    sections.RECORDING,
)
SQUARED_HEIGHTS = Mistake(
    "squared-heights",
    "squared distances as heights",
    "Your heights come from squared distances. A height is the plain distance between the two "
    "clusters.",
    sections.RECORDING,
)
SINGLE_WITH_MAX = Mistake(
    "single-with-max",
    "single link with the maximum",
    "For single linkage you took the larger distance; it takes the smaller.",
    sections.THREE_LINKAGES,
)
METHOD_IGNORED = {
    method: Mistake(
        f"always-{method}",
        f"{method} linkage whatever the method",
        f"Your function gives {method} linkage for all three methods. Check that it tests "
        "`method`, and that it passes `method` on to any function that it calls.",
        sections.THREE_LINKAGES,
    )
    for method in ("single", "complete", "average")
}
WRONG_DIVISOR = Mistake(
    "average-wrongly-divided",
    "an average with the wrong divisor",
    "Your sum of distances is not divided by the number of distances in it. Count them, and check "
    "the brackets: `total / m * n` is not `total / (m * n)`.",
    sections.AVERAGE_LINK,
)
MIDDLE_FOR_MEAN = Mistake(
    "middle-for-mean",
    "a middle value in place of the mean",
    "For average linkage you took the median, or the value halfway between the smallest and the "
    "largest distance. Take the mean of all the distances.",
    sections.AVERAGE_LINK,
)
MINIMUM_FROM_ZERO = Mistake(
    "minimum-from-zero",
    "a minimum that is always 0",
    "Your single linkage is always 0. Start a running minimum at infinity, not at 0, and let no "
    "distance from a point to itself into it.",
    sections.THREE_LINKAGES,
)
PAIRS_BY_POSITION = Mistake(
    "pairs-by-position",
    "points paired by position",
    "You paired the first point of a with the first of b, the second with the second, and so on, "
    "as `zip(a, b)` and `D[a, b]` do. Pair every point of a with every point of b: "
    "`D[np.ix_(a, b)]`.",
    sections.THREE_LINKAGES,
)
PAIRS_MISSED = Mistake(
    "pairs-missed",
    "only some of the pairs",
    "You measured only some of the pairs. Every point of a goes with every point of b, whichever "
    "comes first. If you use loops, check where they start and end, and what they reset.",
    sections.THREE_LINKAGES,
)
PAIRS_NOT_ACROSS = Mistake(
    "pairs-not-across",
    "pairs that do not go from a to b",
    "You counted other pairs too. Use only pairs with one point in a and the other in b.",
    sections.THREE_LINKAGES,
)
POSITIONS_FOR_ROWS = Mistake(
    "positions-for-rows",
    "list positions in place of row numbers",
    "You indexed D with positions in the lists. Use the rows that they hold: `D[a[i], b[j]]`, "
    "not `D[i, j]`.",
    sections.PROXIMITY_MATRIX,
)
REPEATS_DROPPED = Mistake(
    "repeats-dropped",
    "equal distances counted once",
    "A set, or `np.unique`, drops repeated values. Equal distances each count, so use a list.",
    sections.AVERAGE_LINK,
)
MATRIX_AS_POINTS = Mistake(
    "matrix-read-as-points",
    "the rows of D taken for points",
    "You measured distances between the rows of D. It holds the distances already: `D[i, j]`.",
    sections.PROXIMITY_MATRIX,
)

# distance_matrix
HALF_FOR_ROOT = Mistake(
    "half-for-root",
    "a half in place of the root",
    "`x ** 1 / 2` is half of x. Its square root is `x ** 0.5`.",
    sections.PROXIMITY_MATRIX,
)
CITY_BLOCK = Mistake(
    "city-block-distances",
    "city-block distances",
    "You added the absolute differences, perhaps by taking each root too early. Add the squared "
    "differences first, and take one root of their sum.",
    sections.PROXIMITY_MATRIX,
)
SQUARED_AT_WRONG_STEP = Mistake(
    "squared-at-the-wrong-step",
    "squaring at the wrong step",
    "Subtract the coordinates, then square each difference, then add. Check your brackets: "
    "you squared before subtracting, after adding, or not at all.",
    sections.PROXIMITY_MATRIX,
)
COORDINATES_MISSED = Mistake(
    "coordinates-missed",
    "only some of the coordinates",
    "Your distances leave out some columns of X. Add the squared differences of all d columns, "
    "however many there are.",
    sections.PROXIMITY_MATRIX,
)
MEAN_OF_SQUARES = Mistake(
    "mean-of-squares",
    "a mean of the squared differences",
    "You divided by the number of coordinates. Take the sum of the squared differences.",
    sections.PROXIMITY_MATRIX,
)
WRONG_AXIS = Mistake(
    "distances-along-the-wrong-axis",
    "the wrong axis",
    "You added over the points. Each row of X is a point, so add over the columns, which are the "
    "last axis.",
    sections.PROXIMITY_MATRIX,
)
ROOT_OF_NEGATIVE = Mistake(
    "root-of-a-negative",
    "the root of a number just below 0",
    "Where a distance should be 0 you have NaN. Rounding can put x·x − 2x·y + y·y just below 0, so "
    "clip it at 0 before the root, or subtract the coordinates first.",
    sections.PROXIMITY_MATRIX,
)

# update_row
WEIGHTS_SWAPPED = Mistake(
    "weights-swapped",
    "each row weighted by the other's size",
    "Weight the row of a by the size of a, and the row of b by the size of b.",
    sections.UPGMA_WPGMA,
)
ROWS_WRONGLY_DIVIDED = Mistake(
    "rows-wrongly-divided",
    "weights that do not add up to 1",
    "Multiply each row by its cluster's size, add the two, and divide the whole sum by "
    "`(size_a + size_b)`. Check your divisor and your brackets.",
    sections.UPGMA_WPGMA,
)
NOT_ENTRY_BY_ENTRY = Mistake(
    "not-entry-by-entry",
    "rows compared as wholes",
    "Compare the two rows entry by entry, as `np.minimum` and `np.maximum` do. Python's `min` and "
    "`max`, and `np.min` and `np.max` with no axis, do not.",
    sections.UPDATING,
)

# agglomerate
MERGED_WITH_ITSELF = Mistake(
    "merged-with-itself",
    "a cluster merged with itself",
    "One of your merges names the same cluster twice. Leave the diagonal out of the search, also "
    "after you write a new row, and keep only one row for each cluster.",
    sections.CLOSEST_PAIR,
)
TIES_MIXED = Mistake(
    "ties-mixed",
    "no rule for ties",
    "Your function goes wrong when several pairs are equally close. Then take exactly one of them, "
    "with both of its clusters from that pair. Note that `np.where` finds them all.",
    sections.CLOSEST_PAIR,
)
NOT_UPDATED = Mistake(
    "distances-not-updated",
    "distances that are not updated",
    "After a merge you still used an old distance of one of its parts. Work out the new cluster's "
    "distances from both parts, and write them into its row and its column.",
    sections.UPDATING,
)
ENTRIES_LEFT_AT_ZERO = Mistake(
    "entries-left-at-zero",
    "entries of the matrix left at 0",
    "A merged cluster's distances come from zeros that are no distances. Fill in both its row and "
    "its column, and if you keep only one triangle of the matrix, never read the other.",
    sections.UPDATING,
)
WRONG_WEIGHTS = Mistake(
    "weights-out-of-date",
    "the wrong sizes in the average",
    "You weighted the rows by sizes that the two clusters did not have when they merged. Work out "
    "the new row first, and change the sizes after it.",
    sections.UPGMA_WPGMA,
)
WRONG_HEIGHTS = Mistake(
    "wrong-heights",
    "heights that are not the distances",
    "The height to record is the whole distance between the two clusters that merge. Read it "
    "before you change the matrix.",
    sections.RECORDING,
)
LAST_MERGE_MISSING = Mistake(
    "last-merge-missing",
    "the last merge left out",
    "You stopped with two clusters left. Go on until there is one: n points take n − 1 merges.",
    sections.RECORDING,
)
