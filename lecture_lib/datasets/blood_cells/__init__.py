"""Gene expression in 700 white blood cells. The credit and licence are in CREDIT.md."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lecture_lib.core.arrays import Ints
from lecture_lib.datasets.csv_files import read_csv


@dataclass(frozen=True)
class Cells:
    """A (cells, genes) array that counts RNA molecules, and the names of the genes.

    `totals` counts each cell's molecules from all genes, not just those kept here.
    `types` holds the published label of each cell, which a program assigned.
    """

    counts: Ints
    genes: NDArray[np.str_]
    totals: Ints
    types: NDArray[np.str_]


def load() -> Cells:
    """The 150 most variable genes of scanpy's sample from 10x Genomics' 68,000 blood cells.

    >>> load().counts.shape
    (700, 150)
    """
    header, rows = read_csv(__name__, "counts.csv")
    numbers = np.array([row[1:] for row in rows], dtype=np.int64)
    types = np.array([row[0] for row in rows])
    return Cells(numbers[:, 1:], np.array(header[2:]), numbers[:, 0], types)
