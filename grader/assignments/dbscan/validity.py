"""DBSCAN's definitions, by which results are checked and drawn.

Labels are valid under any numbering, and with any choice for a shared border point. Throughout
this package, `near[p, q]` says whether q is in the neighbourhood of p, and `core[p]` whether p is
a core point. So row p of `near & core` marks the core neighbours of p.
"""

from typing import Any

import numpy as np

from grader.assignments.common.distances import euclidean
from grader.assignments.common.labels import connected_components, whole_numbers
from grader.judge.sketch import Sketch, points_sketch
from lecture_lib import NOISE
from lecture_lib.core.arrays import Bools, Floats, Ints
from lecture_lib.core.tolerance import with_tolerance


def within(X: np.ndarray, eps: float) -> Bools:
    """`near` for the rows of X. What is exactly eps apart on paper is within eps."""
    return euclidean(X) <= with_tolerance(eps)


def near_and_core(X: np.ndarray, eps: float, min_pts: int) -> tuple[Bools, Bools]:
    near = within(X, eps)
    return near, near.sum(axis=1) >= min_pts


def has_core_neighbour(near: Bools, core: Bools) -> Bools:
    """The core and border points, which are those that belong to a cluster."""
    return np.any(near & core, axis=1)


def core_components(near: Bools, core: Bools) -> Ints:
    """For each core point, the first row that a chain of core points links it to."""
    return connected_components(near & core & core[:, None])


def valid_labels(near: Bools, core: Bools) -> Ints:
    """One valid result, in which a cluster's label is its first core row."""
    first_core_neighbour = (near & core).argmax(axis=1)
    labels = core_components(near, core)[first_core_neighbour]
    return np.where(has_core_neighbour(near, core), labels, NOISE)


def is_valid(labels: Floats, near: Bools, core: Bools) -> bool:
    """Are the labels a result of DBSCAN? The noise is checked first, because that is quick."""
    has_right_noise = ((labels != NOISE) == has_core_neighbour(near, core)).all()
    return bool(has_right_noise) and not first_fault(labels, near, core)


def first_fault(value: Any, near: Bools, core: Bools) -> str | None:
    """The first of the chapter's five steps that the labels break, or None if they are valid."""
    labels = whole_numbers(value, len(core))
    if labels is None:
        return f"The result should be {len(core)} whole numbers: one label for each row."
    reaches, same = near & core, labels == labels[:, None]

    def described(row: Any) -> str:
        return f"Row {row} has the neighbourhood {np.flatnonzero(near[row]).tolist()}"

    for row in np.flatnonzero(core & (labels == NOISE)):
        return f"{described(row)}, so it is a core point. You labelled it as noise."
    for row in np.flatnonzero(~reaches.any(axis=1) & (labels != NOISE)):
        return (
            f"{described(row)}, which holds no core point, so it is noise. Its label should be -1."
        )
    for p, q in np.argwhere(reaches & core[:, None] & ~same):
        return f"Rows {p} and {q} are core points and neighbours, but you gave them two labels."
    component = core_components(near, core)
    for p, q in np.argwhere(core & core[:, None] & same & (component != component[:, None])):
        return f"No chain of core points joins the core rows {p} and {q}, but they share a label."
    for row in np.flatnonzero(reaches.any(axis=1) & ~(reaches & same).any(axis=1)):
        return (
            f"Row {row} is a border point, since row {reaches[row].argmax()} is a core neighbour. "
            f"It needs the label of such a neighbour, and you gave it {labels[row]:g}."
        )
    return None


def with_links(labels: Any, X: np.ndarray, near: Bools) -> Sketch | None:
    """A picture of the labelled points, in which a line joins each two neighbours."""
    return points_sketch(X, labels, edges=[(p, q) for p, q in np.argwhere(np.triu(near, 1))])


def with_circles(labels: Any, X: np.ndarray, eps: float) -> Sketch | None:
    """A picture with a circle of radius eps round each point. In 3-D, circles would mislead."""
    if X.shape[1] > 2:
        return with_links(labels, X, within(X, eps))
    return points_sketch(X, labels, radius=eps)
