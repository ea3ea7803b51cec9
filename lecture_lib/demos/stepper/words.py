"""What the stepper says about each step."""

from collections.abc import Sequence

from lecture_lib.core.arrays import Floats
from lecture_lib.hierarchy.steps import MergeStep

RULES = {
    "single": "Single link measures two clusters by their nearest two points, one from each.",
    "complete": "Complete link measures two clusters by their farthest two points, one from each.",
    "average": "Average link takes the mean distance over all pairs of points, one from each "
    "cluster. So the old rows count in proportion to their sizes.",
    "weighted": "Weighted linkage takes the plain mean of the two old rows, whatever their sizes.",
    "centroid": "Centroid linkage measures the distance between two clusters' means (+), "
    "from how far apart they lie along x and along y.",
    "median": "Median linkage measures between centres (+). A merged cluster's centre is halfway "
    "between the centres of its two parts, whatever their sizes.",
    "ward": "Ward's matrix holds ΔSSE, not distance: how much a merge would add to the sum of "
    "squared errors. For sizes m and n, it is m × n / (m + n) times the squared distance "
    "between the means (+).",
}


def opening(step: MergeStep) -> str:
    """Before the first merge."""
    return (
        f"Each of these {len(step.clusters)} constructed points starts as a cluster of its own. "
        f"Which two will merge first? Look for the smallest {step.linkage.quantity} "
        "off the diagonal."
    )


def finding(step: MergeStep) -> str:
    """The closest pair."""
    a, b = step.names_before[step.i], step.names_before[step.j]
    return (
        f"The closest pair is {a} and {b}: their {step.linkage.quantity}, {step.proximity:.2f}, "
        f"is the {'only' if len(step.before) == 2 else 'smallest'} one off the diagonal."
    )


def merging(step: MergeStep, *, inverts: bool) -> str:
    """The merge, and what it does to the tree and the matrix."""
    a, b = step.names_before[step.i], step.names_before[step.j]
    formula = f"√(2 × {step.proximity:.2f}) ≈ " if step.linkage.measures_sse else ""
    sentences = [f"{a} and {b} merge at height {formula}{step.height:.2f}."]
    if inverts:
        sentences.append("That is lower than a merge inside it: an inversion.")
    if len(step.after) == 1:
        sentences.append("One cluster is left, so the tree is complete.")
    else:
        sentences.append(f"One new row, {step.names_after[step.i]}, replaces their two.")
    return " ".join(sentences)


def working(step: MergeStep, centres: Sequence[Floats]) -> list[str]:
    """How each entry of the new row comes about. `centres` are those of the rows of `after`."""
    names, lines = step.names_after, []
    for k, name in enumerate(names):
        if k != step.i:
            formula = _formula(step, step.names_before.index(name), centres[step.i], centres[k])
            sign = "=" if step.linkage.name in ("single", "complete") else "≈"
            lines.append(f"{names[step.i]} to {name}: {formula} {sign} {step.after[step.i, k]:.2f}")
    return lines


def _formula(step: MergeStep, other: int, here: Floats, there: Floats) -> str:
    """The new cluster's entry for row `other` of `before`, with the numbers put in."""
    to_a, to_b = (f"{step.before[row, other]:.2f}" for row in (step.i, step.j))
    a, b, k = (len(step.clusters[row]) for row in (step.i, step.j, other))
    across, up = abs(here - there)
    squared = f"{round(across, 2):g}² + {round(up, 2):g}²"
    return {
        "single": f"min({to_a}, {to_b})",
        "complete": f"max({to_a}, {to_b})",
        "average": f"({a} × {to_a} + {b} × {to_b}) / {a + b}",
        "weighted": f"({to_a} + {to_b}) / 2",
        "centroid": f"√({squared})",
        "median": f"√({squared})",
        "ward": f"({a + b} × {k} / {a + b + k}) × ({squared})",
    }[step.linkage.name]
