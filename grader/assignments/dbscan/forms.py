"""Other reasonable forms for a neighbourhood, for the kinds of point and for a clustering."""

from typing import Any

import numpy as np

from grader.assignments.common.forms import COUNTED_FROM_ONE, MASK, POINTS_FOR_ROWS, masked_rows
from grader.assignments.common.labels import as_mask
from grader.judge.exercise import Form
from grader.judge.marks import Mistake
from grader.judge.values import as_numbers
from lecture_lib import NOISE

KINDS = ("core", "border", "noise")
WITH_DISTANCES = Mistake(
    "rows-with-distances",
    "row numbers paired with distances",
    "You returned both for each row. Return only the one that the task asks for.",
)
OTHER_WORDS = Mistake(
    "other-words-for-kinds",
    "other names for the kinds",
    'Use exactly the strings "core", "border" and "noise".',
)
GROUPS = Mistake(
    "groups-for-labels",
    "groups in place of one entry for each row",
    "You returned lists of the members of each group. Return one list, with an entry for each row.",
)
OTHER_NOISE_LABEL = Mistake(
    "other-noise-label",
    "another label for noise",
    "You marked noise with a value of your own, such as 0 or None. The task asks for -1.",
)
SYNONYMS = {
    "core": ("c", "central", "interior"),
    "border": ("b", "boundary", "edge"),
    "noise": ("n", "outlier", "noisy"),
}
NUMBERED_KINDS = ((1, 0, -1), (2, 1, 0), (0, 1, 2), (1, 2, 3), (1, 2, 0))


def rows_of_mask(value: Any, X: np.ndarray, *rest: Any) -> list[int] | None:
    return masked_rows(value, len(X))


def rows_of_points(value: Any, X: np.ndarray, *rest: Any) -> list[int] | None:
    """The rows of X that hold the listed points, if each point is listed as often as it occurs."""
    points = as_numbers(value, (len(value), X.shape[1])) if isinstance(value, list) else None
    if points is None:
        return None
    rows = np.flatnonzero((X[:, None] == points).all(axis=2).any(axis=1))
    return rows.tolist() if len(rows) == len(points) else None


def rows_from_zero(value: Any, X: np.ndarray, *rest: Any) -> list[int] | None:
    listed = as_mask(value, len(X) + 1)
    return None if listed is None or listed[0] else np.flatnonzero(listed[1:]).tolist()


def column_of_pairs(column: int) -> Form:
    """The form of a list of pairs, of which the task asks only for this half."""

    def convert(value: Any, *args: Any) -> list[float] | None:
        pairs = as_numbers(value, (len(value), 2)) if isinstance(value, list) else None
        return None if pairs is None else pairs[:, column].tolist()

    return Form(WITH_DISTANCES, convert)


def _members(group: Any, X: np.ndarray) -> list[int] | None:
    """The rows of a group that is given as row numbers, as a mask or as points."""
    if isinstance(group, list) and group and isinstance(group[0], bool):
        return rows_of_mask(group, X)
    listed = as_mask(group, len(X))
    return rows_of_points(group, X) if listed is None else np.flatnonzero(listed).tolist()


def _entry_for_each_row(groups: dict[Any, Any], X: np.ndarray, others: Any) -> list[Any] | None:
    """Each row's key in `groups`, and `others` for a row in none. A later group wins."""
    entries = [others] * len(X)
    for key, group in groups.items():
        if (rows := _members(group, X)) is None:
            return None
        for row in rows:
            entries[row] = key
    return entries


def kinds_of_groups(value: Any, X: np.ndarray, *rest: Any) -> list[str] | None:
    """From the core, border and noise points: three lists in that order, or a dictionary."""
    if isinstance(value, list) and len(value) == len(KINDS):
        value = dict(zip(KINDS, value, strict=True))
    if not isinstance(value, dict):
        return None
    return _entry_for_each_row({_kind(key): group for key, group in value.items()}, X, None)


def kinds_of_words(value: Any, *args: Any) -> list[Any] | None:
    return list(map(_kind, value)) if isinstance(value, list) else None


def _kind(word: Any) -> Any:
    """The task's word for "Core point", "boundary" and the like. Anything else stays as it is."""
    first = str(word).lower().replace("_", " ").split(" ")[0]
    return next((kind for kind in KINDS if first in (kind, *SYNONYMS[kind])), word)


def numbered_kinds(numbers: tuple[int, ...]) -> Form:
    """The form in which these numbers stand for core, border and noise."""

    def convert(value: Any, *args: Any) -> list[str] | None:
        is_numbered = isinstance(value, list) and all(entry in numbers for entry in value)
        return [KINDS[numbers.index(entry)] for entry in value] if is_numbered else None

    return Form(OTHER_WORDS, convert)


def labels_of_groups(value: Any, X: np.ndarray, *rest: Any) -> list[int] | None:
    """From a list or a dictionary of clusters. Noise is left out, or has the key -1 or "noise"."""
    if isinstance(value, dict):
        value = [group for key, group in value.items() if _kind(key) not in ("-1", "noise")]
    return (
        _entry_for_each_row(dict(enumerate(value)), X, NOISE) if isinstance(value, list) else None
    )


def noise_from_zero(value: Any, X: np.ndarray, *rest: Any) -> list[float] | None:
    labels = as_numbers(value, (len(X),))
    return None if labels is None or NOISE in labels else (labels - 1).tolist()


def noise_from_marker(value: Any, *args: Any) -> list[Any] | None:
    """With -1 in place of None, NaN, "noise" or another negative number."""

    def is_marker(label: Any) -> bool:
        is_number = isinstance(label, int | float)
        return not label >= 0 if is_number else label is None or _kind(label) == "noise"

    return [NOISE if is_marker(v) else v for v in value] if isinstance(value, list) else None


OF_A_NEIGHBOURHOOD = (
    Form(MASK, rows_of_mask),
    Form(POINTS_FOR_ROWS, rows_of_points),
    Form(COUNTED_FROM_ONE, rows_from_zero),
    *map(column_of_pairs, (0, 1)),
)
OF_KINDS = (
    Form(OTHER_WORDS, kinds_of_words),
    *map(numbered_kinds, NUMBERED_KINDS),
    Form(GROUPS, kinds_of_groups),
)
OF_LABELS = (
    Form(OTHER_NOISE_LABEL, noise_from_zero),
    Form(OTHER_NOISE_LABEL, noise_from_marker),
    Form(GROUPS, labels_of_groups),
)
