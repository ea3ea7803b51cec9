"""SciPy's linkage matrix. `Tree.to_scipy` writes one."""

from collections.abc import Iterable
from typing import Any

from lecture_lib.core.checks import finite_numbers, row_names
from lecture_lib.core.tree import Tree


def from_scipy(matrix: Any, names: Iterable[object] | None = None) -> Tree:
    """The tree of a linkage matrix: n-1 rows (a, b, height, size), where row s makes cluster n+s.

    >>> from_scipy([[0, 1, 1.5, 2], [2, 3, 4, 3]], names="ABC")
    Tree of 3 points
    step  joins  with  height  size
       1      A     B     1.5     2
       2      C    AB       4     3
    """
    rows = finite_numbers(matrix, "the linkage matrix")
    if rows.ndim != 2 or rows.shape[1] != 4:
        raise ValueError(f"the linkage matrix must have shape (n-1, 4), not {rows.shape}")
    n = len(rows) + 1
    sizes = dict.fromkeys(range(n), 1)  # Of the clusters that exist and have not merged yet.
    for s, (a, b, height, size) in enumerate(rows.tolist()):
        where = f"row {s} of the linkage matrix"
        joined = 0
        for cluster in (a, b):
            if cluster not in sizes:
                raise ValueError(f"{where} joins cluster {cluster:g}, which is not there to join")
            joined += sizes.pop(cluster)
        if height < 0:
            raise ValueError(f"{where} has a negative height")
        if size != joined:
            raise ValueError(f"{where} has size {size:g}, but joins {joined} points")
        sizes[n + s] = joined
    return Tree(rows, row_names(names, None, n))
