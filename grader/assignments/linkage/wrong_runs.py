"""Could a run with these slips have given this list of merges?

The student's merges are made one by one on the matrix that such a run would keep, so that any
order among ties is followed. Some slips spoil the matrix in ways that depend on details of the
code. For those, the first wrong row must show the slip, and after it anything may happen.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from grader.assignments.common.caching import remembered
from grader.assignments.common.slips import Slips, SlipsOf
from grader.assignments.linkage import mistakes
from grader.assignments.linkage.cluster_distance import wrong_distance
from grader.assignments.linkage.inputs import MEASURES
from grader.assignments.linkage.mix_ups import method_used
from grader.assignments.linkage.update_row import ROW_SLIPS, wrong_row
from grader.judge.values import TOLERANCE, as_numbers

# These come from a faulty `cluster_distance`, which measures each pair of clusters afresh.
DISTANCE_SLIPS: SlipsOf = {
    mistakes.DIVIDED_BY_POINTS: ["by points"],
    mistakes.WRONG_DIVISOR: ["by nothing", "by a", "by b", "by a, times b"],
    mistakes.MIDDLE_FOR_MEAN: ["median", "midrange"],
    mistakes.PAIRS_BY_POSITION: ["zipped", "indexed by two lists"],
    mistakes.PAIRS_NOT_ACROSS: ["pairs of the union"],
}
MEASURED_AFRESH = {slip for slips in DISTANCE_SLIPS.values() for slip in slips}
# Once the matrix is not symmetric, it matters which part of it is searched.
ROW_ONLY = ["row only", "row only, upper search"]
COLUMN_ONLY = ["column only", "column only, upper search"]
SLIPS: SlipsOf = {
    **ROW_SLIPS,
    **DISTANCE_SLIPS,
    mistakes.MATRIX_AS_POINTS: ["matrix as points"],
    mistakes.WRONG_WEIGHTS: ["first size grown", "second size grown"],
    mistakes.NOT_UPDATED: [
        "first row kept",
        "second row kept",
        *ROW_ONLY,
        *COLUMN_ONLY,
    ],
    mistakes.FARTHEST_PAIR: ["farthest", "farthest for complete"],
    mistakes.SQUARED_HEIGHTS: ["matrix squared", "heights squared"],
    mistakes.WRONG_HEIGHTS: ["any heights"],
    mistakes.WRONG_NUMBERS: ["any numbers"],
    mistakes.WRONG_SIZES: ["any sizes", "sizes as recorded", "sizes never grow", "sizes grow by 1"],
    mistakes.LAST_MERGE_MISSING: ["stops early"],
    mistakes.ZEROS_SKIPPED: ["zeros skipped"],
    mistakes.TIES_MIXED: ["ties mixed"],
    mistakes.LEFT_IN_PLAY: ["left in play"],
    mistakes.MERGED_WITH_ITSELF: ["diagonal searched"],
    mistakes.ENTRIES_LEFT_AT_ZERO: [
        "entries left at 0",
        "0 below the diagonal",
        "0 above the diagonal",
    ],
}
AVERAGE_ONLY = {
    slip
    for mistake in (
        mistakes.UNWEIGHTED_ROWS,
        mistakes.WEIGHTS_SWAPPED,
        mistakes.ROWS_WRONGLY_DIVIDED,
        mistakes.WRONG_WEIGHTS,
        mistakes.DIVIDED_BY_POINTS,
        mistakes.WRONG_DIVISOR,
        mistakes.MIDDLE_FOR_MEAN,
    )
    for slip in SLIPS[mistake]
}
OPTIONAL = frozenset(SLIPS[mistakes.NOT_UPDATED])  # each method may have its own update
# Only the clusters' numbers show these, so they cannot be seen where the numbers are wrong.
NEED_NUMBERS = {"ties mixed", "left in play", "diagonal searched", "entries left at 0"}
COMMON = [
    mistakes.UNWEIGHTED_ROWS,
    mistakes.COMPLETE_WITH_MIN,
    mistakes.WRONG_NUMBERS,
    mistakes.WRONG_SIZES,
    mistakes.ZEROS_SKIPPED,
]
# With these, it matters which of the two merging clusters the code takes for the first.
ORDERED = {
    *("first size grown", "second size grown", "sizes grow by 1"),
    *("first row kept", "second row kept"),
    *("by a", "by b", "by a, times b", "zipped", "indexed by two lists"),
}
Pair = tuple[int, int]
Row = Sequence[float]


class Run:
    """The matrix of a run with slips. Entries that are out of the search are NaN.

    `place` gives the row of each cluster in play, and `members` the points of every cluster.
    Code that keeps its clusters `by_number` puts the older of two first; other code the upper row.
    """

    def __init__(self, slips: Slips, D: np.ndarray, method: str, by_number: bool = False) -> None:
        if "matrix as points" in slips:
            D = cdist(D, D)
        self.by_number = by_number
        self.slips, self.D, self.method = slips, D, method_used(slips, method)
        self.matrix = D**2 if "matrix squared" in slips else D.copy()
        if "by points" in slips and self.method == "average":
            self.matrix /= 2
        self.slack = TOLERANCE * max(1.0, self.matrix.max())
        np.fill_diagonal(self.matrix, np.nan)
        self.members = [[point] for point in range(len(D))]
        self.place: dict[float, int] = {point: point for point in range(len(D))}
        self.sizes = [1.0] * len(D)  # by row
        self.farthest = "farthest" in slips or f"farthest for {method}" in slips

    def due(self) -> tuple[float, list[Pair]]:
        """The height of the next merge, and the pairs of rows that it may join."""
        entries = self.matrix
        if self.slips & {"row only, upper search", "column only, upper search"}:
            entries = np.where(np.tri(len(entries), dtype=bool), np.nan, entries)
        height = (np.fmax if self.farthest else np.fmin).reduce(entries, axis=None)
        rows, columns = np.nonzero(np.abs(entries - height) <= self.slack)
        return height, list(zip(rows.tolist(), columns.tolist(), strict=True))

    def fits(self, pair: Pair, due: float, row: Row) -> bool:
        """Would the merge of this pair of rows be recorded like this?"""
        a, b, height, size = row
        numbers = "any numbers" in self.slips or {self.place.get(a), self.place.get(b)} == {*pair}
        heights = self.is_height(height, due)
        if "sizes as recorded" in self.slips:
            return numbers and heights and 1 <= size <= 2 * len(self.D)
        together = self.sizes[pair[0]] + self.sizes[pair[1]]
        return numbers and heights and (size == together or "any sizes" in self.slips)

    def likeliest(self, pairs: list[Pair], row: Row) -> Pair:
        """The pair that the row names, if it is among these, in the order that the code takes."""
        named = {self.place.get(row[0]), self.place.get(row[1])}
        age = {at: number if self.by_number else at for number, at in self.place.items()}
        return min(pairs, key=lambda pair: ({*pair} != named, age[pair[0]]))

    def is_height(self, height: float, entry: float) -> bool:
        """Would a merge at this entry of the matrix be recorded with this height?"""
        expected = entry**2 if "heights squared" in self.slips else entry
        return "any heights" in self.slips or abs(height - expected) <= max(
            self.slack, TOLERANCE * expected
        )

    def merge(self, pair: Pair, recorded_size: float) -> None:
        """Put the merged cluster in the first row of the pair."""
        i, j = pair
        a, b = (number for row in pair for number, at in self.place.items() if at == row)
        points = self.members[int(a)] + self.members[int(b)]
        row = self._measured(points, i, j) if self.slips & MEASURED_AFRESH else self._updated(i, j)
        if self.slips.isdisjoint(COLUMN_ONLY):
            self.matrix[i] = row
        if self.slips.isdisjoint(ROW_ONLY):
            self.matrix[:, i] = row
        self.matrix[j] = self.matrix[:, j] = self.matrix[i, i] = np.nan
        if "sizes as recorded" in self.slips:
            self.sizes[i] = recorded_size
        elif "sizes grow by 1" in self.slips:
            self.sizes[i] += 1
        elif "sizes never grow" not in self.slips:
            self.sizes[i] += self.sizes[j]
        self.place[len(self.members)] = self.place.pop(a)
        del self.place[b]
        self.members.append(points)

    def _measured(self, points: list[int], i: int, j: int) -> np.ndarray:
        slips, row = self.slips & MEASURED_AFRESH, np.full(len(self.D), np.nan)
        for number, k in self.place.items():
            if k not in (i, j):
                other = self.members[int(number)]
                first, second = (other, points) if self.by_number or k < i else (points, other)
                row[k] = wrong_distance(slips, self.D, first, second, self.method)
        return row

    def _read(self, i: int) -> np.ndarray:
        """Row i, for code that may have filled in only one triangle for the points."""
        row = self.matrix[i]
        if i not in self.place or not self.slips & {"0 below the diagonal", "0 above the diagonal"}:
            return row
        below = "0 below the diagonal" in self.slips
        empty = [k in self.place and (k < i) == below for k in range(len(row))]
        return np.where(empty, 0, row)

    def _updated(self, i: int, j: int) -> np.ndarray:
        row_i, row_j, size_i, size_j = self._read(i), self._read(j), self.sizes[i], self.sizes[j]
        if "first row kept" in self.slips:
            return row_i.copy()
        if "second row kept" in self.slips:
            return row_j.copy()
        if "first size grown" in self.slips:
            size_i += size_j
        if "second size grown" in self.slips:
            size_j += size_i
        return wrong_row(self.slips, row_i, row_j, size_i, size_j, self.method)


def could_give(slips: Slips, value: Any, D: np.ndarray, method: str) -> bool:
    slips = _with_an_effect(slips, D, method)
    if value is None:
        if "indexed by two lists" in slips and len(D) >= 5:  # clusters of 2 and 3 points may meet
            return True
        return "zeros skipped" in slips or (
            "ties mixed" in slips and _meets_a_tie(Run(slips - ORDERED, D, method))
        )
    if value == []:
        return "zeros skipped" in slips or ("stops early" in slips and len(D) == 2)
    if not isinstance(value, list) or len(value) > 2 * len(D):
        return False
    rows = as_numbers(value, (len(value), 4))
    return rows is not None and _could_record(slips, tuple(map(tuple, rows.tolist())), D, method)


def _with_an_effect(slips: Slips, D: np.ndarray, method: str) -> Slips:
    """The slips without those that cannot show in a run on this input."""
    if np.count_nonzero(D) == D.size - len(D):
        slips -= {"zeros skipped"}
    if "any numbers" in slips:
        slips -= NEED_NUMBERS
    if method != "complete":
        slips -= {"single for complete", "farthest for complete"}
    return slips if method_used(slips, method) == "average" else slips - AVERAGE_ONLY


@remembered
def _could_record(slips: Slips, rows: Sequence[Row], D: np.ndarray, method: str) -> bool:
    if "any heights" in slips and len(D) > 6 and _has_squared_heights(slips, rows, D, method):
        return False
    orders = (False, True) if slips & ORDERED else (False,)
    try:
        return any(_follows(Run(slips, D, method, order), rows) for order in orders)
    except IndexError:  # D[a, b], for two lists of different lengths
        return False


def _follows(run: Run, rows: Sequence[Row]) -> bool:
    """Is each row what the run would record, up to any point after which anything may happen?"""
    for row in rows:
        if len(run.place) == 1:
            return False
        due, pairs = run.due()
        if "ties mixed" in run.slips and _is_tie(pairs):
            return True
        fitting = [pair for pair in pairs if run.fits(pair, due, row)]
        if not fitting:
            return _shows_a_slip(run, due, row)
        if _is_tie(fitting) and not _ends_with_right_number(rows, len(run.D)):
            return True  # without the numbers, there is no telling which pair it merged
        run.merge(run.likeliest(fitting, row), row[3])
    return len(run.place) == (2 if "stops early" in run.slips else 1)


def _shows_a_slip(run: Run, due: float, row: Row) -> bool:
    """Is this wrong row, where a merge at `due` should be, the sign of one of the run's slips?"""
    a, b, height, size = row
    if "zeros skipped" in run.slips and due == 0 and height != 0:
        return _passes_over_zero(run, row)
    known = range(len(run.members))
    wins = height <= due + run.slack
    if not (a in known and b in known and wins and size >= 1):
        return False
    if a == b and a in run.place:
        return "diagonal searched" in run.slips
    if a in run.place and b in run.place:
        is_merged = max(a, b) >= len(run.D)
        is_apart = run.matrix[run.place[a], run.place[b]] > 0
        return "entries left at 0" in run.slips and height == 0 and is_merged and is_apart
    if "left in play" not in run.slips:
        return False
    first, second = run.members[int(a)], run.members[int(b)]
    overlap = not set(first).isdisjoint(second)
    return overlap or run.is_height(height, MEASURES[run.method](run.D[first][:, second]))


def _passes_over_zero(run: Run, row: Row) -> bool:
    """Does the row merge two other clusters at their own distance, or are only zeros left?"""
    a, b, height, _ = row
    above_zero = run.matrix[run.matrix > 0]
    if not len(above_zero):
        return True
    if "any numbers" in run.slips:
        return run.is_height(height, above_zero.min())
    if a not in run.place or b not in run.place:
        return False
    return run.is_height(height, run.matrix[run.place[a], run.place[b]])


def _is_tie(pairs: list[Pair]) -> bool:
    return len({frozenset(pair) for pair in pairs}) > 1


def _meets_a_tie(run: Run) -> bool:
    while len(run.place) > 2:
        _, pairs = run.due()
        if len(pairs) == 0 or _is_tie(pairs):
            return _is_tie(pairs)
        run.merge(pairs[0], run.sizes[pairs[0][0]] + run.sizes[pairs[0][1]])
    return False


def _ends_with_right_number(rows: Sequence[Row], n: int) -> bool:
    """Does the last merge name the cluster of the merge before it, as it must?"""
    return max(rows[-1][:2]) == n + len(rows) - 2


def _has_squared_heights(slips: Slips, rows: Sequence[Row], D: np.ndarray, method: str) -> bool:
    """Squares have a name of their own. On few points, heights can be squares by chance."""
    rest = slips - {"any heights"}
    is_squared = _could_record(rest | {"heights squared"}, rows, D, method)
    return is_squared and not _could_record(rest, rows, D, method)
