"""Are labels a legal result of DBSCAN? Any numbering is, and any choice for a shared border.

`near[p, q]` says whether q is in the neighbourhood of p, and `core[p]` whether p is core.
"""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from grader.assignments.common.labels import connected_components, whole_numbers
from lecture_lib import NOISE
from lecture_lib.core.arrays import Bools, Floats, Ints
from lecture_lib.core.tolerance import widened


def within(X: np.ndarray, eps: float) -> Bools:
    return cdist(X, X) <= widened(eps)


def near_and_core(X: np.ndarray, eps: float, min_pts: int) -> tuple[Bools, Bools]:
    near = within(X, eps)
    return near, near.sum(axis=1) >= min_pts


def pieces(near: Bools, core: Bools) -> Ints:
    """For each core point, the first row that a chain of core points links it to."""
    return connected_components(near & core & core[:, None])


def legal_labels(near: Bools, core: Bools) -> Ints:
    """One legal result, in which a cluster is named by its first core row."""
    reaches = near & core
    return np.where(reaches.any(axis=1), pieces(near, core)[reaches.argmax(axis=1)], NOISE)


def is_legal(labels: Floats, near: Bools, core: Bools) -> bool:
    """As `first_fault` finds, but quicker for labels whose noise is already wrong."""
    has_right_noise = ((labels != NOISE) == (near & core).any(axis=1)).all()
    return bool(has_right_noise) and not first_fault(labels, near, core)


def first_fault(value: Any, near: Bools, core: Bools) -> str | None:
    """The first of the chapter's five steps that the labels break, or None if they are legal."""
    labels = whole_numbers(value, len(core))
    if labels is None:
        return f"The result should be {len(core)} whole numbers: one label for each row."
    reaches, same = near & core, labels == labels[:, None]

    def story(row: Any) -> str:
        return f"Row {row} has the neighbourhood {np.flatnonzero(near[row]).tolist()}"

    for row in np.flatnonzero(core & (labels == NOISE)):
        return f"{story(row)}, so it is a core point. You labelled it as noise."
    for row in np.flatnonzero(~reaches.any(axis=1) & (labels != NOISE)):
        return f"{story(row)}, which holds no core point, so it is noise. Its label should be -1."
    for p, q in np.argwhere(reaches & core[:, None] & ~same):
        return f"Rows {p} and {q} are core points and neighbours, but you gave them two labels."
    piece = pieces(near, core)
    for p, q in np.argwhere(core & core[:, None] & same & (piece != piece[:, None])):
        return f"No chain of core points joins the core rows {p} and {q}, but they share a label."
    for row in np.flatnonzero(reaches.any(axis=1) & ~(reaches & same).any(axis=1)):
        return (
            f"Row {row} is a border point, since row {reaches[row].argmax()} is a core neighbour. "
            f"It needs the label of such a neighbour, and you gave it {labels[row]:g}."
        )
    return None
