"""Due dates, extensions and late penalties, through nbgrader's own fields and plugin."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from nbgrader.api import Assignment, Gradebook, SubmittedNotebook
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from traitlets.config import Config

from grader.course.attempts import CANVAS, MOODLE, Attempt, load_log
from grader.course.deadlines import load_deadlines
from grader.course.folder import Course
from grader.course.reports import Report

DAY = 24 * 60 * 60


class PercentPerDay(LateSubmissionPlugin):
    """Takes a percentage of the assignment's points for each day or part of one.

    Where `course due` has set no percentage, nbgrader's own `penalty_method` holds.
    """

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float | None:
        name, root = self.parent.assignment_id, Path(self.config.CourseDirectory.root)
        percent = load_deadlines(Course.around(root)).percent.get(name)
        if percent is None:
            return super().late_submission_penalty(student_id, score, total_seconds_late)
        points = self.parent.gradebook.find_assignment(name).max_score
        return min(score, points * percent / 100 * math.ceil(total_seconds_late / DAY))


@dataclass(frozen=True)
class Lateness:
    """`undated` is the student's own due time, if a penalty hangs on a time that is not known.

    `unread` quotes a date of Moodle's that could not be read, if it might change the penalty.
    """

    penalty: float = 0
    undated: datetime | None = None
    unread: str = ""


def doubts_about_time(attempt: Attempt | None, lateness: Lateness) -> list[str]:
    """Why the late penalty is not final, and how to settle it.

    Work that was collected before it was due needs no time. Canvas's LATE flag follows Canvas's
    own due date, so work without it is on time only on the instructor's word.
    """
    if lateness.unread:
        return [
            f"It seems late, but Moodle's “{lateness.unread}” could not be read. Give their due "
            "time, or none for the class's, with course due NAME TIME --student ID."
        ]
    due = lateness.undated
    if not due or not attempt or attempt.is_vouched_for or attempt.collected <= due.timestamp():
        return []
    by_hand = "course due NAME --student ID --handed-in TIME"
    if attempt.late:
        return [f"Canvas says it was late, but not when: give that with {by_hand}."]
    if attempt.system == CANVAS:
        return [
            "Canvas does not say when it came. If Canvas has the same due date, "
            f"collect again with --on-time. If not, run {by_hand}."
        ]
    worksheet = "an English --worksheet or " if attempt.system == MOODLE else ""
    return [f"Its time is not known: collect again with {worksheet}--on-time, or run {by_hand}."]


class Deadline:
    """One assignment's due date. nbgrader keeps times in UTC, without saying so."""

    def __init__(
        self, course: Course, config: Config, gradebook: Gradebook, assignment: Assignment
    ) -> None:
        self._course, self._assignment = course, assignment
        self._step = AssignLatePenalties(config=config)
        self._step.assignment_id, self._step.gradebook = assignment.name, gradebook
        self._step.init_plugin()

    @property
    def due(self) -> datetime | None:
        return self._assignment.duedate and self._assignment.duedate.replace(tzinfo=UTC)

    @cached_property
    def _reports(self) -> dict[str, Report]:
        return load_log(self._course, self._assignment.name).reports

    def move(self, due: datetime | None) -> None:
        self._assignment.duedate = due and due.astimezone(UTC).replace(tzinfo=None)
        self._step.gradebook.db.commit()

    def charge(self, work: Iterable[tuple[str, SubmittedNotebook]]) -> dict[str, Lateness]:
        """Enter extensions and penalties in the gradebook."""
        name, due, plugin = self._assignment.name, self.due, self._step.plugin_inst
        deadlines = load_deadlines(self._course)
        extensions = deadlines.extensions.get(name, {})
        own_dates = deadlines.own_dates(name, due, self._reports) if due else {}
        is_other = type(plugin) is not PercentPerDay or plugin.penalty_method != "none"
        has_penalty = deadlines.percent.get(name, is_other)
        found = {}
        for student, notebook in work:
            submission, penalty = notebook.assignment, None
            if not due:
                submission.extension = None  # nbgrader cannot extend a date that is not there
            elif student in own_dates:
                submission.extension = own_dates[student] - due or None
            if due and (late := submission.total_seconds_late):
                asked = plugin.late_submission_penalty(student, notebook.score, late)
                penalty = asked and max(0, min(asked, notebook.score))
            notebook.late_submission_penalty = penalty
            is_undated = due and has_penalty and submission.timestamp is None
            undated = submission.duedate.replace(tzinfo=UTC) if is_undated else None
            report = self._reports.get(student) if penalty and student not in extensions else None
            found[student] = Lateness(penalty or 0, undated, report.unread if report else "")
        self._step.gradebook.db.commit()
        return found
