"""Due dates, extensions and late penalties, in nbgrader's own fields and with its plugin."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Self

from sqlalchemy import Connection, Row, func, select

from grader.course.attempts import load_log
from grader.course.deadlines import Deadlines, load_deadlines, percent_penalty
from grader.course.folder import Course
from grader.course.groups import Groups, load_groups
from grader.course.worksheet import WorksheetRow
from grader.nbgrader_side.files import has_default_settings
from grader.nbgrader_side.tables import (
    ASSIGNMENT,
    CELL,
    COPY,
    GRADE_CELL,
    NOTEBOOK,
    SUBMISSION,
    TASK_CELL,
    update_rows,
)

USUAL_TIMESTAMP = re.compile(r"([12]\d{3}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d{6})?) UTC", re.ASCII)


@dataclass(frozen=True)
class Lateness:
    """One student's late penalty in points, and what might still change it.

    due_if_undated: their due time, if late work is penalised and theirs has no timestamp.
    unread_date: names a worksheet's date that could not be read, and may lift the penalty.
    """

    penalty: float = 0
    due_if_undated: datetime | None = None
    unread_date: str = ""


class Deadline:
    """One assignment's due date. nbgrader stores times in UTC, without saying so."""

    def __init__(self, course: Course, name: str, database: Connection) -> None:
        self._course, self._name, self._database = course, name, database
        self._gradebook = self._plugin = None  # nbgrader's, for an instructor's own rule
        if not has_default_settings(course):
            from grader.nbgrader_side.api import open_gradebook, penalty_plugin  # slow to import

            self._gradebook = open_gradebook(course)
            self._plugin = penalty_plugin(course, name, self._gradebook)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._gradebook:
            self._gradebook.close()

    @property
    def due(self) -> datetime | None:
        query = select(ASSIGNMENT.c.duedate).where(ASSIGNMENT.c.name == self._name)
        stored = self._database.scalar(query)
        return stored.replace(tzinfo=UTC) if stored else None

    def set_due(self, due: datetime | None) -> None:
        """Set the due date in the gradebook. None removes it."""
        stored = due.astimezone(UTC).replace(tzinfo=None) if due else None
        update = ASSIGNMENT.update().where(ASSIGNMENT.c.name == self._name)
        self._database.execute(update, {"duedate": stored})
        self._database.commit()

    def apply_penalties(
        self, work: Sequence[Row], totals: Mapping[str, float]
    ) -> dict[str, Lateness]:
        """Enter each student's extension and penalty in the gradebook. Return their lateness.

        A row of `work` is a SUBMISSION's, with its `copy_id` and that COPY's penalty.
        """
        due, deadlines = self.due, load_deadlines(self._course)
        extensions = self._apply_extensions(work, due, deadlines)
        lateness, changes = {}, {}
        for row in work:
            student, penalty = row.student_id, None
            lateness[student] = Lateness()
            if due:
                own_due = due + (extensions[student] or timedelta(0))
                penalty = self._penalty(row, own_due, totals.get(student, 0), deadlines)
                lateness[student] = self._lateness(row, own_due, penalty or 0, deadlines)
            if penalty != row.late_submission_penalty:
                changes[row.copy_id] = {"late_submission_penalty": penalty}
        update_rows(self._database, COPY, changes)
        self._database.commit()
        return lateness

    def _apply_extensions(
        self, work: Sequence[Row], due: datetime | None, deadlines: Deadlines
    ) -> dict[str, timedelta | None]:
        """Enter each student's extension, and return them. One that nbgrader granted is kept."""
        extensions = {row.student_id: row.extension if due else None for row in work}
        if due:
            own_dates = deadlines.own_dates(self._name, due, self._reports)
            for student, date in self._groups.shared_dates(own_dates, due).items():
                extensions[student] = (date - due) or None
        changed = (row for row in work if extensions[row.student_id] != row.extension)
        changes = {row.id: {"extension": extensions[row.student_id]} for row in changed}
        update_rows(self._database, SUBMISSION, changes)
        self._database.commit()
        if self._gradebook:
            self._gradebook.db.rollback()  # so that the plugin reads the gradebook afresh
        return extensions

    def _penalty(self, row: Row, due: datetime, score: float, deadlines: Deadlines) -> float | None:
        """A submission's penalty, held between 0 and the score. None if there is none."""
        if row.timestamp is None:
            return None
        seconds_late = (row.timestamp.replace(tzinfo=UTC) - due).total_seconds()
        if seconds_late <= 0:
            return None
        penalty = None
        if self._plugin:
            penalty = self._plugin.late_submission_penalty(row.student_id, score, seconds_late)
        elif self._name in deadlines.percent:
            penalty = percent_penalty(self._points, deadlines.percent[self._name], seconds_late)
        return None if penalty is None else float(max(0, min(penalty, score)))

    def _lateness(self, row: Row, due: datetime, penalty: float, deadlines: Deadlines) -> Lateness:
        if row.timestamp is None and self._penalises_late_work(deadlines):
            return Lateness(penalty, due_if_undated=due)
        for member in self._groups.members_with(row.student_id):
            is_settled = member in deadlines.extensions.get(self._name, {})
            report = self._reports.get(member)
            if penalty and not is_settled and report and report.unread:
                return Lateness(penalty, unread_date=f"{report.system}'s “{report.unread}”")
        return Lateness(penalty)

    def _penalises_late_work(self, deadlines: Deadlines) -> bool:
        """Whether `course due`, nbgrader's own setting or another plugin gives a penalty."""
        if self._name in deadlines.percent:
            return deadlines.percent[self._name] != 0
        return self._plugin is not None

    @cached_property
    def _points(self) -> float:
        """What the assignment is worth, with any notebooks and tasks that an instructor added."""
        cells = select(CELL.c.id).where(
            CELL.c.notebook_id == NOTEBOOK.c.id,
            NOTEBOOK.c.assignment_id == ASSIGNMENT.c.id,
            ASSIGNMENT.c.name == self._name,
        )
        return sum(
            self._database.scalar(select(func.sum(kind.c.max_score)).where(kind.c.id.in_(cells)))
            or 0
            for kind in (GRADE_CELL, TASK_CELL)
        )

    @cached_property
    def _groups(self) -> Groups:
        return load_groups(self._course, self._name)

    @cached_property
    def _reports(self) -> dict[str, WorksheetRow]:
        return load_log(self._course, self._name).reports


def parse_timestamp(text: str) -> datetime:
    """The time in a submission's timestamp.txt, in UTC without a zone, as nbgrader stores it."""
    if usual := USUAL_TIMESTAMP.fullmatch(text.strip()):
        with suppress(ValueError):
            return datetime.fromisoformat(usual[1])
    from nbgrader.utils import parse_utc  # slow to import

    return parse_utc(text.strip())
