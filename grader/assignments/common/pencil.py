"""Lettered points, tables and follow-through credit for pencil problems."""

from collections.abc import Iterable, Sequence
from string import ascii_uppercase
from textwrap import fill
from typing import Any

import numpy as np

import lecture_lib as ll
from lecture_lib.core.arrays import Bools

LETTERS = "ABCDEFGHIJK"
DOUBLE_ROUNDING_ERROR = 0.0101


def allow_double_rounding(implied: float, given: Any) -> float:
    """The answer to credit for a step that follows from a student's own earlier answers.

    That is the `given` one, if rounding an earlier answer and then this one explains its
    difference from the `implied` one.
    """
    is_close = given is not None and abs(given - implied) <= DOUBLE_ROUNDING_ERROR
    return given if is_close else implied


def five_points(rng: np.random.Generator) -> ll.Distances:
    """Ten different whole distances between the points A to E."""
    return ll.Distances(rng.choice(np.arange(2, 25), 10, replace=False), names="ABCDE")


def letters_of(rows: Iterable[int], names: Sequence[str] = LETTERS) -> str:
    """These points' letters in alphabetical order, which is the form of a key."""
    return "".join(sorted(names[row] for row in rows))


def cluster_of(point: int, labels: np.ndarray) -> str:
    """The letters of the cluster that holds the point."""
    return letters_where(labels == labels[point])


def listed_clusters(labels: np.ndarray) -> str:
    """All the clusters, as in "AC, B, DE"."""
    return ", ".join(sorted({cluster_of(leaf, labels) for leaf in range(len(labels))}))


def letters_where(is_chosen: Bools, names: Sequence[str] = LETTERS) -> str:
    """As `letters_of`, for a mask."""
    return letters_of(np.flatnonzero(is_chosen).tolist(), names)


def paragraphs(*texts: str) -> str:
    """The texts, wrapped to fit a notebook's output."""
    return "\n\n".join(fill(text, 78) for text in texts)


def line_table(places: np.ndarray, names: Sequence[str] = ascii_uppercase) -> str:
    """A table of the whole-numbered places of points on a line."""
    heads = "".join(f"{name:>4}" for name in names[: len(places)])
    return f"point   {heads}\nposition{''.join(f'{x:4d}' for x in places)}"


def matrix_table(
    caption: str, rows: Sequence[str], columns: Sequence[str], values: np.ndarray
) -> str:
    """A matrix as text, with names for its rows and columns."""
    body = [[name, *row] for name, row in zip(rows, values.tolist(), strict=True)]
    return repr(ll.Table(caption, ["", *columns], body))
