"""Sample and assign: cluster a few of the rows, and let the rest follow them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lecture_lib.core.arrays import Ints
from lecture_lib.core.checks import check_count, check_method, seeded
from lecture_lib.core.labels import as_labels, renumbered
from lecture_lib.core.points import as_data
from lecture_lib.large.blockwise import nearest_among


class Assigned(NamedTuple):
    """One label per row, numbered by first appearance, and the sampled rows."""

    labels: Ints
    sample: Ints


def sample_and_assign(
    data: Any,
    method: Callable[[Any], Any],
    size: int,
    *,
    seed: int = 0,
    metric: str = "euclidean",
) -> Assigned:
    """Approximate: cluster `size` random rows, and label the rest as their nearest is.

    `method` is a function from `Points` or `Distances` to labels. The sample may miss a
    small cluster or a thin bridge, and it is less dense than the data, so DBSCAN needs
    other settings on it. A row that is nearest to sampled noise is noise.

    >>> from lecture_lib import agglomerate
    >>> line = [0, 1, 2, 3, 50, 51, 52, 53]
    >>> sample_and_assign(line, lambda s: agglomerate(s, "ward").cut(k=2), 5).labels
    array([0, 0, 0, 0, 1, 1, 1, 1])
    """
    data = as_data(data, metric)
    check_method(method)
    check_count("size", size, 1, len(data))
    sample = np.sort(seeded(seed).choice(len(data), size, replace=False))
    labels = np.empty(len(data), dtype=int)
    labels[sample] = as_labels(method(data.take(sample)), size, "the result of method")
    rest = np.delete(np.arange(len(data)), sample)
    labels[rest] = labels[nearest_among(data, rest, sample)[1]]
    return Assigned(renumbered(labels.tolist()), sample)
