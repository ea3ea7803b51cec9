"""Agglomeration with no update formula: every distance comes from the linkage's definition."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from lecture_lib.core.arrays import Floats
from lecture_lib.core.points import Data
from lecture_lib.hierarchy.clusters import Cluster, singletons
from lecture_lib.hierarchy.linkages import Linkage
from lecture_lib.hierarchy.steps import MergeStep, merged
from lecture_lib.hierarchy.textbook import closest_pair


def recompute(data: Data, linkage: Linkage) -> Iterator[MergeStep]:
    """The same steps as `agnes`, much more slowly."""
    clusters = singletons(len(data))
    matrix = proximity_matrix(data, linkage, clusters)
    while len(clusters) > 1:
        i, j = closest_pair(linkage.heights(matrix), data.blur)
        after = proximity_matrix(data, linkage, merged(clusters, i, j))
        yield MergeStep(data, linkage, clusters, i, j, matrix, after)
        clusters, matrix = merged(clusters, i, j), after


def proximity_matrix(data: Data, linkage: Linkage, clusters: list[Cluster]) -> Floats:
    """The linkage between every two clusters."""
    matrix = np.zeros((len(clusters), len(clusters)))
    for (i, a), (j, b) in combinations(enumerate(clusters), 2):
        matrix[i, j] = matrix[j, i] = linkage.definition(data, a, b)
    return matrix
