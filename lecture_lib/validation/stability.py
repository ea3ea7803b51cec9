"""Hennig's cluster-wise stability: does each cluster come back when the rows are drawn again?"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.checks import as_length, check_count, check_method, seeded
from lecture_lib.core.labels import NOISE, as_labels
from lecture_lib.core.points import Data, as_data
from lecture_lib.core.tables import ShownAsTable, Table
from lecture_lib.validation.agreement import occupied_cells

Method = Callable[[Any], Any]


@dataclass(frozen=True, repr=False, eq=False)
class Stability(ShownAsTable):
    """The `labels` of the whole data, numbered by first appearance, and how each cluster fared.

    ``jaccard[round, cluster]`` compares the cluster's drawn rows with their best match among
    that round's clusters: shared rows over rows in either. It is NaN if none was drawn.
    """

    labels: Ints
    jaccard: Floats

    @property
    def means(self) -> Floats:
        """For each cluster, its mean Jaccard similarity, from 0 to 1."""
        return np.ma.masked_invalid(self.jaccard).mean(axis=0).filled(np.nan)

    def table(self) -> Table:
        sizes = np.bincount(self.labels[self.labels != NOISE])
        rows = [[c, sizes[c], mean] for c, mean in enumerate(self.means)]
        caption = f"Stability over {len(self.jaccard)} rounds"
        return Table(caption, ["cluster", "points", "mean Jaccard"], rows)


def bootstrap_stability(
    data: Any, method: Method, *, rounds: int = 100, seed: int = 0, metric: str = "euclidean"
) -> Stability:
    """Stability when n rows are drawn with replacement.

    `method` is a function from `Points` or `Distances` to labels. A row that is drawn twice is
    used once, since copies would pass for dense spots.

    >>> from lecture_lib import agglomerate
    >>> line = [*range(10), *range(100, 110)]
    >>> bootstrap_stability(line, lambda part: agglomerate(part, "ward").cut(k=2)).means.tolist()
    [1.0, 1.0]
    """
    data, rng = as_data(data, metric), seeded(seed)
    check_count("rounds", rounds, 1)
    counts = (np.bincount(rng.integers(len(data), size=len(data))) for _ in range(rounds))
    draws = map(np.flatnonzero, counts)
    return _stability(data, method, draws)


def subset_stability(
    data: Any,
    method: Method,
    *,
    share: float = 0.5,
    rounds: int = 100,
    seed: int = 0,
    metric: str = "euclidean",
) -> Stability:
    """Stability when a share of the rows is drawn without replacement.

    `method` is a function from `Points` or `Distances` to labels.

    >>> from lecture_lib import dbscan
    >>> line = [*range(10), *range(100, 110)]
    >>> subset_stability(line, lambda part: dbscan(part, 9, 2).labels, share=0.8)
    Stability over 100 rounds
    cluster  points  mean Jaccard
          0      10             1
          1      10             1
    """
    data, rng = as_data(data, metric), seeded(seed)
    check_count("rounds", rounds, 1)
    size = round(as_length("share", share) * len(data))
    if not 0 < size < len(data):
        raise ValueError(f"share must keep some of the {len(data)} rows but not all, not {share!r}")
    draws = (np.sort(rng.choice(len(data), size, replace=False)) for _ in range(rounds))
    return _stability(data, method, draws)


def _stability(data: Data, method: Method, draws: Iterable[Ints]) -> Stability:
    check_method(method)

    def labels_of(part: Data) -> Ints:
        return as_labels(method(part), len(part), "the result of method")

    labels = labels_of(data)
    k = labels.max() + 1
    jaccard = [_best_matches(labels[rows], labels_of(data.take(rows)), k) for rows in draws]
    return Stability(labels, np.array(jaccard))


def _best_matches(old: Ints, new: Ints, k: int) -> Floats:
    """For each old cluster, its highest Jaccard similarity to a new one. Noise matches nothing."""
    old_sizes, new_sizes = (
        np.bincount(old[old != NOISE], minlength=k),
        np.bincount(new[new != NOISE]),
    )
    a, b, shared = occupied_cells(old, new)
    best = np.where(old_sizes > 0, 0.0, np.nan)
    np.maximum.at(best, a, shared / (old_sizes[a] + new_sizes[b] - shared))
    return best
