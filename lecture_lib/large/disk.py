"""A square matrix of distances in a file, with only the parts in use in memory."""

import shutil
from collections.abc import Iterable
from itertools import combinations_with_replacement
from pathlib import Path
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Bools, Floats
from lecture_lib.core.checks import LARGEST, row_names
from lecture_lib.core.distances import Distances
from lecture_lib.core.points import as_data
from lecture_lib.core.progress import tracked
from lecture_lib.core.tolerance import widened
from lecture_lib.large.blockwise import distance_blocks

TILE = 500


class OnDisk(Distances):
    """The (n, n) distances in a ``.npy`` file of 64-bit floats, which is never changed.

    `agglomerate_on_disk`, `dbscan`, `hdbscan`, `optics`, `k_dist` and `silhouette` read
    it in O(n) memory. Opening it reads it once, to check it.
    """

    def __init__(
        self,
        path: str | Path,
        names: Iterable[object] | None = None,
        *,
        euclidean: bool = False,
    ) -> None:
        self.path = Path(path)
        try:
            matrix = np.lib.format.open_memmap(self.path, mode="r")
        except ValueError as fault:
            raise ValueError(f"{path} is not a whole .npy file of numbers") from fault
        square = matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1] > 0
        if not square or matrix.dtype != np.float64:
            raise ValueError(
                f"{path} must hold a square matrix of float64, "
                f"not {matrix.dtype} of shape {matrix.shape}"
            )
        # The matrix is symmetric, so turn it whichever way has each row in one piece.
        self.matrix = np.asarray(matrix if matrix.flags.c_contiguous else matrix.T)
        self.names = row_names(names, None, len(matrix))
        self.euclidean, self.blur = euclidean, 0.0
        _check_tiles(np.asarray(matrix))


def save_distances(data: Any, path: str | Path, *, metric: str = "euclidean") -> OnDisk:
    """Write the data's matrix to a new file, a block at a time, and open it.

    The file holds the numbers alone. To open it again, give `OnDisk` the names.
    """
    data, path = as_data(data, metric), Path(path)
    n = len(data)
    check_disk(path.parent, n, rows=n)
    header = {"descr": "<f8", "fortran_order": False, "shape": (n, n)}
    with path.open("xb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for _, block in distance_blocks(data):
            file.write(np.ascontiguousarray(block, dtype="<f8").data)
    distances = OnDisk(path, data.names, euclidean=data.euclidean)
    distances.blur = data.blur
    return distances


def check_disk(folder: Path, n: int, rows: int) -> None:
    """Refuse a job whose rows of n distances would not fit in the folder."""
    needed, free = 8 * n * rows, shutil.disk_usage(folder).free
    if needed > free:
        raise OSError(
            f"{n:,} points need {needed / 1e9:,.1f} GB in {folder}, "
            f"and {free / 1e9:,.1f} GB is free; cluster a sample of them instead"
        )


def _check_tiles(matrix: Floats) -> None:
    """Hold each square tile against its mirror image."""
    corners = list(combinations_with_replacement(range(0, len(matrix), TILE), 2))
    for i, j in tracked(corners, "Tiles checked", len(corners)):
        tile = matrix[i : i + TILE, j : j + TILE]
        mirror = matrix[j : j + TILE, i : i + TILE].T
        in_range = (tile >= 0) & (tile <= 100 * LARGEST)
        _refuse(~in_range, i, j, "is negative, huge or not a number")
        alike = np.maximum(tile, mirror) <= widened(np.minimum(tile, mirror))
        _refuse(~alike, i, j, "differs from its mirror image")
        if i == j:
            _refuse(np.diag(tile.diagonal() != 0), i, j, "is not 0")


def _refuse(faulty: Bools, top: int, left: int, fault: str) -> None:
    if faulty.any():
        i, j = np.argwhere(faulty)[0]
        raise ValueError(f"the distance from row {top + i} to row {left + j} {fault}")
