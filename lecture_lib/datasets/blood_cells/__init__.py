"""Gene expression in 700 white blood cells. The credit and licence are in CREDIT.md."""

import csv
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from lecture_lib.core.arrays import Ints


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
    text = files(__name__).joinpath("counts.csv").read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines())
    numbers = np.array([row[1:] for row in rows], dtype=np.int64)
    types = np.array([row[0] for row in rows])
    return Cells(numbers[:, 1:], np.array(header[2:]), numbers[:, 0], types)
