"""Word counts of the State of the Union addresses. The credit and licence are in CREDIT.md."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lecture_lib.core.arrays import Ints
from lecture_lib.datasets.csv_files import read_csv


@dataclass(frozen=True)
class Addresses:
    """An (addresses, words) array of counts, the words, and who gave each address and when.

    `lengths` counts all the words of an address, not just those kept here.
    """

    counts: Ints
    words: NDArray[np.str_]
    years: Ints
    presidents: NDArray[np.str_]
    parties: NDArray[np.str_]
    lengths: Ints


def load() -> Addresses:
    """The addresses of 1790 to 2026, in order of date.

    >>> load().counts.shape
    (237, 500)
    """
    header, rows = read_csv(__name__, "counts.csv")
    years, presidents, parties, lengths = np.array([row[:4] for row in rows]).T
    return Addresses(
        counts=np.array([row[4:] for row in rows], dtype=np.int64),
        words=np.array(header[4:]),
        years=years.astype(np.int64),
        presidents=presidents,
        parties=parties,
        lengths=lengths.astype(np.int64),
    )
