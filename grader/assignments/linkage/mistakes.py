"""The pencil problems' mistakes, for `grader.demo` until it imports them from their modules."""

from grader.assignments.linkage.agglomerate_mistakes import FARTHEST_PAIR
from grader.assignments.linkage.cluster_distance import DIVIDED_BY_POINTS
from grader.assignments.linkage.distance_matrix import SQUARED
from grader.assignments.linkage.pencil import (
    CENTROID_FOR_AVERAGE,
    MIN_MAX_SWAPPED,
    READ_AS_DISTANCES,
)
from grader.assignments.linkage.update_row import UNWEIGHTED_ROWS

__all__ = [
    "CENTROID_FOR_AVERAGE",
    "DIVIDED_BY_POINTS",
    "FARTHEST_PAIR",
    "MIN_MAX_SWAPPED",
    "READ_AS_DISTANCES",
    "SQUARED",
    "UNWEIGHTED_ROWS",
]
