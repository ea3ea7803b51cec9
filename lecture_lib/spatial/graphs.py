"""Connected components and minimum spanning forests of sparse graphs, by SciPy."""

from typing import Any

import numpy as np

from lecture_lib.core.arrays import Ints
from lecture_lib.core.optional import scipy_module


def joined_groups(groups: Ints, a: Ints, b: Ints) -> Ints:
    """Each node's group, numbered from 0, after node a[i] is joined to node b[i] for every i."""
    if len(a) == 0:
        return groups
    graph = _graph(groups[a], groups[b], np.ones(len(a)), groups.max() + 1)
    _, components = scipy_module("sparse.csgraph").connected_components(graph, directed=False)
    return components[groups]


def spanning_forest(a: Ints, b: Ints, n: int) -> Ints:
    """The places i of the edges a[i]-b[i] that close no cycle with earlier ones, among n nodes.

    No edge may be given twice in one direction. SciPy gets the places as weights, from 1,
    since it would read a weight of 0 as no edge at all.
    """
    graph = _graph(a, b, np.arange(1.0, len(a) + 1), n)
    return scipy_module("sparse.csgraph").minimum_spanning_tree(graph).data.astype(int) - 1


def _graph(a: Ints, b: Ints, weights: np.ndarray, n: int) -> Any:
    ends = a.astype(np.int32), b.astype(np.int32)
    return scipy_module("sparse").csr_array((weights, ends), shape=(n, n))
