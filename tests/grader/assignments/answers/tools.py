"""What the files of synthetic answers are made with. No person wrote any of those answers."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

source_of = cache(inspect.getsource)  # since one function has dozens of edits


@dataclass(frozen=True)
class Answers:
    """The synthetic answers to one code exercise.

    - `right` holds two or more right functions that are built unlike the model solution.
    - `wrong` holds pairs of a function and what the judge must name in it: a mistake's id, a
      tuple of ids, or None.
    - `any_input(rng)` gives any arguments that the task allows, drawn without the exercise's own
      generators. benchmarks/mutants.py uses them to tell which mutants differ.
    """

    right: Sequence[Callable]
    wrong: Sequence[tuple[Callable, str | tuple[str, ...] | None]]
    any_input: Callable


def edited(function, *changes):
    """The function with each old text replaced by a new one: old, new, old, new, ..."""
    source = source_of(function)
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    names = dict(function.__globals__)
    exec(source, names)
    return names[function.__name__]


def edits(function, *rows):
    """Wrong answers from a right function, and rows of (mistake, old, new, ...)."""
    return [(edited(function, *changes), mistake) for mistake, *changes in rows]


def making(function, *entries):
    """Wrong answers from `function(ids, *args)`. An entry is an id, or several joined by "+"."""
    sets = (tuple(entry.split("+")) for entry in entries)
    return [(partial(function, ids), ids) for ids in sets]
