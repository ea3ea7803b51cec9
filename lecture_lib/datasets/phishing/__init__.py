"""Phishing and legitimate websites. The credit and licence are in CREDIT.md."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lecture_lib.core.arrays import Floats
from lecture_lib.datasets.csv_files import read_csv


@dataclass(frozen=True, eq=False)
class Websites:
    """An (n, 9) array of `ratings` (0, 0.5 or 1), its `columns`, and each site's class.

    The `classes` are "A" and "B", because the sources disagree about which one is phishing.
    """

    ratings: Floats
    columns: tuple[str, ...]
    classes: NDArray[np.str_]


def load() -> Websites:
    """1,250 of the websites that Neda Abdelhamid collected (CC BY 4.0).

    >>> load().ratings.shape
    (1250, 9)
    """
    header, rows = read_csv(__name__, "phishing.csv")
    table = np.array(rows)
    return Websites(table[:, 1:].astype(float), tuple(header[1:]), table[:, 0])
