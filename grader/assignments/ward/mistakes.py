"""The mistakes that this assignment recognises."""

from grader.assignments import sections
from grader.judge.marks import Mistake

MIDPOINT = Mistake(
    "centroid-as-midpoint",
    "the centroid as the midpoint of two centroids",
    "You put the new centre halfway between the old ones, which is median linkage. The centroid "
    "is the mean of all the points, so weight the two centroids by cluster size.",
    sections.CENTROID_LINKAGE,
)
ROOT_LEFT_OUT = Mistake(
    "root-left-out",
    "squares given as heights",
    "Your heights are squared. Take the square root at the end.",
)
MEAN_NOT_SUM = Mistake(
    "sse-as-a-mean",
    "a mean in place of the sum",
    "You divided by a count, as a mean or a variance does. The SSE is the sum of the squared "
    "distances.",
    sections.SSE,
)
ERRORS_UNSQUARED = Mistake(
    "errors-not-squared",
    "distances that are not squared",
    "You used plain distances. The SSE, and so ΔSSE, is made of squared distances.",
    sections.SSE,
)
ONE_MEAN = Mistake(
    "one-mean-for-all-columns",
    "one mean for all the coordinates",
    "You took the mean of the whole array. The centroid has a mean for each column.",
    sections.SSE,
)
NO_SIZE_FACTOR = Mistake(
    "size-factor-left-out",
    "the size factor left out",
    "You used the distance between the centroids alone. For ΔSSE, multiply its square by "
    "n_A n_B / (n_A + n_B).",
    sections.WARD,
)
UNION = Mistake(
    "sse-of-the-union",
    "the SSE of the union in place of the increase",
    "You charged for all the error in the merged cluster. Subtract the SSE that its two parts "
    "already had.",
    sections.WARD,
)
COST_OR_HEIGHT = Mistake(
    "cost-and-height-confused",
    "ΔSSE and the height confused",
    "A merge's cost is ΔSSE, and its height in the tree is √(2 ΔSSE). Check which one is given, "
    "and which one is asked for.",
    sections.WARD,
)
UPDATE_UNSQUARED = Mistake(
    "update-on-unsquared-distances",
    "the update applied to unsquared distances",
    "You put plain heights into the Lance–Williams formula. Square them, update, and take the "
    "root.",
    sections.LANCE_WILLIAMS,
)
CHAIN_RESTARTED = Mistake(
    "chain-restarted",
    "the chain started again after each merge",
    "You emptied the chain after a merge. Take off only the two merged clusters, and carry on "
    "from the one that is then last.",
    sections.CHAIN,
)
SIZES_IGNORED = Mistake(
    "coefficients-without-sizes",
    "coefficients that ignore the sizes",
    "Your coefficients are those for lone points. Work them out from the clusters' sizes.",
    sections.LANCE_WILLIAMS,
)
ALPHAS_SWAPPED = Mistake(
    "alphas-swapped",
    "α_A and α_B swapped",
    "Each row has the other's coefficient. α_A, which grows with the size of A, multiplies the "
    "entry for A and K.",
    sections.LANCE_WILLIAMS,
)
POWER_IGNORED = Mistake(
    "power-left-out",
    "the formula applied to plain distances",
    "This rule updates a power of the distances. Raise them to it, update, and take the root.",
    sections.LANCE_WILLIAMS,
)

# sse and ward_increment
ROOT_OF_TOTAL = Mistake(
    "root-of-the-sse",
    "the root of the SSE",
    "You took the square root of an SSE, perhaps with `np.linalg.norm`. The SSE is a sum of "
    "squares, with no root.",
    sections.SSE,
)
SQUARED_AFTER_ADDING = Mistake(
    "squared-after-adding",
    "squaring after adding",
    "You added differences or distances, and squared the sum. Square each difference first.",
    sections.SSE,
)
MEAN_OF_EACH_POINT = Mistake(
    "mean-of-each-point",
    "a mean along the wrong axis",
    "You averaged each point's coordinates. The centroid is the mean of the rows: `axis=0`.",
    sections.SSE,
)
WRONG_CENTRE = Mistake(
    "centre-not-the-centroid",
    "a centre that is not the centroid",
    "The centroid is the mean of the points. You used their median, their sum, the origin or the "
    "first point.",
    sections.SSE,
)
PAIRS_FOR_CENTROID = Mistake(
    "pairs-for-centroid",
    "distances between points in place of centroids",
    "You measured from point to point. The SSE measures from each point to the centroid, and "
    "ΔSSE from one centroid to the other.",
    sections.SSE,
)
NOT_ADDED_UP = Mistake(
    "squares-not-added-up",
    "squares that are not all added up",
    "Add over both points and coordinates, so that the result is one number. Python's `sum` adds "
    "only the rows of an array; `np.sum` with no axis adds everything.",
    sections.SSE,
)
COORDINATES_MISSED = Mistake(
    "coordinates-missed",
    "only some of the coordinates",
    "You left out some columns. Use all of them, however many there are.",
    sections.SSE,
)
SAMPLE_VARIANCE = Mistake(
    "sample-variance",
    "n times the sample variance",
    "Your SSE is too large by n / (n − 1). `np.cov` and `ddof=1` divide by n − 1, not by n.",
    sections.SSE,
)
DUPLICATES_DROPPED = Mistake(
    "duplicate-points-dropped",
    "repeated points counted once",
    "A point that is there twice counts twice. Do not use a set or `np.unique`.",
    sections.SSE,
)
WRONG_SIZE_FACTOR = Mistake(
    "wrong-size-factor",
    "a wrong size factor",
    "The factor is `n_a * n_b / (n_a + n_b)`, where each n counts a cluster's rows. Check your "
    "brackets, and what you count. The factor itself is not squared.",
    sections.WARD,
)
WRONG_UNION = Mistake(
    "union-not-stacked",
    "a union that is not the points of both",
    "`A + B` adds coordinates, and `np.append(A, B)` flattens them. Use `np.vstack([A, B])`.",
    sections.WARD,
)
WRONGLY_SUBTRACTED = Mistake(
    "parts-wrongly-subtracted",
    "a wrong subtraction",
    "ΔSSE is the SSE of the union, minus that of A, minus that of B. Check each sign.",
    sections.WARD,
)

# lance_williams and the twist
CUBES_LEFT = Mistake(
    "cube-root-left-out",
    "cubes given as distances",
    "Your distances are cubed. Take the cube root at the end.",
)
WRONG_BETA = Mistake(
    "wrong-beta-term",
    "a wrong β term",
    "The term β D(A, B) is missing, or β has the wrong sign or size. Compare yours with the "
    "working in the example.",
    sections.LANCE_WILLIAMS,
)
WRONG_ALPHAS = Mistake(
    "wrong-alphas",
    "wrong values of α",
    "The two rows do not have this method's coefficients. Compare your α_A and α_B with the "
    "working in the example.",
    sections.LANCE_WILLIAMS,
)
WRONG_GAMMA = Mistake(
    "wrong-gamma-term",
    "a wrong γ term",
    "Add γ times the absolute difference of the two rows. Check the `abs`, the sign, and the "
    "brackets in γ.",
    sections.LANCE_WILLIAMS,
)
WRONG_DENOMINATOR = Mistake(
    "wrong-denominator",
    "a wrong denominator",
    "Divide all three terms by n_A + n_B + n_K. Check your divisor and your brackets.",
    sections.LANCE_WILLIAMS,
)
WRONG_OTHER_SIZE = Mistake(
    "wrong-size-of-k",
    "the wrong size for the other cluster",
    "n_K differs from entry to entry: for entry k it is `sizes[k]`.",
    sections.LANCE_WILLIAMS,
)
POWER_IN_PART = Mistake(
    "power-on-the-wrong-terms",
    "the power on the wrong terms",
    "Raise `row_a`, `row_b` and `between` to the power, all three, and no coefficient.",
    sections.LANCE_WILLIAMS,
)
WRONG_POWER = Mistake(
    "wrong-power",
    "the wrong power or root",
    "Check which power of the distances this rule updates, and undo it with the matching root. "
    "`x ** 1 / 2` is half of x; its root is `x ** (1 / 2)`.",
    sections.LANCE_WILLIAMS,
)
MEDIAN_WITH_SIZES = Mistake(
    "median-with-sizes",
    "median linkage weighted by size",
    "For median linkage you used the centroid's coefficients. It puts the new centre halfway "
    "between the old ones, whatever their sizes.",
    sections.LANCE_WILLIAMS,
)

# neighbour_chain
NEW_CLUSTER_PUSHED = Mistake(
    "new-cluster-pushed",
    "the new cluster kept in the chain",
    "After a merge, take both clusters off the chain, and do not put the new one on it.",
    sections.CHAIN,
)
PUSHED_TWICE = Mistake(
    "pushed-twice",
    "a push of a cluster that is in the chain",
    "When the nearest neighbour is the last but one, merge at once. Do not push it again.",
    sections.CHAIN,
)
NEVER_TURNS_BACK = Mistake(
    "chain-never-turns-back",
    "the last but one left out of the search",
    "You looked only at clusters outside the chain. The last but one may be the nearest, and then "
    "the two merge.",
    sections.CHAIN,
)
MERGED_TOO_EARLY = Mistake(
    "merged-too-early",
    "a merge of clusters that are not mutual neighbours",
    "You merged a cluster with its nearest neighbour at once. Merge only when that neighbour has "
    "no nearer one.",
    sections.CHAIN,
)
PUSHES_UNRECORDED = Mistake(
    "pushes-not-recorded",
    "pushes that are not recorded",
    'Record `("push", c)` for every cluster that goes on the chain, also the one that starts it.',
    sections.CHAIN,
)
STEPS_SORTED = Mistake(
    "steps-out-of-order",
    "steps out of order",
    "Keep pushes and merges in one list, in the order in which they happen. Do not sort it.",
    sections.CHAIN,
)
WRONG_NAMES = Mistake(
    "not-the-lowest-row",
    "clusters that do not go by their lowest row",
    "A merged cluster takes the lower of its two parts' numbers, and no other number changes.",
    sections.CHAIN,
)
SIZES_OUT_OF_DATE = Mistake(
    "sizes-out-of-date",
    "sizes that are out of date",
    "The update needs each cluster's size just before the merge. Work out the new row first, and "
    "then give the new cluster the sum of the two sizes.",
    sections.LANCE_WILLIAMS,
)
OTHER_MEASURE = Mistake(
    "measure-of-another-method",
    "a measure that is not the method's",
    "Complete linkage is the largest plain distance across two clusters. Squares, roots and the "
    "size factor belong to Ward's method alone. Check each step against `method`.",
    sections.CHAIN,
)
