"""Exercise: each point's silhouette."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.inputs import distinct_distances
from grader.assignments.common.shrinking import without_row_and_column
from grader.assignments.dendrogram import wrong_silhouettes
from grader.judge.exercise import Args, Behaviour, CodeExercise
from grader.judge.sketch import MAX_MAGNITUDE, Sketch
from grader.judge.values import TOLERANCE, as_numbers, shown


def silhouettes(D: np.ndarray, labels: np.ndarray) -> list[float]:
    """The silhouette of each point, from the distances D and one label for each point."""
    # BEGIN SOLUTION
    scores = []
    for row, own in zip(D, labels, strict=True):
        mates = np.count_nonzero(labels == own) - 1
        a = row[labels == own].sum() / mates if mates else 0.0
        b = min(row[labels == other].mean() for other in set(labels) - {own})
        scores.append((b - a) / max(a, b) if mates and a != b else 0.0)
    return scores
    # END SOLUTION


def clustered(rng: np.random.Generator, n: int, k: int) -> Args:
    """k clusters, numbered from 0, of two points or more."""
    labels = np.r_[np.arange(2 * k) // 2, rng.integers(k, size=n - 2 * k)]
    return distinct_distances(rng, n), rng.permutation(labels)


def any_numbers(rng: np.random.Generator, n: int) -> Args:
    D, labels = clustered(rng, n, n // 3)
    return D, rng.choice(np.arange(1, 40), n, replace=False)[labels]


def with_lone_points(rng: np.random.Generator, n: int) -> Args:
    lone = {2: 2, 3: 1}.get(n, 1 + n % 2)
    labels = np.r_[np.arange(lone), lone + np.arange(n - lone) % (1 + (n > 6))]
    return distinct_distances(rng, n), rng.permutation(labels)


def with_duplicates(rng: np.random.Generator, n: int) -> Args:
    """Two points of one cluster coincide. For odd n, two whole clusters lie in one place."""
    x = rng.choice(40, n, replace=False) / 2
    x[: 4 if n % 2 else 2] = x[0]
    labels = np.r_[0, 0, 1, 1, [2] * (n - 4)] if n % 2 else np.arange(n) // 3 % 2
    order = rng.permutation(n)
    return np.abs(x[order, None] - x[order]), labels[order]


def on_a_line(places: list[float], labels: list[int]) -> Args:
    return np.abs(np.subtract.outer(places, places), dtype=float), np.array(labels)


def small(rng: np.random.Generator) -> Args:
    """Two to seven points in a few places. One time in four, the labels have gaps."""
    n = rng.integers(2, 8)
    labels = np.unique(np.r_[0, 1, rng.integers(4, size=n - 2)], return_inverse=True)[1]
    labels = labels * 2 + 1 if rng.random() < 0.25 else labels
    return on_a_line(rng.integers(5, size=n).tolist(), rng.permutation(labels).tolist())


def a_and_b(D: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each point: a (0 if it is alone), b, and the size of its cluster."""
    member = labels[:, None] == np.unique(labels)
    sums, sizes = D @ member, member.sum(axis=0)
    own = member @ sizes
    return sums[member] / (own - 1).clip(min=1), np.where(member, np.inf, sums / sizes).min(1), own


def score(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (b - a) / np.where(a == b, 1, np.maximum(a, b))


def fault(value: Any, D: np.ndarray, labels: np.ndarray) -> str | None:
    found = as_numbers(value, labels.shape)
    if found is None:
        return f"The result should be {len(D)} numbers, one for each point."
    a, b, sizes = a_and_b(D, labels)
    right = score(a, b) * (sizes > 1)
    for i in np.flatnonzero(~(np.abs(found - right) <= TOLERANCE)):
        why = f"has a = {a[i]:.6g} and b = {b[i]:.6g}" if sizes[i] > 1 else "is alone"
        return f"Point {i} {why}, so its silhouette is {right[i] + 0:.8g}, not {shown(found[i])}."
    return None


def picture(value: Any, D: np.ndarray, labels: np.ndarray) -> Sketch | None:
    """A stalk for each point, marked by its cluster."""
    found = as_numbers(value, labels.shape)
    if found is None or not (np.abs(found) < MAX_MAGNITUDE).all():
        return None
    groups, reach = np.unique(labels, return_inverse=True)[1], 1.2 * np.abs(found).max(initial=1)
    return {
        "lines": [[[i, 0], [i, s]] for i, s in enumerate(found)],
        "dots": [[i, s, f"{s:.2g}", int(groups[i])] for i, s in enumerate(found)],
        "axes": {
            "xticks": list(range(len(D))),
            "xlabel": "point",
            "ylabel": "silhouette",
            "ylim": [-reach, reach],
        },
        "grid": True,
        "alt": f"The points' silhouettes: {shown(found.round(2))}.",
    }


def smaller(D: np.ndarray, labels: np.ndarray) -> Iterator[Args]:
    """Without a cluster, or a point. No point is left newly alone: that is another behaviour."""
    names, sizes = np.unique(labels, return_counts=True)
    for name in names if len(names) > 2 else []:
        stay = labels != name
        yield D[stay][:, stay], labels[stay] - (labels[stay] > name)
    for point in np.flatnonzero(np.isin(labels, names[sizes > 2])).tolist():
        yield without_row_and_column(D, point), np.delete(labels, point)


EXERCISE = CodeExercise(
    solution=silhouettes,
    task="""\
`D` is an (n, n) array of the distances between n points; two different points may be at distance
0. `labels` is an array of n whole numbers, which name two or more clusters. They can be any
numbers from 0 up, with gaps, and no point is noise.

Return n numbers: each point's silhouette (b − a) / max(a, b), with a and b as in the book. A point
that is alone in its cluster gets 0, and so does one for which a and b are both 0.""",
    tests="""\
places = np.array([0.0, 2.0, 7.0, 11.0, 12.0, 22.0])
assert np.allclose(
    silhouettes(np.abs(places[:, None] - places), np.array([0, 0, 1, 1, 1, 2])),
    [0.8, 0.75, 0.25, 0.75, 0.7, 0],
)
assert np.allclose(
    silhouettes(
        np.array([[0.0, 4, 1, 6], [4, 0, 3, 2], [1, 3, 0, 5], [6, 2, 5, 0]]), np.array([7, 3, 7, 3])
    ),
    [4 / 5, 3 / 7, 3 / 4, 7 / 11],
), "On other points, with the labels 3 and 7, the results must be in the order of the points"\
""",
    section=sections.SILHOUETTE,
    behaviours=(
        Behaviour(
            "two clusters",
            1,
            lambda rng, n: clustered(rng, n, 2),
            (4, 5, 7, 9),
            {
                "a point in the wrong cluster": on_a_line([9, 0, 8, 1, 12], [1, 0, 0, 0, 1]),
                "distances far below 1": on_a_line([0.5, 0, 0.125, 0.4375], [1, 0, 0, 1]),
            },
        ),
        Behaviour(
            "more clusters",
            1,
            lambda rng, n: clustered(rng, n, 3 + n // 10),
            (6, 9, 14),
            {
                "the nearest outsider is not in the nearest cluster": on_a_line(
                    [1, 30, 0, -5, 3, -6, 9], [1, 2, 1, 0, 2, 0, 1]
                ),
            },
        ),
        Behaviour(
            "labels with gaps",
            1,
            any_numbers,
            (6, 9, 12),
            {
                "labels from 1": on_a_line([9, 0, 7, 1, 20, 24], [1, 2, 1, 2, 3, 3]),
                "low labels, none of them below k": on_a_line([9, 0, 7, 1], [5, 3, 5, 3]),
                "labels above 256": on_a_line([9, 0, 7, 1, 3], [259, 257, 259, 257, 257]),
            },
        ),
        Behaviour(
            "points alone in their clusters",
            1,
            with_lone_points,
            (2, 3, 5, 8, 9),
            {
                "the nearest cluster is a lone point": on_a_line(
                    [20, 3, 0, 24, 1], [2, 1, 0, 2, 0]
                ),
            },
        ),
        Behaviour(
            "points at distance 0",
            1,
            with_duplicates,
            (6, 7, 8, 9),
            {
                "a is 0": on_a_line([2, 7, 2, 9], [0, 1, 0, 1]),
                "a and b are 0": on_a_line([2, 2, 2, 2, 5, 9], [0, 1, 0, 1, 2, 2]),
                "b is 0": on_a_line([2, 2, 2, 7], [0, 1, 1, 0]),
                "a twin in each cluster": on_a_line([2, 2, 2, 5, 9], [0, 0, 1, 0, 1]),
            },
        ),
    ),
    small=small,
    fault=fault,
    picture=picture,
    smaller=smaller,
    mistakes=wrong_silhouettes.likely_sets(),
)
