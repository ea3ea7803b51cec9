"""`nbgrader export` with its usual columns, but no formulas and no 0 for what is not marked."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.api import Assignment, Gradebook
from nbgrader.plugins import ExportPlugin

from grader.course.assignments import released_assignment
from grader.course.corrections import unused_corrections
from grader.course.folder import Course, write_whole
from grader.course.releases import load_releases
from grader.course.roster import load_roster
from grader.errors import CourseError
from grader.grading.standing import standings
from grader.lms.kept import take_worksheet
from grader.lms.table import csv_text
from grader.nbgrader_side.gradebook import Marksheet

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status", "note"),
)
UNMARKED = "An answer is not marked yet."


class SafeExport(ExportPlugin):
    """The scores are empty until they are final."""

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
            for name in (a.name for a in chosen if course.releases(a.name).is_dir()):
                defined, releases = released_assignment(course, name), load_releases(course, name)
                for warning in unused_corrections(course, defined, releases):
                    self.log.warning("%s", warning)
        except (CourseError, OSError) as error:
            self.parent.fail("%s", error)


def _rows(course: Course, gradebook: Gradebook, assignment: Assignment) -> Iterator[dict[str, Any]]:
    submissions = {submission.student_id: submission for submission in assignment.submissions}
    people = {student.id: student for student in gradebook.students}
    marks = _ours if course.releases(assignment.name).is_dir() else _nbgraders
    for student, status, note, score, penalty in marks(course, gradebook, assignment):
        time = submissions[student].timestamp if student in submissions else None
        row = {"assignment": assignment.name, "student_id": student, "status": status, "note": note}
        row |= {"duedate": str(assignment.duedate or ""), "timestamp": str(time or "")}
        row |= {
            f: getattr(people.get(student), f, "") for f in ("last_name", "first_name", "email")
        }
        if score is not None:
            row |= {
                "raw_score": score + penalty,
                "late_submission_penalty": penalty,
                "score": score,
            }
        yield row | {"max_score": assignment.max_score}


Marks = Iterator[tuple[str, str, str, float | None, float]]


def _ours(course: Course, gradebook: Gradebook, assignment: Assignment) -> Marks:
    with course.locked(), Marksheet(course, assignment.name) as sheet:
        take_worksheet(course, assignment.name, load_roster(course))
        class_ = standings(course, released_assignment(course, assignment.name), sheet)
    for s in class_:
        if s.unmarked:
            yield s.student, "needs_attention", UNMARKED, None, 0
        else:
            yield s.student, s.status, s.note, s.score, s.late_penalty


def _nbgraders(course: Course, gradebook: Gradebook, assignment: Assignment) -> Marks:
    """For an ordinary nbgrader assignment of the instructor's own."""
    submissions = {submission.student_id: submission for submission in assignment.submissions}
    dropped = load_roster(course).dropped
    for student in (s.id for s in gradebook.students if s.id not in dropped):
        if (work := submissions.get(student)) is None:
            if course.folder("submitted", student, assignment.name).exists():
                yield student, "needs_attention", "It has not been autograded.", None, 0
            else:
                yield student, "missing", "", None, 0
        elif work.needs_manual_grade:
            yield student, "needs_attention", UNMARKED, None, 0
        else:
            penalty = min(work.score, work.late_submission_penalty)
            yield student, "graded", "", work.score - penalty, penalty
