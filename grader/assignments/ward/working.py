"""The working for a wrong entry of a Lance-Williams update."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from grader.judge.exercise import Args
from grader.judge.values import TOLERANCE, as_numbers, mismatch

Coefficients = Callable[[int, int, Any], Iterable[Any]]  # α_A, α_B, β and γ from n_A, n_B and n_K
NAMES = ("α_A", "α_B", "β", "γ")
POWERS = {1: ("", ""), 2: ("²", "square root"), 3: ("³", "cube root")}


def update_fault(
    value: Any, right: np.ndarray, args: Args, coefficients: Coefficients, power: int
) -> str | None:
    """The first wrong entry, worked out by the formula on that power of the heights."""
    why, given = mismatch(value, right), as_numbers(value, right.shape)
    if not why or given is None:
        return why
    k = np.argmin(np.abs(given - right) <= TOLERANCE * right.max(initial=1))
    row_a, row_b, between, size_a, size_b, sizes = args
    weights = [Fraction(c).limit_denominator(1000) for c in coefficients(size_a, size_b, sizes[k])]
    raised, root = POWERS[power]
    to_a, to_b, a_to_b = (f"{height:g}{raised}" for height in (row_a[k], row_b[k], between))
    terms = zip(weights, (to_a, to_b, a_to_b, f"|{to_a} - {to_b}|"), strict=True)
    total = " + ".join(f"{weight} × {term}" for weight, term in terms if weight)
    named = ", ".join(f"{name} = {weight}" for name, weight in zip(NAMES, weights, strict=True))
    ending = f", whose {root} is {right[k]:.8g}" if root else ""
    return (
        f"{why}\nWith n_A = {size_a}, n_B = {size_b} and n_K = {sizes[k]}: {named}.\n"
        f"{total.replace('+ -', '- ')} = {right[k] ** power:.8g}{ending}."
    )
