"""Enter one submission's result in the course folder, so that being killed part-way is safe."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import astuple, replace
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from grader.course.attempts import RECEIPTS, TIMESTAMP
from grader.course.corrections import other_questions
from grader.course.credit import FOR_EVERYONE, load_credit, with_credit
from grader.course.folder import Course, write_whole
from grader.course.releases import latest
from grader.course.results import Result, digest, load_result, outdate_result, save_result
from grader.errors import NeedsAttention
from grader.grading.autograded import autograded_notebook
from grader.grading.by_hand import compared_with_earlier
from grader.grading.intake.files import handed_in
from grader.grading.intake.work import Work
from grader.grading.marking.marker import Marker, left_open
from grader.judge.marks import Mark
from grader.nbgrader_side.attachments import attach
from grader.nbgrader_side.gradebook import Marksheet
from grader.notebook.source import Json


def fingerprint(course: Course, name: str, student: str, sheet: Marksheet) -> str:
    """Changes when the files handed in, the limits or the points do, and never with our version."""
    try:
        files = handed_in(course.folder("submitted", student, name))
    except (NeedsAttention, OSError) as cause:
        return digest(str(cause))
    contents = {filename: hashlib.sha256(data).hexdigest() for filename, data in files.items()}
    return digest([contents, astuple(course.limits), sorted(sheet.points.items())])


def record(
    marker: Marker, sheet: Marksheet, student: str, result: Result, work: Work | None
) -> Json:
    """Write the gradebook, autograded/ and results/, and return the autograded notebook.

    The earlier result is outdated first and replaced last. In between, nothing counts as graded.
    """
    course, name = marker.course, marker.assignment.name
    outdate_result(course, name, student)
    earlier, submitted = (
        load_result(course, name, student),
        course.folder("submitted", student, name),
    )
    timestamp = None
    try:
        timestamp = _timestamp(submitted / TIMESTAMP)
    except (ValueError, OverflowError, OSError):
        cause = f"{TIMESTAMP} does not hold a date and time"
        result = replace(left_open(marker.assignment, cause), fingerprint=result.fingerprint)

    release = marker.releases[work.release_id] if work else latest(course, name, marker.releases)
    unread = _unread_files(submitted, work)
    if work:
        unjudged = other_questions(course, marker.assignment, release)
        result = _without_judging(unjudged, result, earlier)
        result = _resting_on([*unread.values(), *map(str.encode, work.pictures)], result)
    entries, comments = sheet.entries(student)[student], sheet.comments(student)[student]
    result = compared_with_earlier(result, earlier, sheet.points, entries, comments)
    result = with_credit(result, load_credit(course, name))
    sheet.save(student, timestamp, automatic_scores(result, sheet.points), flagged=result.changed)

    folder = course.folder("autograded", student, name)
    links = attach(unread, folder)
    notebook = autograded_notebook(marker.assignment, release, student, work, result, links)
    write_whole(folder / f"{name}.ipynb", json.dumps(notebook))
    copy_receipts(course, name, student, "autograded")
    save_result(course, name, student, result)
    return notebook


def automatic_scores(result: Result, points: Mapping[str, float]) -> dict[str, float | None]:
    """The result's marks, scaled to what each exercise is worth."""
    return {
        exercise: None if mark.score is None else mark.score * points[exercise] / mark.max_score
        for exercise, mark in result.marks.items()
    }


def copy_receipts(course: Course, name: str, student: str, step: str) -> None:
    """Keep the exchange's files beside the autograded notebook or feedback, as nbgrader does."""
    for filename in RECEIPTS:
        receipt = course.folder("submitted", student, name) / filename
        if _is_receipt(receipt):
            text = receipt.read_text(encoding="utf-8", errors="replace")
            write_whole(course.folder(step, student, name) / filename, text)


def _is_receipt(path: Path) -> bool:
    return path.is_file() and not path.is_symlink() and path.stat().st_size < 1000


def _timestamp(path: Path) -> datetime | None:
    return parse_utc(path.read_text(encoding="utf-8-sig").strip()) if _is_receipt(path) else None


def _unread_files(submitted: Path, work: Work | None) -> dict[str, bytes]:
    """The files that only a person can read: all of them, if no notebook could be read."""
    try:
        files = handed_in(submitted) if work is None or work.unread else {}
    except (NeedsAttention, OSError):  # the marks' message says why
        return {}
    unread = work.unread if work else set(files) - set(RECEIPTS)
    return {filename: content for filename, content in files.items() if filename in unread}


def _resting_on(unread: list[bytes], result: Result) -> Result:
    """Count what the judge could not read as part of each answer that it left to a person."""
    contents = sorted(hashlib.sha256(content).hexdigest() for content in unread)
    answers = {
        exercise: digest([answer, contents])
        for exercise, answer in result.answers.items()
        if contents and result.marks[exercise].score is None
    }
    return replace(result, answers=result.answers | answers)


def _without_judging(exercises: list[str], result: Result, earlier: Result) -> Result:
    """For these exercises, keep the earlier marks of the same files, or else leave them open."""
    marks = dict(result.marks)
    for exercise in exercises:
        message = f"The solution behind {exercise} changed along with a task: see course correct."
        marks[exercise] = Mark(None, marks[exercise].max_score, message)
        kept = earlier.marks.get(exercise) if earlier.fingerprint == result.fingerprint else None
        if kept and kept.message != FOR_EVERYONE and exercise not in earlier.superseded:
            marks[exercise] = kept
    return replace(result, marks=marks)
