"""Wayne Zachary's karate club. The credit and licence are in CREDIT.md."""

import csv
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from lecture_lib.core.arrays import Ints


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
    text = files(__name__).joinpath("members.csv").read_text(encoding="utf-8")
    members = list(csv.DictReader(text.splitlines()))
    friends = np.zeros((len(members), len(members)), dtype=np.int64)
    for row, member in enumerate(members):
        friends[row, [int(number) - 1 for number in member["friends"].split()]] = 1
    return Club(friends, np.array([member["side"] for member in members]))
