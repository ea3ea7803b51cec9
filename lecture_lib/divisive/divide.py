"""Top-down clustering with a choice of what to split and how."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from lecture_lib.core.arrays import Ints
from lecture_lib.core.checks import check_choice, check_room, seeded
from lecture_lib.core.labels import NOISE, as_labels, members
from lecture_lib.core.points import Data, as_data
from lecture_lib.core.tree import Tree
from lecture_lib.divisive.measures import MEASURES
from lecture_lib.divisive.scheme import SplitStep, top_down, tree_of_splits
from lecture_lib.divisive.splitters import SPLITTERS

Split = str | Callable[[Any], Any]


def divide(data: Any, pick: str, split: Split, *, seed: int = 0, metric: str = "euclidean") -> Tree:
    """The tree made by splitting the widest cluster in two until only single rows are left.

    `pick` is diameter, radius or sse. A split's height is that measure of the cluster it splits.
    Of equally wide clusters, the one holding the lowest row goes first.

    `split` is 2-means, principal-component, farthest-pair, random or exhaustive (least SSE,
    for at most 16 points), or your own function from a cluster's `Points` or `Distances` to
    labels for its two halves. Only diameter, farthest-pair and random work without
    Euclidean points.

    >>> divide([0, 2, 10, 13], "diameter", "farthest-pair").heights.tolist()
    [2.0, 3.0, 13.0]
    """
    data = as_data(data, metric)
    steps = halvings(data, pick, split, seeded(seed))
    return tree_of_splits(steps, data.names, 0.0 if pick == "sse" else data.blur)


def divide_steps(
    data: Any, pick: str, split: Split, *, seed: int = 0, metric: str = "euclidean"
) -> list[SplitStep]:
    """Every split of `divide`, in the order in which they are made.

    >>> divide_steps([0, 2, 10, 12], "sse", "exhaustive")[0]
    Splitting {0, 1, 2, 3} at SSE 104
      part  size
    {0, 1}     2
    {2, 3}     2
    """
    data = as_data(data, metric)
    check_room(len(data))
    return list(halvings(data, pick, split, seeded(seed)))


def halvings(data: Data, pick: str, split: Split, rng: Generator) -> Iterator[SplitStep]:
    """The scheme, with the named measure and splitter."""
    check_choice("pick", pick, MEASURES)
    check_split(split)
    return top_down(
        data,
        "SSE" if pick == "sse" else pick,
        measure=lambda rows: MEASURES[pick](data.take(rows)),
        split=lambda rows: [rows[half] for half in halves(data.take(rows), split, rng)],
    )


def check_split(split: Split) -> None:
    """Refuse anything but a splitter's name or a function."""
    if not callable(split):
        check_choice("split", split, SPLITTERS)


def halves(cluster: Data, split: Split, rng: Generator) -> list[Ints]:
    """The rows of the cluster's two halves. Equal points cannot be told apart: the first leaves."""
    everyone = np.arange(len(cluster))
    marks = split(cluster) if callable(split) else SPLITTERS[split](cluster, rng)
    labels = as_labels(marks, len(cluster), "the result of split")
    if not labels.any() and not (callable(split) and cluster.between([0], everyone).any()):
        return [everyone[:1], everyone[1:]]
    if labels.max() != 1 or NOISE in labels:
        raise ValueError("split must put every row in one of exactly two halves, such as 0 and 1")
    return members(labels)
