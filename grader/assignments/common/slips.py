"""Turn one function with switches into the tests for an exercise's mistakes.

A slip is one way to make a mistake, and is named by a few words. An exercise lists the slips of
each mistake, and writes its wrong versions as one function that is given the slips to make.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from grader.assignments.common.catalogues import choices, matches_where_defined
from grader.judge.exercise import Catalogue
from grader.judge.marks import Mistake

Slips = frozenset[str]
SlipsOf = Mapping[Mistake, Sequence[str]]


def catalogue(
    slips_of: SlipsOf,
    could_give: Callable[..., bool],
    common: Collection[Mistake] = (),
    ways: Sequence[str] = ("",),
) -> Catalogue:
    """The tests for each mistake and each pair, from `could_give(slips, value, *args)`.

    Every pair takes time. If some mistakes are given as `common`, a pair must hold one of them.
    `ways` names right ways to write the function in which the same slips give different results.
    One of them is passed along with the slips.
    """
    sets = choices([[mistake] for mistake in slips_of], most=2)
    return {
        made: [
            partial(could_give, frozenset(slips))
            for slips in product(ways, *(slips_of[mistake] for mistake in made))
        ]
        for made in sets
        if len(made) == 1 or not common or {*made} & {*common}
    }


def under_some_methods(could_give: Callable[..., bool], optional: Slips) -> Callable[..., bool]:
    """Allow for code that makes the `optional` slips under one method and not under another."""

    def could_give_some(slips: Slips, value: Any, *args: Any) -> bool:
        subsets = {slips, slips - optional, *(slips - {slip} for slip in slips & optional)}
        return any(could_give(subset, value, *args) for subset in subsets)

    return could_give_some


def is_result_of(wrong: Callable[..., Any]) -> Callable[..., bool]:
    """A `could_give` that compares the value with the numbers from `wrong(slips, *args)`.

    Where `wrong` raises an error, so must the student's function. NaN stands for a number that is
    undefined, such as the mean of nothing: there the student's function may crash or give anything.
    """

    def could_give(slips: Slips, value: Any, *args: Any) -> bool:
        try:
            with np.errstate(all="ignore"):
                expected = np.asarray(wrong(slips, *args), dtype=float)
        except (IndexError, ValueError):
            return value is None
        return matches_where_defined(value, expected)

    return could_give
