"""The mistakes in the twist's linkages, and each linkage as it is with its slips made."""

from collections.abc import Mapping

import numpy as np

from grader.assignments.common.slips import Slips, SlipsOf
from grader.assignments.linkage.cluster_distance import Rows, kept
from grader.assignments.linkage.mistakes import REPEATS_DROPPED, ZEROS_SKIPPED
from grader.judge.marks import Mistake

REACH_ONLY_ACROSS = Mistake(
    "reach-only-across",
    "a reach that covers only the other cluster",
    "A centre must reach every point of both clusters, its own cluster too.",
)
CENTRES_FROM_ONE = Mistake(
    "centres-from-one-cluster",
    "centres from one cluster only",
    "Try every point of both clusters as the centre.",
)
WRONG_REACH = Mistake(
    "reach-not-the-farthest",
    "a reach that is not the farthest distance",
    "A centre's reach is the largest of its distances, not their sum or their mean.",
)
LARGEST_REACH = Mistake(
    "largest-reach",
    "the largest reach in place of the smallest",
    "The best centre is the one with the smallest reach, so take the minimum over the centres.",
)
CENTRE_FOR_REACH = Mistake(
    "centre-for-reach",
    "the centre in place of its reach",
    "You returned which point is the best centre. Return that point's reach.",
)
OUTSIDERS = Mistake(
    "outsiders-counted",
    "points of neither cluster counted",
    "D may hold other points too. Use only the rows and the columns that are in a or b.",
)
ONE_WAY = Mistake(
    "trips-one-way",
    "trips in one direction only",
    "You took the trips from one cluster only. The points of both clusters make one.",
)
WRONG_TRIP = Mistake(
    "trip-not-to-the-nearest",
    "trips that do not go to the nearest point",
    "A point's trip is the smallest of its distances to the other cluster, not the largest.",
)
MIN_AND_MAX_SWAPPED = Mistake(
    "trips-min-and-max-swapped",
    "the minimum and the maximum swapped",
    "Take each point's smallest distance to the other cluster, and then the largest of those.",
)
DIRECTIONS_MIXED = Mistake(
    "directions-wrongly-combined",
    "the two directions wrongly combined",
    "You found the longest trip from each cluster. Take the larger of those two, not the smaller, "
    "their mean or their sum.",
)
MEAN_OF_MEANS = Mistake(
    "mean-of-two-means",
    "a mean of two means",
    "You averaged each cluster's trips, and then the two results. Every trip counts "
    "equally, so the larger cluster has more say.",
)
WRONG_COUNT = Mistake(
    "divided-by-the-wrong-count",
    "a sum divided by the wrong count",
    "For a mean, divide the whole sum by the number of distances that you added. Check that "
    "number, and the brackets round it.",
)
DIAGONAL_IN_MEAN = Mistake(
    "diagonal-in-the-mean",
    "the diagonal counted in the mean",
    "You counted each point's distance to itself. Average over pairs of different rows.",
)
PAIRS_UNEVEN = Mistake(
    "pairs-counted-unevenly",
    "pairs that do not count equally",
    "Put the rows of both clusters in one list, and count each pair from it once, whether it lies "
    "inside a cluster or across the two.",
)
HALF_ROUNDED_DOWN = Mistake(
    "half-rounded-down",
    "the half rounded down",
    "Of an odd number of distances you kept too few. Keep the middle one too.",
)
HALF_MISCOUNTED = Mistake(
    "half-miscounted",
    "the half miscounted",
    "Of m distances keep `(m + 1) // 2`. `m // 2 + 1` is one too many when m is even, "
    "`round(2.5)` is 2 in Python, and `[:k]` keeps exactly k.",
)
CUT_AT_MEDIAN = Mistake(
    "half-cut-at-the-median",
    "a cut at the median in place of a count",
    "Several distances can equal the median. Sort the distances, and keep half of them by count.",
)
WRONG_HALF = Mistake(
    "wrong-half",
    "a half that is not the closer one",
    "Sort all the distances in one flat list, from the shortest up, and take its first half.",
)


def mean_of(distances: np.ndarray, slips: Slips, counts: Mapping[str, float]) -> float:
    """The mean, or the sum divided by the count that one of the slips uses."""
    if not len(distances):
        return np.nan
    count = next((counts[slip] for slip in counts if slip in slips), len(distances))
    return distances.sum() / count


MINIMAX_SLIPS: SlipsOf = {
    REACH_ONLY_ACROSS: ["only across", "only across, from a"],
    CENTRES_FROM_ONE: ["centres from a", "centres from b"],
    WRONG_REACH: ["sum", "mean", "mean of others"],
    LARGEST_REACH: ["largest"],
    CENTRE_FOR_REACH: ["centre's row", "centre's position"],
    OUTSIDERS: ["any centre", "reaches all", "whole matrix"],
}


def wrong_minimax(slips: Slips, D: np.ndarray, a: Rows, b: Rows) -> float:
    everyone = list(range(len(D)))
    both = everyone if "whole matrix" in slips else a + b
    centres = everyone if "any centre" in slips else both
    if slips & {"centres from a", "only across, from a"}:
        centres = a
    if "centres from b" in slips:
        centres = b
    # The largest reach across is complete linkage, which is no attempt at this rule.
    only_across = slips & {"only across", "only across, from a"} and "largest" not in slips

    def reach(centre: int) -> float:
        targets = everyone if "reaches all" in slips else both
        if only_across:
            targets = b if centre in a else a
        distances = D[centre, [point for point in targets if point != centre]]
        if slips & {"sum", "mean", "mean of others"}:
            return mean_of(distances, slips, {"sum": 1, "mean": len(targets)})
        return distances.max()

    reaches = [reach(centre) for centre in centres]
    best = int(np.argmax(reaches) if "largest" in slips else np.argmin(reaches))
    if "centre's position" in slips:
        return best
    return centres[best] if "centre's row" in slips else reaches[best]


def trips(slips: Slips, D: np.ndarray, a: Rows, b: Rows) -> list[np.ndarray]:
    """The trips from a and those from b, or those of one direction only."""
    choose = np.fmax if "farthest" in slips else np.fmin

    def from_cluster(name: str, across: np.ndarray) -> np.ndarray:
        if slips & {"zeros skipped", f"zeros skipped from {name}"}:
            across = np.where(across > 0, across, np.nan)
        return choose.reduce(across, axis=1)

    from_a, from_b = from_cluster("a", D[np.ix_(a, b)]), from_cluster("b", D[np.ix_(b, a)])
    return [from_a] if "from a" in slips else [from_b] if "from b" in slips else [from_a, from_b]


HAUSDORFF_SLIPS: SlipsOf = {
    ONE_WAY: ["from a", "from b"],
    DIRECTIONS_MIXED: ["smaller", "mean", "sum"],
    MIN_AND_MAX_SWAPPED: ["shortest of the farthest", "shortest of the farthest, then larger"],
    ZEROS_SKIPPED: ["zeros skipped", "zeros skipped from a", "zeros skipped from b"],
}


def wrong_hausdorff(slips: Slips, D: np.ndarray, a: Rows, b: Rows) -> float:
    if slips & {*HAUSDORFF_SLIPS[MIN_AND_MAX_SWAPPED]}:
        shortest = [one_way.min() for one_way in trips(slips | {"farthest"}, D, a, b)]
        return min(shortest) if "shortest of the farthest" in slips else max(shortest)
    longest = np.array([one_way.max() for one_way in trips(slips, D, a, b)])
    if slips & {"mean", "sum"}:
        return mean_of(longest, slips, {"sum": 1})
    return longest.min() if "smaller" in slips else longest.max()


MEAN_TRIP_SLIPS: SlipsOf = {
    MEAN_OF_MEANS: ["mean of means"],
    ONE_WAY: ["from a", "from b"],
    WRONG_TRIP: ["farthest"],
    WRONG_COUNT: ["sum of means", "by nothing", "by 2", "by pairs", "by a", "no brackets"],
    REPEATS_DROPPED: ["repeats dropped"],
    ZEROS_SKIPPED: ["zeros skipped", "zero trips skipped"],
}


def wrong_mean_trip(slips: Slips, D: np.ndarray, a: Rows, b: Rows) -> float:
    directions = trips(slips, D, a, b)
    if slips & {"mean of means", "sum of means"}:
        means = np.array([one_way.mean() for one_way in directions])
        return mean_of(means, slips, {"sum of means": 1})
    lengths = np.concatenate(directions)
    if "repeats dropped" in slips:
        lengths = np.unique(lengths)
    if "zero trips skipped" in slips:
        lengths = lengths[lengths > 0]
    if "no brackets" in slips:
        return lengths.sum() / len(a) + len(b)
    counts = {"by nothing": 1, "by 2": 2, "by pairs": len(a) * len(b), "by a": len(a)}
    return mean_of(lengths, slips, counts)


MEAN_WITHIN_SLIPS: SlipsOf = {
    DIAGONAL_IN_MEAN: ["whole block", "triangle with diagonal"],
    PAIRS_UNEVEN: ["only inside", "inside twice", "mean of three means"],
    WRONG_COUNT: [
        *("by nothing", "by points", "by pairs across", "by half", "by double", "by block"),
        *("twice by nothing", "twice by points", "twice with no brackets"),
    ],
    REPEATS_DROPPED: ["repeats dropped"],
    ZEROS_SKIPPED: ["zeros skipped"],
}


def wrong_mean_within(slips: Slips, D: np.ndarray, a: Rows, b: Rows) -> float:
    inside = [D[np.ix_(rows, rows)][~np.tri(len(rows), dtype=bool)] for rows in (a, b)]
    groups = [*inside, D[np.ix_(a, b)].ravel()]
    points = len(a) + len(b)
    if "mean of three means" in slips:
        return sum(mean_of(group, slips, {}) for group in groups) / 3
    if "only inside" in slips:
        groups = inside
    if "inside twice" in slips:
        groups += inside
    if "whole block" in slips:
        groups = [*groups, *groups, np.zeros(points)]
    if "triangle with diagonal" in slips:
        groups = [*groups, np.zeros(points)]
    pairs = points * (points - 1) / 2
    counts = {
        "by nothing": 1,
        "by points": points,
        "by pairs across": len(a) * len(b),
        "by half": pairs / 2,
        "by double": 2 * pairs,
        "by block": points**2,
        "twice by nothing": 1 / 2,
        "twice by points": points / 2,
        "twice with no brackets": points / (points - 1) / 2,
    }
    return mean_of(kept(np.concatenate(groups), slips), slips, counts)


CLOSER_HALF_SLIPS: SlipsOf = {
    HALF_ROUNDED_DOWN: ["rounded down"],
    HALF_MISCOUNTED: ["one more", "one too many", "rounded to even"],
    CUT_AT_MEDIAN: ["up to the median", "below the median"],
    WRONG_HALF: ["not sorted", "each row sorted", "longest first", "second half"],
    WRONG_COUNT: ["by nothing", "by all", "by exact half"],
    REPEATS_DROPPED: ["repeats dropped"],
    ZEROS_SKIPPED: ["zeros skipped"],
}


def wrong_closer_half(slips: Slips, D: np.ndarray, a: Rows, b: Rows) -> float:
    across = D[np.ix_(a, b)]
    if "not sorted" not in slips:
        across = np.sort(across, axis=1 if "each row sorted" in slips else None)
    listed = kept(across.ravel(), slips)
    m = len(listed)
    if not m:
        return np.nan
    if "longest first" in slips:
        listed = listed[::-1]
    counts = {
        "rounded down": m // 2,
        "one more": m // 2 + 1,
        "one too many": (m + 1) // 2 + 1,
        "rounded to even": round(m / 2),
    }
    count = next((counts[slip] for slip in counts if slip in slips), (m + 1) // 2)
    half = listed[count:] if "second half" in slips else listed[:count]
    if "up to the median" in slips:
        half = listed[listed <= np.median(listed)]
    if "below the median" in slips:
        half = listed[listed < np.median(listed)]
    return mean_of(half, slips, {"by nothing": 1, "by all": m, "by exact half": m / 2})
