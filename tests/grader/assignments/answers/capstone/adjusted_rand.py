"""Synthetic answers to `adjusted_rand`."""

import math
from collections import Counter
from functools import partial

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score, rand_score

from tests.grader.assignments.answers.tools import Answers


def alone(labels):
    return np.where(labels == -1, 100 + np.arange(len(labels)), labels)


def sharing(*labellings):
    sizes = Counter(zip(*map(alone, labellings), strict=True))
    return sum(math.comb(size, 2) for size in sizes.values())


def rand_by_table(first, second):
    p, q, m, pairs = sharing(first), sharing(second), sharing(first, second), sharing(0 * first)
    return 2 * (m * pairs - p * q) / ((p + q) * pairs - 2 * p * q)


def rand_with(change, best=lambda p, q: (p + q) / 2):
    """The index from `change(n, N, p, q, m)`, which gives other counts."""

    def index(first, second):
        counts = sharing(0 * first), sharing(first), sharing(second), sharing(first, second)
        pairs, p, q, m = change(len(first), *counts)
        return (m - p * q / pairs) / (best(p, q) - p * q / pairs)

    return index


def rand_by_loops(first, second, start=1, by_number=False):
    pairs = [(i, j) for i in range(len(first)) for j in range(i + start, len(first))]
    p, q = ({(i, j) for i, j in pairs if y[i] == y[j] != -1} for y in (first, second))
    m = sum(first[i] == second[i] or not by_number for i, _ in p & q)
    by_luck = len(p) * len(q) / len(pairs)
    return (m - by_luck) / ((len(p) + len(q)) / 2 - by_luck)


def rand_without_brackets(first, second):
    p, q, pairs = sharing(first), sharing(second), sharing(0 * first)
    return sharing(first, second) - p * q / pairs / ((p + q) / 2 - p * q / pairs)


def below_their_count(labels):
    return np.where(labels < len(set(labels) - {-1}), labels, -1)


def rand_by_four_counts(first, second):
    a, b = (pdist(alone(labels)[:, None]) == 0 for labels in (first, second))
    both, neither, one, other = (int(np.sum(x)) for x in (a & b, ~a & ~b, a & ~b, ~a & b))
    spread = (both + one) * (one + neither) + (both + other) * (other + neither)
    return np.float32(2 * (both * neither - one * other) / spread)


def any_labellings(rng):
    while True:
        both = rng.integers(-1, rng.integers(2, 6), size=(2, rng.integers(3, 25)))
        if all(0 < sharing(labels) < sharing(0 * labels) for labels in both):
            return tuple(both)


ANSWERS = Answers(
    right=[rand_by_table, rand_by_four_counts],
    wrong=[
        (adjusted_rand_score, "noise-as-cluster"),
        (lambda a, b: rand_score(alone(a), alone(b)), "plain-rand"),
        (rand_score, ("noise-as-cluster", "plain-rand")),
        (lambda a, b: 2 * sharing(a, b) / (sharing(a) + sharing(b)), "chance-not-subtracted"),
        (lambda a, b: rand_by_table(a[(kept := np.minimum(a, b) >= 0)], b[kept]), "noise-removed"),
        (lambda *both: rand_by_table(*map(below_their_count, both)), "labels-without-gaps"),
        (partial(rand_by_loops, start=0), "paired-with-itself"),
        (partial(rand_by_loops, by_number=True), "cluster-numbers-compared"),
        (rand_with(lambda n, N, p, q, m: (N, 2 * p, 2 * q, 2 * m)), "pairs-counted-twice"),
        (rand_with(lambda n, N, p, q, m: (n * (n - 1), p, q, m)), "wrong-number-of-pairs"),
        (rand_with(lambda n, N, p, q, m: (N, p - m, q - m, m)), "shared-pairs-left-out"),
        (rand_with(lambda n, *counts: counts, lambda p, q: p + q / 2), "wrong-best-score"),
        (rand_with(lambda n, N, p, q, m: (N, p, q, p + q - m)), "wrong-pairs-in-m"),
        (rand_without_brackets, "brackets-missing"),
        (lambda a, b: max(0, rand_by_table(a, b)), "never-negative"),
        (lambda a, b: np.mean(a == b), None),
    ],
    any_input=any_labellings,
)
