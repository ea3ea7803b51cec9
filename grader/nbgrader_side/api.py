"""The gradebook and the rule for late work as nbgrader itself sets them up."""

import logging
import os
import sqlite3
import sysconfig
from contextlib import closing
from pathlib import Path

from alembic.script import ScriptDirectory
from nbgrader.api import Gradebook
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.exc import DatabaseError

from grader.course.deadlines import load_deadlines, percent_penalty
from grader.course.folder import Course, replacing
from grader.nbgrader_side.config import course_directory
from grader.nbgrader_side.files import GRADEBOOK, gradebook_url, unopenable


def open_gradebook(course: Course) -> Gradebook:
    """The course's gradebook, which is created, whole or not at all, if there is none."""
    directory = course_directory(course)
    # To create a database elsewhere, nbgrader runs alembic, which may not be on the PATH.
    scripts = sysconfig.get_path("scripts")
    if scripts not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])
    logging.getLogger("tornado.application").addFilter(_is_worth_logging)
    path = course.root / GRADEBOOK
    try:
        if directory.db_url == gradebook_url(path) and not path.exists():
            with replacing(path) as draft:
                _write_version(draft)
                Gradebook(gradebook_url(draft), directory.course_id).close()
        return Gradebook(directory.db_url, directory.course_id)
    except DatabaseError as error:
        raise unopenable(error) from error


def _write_version(path: Path) -> None:
    """Begin a gradebook with the version of its tables, for which nbgrader would run alembic."""
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
        version = ScriptDirectory(ALEMBIC_DIR).get_current_head()
        database.execute("INSERT INTO alembic_version VALUES (?)", [version])


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """False for a database error, which nbgrader logs at length and then raises anyway."""
    return not str(record.msg).startswith("Rolling back session")


class PercentPerDay(LateSubmissionPlugin):
    """Takes a percentage of the assignment's points for each day or part of one.

    Where `course due` has set no percentage, nbgrader's own `penalty_method` holds.
    """

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float | None:
        name = self.parent.assignment_id
        course = Course.around(Path(self.config.CourseDirectory.root))
        percent = load_deadlines(course).percent.get(name)
        if percent is None:
            return super().late_submission_penalty(student_id, score, total_seconds_late)
        points = self.parent.gradebook.find_assignment(name).max_score
        return min(score, percent_penalty(points, percent, total_seconds_late))


def penalty_plugin(course: Course, name: str, gradebook: Gradebook) -> LateSubmissionPlugin | None:
    """The plugin that the settings name, or None if they leave penalties to `course due` alone."""
    preprocessor = AssignLatePenalties(config=course_directory(course).config)
    preprocessor.assignment_id = name
    preprocessor.gradebook = gradebook
    preprocessor.init_plugin()
    plugin = preprocessor.plugin_inst
    return None if type(plugin) is PercentPerDay and plugin.penalty_method == "none" else plugin
