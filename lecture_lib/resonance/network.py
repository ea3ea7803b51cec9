"""Fuzzy ART's rules for one input: the vigilance test, the choice of a category, and learning."""

import numpy as np

from lecture_lib.core.arrays import Bools, Floats
from lecture_lib.core.tolerance import first_largest, with_tolerance


class Network:
    """The k categories so far, for complement-coded inputs. Category j is kept in `weights[j]`."""

    def __init__(
        self, shape: tuple[int, ...], vigilance: float, alpha: float, beta: float, tolerance: float
    ) -> None:
        self.weights, self.k, self.d = np.empty(shape), 0, shape[1] // 2
        self.vigilance, self.alpha, self.beta, self.tolerance = vigilance, alpha, beta, tolerance

    def learn(self, x: Floats) -> int:
        """Put one input in a category, which grows towards it, and return that category."""
        weights = self.weights
        overlaps = np.minimum(x, weights[: self.k]).sum(axis=1)
        passing = self.passes(overlaps).nonzero()[0]
        if len(passing) == 0:
            j, self.k = self.k, self.k + 1
            weights[j] = x
        else:
            choices = overlaps[passing] / (self.alpha + weights[passing].sum(axis=1))
            j = int(passing[first_largest(choices, self.tolerance)])
            weights[j] = self.beta * np.minimum(x, weights[j]) + (1 - self.beta) * weights[j]
        return j

    def passes(self, overlaps: Floats) -> Bools:
        """The vigilance test."""
        return with_tolerance(overlaps / self.d, self.tolerance) >= self.vigilance
