"""Mistakes that exercises in several assignments can name from their results."""

from grader.judge.marks import Mistake
from grader.judge.repairs import BOUNDARY, ROOT_MISSING

__all__ = ["BOUNDARY", "ROOT_MISSING", "ZEROS_DROPPED"]

ZEROS_DROPPED = Mistake(
    "zeros-dropped",
    "distances of 0 left out",
    "Two different points can be at distance 0. Leave a point out by its row, not by its distance.",
)
