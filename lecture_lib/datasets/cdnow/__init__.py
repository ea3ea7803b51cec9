"""Purchases at the online music shop CDNOW. The credit and licence are in CREDIT.md."""

import csv
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from lecture_lib.core.arrays import Floats, Ints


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
    text = files(__name__).joinpath("purchases.csv").read_text(encoding="utf-8")
    _, *rows = csv.reader(text.splitlines())
    customers, dates, dollars = np.array(rows).T
    return Purchases(
        customers.astype(np.int64), dates.astype("datetime64[D]"), dollars.astype(float)
    )
