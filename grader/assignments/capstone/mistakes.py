"""The mistakes that this assignment recognises."""

from grader.assignments import sections
from grader.judge.marks import Mistake

KNOWN_LABELS = sections.section(7, "agreement with known labels", "known-labels")

NOT_SCALED = Mistake(
    "not-scaled",
    "columns left in their own units",
    "You did not divide by the standard deviations, so the column with the larger spread decides.",
    sections.SCALING,
)
BY_VARIANCE = Mistake(
    "divided-by-variance",
    "dividing by the variance",
    "You divided by the variance; divide by its square root, the standard deviation.",
    sections.SCALING,
)
WRONG_AXIS = Mistake(
    "not-by-columns",
    "not standardising by columns",
    "You took a mean or a spread of rows, or of the whole table. Each column needs its own.",
    sections.SCALING,
)
SAMPLE_SPREAD = Mistake(
    "sample-deviation",
    "the sample standard deviation",
    "You divided the sum of squares by n − 1. This task, like the book, divides by n.",
    sections.SCALING,
)
ONE_CORE = Mistake(
    "one-core-distance",
    "only one core distance",
    "You used the core distance of one point, as OPTICS does. Take the largest of three numbers: "
    "both core distances and the distance.",
    sections.MUTUAL_REACHABILITY,
)
CORES_ONLY = Mistake(
    "distance-left-out",
    "the distance itself left out",
    "You took the larger core distance. The distance between the two points may be larger still.",
    sections.MUTUAL_REACHABILITY,
)
DIAGONAL = Mistake(
    "core-on-diagonal",
    "core distances on the diagonal",
    "The formula is for two different points. From a point to itself the distance is 0.",
    sections.MUTUAL_REACHABILITY,
)
NOISE_AS_CLUSTER = Mistake(
    "noise-as-cluster",
    "noise counted as a cluster",
    "You took -1 for one more cluster number. Two rows that are both noise do not share a cluster.",
    sections.NOISE,
)
NOT_ADJUSTED = Mistake(
    "chance-not-subtracted",
    "no adjustment for chance",
    "Subtract pq/N, the agreement that luck would give, from both the top and the bottom.",
    KNOWN_LABELS,
)
PLAIN_RAND = Mistake(
    "plain-rand",
    "the plain Rand index",
    "You gave the share of pairs on which the two agree. The adjusted index makes chance score 0.",
    KNOWN_LABELS,
)

# Standardising
NOT_CENTRED = Mistake(
    "not-centred",
    "the mean not subtracted",
    "Subtract each column's mean before you divide.",
    sections.SCALING,
)
MEAN_DIVIDED = Mistake(
    "only-mean-divided",
    "brackets missing round the difference",
    "X - mean / sd divides only the mean. Write (X - mean) / sd.",
    sections.SCALING,
)
BY_RANGE = Mistake(
    "divided-by-range",
    "scaling by the range",
    "You divided by the largest value less the smallest. Subtract the mean, and divide by the "
    "standard deviation.",
    sections.SCALING,
)
SQUARES_NOT_AVERAGED = Mistake(
    "squares-not-averaged",
    "the division by n missing or misplaced",
    "Divide the sum of squares by n first, and then take the square root.",
    sections.SCALING,
)
MEAN_ABSOLUTE = Mistake(
    "mean-absolute-deviation",
    "the mean absolute deviation",
    "Square the differences from the mean, take their mean, and then its square root.",
    sections.SCALING,
)
SQUARES_NOT_CENTRED = Mistake(
    "squares-about-zero",
    "a spread measured from 0",
    "The standard deviation squares the differences from the mean, not the values themselves.",
    sections.SCALING,
)
CONSTANT_ADDED = Mistake(
    "constant-added",
    "a small constant added to the spread",
    "It changes the result, and no column is constant. Divide by the standard deviation alone.",
    sections.SCALING,
)

# Mutual reachability
CORES_UNUSED = Mistake(
    "plain-distances",
    "core distances that change nothing",
    "You returned the plain distances. Either the core distances are left out, or they reach no "
    "further than the nearest neighbour, whatever min_pts is.",
    sections.MUTUAL_REACHABILITY,
)
SMALLER_CORE = Mistake(
    "minimum-for-maximum",
    "a minimum in place of a maximum",
    "Take the largest of three numbers: both core distances and the distance.",
    sections.MUTUAL_REACHABILITY,
)
CORES_ADDED = Mistake(
    "core-distances-added",
    "core distances added or averaged",
    "Take the largest of three numbers: both core distances and the distance. Add nothing up.",
    sections.MUTUAL_REACHABILITY,
)
ZEROS_KEPT = Mistake(
    "equal-rows-at-zero",
    "equal rows left at 0",
    "Only the diagonal is always 0. Two equal rows are different points, so the formula applies.",
    sections.MUTUAL_REACHABILITY,
)
INFINITE_DIAGONAL = Mistake(
    "infinity-on-diagonal",
    "infinity left on the diagonal",
    "From a point to itself the distance is 0. Set the diagonal to 0 before you return.",
    sections.MUTUAL_REACHABILITY,
)
STANDARDISED = Mistake(
    "standardised-unasked",
    "X standardised first",
    "This task measures the distances in X as it is given.",
    sections.SCALING,
)

# Counting pairs
NOISE_REMOVED = Mistake(
    "noise-removed",
    "noise rows removed",
    "A noise row stays among the n rows, and its pairs count in N. It may also share a cluster in "
    "the other labelling.",
    sections.NOISE,
)
NO_GAPS = Mistake(
    "labels-without-gaps",
    "clusters taken to be numbered 0, 1, 2, ...",
    "Cluster numbers may have gaps. Go through the numbers that occur, as np.unique gives them.",
)
WITH_ITSELF = Mistake(
    "paired-with-itself",
    "each row paired with itself",
    "A pair is two different rows. Start the inner loop at i + 1, or leave out the diagonal.",
)
PAIRS_TWICE = Mistake(
    "pairs-counted-twice",
    "pairs counted twice in p, q and m, but not in N",
    "(i, j) and (j, i) are the same pair. Count each pair once, as N = n(n − 1)/2 does.",
    KNOWN_LABELS,
)
WRONG_TOTAL = Mistake(
    "wrong-number-of-pairs",
    "the wrong N",
    "N is the number of pairs of different rows, n(n − 1)/2.",
    KNOWN_LABELS,
)
SHARED_LEFT_OUT = Mistake(
    "shared-pairs-left-out",
    "pairs that are together in both left out of p or q",
    "Such a pair counts in p, in q and in m. Use three separate tests, without elif.",
    KNOWN_LABELS,
)
NUMBERS_COMPARED = Mistake(
    "cluster-numbers-compared",
    "cluster numbers compared across the labellings",
    "The two may give one cluster different numbers. Ask only whether two rows share a label in "
    "first, and whether they share one in second.",
    KNOWN_LABELS,
)
WRONG_AGREEMENT = Mistake(
    "wrong-pairs-in-m",
    "m counts pairs that are not together in both",
    "A pair counts in m only if it shares a cluster in first and also shares one in second.",
    KNOWN_LABELS,
)
BRACKETS_MISSING = Mistake(
    "brackets-missing",
    "brackets missing in the formula",
    "Python divides before it subtracts. Put the whole top and the whole bottom in brackets.",
    KNOWN_LABELS,
)
WRONG_BEST = Mistake(
    "wrong-best-score",
    "something else in place of (p + q)/2",
    "The bottom of the fraction is (p + q)/2 − pq/N. Check the brackets and the division by 2.",
    KNOWN_LABELS,
)
NEVER_NEGATIVE = Mistake(
    "never-negative",
    "a negative index not allowed",
    "Agreement that is worse than chance gives an index below 0. Return it as it is.",
    KNOWN_LABELS,
)

# The twist's indices
NOISE_KEPT = Mistake(
    "noise-kept-in-pairs",
    "pairs with noise kept",
    "Remove the noise rows before you form any pair. They are in no distance, within or between.",
    sections.NOISE,
)
EQUAL_ROWS_DROPPED = Mistake(
    "equal-rows-dropped",
    "distances of 0 left out",
    "Two equal rows are a pair like any other. Leave out only a row's pair with itself.",
)
LONE_POINT = Mistake(
    "cluster-of-one",
    "a cluster of one point not handled",
    "It has no within distance, but its distances to the other clusters still count.",
)
UPSIDE_DOWN = Mistake(
    "index-upside-down",
    "within and between swapped",
    "Your index runs the wrong way. Check the order of the terms against the task's formula.",
)
CENTROIDS = Mistake(
    "between-centroids",
    "distances between centroids",
    "A between distance is from a point of one cluster to a point of another. No mean is used.",
)
WRONG_EXTREME = Mistake(
    "not-the-extremes",
    "a mean, or the wrong extreme",
    "Divide the least of all the between distances by the greatest of all the within distances.",
)
MEAN_OF_MEANS = Mistake(
    "mean-of-means",
    "a mean of the clusters' means",
    "That gives each cluster the same weight. Put all the pairs in one list, and take its mean.",
)
SUMS_FOR_MEANS = Mistake(
    "sums-for-means",
    "sums in place of means",
    "Divide each sum of distances by its own number of pairs.",
)
WHOLE_MATRIX = Mistake(
    "bounds-from-whole-matrix",
    "L and H taken from the whole distance matrix",
    "The matrix holds each pair twice, and zeros on its diagonal. Take each pair once.",
)
WRONG_BOUNDS = Mistake(
    "wrong-bounds",
    "L and H from the wrong distances",
    "Sort all the distances, within and between. L is the sum of the first w, and H of the last w.",
)
FACTOR_WRONG = Mistake(
    "share-factor-wrong",
    "the factor √(f (1 − f)) wrong or missing",
    "f is the number of within pairs divided by the number of all pairs. Take the square root of "
    "f (1 − f), and multiply by it.",
)
NOT_DIVIDED = Mistake(
    "not-divided-by-deviation",
    "no division by the standard deviation",
    "Divide by s, which is the square root of the variance of all the distances.",
)
