"""The twist: the distance between two clusters, by a rule that the book does not print."""

import numpy as np

from grader.assignments.linkage import wrong_rules
from grader.assignments.linkage.new_linkage import twist


def minimax(D: np.ndarray, a: list[int], b: list[int]) -> float:
    """The minimax distance between the cluster with points a and the cluster with points b."""
    # BEGIN SOLUTION
    both = a + b
    return min(max(D[centre, point] for point in both) for centre in both)
    # END SOLUTION


def hausdorff(D: np.ndarray, a: list[int], b: list[int]) -> float:
    """The Hausdorff distance between the cluster with points a and the cluster with points b."""
    # BEGIN SOLUTION
    trips = [min(D[i, b]) for i in a] + [min(D[j, a]) for j in b]
    return max(trips)
    # END SOLUTION


def mean_trip(D: np.ndarray, a: list[int], b: list[int]) -> float:
    """The mean trip between the cluster with points a and the cluster with points b."""
    # BEGIN SOLUTION
    trips = [min(D[i, b]) for i in a] + [min(D[j, a]) for j in b]
    return sum(trips) / len(trips)
    # END SOLUTION


def mean_within(D: np.ndarray, a: list[int], b: list[int]) -> float:
    """The mean distance within the union of the clusters with points a and with points b."""
    # BEGIN SOLUTION
    both = a + b
    inside = [D[i, j] for place, i in enumerate(both) for j in both[:place]]
    return sum(inside) / len(inside)
    # END SOLUTION


def closer_half(D: np.ndarray, a: list[int], b: list[int]) -> float:
    """The mean of the closer half of the pairs of a point of a and a point of b."""
    # BEGIN SOLUTION
    crossing = sorted(D[i, j] for i in a for j in b)
    kept = crossing[: (len(crossing) + 1) // 2]
    return sum(kept) / len(kept)
    # END SOLUTION


TWISTS = {
    "minimax": twist(
        minimax,
        "**Minimax linkage** puts the points of both clusters together, and tries each of them as "
        "a centre. A centre's reach is its distance to the farthest of those points. The linkage "
        "is the smallest reach.",
        "The five reaches are 15, 11, 10, 8 and 15, so the answer is 8.",
        8,
        wrong_rules.MINIMAX_SLIPS,
        wrong_rules.wrong_minimax,
    ),
    "hausdorff": twist(
        hausdorff,
        "Every point of either cluster makes a trip to the nearest point of the other cluster. "
        "**Hausdorff linkage** is the longest of these trips.",
        "The five trips are 5, 1, 1, 3 and 11, so the answer is 11.",
        11,
        wrong_rules.HAUSDORFF_SLIPS,
        wrong_rules.wrong_hausdorff,
    ),
    "mean-trip": twist(
        mean_trip,
        "Every point of either cluster makes a trip to the nearest point of the other cluster. "
        "**Mean-trip linkage** is the mean of all these trips, each counting equally.",
        "The five trips are 5, 1, 1, 3 and 11, so the answer is 21 / 5 = 4.2.",
        4.2,
        wrong_rules.MEAN_TRIP_SLIPS,
        wrong_rules.wrong_mean_trip,
    ),
    "mean-within": twist(
        mean_within,
        "**Mean-within linkage** puts the points of both clusters together. It is the mean "
        "distance over all pairs of two different rows among them, from one cluster or from both.",
        "The ten distances are 4, 5, 7, 15, 1, 3, 11, 2, 10 and 8, so the answer is 66 / 10 = 6.6.",
        6.6,
        wrong_rules.MEAN_WITHIN_SLIPS,
        wrong_rules.wrong_mean_within,
    ),
    "closer-half": twist(
        closer_half,
        "**Closer-half linkage** lists the distance for every pair of a point of one cluster and "
        "a point of the other, from the shortest up. It is the mean of the first half of that "
        "list. Round the half up: of five distances keep three.",
        "The six distances are 1, 3, 5, 7, 11 and 15, so the answer is (1 + 3 + 5) / 3 = 3.",
        3,
        wrong_rules.CLOSER_HALF_SLIPS,
        wrong_rules.wrong_closer_half,
    ),
}
