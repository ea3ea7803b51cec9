"""The Palmer penguins. Their credit and licence are in CREDIT.md."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lecture_lib.core.arrays import Floats
from lecture_lib.datasets.csv_files import read_csv


class Penguins(NamedTuple):
    """An (n, 4) array of measurements, the names of its columns, and each bird's species."""

    measurements: Floats
    columns: tuple[str, ...]
    species: NDArray[np.str_]


def load() -> Penguins:
    """The 342 measured penguins of Kristen Gorman and the Palmer Station LTER (CC0).

    >>> load().columns
    ('bill_length_mm', 'bill_depth_mm', 'flipper_length_mm', 'body_mass_g')
    """
    header, rows = read_csv(__name__, "penguins.csv")
    table = np.array(rows)
    return Penguins(table[:, 1:].astype(float), tuple(header[1:]), table[:, 0])
