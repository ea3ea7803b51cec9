"""Thin rods round boxes of points, which fit a slanting curve better than boxes do.

Between two such curves the corners of the boxes stick out, so that very many pairs of
boxes seem near. A rod runs along one of its box's diagonals.
"""

from typing import NamedTuple

import numpy as np

from lecture_lib.core.arrays import Floats, Ints

SLACK = 1e-14  # More than rounding can cost, as a share of the lengths involved.


class Rods(NamedTuple):
    """A box's points are within `radius` of one of its diagonals, the vector `span`.

    `low` has the (d, boxes) lowest corners. Unlike the centres, they are not rounded.
    """

    low: Floats
    span: Floats
    radius: Floats

    def enclose(self, new: slice, a: slice, b: slice, sides: Floats) -> None:
        """Make each new rod, in a box with these sides, hold rods a and b."""
        low, span, radius = self
        corner = low[:, new]
        centres = [low[:, k] - corner + (abs(span[:, k]) - sides) / 2 for k in (a, b)]
        span[:, new] = np.copysign(sides, centres[1] - centres[0])
        along = _unit(span[:, new])
        for k, centre in zip((a, b), centres, strict=True):
            for end in (centre - span[:, k] / 2, centre + span[:, k] / 2):
                aside = norms(end - along * _dots(end, along))
                np.maximum(radius[new], aside + radius[k], out=radius[new])
        radius[new] += SLACK * norms(sides)

    def gaps(self, i: Ints, j: Ints) -> Floats:
        """Floors for the distances from rods i to rods j: gaps between their shadows.

        The shadows fall on the line through both rods' centres.
        """
        u, v = self.span.take(i, axis=1), self.span.take(j, axis=1)
        between = self.low.take(j, 1) - self.low.take(i, 1) + (abs(v) - abs(u)) / 2
        along = _unit(between)
        shadows = (abs(_dots(u, along)) + abs(_dots(v, along))) / 2
        apart = (1 - SLACK) * _dots(between, along)
        return apart - shadows - self.radius[i] - self.radius[j]


def norms(vectors: Floats) -> Floats:
    """The length of each column."""
    return np.sqrt(_dots(vectors, vectors))


def _dots(u: Floats, v: Floats) -> Floats:
    return np.einsum("ij,ij->j", u, v)


def _unit(vectors: Floats) -> Floats:
    """Columns of length 1, or less if they are too short to square."""
    return vectors / np.maximum(norms(vectors), 1e-150)
