"""Random points in the plane whose true clusters are known. One seed, one sample."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.core.checks import check_count, check_length, finite_numbers, seeded
from lecture_lib.core.labels import NOISE


class Sample(NamedTuple):
    """An (n, 2) array of points, and the cluster that each was drawn from, -1 for noise."""

    points: Floats
    labels: Ints


def blobs(
    n: int = 150, *, centres: Any = ((0, 0), (8, 0), (4, 7)), spread: float = 1.0, seed: int = 0
) -> Sample:
    """Round clusters of equal size, with standard deviation `spread` along each axis.

    >>> blobs(6).labels.tolist()
    [0, 0, 1, 1, 2, 2]
    """
    centres = finite_numbers(centres, "centres")
    if centres.shape[1:] != (2,) or len(centres) == 0:
        raise ValueError("centres must be a list of (x, y) pairs")
    sizes = _equal_sizes(n, len(centres))
    groups = [np.tile(centre, (size, 1)) for centre, size in zip(centres, sizes, strict=True)]
    return _scattered(labelled(groups), spread, seed)


def crescents(n: int = 200, *, spread: float = 0.05, seed: int = 0) -> Sample:
    """Two interlocking half circles of radius 1. A larger `spread` makes them touch.

    >>> crescents(4).labels.tolist()
    [0, 0, 1, 1]
    """
    upper, lower = (_arc(size, np.pi) for size in _equal_sizes(n, 2))
    return _scattered(labelled([upper, (1, 0.5) - lower]), spread, seed)


def rings(n: int = 200, *, spread: float = 0.05, seed: int = 0) -> Sample:
    """A circle of radius 1 inside a circle of radius 2.

    >>> np.hypot(*rings(4, spread=0).points.T).round(6).tolist()
    [1.0, 1.0, 2.0, 2.0]
    """
    inner, outer = (_arc(size, 2 * np.pi) for size in _equal_sizes(n, 2))
    return _scattered(labelled([inner, 2 * outer]), spread, seed)


def bridge(n: int = 100, *, stones: int = 12, spread: float = 0.7, seed: int = 0) -> Sample:
    """Two blobs of n points in all, then `stones` evenly spaced noise points between them.

    >>> bridge(4, stones=2).labels.tolist()
    [0, 0, 1, 1, -1, -1]
    """
    check_count("stones", stones, 0)
    banks = blobs(n, centres=[(0, 0), (7, 0)], spread=spread, seed=seed)
    crossing = np.linspace((1, 0), (6, 0), stones + 2)[1:-1]
    return with_noise(banks, crossing)


def labelled(groups: Sequence[Floats]) -> Sample:
    """The groups' points, one group after another, labelled 0, 1, 2 and so on."""
    sizes = [len(group) for group in groups]
    return Sample(np.vstack(groups), np.repeat(np.arange(len(groups)), sizes))


def with_noise(sample: Sample, noise: Floats) -> Sample:
    """The sample, followed by some points that belong to no cluster."""
    labels = np.r_[sample.labels, np.full(len(noise), NOISE)]
    return Sample(np.vstack([sample.points, noise]), labels)


def _equal_sizes(n: int, groups: int) -> list[int]:
    check_count("n", n, groups)
    return [n // groups + (group < n % groups) for group in range(groups)]


def _arc(n: int, angle: float) -> Floats:
    """n points evenly spaced along an arc of the unit circle."""
    angles = (np.arange(n) + 0.5) * angle / n
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _scattered(sample: Sample, spread: float, seed: int) -> Sample:
    check_length("spread", spread)
    return Sample(seeded(seed).normal(sample.points, spread), sample.labels)
