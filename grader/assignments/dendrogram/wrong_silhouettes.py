"""Wrong ways to compute silhouettes, as one function with a switch for each mistake."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.dendrogram.catalogues import one_from_each
from grader.assignments.dendrogram.mistakes import (
    LONE_POINT_SCORES_ONE,
    NEAREST_OUTSIDER,
    POINT_COUNTS_ITSELF,
)
from grader.judge.exercise import Catalogue
from grader.judge.marks import Mistake
from grader.judge.values import TOLERANCE, as_numbers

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
    "using a sum of distances, not their mean",
    "Both a and b are means. Divide each sum by the number of distances in it.",
    sections.SILHOUETTE,
)
ALL_OUTSIDERS = Mistake(
    "all-outsiders",
    "taking b from all the other clusters together",
    "Your b is a mean over everything outside the point's cluster. Find the mean distance to each "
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

Made = frozenset[Mistake]


@np.errstate(all="ignore")
def could_give(made: Made, value: Any, D: np.ndarray, labels: np.ndarray) -> bool:
    """Could code that makes just these mistakes return this value?"""
    names = np.unique(labels)
    if LABELS_FROM_ZERO in made and names[-1] >= len(names):
        # Such code may do anything here, but it cannot be right if no label is in its range.
        return names[0] < len(names) or not could_give(made - {LABELS_FROM_ZERO}, value, D, labels)
    if value is not None and isinstance(value, list) == (MEAN_RETURNED in made):
        return False
    for scores in silhouettes(made, D, labels):
        if any(is_returned(made, value, scores[order]) for order in orders(made, labels)):
            return True
    return False


def is_returned(made: Made, value: Any, scores: np.ndarray) -> bool:
    """Is the value these scores? Where a score is nan, code may also stop, or skip the point."""
    defined = np.isfinite(scores)
    if value is None:
        return not defined.all()
    for listed in [scores] if defined.all() else [scores, scores[defined]]:
        expected = listed.mean() if MEAN_RETURNED in made and listed.size else listed
        found = as_numbers(value, expected.shape)
        if found is None:
            continue
        is_close = np.abs(found - expected) <= TOLERANCE * np.maximum(1, np.abs(expected))
        if np.where(np.isfinite(expected), is_close, ~np.isfinite(found)).all():
            return True
    return False


def orders(made: Made, labels: np.ndarray) -> list[np.ndarray]:
    """The points that may be listed, in order."""
    if CLUSTER_BY_CLUSTER not in made:
        found = [np.arange(len(labels))]
        if LONE_POINT_UNDEFINED in made:
            found.append(np.flatnonzero((labels[:, None] == labels).sum(axis=1) > 1))
        return found
    names = labels.tolist()
    sequences = sorted(set(names)), list(dict.fromkeys(names)), list(set(names))
    return [np.argsort([s.index(name) for name in names], kind="stable") for s in sequences]


def silhouettes(made: Made, D: np.ndarray, labels: np.ndarray) -> Iterator[np.ndarray]:
    """The (n,) scores of each variant of these mistakes, with nan where there is none."""
    if D_AS_POINTS in made:
        D = np.linalg.norm(D[:, None] - D, axis=2)
    if DISTANCES_SQUARED in made:
        D = D**2
    member = labels[:, None] == np.unique(labels)
    lone = member @ member.sum(axis=0) == 1
    pairs = list(product(a_values(made, D, member), b_values(made, D, member)))
    if SUMS_FOR_MEANS in made:
        sums = D @ member
        a_sum, b_sum = sums[member], np.where(member, np.inf, sums).min(axis=1)
        pairs = [(a_sum, b_sum), (a_sum, pairs[0][1]), (pairs[0][0], b_sum)]
    for a, b in pairs:
        a = np.where(lone, 0, a)
        divisors = (
            [np.minimum(a, b), a + b, a, b, 1] if WRONG_DIVISOR in made else [np.maximum(a, b)]
        )
        for divisor in divisors:
            scores = (a - b if SIGN_REVERSED in made else b - a) / divisor
            scores[(a == 0) & (b == 0)] = np.nan if BOTH_ZERO_UNDEFINED in made else 0
            if ZERO_A_SCORES_ZERO in made:
                scores[a == 0] = 0
            if LONE_POINT_SCORES_ONE in made:
                yield scores
                yield np.where(lone, 1, scores)
            else:
                yield np.where(lone, np.nan if LONE_POINT_UNDEFINED in made else 0, scores)
            if TWINS_LEFT_OUT in made:  # code that takes a point with only twins to be alone
                yield np.where(np.isnan(a), 0, np.where(lone, 0, scores))


def a_values(made: Made, D: np.ndarray, member: np.ndarray) -> list[np.ndarray]:
    """Each variant's a for every point. `member` is (n, k): is the point in the cluster?"""
    mates = member @ member.T
    sums, sizes = (D * mates).sum(axis=1), mates.sum(axis=1)
    if POINT_COUNTS_ITSELF in made:
        return [sums / sizes]
    if TWINS_LEFT_OUT in made:
        a = sums / (mates & (D > 0)).sum(axis=1)
        return [a, np.nan_to_num(a)]
    if WRONG_POINT_LEFT_OUT in made:
        counted = mates & (mates.cumsum(axis=1) - 1 != np.arange(len(D))[:, None])
        return [(D * counted).sum(axis=1) / count for count in (counted.sum(axis=1), sizes - 1)]
    if ONE_A_FOR_THE_CLUSTER in made:
        return [mates @ sums / (sizes * count) for count in (sizes - 1, sizes)]
    return [sums / (sizes - 1)]


def b_values(made: Made, D: np.ndarray, member: np.ndarray) -> list[np.ndarray]:
    """Each variant's b for every point."""
    sums, sizes, outside = D @ member, member.sum(axis=0), ~(member @ member.T)
    means = np.where(member, np.inf, sums / sizes)
    if NEAREST_OUTSIDER in made:
        return [np.where(outside, D, np.inf).min(axis=1)]
    if ALL_OUTSIDERS in made:
        return [D.mean(axis=1, where=outside), means.mean(axis=1, where=~member)]
    if FARTHEST_CLUSTER in made:
        return [np.where(member, 0, means).max(axis=1)]
    if WRONG_NEIGHBOUR in made:
        # By the nearest point, by the mean for the whole cluster, or simply the first or last.
        nearest = np.where(member.T, D[:, None], np.inf).min(axis=2)
        place = np.arange(len(sizes))
        rankings = nearest, member @ (member.T @ sums / sizes), place, -place
        chosen = [np.where(member, np.inf, ranking).argmin(axis=1) for ranking in rankings]
        return [means[np.arange(len(D)), clusters] for clusters in chosen]
    if OWN_CLUSTER_IN_B in made:
        return [np.nanmin(sums / count, axis=1) for count in (sizes, sizes - member)]
    if B_ONE_SHORT in made:
        counts = sizes - 1, np.maximum(sizes - 1, 1)
        return [np.where(member, np.inf, sums / count).min(axis=1) for count in counts]
    if B_CARRIED_OVER in made:
        b, lone = means.min(axis=1), member @ sizes == 1
        return [np.minimum.accumulate(seen) for seen in (b, np.where(lone, np.inf, b))]
    return [means.min(axis=1)]


def catalogue() -> Catalogue:
    """Likely sets of mistakes on ordinary points, with any handling of the special cases."""
    in_a = POINT_COUNTS_ITSELF, TWINS_LEFT_OUT
    in_b_or_formula = NEAREST_OUTSIDER, ALL_OUTSIDERS, FARTHEST_CLUSTER, SIGN_REVERSED
    in_the_loops = LABELS_FROM_ZERO, CLUSTER_BY_CLUSTER, MEAN_RETURNED
    rare = (
        WRONG_POINT_LEFT_OUT,
        ONE_A_FOR_THE_CLUSTER,
        SUMS_FOR_MEANS,
        WRONG_NEIGHBOUR,
        OWN_CLUSTER_IN_B,
        B_ONE_SHORT,
        B_CARRIED_OVER,
        DISTANCES_SQUARED,
        D_AS_POINTS,
        WRONG_DIVISOR,
    )
    usual = one_from_each(could_give, in_a, in_b_or_formula, in_the_loops)
    usual |= one_from_each(could_give, [POINT_COUNTS_ITSELF], rare, [LABELS_FROM_ZERO], most=3)
    lone = LONE_POINT_SCORES_ONE, LONE_POINT_UNDEFINED
    special = one_from_each(could_give, lone, [BOTH_ZERO_UNDEFINED])
    special |= one_from_each(could_give, [ZERO_A_SCORES_ZERO])
    both = (first + second for first, second in product(usual, special))
    return usual | special | {made: [partial(could_give, frozenset(made))] for made in both}
