"""Handwritten digits. Their credit and licence are in CREDIT.md."""

from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from lecture_lib.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Digits:
    """The (n, 64) `pixels` of 8 by 8 images, row by row, and the `digit` that each shows.

    A pixel runs from 0 (no ink) to 16 (all ink).
    """

    pixels: Floats
    digit: Ints


def load() -> Digits:
    """The 1,797 test images of E. Alpaydin and C. Kaynak (CC BY 4.0).

    >>> load().pixels.shape
    (1797, 64)
    """
    lines = files(__name__).joinpath("digits.csv").read_text(encoding="utf-8").splitlines()
    table = np.loadtxt(lines, delimiter=",", skiprows=1, dtype=int)
    return Digits(table[:, 1:].astype(float), table[:, 0])
