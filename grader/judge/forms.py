"""Right content in another form than the task asks for: the forms that any function may return."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from operator import is_not
from typing import Any

import numpy as np

from grader.judge.exercise import Args, CodeExercise, Form
from grader.judge.marks import Mistake
from grader.judge.reply import Reply
from grader.judge.trials import WRONG_FORM_SHARE, Correction, Results, Trial, reference_result
from grader.judge.values import as_numbers, copied, exact_key

MAX_VALUES = 4  # that a function may return side by side
MAX_CONVERSIONS = 3
PAIR = re.compile(r"\((\d{1,2})(?:\.0)?, (\d{1,2})(?:\.0)?\)")  # a tuple as a key in JSON
MAX_DECIMALS = 5  # rounding to more is within the tolerance

Chain = tuple[int, ...]  # conversions to make in turn, by their places in `_forms_of(exercise)`

EXTRA_VALUE = Mistake(
    "extra-value",
    "more values than the task asks for",
    "You returned the result together with something else. Return the result alone.",
)
DICTIONARY = Mistake(
    "dictionary-for-list",
    "a dictionary in place of a list",
    "You returned a dictionary. Return the same content as a list or an array.",
)
ROW_LAYOUT = Mistake(
    "row-layout",
    "rows in another layout",
    "Your rows are dictionaries, or have extra brackets. Make each a list or a tuple, as shown.",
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
FORM_MISTAKES = (EXTRA_VALUE, DICTIONARY, ROW_LAYOUT, EXTRA_BRACKETS, TRANSPOSED, TEXT, ROUNDED)


def form_corrections(exercise: CodeExercise, failed: Sequence[Trial]) -> Iterator[Correction]:
    """The corrections of form to try: chains of conversions, shortest first.

    The first is the empty chain, which changes only the letter case and costs nothing.
    A chain is left out unless it turns the results of these trials into something new.
    """
    forms, returned = _forms_of(exercise), [trial for trial in failed if not trial.reply.error]
    for chain in _chains(exercise, Results.of(returned)):
        steps = [forms[place] for place in chain]
        mistakes = tuple(dict.fromkeys(form.mistake for form in steps))
        yield Correction(mistakes, partial(_converted, steps), WRONG_FORM_SHARE if steps else 1)


@lru_cache(maxsize=16)  # since students who make the same mistake get the same results
def _chains(exercise: CodeExercise, results: Results) -> list[Chain]:
    """The chains that give new results, found by a breadth-first search."""
    forms, trials = _forms_of(exercise), results.trials
    unconverted = [_converted((), trial).value for trial in trials]
    seen, chains = {exact_key(unconverted)}, []
    waiting: deque[tuple[Chain, list[Any]]] = deque([((), unconverted)])
    while waiting:
        chain, values = waiting.popleft()
        chains.append(chain)
        steps = [forms[place] for place in chain]
        if len(steps) == MAX_CONVERSIONS or any(form.mistake == ROUNDED for form in steps):
            continue
        for place, form in enumerate(forms):
            if form in steps:
                continue
            converted = list(map(partial(_apply, form), values, trials))
            is_changed = any(map(is_not, converted, values))  # quicker to see than a new key
            if is_changed and (key := exact_key(converted)) not in seen:
                seen.add(key)
                waiting.append(((*chain, place), converted))
    return chains


def _forms_of(exercise: CodeExercise) -> list[Form]:
    own = [Form(form.mistake, partial(_convert_with_copies, form)) for form in exercise.forms]
    return [*own, *_general_forms(exercise)]


def _convert_with_copies(form: Form, value: Any, *args: Any) -> Any:
    return form.convert(value, *copied(args))


def _general_forms(exercise: CodeExercise) -> list[Form]:
    # By the identity of the arguments, which are stored too so that no others can take it over.
    right_results: dict[tuple[int, ...], tuple[Any, Args]] = {}

    def unrounded(value: Any, *args: Any) -> Any:
        key = tuple(map(id, args))
        if key not in right_results:
            right_results[key] = reference_result(exercise, args), args
        return _unrounded(value, right_results[key][0])

    return [
        Form(DICTIONARY, _values_in_order),
        Form(DICTIONARY, _rows_from_pairs),
        Form(DICTIONARY, _matrix_from_pairs),
        Form(ROW_LAYOUT, _rows_as_lists),
        Form(ROW_LAYOUT, _flat_rows),
        Form(EXTRA_BRACKETS, _without_outer_brackets),
        Form(EXTRA_BRACKETS, _without_inner_brackets),
        Form(TRANSPOSED, _transposed),
        Form(TEXT, _numbers_from_text),
        Form(ROUNDED, unrounded),
        *(Form(EXTRA_VALUE, partial(_one_of_several, place)) for place in range(MAX_VALUES)),
    ]


def _converted(steps: Sequence[Form], trial: Trial) -> Reply:
    """The reply in lower case, and converted by each step that applies to it."""
    if trial.reply.error:
        return trial.reply
    value = _with_each_string(lambda text: text.strip().lower(), trial.reply.value)
    for form in steps:
        value = _apply(form, value, trial)
    return Reply(value)


def _apply(form: Form, value: Any, trial: Trial) -> Any:
    """The converted value, or the same one if it is not in this form."""
    converted = form.convert(value, *trial.args)
    return value if converted is None else converted


def _with_each_string(change: Callable[[str], Any], value: Any, depth: int = 3) -> Any:
    if isinstance(value, list) and depth and not {int, float}.issuperset(map(type, value)):
        return [_with_each_string(change, item, depth - 1) for item in value]
    return change(value) if isinstance(value, str) else value


def _numbers_from_text(value: Any, *args: Any) -> Any:
    converted = _with_each_string(_number, value)
    return None if converted is value or converted == value else converted


def _number(text: str) -> float | str:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text


def _one_of_several(place: int, value: Any, *args: Any) -> Any:
    values = list(value.values()) if isinstance(value, dict) else value
    is_several = isinstance(values, list) and max(2, place + 1) <= len(values) <= MAX_VALUES
    return values[place] if is_several else None


def _values_in_order(value: Any, *args: Any) -> list[Any] | None:
    """The values of a dictionary whose keys are consecutive whole numbers."""
    if not isinstance(value, dict) or not all(k.isdecimal() and len(k) < 9 for k in value):
        return None
    by_number = {int(key): item for key, item in value.items()}
    first = min(by_number, default=0)
    return [by_number.get(first + step) for step in range(len(by_number))]


def _rows_from_pairs(value: Any, *args: Any) -> list[Any] | None:
    """Rows [i, j, entry], from a dictionary whose keys are pairs (i, j)."""
    if not isinstance(value, dict) or not value:
        return None
    pairs = [(PAIR.fullmatch(key), entry) for key, entry in value.items()]
    rows = [[int(pair[1]), int(pair[2]), entry] for pair, entry in pairs if pair]
    return rows if len(rows) == len(value) else None


def _matrix_from_pairs(value: Any, *args: Any) -> list[Any] | None:
    """The symmetric matrix for a dictionary whose keys are pairs (i, j). Other entries are 0."""
    if not (rows := _rows_from_pairs(value)):
        return None
    entries = {(j, i): entry for i, j, entry in rows} | {(i, j): entry for i, j, entry in rows}
    places = range(max(i for i, _ in entries) + 1)
    return [[entries.get((i, j), 0) for j in places] for i in places]


def _rows_as_lists(value: Any, *args: Any) -> list[Any] | None:
    if not isinstance(value, list):
        return None
    return [list(row.values()) if isinstance(row, dict) else row for row in value]


def _flat_rows(value: Any, *args: Any) -> list[Any] | None:
    """Rows such as (a, b, length), from rows such as ((a, b), length)."""

    def flat(row: Any) -> Any:
        match row:
            case [[a, b], *rest] | [*rest, [a, b]] if not any(isinstance(x, list) for x in rest):
                return [a, b, *rest]
        return row

    return list(map(flat, value)) if isinstance(value, list) else None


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
    for decimals in range(1, MAX_DECIMALS + 1):
        if (numbers.round(decimals) == numbers).all():
            is_close = np.abs(numbers - exact) < 10.0**-decimals
            return np.where(is_close, exact, numbers).tolist()
    return None
