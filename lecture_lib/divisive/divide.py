"""Top-down clustering with a choice of what to split and how."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from lecture_lib.core.arrays import Bools, Ints
from lecture_lib.core.checks import check_choice, check_memory, seeded
from lecture_lib.core.labels import NOISE, as_labels, members
from lecture_lib.core.points import Data, as_data, as_euclidean_points
from lecture_lib.core.sse import deviations
from lecture_lib.core.tolerance import RELATIVE_ERROR, first_largest, with_tolerance
from lecture_lib.core.tree import Tree
from lecture_lib.divisive.kmeans import best_run
from lecture_lib.divisive.measures import MEASURES, longest_distances
from lecture_lib.divisive.scheme import SplitStep, top_down, tree_of_splits

Split = str | Callable[[Any], Any]
MAX_EXHAUSTIVE = 16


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
    steps = binary_splits(data, pick, split, seeded(seed))
    return tree_of_splits(steps, data.names, 0.0 if pick == "sse" else data.tolerance)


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
    check_memory(len(data))
    return list(binary_splits(data, pick, split, seeded(seed)))


def binary_splits(data: Data, pick: str, split: Split, rng: Generator) -> Iterator[SplitStep]:
    """The splits in two that the named measure and splitter make, from the top down."""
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
    # Only the user's own function can fail to split points that differ.
    if not labels.any() and (not callable(split) or not cluster.between([0], everyone).any()):
        return [everyone[:1], everyone[1:]]
    if labels.max() != 1 or NOISE in labels:
        raise ValueError("split must put every row in one of exactly two halves, such as 0 and 1")
    return members(labels)


# The splitters. Each marks the rows of one half of a cluster.


def two_means(cluster: Data, rng: Generator) -> Bools:
    """The two clusters that k-means finds."""
    return best_run(as_euclidean_points(cluster), 2, rng).labels == 1


def principal_component(cluster: Data, rng: Generator) -> Bools:
    """Cut through the mean, across the direction of greatest variance.

    Points on the cut go with the first row that is off it.
    """
    X = deviations(as_euclidean_points(cluster).coordinates)
    along = X @ np.linalg.svd(X, full_matrices=False).Vh[0]
    is_off_the_cut = np.abs(along) > RELATIVE_ERROR * np.abs(along).max() + cluster.tolerance
    sides = np.sign(along) * is_off_the_cut
    return sides * sides[np.argmax(sides != 0)] < 0


def farthest_pair(cluster: Data, rng: Generator) -> Bools:
    """Each row joins the nearer of the two rows that lie farthest apart; in a tie, the first."""
    everyone = np.arange(len(cluster))
    to_farthest = longest_distances(cluster)
    to_a = cluster.between([first_largest(to_farthest, cluster.tolerance)], everyone)[0]
    to_b = cluster.between([first_largest(to_a, cluster.tolerance)], everyone)[0]
    return with_tolerance(to_b, cluster.tolerance) < to_a


def at_random(cluster: Data, rng: Generator) -> Bools:
    """Any of the 2ⁿ⁻¹ - 1 splits, each as likely as the next."""
    while True:
        half = rng.random(len(cluster)) < 0.5
        if half.any() and not half.all():
            return half


def exhaustive(cluster: Data, rng: Generator) -> Bools:
    """Try all 2ⁿ⁻¹ - 1 splits, and take the one that leaves the least SSE."""
    n = len(cluster)
    if n > MAX_EXHAUSTIVE:
        raise ValueError(
            f"exhaustive splitting takes at most {MAX_EXHAUSTIVE} points: "
            f"{n:,} points split in 2^{n - 1} - 1 ways"
        )
    X = deviations(as_euclidean_points(cluster).coordinates)
    # One line for each split: the bits of an even number, so that row 0 is never marked.
    marks = (np.arange(2, 2**n, 2)[:, None] >> np.arange(n)) & 1
    sizes = marks.sum(axis=1)
    squared_sums = (marks @ (X @ X.T) * marks).sum(axis=1).clip(min=0)
    sse_removed = squared_sums * n / (sizes * (n - sizes))
    return marks[first_largest(np.sqrt(sse_removed), cluster.tolerance)] == 1


SPLITTERS: dict[str, Callable[[Data, Generator], Bools]] = {
    "2-means": two_means,
    "principal-component": principal_component,
    "farthest-pair": farthest_pair,
    "random": at_random,
    "exhaustive": exhaustive,
}
