"""The exercises for which the instructor has given everyone full credit."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from grader.course.folder import Course, read_stored, write_stored
from grader.course.results import Result
from grader.judge.marks import Mark

FOR_EVERYONE = "Everyone has full credit for this exercise, whatever their answer."


def credit_path(course: Course, name: str) -> Path:
    return course.root / "credit" / f"{name}.json"


def load_credit(course: Course, name: str) -> set[str]:
    """The IDs of this assignment's credited exercises."""
    return read_stored(credit_path(course, name), set(), set[str])


def save_credit(course: Course, name: str, exercises: Collection[str]) -> None:
    write_stored(credit_path(course, name), sorted(exercises))


def with_credit(result: Result, credited: Collection[str]) -> Result:
    """The result with full marks, in place of the judge's, for the credited exercises."""
    full = {
        exercise: Mark(mark.max_score, mark.max_score, FOR_EVERYONE)
        for exercise, mark in result.marks.items()
        if exercise in credited
    }
    return replace(result, marks=result.marks | full)


def is_credit(mark: Mark) -> bool:
    """Whether the mark came from `with_credit`, and not from the judge."""
    return mark.message == FOR_EVERYONE
