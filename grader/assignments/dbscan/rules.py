"""The twist's rules: what each says, how it is judged, and its fourth argument."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from grader.assignments.dbscan import misrules, mistakes, variants
from grader.assignments.dbscan.legal import within
from grader.judge.marks import Mistake
from lecture_lib.core.arrays import Bools

SIDES = np.array([16, 10])  # of the lattice that the points are drawn from


@dataclass(frozen=True)
class Rule:
    """`near(X, eps, extra)` gives the neighbourhoods, and `counts(near, extra)` their worth.

    `extra(rng, n, unit)` draws the fourth argument. `example` is one for the task's four points,
    at which the rule makes `example_noise` the rows of noise. With `as_usual` it changes nothing,
    and nor does `neutral(X)` for any X. `misapplied` makes the rule's `slips` and other mistakes.
    """

    solution: Callable[..., np.ndarray]
    text: str
    example: list[float]
    example_noise: list[int]
    as_usual: list[float]
    extra: Callable[[np.random.Generator, int, float], np.ndarray]
    neutral: Callable[[np.ndarray], np.ndarray]
    misapplied: Callable[..., misrules.Found]
    slips: tuple[Mistake, ...]
    near: Callable[..., Bools] = lambda X, eps, extra: within(X, eps)
    counts: Callable[..., np.ndarray] = lambda near, extra: near.sum(axis=1)
    is_per_row: bool = True


def the_short_way(X: np.ndarray, eps: float, periods: np.ndarray) -> Bools:
    differences = (X[:, None] - X + periods / 2) % periods - periods / 2
    return (differences**2).sum(axis=2) <= eps**2


RULES = {
    "weights": Rule(
        variants.weighted,
        """\
Each row is a house, and `weights[i]`, a whole number from 1 up, is how many people live in house
`i`. Neighbourhoods are as usual, but **a point is core if the weights in its neighbourhood, its
own included, add up to at least `min_pts`**.

For example, with the weights 1, 1, 1, 3, the neighbourhoods of P, Q, R and S weigh 2, 3, 2 and 3.
So Q is core, with P and R as its border, and S is a cluster by itself.""",
        example=[1, 1, 1, 3],
        example_noise=[],
        as_usual=[1, 1, 1, 1],
        extra=lambda rng, n, unit: rng.choice([1, 1, 1, 2, 3], n),
        neutral=lambda X: np.ones(len(X), dtype=int),
        misapplied=misrules.weighted,
        slips=(mistakes.OWN_LEFT_OUT, mistakes.OWN_WEIGHT_ONLY),
        counts=lambda near, weights: (near * weights).sum(axis=1),
    ),
    "wrap-around": Rule(
        variants.wrapped,
        """\
The map wraps round, as a clock does. `periods` has one entry for each column, and every value in
column `j` is at least 0 and below `periods[j]`. **Where two points differ by g in column `j`, use
the smaller of g and `periods[j]` − g.** Their distance is the square root of the sum of these
numbers' squares.

For example, with the periods 10 and 8, S is only 1 from P. The neighbourhoods of P, Q, R and S
hold 3, 3, 2 and 2 points. So P and Q are core, and all four points make one cluster.""",
        example=[10.0, 8.0],
        example_noise=[],
        as_usual=[20.0, 8.0],
        extra=lambda rng, n, unit: (SIDES + rng.integers(2, size=2)) * unit,
        neutral=lambda X: np.ceil(X.max(axis=0)) + 8,
        misapplied=misrules.wrapped,
        slips=(mistakes.SIGN_KEPT, mistakes.ONE_PERIOD),
        near=the_short_way,
        is_per_row=False,
    ),
    "days": Rule(
        variants.dated,
        """\
Each row is the place of a case of flu, and `days[i]`, a whole number, is the day of case `i`.
**Two points are neighbours only if they are within `eps` of each other and their days differ by at
most 2.**

For example, with the days 1, 3, 6, 3, P and Q are neighbours, but Q and R are three days apart, and
are not. The neighbourhoods of P, Q, R and S hold 2, 2, 1 and 1 points, so all four are noise. With
the days 1, 3, 5, 3, Q would be core, with P and R as its border.""",
        example=[1, 3, 6, 3],
        example_noise=[0, 1, 2, 3],
        as_usual=[1, 3, 5, 3],
        extra=lambda rng, n, unit: rng.integers(1, 7, n),
        neutral=lambda X: np.full(len(X), 5),
        misapplied=misrules.dated,
        slips=(mistakes.SIGN_KEPT, mistakes.STRICT_DAYS, mistakes.EITHER_CONDITION),
        near=lambda X, eps, days: within(X, eps) & within(days[:, None], 2),
    ),
    "witnesses": Rule(
        variants.witnessed,
        """\
Each row is the place of a sighting of a rare bird, and `witnesses[i]`, a whole number, says who
reported it. Neighbourhoods are as usual, but **a point is core if the sightings in its
neighbourhood, its own included, come from at least `min_pts` different witnesses**.

For example, with the witnesses 7, 4, 7, 5, the neighbourhood of Q holds P, Q and R, but only the
two witnesses 4 and 7. No point is core, so all four are noise. With the witnesses 7, 4, 5, 5, Q
would be core, with P and R as its border.""",
        example=[7, 4, 7, 5],
        example_noise=[0, 1, 2, 3],
        as_usual=[7, 4, 5, 5],
        extra=lambda rng, n, unit: rng.integers(5, size=n),
        neutral=lambda X: np.arange(len(X)),
        misapplied=misrules.witnessed,
        slips=(mistakes.OWN_LEFT_OUT, mistakes.OTHER_WITNESSES),
        counts=lambda near, who: (near @ (who[:, None] == np.unique(who))).sum(axis=1),
    ),
    "discs": Rule(
        variants.discs,
        """\
Each row is the centre of a round pond, and `radii[i]`, which is 0 or more, is the radius of pond
`i`. **Two ponds are neighbours if the distance between their centres, less both their radii, is at
most `eps`.** So a pond is its own neighbour, and so is any pond that overlaps it.

For example, with the radii 0, 0, 1, 2, the gap from R to S is 5 − 1 − 2 = 2. The neighbourhoods of
P, Q, R and S hold 2, 3, 3 and 2 ponds. So Q and R are core, and all four make one cluster.""",
        example=[0.0, 0.0, 1.0, 2.0],
        example_noise=[],
        as_usual=[0.0, 0.0, 0.0, 0.0],
        extra=lambda rng, n, unit: rng.choice([0, 0, 0, 0.5, 1], n) * unit,
        neutral=lambda X: np.zeros(len(X)),
        misapplied=misrules.discs,
        slips=(mistakes.ONE_RADIUS, mistakes.OVERLAP_AS_GAP),
        near=lambda X, eps, radii: cdist(X, X) <= eps + np.add.outer(radii, radii),
    ),
}
