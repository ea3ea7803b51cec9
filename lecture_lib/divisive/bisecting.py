"""Bisecting k-means: split the cluster with the largest SSE until there are k."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.random import Generator

from lecture_lib.core.arrays import Ints
from lecture_lib.core.checks import check_count, seeded
from lecture_lib.core.labels import members, renumbered
from lecture_lib.core.points import Points, as_euclidean_points
from lecture_lib.core.sse import sse, within_sse
from lecture_lib.core.tables import ShownAsTable, Table
from lecture_lib.divisive.divide import Split, binary_splits, check_split
from lecture_lib.divisive.kmeans import best_run
from lecture_lib.divisive.scheme import SplitStep, top_down


@dataclass(frozen=True, repr=False, eq=False)
class Bisection(ShownAsTable):
    """One label per row, the clusters' total SSE, and the splits that made them."""

    labels: Ints
    sse: float
    steps: tuple[SplitStep, ...]

    def table(self) -> Table:
        rows = [
            [number, len(step.rows), step.height, " + ".join(str(len(p)) for p in step.parts)]
            for number, step in enumerate(self.steps, start=1)
        ]
        caption = f"Bisecting k-means with SSE {self.sse:.6g}"
        return Table(caption, ["step", "points", "their SSE", "split into"], rows)


def bisecting_kmeans(
    points: Any, k: int, *, seed: int = 0, split: Split = "2-means", parts: int = 2
) -> Bisection:
    """Exactly k clusters, made by splitting the cluster with the largest SSE again and again.

    `split` is as in `divide`. Each step makes `parts` parts, or fewer if that would overshoot k.
    For more than two, 2-means becomes k-means, and any other splitter is applied repeatedly.

    >>> bisecting_kmeans([0, 2, 10, 12, 30], k=3).labels.tolist()
    [0, 0, 1, 1, 2]
    """
    points, rng = as_euclidean_points(points), seeded(seed)
    check_count("k", k, 1, len(points))
    check_count("parts", parts, 2)
    check_split(split)
    count, steps = 1, []

    def next_parts(rows: Ints) -> list[Ints]:
        wanted = min(parts, len(rows), k - count + 1)
        labels = _split_labels(points.take(rows), wanted, split, rng)
        return [rows[part] for part in members(labels)]

    splits = top_down(points, "SSE", lambda rows: sse(points.take(rows)), next_parts)
    while count < k:
        steps.append(next(splits))
        count += len(steps[-1].parts) - 1
    labels = _labels_after(steps, len(points))
    return Bisection(labels, within_sse(points, labels), tuple(steps))


def _split_labels(cluster: Points, parts: int, split: Split, rng: Generator) -> Ints:
    if split == "2-means":
        return best_run(cluster, parts, rng).labels
    return _labels_after(islice(binary_splits(cluster, "sse", split, rng), parts - 1), len(cluster))


def _labels_after(steps: Iterable[SplitStep], n: int) -> Ints:
    lowest_row = np.zeros(n, dtype=int)
    for step in steps:
        for part in step.parts:
            lowest_row[part] = part[0]
    return renumbered(lowest_row)
