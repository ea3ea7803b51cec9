"""Wrong ways to cut a tree: keeping the wrong merges, or labelling the leaves wrongly."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.cuts import (
    K_IS_N,
    K_IS_ONE,
    LONE_POINTS_SHARE_A_LABEL,
    TIES_GO_TOGETHER,
    makes_clusters,
)
from grader.assignments.common.labels import as_labels
from grader.assignments.dendrogram.labels import count_fault
from grader.assignments.dendrogram.mistakes import K_JUNCTIONS_BELOW, K_OFF_BY_ONE, STRICTLY_BELOW
from grader.judge.marks import Mistake

NEAREST_MERGE_ONLY = Mistake(
    "nearest-merge-only",
    "labelling a leaf by its first merge only",
    "When a row joins a cluster that an earlier row made, every leaf of that cluster needs the "
    "new label. Keep each cluster's leaves, or follow each leaf up through all the kept merges.",
    sections.CUT_BY_K,
)
CLUSTERS_MISNUMBERED = Mistake(
    "clusters-misnumbered",
    "giving a new cluster the wrong number",
    "Row s makes cluster n + s, where n = len(Z) + 1. Any other number may belong to a leaf or to "
    "another cluster.",
    sections.CUT_BY_K,
)
ONE_MERGE_TOO_MANY = Mistake(
    "one-merge-too-many",
    "keeping the first merge above the cut",
    "Compare a row's height with h before you make its merge. If m merges are kept, there are "
    "n − m clusters.",
    sections.CUT_BY_HEIGHT,
)
ONE_MERGE_TOO_FEW = Mistake(
    "one-merge-too-few",
    "undoing the last merge below the cut",
    "Keep every row whose height is at most h, the last one too. If m merges are kept, there are "
    "n − m clusters.",
    sections.CUT_BY_HEIGHT,
)
SIZE_FOR_HEIGHT = Mistake(
    "size-for-height",
    "reading a merge's size as its height",
    "The height is Z[s, 2]. The last column, Z[s, 3], counts leaves.",
    sections.MERGE_HEIGHTS,
)
CUT_ABOVE_THE_ROOT = Mistake(
    "cut-above-the-root",
    "going wrong when every merge is kept",
    "If no merge is above h, all the leaves are one cluster. A search for the first row above h "
    "then finds nothing, and argmax gives 0.",
    sections.CUT_BY_HEIGHT,
)
CUT_BELOW_ALL = Mistake(
    "cut-below-all-merges",
    "going wrong when no merge is kept",
    "If every merge is above h, each leaf is a cluster of its own, and there is no last kept row.",
    sections.CUT_BY_HEIGHT,
)

LABELLING = (NEAREST_MERGE_ONLY, CLUSTERS_MISNUMBERED, LONE_POINTS_SHARE_A_LABEL)
# In groups. The mistakes of one group exclude each other.
BY_K = (
    (K_OFF_BY_ONE, K_JUNCTIONS_BELOW),
    (TIES_GO_TOGETHER,),
    (K_IS_ONE,),
    (K_IS_N,),
    LABELLING,
)
BY_HEIGHT = (
    (STRICTLY_BELOW,),
    (ONE_MERGE_TOO_MANY, ONE_MERGE_TOO_FEW, SIZE_FOR_HEIGHT),
    (CUT_ABOVE_THE_ROOT,),
    (CUT_BELOW_ALL,),
    LABELLING,
)

Made = frozenset[Mistake]


def miscounts(made: Made) -> tuple[int, ...]:
    """How many clusters too many each variant of these mistakes aims at."""
    return (-1, 1) if K_OFF_BY_ONE in made else (0, 1) if K_JUNCTIONS_BELOW in made else (0,)


def could_give_by_k(made: Made, miscount: int, value: Any, Z: np.ndarray, k: int) -> bool:
    """Could a cut into k clusters that makes just these mistakes return this value?"""
    n = len(Z) + 1
    if (K_IS_ONE in made and k == 1) or (K_IS_N in made and k == n):
        return True
    count = (n - k if K_JUNCTIONS_BELOW in made else k) + miscount
    if not 1 <= count <= n:  # code that aims at an impossible number may do anything
        return True
    if TIES_GO_TOGETHER in made:
        last_kept, first_undone = np.r_[0, Z[:, 2], np.inf][n - count :][:2]
        kept = Z[:, 2] <= last_kept, Z[:, 2] < first_undone
        return any(is_labelled(made, value, Z, keep) for keep in kept)
    if made.isdisjoint(LABELLING):
        return not count_fault(value, Z, count)
    return is_labelled(made, value, Z, np.arange(n - 1) < n - count)


def could_give_by_height(made: Made, value: Any, Z: np.ndarray, h: float) -> bool:
    """Could a cut at the height h that makes just these mistakes return this value?"""
    heights = Z[:, 3 if SIZE_FOR_HEIGHT in made else 2]
    keep = heights < h if STRICTLY_BELOW in made else heights <= h
    if (CUT_ABOVE_THE_ROOT in made and keep.all()) or (CUT_BELOW_ALL in made and not keep.any()):
        return True
    if shift := (ONE_MERGE_TOO_MANY in made) - (ONE_MERGE_TOO_FEW in made):
        count = keep.sum() + shift
        return not 0 <= count <= len(Z) or is_labelled(made, value, Z, np.arange(len(Z)) < count)
    return any(is_labelled(made, value, Z, k) for k in (keep, np.logical_and.accumulate(keep)))


def is_labelled(made: Made, value: Any, Z: np.ndarray, keep: np.ndarray) -> bool:
    """Is the value what these mistakes in labelling give, when the rows marked in `keep` merge?"""
    labels = as_labels(value, len(Z) + 1)
    return labels is not None and any(
        makes_clusters(made, labels, expected) for expected in labellings(made, Z, keep)
    )


def labellings(made: Made, Z: np.ndarray, keep: np.ndarray) -> Iterator[list[int]]:
    """The leaves' labels, for each variant of the mistakes in labelling."""
    n = len(Z) + 1
    rows = [(s, int(Z[s, 0]), int(Z[s, 1])) for s in np.flatnonzero(keep).tolist()]
    for first_number in (n, 0, n - 1, n + 1) if CLUSTERS_MISNUMBERED in made else (n,):
        labels = list(range(n))
        for s, a, b in rows:
            known_as = range(n) if NEAREST_MERGE_ONLY in made else labels
            labels = [
                first_number + s if name in (a, b) else label
                for name, label in zip(known_as, labels, strict=True)
            ]
        if CLUSTERS_MISNUMBERED in made and first_number == n:  # merged well, but named by the row
            labels = [label % n for label in labels]
        yield labels
