"""Build a catalogue from mistakes that are made at different steps of a function."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from grader.judge.exercise import Catalogue
from grader.judge.marks import Mistake
from grader.judge.values import as_numbers, matches

Made = frozenset[Mistake]


def combined(
    could_give: Callable[..., bool], *steps: Sequence[Mistake], common: Collection[Mistake] = ()
) -> Catalogue:
    """Every choice of one or two mistakes, with at most one from each step.

    The `common` mistakes may also come all together, and beside any one other.
    `could_give(made, value, *args)` says whether the set `made` could have given the value.
    """
    choices = product(*([None, *step] for step in steps))
    sets = (tuple(filter(None, choice)) for choice in choices)
    return {
        made: partial(could_give, frozenset(made))
        for made in sets
        if made and (len(made) <= 2 or sum(mistake not in common for mistake in made) <= 1)
    }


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
