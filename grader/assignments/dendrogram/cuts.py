"""What the exercises that cut a tree share: checking, drawing and mislabelling its leaves.

A cut is given by `is_kept`, which says for each row of Z whether its merge is kept or undone.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import Made
from grader.assignments.common.cuts import GROUPS_FORM, LONE_POINTS_SHARE_A_LABEL, makes_clusters
from grader.assignments.common.labels import as_labels
from grader.assignments.dendrogram.trees import leaves_under
from grader.judge.exercise import Form
from grader.judge.marks import Mistake
from grader.judge.sketch import Sketch, tree_sketch

# Checking and drawing


def kept_merges(labels: list[int], Z: np.ndarray) -> list[bool]:
    """For each merge, do all its leaves have one label?"""
    merged = leaves_under(Z)[len(Z) + 1 :]
    return [len({labels[leaf] for leaf in leaves}) == 1 for leaves in merged]


def why_not_a_cut(labels: list[int] | None, Z: np.ndarray) -> str | None:
    """Why the labels from `as_labels` are not any cut of the tree, or None if they are one."""
    n = len(Z) + 1
    if labels is None:
        return f"The result should be {n} labels, one for each leaf."
    subtrees = [sorted(leaves) for leaves in leaves_under(Z)]
    for label in range(max(labels) + 1):
        cluster = [leaf for leaf in range(n) if labels[leaf] == label]
        if cluster not in subtrees:
            return f"The leaves {cluster} share a label, but no merge makes just that cluster."
    return None


def cut_fault(
    value: Any, Z: np.ndarray, is_kept: np.ndarray, reason: Callable[[int], str]
) -> str | None:
    """Why the value is not this cut, or None. `reason(row)` says why a merge is kept or undone."""
    labels = as_labels(value, len(Z) + 1)
    for row, is_together in enumerate(kept_merges(labels, Z) if labels else []):
        if is_together != is_kept[row]:
            leaves = sorted(leaves_under(Z)[len(Z) + 1 + row])
            return (
                f"Row {row} of Z (counting from 0) gathers the leaves {leaves}. {reason(row)}, "
                f"but your labels {'keep them together' if is_together else 'part them'}."
            )
    return why_not_a_cut(labels, Z)


def cut_sketch(value: Any, Z: np.ndarray, _: object) -> Sketch | None:
    """The dendrogram, with each leaf marked by its cluster."""
    labels, sketch = as_labels(value, len(Z) + 1), tree_sketch(Z, len(Z) + 1)
    if labels is None or sketch is None:
        return None
    sketch["dots"] = [[x, 0, "", labels[leaf]] for x, leaf in enumerate(leaves_under(Z)[-1])]
    sketch["axes"]["ylim"][0] = -0.06 * sketch["axes"]["ylim"][1]
    sketch["alt"] += f" In the order of their numbers, the leaves are in the clusters {labels}."
    return sketch


# Mistakes in labelling the leaves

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
IN_LABELLING = (NEAREST_MERGE_ONLY, CLUSTERS_MISNUMBERED, LONE_POINTS_SHARE_A_LABEL)


def could_label(made: Made, value: Any, Z: np.ndarray, is_kept: np.ndarray) -> bool:
    """Could code with these mistakes in labelling return the value for this cut?"""
    labels = as_labels(value, len(Z) + 1)
    return labels is not None and any(
        makes_clusters(made, labels, expected) for expected in wrong_labels(made, Z, is_kept)
    )


def wrong_labels(made: Made, Z: np.ndarray, is_kept: np.ndarray) -> Iterator[list[int]]:
    """The leaves' labels, for each way of making these mistakes."""
    n = len(Z) + 1
    rows = [(s, int(Z[s, 0]), int(Z[s, 1])) for s in np.flatnonzero(is_kept).tolist()]

    def numbered_from(first: int) -> list[int]:
        """The labels if row s makes cluster `first + s`."""
        labels = list(range(n))
        for s, a, b in rows:
            clusters = range(n) if NEAREST_MERGE_ONLY in made else labels
            labels = [first + s if clusters[i] in (a, b) else labels[i] for i in range(n)]
        return labels

    if CLUSTERS_MISNUMBERED in made:
        yield [label % n for label in numbered_from(n)]  # merged rightly, but labelled by the row
        yield from map(numbered_from, (0, n - 1, n + 1))
    else:
        yield numbered_from(n)


# Other forms

JUNCTIONS_LABELLED = Mistake(
    "junctions-labelled",
    "labels for the junctions as well as the leaves",
    "Return only the first n labels, those of the leaves.",
)


def leaf_labels(value: Any, Z: np.ndarray, _: object) -> list[Any] | None:
    """The leaves' labels, from a list that goes on to label the junctions."""
    n = len(Z) + 1
    return value[:n] if isinstance(value, list) and len(value) == 2 * n - 1 else None


CUT_FORMS = (GROUPS_FORM, Form(JUNCTIONS_LABELLED, leaf_labels))
