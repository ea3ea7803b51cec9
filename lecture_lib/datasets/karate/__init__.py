"""Wayne Zachary's karate club. The credit and licence are in CREDIT.md."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lecture_lib.core.arrays import Ints
from lecture_lib.datasets.csv_files import read_csv


@dataclass(frozen=True)
class Club:
    """Who is friends with whom, and the side that each member joined when the club split.

    `friends` is a symmetric (34, 34) array of 0s and 1s. Row 0 is Zachary's member 1.
    """

    friends: Ints
    sides: NDArray[np.str_]


def load() -> Club:
    """The 34 members. The first is the instructor, Mr. Hi, and the last is the president.

    >>> load().sides[[0, -1]].tolist()
    ['Mr. Hi', 'Officer']
    """
    _, rows = read_csv(__name__, "members.csv")
    _, sides, friend_lists = zip(*rows, strict=True)
    friends = np.zeros((len(rows), len(rows)), dtype=np.int64)
    for row, numbers in enumerate(friend_lists):
        friends[row, [int(number) - 1 for number in numbers.split()]] = 1
    return Club(friends, np.array(sides))
