"""Right content in another form than the task asks for: the forms that any function may return."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from grader.judge.corrections import WRONG_FORM_SHARE, Correction
from grader.judge.exercise import CodeExercise, Form
from grader.judge.marks import Mistake
from grader.judge.trials import Trial, right_result
from grader.judge.values import as_numbers
from grader.sandbox.process import Reply

MOST_VALUES = 4  # that a function may return side by side
MOST_DECIMALS = 5  # rounding to more is within the tolerance

EXTRA_VALUE = Mistake(
    "extra-value",
    "more values than the task asks for",
    "You returned the result together with something else. Return the result alone.",
)
DICTIONARY = Mistake(
    "dictionary-for-list",
    "a dictionary in place of a list",
    "You returned a dictionary. Return its values as a list, in the order of their keys.",
)
EXTRA_BRACKETS = Mistake(
    "extra-dimension",
    "an extra pair of brackets",
    "Your result has one dimension too many, of length 1. np.squeeze removes it.",
)
TRANSPOSED = Mistake(
    "transposed",
    "rows and columns swapped",
    "Your result has a column where the task asks for a row. Transpose it.",
)
TEXT = Mistake(
    "numbers-as-text",
    "numbers as text",
    "You returned numbers as strings. Return the numbers themselves.",
)
ROUNDED = Mistake(
    "rounded",
    "rounding",
    "You rounded your numbers. Return them with all their digits.",
)
FORM_MISTAKES = (EXTRA_VALUE, DICTIONARY, EXTRA_BRACKETS, TRANSPOSED, TEXT, ROUNDED)


def form_corrections(exercise: CodeExercise) -> Iterator[Correction]:
    """Other letter case, which costs nothing; each other form; and two forms together."""
    forms = [
        *exercise.forms,
        Form(DICTIONARY, _values_in_order),
        Form(EXTRA_BRACKETS, _without_outer_brackets),
        Form(EXTRA_BRACKETS, _without_inner_brackets),
        Form(TRANSPOSED, _transposed),
        Form(TEXT, lambda value, *args: _with_each_string(_number, value)),
        Form(ROUNDED, lambda value, *args: _unrounded(value, right_result(exercise, args))),
    ]
    extras = [Form(EXTRA_VALUE, partial(_one_of_several, place)) for place in range(MOST_VALUES)]
    yield Correction((), partial(_converted, ()), share=1)
    pairs = [(extra, form) for extra in extras for form in forms]
    pairs += permutations(exercise.forms, 2)
    for steps in [*((form,) for form in [*forms, *extras]), *pairs]:
        mistakes = tuple(dict.fromkeys(form.mistake for form in steps))
        yield Correction(mistakes, partial(_converted, steps), WRONG_FORM_SHARE)


def _converted(steps: Sequence[Form], trial: Trial) -> Reply:
    """The reply in lower case, and converted by each step that applies to it."""
    if trial.reply.error:
        return trial.reply
    value = _with_each_string(lambda text: text.strip().lower(), trial.reply.value)
    for form in steps:
        converted = form.convert(value, *trial.args)
        value = value if converted is None else converted
    return Reply(value)


def _with_each_string(change: Callable[[str], Any], value: Any, depth: int = 3) -> Any:
    if isinstance(value, list) and depth:
        return [_with_each_string(change, item, depth - 1) for item in value]
    return change(value) if isinstance(value, str) else value


def _number(text: str) -> float | str:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text


def _one_of_several(place: int, value: Any, *args: Any) -> Any:
    values = list(value.values()) if isinstance(value, dict) else value
    is_several = isinstance(values, list) and max(2, place + 1) <= len(values) <= MOST_VALUES
    return values[place] if is_several else None


def _values_in_order(value: Any, *args: Any) -> list[Any] | None:
    """The values of a dictionary whose keys are consecutive whole numbers."""
    if not isinstance(value, dict) or not all(k.isdecimal() and len(k) < 9 for k in value):
        return None
    by_number = {int(key): item for key, item in value.items()}
    first = min(by_number, default=0)
    return [by_number.get(first + step) for step in range(len(by_number))]


def _without_outer_brackets(value: Any, *args: Any) -> Any:
    return value[0] if isinstance(value, list) and len(value) == 1 else None


def _without_inner_brackets(value: Any, *args: Any) -> list[Any] | None:
    return [row[0] for row in value] if _width(value) == 1 else None


def _transposed(value: Any, *args: Any) -> list[Any] | None:
    return [list(column) for column in zip(*value, strict=True)] if _width(value) else None


def _width(value: Any) -> int | None:
    """The length of the rows, if the value is a table."""
    if not isinstance(value, list) or not all(isinstance(row, list) for row in value):
        return None
    lengths = set(map(len, value))
    return lengths.pop() if len(lengths) == 1 else None


def _unrounded(value: Any, right: Any) -> Any:
    """The value, with each number that is a right one rounded or cut off put back in full."""
    try:
        exact = np.array(right, dtype=float)
    except (TypeError, ValueError):
        return None
    numbers = as_numbers(value, exact.shape)
    if numbers is None or not (np.abs(numbers) < 1e12).all():
        return None
    for decimals in range(1, MOST_DECIMALS + 1):
        if (numbers.round(decimals) == numbers).all():
            is_close = np.abs(numbers - exact) < 10.0**-decimals
            return np.where(is_close, exact, numbers).tolist()
    return None
