"""The twist's measures of a subtree, and the wrong measures that are easily written instead."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from grader.assignments import sections
from grader.assignments.dendrogram.trees import leaves_under
from grader.judge.marks import Mistake


class Subtree(NamedTuple):
    height: float
    size: float
    measure: float


# The measure of the subtree in which a and b join at a height.
Combine = Callable[[Subtree, Subtree, float], float]


def measured(combine: Combine, Z: np.ndarray) -> np.ndarray:
    """The measure of the subtree that each row of Z makes."""
    made = [Subtree(0, 1, 0)] * (len(Z) + 1)
    for a, b, height, size in Z.tolist():
        made.append(Subtree(height, size, combine(made[int(a)], made[int(b)], height)))
    return np.array([subtree.measure for subtree in made[len(Z) + 1 :]], dtype=float)


def depth(a: Subtree, b: Subtree, height: float) -> float:
    return 1 + max(a.measure, b.measure)


def cost(a: Subtree, b: Subtree, height: float) -> float:
    return a.measure + b.measure + height


def stem_length(a: Subtree, b: Subtree, height: float) -> float:
    return a.measure + b.measure + 2 * height - a.height - b.height


def imbalance(a: Subtree, b: Subtree, height: float) -> float:
    return a.measure + b.measure + abs(a.size - b.size)


def jump(a: Subtree, b: Subtree, height: float) -> float:
    return max(a.measure, b.measure, height - max(a.height, b.height))


def is_under(Z: np.ndarray) -> np.ndarray:
    """Entry [r, s] says whether row r's subtree is part of row s's."""
    leaves = [set(under) for under in leaves_under(Z)[len(Z) + 1 :]]
    return np.array([[inner <= outer for outer in leaves] for inner in leaves])


def rows_that_fit(Z: np.ndarray, fits: np.ndarray) -> np.ndarray:
    return fits


def rows_under_a_fit(Z: np.ndarray, fits: np.ndarray) -> np.ndarray:
    return is_under(Z) @ fits


def rows_over_no_misfit(Z: np.ndarray, fits: np.ndarray) -> np.ndarray:
    return ~(~fits @ is_under(Z))


# By a wrong measure, a subtree can be within the limit although one inside it is not. Code may
# then keep any of these sets of rows. By a right measure they are the same.
Keep = Callable[[np.ndarray, np.ndarray], np.ndarray]
KEEPS: tuple[Keep, ...] = (rows_that_fit, rows_under_a_fit, rows_over_no_misfit)

HEIGHT_FOR_MEASURE = Mistake(
    "height-for-measure",
    "comparing the limit with the height",
    "You used only the height of the subtree's top. Work out the measure that the task defines, "
    "for every row, and compare that with the limit.",
    sections.CUT_BY_HEIGHT,
)
TOP_JUNCTION_ONLY = Mistake(
    "top-junction-only",
    "measuring only the top of a subtree",
    "All the junctions of a subtree count, however far down. Store each row's measure, and use "
    "the stored measures of a and b for the row that joins them.",
    sections.CUT_BY_HEIGHT,
)
SIDES_ADDED = Mistake(
    "sides-added",
    "adding where the greatest is wanted",
    "This measure is not a total. Of the values for the two sides, only the greater counts.",
    sections.CUT_BY_HEIGHT,
)
ONE_SIDE_ONLY = Mistake(
    "one-side-only",
    "counting only one side of a junction",
    "This measure is a total for the whole subtree. Add up both sides, and the junction itself.",
    sections.CUT_BY_HEIGHT,
)
SHALLOWER_SIDE = Mistake(
    "shallower-side",
    "not following the deeper side",
    "The depth is that of the longest path down. Take the greater of the two sides' depths.",
    sections.CUT_BY_HEIGHT,
)
DEPTH_OFF_BY_ONE = Mistake(
    "depth-off-by-one",
    "depths that are off by one",
    "Count the junctions on the path. A leaf has depth 0, and two joined leaves have depth 1.",
    sections.CUT_BY_HEIGHT,
)
STEMS_TO_THE_GROUND = Mistake(
    "stems-to-the-ground",
    "measuring every stem down to height 0",
    "A stem ends at the junction or leaf at its foot. Subtract the height of that foot.",
    sections.MERGE_HEIGHTS,
)
SIGNED_DIFFERENCE = Mistake(
    "signed-difference",
    "letting a difference of sizes be negative",
    "The larger side may be a or b. Take the absolute value of the difference.",
    sections.CUT_BY_HEIGHT,
)
LOWER_SIDE = Mistake(
    "jump-from-the-lower-side",
    "measuring the jump from the lower side",
    "Subtract the height of the higher of the two subtrees that the junction joins.",
    sections.MERGE_HEIGHTS,
)

# For each measure: its mistakes, each with its variants.
WRONG_MEASURES: dict[Combine, dict[Mistake, list[Combine]]] = {
    depth: {
        SIDES_ADDED: [lambda a, b, h: 1 + a.measure + b.measure],
        SHALLOWER_SIDE: [
            lambda a, b, h: 1 + min(a.measure, b.measure),
            lambda a, b, h: 1 + a.measure,
        ],
        DEPTH_OFF_BY_ONE: [
            lambda a, b, h: 1 + max(a.measure, b.measure, 1),
            lambda a, b, h: depth(a, b, h) if a.size + b.size > 2 else 0,
        ],
    },
    cost: {
        TOP_JUNCTION_ONLY: [lambda a, b, h: a.height + b.height + h],
        ONE_SIDE_ONLY: [lambda a, b, h: max(a.measure, b.measure) + h],
    },
    stem_length: {
        TOP_JUNCTION_ONLY: [lambda a, b, h: 2 * h - a.height - b.height],
        STEMS_TO_THE_GROUND: [lambda a, b, h: a.measure + b.measure + 2 * h],
        ONE_SIDE_ONLY: [
            lambda a, b, h: a.measure + b.measure + h - max(a.height, b.height),
            lambda a, b, h: a.measure + b.measure + h - a.height,
        ],
    },
    imbalance: {
        TOP_JUNCTION_ONLY: [lambda a, b, h: abs(a.size - b.size)],
        ONE_SIDE_ONLY: [lambda a, b, h: max(a.measure, b.measure) + abs(a.size - b.size)],
        SIGNED_DIFFERENCE: [
            lambda a, b, h: a.measure + b.measure + a.size - b.size,
            lambda a, b, h: a.measure + b.measure + b.size - a.size,
        ],
    },
    jump: {
        TOP_JUNCTION_ONLY: [lambda a, b, h: h - max(a.height, b.height)],
        SIDES_ADDED: [lambda a, b, h: a.measure + b.measure + h - max(a.height, b.height)],
        LOWER_SIDE: [lambda a, b, h: max(a.measure, b.measure, h - min(a.height, b.height))],
    },
}
