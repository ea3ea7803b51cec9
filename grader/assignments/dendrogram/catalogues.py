"""Catalogues in which some mistakes exclude each other."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, product

from grader.judge.marks import Mistake


def one_from_each(
    could_give: Callable[..., bool], *groups: Sequence[Mistake], most: int = 2
) -> dict[tuple[Mistake, ...], Callable[..., bool]]:
    """As `together`, for up to `most` mistakes of which no two are from the same group."""
    choices = (chosen for size in range(1, most + 1) for chosen in combinations(groups, size))
    sets = (made for chosen in choices for made in product(*chosen))
    return {made: partial(could_give, frozenset(made)) for made in sets}
