"""Life expectancy and fertility by country. The credit and licence are in CREDIT.md."""

import csv
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from lecture_lib.core.arrays import Floats, Ints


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
    text = files(__name__).joinpath("gapminder.csv").read_text(encoding="utf-8")
    rows = np.array(list(csv.reader(text.splitlines()))[1:])
    years = np.unique(rows[:, 2].astype(int))
    country, region, _, life, fertility = rows.T.reshape(5, -1, len(years))
    return Gapminder(
        life.astype(float), fertility.astype(float), country[:, 0], region[:, 0], years
    )
