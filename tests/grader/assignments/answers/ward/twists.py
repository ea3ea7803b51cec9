"""Synthetic answers to each rule of the twist."""

import numpy as np

from tests.grader.assignments.answers.tools import Answers, edits
from tests.grader.assignments.answers.ward.lance_williams import (
    HALF_FOR_ROOT,
    PLAIN_BETWEEN,
    TABLE,
    any_rows,
    swapped,
    tabled,
)


def flexible_beta(x, y, z, a, b, k):
    return 1.25 * (a * x + b * y) / (a + b) - z / 4


def leaning(x, y, z, a, b, k):
    return (a * x + b * y) / (a + b) + k / (2 * (a + b + k)) * abs(x - y)


def onlooker(x, y, z, a, b, k):
    beta = -k / (a + b + k)
    return np.sqrt((1 - beta) / 2 * (x**2 + y**2) + beta * z**2)


def cubic(x, y, z, a, b, k):
    return (((a + k) * x**3 + (b + k) * y**3 - k * z**3) / (a + b + k)) ** (1 / 3)


def heavyweight(x, y, z, a, b, k):
    alpha = a * a / (a * a + b * b)
    return np.sqrt(alpha * x**2 + (1 - alpha) * y**2 + z**2 / (a + b))


RULES = {
    "flexible-beta": (1, lambda a, b, k: (1.25 * a / (a + b), 1.25 * b / (a + b), -0.25, 0)),
    "leaning": (1, lambda a, b, k: (a / (a + b), b / (a + b), 0, k / (a + b + k) / 2)),
    "onlooker": (2, lambda a, b, k: np.array([a + b + 2 * k] * 2 + [-2 * k, 0]) / 2 / (a + b + k)),
    "cubic": (3, TABLE["ward"]),
    "heavyweight": (2, lambda a, b, k: (*np.square([a, b]) / (a * a + b * b), 1 / (a + b), 0)),
}


def with_power(power, coefficients):
    return tabled(coefficients, lambda x: x**power, lambda x: x ** (1 / power))


def by_matrix(power, coefficients):
    def update(row_a, row_b, between, size_a, size_b, sizes):
        weights = np.float32([coefficients(size_a, size_b, k) for k in sizes])
        terms = np.c_[row_a, row_b, np.full(len(sizes), between)] ** power
        terms = np.c_[terms, np.ptp(terms[:, :2], axis=1)]
        return tuple(np.einsum("ij,ij->i", weights, terms) ** (1 / power))

    return update


FIRST_SIZE = "wrong-size-of-k", "k):\n", "k):\n    k = k[0]\n"
NO_ROOT = "root-left-out", "np.sqrt", ""
EDITED = {
    "flexible-beta": edits(
        flexible_beta,
        ("wrong-alphas", "1.25", "0.75"),
        ("wrong-beta-term", "- z", "+ z"),
        (
            "wrong-power",
            "return ",
            "x, y, z = x**2, y**2, z**2\n    return np.sqrt(",
            "/ 4",
            "/ 4)",
        ),
    ),
    "leaning": edits(
        leaning,
        FIRST_SIZE,
        ("wrong-alphas", "(a * x + b * y) / (a + b)", "(x + y) / 2"),
        ("wrong-gamma-term", "abs", ""),
        ("wrong-power", "return ", "x, y = x**2, y**2\n    return np.sqrt(", "- y)", "- y))"),
    ),
    "onlooker": edits(
        onlooker,
        FIRST_SIZE,
        NO_ROOT,
        PLAIN_BETWEEN,
        HALF_FOR_ROOT,
        ("wrong-alphas", "(1 - beta)", "1"),
        ("wrong-beta-term", "-k", "k"),
    ),
    "cubic": edits(
        cubic,
        FIRST_SIZE,
        ("cube-root-left-out", "** (1 / 3)", ""),
        ("power-on-the-wrong-terms", "z**3", "z"),
        ("wrong-power", "(1 / 3)", "1 / 3"),
        ("wrong-alphas", "(a + k)", "a", "(b + k)", "b"),
        ("wrong-beta-term", "- k", "+ k"),
        ("wrong-denominator", "(a + b + k)", "(a + b)"),
    ),
    "heavyweight": edits(
        heavyweight,
        NO_ROOT,
        PLAIN_BETWEEN,
        HALF_FOR_ROOT,
        ("wrong-alphas", "(a * a + b * b)", "(a + b) ** 2"),
        ("wrong-beta-term", "+ z", "- z"),
    ),
}


def answers(rule, power, coefficients):
    for_lone_points = with_power(power, lambda a, b, k: coefficients(1, 1, 1))
    wrong = [*EDITED[rule], (for_lone_points, "coefficients-without-sizes")]
    if power > 1:
        wrong.append((with_power(1, coefficients), "power-left-out"))
    if rule != "onlooker":  # whose two alphas are equal
        wrong.append((with_power(power, swapped(coefficients)), "alphas-swapped"))
    right = [with_power(power, coefficients), by_matrix(power, coefficients)]
    return Answers(right, wrong, any_rows)


ANSWERS = {rule: answers(rule, *parts) for rule, parts in RULES.items()}
