"""Wrong ways to compute silhouettes, as one function with a switch for each mistake."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import product
from math import isfinite, nan
from typing import Any, NamedTuple

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import catalogue
from grader.assignments.dendrogram.mistakes import (
    LONE_POINT_SCORES_ONE,
    NEAREST_OUTSIDER,
    POINT_COUNTS_ITSELF,
)
from grader.judge.exercise import Catalogue
from grader.judge.marks import Mistake
from grader.judge.values import TOLERANCE

TWINS_LEFT_OUT = Mistake(
    "twins-left-out-of-a",
    "leaving every distance of 0 out of a",
    "Another point of the cluster may be at distance 0, and it counts towards a. Leave out the "
    "point itself by its row number, not by its distance.",
    sections.SILHOUETTE,
)
WRONG_POINT_LEFT_OUT = Mistake(
    "wrong-point-left-out-of-a",
    "leaving the wrong point out of a",
    "You compared a place within the cluster with a row number of D. Compare two row numbers, or "
    "divide the sum over the whole cluster by its size less one.",
    sections.SILHOUETTE,
)
ONE_A_FOR_THE_CLUSTER = Mistake(
    "one-a-for-the-cluster",
    "one a for the whole cluster",
    "Your a is the mean over all pairs in the cluster. Each point has its own a: the mean of its "
    "own distances to the others.",
    sections.SILHOUETTE,
)
SUMS_FOR_MEANS = Mistake(
    "silhouette-from-sums",
    "not dividing each sum by its own number of distances",
    "Both a and b are means. Divide each sum by the number of distances in it.",
    sections.SILHOUETTE,
)
ALL_OUTSIDERS = Mistake(
    "all-outsiders",
    "taking b from all the other clusters together",
    "Your b takes in everything outside the point's cluster. Find the mean distance to each "
    "other cluster separately, and take the least of those means.",
    sections.SILHOUETTE,
)
FARTHEST_CLUSTER = Mistake(
    "farthest-cluster",
    "taking b from the farthest cluster",
    "You took the greatest of the mean distances to the other clusters. Take the least.",
    sections.SILHOUETTE,
)
WRONG_NEIGHBOUR = Mistake(
    "wrong-neighbouring-cluster",
    "choosing b's cluster without comparing the point's means",
    "Your b is the mean distance to another cluster, but not always to the right one. For each "
    "point, find its mean distance to every other cluster, and take the least.",
    sections.SILHOUETTE,
)
OWN_CLUSTER_IN_B = Mistake(
    "own-cluster-in-b",
    "letting b come from the point's own cluster",
    "You took the least mean distance to any cluster. Skip the point's own cluster.",
    sections.SILHOUETTE,
)
B_ONE_SHORT = Mistake(
    "b-divided-by-size-less-one",
    "dividing b by the cluster's size less one",
    "The point is not in the other cluster, so divide that sum by the cluster's full size.",
    sections.SILHOUETTE,
)
B_CARRIED_OVER = Mistake(
    "b-carried-over",
    "carrying b over from one point to the next",
    "Your b is the least mean found for any point so far. Start it afresh for each point.",
    sections.SILHOUETTE,
)
DISTANCES_SQUARED = Mistake(
    "silhouette-from-squares",
    "averaging squared distances",
    "a and b are means of the distances in D as they are. Do not square them.",
    sections.SILHOUETTE,
)
D_AS_POINTS = Mistake(
    "distances-as-points",
    "treating the rows of D as coordinates",
    "D holds the distances already. Read the distance between i and j from D[i, j].",
    sections.SILHOUETTE,
)
SIGN_REVERSED = Mistake(
    "silhouette-sign-reversed",
    "a − b in place of b − a",
    "Your signs are reversed. A point that sits well has b above a, and a positive silhouette.",
    sections.SILHOUETTE,
)
WRONG_DIVISOR = Mistake(
    "silhouette-wrong-divisor",
    "not dividing by max(a, b)",
    "Divide b − a by the larger of a and b, whichever that is for this point.",
    sections.SILHOUETTE,
)
LONE_POINT_UNDEFINED = Mistake(
    "lone-point-undefined",
    "giving no silhouette to a lone point",
    "A point alone in its cluster has no distances to average, so your code gives nan, stops or "
    "skips it. Test for this case first, and give the point 0.",
    sections.SILHOUETTE,
)
ZERO_A_SCORES_ZERO = Mistake(
    "zero-a-scores-zero",
    "giving 0 to every point whose a is 0",
    "a is also 0 when the rest of the cluster is in the same place, and the silhouette is then 1 "
    "unless b is 0 too. Recognise a lone point by the size of its cluster.",
    sections.SILHOUETTE,
)
BOTH_ZERO_UNDEFINED = Mistake(
    "a-and-b-both-zero",
    "giving no silhouette when a and b are both 0",
    "The formula is then 0 / 0. Test whether max(a, b) is 0, and if so give the point 0.",
    sections.SILHOUETTE,
)
LABELS_FROM_ZERO = Mistake(
    "labels-0-to-k",
    "assuming that the labels are 0, 1, 2 and so on",
    "The labels may have gaps. Loop over those that occur, np.unique(labels), and do not use a "
    "label as a position in a list.",
    sections.SILHOUETTE,
)
CLUSTER_BY_CLUSTER = Mistake(
    "silhouettes-by-cluster",
    "listing the silhouettes cluster by cluster",
    "Entry i of the result must be the silhouette of point i.",
    sections.SILHOUETTE,
)
MEAN_RETURNED = Mistake(
    "mean-silhouette-returned",
    "returning the mean silhouette",
    "Return every point's own silhouette, n numbers in all.",
    sections.SILHOUETTE,
)
ONE_DISTANCE_FOR_A_MEAN = Mistake(
    "one-distance-for-a-mean",
    "measuring to one point of a cluster",
    "You took the distance to a cluster's nearest, farthest or most central point. Both a and b "
    "are means of the distances to all of a cluster's points.",
    sections.SILHOUETTE,
)
B_WRONG_COUNT = Mistake(
    "b-divided-by-another-count",
    "dividing b by the wrong number of points",
    "Divide the sum of the distances to each other cluster by the size of that same cluster.",
    sections.SILHOUETTE,
)
B_SUM_NOT_RESET = Mistake(
    "b-sum-not-reset",
    "carrying distances over from one cluster to the next",
    "Your mean for a cluster includes the distances to the clusters before it. Start the sum, or "
    "the list, afresh for each cluster.",
    sections.SILHOUETTE,
)
LONE_CLUSTERS_SKIPPED = Mistake(
    "lone-clusters-skipped-in-b",
    "not letting b come from a cluster of one point",
    "A lone point's own silhouette is 0, but it is still a cluster, and may be another point's "
    "nearest.",
    sections.SILHOUETTE,
)
ZERO_B_SKIPPED = Mistake(
    "zero-b-skipped",
    "skipping a cluster whose mean distance is 0",
    "Another cluster may lie in the same place as the point, and b is then 0. Leave out the "
    "point's own cluster by its label, not by a mean of 0.",
    sections.SILHOUETTE,
)
LONE_POINT_SCORES_MINUS_ONE = Mistake(
    "lone-point-scores-minus-one",
    "giving a lone point a silhouette of −1",
    "A point that is alone in its cluster has no a, and its silhouette is 0.",
    sections.SILHOUETTE,
)
NO_NEGATIVE_SILHOUETTES = Mistake(
    "no-negative-silhouettes",
    "not letting a silhouette be negative",
    "Keep the sign of b − a. A point that is nearer to another cluster scores below 0.",
    sections.SILHOUETTE,
)


class Version(NamedTuple):
    """How a function takes each step. The defaults are right."""

    distances: str = "right"
    a: str = "right"
    b: str = "right"
    both: str = "means"
    formula: str = "right"
    lone: str = "0"
    zeros: str = "right"
    labels: str = "any"
    result: str = "by point"


# For each field of Version: its mistakes, and the ways in which each is made.
WAYS: dict[str, dict[Mistake, list[str]]] = {
    "distances": {DISTANCES_SQUARED: ["squared"], D_AS_POINTS: ["between rows"]},
    "a": {
        POINT_COUNTS_ITSELF: ["with itself"],
        TWINS_LEFT_OUT: ["no twins", "no twins, else 0", "no twins, else alone", "no twins in b"],
        WRONG_POINT_LEFT_OUT: ["by place", "by place, over size - 1"],
        ONE_A_FOR_THE_CLUSTER: ["all pairs", "whole block"],
    },
    "b": {
        NEAREST_OUTSIDER: ["nearest point"],
        ALL_OUTSIDERS: ["pooled", "mean of means", "sum of means"],
        FARTHEST_CLUSTER: ["greatest mean"],
        WRONG_NEIGHBOUR: ["by point", "by cluster", "by gap", "by sum", "first", "last"],
        OWN_CLUSTER_IN_B: ["own too", "own too, without itself"],
        B_ONE_SHORT: ["over size - 1", "over size - 1, or 1"],
        B_WRONG_COUNT: ["over outsiders", "over own size", "over n"],
        B_SUM_NOT_RESET: ["running sum", "running mean"],
        B_CARRIED_OVER: ["least so far", "least so far, lone points aside"],
        LONE_CLUSTERS_SKIPPED: ["no lone clusters"],
    },
    "both": {
        SUMS_FOR_MEANS: ["sums", "sum for a", "sum for b"],
        ONE_DISTANCE_FOR_A_MEAN: [
            "medoids",
            "nearest",
            "farthest",
            "farthest for a",
            "farthest for b",
        ],
    },
    "formula": {
        SIGN_REVERSED: ["a - b"],
        WRONG_DIVISOR: ["over min", "over a + b", "over a", "over b", "over 1"],
        NO_NEGATIVE_SILHOUETTES: ["absolute", "clipped"],
    },
    "lone": {
        LONE_POINT_SCORES_ONE: ["a is 0", "1"],
        LONE_POINT_SCORES_MINUS_ONE: ["-1"],
        LONE_POINT_UNDEFINED: ["undefined"],
    },
    "zeros": {
        BOTH_ZERO_UNDEFINED: ["0 / 0"],
        ZERO_A_SCORES_ZERO: ["0 if a is 0"],
        ZERO_B_SKIPPED: ["b above 0"],
    },
    "labels": {LABELS_FROM_ZERO: ["0 to k - 1"]},
    "result": {CLUSTER_BY_CLUSTER: ["sorted", "as met", "as in a set"], MEAN_RETURNED: ["mean"]},
}


def likely_sets() -> Catalogue:
    """Likely sets of mistakes on ordinary points, with any handling of the special cases."""
    in_a = POINT_COUNTS_ITSELF, TWINS_LEFT_OUT
    in_b_or_formula = NEAREST_OUTSIDER, ALL_OUTSIDERS, FARTHEST_CLUSTER, SIGN_REVERSED
    in_the_loops = LABELS_FROM_ZERO, CLUSTER_BY_CLUSTER, MEAN_RETURNED
    ordinary = [m for step in ("distances", "a", "b", "both", "formula") for m in WAYS[step]]
    rare = [mistake for mistake in ordinary if mistake not in (*in_a, *in_b_or_formula)]
    sets = partial(catalogue, could_give)
    usual = [
        *sets(in_a, in_b_or_formula, in_the_loops),
        *sets([POINT_COUNTS_ITSELF], [*in_b_or_formula, *rare], [LABELS_FROM_ZERO], up_to=3),
    ]
    special = sets(list(WAYS["lone"]), [BOTH_ZERO_UNDEFINED, ZERO_B_SKIPPED])
    pairs = product([(), *usual], [(), (ZERO_A_SCORES_ZERO,), *special])
    return {
        made: tests
        for first, second in pairs
        if (made := first + second) and (tests := [partial(could_give, v) for v in versions(made)])
    }


def versions(made: tuple[Mistake, ...]) -> list[Version]:
    """Each way of making all these mistakes. There is none if two are at the same step."""
    choices = {step: ways[m] for step, ways in WAYS.items() for m in made if m in ways}
    if len(choices) < len(made):
        return []
    return [Version(**dict(zip(choices, ways, strict=True))) for ways in product(*choices.values())]


def could_give(version: Version, value: Any, D: np.ndarray, labels: np.ndarray) -> bool:
    """Could this version return this value? Where it has no score, it may also stop or skip."""
    names = labels.tolist()
    if version.labels == "0 to k - 1" and max(names) >= (k := len(set(names))):
        # Such code may do anything here, but it cannot be right if no label is in its range.
        return min(names) < k or not could_give(version._replace(labels="any"), value, D, labels)
    scores = silhouettes(version, D, names)
    if value is None:
        return not all(map(isfinite, scores))
    if version.result == "mean":
        listed = list(scores)
        parts = listed, list(filter(isfinite, listed))
        return any(is_score(value, sum(part) / len(part)) for part in parts if part)
    if not isinstance(value, list):
        return False
    if len(value) == len(names):
        return all(map(is_score, value, scores))
    listed = list(scores)
    lone = [names.count(names[point]) == 1 for point in order(version.result, names)]
    kept = [list(filter(isfinite, listed))]
    if version.lone == "undefined":
        kept.append([score for score, is_lone in zip(listed, lone, strict=True) if not is_lone])
    return any(len(value) == len(part) and all(map(is_score, value, part)) for part in kept)


def is_score(given: Any, score: float) -> bool:
    """Is it this number, or like the score not a finite one?"""
    if not isinstance(given, int | float) or isinstance(given, bool):
        return False
    if not isfinite(score):
        return isinstance(given, float) and not isfinite(given)
    slack = TOLERANCE * max(1, abs(score))
    return score - slack <= given <= score + slack


def order(result: str, names: list[int]) -> list[int]:
    """The points in the order in which they are listed."""
    points = list(range(len(names)))
    if result in ("by point", "mean"):
        return points
    clusters = {"sorted": sorted(names), "as met": names, "as in a set": list(set(names))}[result]
    return sorted(points, key=lambda point: clusters.index(names[point]))


def silhouettes(version: Version, D: np.ndarray, names: list[int]) -> Iterator[float]:
    """The scores as this version lists them, with nan where it has none."""
    steps = version.distances, version.a, version.b, version.both, version.zeros == "b above 0"
    pairs = a_and_b(*steps, D.astype(float, copy=False).tobytes(), tuple(names))
    for point in order(version.result, names):
        a, b = pairs[point]
        if names.count(names[point]) > 1:
            yield score(version, a, b)
        elif version.lone == "a is 0":
            yield score(version, 0, b)
        else:
            yield {"0": 0, "1": 1, "-1": -1, "undefined": nan}[version.lone]


def score(version: Version, a: float, b: float) -> float:
    if a == 0 and (version.zeros == "0 if a is 0" or version.a == "no twins, else alone"):
        return 0
    if a == b == 0:
        return nan if version.zeros == "0 / 0" else 0
    divisors = {"over min": min(a, b), "over a + b": a + b, "over a": a, "over b": b, "over 1": 1}
    divisor = divisors.get(version.formula, max(a, b))
    s = (b - a) / divisor if divisor else nan
    return {"a - b": -s, "absolute": abs(s), "clipped": max(s, 0)}.get(version.formula, s)


@lru_cache(maxsize=8192)
@np.errstate(all="ignore")
def a_and_b(
    distances: str,
    a_way: str,
    b_way: str,
    both: str,
    skips_zero: bool,
    matrix: bytes,
    names: tuple[int, ...],
) -> list[tuple[float, float]]:
    """Each point's a and b. D comes as bytes, since an array cannot be the key of a cache."""
    D = np.frombuffer(matrix).reshape(len(names), -1)
    if distances == "between rows":
        D = np.linalg.norm(D[:, None] - D, axis=2)
    if distances == "squared":
        D = D**2
    member = np.equal.outer(names, sorted(set(names)))
    a, offers = a_values(a_way, D, member), b_offers(b_way, D, member)
    if a_way == "no twins in b" and b_way == "right":
        offers = np.where(member, np.inf, D @ member / ((D > 0) @ member.astype(int)))
    if both != "means":
        reach = in_place_of_means(both, D, member)
        a = a if both.endswith("for b") else reach[member]
        offers = offers if both.endswith("for a") else np.where(member, np.inf, reach)
    b = np.where(skips_zero & (offers == 0), np.inf, offers).min(axis=1)
    return list(zip(a.tolist(), b.tolist(), strict=True))


def in_place_of_means(way: str, D: np.ndarray, member: np.ndarray) -> np.ndarray:
    """The (n, k) distances from the points to the clusters, as sums or to one member."""
    if way == "medoids":
        return D[:, np.where(member, D @ member, np.inf).argmin(axis=0)]
    if way == "nearest":
        return np.where(member.T, np.where(np.eye(len(D)), np.inf, D)[:, None], np.inf).min(axis=2)
    if way.startswith("farthest"):
        return (member.T * D[:, None]).max(axis=2)
    return D @ member


def a_values(way: str, D: np.ndarray, member: np.ndarray) -> np.ndarray:
    """Every point's a. `member` is (n, k): is the point in the cluster?"""
    mates = member @ member.T
    sums, sizes = (D * mates).sum(axis=1), mates.sum(axis=1)
    if way.startswith("no twins"):
        return sums / (mates & (D > 0)).sum(axis=1).clip(min=int("else" in way))
    if way.startswith("by place"):
        counted = mates & (mates.cumsum(axis=1) - 1 != np.arange(len(D))[:, None])
        return (D * counted).sum(axis=1) / (counted.sum(axis=1) if way == "by place" else sizes - 1)
    if way in ("all pairs", "whole block"):
        return mates @ sums / (sizes * (sizes - (way == "all pairs")))
    return sums / (sizes - (way != "with itself"))


def b_offers(way: str, D: np.ndarray, member: np.ndarray) -> np.ndarray:
    """For each point, a row of the values of which b is the least."""
    n, sums, sizes, other = len(D), D @ member, member.sum(axis=0), ~member
    means, own = sums / sizes, (member @ sizes)[:, None]

    def ranked_by(ranks: np.ndarray) -> np.ndarray:
        return means[np.arange(n), np.where(other, ranks, np.inf).argmin(axis=1), None]

    def total(values: np.ndarray) -> np.ndarray:
        return (values * other).sum(axis=1, keepdims=True)

    def nearest() -> np.ndarray:
        return in_place_of_means("nearest", D, member)

    def gaps() -> np.ndarray:
        return np.where((member @ member.T)[..., None], nearest(), np.inf).min(axis=1)

    def least_so_far(counts: np.ndarray) -> np.ndarray:
        least = np.where(other & counts, means, np.inf).min(axis=1, keepdims=True)
        return np.minimum.accumulate(least)

    offers: dict[str, Callable[[], np.ndarray]] = {
        "right": lambda: means,
        "nearest point": nearest,
        "pooled": lambda: total(sums) / (n - own),
        "mean of means": lambda: total(means) / (len(sizes) - 1),
        "sum of means": lambda: total(means),
        "greatest mean": lambda: ranked_by(-means),
        "by point": lambda: ranked_by(nearest()),
        "by cluster": lambda: ranked_by(member @ (member.T @ means)),
        "by gap": lambda: ranked_by(gaps()),
        "by sum": lambda: ranked_by(sums),
        "first": lambda: ranked_by(np.arange(len(sizes))),
        "last": lambda: ranked_by(-np.arange(len(sizes))),
        "own too": lambda: means.min(axis=1, keepdims=True),
        "own too, without itself": lambda: np.nanmin(sums / (sizes - member), 1, keepdims=True),
        "over size - 1": lambda: sums / (sizes - 1),
        "over size - 1, or 1": lambda: sums / (sizes - 1).clip(min=1),
        "over outsiders": lambda: sums / (n - own),
        "over own size": lambda: sums / own,
        "over n": lambda: sums / n,
        "running sum": lambda: (sums * other).cumsum(axis=1) / sizes,
        "running mean": lambda: (sums * other).cumsum(axis=1) / (sizes * other).cumsum(axis=1),
        "least so far": lambda: least_so_far(own > 0),
        "least so far, lone points aside": lambda: least_so_far(own > 1),
        "no lone clusters": lambda: np.where(sizes > 1, means, np.inf),
    }
    return np.where(other, offers[way](), np.inf)
