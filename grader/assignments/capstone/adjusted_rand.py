"""Exercise: how well two clusterings agree."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np

import lecture_lib as ll
from grader.assignments.capstone import mistakes
from grader.assignments.common.catalogue import Made, catalogue
from grader.judge.exercise import Args, Behaviour, CodeExercise
from grader.judge.values import matches, mismatch

WRONG_ROWS = (mistakes.NOISE_AS_CLUSTER, mistakes.NOISE_REMOVED)
WRONG_COUNTS = (
    mistakes.NO_GAPS,
    mistakes.WITH_ITSELF,
    mistakes.PAIRS_TWICE,
    mistakes.WRONG_TOTAL,
    mistakes.SHARED_LEFT_OUT,
    mistakes.NUMBERS_COMPARED,
    mistakes.WRONG_AGREEMENT,
)
WRONG_FORMULAS = (
    mistakes.NOT_ADJUSTED,
    mistakes.PLAIN_RAND,
    mistakes.BRACKETS_MISSING,
    mistakes.WRONG_BEST,
    mistakes.NEVER_NEGATIVE,
)
WITHOUT_NOISE = {
    "the same clusters under other numbers": ([0, 0, 1, 1, 2], [2, 2, 0, 0, 1]),
    "worse than chance": ([0, 0, 0, 1, 1, 1], [0, 1, 2, 0, 1, 2]),
    "large numbers that read alike when joined": ([1, 1, 11, 11, 300, 300], [11, 11, 1, 1, 1, 300]),
    "many clusters": (np.arange(40) // 3, np.arange(40) // 2),
}
WITH_NOISE = {
    "the same labels twice": ([0, 0, -1, -1, 1], [0, 0, -1, -1, 1]),
    "noise in the first only": ([-1, -1, -1, 0, 0, 1], [0, 0, 1, 1, 1, 1]),
    "noise in the second only": ([0, 0, 1, 1, 1, 1], [-1, -1, -1, 0, 0, 1]),
    "one cluster and noise": ([0, 0, 0, -1, -1], [-1, 4, 4, 4, -1]),
    "cluster numbers just above n": ([-1, -1, 6, 6, 7, 7], [8, 8, 8, -1, 7, -1]),
}


def adjusted_rand(first: np.ndarray, second: np.ndarray) -> float:
    """The adjusted Rand index of two labellings of the same rows. -1 is noise."""
    # BEGIN SOLUTION
    i, j = np.triu_indices(len(first), 1)
    in_first = (first[i] == first[j]) & (first[i] != -1)
    in_second = (second[i] == second[j]) & (second[i] != -1)
    p, q, m = in_first.sum(), in_second.sum(), (in_first & in_second).sum()
    by_luck = p * q / len(i)
    return float((m - by_luck) / ((p + q) / 2 - by_luck))
    # END SOLUTION


def pair_counts(first: np.ndarray, second: np.ndarray) -> tuple[int, int, int, int]:
    """The chapter's N, p, q and m."""
    a, b = (np.triu((x == x[:, None]) & (x != ll.NOISE), 1) for x in (first, second))
    return len(a) * (len(a) - 1) // 2, int(a.sum()), int(b.sum()), int((a & b).sum())


def is_allowed(*labellings: np.ndarray) -> bool:
    pairs, p, q, _ = pair_counts(*labellings)
    return 0 < p < pairs and 0 < q < pairs


def two_labellings(has_noise: bool, rng: np.random.Generator, n: int) -> Args:
    """They are much alike for even n, and unrelated for odd n."""
    while True:
        first, other = rng.integers(2 + n % 3, size=(2, n))
        second = np.where(rng.random(n) < (0.7, 0)[n % 2], first, other)
        both = [rng.permutation([0, 1, 2, 3, 7])[labels] for labels in (first, second)]
        for labels in both if has_noise else ():
            labels[rng.choice(n, 2 + n // 8, replace=False)] = ll.NOISE
        if is_allowed(*both):
            return tuple(both)


def small(rng: np.random.Generator) -> Args:
    while True:
        both = rng.choice([-1, 0, 0, 1, 3], size=(2, rng.integers(3, 8)))
        if is_allowed(*both):
            return tuple(both)


def behaviour(name: str, points: int, has_noise: bool, sizes: tuple[int, ...]) -> Behaviour:
    lists = WITH_NOISE if has_noise else WITHOUT_NOISE
    cases = {case: tuple(map(np.array, both)) for case, both in lists.items()}
    return Behaviour(name, points, partial(two_labellings, has_noise), sizes, cases)


def smaller(first: np.ndarray, second: np.ndarray) -> Iterator[Args]:
    tries = ((np.delete(first, row), np.delete(second, row)) for row in range(len(first)))
    return (args for args in tries if is_allowed(*args))


def fault(value: Any, first: np.ndarray, second: np.ndarray) -> str | None:
    why = mismatch(value, ll.adjusted_rand(first, second))
    counts = "Here N = {}, p = {}, q = {} and m = {}.".format(*pair_counts(first, second))
    return why and f"{counts} {why}"


def without_gaps(labels: np.ndarray) -> list[np.ndarray]:
    """The labels as a loop over range(k) sees them, where k may count the noise as a cluster."""
    counts = {len(set(labels.tolist())), len(set(labels.tolist()) - {ll.NOISE})}
    return [np.where(labels < k, labels, ll.NOISE) for k in counts]


def labellings_used(made: Made, first: np.ndarray, second: np.ndarray) -> list[Args]:
    """The labels whose pairs are counted, for each way of making these mistakes."""
    if mistakes.NO_GAPS in made:
        return [
            (a, b)
            for both in labellings_used(made - {mistakes.NO_GAPS}, first, second)
            for a, b in product(*map(without_gaps, both))
        ]
    if mistakes.NOISE_AS_CLUSTER in made:  # in both labellings, or in one
        a, b = (np.where(x == ll.NOISE, 10**6, x) for x in (first, second))
        return [(a, b), (a, second), (first, b)]
    if mistakes.NOISE_REMOVED in made:
        a, b = first != ll.NOISE, second != ll.NOISE
        return [(first[kept], second[kept]) for kept in (a & b, a | b, a, b)]
    return [(first, second)]


def wrong_counts(made: Made, first: np.ndarray, second: np.ndarray) -> list[tuple[float, ...]]:
    """N, p, q and m, for each way of making these mistakes."""
    n, (pairs, p, q, m) = len(first), pair_counts(first, second)
    if mistakes.WITH_ITSELF in made:  # in a triangle of the table of pairs, or in all of it
        a, b = first != ll.NOISE, second != ll.NOISE
        own = np.array([a.sum(), b.sum(), (a & b).sum()])
        triangle, whole = own + (p, q, m), own + (2 * p, 2 * q, 2 * m)
        with_total = [(pairs, triangle), (pairs + n, triangle), (n * n, whole), (pairs, whole / 2)]
        return [(total, *counts) for total, counts in [*with_total, (pairs, whole)]]
    if mistakes.PAIRS_TWICE in made:
        return [(pairs, 2 * p, 2 * q, 2 * m)]
    if mistakes.WRONG_TOTAL in made:
        return [(total, p, q, m) for total in (n, 2 * pairs, pairs + n, n * n, n * n / 2)]
    if mistakes.SHARED_LEFT_OUT in made:
        return [(pairs, p - m, q - m, m), (pairs, p, q - m, m)]
    if mistakes.NUMBERS_COMPARED in made:
        return [(pairs, p, q, pair_counts(np.where(first == second, first, ll.NOISE), second)[3])]
    if mistakes.WRONG_AGREEMENT in made:  # together in either, or treated alike by both
        return [(pairs, p, q, p + q - m), (pairs, p, q, pairs - p - q + 2 * m)]
    return [(pairs, p, q, m)]


def wrong_indices(made: Made, pairs: float, p: float, q: float, m: float) -> list[float]:
    """The index from these counts, for each way of making these mistakes."""
    by_luck, bests = p * q / pairs, [(p + q) / 2]
    if mistakes.PLAIN_RAND in made:
        return [1 - (p + q - 2 * m) / pairs]
    if mistakes.NOT_ADJUSTED in made:  # on both sides of the fraction, or on one
        return [m / bests[0], (m - by_luck) / bests[0], m / (bests[0] - by_luck)]
    if mistakes.BRACKETS_MISSING in made:
        best = bests[0]
        return [
            m - by_luck / (best - by_luck),
            (m - by_luck) / best - by_luck,
            m - by_luck / best - by_luck,
        ]
    if mistakes.WRONG_BEST in made:
        bests = [
            p + q,
            p + q / 2,
            max(p, q),
            min(p, q),
            np.sqrt(p * q),
            pairs,
            (p + q + by_luck) / 2,
        ]
    indices = [(m - by_luck) / (best - by_luck) for best in bests]
    return [max(indices[0], 0), abs(indices[0])] if mistakes.NEVER_NEGATIVE in made else indices


def could_give(made: Made, value: Any, first: np.ndarray, second: np.ndarray) -> bool:
    """Where the mistakes lead to a division by 0, code may stop or give a fixed value."""
    is_stuck = value in (None, 0, 1) or (isinstance(value, float) and not np.isfinite(value))
    has_gaps = any(x.max() >= len(set(x.tolist()) - {ll.NOISE}) for x in (first, second))
    if value is None and mistakes.NO_GAPS in made and has_gaps:
        return True
    with np.errstate(all="ignore"):
        return any(
            matches(value, index) if np.isfinite(index) else is_stuck
            for both in labellings_used(made, first, second)
            for counts in wrong_counts(made, *both)
            for index in wrong_indices(made, *np.array(counts, dtype=float))
        )


EXERCISE = CodeExercise(
    solution=adjusted_rand,
    task="""\
`first` and `second` are arrays of whole numbers, of one length n: two labellings of the same rows.
Cluster numbers are 0 or more, and may have gaps. **A row labelled −1 is noise: it stays among the
n rows, but shares a cluster with no other row.**

Of the N = n(n − 1)/2 pairs of rows, p share a cluster in `first`, q share one in `second`, and m
share one in both. Return one number:

$$\\frac{m - pq/N}{(p + q)/2 - pq/N}.$$

You may assume that p and q are above 0 and below N.""",
    tests="""\
assert np.isclose(adjusted_rand(np.array([0, 0, 1, 1]), np.array([5, 5, 2, 2])), 1), (
    "these are the same clusters under other numbers"
)
assert np.isclose(adjusted_rand(np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])), -0.5), (
    "here N = 6, p = 2, q = 2 and m = 0"
)
assert np.isclose(adjusted_rand(np.array([0, 0, 1, 1]), np.array([0, 0, -1, -1])), 4 / 7), (
    "two noise rows share no cluster, so N = 6, p = 2, q = 1 and m = 1"
)""",
    section=mistakes.KNOWN_LABELS,
    behaviours=(
        behaviour("labels without noise", 2, False, (4, 5, 6, 8, 13, 20)),
        behaviour("labels with noise", 1, True, (6, 7, 8, 10, 13, 20)),
    ),
    fault=fault,
    smaller=smaller,
    small=small,
    mistakes=catalogue(could_give, WRONG_ROWS, WRONG_COUNTS, WRONG_FORMULAS),
)
