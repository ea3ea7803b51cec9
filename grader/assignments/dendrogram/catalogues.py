"""Catalogues in which some mistakes exclude each other."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import combinations, product
from typing import Any

from grader.judge.marks import Mistake


def one_from_each(
    could_give: Callable[..., bool],
    *groups: Sequence[Mistake],
    most: int = 2,
    variants: Callable[[frozenset[Mistake]], Iterable[Any]] | None = None,
) -> dict[tuple[Mistake, ...], list[Callable[..., bool]]]:
    """As `together`, for up to `most` mistakes of which no two are from the same group.

    `variants(made)` lists the ways of making a set of mistakes, of which one must explain all the
    results. The test is then `could_give(made, variant, value, *args)`.
    """

    def tests(made: frozenset[Mistake]) -> list[Callable[..., bool]]:
        if variants is None:
            return [partial(could_give, made)]
        return [partial(could_give, made, variant) for variant in variants(made)]

    choices = (chosen for size in range(1, most + 1) for chosen in combinations(groups, size))
    return {made: tests(frozenset(made)) for chosen in choices for made in product(*chosen)}
