"""Purchases at the online music shop CDNOW. The credit and licence are in CREDIT.md."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.datasets.csv_files import read_csv


@dataclass(frozen=True)
class Purchases:
    """One entry for each purchase: the customer, numbered from 0, the day and the price."""

    customers: Ints
    dates: NDArray[np.datetime64]
    dollars: Floats


def load() -> Purchases:
    """All that 2,357 customers bought, from their first purchase in early 1997 to June 1998.

    >>> len(load().dollars)
    6919
    """
    _, rows = read_csv(__name__, "purchases.csv")
    customers, dates, dollars = np.array(rows).T
    return Purchases(
        customers.astype(np.int64), dates.astype("datetime64[D]"), dollars.astype(float)
    )
