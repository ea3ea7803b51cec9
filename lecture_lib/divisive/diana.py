"""DIANA, Kaufman and Rousseeuw's divisive analysis: the functions to call."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lecture_lib.core.checks import check_room
from lecture_lib.core.points import Data, as_data
from lecture_lib.core.tree import Tree
from lecture_lib.divisive.running_sums import running_diana
from lecture_lib.divisive.scheme import SplitStep, tree_of_splits
from lecture_lib.divisive.splinter import SplinterStep, splinter, textbook_diana
from lecture_lib.hierarchy.clusters import as_cluster


def diana(data: Any, *, metric: str = "euclidean") -> Tree:
    """The tree made by splitting the widest cluster by its splinter group. Heights are diameters.

    Ties go to the lowest row. A point that is as near to the rest as to the splinter group stays.

    >>> diana([0, 2, 10, 13]).heights.tolist()
    [2.0, 3.0, 13.0]
    """
    data = as_data(data, metric)
    return tree_of_splits(_splits(data), data.names, data.blur)


def diana_steps(data: Any, *, metric: str = "euclidean") -> list[SplitStep]:
    """Every split of `diana`, in the order in which they are made.

    >>> [part.tolist() for part in diana_steps([0, 2, 10, 13])[0].parts]
    [[0, 1], [2, 3]]
    """
    return list(_splits(as_data(data, metric)))


def splinter_steps(
    data: Any, rows: Sequence[int] | None = None, *, metric: str = "euclidean"
) -> list[SplinterStep]:
    """Every round of DIANA's split of some rows (by default all).

    >>> splinter_steps([0, 2, 10, 13])[1]
    2 moves
       to the rest  to the splinter  difference
    0            6               13          -7
    1            5               11          -6
    2            9                3         *6*
    """
    data = as_data(data, metric)
    cluster = range(len(data)) if rows is None else as_cluster(rows, len(data), "rows").rows
    check_room(len(cluster), matrices=4)
    return list(splinter(data, np.sort(cluster)))


def _splits(data: Data) -> Iterator[SplitStep]:
    check_room(len(data), matrices=3)
    return textbook_diana(data) if len(data) <= 50 else running_diana(data)
