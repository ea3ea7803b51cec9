"""The Lance-Williams update as it is with slips made, for any coefficients and any power."""

import numpy as np

from grader.assignments.common.catalogue import Made
from grader.assignments.ward import mistakes
from grader.assignments.ward.working import Coefficients
from grader.judge.marks import Mistake

ALPHA_SLIPS = ["halves", "shares", "shares of all three", "alphas without brackets"]
BETA_SLIPS = ["no beta", "beta flipped", "beta times m", "beta doubled", "beta of a quarter"]
GAMMA_SLIPS = [
    "no gamma",
    "gamma flipped",
    "no abs",
    "no abs, b first",
    "gamma doubled",
    "gamma without brackets",
    "only m doubled",
]
DENOMINATOR_SLIPS = ["divided by m", "not divided", "only beta divided"]
OTHER_SIZE_SLIPS = ["k is 1", "k is the first", "k is the total", "k is the count"]
PART_POWER_SLIPS = ["between left plain", "rows left plain", "coefficients raised too"]
POWER_SLIPS: dict[int, dict[Mistake, list[str]]] = {
    1: {mistakes.WRONG_POWER: ["squares"]},
    2: {
        mistakes.POWER_IGNORED: ["no power", "root but no power"],
        mistakes.ROOT_LEFT_OUT: ["no root"],
        mistakes.POWER_IN_PART: PART_POWER_SLIPS,
        mistakes.WRONG_POWER: ["divided for a root"],
    },
    3: {
        mistakes.POWER_IGNORED: ["no power", "root but no power"],
        mistakes.CUBES_LEFT: ["no root"],
        mistakes.POWER_IN_PART: PART_POWER_SLIPS,
        mistakes.WRONG_POWER: ["divided for a root", "squares", "square root", "0.33", "0.333"],
    },
}


def wrong_update(
    coefficients: Coefficients,
    power: int,
    slips: Made,
    row_a: np.ndarray,
    row_b: np.ndarray,
    between: float,
    size_a: int,
    size_b: int,
    sizes: np.ndarray,
) -> np.ndarray:
    """The new row, by the formula on that power of the heights. A negative's root is NaN."""
    alpha_a, alpha_b, beta, gamma = wrong_coefficients(coefficients, slips, size_a, size_b, sizes)
    if "squares" in slips:
        power = 2
    if "no power" in slips:
        power = 1
    if "coefficients raised too" in slips:
        alpha_a, alpha_b, beta = alpha_a**power, alpha_b**power, np.sign(beta) * abs(beta) ** power
    if not slips & {"root but no power", "rows left plain"}:
        row_a, row_b = row_a**power, row_b**power
    if not slips & {"root but no power", "between left plain"}:
        between = between**power

    gap = np.abs(row_a - row_b)
    if "no abs" in slips:
        gap = row_a - row_b
    if "no abs, b first" in slips:
        gap = row_b - row_a
    total = alpha_a * row_a + alpha_b * row_b + beta * between + gamma * gap

    if "no root" in slips:
        return total
    if "divided for a root" in slips:
        return total / power
    exponents = {"square root": 0.5, "0.33": 0.33, "0.333": 0.333}
    return total ** next((exponents[slip] for slip in exponents if slip in slips), 1 / power)


def wrong_coefficients(
    coefficients: Coefficients, slips: Made, a: int, b: int, sizes: np.ndarray
) -> list[np.ndarray]:
    """α_A, α_B, β and γ for clusters of sizes a and b, each with an entry for every other one."""
    others = {
        "k is 1": 1,
        "k is the first": sizes[0],
        "k is the total": sizes.sum(),
        "k is the count": len(sizes),
    }
    k = next((others[slip] for slip in others if slip in slips), sizes)
    if "lone points" in slips:
        a, b, k = 1, 1, 1
    alpha_a, alpha_b, beta, gamma = coefficients(a, b, k)
    m = a + b

    if "halves" in slips:
        alpha_a = alpha_b = 1 / 2
    if "shares" in slips:
        alpha_a, alpha_b = a / m, b / m
    if "shares squared" in slips:
        alpha_a, alpha_b = (a / m) ** 2, 1 - (a / m) ** 2
    if "shares of all three" in slips:
        alpha_a, alpha_b = a / (m + k), b / (m + k)
    if "alphas without brackets" in slips:
        alpha_a, alpha_b = a + k / (m + k), b + k / (m + k)
    if "alphas swapped" in slips:
        alpha_a, alpha_b = alpha_b, alpha_a
    if "alphas doubled" in slips:
        alpha_a, alpha_b = 2 * alpha_a, 2 * alpha_b
    if slips & {"alphas with beta flipped", "beta flipped everywhere"}:
        alpha_a, alpha_b = (alpha * (1 + beta) / (1 - beta) for alpha in (alpha_a, alpha_b))

    if "beta of a quarter" in slips:
        beta = -1 / 4
    beta_factors = {
        "no beta": 0,
        "beta flipped": -1,
        "beta flipped everywhere": -1,
        "beta doubled": 2,
        "beta times m": m,
        "divided by m": (m + k) / m,
        "not divided": m + k,
    }
    alpha_factors = {"divided by m": (m + k) / m, "not divided": m + k, "only beta divided": m + k}
    gamma_factors = {
        "no gamma": 0,
        "gamma flipped": -1,
        "gamma doubled": 2,
        "only m doubled": 2 * (m + k) / (2 * m + k),
        "gamma without brackets": (m + k) ** 2,
    }
    factors = alpha_factors, alpha_factors, beta_factors, gamma_factors
    return [
        np.asarray(weight) * next((by[slip] for slip in by if slip in slips), 1)
        for weight, by in zip((alpha_a, alpha_b, beta, gamma), factors, strict=True)
    ]
