"""A week of earthquakes, and coasts to draw them on. Credit and licences are in CREDIT.md."""

import csv
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from lecture_lib.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Earthquakes:
    """One row per earthquake, oldest first.

    `epicentres` is (n, 2): latitude, then longitude, in degrees. `time` is in UTC. `region` is
    the end of the catalogue's place name, often a state or a country.
    """

    epicentres: Floats
    magnitude: Floats
    time: NDArray[np.datetime64]
    region: NDArray[np.str_]


def load() -> Earthquakes:
    """What the US Geological Survey listed for 31 January to 7 February 2018 (public domain).

    >>> load().epicentres.shape
    (1679, 2)
    """
    table = np.array(_rows("earthquakes.csv"))
    time, numbers, region = table[:, 0], table[:, 1:4].astype(float), table[:, 4]
    return Earthquakes(numbers[:, :2], numbers[:, 2], time.astype("datetime64[s]"), region)


def coasts() -> list[Floats]:
    """Lines of (latitude, longitude) points. None crosses the edge of a map at longitude 180."""
    table = np.array(_rows("coasts.csv"), dtype=float)
    return np.split(table[:, 1:], np.flatnonzero(np.diff(table[:, 0])) + 1)


def _rows(name: str) -> list[list[str]]:
    text = files(__name__).joinpath(name).read_text(encoding="utf-8")
    return list(csv.reader(text.splitlines()))[1:]
