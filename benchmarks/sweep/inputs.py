"""The arguments that a case may ask for by name. Each is made once, before the clock starts."""

from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

import lecture_lib as ll
from benchmarks.sweep.shapes import SHAPES
from lecture_lib import large

K, MIN_PTS, MIN_CLUSTER_SIZE = 10, 10, 20


class Inputs:
    """n points X in d dimensions, and what the library's functions make of them."""

    def __init__(self, shape: str, n: int, d: int, seed: int, scratch: Path) -> None:
        self.n, self.scratch = n, scratch
        self.rng = np.random.default_rng(seed)
        self.X = SHAPES[shape](n, d, self.rng)

    @property
    def folder(self) -> Path:
        """A new, empty folder."""
        return Path(mkdtemp(dir=self.scratch))

    @cached_property
    def halves(self) -> list[np.ndarray]:
        return np.array_split(np.arange(self.n), 2)

    @cached_property
    def centres(self) -> np.ndarray:
        return self.X[self.rng.choice(self.n, K, replace=False)]

    @cached_property
    def labels(self) -> np.ndarray:
        return cdist(self.X, self.centres).argmin(axis=1)

    @cached_property
    def other_labels(self) -> np.ndarray:
        """Clusters of about ten rows, drawn at random."""
        return self.rng.integers(0, self.n // 10, self.n)

    @cached_property
    def k_dists(self) -> np.ndarray:
        return ll.k_dist(self.X, MIN_PTS)

    @cached_property
    def eps(self) -> float:
        """The eps at which four points in five are core points."""
        return float(np.quantile(self.k_dists, 0.8))

    @cached_property
    def ends(self) -> tuple[int, int]:
        """The first and the last core point of DBSCAN's largest cluster."""
        found = ll.dbscan(self.X, self.eps, MIN_PTS)
        largest = np.bincount(found.labels[found.core]).argmax()
        rows = np.flatnonzero(found.core & (found.labels == largest))
        return int(rows[0]), int(rows[-1])

    @cached_property
    def condensed(self) -> np.ndarray:
        return pdist(self.X)

    @cached_property
    def matrix(self) -> np.ndarray:
        return squareform(self.condensed)

    @cached_property
    def similarities(self) -> ll.Similarities:
        return ll.Similarities(1 / (1 + self.matrix))

    @cached_property
    def on_disk(self) -> large.OnDisk:
        return large.save_distances(self.X, self.folder / "distances.npy")

    @cached_property
    def tree(self) -> ll.Tree:
        return ll.agglomerate(self.X, "single")

    @cached_property
    def Z(self) -> np.ndarray:
        return self.tree.to_scipy()

    @cached_property
    def earlier_tree(self) -> ll.Tree:
        """The tree of the first nine tenths of the rows."""
        return ll.agglomerate(self.X[: self.n * 9 // 10], "single")

    @cached_property
    def newick(self) -> str:
        return ll.to_newick(self.tree)

    @cached_property
    def walk(self) -> ll.Optics:
        return ll.optics(self.X, MIN_PTS)

    @cached_property
    def stable(self) -> ll.StableClusters:
        return ll.hdbscan(self.X, MIN_CLUSTER_SIZE, MIN_PTS)

    @cached_property
    def step(self) -> ll.MergeStep:
        return ll.merge_steps(self.X, "single")[0]
