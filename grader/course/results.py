"""What the judge found in a submission. The gradebook has a field for the scores alone."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import ValidateAs

from grader.course.folder import Course, DamagedFile, Number, as_json, read_stored, write_whole
from grader.judge.marks import Mark, Status


@dataclass(frozen=True)
class _StoredMark(Mark):
    """How a mark is checked on loading. Its numbers and sketches load exactly as they were."""

    score: Number | None
    max_score: Number
    pictures: dict[str, Any] = field(default_factory=dict)

    def as_mark(self) -> Mark:
        mark = Mark(**vars(self))
        if mark.message == "Not answered.":  # marks stored without a status have only this
            return replace(mark, status=Status.NOT_ANSWERED)
        return mark


@dataclass(frozen=True)
class Result:
    """One submission's marks, and what is needed to tell later whether they still hold.

    marks: the judge's mark for each exercise.
    answers: a digest of the answer to each exercise.
    passed_over: each statement that did not run, with the reason.
    fingerprint: identifies the files that were graded.
    changed: the exercises whose answers changed after a person marked them.
    points: what each exercise was worth at the time.
    old_comments: by cell, a digest of any comment that was written on an earlier answer.
    outdated: whether the work waits to be graded again.
    superseded: the exercises that were marked by a solution that has been corrected since.
    """

    marks: dict[str, Annotated[Mark, ValidateAs(_StoredMark, _StoredMark.as_mark)]]
    answers: dict[str, str] = field(default_factory=dict)
    passed_over: dict[str, str] = field(default_factory=dict)
    fingerprint: str = ""
    changed: list[str] = field(default_factory=list)
    points: dict[str, Number] = field(default_factory=dict)
    old_comments: dict[str, str] = field(default_factory=dict)
    outdated: bool = False
    superseded: list[str] = field(default_factory=list)


def digest(value: Any) -> str:
    """A short hash of a value that JSON can hold, to tell later whether it has changed."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


def load_result(course: Course, name: str, student: str) -> Result:
    """The stored result. If it is missing or damaged, an empty one, which grading replaces."""
    try:
        return read_stored(course.result(name, student), Result({}), Result)
    except DamagedFile:
        return Result({})


def save_result(course: Course, name: str, student: str, result: Result) -> None:
    write_whole(course.result(name, student), as_json(result, indent=1))


def outdate_result(
    course: Course, name: str, student: str, superseded: Collection[str] = ()
) -> None:
    """Make the student's marks count for nothing until their work has been graded again."""
    result = load_result(course, name, student)
    outdated = replace(result, outdated=True, superseded=sorted({*result.superseded, *superseded}))
    if result.fingerprint and outdated != result:
        save_result(course, name, student, outdated)
