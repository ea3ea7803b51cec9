"""Read the labels that a student's function returned, and compare them with a cut of a tree."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from grader.assignments.common.labels import as_labels
from grader.assignments.dendrogram.trees import leaves_under
from grader.judge.sketch import Sketch, tree_sketch


def kept_merges(labels: list[int], Z: np.ndarray) -> list[bool]:
    """For each merge, do all its leaves have one label?"""
    return [len({labels[leaf] for leaf in leaves}) == 1 for leaves in leaves_under(Z)[len(Z) + 1 :]]


def shape_fault(value: Any, Z: np.ndarray) -> str | None:
    """Why the value is not any cut of the tree, or None if it is one."""
    n = len(Z) + 1
    labels = as_labels(value, n)
    if labels is None:
        return f"The result should be {n} labels, one for each leaf."
    subtrees = [sorted(leaves) for leaves in leaves_under(Z)]
    for label in range(max(labels) + 1):
        cluster = [leaf for leaf in range(n) if labels[leaf] == label]
        if cluster not in subtrees:
            return f"The leaves {cluster} share a label, but no merge makes just that cluster."
    return None


def cut_fault(
    value: Any, Z: np.ndarray, keep: Sequence[bool], reason: Callable[[int], str]
) -> str | None:
    """The first merge that the labels treat wrongly. `reason(row)` says what decides it."""
    labels = as_labels(value, len(Z) + 1)
    for row, kept in enumerate(kept_merges(labels, Z) if labels else []):
        if kept != keep[row]:
            leaves = sorted(leaves_under(Z)[len(Z) + 1 + row])
            did = "keep them together" if kept else "part them"
            return (
                f"Row {row} of Z (counting from 0) gathers the leaves {leaves}. {reason(row)}, "
                f"but your labels {did}."
            )
    return shape_fault(value, Z)


def count_fault(value: Any, Z: np.ndarray, k: int) -> str | None:
    """Why the value is not a cut into k clusters, or None. Tied merges may go in any order."""
    labels = as_labels(value, len(Z) + 1)
    if (wrong := shape_fault(value, Z)) or labels is None:
        return wrong
    kept = np.array(kept_merges(labels, Z))
    if kept.sum() != len(labels) - k:
        return (
            f"Your labels keep {kept.sum()} of the {len(Z)} merges, so the number of clusters "
            f"is {len(labels) - kept.sum()}, not {k}."
        )
    highest, lowest = Z[kept, 2].max(initial=0), Z[~kept, 2].min(initial=np.inf)
    if highest > lowest:
        return f"Your labels keep a merge at {highest:g}, but undo a lower one, at {lowest:g}."
    return None


def cut_sketch(value: Any, Z: np.ndarray, _: object) -> Sketch | None:
    """The dendrogram, with each leaf marked by its cluster."""
    labels, sketch = as_labels(value, len(Z) + 1), tree_sketch(Z, len(Z) + 1)
    if labels is None or sketch is None:
        return None
    sketch["dots"] = [[x, 0, "", labels[leaf]] for x, leaf in enumerate(leaves_under(Z)[-1])]
    sketch["axes"]["ylim"][0] = -0.06 * sketch["axes"]["ylim"][1]
    sketch["alt"] += f" In the order of their numbers, the leaves are in the clusters {labels}."
    return sketch
