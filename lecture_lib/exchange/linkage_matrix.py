"""SciPy's linkage matrix. `Tree.to_scipy` writes one."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Floats
from lecture_lib.core.checks import finite_numbers, row_names
from lecture_lib.core.tree import Tree

MIN_FOR_ARRAYS = 40  # With fewer rows, a plain loop is quicker than array operations.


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
    if len(rows) < MIN_FOR_ARRAYS or not _is_valid(rows):
        _check_row_by_row(rows)
    return Tree(rows, row_names(names, None, len(rows) + 1))


def _is_valid(rows: Floats) -> bool:
    """Whether `_check_row_by_row` would find no fault. This is quicker, but cannot name one."""
    n = len(rows) + 1
    children, heights, sizes = rows.T[:2], rows[:, 2], rows[:, 3]
    if not np.array_equal(np.sort(children, axis=None), np.arange(2 * n - 2)):
        return False
    joined = np.concatenate([np.ones(n), sizes])[children.astype(int)].sum(axis=0)
    exist = (children < n + np.arange(n - 1)).all()
    return bool(exist and (heights >= 0).all() and (sizes == joined).all())


def _check_row_by_row(rows: Floats) -> None:
    """Refuse a linkage matrix at its first faulty row."""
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
