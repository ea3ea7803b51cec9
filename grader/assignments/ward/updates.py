"""What `lance_williams` and the twist share: an update with any coefficients, on any power.

Its arguments are row_a, row_b, between, size_a, size_b and sizes. As in the book, m is n_A + n_B.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import Made, Variants, first_made
from grader.assignments.common.pictures import new_row_sketch
from grader.assignments.common.shrinking import drop_a_point, unchanged, without_row
from grader.judge.exercise import Args
from grader.judge.marks import Mistake
from grader.judge.sketch import Sketch
from grader.judge.values import TOLERANCE, as_numbers, mismatch

Coefficients = Callable[[int, int, Any], Iterable[Any]]  # α_A, α_B, β and γ from n_A, n_B and n_K

# Checking and drawing

POWERS = {1: ("", ""), 2: ("²", "square root"), 3: ("³", "cube root")}


def update_fault(
    value: Any, right: np.ndarray, args: Args, coefficients: Coefficients, power: int
) -> str | None:
    """Why the value is not the right row, followed by the working for its first wrong entry."""
    why, given = mismatch(value, right), as_numbers(value, right.shape)
    if not why or given is None:
        return why
    is_right = np.abs(given - right) <= TOLERANCE * right.max(initial=1)
    k = np.argmin(is_right)
    row_a, row_b, between, size_a, size_b, sizes = args
    weights = [Fraction(c).limit_denominator(1000) for c in coefficients(size_a, size_b, sizes[k])]
    raised, root = POWERS[power]
    to_a, to_b, a_to_b = (f"{height:g}{raised}" for height in (row_a[k], row_b[k], between))
    terms = zip(weights, (to_a, to_b, a_to_b, f"|{to_a} - {to_b}|"), strict=True)
    total = " + ".join(f"{weight} × {term}" for weight, term in terms if weight)
    named = "α_A = {}, α_B = {}, β = {}, γ = {}".format(*weights)
    ending = f", whose {root} is {right[k]:.8g}" if root else ""
    return (
        f"{why}\nWith n_A = {size_a}, n_B = {size_b} and n_K = {sizes[k]}: {named}.\n"
        f"{total.replace('+ -', '- ')} = {right[k] ** power:.8g}{ending}."
    )


def picture(right_update: Callable[..., Any], value: Any, *args: Any) -> Sketch | None:
    row_a, row_b, *_ = args
    return new_row_sketch(value, right_update(*args), {"a": row_a, "b": row_b})


# Inputs


def is_triangle(to_a: Any, to_b: Any, between: Any, size_a: int, size_b: int, size_k: Any) -> Any:
    """Could the centroids of three clusters of these sizes give these Ward heights?"""
    pairs = [(to_a, size_a, size_k), (to_b, size_b, size_k), (between, size_a, size_b)]
    p, q, r = (height * np.sqrt((m + n) / (2 * m * n)) for height, m, n in pairs)
    return (abs(p - q) < r) & (r < p + q)


def random_rows(rng: np.random.Generator, n: int, is_ward: bool, equal_sizes: bool) -> Args:
    """Arguments that real clusters could give. a and b are nearer than the n - 1 others."""
    size_a, size_b = rng.choice(np.arange(1, 7), 2, replace=False).tolist()
    if equal_sizes:
        size_b = size_a
    between = rng.integers(6, 20) / 2
    row_a, row_b = between + rng.integers(1, 40, size=(2, 2000)) / 2
    sizes = rng.integers(1, 7, size=2000)
    weights = (size_a, size_b, sizes) if is_ward else (1, 1, 1)
    chosen = np.flatnonzero(is_triangle(row_a, row_b, between, *weights))[: n - 1]
    return row_a[chosen], row_b[chosen], float(between), size_a, size_b, sizes[chosen]


def small_rows(rng: np.random.Generator, is_ward: bool) -> Args:
    """The arguments of an update in small whole numbers, which are often equal."""
    between, size_a, size_b, count = rng.integers(1, 4, size=4).tolist()
    rows = between + rng.integers(3, size=(2, count))
    sizes = rng.integers(1, 4, size=count)
    weights = (size_a, size_b, sizes) if is_ward else (1, 1, 1)
    row_a, row_b = np.where(is_triangle(rows[0], rows[1], between, *weights), rows, between)
    return row_a.astype(float), row_b.astype(float), float(between), size_a, size_b, sizes


def hard_rows(equal_sizes: bool) -> dict[str, Args]:
    """Constructed arguments of an update, by what makes them hard. They suit every method."""

    def case(row_a: list[float], row_b: list[float], between: float, sizes: list[int]) -> Args:
        rows = np.array([row_a, row_b], dtype=float)
        return *rows, float(between), 2, 2 if equal_sizes else 3, np.array(sizes)

    return {
        "all heights equal": case([4, 4], [4, 4], 4, [1, 5]),
        "all clusters in one place": case([0, 0], [0, 0], 0, [2, 1]),
        "each row is the nearer once": case([5, 6], [6, 5], 4, [3, 3]),
        "a large other cluster": case([5, 5], [5.5, 5], 4, [400, 1]),
        "heights below 1": case([0.05, 0.06], [0.06, 0.05], 0.04, [1, 2]),
    }


without_a_cluster = drop_a_point(
    without_row, without_row, unchanged, unchanged, unchanged, without_row
)

# Mistakes in the coefficients

SIZES_IGNORED = Mistake(
    "coefficients-without-sizes",
    "coefficients that ignore the sizes",
    "Your coefficients are those for lone points. Work them out from the clusters' sizes.",
    sections.LANCE_WILLIAMS,
)
WRONG_OTHER_SIZE = Mistake(
    "wrong-size-of-k",
    "the wrong size for the other cluster",
    "n_K differs from entry to entry: for entry k it is `sizes[k]`.",
    sections.LANCE_WILLIAMS,
)
ALPHAS_SWAPPED = Mistake(
    "alphas-swapped",
    "α_A and α_B swapped",
    "Each row has the other's coefficient. α_A, which grows with the size of A, multiplies the "
    "entry for A and K.",
    sections.LANCE_WILLIAMS,
)
WRONG_ALPHAS = Mistake(
    "wrong-alphas",
    "wrong values of α",
    "The two rows do not have this method's coefficients. Compare your α_A and α_B with the "
    "working in the example.",
    sections.LANCE_WILLIAMS,
)
WRONG_BETA = Mistake(
    "wrong-beta-term",
    "a wrong β term",
    "The term β D(A, B) is missing, or β has the wrong sign or size. Compare yours with the "
    "working in the example.",
    sections.LANCE_WILLIAMS,
)
WRONG_GAMMA = Mistake(
    "wrong-gamma-term",
    "a wrong γ term",
    "Add γ times the absolute difference of the two rows. Check the `abs`, the sign, and the "
    "brackets in γ.",
    sections.LANCE_WILLIAMS,
)
WRONG_DENOMINATOR = Mistake(
    "wrong-denominator",
    "a wrong denominator",
    "Divide all three terms by n_A + n_B + n_K. Check your divisor and your brackets.",
    sections.LANCE_WILLIAMS,
)

# What each variant takes for n_K, from `sizes`.
OTHER_SIZES = {
    "k is 1": lambda sizes: 1,
    "k is the first": lambda sizes: sizes[0],
    "k is the total": np.sum,
    "k is the count": len,
}
# Each variant's α_A and α_B, from n_A, n_B and n_K.
ALPHAS = {
    "halves": lambda a, b, k: (1 / 2, 1 / 2),
    "shares": lambda a, b, k: (a / (a + b), b / (a + b)),
    "shares squared": lambda a, b, k: ((a / (a + b)) ** 2, 1 - (a / (a + b)) ** 2),
    "shares of all three": lambda a, b, k: (a / (a + b + k), b / (a + b + k)),
    "alphas without brackets": lambda a, b, k: (a + k / (a + b + k), b + k / (a + b + k)),
}
# What each variant multiplies a coefficient by, from m and n_K.
DENOMINATOR_FACTORS = {"divided by m": lambda m, k: (m + k) / m, "not divided": lambda m, k: m + k}
ALPHA_FACTORS = DENOMINATOR_FACTORS | {"only beta divided": lambda m, k: m + k}
BETA_FACTORS = {
    "no beta": lambda m, k: 0,
    "beta flipped": lambda m, k: -1,
    "beta flipped everywhere": lambda m, k: -1,
    "beta doubled": lambda m, k: 2,
    "beta times m": lambda m, k: m,
    **DENOMINATOR_FACTORS,
}
GAMMA_FACTORS = {
    "no gamma": lambda m, k: 0,
    "gamma flipped": lambda m, k: -1,
    "gamma doubled": lambda m, k: 2,
    "only m doubled": lambda m, k: 2 * (m + k) / (2 * m + k),
    "gamma without brackets": lambda m, k: (m + k) ** 2,
}
ANY_OTHER_SIZE = Variants(WRONG_OTHER_SIZE, list(OTHER_SIZES))
ANY_DENOMINATOR = Variants(WRONG_DENOMINATOR, list(ALPHA_FACTORS))
ANY_GAMMA = Variants(WRONG_GAMMA, [*GAMMA_FACTORS, "no abs", "no abs, b first"])
ALPHAS_FOR_WARD = Variants(WRONG_ALPHAS, [name for name in ALPHAS if name != "shares squared"])


def wrong_coefficients(
    coefficients: Coefficients, made: Made, a: int, b: int, sizes: np.ndarray
) -> tuple[np.ndarray, ...]:
    """α_A, α_B, β and γ with these mistakes, when clusters of sizes a and b merge."""
    k = first_made(made, OTHER_SIZES, otherwise=np.asarray)(sizes)
    if SIZES_IGNORED in made:
        a, b, k = 1, 1, 1
    alpha_a, alpha_b, beta, gamma = coefficients(a, b, k)
    if wrong_alphas := first_made(made, ALPHAS, otherwise=None):
        alpha_a, alpha_b = wrong_alphas(a, b, k)
    if ALPHAS_SWAPPED in made:
        alpha_a, alpha_b = alpha_b, alpha_a
    if "alphas doubled" in made:
        alpha_a, alpha_b = 2 * alpha_a, 2 * alpha_b
    if made & {"alphas with beta flipped", "beta flipped everywhere"}:
        alpha_a, alpha_b = (alpha * (1 + beta) / (1 - beta) for alpha in (alpha_a, alpha_b))
    if "beta of a quarter" in made:
        beta = -1 / 4
    alpha_factor, beta_factor, gamma_factor = (
        np.asarray(first_made(made, factors, otherwise=lambda m, k: 1)(a + b, k))
        for factors in (ALPHA_FACTORS, BETA_FACTORS, GAMMA_FACTORS)
    )
    return alpha_a * alpha_factor, alpha_b * alpha_factor, beta * beta_factor, gamma * gamma_factor


# Mistakes in the power

UPDATE_UNSQUARED = Mistake(
    "update-on-unsquared-distances",
    "the update applied to unsquared distances",
    "You put plain heights into the Lance–Williams formula. Square them, update, and take the "
    "root.",
    sections.LANCE_WILLIAMS,
)
POWER_IGNORED = Mistake(
    "power-left-out",
    "the formula applied to plain distances",
    "This rule updates a power of the distances. Raise them to it, update, and take the root.",
    sections.LANCE_WILLIAMS,
)
POWER_IN_PART = Mistake(
    "power-on-the-wrong-terms",
    "the power on the wrong terms",
    "Raise `row_a`, `row_b` and `between` to the power, all three, and no coefficient.",
    sections.LANCE_WILLIAMS,
)
WRONG_POWER = Mistake(
    "wrong-power",
    "the wrong power or root",
    "Check which power of the distances this rule updates, and undo it with the matching root. "
    "`x ** 1 / 2` is half of x; its root is `x ** (1 / 2)`.",
    sections.LANCE_WILLIAMS,
)
ROOT_LEFT_OUT = Mistake(
    "root-left-out",
    "squares given as heights",
    "Your heights are squared. Take the square root at the end.",
)
CUBES_LEFT = Mistake(
    "cube-root-left-out",
    "cubes given as distances",
    "Your distances are cubed. Take the cube root at the end.",
)

NO_POWER = ["no power", "root but no power"]  # the variants of the first two
ANY_POWER_IN_PART = Variants(
    POWER_IN_PART, ["between left plain", "rows left plain", "coefficients raised too"]
)


def wrong_update(
    coefficients: Coefficients,
    power: int,
    made: Made,
    row_a: np.ndarray,
    row_b: np.ndarray,
    between: float,
    size_a: int,
    size_b: int,
    sizes: np.ndarray,
) -> np.ndarray:
    """The row from the formula on that power, with these mistakes. A negative's root is NaN."""
    alpha_a, alpha_b, beta, gamma = wrong_coefficients(coefficients, made, size_a, size_b, sizes)
    if "squares" in made:
        power = 2
    if "no power" in made:
        power = 1
    if "coefficients raised too" in made:
        alpha_a, alpha_b, beta = alpha_a**power, alpha_b**power, np.sign(beta) * abs(beta) ** power
    if not made & {"root but no power", "rows left plain"}:
        row_a, row_b = row_a**power, row_b**power
    if not made & {"root but no power", "between left plain"}:
        between = between**power

    gap = np.abs(row_a - row_b)
    if "no abs" in made:
        gap = row_a - row_b
    if "no abs, b first" in made:
        gap = row_b - row_a
    total = alpha_a * row_a + alpha_b * row_b + beta * between + gamma * gap

    if ROOT_LEFT_OUT in made or CUBES_LEFT in made:
        return total
    if "divided for a root" in made:
        return total / power
    exponents = {"square root": 0.5, "0.33": 0.33, "0.333": 0.333}
    return total ** first_made(made, exponents, otherwise=1 / power)
