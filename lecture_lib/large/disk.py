"""A square matrix of distances in a file, and agglomeration with only its rows in use in memory."""

import shutil
from collections.abc import Iterable
from itertools import combinations_with_replacement
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Bools, Floats, Ints
from lecture_lib.core.checks import LARGEST, check_choice, row_names
from lecture_lib.core.distances import Distances
from lecture_lib.core.points import as_data, exact_engine
from lecture_lib.core.progress import tracked
from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.core.tree import Tree
from lecture_lib.hierarchy.chain import chain_merges, sorted_by_height
from lecture_lib.hierarchy.linkages import LINKAGES, Linkage
from lecture_lib.spatial.spanning import fast_spanning_tree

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
        except (ValueError, OSError) as fault:
            # Windows reports a file that was cut short as its error 8, "not enough memory".
            if isinstance(fault, OSError) and getattr(fault, "winerror", None) != 8:
                raise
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
        self.euclidean, self.tolerance = euclidean, 0.0
        _check_tiles(np.asarray(matrix))


def save_distances(data: Any, path: str | Path, *, metric: str = "euclidean") -> OnDisk:
    """Write the data's matrix to a new file, a block at a time, and open it.

    The file holds the numbers alone. To open it again, give `OnDisk` the names.
    """
    data, path = as_data(data, metric), Path(path)
    n = len(data)
    check_disk(path.parent, n, rows=n)
    header = {"descr": "<f8", "fortran_order": False, "shape": (n, n)}
    engine = exact_engine(data)
    with path.open("xb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for strip in engine.strips(engine):
            file.write(np.ascontiguousarray(strip.distances, dtype="<f8").data)
    distances = OnDisk(path, data.names, euclidean=data.euclidean)
    distances.tolerance = data.tolerance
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
    """Refuse a matrix that holds no distances. It is read one square tile at a time."""
    corners = list(combinations_with_replacement(range(0, len(matrix), TILE), 2))
    for i, j in tracked(corners, "Tiles checked", len(corners)):
        tile = matrix[i : i + TILE, j : j + TILE]
        mirror = matrix[j : j + TILE, i : i + TILE].T
        in_range = (tile >= 0) & (tile <= 100 * LARGEST)
        _refuse(~in_range, i, j, "is negative, huge or not a number")
        if not np.array_equal(tile, mirror):
            alike = np.maximum(tile, mirror) <= with_tolerance(np.minimum(tile, mirror))
            _refuse(~alike, i, j, "differs from its mirror image")
        if i == j:
            _refuse(np.diag(tile.diagonal() != 0), i, j, "is not 0")


def _refuse(faulty: Bools, top: int, left: int, fault: str) -> None:
    if faulty.any():
        i, j = np.argwhere(faulty)[0]
        raise ValueError(f"the distance from row {top + i} to row {left + j} {fault}")


def agglomerate_on_disk(
    distances: OnDisk, linkage: str, *, scratch: str | Path | None = None
) -> Tree:
    """The exact tree by single, complete, average or weighted linkage, in O(n) memory.

    All but single linkage need a temporary file, of up to half the matrix's size, in the
    folder `scratch`. By default that is the matrix's own. Centroid, median and Ward
    linkage need no matrix: give `agglomerate` the points.
    """
    if not isinstance(distances, OnDisk):
        raise ValueError("distances must be OnDisk(path), or come from save_distances")
    check_choice("linkage", linkage, ("single", "complete", "average", "weighted"))
    n, folder = len(distances), Path(scratch or distances.path.parent)
    if linkage == "single":
        merges = fast_spanning_tree(distances).shortest_first()
    else:
        check_disk(folder, n, rows=n // 2 + 1)
        with TemporaryFile(dir=folder) as file:
            spare = np.memmap(file, dtype=float, mode="w+", shape=(n // 2 + 1, n))
            clusters = RowsOnDisk(distances, LINKAGES[linkage], spare)
            merges = sorted_by_height(chain_merges(clusters, np.arange(n)))
    return merges.to_tree(distances.names, distances.tolerance)


class RowsOnDisk:
    """`Clusters` for the chain that read and write whole rows only.

    Lance-Williams rewrites a row and a column, and a column is scattered all over the file. So
    here a cluster's row has an entry for each *point*: its linkage to that point alone. A merge
    combines two such rows, and no other row changes. A point's row is in the matrix, and a merged
    cluster's in `spare`.
    """

    def __init__(self, distances: OnDisk, linkage: Linkage, spare: Floats) -> None:
        n = len(distances)
        self.distances, self.linkage, self.spare = distances, linkage, np.asarray(spare)
        self.cluster = np.arange(n)  # Each point's cluster, and its weight in that one.
        self.weights = np.ones(n)
        self.slots: dict[int, int] = {}  # Each merged cluster's row of `spare`.
        self.free = list(range(len(spare)))[::-1]

    def nearest(self, a: int) -> Ints:
        """The clusters nearest to a, lowest first."""
        heights = self._heights(a)
        return np.flatnonzero(heights <= with_tolerance(heights.min(), self.distances.tolerance))

    def merge(self, a: int, b: int) -> float:
        """Merge cluster b into cluster a, and return the height."""
        height = self._heights(a).item(b)
        in_a, in_b = self.cluster == a, self.cluster == b
        sizes = int(in_a.sum()), int(in_b.sum())
        row = self.linkage.update(self._row(a), self._row(b), height, *sizes, None)
        if self.linkage.name != "complete":
            alpha_a, alpha_b, _, _ = self.linkage.coefficients(*sizes, None)
            self.weights[in_a] *= alpha_a
            self.weights[in_b] *= alpha_b
        self.cluster[in_b] = a
        self.free += [self.slots.pop(c) for c in (a, b) if c in self.slots]
        self.slots[a] = self.free.pop()
        self.spare[self.slots[a]] = row
        return height

    def _row(self, a: int) -> Floats:
        return self.spare[self.slots[a]] if a in self.slots else self.distances.matrix[a]

    def _heights(self, a: int) -> Floats:
        """From cluster a to each other cluster: its row, summed up by cluster."""
        n = len(self.cluster)
        heights = np.zeros(n)
        if self.linkage.name == "complete":
            np.maximum.at(heights, self.cluster, self._row(a))
        else:
            np.add.at(heights, self.cluster, self.weights * self._row(a))
        heights[self.cluster != np.arange(n)] = heights[a] = np.inf
        return heights
