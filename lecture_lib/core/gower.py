"""Gower's dissimilarity, for tables that mix numbers with categories and have missing values."""

import re
from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from typing import Any, Literal, NamedTuple

import numpy as np

from lecture_lib.core.arrays import Floats
from lecture_lib.core.checks import as_length, check_memory, row_names
from lecture_lib.core.columns import Column, read_columns
from lecture_lib.core.distances import Distances, Rows
from lecture_lib.core.pairwise import CACHED_ENTRIES, slices
from lecture_lib.core.tolerance import tolerance_of

Kind = Literal["numeric", "categorical", "asymmetric"]


class Feature(NamedTuple):
    """A column as numbers, with nan where a value is missing. A difference is divided by `span`."""

    kind: Kind
    values: Floats
    span: float
    weight: float

    def compare(self, a: Rows, b: Rows) -> tuple[Floats, Floats | float]:
        """For each pair of rows, the difference from 0 to 1, and the weight that it carries."""
        x, y = self.values.take(a)[:, None], self.values.take(b)
        difference = np.abs(x - y) / self.span
        if self.kind == "categorical":
            difference = np.minimum(difference, 1)
        if self.kind == "asymmetric":
            counts = x + y > 0
        elif np.isnan(x).any() or np.isnan(y).any():
            counts = ~np.isnan(difference)
        else:
            return difference, self.weight
        return np.where(counts, difference, 0), np.where(counts, self.weight, 0.0)


class Gower(Distances):
    """Gower's dissimilarities between the rows of a mixed table. Use them as any `Distances`.

    The table is a DataFrame, a dictionary of columns, a list of rows or an array. Each column
    gives a difference from 0 to 1, and the dissimilarity is the weighted mean of these.

    - A numeric column gives the absolute difference divided by the column's range. An ordered
      pandas categorical counts as its ranks, and a constant column gives 0.
    - A column of text, or one that is listed in `categorical`, gives 0 for equal values and
      otherwise 1. So does a pandas categorical without an order.
    - A column that is listed in `asymmetric` holds 0 and 1, and is left out for two rows that
      both hold 0. If that leaves no column, the rows are at 0.
    - A column is left out for two rows if either value is missing: None, nan or blank text.
      It is an error to compare two rows that have no column in which both have a value.

    Columns are given by name, or by number if they have no names. `weights` maps columns to
    weights, which are otherwise 1. `kinds` tells how each column was read. Dissimilarities are
    computed when they are needed, so they take no memory until a method asks for the matrix.

    >>> Gower({"age": [20, 30, 60], "town": ["Ely", "Ely", "Ayr"]}, names="ABC")
    Distances
           A      B      C
    A      0  0.125      1
    B  0.125      0  0.875
    C      1  0.875      0
    """

    def __init__(
        self,
        table: Any,
        names: Iterable[object] | None = None,
        *,
        categorical: Iterable[Hashable] = (),
        asymmetric: Iterable[Hashable] = (),
        weights: Mapping[Hashable, float] | None = None,
    ) -> None:
        columns = read_columns(table)
        stated: dict[Hashable, Kind] = {}
        stated |= dict.fromkeys(_column_names("categorical", categorical, columns), "categorical")
        stated |= dict.fromkeys(_column_names("asymmetric", asymmetric, columns), "asymmetric")
        weight_of = _weights(weights, columns)
        used = [column for column in columns if weight_of[column.name] > 0]
        self._features = [
            _feature(column, stated.get(column.name) or _kind_of(column), weight_of[column.name])
            for column in used
        ]
        self.kinds = {c.name: f.kind for c, f in zip(used, self._features, strict=True)}
        self._known = np.column_stack([~column.missing for column in used])
        if (is_blank := ~self._known.any(axis=1)).any():
            raise ValueError(f"row {is_blank.argmax()} of the table has no values; drop that row")
        self.names = row_names(names, table, len(self._known))
        self.euclidean = False
        self.tolerance = max(map(_tolerance, self._features))

    def __len__(self) -> int:
        return len(self.names)

    def between(self, a: Rows, b: Rows) -> Floats:
        """The (len(a), len(b)) block of dissimilarities from rows a to rows b."""
        a, b = np.asarray(a, dtype=int), np.asarray(b, dtype=int)
        block = np.empty((len(a), len(b)))
        for rows in slices(len(a), CACHED_ENTRIES // max(1, len(b))):
            block[rows] = self._weighted_means(a[rows], b)
        return block

    def take(self, rows: Rows) -> "Gower":
        """Some of the rows. The ranges remain those of the whole table."""
        part = copy(self)
        part._features = [f._replace(values=f.values.take(rows)) for f in self._features]
        part._known = self._known.take(rows, axis=0)
        part.names = tuple(self.names[row] for row in rows)
        return part

    @property
    def matrix(self) -> Floats:  # type: ignore[override]
        """All (n, n) dissimilarities, computed on each use."""
        check_memory(len(self))
        return self.between(range(len(self)), range(len(self)))

    def _weighted_means(self, a: Rows, b: Rows) -> Floats:
        total, total_weight = np.zeros((2, len(a), len(b)))
        for feature in self._features:
            difference, weight = feature.compare(a, b)
            total += weight * difference
            total_weight += weight
        if not total_weight.all():
            self._check_comparable(a, b)
        return np.divide(total, total_weight, out=total, where=total_weight > 0)

    def _check_comparable(self, a: Rows, b: Rows) -> None:
        share_a_column = self._known.take(a, axis=0) @ self._known.take(b, axis=0).T
        if not share_a_column.all():
            i, j = np.argwhere(~share_a_column)[0]
            raise ValueError(
                f"rows {self.names[a[i]]} and {self.names[b[j]]} have no column in which both "
                "have a value; drop one of them, or fill in a value"
            )


def _column_names(argument: str, names: Any, columns: list[Column]) -> list[Hashable]:
    """The names in an argument, each of which must be a column's. One name needs no list."""
    listed = [names] if isinstance(names, str) or not np.iterable(names) else list(names)
    known = [column.name for column in columns]
    for name in listed:
        if isinstance(name, bool | np.bool_) or name not in known:
            raise ValueError(f"{argument} must name columns out of {known}, not {name!r}")
    return listed


def _weights(weights: Any, columns: list[Column]) -> dict[Hashable, float]:
    """The checked weight of every column."""
    weight_of = dict.fromkeys([column.name for column in columns], 1.0)
    if weights is not None:
        if not isinstance(weights, Mapping):
            raise ValueError("weights must be a dictionary from columns to numbers")
        for name in _column_names("weights", weights, columns):
            weight_of[name] = as_length(f"the weight of column {name!r}", weights[name])
    if not any(weight_of.values()):
        raise ValueError("weights must leave at least one column with a weight above 0")
    return weight_of


def _kind_of(column: Column) -> Kind:
    """Numeric or categorical. Text that holds numerals or dates could be either, and is refused."""
    if column.is_category:
        return "categorical"
    if not column.holds_text():
        return "numeric"
    rows = np.flatnonzero(~column.missing)
    if all(re.match(r"\d{4}-\d\d-\d\d", str(value)) for value in column.values[rows]):
        raise ValueError(
            f"{column} holds dates as text; turn them into numbers, such as days since the "
            "first, or list the column in Gower's categorical"
        )
    is_number = np.array([_reads_as_number(value) for value in column.values[rows]])
    if is_number.mean() < 0.5:
        return "categorical"
    suspects = rows if is_number.all() else rows[~is_number]
    row = next((row for row in suspects if isinstance(column.values[row], str)), suspects[0])
    raise ValueError(
        f"{column} looks numeric, but row {row} holds the text {column.values[row]!r}; turn the "
        "column into numbers, with None for a missing value, or list it in Gower's categorical"
    )


def _reads_as_number(value: Any) -> bool:
    try:
        float(value)
    except (TypeError, ValueError):
        return False
    return True


def _feature(column: Column, kind: Kind, weight: float) -> Feature:
    if kind == "categorical":
        return Feature(kind, column.codes(), 1.0, weight)
    values = column.binary() if kind == "asymmetric" else column.numbers()
    known = values[~column.missing]
    span = float(np.ptp(known)) if len(known) > 0 else 0.0
    return Feature(kind, values, span or 1.0, weight)


def _tolerance(feature: Feature) -> float:
    """How far off a difference can be because decimals were stored in binary."""
    known = feature.values[~np.isnan(feature.values)]
    return 2 * tolerance_of(known[:, None]) / feature.span if len(known) > 0 else 0.0
