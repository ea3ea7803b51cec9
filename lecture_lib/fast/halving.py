"""Search between sets of points by their bounding boxes, halving them only as needed."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from lecture_lib.core.arrays import Bools, Floats, Ints
from lecture_lib.fast.neighbours import BATCH

MOST_DIMENSIONS = 3  # In more, boxes are too loose a fit to rule much out.

Judge = Callable[[Ints, Ints, Floats, Floats], Bools]


def lengths_of(steps: Floats, p: int) -> Floats:
    """The length of each column."""
    return np.sqrt((steps * steps).sum(axis=0)) if p == 2 else np.abs(steps).sum(axis=0)


class BoxedSets(NamedTuple):
    """Sets of rows, one after another, with each set's size, leader and box.

    Points and corners are columns here, since NumPy works fastest along rows.
    """

    rows: Ints
    sizes: Ints
    leaders: Ints
    low: Floats
    high: Floats

    def gaps(self, a: Ints, b: Ints, p: int) -> Floats:
        """How far boxes a are from boxes b. None of their points can be nearer."""
        left = self.low.take(a, axis=1) - self.high.take(b, axis=1)
        right = self.low.take(b, axis=1) - self.high.take(a, axis=1)
        return lengths_of(np.maximum(left, right).clip(min=0), p)


def boxed(columns: Floats, rows: Ints, sets: Ints) -> BoxedSets:
    """The boxes of sets numbered from 0, none empty. A set's leader is its first row."""
    rows, sizes = rows[np.argsort(sets, kind="stable")], np.bincount(sets)
    starts, values = np.cumsum(sizes) - sizes, columns.take(rows, axis=1)
    low, high = (f.reduceat(values, starts, axis=1) for f in (np.minimum, np.maximum))
    return BoxedSets(rows, sizes, rows[starts], low, high)


def search(
    columns: Floats,
    whole: BoxedSets,
    batches: Iterable[Ints],
    p: int,
    judge: Judge,
) -> None:
    """Narrow down pairs of boxes until the judge has no more use for any.

    It gets each pair's two leaders, their distance, and the gap between the boxes.
    It answers which pairs might still hold something better than it has seen.
    """
    for batch in batches:
        waiting = [(whole, batch)]
        while waiting:
            boxes, pairs = waiting.pop()
            a, b = boxes.leaders[pairs]
            apart = lengths_of(columns.take(a, axis=1) - columns.take(b, axis=1), p)
            wanted = judge(a, b, apart, boxes.gaps(pairs[0], pairs[1], p))
            if wanted.any():
                boxes, pairs = halved(columns, boxes, pairs.compress(wanted, axis=1))
                waiting += [(boxes, some) for some in in_batches(pairs)]


def in_batches(pairs: Ints) -> list[Ints]:
    """A (2, m) array of pairs, cut into parts that take little memory to work on."""
    return np.array_split(pairs, 1 + 2 * pairs.shape[1] // BATCH, axis=1)


def halved(columns: Floats, boxes: BoxedSets, pairs: Ints) -> tuple[BoxedSets, Ints]:
    """The paired boxes, the wider ones cut across their longest side, and new pairs."""
    used = np.bincount(pairs.ravel(), minlength=len(boxes.sizes)) > 0
    sides = (boxes.high - boxes.low) * used
    widths = sides.max(axis=0)
    cut = widths > widths.max() / 4
    rows = boxes.rows[used.repeat(boxes.sizes)]
    box = np.flatnonzero(used).repeat(boxes.sizes[used])
    axis = sides.argmax(axis=0)[box]
    x = columns[axis, rows]
    upper = cut[box] & (x - boxes.low[axis, box] > boxes.high[axis, box] - x)

    parts = used.astype(int) + cut
    lower = np.cumsum(parts) - parts  # The new number of each box's lower half.
    a, b = lower[pairs]
    cut_a, cut_b = cut[pairs]
    both = cut_a & cut_b
    firsts = np.concatenate([a, a[cut_a] + 1, a[cut_b], a[both] + 1])
    seconds = np.concatenate([b, b[cut_a], b[cut_b] + 1, b[both] + 1])
    return boxed(columns, rows, lower[box] + upper), np.array([firsts, seconds])
