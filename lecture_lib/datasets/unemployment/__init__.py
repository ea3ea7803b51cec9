"""Unemployment in the United States, by industry. The credit and terms are in CREDIT.md."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lecture_lib.core.arrays import Floats
from lecture_lib.datasets.csv_files import read_csv


@dataclass(frozen=True, eq=False)
class Unemployment:
    """`rates` in per cent, not seasonally adjusted: one row per industry, one column per month."""

    rates: Floats
    industries: tuple[str, ...]
    months: NDArray[np.datetime64]


def load() -> Unemployment:
    """The Bureau of Labor Statistics' rates for January 2000 to February 2010 (public domain).

    >>> load().rates.shape
    (14, 122)
    """
    header, rows = read_csv(__name__, "unemployment.csv")
    table = np.array(rows)
    months = table[:, 0].astype("datetime64[M]")
    return Unemployment(table[:, 1:].astype(float).T, tuple(header[1:]), months)
