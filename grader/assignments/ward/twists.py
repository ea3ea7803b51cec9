"""The twist: a Lance-Williams update whose coefficients the book does not print."""

from collections.abc import Callable
from functools import partial
from itertools import starmap
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import Variants, catalogue, is_result_of
from grader.assignments.common.pictures import new_row_sketch
from grader.assignments.ward import mistakes, rules, wrong_updates
from grader.assignments.ward.geometry import fewer_rows, hard_rows, rows_of, small_rows
from grader.assignments.ward.working import Coefficients, update_fault
from grader.judge.exercise import Args, Behaviour, CodeExercise
from grader.judge.marks import Mistake

TASK = r"""The book does not print this linkage. It is the Lance–Williams formula

$$D(A \cup B, K) = \alpha_A D(A, K) + \alpha_B D(B, K) + \beta D(A, B) +
\gamma \lvert D(A, K) - D(B, K) \rvert ,$$

where $D$ is {quantity}, $m = n_A + n_B$, and

$${coefficients} .$$

For example, let $A$ and $B$ have 3 points and 1, and merge at 4. A cluster $K$ of 4 points is at
distances 6 and 10 from them. Its new distance is ${example}$.

The arguments are those of `lance_williams`, without `method`. They are plain distances, and so is
the row that you return."""
TESTS = """\
near_row = np.array([6.0])
far_row = np.array([10.0])
result = new_update(near_row.copy(), far_row.copy(), 4.0, 3, 1, np.array([4]))
assert np.allclose(result, [{row}]), f"The example above does not give {{result}}"
result = new_update(np.array([10.0, 20]), np.array([6.0, 12]), 4.0, 1, 3, np.array([4, 1]))
assert len(result) == 2 and np.isclose(result[0], {row}), (
    "Entry 0 is the example with A and B swapped, which changes nothing. Use the arguments"
)"""
QUANTITIES = {1: "the distance", 2: "the **squared** distance", 3: "the **cubed** distance"}


def rows(equal: bool, rng: np.random.Generator, n: int) -> Args:
    size_a, size_b = rng.choice(np.arange(1, 7), 2, replace=False).tolist()
    return rows_of(rng, n - 1, size_a, size_a if equal else size_b, ward=False)


def twist(
    rule: Callable[..., Any],
    power: int,
    coefficients: Coefficients,
    formulas: str,
    example: str,
    row: str,
    slips: dict[Mistake, list[str]],
) -> CodeExercise:
    """`formulas` and `example` are TeX, and `row` is Python for the example's answer.

    `slips` lists those that depend on the rule's coefficients.
    """
    slips = {
        mistakes.SIZES_IGNORED: ["lone points"],
        **wrong_updates.POWER_SLIPS[power],
        **slips,
    }
    wrong = partial(wrong_updates.wrong_update, coefficients, power)
    return CodeExercise(
        solution=rule,
        name="new_update",
        task=TASK.format(quantity=QUANTITIES[power], coefficients=formulas, example=example),
        tests=TESTS.format(row=row),
        section=sections.LANCE_WILLIAMS,
        behaviours=(
            Behaviour(
                "merging clusters of one size", 1, partial(rows, True), cases=hard_rows(2, 2)
            ),
            Behaviour(
                "merging clusters of two sizes", 2, partial(rows, False), cases=hard_rows(2, 3)
            ),
        ),
        fault=lambda value, *args: update_fault(value, rule(*args), args, coefficients, power),
        picture=lambda value, a, b, *rest: new_row_sketch(
            value, rule(a, b, *rest), {"a": a, "b": b}
        ),
        smaller=fewer_rows,
        small=partial(small_rows, ward=False),
        mistakes=catalogue(is_result_of(wrong), *starmap(Variants, slips.items())),
    )


TWISTS = {
    "flexible-beta": twist(
        rules.flexible_beta,
        1,
        lambda a, b, k: (1.25 * a / (a + b), 1.25 * b / (a + b), -0.25, 0),
        r"\alpha_A = (1 - \beta) \frac{n_A}{m}, \quad \alpha_B = (1 - \beta) \frac{n_B}{m}, \quad "
        r"\beta = -\frac14, \quad \gamma = 0",
        r"\frac{15}{16} \cdot 6 + \frac{5}{16} \cdot 10 - \frac14 \cdot 4 = 7.75",
        "7.75",
        {
            mistakes.ALPHAS_SWAPPED: ["alphas swapped"],
            mistakes.WRONG_ALPHAS: ["shares", "alphas with beta flipped"],
            mistakes.WRONG_BETA: ["no beta", "beta flipped", "beta flipped everywhere"],
        },
    ),
    "leaning": twist(
        rules.leaning,
        1,
        lambda a, b, k: (a / (a + b), b / (a + b), 0, k / (2 * (a + b + k))),
        r"\alpha_A = \frac{n_A}{m}, \quad \alpha_B = \frac{n_B}{m}, \quad \beta = 0, \quad "
        r"\gamma = \frac{n_K}{2 (m + n_K)}",
        r"\frac34 \cdot 6 + \frac14 \cdot 10 + \frac14 \cdot 4 = 8",
        "8",
        {
            mistakes.ALPHAS_SWAPPED: ["alphas swapped"],
            mistakes.WRONG_OTHER_SIZE: wrong_updates.OTHER_SIZE_SLIPS,
            mistakes.WRONG_ALPHAS: ["halves"],
            mistakes.WRONG_GAMMA: wrong_updates.GAMMA_SLIPS,
        },
    ),
    "onlooker": twist(
        rules.onlooker,
        2,
        lambda a, b, k: [x / (a + b + k) for x in ((a + b) / 2 + k, (a + b) / 2 + k, -k, 0)],
        r"\alpha_A = \alpha_B = \frac{1 - \beta}{2}, \quad \beta = -\frac{n_K}{m + n_K}, \quad "
        r"\gamma = 0",
        r"\sqrt{\frac34 \cdot 36 + \frac34 \cdot 100 - \frac12 \cdot 16} = \sqrt{94}",
        "94**0.5",
        {
            mistakes.WRONG_OTHER_SIZE: wrong_updates.OTHER_SIZE_SLIPS,
            mistakes.WRONG_ALPHAS: [
                "halves",
                "shares",
                "alphas with beta flipped",
                "alphas doubled",
            ],
            mistakes.WRONG_BETA: ["no beta", "beta flipped", "beta flipped everywhere"],
        },
    ),
    "cubic": twist(
        rules.cubic,
        3,
        lambda a, b, k: [x / (a + b + k) for x in (a + k, b + k, -k, 0)],
        r"\alpha_A = \frac{n_A + n_K}{m + n_K}, \quad \alpha_B = \frac{n_B + n_K}{m + n_K}, \quad "
        r"\beta = -\frac{n_K}{m + n_K}, \quad \gamma = 0",
        r"\sqrt[3]{\frac78 \cdot 216 + \frac58 \cdot 1000 - \frac12 \cdot 64} = \sqrt[3]{782}",
        "782 ** (1 / 3)",
        {
            mistakes.ALPHAS_SWAPPED: ["alphas swapped"],
            mistakes.WRONG_OTHER_SIZE: wrong_updates.OTHER_SIZE_SLIPS,
            mistakes.WRONG_ALPHAS: wrong_updates.ALPHA_SLIPS,
            mistakes.WRONG_BETA: ["no beta", "beta flipped"],
            mistakes.WRONG_DENOMINATOR: wrong_updates.DENOMINATOR_SLIPS,
        },
    ),
    "heavyweight": twist(
        rules.heavyweight,
        2,
        lambda a, b, k: (a**2 / (a**2 + b**2), b**2 / (a**2 + b**2), 1 / (a + b), 0),
        r"\alpha_A = \frac{n_A^2}{n_A^2 + n_B^2}, \quad \alpha_B = 1 - \alpha_A, \quad "
        r"\beta = \frac{1}{m}, \quad \gamma = 0",
        r"\sqrt{\frac{9}{10} \cdot 36 + \frac{1}{10} \cdot 100 + \frac14 \cdot 16} = \sqrt{46.4}",
        "46.4**0.5",
        {
            mistakes.ALPHAS_SWAPPED: ["alphas swapped"],
            mistakes.WRONG_ALPHAS: ["halves", "shares", "shares squared"],
            mistakes.WRONG_BETA: ["no beta", "beta flipped"],
        },
    ),
}
