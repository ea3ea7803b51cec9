"""Random points and rows that real clusters could have, and pictures of points."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from grader.judge.exercise import Args
from grader.judge.sketch import Sketch


def scattered(rng: np.random.Generator, n: int, columns: int) -> np.ndarray:
    """n different points with coordinates in halves, whose columns have different means."""
    first = rng.choice(np.arange(-30, 31), n, replace=False)
    return np.c_[first, rng.integers(-9, 40, size=(n, columns - 1))] / 2


def is_triangle(to_a: Any, to_b: Any, between: Any, size_a: int, size_b: int, size_k: Any) -> Any:
    """Could the centroids of three clusters of these sizes give these Ward heights?"""
    pairs = [(to_a, size_a, size_k), (to_b, size_b, size_k), (between, size_a, size_b)]
    p, q, r = (height * np.sqrt((m + n) / (2 * m * n)) for height, m, n in pairs)
    return (abs(p - q) < r) & (r < p + q)


def rows_of(rng: np.random.Generator, count: int, size_a: int, size_b: int, ward: bool) -> Args:
    """The arguments of an update with `count` other clusters, all farther off than a is from b."""
    between = rng.integers(6, 20) / 2
    row_a, row_b = between + rng.integers(1, 40, size=(2, 2000)) / 2
    sizes = rng.integers(1, 7, size=2000)
    weights = (size_a, size_b, sizes) if ward else (1, 1, 1)
    real = np.flatnonzero(is_triangle(row_a, row_b, between, *weights))[:count]
    return row_a[real], row_b[real], float(between), size_a, size_b, sizes[real]


def small_rows(rng: np.random.Generator, ward: bool) -> Args:
    """The arguments of an update in small whole numbers, which are often equal."""
    between, size_a, size_b, count = rng.integers(1, 4, size=4).tolist()
    rows = between + rng.integers(3, size=(2, count))
    sizes = rng.integers(1, 4, size=count)
    weights = (size_a, size_b, sizes) if ward else (1, 1, 1)
    row_a, row_b = np.where(is_triangle(rows[0], rows[1], between, *weights), rows, between)
    return row_a.astype(float), row_b.astype(float), float(between), size_a, size_b, sizes


def hard_rows(size_a: int, size_b: int) -> dict[str, Args]:
    """Constructed arguments of an update, by what makes them hard. They suit every method."""

    def case(row_a: list[float], row_b: list[float], between: float, sizes: list[int]) -> Args:
        rows = np.array([row_a, row_b], dtype=float)
        return *rows, float(between), size_a, size_b, np.array(sizes)

    return {
        "all heights equal": case([4, 4], [4, 4], 4, [1, 5]),
        "all clusters in one place": case([0, 0], [0, 0], 0, [2, 1]),
        "each row is the nearer once": case([5, 6], [6, 5], 4, [3, 3]),
        "a large other cluster": case([5, 5], [5.5, 5], 4, [400, 1]),
        "heights below 1": case([0.05, 0.06], [0.06, 0.05], 0.04, [1, 2]),
    }


def fewer_rows(*args: Any) -> Iterator[Args]:
    """The arguments of an update, with one of the other clusters taken out."""
    for k in range(len(args[0])) if len(args[0]) > 1 else ():
        yield tuple(np.delete(arg, k) if isinstance(arg, np.ndarray) else arg for arg in args)


def listed(X: np.ndarray, names: str) -> str:
    """Named points as a question gives them."""
    places = (f"({point[0]}, {point[1]})" if np.ndim(point) else point for point in X.tolist())
    return ", ".join(f"{name} = {place}" for name, place in zip(names, places, strict=True))


def map_of(X: np.ndarray, names: str, groups: Sequence[int] = ()) -> Sketch:
    """Whole-numbered points on a line or in the plane, on a grid."""
    places = np.c_[X, np.zeros(len(X), dtype=int)][:, :2].tolist()
    step = 1 if X.max() <= 15 else 5
    xs, ys = (list(range(0, max(column) + step, step)) for column in zip(*places, strict=True))
    axes: dict[str, Any] = {"xticks": xs, "xlabel": "x", "aspect": "equal"}
    if X.ndim == 1:
        reach = 0.1 * (xs[-1] - xs[0])
        axes |= {"yticks": [], "ylim": [-reach / 2, reach]}
    else:
        axes |= {"yticks": ys, "ylabel": "y"}
    dots = zip(places, names, groups or [0] * len(X), strict=True)
    return {
        "dots": [[*place, name, group] for place, name, group in dots],
        "axes": axes,
        "grid": True,
        "alt": f"The points {listed(X, names)}.",
    }
