"""Build an exercise's catalogue from mistakes that may be made together.

Mistakes come in groups, such as the steps of an algorithm. Two from one group exclude each other.
`could_give(made, value, *args)` says whether the set `made` could have given the value.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, product
from typing import Any

import numpy as np

from grader.judge.exercise import Catalogue, Test
from grader.judge.marks import Mistake
from grader.judge.values import as_numbers, matches

Made = frozenset[Mistake]


def one_from_each(
    could_give: Test,
    *groups: Sequence[Mistake],
    most: int = 2,
    variants: Callable[[Made], Iterable[Any]] | None = None,
) -> dict[tuple[Mistake, ...], list[Test]]:
    """Every choice of up to `most` mistakes.

    `variants(made)` lists the ways of making a set of mistakes, of which one must explain all the
    results. The test is then `could_give(made, variant, value, *args)`.
    """

    def tests(made: Made) -> list[Test]:
        if variants is None:
            return [partial(could_give, made)]
        return [partial(could_give, made, variant) for variant in variants(made)]

    return {made: tests(frozenset(made)) for made in choices(groups, most)}


def combined(
    could_give: Test, *groups: Sequence[Mistake], common: Collection[Mistake] = ()
) -> Catalogue:
    """Every choice of one or two mistakes, and of any `common` ones beside at most one other."""
    return {
        made: partial(could_give, frozenset(made))
        for made in choices(groups, most=len(groups))
        if len(made) <= 2 or sum(mistake not in common for mistake in made) <= 1
    }


def choices(groups: Sequence[Sequence[Mistake]], most: int) -> Iterator[tuple[Mistake, ...]]:
    """The sets of up to `most` mistakes that have at most one from each group."""
    for size in range(1, most + 1):
        for chosen in combinations(groups, size):
            yield from product(*chosen)


def matches_where_defined(value: Any, expected: Any) -> bool:
    """Is the value the expected numbers? NaN or infinity marks an entry that wrong code cannot
    work out, so that it may give anything there, or stop with an error.
    """
    is_defined = np.isfinite(expected)
    if is_defined.all():
        return matches(value, expected)
    numbers = as_numbers(value, np.shape(expected))
    if value is None or not is_defined.any():
        return True
    return numbers is not None and matches(numbers[is_defined], expected[is_defined])
