"""A week of earthquakes, and coasts to draw them on. Credit and licences are in CREDIT.md."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lecture_lib.core.arrays import Floats
from lecture_lib.datasets.csv_files import read_csv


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
    _, rows = read_csv(__name__, "earthquakes.csv")
    table = np.array(rows)
    time, numbers, region = table[:, 0], table[:, 1:4].astype(float), table[:, 4]
    return Earthquakes(numbers[:, :2], numbers[:, 2], time.astype("datetime64[s]"), region)


def coasts() -> list[Floats]:
    """Lines of (latitude, longitude) points. None crosses the edge of a map at longitude 180."""
    _, rows = read_csv(__name__, "coasts.csv")
    table = np.array(rows, dtype=float)
    line, points = table[:, 0], table[:, 1:]
    return np.split(points, np.flatnonzero(np.diff(line)) + 1)
