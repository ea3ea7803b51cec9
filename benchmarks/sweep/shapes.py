"""Random points of shapes that the library's fast paths were not written for."""

from collections.abc import Callable

import numpy as np

from benchmarks.speed.inputs import blobs

Shape = Callable[[int, int, np.random.Generator], np.ndarray]


def uneven(n: int, d: int, rng: np.random.Generator) -> np.ndarray:
    """Twelve slanting clusters with heavy tails, of very different sizes and spreads."""
    cluster = rng.choice(12, n, p=rng.dirichlet(np.ones(12)))
    points = rng.standard_t(4, (n, d))
    for number in range(12):
        stretch = rng.normal(size=(d, d)) * rng.lognormal(-1, 0.7) / np.sqrt(d)
        points[cluster == number] = points[cluster == number] @ stretch + rng.normal(0, 3, d)
    return points


def track(n: int, d: int, rng: np.random.Generator) -> np.ndarray:
    """A random walk in its own order, as a GPS receiver records one: rounded, and far from 0."""
    return np.round(5000 + np.cumsum(rng.normal(size=(n, d)), axis=0), 1)


UNTUNED: dict[str, Shape] = {"uneven": uneven, "track": track}
SHAPES: dict[str, Shape] = {**UNTUNED, "blobs": lambda n, d, _: blobs(n, d)}
