"""Part of the gene BRCA1 in 55 mammals. The credit and licence are in CREDIT.md."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lecture_lib.datasets.csv_files import read_csv


@dataclass(frozen=True)
class Alignment:
    """n species, the major group of each, and an (n, sites) array of single letters.

    A letter is A, C, G or T; `-` for a gap; or another capital for a base that is uncertain.
    """

    species: NDArray[np.str_]
    groups: NDArray[np.str_]
    letters: NDArray[np.str_]


def load() -> Alignment:
    """The alignment that comes with cogent3.

    >>> load().letters.shape
    (55, 3009)
    """
    _, rows = read_csv(__name__, "alignment.csv")
    species, groups, sequences = zip(*rows, strict=True)
    letters = np.array([list(sequence) for sequence in sequences])
    return Alignment(np.array(species), np.array(groups), letters)
