"""The chapters' quizzes: one module each, whose `quiz()` shows in a notebook.

The two functions here put numbers into the questions' text.
"""

from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib.core.distances import Distances


def listed(numbers: ArrayLike) -> str:
    """The numbers with commas between them, row by row, or "none".

    >>> listed([1.0, 2.5])
    '1, 2.5'
    """
    return ", ".join(f"{number:g}" for number in np.ravel(numbers)) or "none"


def listed_pairs(data: Distances, separator: str = " = ") -> str:
    """The entries above the diagonal, each after the names of its two points.

    >>> listed_pairs(Distances([3, 7, 6], names="ABC"))
    'AB = 3, AC = 7, BC = 6'
    """
    return ", ".join(
        f"{data.names[a]}{data.names[b]}{separator}{data.matrix[a, b]:g}"
        for a, b in combinations(range(len(data)), 2)
    )
