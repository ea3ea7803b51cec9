"""Bottom-up clustering: the functions to call."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from lecture_lib.core.checks import check_choice, check_memory, rows_and_depths
from lecture_lib.core.distances import Distances, Similarities
from lecture_lib.core.edges import Edges
from lecture_lib.core.points import Data, Points, as_data
from lecture_lib.core.tree import Tree
from lecture_lib.hierarchy.by_centres import merges_of_centres, untied_ward_merges
from lecture_lib.hierarchy.chain import (
    ChainStep,
    chain_merges,
    follow_chain,
    has_ties,
    sorted_by_height,
)
from lecture_lib.hierarchy.clusters import Cluster
from lecture_lib.hierarchy.heap import pop_merges
from lecture_lib.hierarchy.in_place import (
    chain_on_estimates,
    quick_chain,
    quick_heap,
    quick_scan,
    single_by_prim,
)
from lecture_lib.hierarchy.linkages import Linkage, linkage_for
from lecture_lib.hierarchy.proximities import LazyProximities, Proximities
from lecture_lib.hierarchy.rounds import suits_rounds
from lecture_lib.hierarchy.steps import MergeStep
from lecture_lib.hierarchy.textbook import agnes, recompute
from lecture_lib.spatial.spanning import MAX_TEXTBOOK_ROWS, fast_spanning_tree

MAX_SCANNED = 200
MIN_FOR_ROUNDS = 400  # With fewer points, Ward's method is quicker on a matrix.
# Single linkage is quicker on a matrix too, unless there are many points in few dimensions.
MAX_FOR_PRIM = 1200
FEW_COLUMNS = 30


def _merges_of_steps(steps: Iterable[MergeStep]) -> Edges:
    return Edges.of((s.clusters[s.i].rows[0], s.clusters[s.j].rows[0], s.height) for s in steps)


def _merges_by_chain(data: Data, linkage: Linkage) -> Edges:
    found = (merge for _, merge in follow_chain(data, linkage) if merge is not None)
    return sorted_by_height(Edges.of(found))


def _merges_without_matrix(data: Data, linkage: Linkage) -> Edges:
    if linkage.name == "single":
        return fast_spanning_tree(data).shortest_first()
    if not linkage.needs_euclidean:
        clusters = LazyProximities(data, linkage)
        return sorted_by_height(chain_merges(clusters, np.arange(len(data))))
    if isinstance(data, Points):
        return merges_of_centres(data, linkage)
    raise ValueError(f"the fast method for {linkage.name} linkage needs points")


# Each gives the merges in the tree's order, as edges between a row of either cluster.
ALGORITHMS: dict[str, Callable[[Data, Linkage], Edges]] = {
    "definition": lambda data, linkage: _merges_of_steps(recompute(data, linkage)),
    "scan": lambda data, linkage: _merges_of_steps(agnes(data, linkage)),
    "heap": lambda data, linkage: Edges.of(pop_merges(data, linkage)),
    "chain": _merges_by_chain,
    "fast": _merges_without_matrix,
}


def agglomerate(data: Any, linkage: str, *, metric: str = "euclidean") -> Tree:
    """The tree made by merging the closest two clusters until one is left.

    `linkage` is single, complete, average, weighted, centroid, median or ward.
    Up to 200 rows, of equally close pairs the one holding the lowest row numbers merges first.
    More rows go to the chain, or for centroid and median to the heap, and more than 3,000 to the
    fast methods. These also merge a closest pair every time, and the same one on every run, but in
    a tie it may be another.

    >>> agglomerate([0, 5, 9], "average").heights.tolist()
    [4.0, 7.0]
    """
    data = as_data(data, metric)
    rule = linkage_for(data, linkage)
    return _quickest_merges(data, rule).to_tree(data.names, data.tolerance)


def _quickest_merges(data: Data, linkage: Linkage) -> Edges:
    """The merges of the algorithm that `agglomerate` documents for so many rows.

    Where ties would change them, the quicker ways to those merges give None.
    """
    has_fast_method = isinstance(data, Points) or not linkage.needs_euclidean
    if len(data) > MAX_TEXTBOOK_ROWS and has_fast_method:
        merges = None
        if linkage.name == "single" and isinstance(data, Distances) and data.is_stored:
            merges = _if_untied(single_by_prim(data.matrix), data)
        return merges or _merges_without_matrix(data, linkage)
    if len(data) > MAX_SCANNED:
        check_memory(len(data), matrices=3)
    merges = _untied_merges_of_points(data, linkage) if isinstance(data, Points) else None
    return merges or _merges_on_matrix(data, linkage)


def _untied_merges_of_points(points: Points, linkage: Linkage) -> Edges | None:
    """The merges by a method that needs no exact matrix, if one pays and meets no tie."""
    n = len(points)
    if linkage.name == "single":
        if not _suits_spanning_tree(points):
            return None
        return _if_untied(fast_spanning_tree(points).shortest_first(), points)
    if linkage.name == "ward" and n > MIN_FOR_ROUNDS and suits_rounds(points.coordinates):
        return untied_ward_merges(points)
    if n > MAX_SCANNED and not linkage.can_invert:
        return chain_on_estimates(points, linkage)
    return None


def _merges_on_matrix(data: Data, linkage: Linkage) -> Edges:
    """The merges of the scan, the heap or the chain, from one matrix of exact distances."""
    distances = data.matrix
    tries_prim = linkage.name == "single" and not _suits_spanning_tree(data)
    if tries_prim and (merges := _if_untied(single_by_prim(distances), data)):
        return merges
    clusters = Proximities(distances, linkage, data.tolerance)
    if len(data) <= MAX_SCANNED:
        return quick_scan(clusters)
    return Edges.of(quick_heap(clusters)) if linkage.can_invert else quick_chain(clusters)


def _suits_spanning_tree(data: Data) -> bool:
    if not (isinstance(data, Points) and data.euclidean):
        return False
    return len(data) > MAX_FOR_PRIM and data.vectors.shape[1] <= FEW_COLUMNS


def _if_untied(merges: Edges, data: Data) -> Edges | None:
    return None if has_ties(merges.lengths, data.tolerance) else merges


def agglomerate_by(algorithm: str, data: Any, linkage: str, *, metric: str = "euclidean") -> Tree:
    """`agglomerate` by a chosen algorithm. Without ties, all five give the same tree.

    "definition" measures every pair of clusters afresh at each step. "scan" updates the matrix
    by Lance-Williams and searches it, in O(n³) time. "heap" takes O(n² log n). "chain" takes
    O(n²), and refuses centroid and median linkage. "fast" picks a method that stores no full
    matrix; for centroid, median and Ward linkage it needs points.

    >>> agglomerate_by("heap", [0, 5, 9], "complete").heights.tolist()
    [4.0, 9.0]
    """
    check_choice("algorithm", algorithm, ALGORITHMS)
    data = as_data(data, metric)
    rule = linkage_for(data, linkage)
    if algorithm != "fast":
        check_memory(len(data), matrices=3 if algorithm in ("heap", "chain") else 6)
    return ALGORITHMS[algorithm](data, rule).to_tree(data.names, data.tolerance)


def merge_steps(data: Any, linkage: str, *, metric: str = "euclidean") -> list[MergeStep]:
    """Every merge of the scan, with the proximity matrix before and after it.

    Of equally close pairs, the one holding the lowest row numbers merges first.

    >>> merge_steps([0, 5, 9], "complete")[0]
    After merging 1 and 2 at distance 4
              0  {1, 2}
         0    0     *9*
    {1, 2}  *9*       0
    """
    data = as_data(data, metric)
    rule = linkage_for(data, linkage)
    check_memory(len(data), matrices=5 + len(data) // 3)
    return list(agnes(data, rule))


def chain_steps(data: Any, linkage: str, *, metric: str = "euclidean") -> list[ChainStep]:
    """Every push and merge of the nearest-neighbour chain, which starts from row 0.

    In a tie the chain turns back if it can, and otherwise goes to the lowest row.

    >>> for step in chain_steps([0, 5, 9], "single")[:4]:
    ...     print(*step)
    (0,) None
    (0, 1) None
    (0, 1, 2) None
    (0,) Edge(a=1, b=2, length=4.0)
    """
    data = as_data(data, metric)
    rule = linkage_for(data, linkage)
    check_memory(len(data), matrices=3)
    return list(follow_chain(data, rule))


def cluster_distance(
    data: Any, a: Sequence[Any], b: Sequence[Any], linkage: str, *, metric: str = "euclidean"
) -> float:
    """The height at which the clusters with rows a and rows b would merge, by the definition.

    For Ward that is sqrt(2 ΔSSE). Weighted and median linkage depend on earlier merges,
    so give a cluster of three or more rows as nested pairs, such as [[0, 1], 2].

    >>> cluster_distance([0, 5, 9], [0], [1, 2], "average")
    7.0
    """
    data = as_data(data, metric)
    rule = linkage_for(data, linkage)
    first = Cluster(*rows_and_depths(a, len(data), "a"))
    second = Cluster(*rows_and_depths(b, len(data), "b"))
    rows = first.rows + second.rows
    if shared := set(first.rows) & set(second.rows):
        twice = next(row for row in rows if row in shared)
        raise ValueError(f"row {twice} is given twice in clusters a and b")
    if not rule.needs_euclidean:
        blocks = 1 if isinstance(data, Points) and data.euclidean else 5
        check_memory(len(rows), matrices=blocks * len(first) * len(second) / len(rows) ** 2)
    elif not isinstance(data, Points):
        check_memory(len(rows), matrices=2)
    return rule.height(rule.definition(data, first, second))


def cluster_similarity(
    similarities: Similarities, a: Sequence[Any], b: Sequence[Any], linkage: str
) -> float:
    """How similar two clusters are: single linkage takes the largest entry, complete the smallest.

    >>> S = Similarities([[1, 0.75, 0.25], [0.75, 1, 0.5], [0.25, 0.5, 1]])
    >>> cluster_similarity(S, [0, 1], [2], "single")
    0.5
    """
    if not isinstance(similarities, Similarities):
        raise ValueError("similarities must be given as Similarities(matrix)")
    return similarities.top - cluster_distance(similarities, a, b, linkage)


def ward_increment(data: Any, a: Sequence[int], b: Sequence[int]) -> float:
    """ΔSSE: how much merging the clusters with rows a and rows b adds to the total SSE.

    >>> round(ward_increment([0, 2, 10], [0, 1], [2]), 9)
    54.0
    """
    return cluster_distance(data, a, b, "ward") ** 2 / 2
