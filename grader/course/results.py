"""What the judge found in a submission. The gradebook has a field for the scores alone."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from grader.course.folder import Course, write_whole
from grader.judge.marks import Mark, Section


@dataclass(frozen=True)
class Result:
    """`marks` and `answers` (a digest of each) are by exercise.

    `passed_over` maps the statements that did not run to the reasons. `fingerprint` identifies
    what was graded, and `points` says what each exercise was worth then. `changed` lists the
    answers that changed after a person marked them, and `old_comments` holds a digest of each
    comment that was written on an earlier answer. An `outdated` result waits to be graded again,
    and its `superseded` marks are by a solution that has been corrected since.
    """

    marks: dict[str, Mark]
    answers: dict[str, str] = field(default_factory=dict)
    passed_over: dict[str, str] = field(default_factory=dict)
    fingerprint: str = ""
    changed: list[str] = field(default_factory=list)
    points: dict[str, float] = field(default_factory=dict)
    old_comments: dict[str, str] = field(default_factory=dict)
    outdated: bool = False
    superseded: list[str] = field(default_factory=list)


def digest(value: Any) -> str:
    """A short stand-in for a plain value, to tell later whether it has changed."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


def save_result(course: Course, name: str, student: str, result: Result) -> None:
    write_whole(_path(course, name, student), json.dumps(asdict(result), indent=1))


def outdate_result(
    course: Course, name: str, student: str, superseded: Collection[str] = ()
) -> None:
    """Make the student's marks count for nothing until their work has been graded again."""
    result = load_result(course, name, student)
    outdated = replace(result, outdated=True, superseded=sorted({*result.superseded, *superseded}))
    if result.fingerprint and outdated != result:
        save_result(course, name, student, outdated)


def load_result(course: Course, name: str, student: str) -> Result:
    """The stored result or, if it is missing or damaged, an empty one: grading remakes it."""
    try:
        stored = json.loads(_path(course, name, student).read_bytes())
    except (FileNotFoundError, ValueError):
        return Result({})
    marks = {
        exercise: Mark(**mark | {"section": mark["section"] and Section(**mark["section"])})
        for exercise, mark in stored["marks"].items()
    }
    return Result(**stored | {"marks": marks})


def _path(course: Course, name: str, student: str) -> Path:
    """Not in `autograded`, into which nbgrader copies any file that a student hands in."""
    return course.root / "results" / name / f"{student}.json"
