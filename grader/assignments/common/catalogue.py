"""Build an exercise's catalogue of mistakes from one detector.

A detector `could_give(made, value, *args)` says whether code that makes just the mistakes in the
set `made` could return `value` for these arguments. The value is None after an error.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations, product
from typing import Any

import numpy as np

from grader.judge.exercise import Test
from grader.judge.marks import Mistake
from grader.judge.values import as_numbers, matches

Made = frozenset[Any]  # of mistakes, and of the names of variants


@dataclass(frozen=True)
class Variants:
    """A mistake that can be made in several ways, which give different results.

    The detector finds one of the `names` in `made`, in place of the mistake. One and the same
    variant must explain all of a function's results.
    """

    mistake: Mistake
    names: Sequence[str]


Entry = Mistake | Variants


def catalogue(
    could_give: Test,
    *groups: Entry | Sequence[Entry],
    up_to: int = 2,
    common: Collection[Mistake] = (),
    up_to_with_common: int | None = None,
    parameters: Callable[[Made], Iterable[Any]] | None = None,
) -> dict[tuple[Mistake, ...], list[Test]]:
    """The value for `CodeExercise.mistakes`: tests for the mistakes, alone and together.

    Each group is one mistake, or a list of mistakes that exclude each other. Every set of `up_to`
    mistakes is tried. Each set takes time, so a larger one is tried only if all but one of its
    mistakes are `common`, and if it has at most `up_to_with_common` in all.

    Where variants need more than a name, `parameters(made)` lists a description of each. The
    detector is then called as `could_give(made, description, value, *args)`.
    """
    largest = (up_to_with_common or len(groups)) if common else up_to
    found = {}
    for entries in _one_from_each(groups, largest):
        mistakes = tuple(e.mistake if isinstance(e, Variants) else e for e in entries)
        if len(mistakes) <= up_to or sum(mistake not in common for mistake in mistakes) <= 1:
            found[mistakes] = list(_tests(could_give, entries, parameters))
    return found


def members(entries: Iterable[Entry]) -> Made:
    """All that can stand for these entries in `made`."""
    return frozenset(member for entry in entries for member in _choices(entry))


def first_made(made: Made, table: Mapping[Any, Any], otherwise: Any) -> Any:
    """The table's entry for the first of its mistakes or variants that is made, if one is."""
    for key in table:
        if key in made:
            return table[key]
    return otherwise


def is_result_of(wrong: Callable[..., Any]) -> Test:
    """A detector that compares the value with the numbers from `wrong(made, *args)`.

    Where `wrong` raises an error, so must the student's function. NaN stands for a number that is
    undefined, such as the mean of nothing: there the student's function may crash or give anything.
    """

    def could_give(made: Made, value: Any, *args: Any) -> bool:
        try:
            with np.errstate(all="ignore"):
                expected = np.asarray(wrong(made, *args), dtype=float)
        except (IndexError, ValueError):
            return value is None
        return matches_where_defined(value, expected)

    return could_give


def under_some_methods(could_give: Test, optional: Made) -> Test:
    """The detector, for code that may make the `optional` mistakes under some methods only."""

    @cache
    def subsets_of(made: Made) -> set[Made]:
        return {made, made - optional, *(made - {one} for one in made & optional)}

    def could_give_some(made: Made, value: Any, *args: Any) -> bool:
        if made.isdisjoint(optional):
            return could_give(made, value, *args)
        return any(could_give(subset, value, *args) for subset in subsets_of(made))

    return could_give_some


def matches_where_defined(value: Any, expected: Any) -> bool:
    """Is the value the expected numbers, wherever those are finite?

    NaN or infinity marks an entry that wrong code cannot work out, so that it may give anything
    there, or stop with an error.
    """
    is_defined = np.isfinite(expected)
    if is_defined.all():
        return matches(value, expected)
    if value is None or not is_defined.any():
        return True
    numbers = as_numbers(value, np.shape(expected))
    return numbers is not None and matches(numbers[is_defined], expected[is_defined])


def _one_from_each(
    groups: Iterable[Entry | Sequence[Entry]], largest: int
) -> Iterator[tuple[Entry, ...]]:
    """The sets of up to `largest` entries with at most one from each group, smallest first."""
    lists = [group if isinstance(group, Sequence) else [group] for group in groups]
    for size in range(1, largest + 1):
        for chosen in combinations(lists, size):
            yield from product(*chosen)


def _tests(
    could_give: Test, entries: Sequence[Entry], parameters: Callable[[Made], Iterable[Any]] | None
) -> Iterator[Test]:
    """One test for each way of making these mistakes together."""
    for made in map(frozenset, product(*map(_choices, entries))):
        if parameters is None:
            yield partial(could_give, made)
        else:
            yield from (partial(could_give, made, description) for description in parameters(made))


def _choices(entry: Entry) -> Sequence[Mistake | str]:
    return entry.names if isinstance(entry, Variants) else [entry]
