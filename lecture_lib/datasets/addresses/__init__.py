"""Word counts of the State of the Union addresses. The credit and licence are in CREDIT.md."""

import csv
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from lecture_lib.core.arrays import Ints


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
    text = files(__name__).joinpath("counts.csv").read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines())
    years, presidents, parties, lengths = np.array([row[:4] for row in rows]).T
    return Addresses(
        counts=np.array([row[4:] for row in rows], dtype=np.int64),
        words=np.array(header[4:]),
        years=years.astype(np.int64),
        presidents=presidents,
        parties=parties,
        lengths=lengths.astype(np.int64),
    )
