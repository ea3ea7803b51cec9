"""`nbgrader export` with its usual columns, but no formulas and no 0 for what is not marked."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbgrader.api import Assignment, Gradebook
from nbgrader.plugins import ExportPlugin

from grader.course.assignments import released_assignment
from grader.course.corrections import pending_corrections
from grader.course.folder import Course, write_whole
from grader.course.roster import load_roster
from grader.errors import CourseError
from grader.grading.standing import GradingStatus, standings
from grader.lms.adapter import Context
from grader.lms.stored_tables import apply_worksheets
from grader.lms.table import csv_text
from grader.nbgrader_side.gradebook import Marksheet

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status", "note"),
)


@dataclass(frozen=True)
class Outcome:
    """One student's outcome. `score` has the late penalty taken off, and is None unless final."""

    status: GradingStatus
    note: str = ""
    score: float | None = None
    penalty: float = 0


UNMARKED = Outcome(GradingStatus.NEEDS_ATTENTION, "An answer is not marked yet.")
NOT_AUTOGRADED = Outcome(GradingStatus.NEEDS_ATTENTION, "It has not been autograded.")


class SafeExport(ExportPlugin):
    """Writes a CSV in which the scores are empty until they are final."""

    def export(self, gradebook: Gradebook) -> None:
        course = Course.around(Path(self.config.CourseDirectory.root))
        names, students = set(map(str, self.assignment)), set(map(str, self.student))
        chosen = [a for a in gradebook.assignments if not names or a.name in names]
        try:
            rows = [
                [row.get(column) for column in COLUMNS]
                for assignment in chosen
                for row in _rows(course, gradebook, assignment)
                if not students or row["student_id"] in students
            ]
            out = Path(self.to or "grades.csv")
            self.log.info("Exporting grades to %s", out)
            write_whole(out, csv_text([COLUMNS, *rows]))
            for assignment in chosen:
                if course.has_released(assignment.name):
                    for warning in pending_corrections(course, assignment.name):
                        self.log.warning("%s", warning)
        except (CourseError, OSError) as error:
            self.parent.fail("%s", error)


def _rows(course: Course, gradebook: Gradebook, assignment: Assignment) -> Iterator[dict[str, Any]]:
    """A row for each student, by column."""
    timestamps = {work.student_id: work.timestamp for work in assignment.submissions}
    people = {student.id: student for student in gradebook.students}
    if course.has_released(assignment.name):
        outcomes = _our_outcomes(course, assignment.name)
    else:
        outcomes = _ordinary_outcomes(course, gradebook, assignment)
    for student, outcome in outcomes.items():
        row = {
            "assignment": assignment.name,
            "duedate": str(assignment.duedate or ""),
            "timestamp": str(timestamps.get(student) or ""),
            "student_id": student,
            "max_score": assignment.max_score,
            "status": outcome.status,
            "note": outcome.note,
        }
        if person := people.get(student):
            row["last_name"], row["first_name"] = person.last_name, person.first_name
            row["email"] = person.email
        if outcome.score is not None:
            row["raw_score"] = outcome.score + outcome.penalty
            row["late_submission_penalty"] = outcome.penalty
            row["score"] = outcome.score
        yield row


def _our_outcomes(course: Course, name: str) -> dict[str, Outcome]:
    """By student, for an assignment that `course release` made."""
    with course.locked(), Marksheet(course, name) as sheet:
        apply_worksheets(Context(course, name, load_roster(course)))
        class_ = standings(course, released_assignment(course, name), sheet)
    return {
        s.student: UNMARKED if s.unmarked else Outcome(s.status, s.note, s.score, s.late_penalty)
        for s in class_
    }


def _ordinary_outcomes(
    course: Course, gradebook: Gradebook, assignment: Assignment
) -> dict[str, Outcome]:
    """By student, for an ordinary nbgrader assignment of the instructor's own."""
    submissions = {submission.student_id: submission for submission in assignment.submissions}

    def outcome_of(student: str) -> Outcome:
        work = submissions.get(student)
        if work is None:
            has_files = course.folder("submitted", student, assignment.name).exists()
            return NOT_AUTOGRADED if has_files else Outcome(GradingStatus.MISSING)
        if work.needs_manual_grade:
            return UNMARKED
        penalty = min(work.score, work.late_submission_penalty)
        return Outcome(GradingStatus.GRADED, score=work.score - penalty, penalty=penalty)

    dropped = load_roster(course).dropped
    return {s.id: outcome_of(s.id) for s in gradebook.students if s.id not in dropped}
