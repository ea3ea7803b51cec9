"""Agglomerative clustering as it is done by hand: scan the matrix, merge, fill in the new row."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from lecture_lib.core.arrays import Floats
from lecture_lib.core.points import Data
from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.hierarchy.clusters import Cluster, singletons
from lecture_lib.hierarchy.linkages import Linkage
from lecture_lib.hierarchy.steps import MergeStep, merged


def closest_pair(matrix: Floats, tolerance: float = 0.0) -> tuple[int, int]:
    """Where the least entry above the diagonal is; in a tie, the first as read."""
    above = np.where(np.tri(len(matrix), dtype=bool), np.inf, matrix)
    i, j = np.argwhere(above <= with_tolerance(above.min(), tolerance))[0]
    return int(i), int(j)


def agnes(data: Data, linkage: Linkage) -> Iterator[MergeStep]:
    """Merge the closest two clusters until one is left. O(n³) time."""
    clusters = singletons(len(data))
    matrix = linkage.proximities(data.matrix)
    while len(clusters) > 1:
        i, j = closest_pair(linkage.heights(matrix), data.tolerance)
        size = np.array([len(cluster) for cluster in clusters])
        row = linkage.update(matrix[i], matrix[j], matrix[i, j], size[i], size[j], size)
        after = with_merged_row(matrix, i, j, row)
        yield MergeStep(data, linkage, clusters, i, j, matrix, after)
        clusters, matrix = merged(clusters, i, j), after


def with_merged_row(matrix: Floats, i: int, j: int, row: Floats) -> Floats:
    """A copy of the matrix with `row` as row and column i, and without row and column j."""
    after = np.delete(np.delete(matrix, j, axis=0), j, axis=1)
    after[i, :] = after[:, i] = np.delete(row, j)
    after[i, i] = 0
    return after


def recompute(data: Data, linkage: Linkage) -> Iterator[MergeStep]:
    """The steps of `agnes` with no update formula: every entry comes from the definition."""
    clusters = singletons(len(data))
    matrix = proximity_matrix(data, linkage, clusters)
    while len(clusters) > 1:
        i, j = closest_pair(linkage.heights(matrix), data.tolerance)
        after = proximity_matrix(data, linkage, merged(clusters, i, j))
        yield MergeStep(data, linkage, clusters, i, j, matrix, after)
        clusters, matrix = merged(clusters, i, j), after


def proximity_matrix(data: Data, linkage: Linkage, clusters: list[Cluster]) -> Floats:
    """The linkage between every two clusters."""
    matrix = np.zeros((len(clusters), len(clusters)))
    for (i, a), (j, b) in combinations(enumerate(clusters), 2):
        matrix[i, j] = matrix[j, i] = linkage.definition(data, a, b)
    return matrix
