"""Life expectancy and fertility by country. The credit and licence are in CREDIT.md."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.datasets.csv_files import read_csv


@dataclass(frozen=True, eq=False)
class Gapminder:
    """`life_expectancy` at birth, in years, and `fertility`, in children per woman.

    Each has one row per country and one column per year.
    """

    life_expectancy: Floats
    fertility: Floats
    countries: NDArray[np.str_]
    regions: NDArray[np.str_]
    years: Ints


def load() -> Gapminder:
    """Gapminder's estimates for every fifth year from 1955 to 2005 (CC BY 4.0).

    >>> load().life_expectancy.shape
    (62, 11)
    """
    _, rows = read_csv(__name__, "gapminder.csv")
    table = np.array(rows)
    years = np.unique(table[:, 2].astype(int))
    country, region, _, life, fertility = table.T.reshape(5, -1, len(years))
    return Gapminder(
        life.astype(float), fertility.astype(float), country[:, 0], region[:, 0], years
    )
