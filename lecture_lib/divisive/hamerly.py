"""A faster k-means, which makes the same assignments as `lloyd` but measures fewer points.

A point's margin is how much farther its second nearest centre is than its own. If its centre moves
by a and no other moves by more than b, the margin shrinks by at most a + b. So the point need not
be measured again until its margin is used up (Hamerly, "Making k-means even faster", 2010).

All work on the points' coordinates is a matrix product on their device. The labels and the margins
stay on the host. Wherever rounding could change an assignment, the textbook's code decides.
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lecture_lib.core.arrays import Array, Bools, Floats, Ints, namespace, to_numpy
from lecture_lib.core.pairwise import CACHED_ENTRIES, DEVICE_ENTRIES, cdist, slices
from lecture_lib.core.points import Points
from lecture_lib.core.products import (
    Centred,
    estimated_squares,
    first_nearest,
    product_error,
    rows_of,
)
from lecture_lib.core.tolerance import RELATIVE_ERROR
from lecture_lib.divisive.lloyd import lloyd, means

MEAN_ERROR = 1e-12  # Allows for the rounding of the means, as a share of a squared length.
TOO_FAR = 1e300  # More than any squared distance.


class End(NamedTuple):
    """The labels at which a run stops, and an estimate of their SSE."""

    labels: Ints
    sse: float


class Runs:
    """Runs from (runs, k, d) starts, side by side. Axis 0 of each array is a run that goes on.

    `centred` holds the points on their device, with the origin at their `median`.
    """

    def __init__(self, points: Points, centred: Centred, starts: Floats) -> None:
        self.points, self.centred, self.starts = points, centred, starts
        (runs, k, d), self.n, self.device = starts.shape, len(points), points.device
        self.X, self.centres = to_numpy(centred.moved), starts - to_numpy(centred.origin)
        self.numbers = np.arange(runs)
        self.labels, self.margins = np.full((runs, self.n), -1), np.zeros((runs, self.n))
        # Each cluster's totals: of its points' d coordinates, of their squared lengths, and of 1s.
        self.totals, self.most_squares = np.zeros((runs, k, d + 2)), np.zeros((runs, k))
        self.tied_at: set[tuple[int, int]] = set()

    def ends(self) -> list[End]:
        """Where each run stops, in the order of the starts."""
        ends = {}
        while len(self.numbers) > 0:
            has_moved, is_in_a_cycle = self._assign()
            is_unusual = is_in_a_cycle | self._has_unusable_totals()
            stops = is_unusual | ~has_moved
            if stops.any():
                for run in np.flatnonzero(stops).tolist():
                    end = self._textbook_end(run) if is_unusual[run] else self._end(run)
                    ends[self.numbers[run]] = end
                self._keep(~stops)
            self._move_centres()
        return [ends[number] for number in sorted(ends)]

    def _assign(self) -> tuple[Bools, Bools]:
        """Reassign the points. For each run: did any move, and has it met these labels before?"""
        rows = np.flatnonzero((self.margins <= 0).any(axis=0))
        if len(rows) > 0.8 * self.n:  # Then picking them out would cost more than it saves.
            rows = np.arange(self.n)
        labels, margins = self._measure(rows)
        is_in_a_cycle = np.zeros(len(labels), dtype=bool)
        for run in np.flatnonzero((margins <= 0).any(axis=1)).tolist():
            labels[run, margins[run] <= 0] = self._break_ties(run, rows[margins[run] <= 0])
            # Without a tie, every round lowers the SSE. So any cycle must pass through here.
            visit = self.numbers[run], hash(self.labels[run].tobytes())
            is_in_a_cycle[run] = visit in self.tied_at
            self.tied_at.add(visit)
        old = self.labels.take(rows, axis=1)
        has_moved = labels != old
        moved = np.flatnonzero(has_moved.any(axis=0))
        self._move_points(rows[moved], old.take(moved, axis=1), labels.take(moved, axis=1))
        for run in range(len(labels)):
            self.labels[run][rows], self.margins[run][rows] = labels[run], margins[run]
        return has_moved.any(axis=1), is_in_a_cycle

    def _measure(self, rows: Ints) -> tuple[Ints, Floats]:
        """The rows' nearest centres and their margins. A margin of 0 or less may be a tie."""
        xp, (runs, k, d) = self.device.xp, self.centres.shape
        flat = self.device.put(self.centres.reshape(-1, d))
        centres = Centred(flat, self.centred.origin, flat, xp.sum(flat * flat, axis=1))
        labels, margins = np.empty((runs, len(rows)), dtype=int), np.empty((runs, len(rows)))
        # Since |c|² <= 2|x|² + 2|x - c|², an error is a share of |x|² plus a share of |x - c|².
        share = 4 * product_error(d)
        for places, some in self._blocks(rows):
            squares = xp.reshape(estimated_squares(centres, some), (runs, k, -1))
            nearest, least, second = _least_two(squares)
            error = (share + MEAN_ERROR) * some.squares
            at_least = xp.sqrt(xp.abs(second - error)) * (1 - share - 10 * RELATIVE_ERROR)
            at_most = xp.sqrt(xp.abs(least) + error)
            labels[:, places] = to_numpy(nearest)
            margins[:, places] = to_numpy(at_least - at_most - self.points.tolerance)
        return labels, margins

    def _break_ties(self, run: int, rows: Ints) -> Ints:
        """The rows' nearest centres, with the means and the distances rounded as in `lloyd`."""
        is_first_round = self.labels[run, 0] < 0
        centres = self.centres[run] if is_first_round else means(self.X, self.labels[run])
        return first_nearest(cdist(self.X[rows], centres), self.points.tolerance)

    def _move_points(self, rows: Ints, old: Ints, new: Ints) -> None:
        """Take the rows out of the totals of their old clusters, and add them to the new."""
        xp, put, (runs, k, _) = self.device.xp, self.device.put, self.totals.shape
        clusters = put(np.arange(k, dtype=np.int32)[:, None])
        for places, some in self._blocks(rows):
            joins, leaves = (
                xp.astype(put(labels[:, None, places].astype(np.int32)) == clusters, xp.int8)
                for labels in (new, old)
            )
            signs = xp.reshape(xp.astype(joins - leaves, xp.float64), (runs * k, -1))
            change = (
                signs @ some.moved,
                signs @ some.squares[:, None],
                xp.sum(signs, axis=1)[:, None],
            )
            self.totals += to_numpy(xp.concat(change, axis=1)).reshape(self.totals.shape)

    def _has_unusable_totals(self) -> Bools:
        """For each run, whether a cluster is empty, or has lost its digits to a far point."""
        squares, sizes = self.totals[:, :, -2], self.totals[:, :, -1]
        self.most_squares = np.maximum(self.most_squares, squares)
        return ((sizes == 0) | (squares < self.most_squares / 1e6)).any(axis=1)

    def _move_centres(self) -> None:
        """Move each centre to its cluster's mean, and shrink the margins to match."""
        old, self.centres = self.centres, self.totals[:, :, :-2] / self.totals[:, :, -1:]
        steps = np.sqrt(((self.centres - old) ** 2).sum(axis=2))
        longest = np.sort(steps, axis=1)[:, -2:]  # For the longest step, b is the second longest.
        losses = np.minimum(steps + longest[:, -1:], longest.sum(axis=1, keepdims=True))
        for margins, labels, loss in zip(self.margins, self.labels, losses, strict=True):
            margins -= loss.take(labels)

    def _blocks(self, rows: Ints) -> Iterator[tuple[slice, Centred]]:
        """Ascending rows, a block at a time: the block's places among them, and its points."""
        entries = CACHED_ENTRIES // 2 if self.device.is_host else DEVICE_ENTRIES  # For two arrays.
        for places in slices(len(rows), max(256, entries // self.most_squares.size)):
            some = places if len(rows) == self.n else self.device.put(rows[places])
            moved, squares = rows_of(self.centred.moved, some), rows_of(self.centred.squares, some)
            yield places, Centred(moved, self.centred.origin, moved, squares)

    def _end(self, run: int) -> End:
        """A cluster's SSE is the total of its squared lengths, less its size times its mean's."""
        squares, sizes = self.totals[run, :, -2:].T
        return End(self.labels[run], squares.sum() - (sizes @ self.centres[run] ** 2).sum())

    def _textbook_end(self, run: int) -> End:
        last = deque(lloyd(self.points, self.starts[self.numbers[run]]), maxlen=1).pop()
        return End(last.labels, last.sse)

    def _keep(self, runs: Bools) -> None:
        self.numbers, self.centres = self.numbers[runs], self.centres[runs]
        self.labels, self.margins = self.labels[runs], self.margins[runs]
        self.totals, self.most_squares = self.totals[runs], self.most_squares[runs]


def _least_two(squares: Array) -> tuple[Array, Array, Array]:
    """Along axis 1: the place of the least value, that value, and the next. It spoils `squares`.

    If the least value occurs twice, the next is given as 0 and the place means nothing.
    A product finds the place several times as fast as `argmin` does.
    """
    xp = namespace(squares)
    least = xp.min(squares, axis=1)
    is_least = xp.astype(squares == least[:, None, :], xp.float64)
    place = xp.arange(squares.shape[1], dtype=xp.float64, device=squares.device) @ is_least
    is_tied = xp.sum(is_least, axis=1) > 1
    is_least *= TOO_FAR
    squares += is_least
    second = xp.min(squares, axis=1)
    second[is_tied] = 0
    return place, least, second
