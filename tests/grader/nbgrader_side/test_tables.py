"""We use the gradebook's tables directly, so what we read and write is checked against nbgrader."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
from nbgrader.api import get_alembic_version
from nbgrader.utils import parse_utc

from grader.course.deadlines import DEADLINES, Deadlines
from grader.course.folder import write_stored
from grader.nbgrader_side.api import open_gradebook
from grader.nbgrader_side.files import CONFIG_FILE, has_default_settings
from grader.nbgrader_side.gradebook import Marksheet
from grader.nbgrader_side.late import parse_timestamp

DUE, LATE = datetime(2027, 3, 1, 12, tzinfo=UTC), datetime(2027, 3, 2, 13)
OWN_RULE = """
from nbgrader.plugins import LateSubmissionPlugin

class Hourly(LateSubmissionPlugin):
    def late_submission_penalty(self, student, score, seconds):
        work = self.parent.gradebook.find_submission(self.parent.assignment_id, student)
        assert (work.total_seconds_late, work.score) == (seconds, score)
        return seconds / 36000

c.AssignLatePenalties.plugin_class = Hourly
"""


def add_setting(room, text):
    with (room.root / CONFIG_FILE).open("a") as config:
        config.write(text)


def test_a_submission_has_the_rows_that_nbgrader_gives_one(classroom):
    with open_gradebook(classroom.course) as book:
        book.add_notebook("extra", "linkage")
        for notebook in ("linkage", "extra"):
            book.add_task_cell("task", notebook, "linkage", max_score=6, cell_type="markdown")
        book.add_student("theirs")
        with book.db.no_autoflush:
            book.add_submission("linkage", "theirs", timestamp=LATE)
        points = {c.name: c.max_score for c in book.find_notebook("linkage", "linkage").grade_cells}
    with Marksheet(classroom.course, "linkage") as sheet:
        assert list(sheet.points.items()) == list(points.items())
        sheet.save("ours", LATE, {}, flagged=())

    def rows(submission):
        def fields(row):
            found = row.to_dict().items()
            return str([(key, value) for key, value in found if key not in ("id", "student")])

        notebooks = submission.notebooks
        cells = [row for notebook in notebooks for row in [*notebook.grades, *notebook.comments]]
        return sorted(map(fields, [submission, *notebooks, *cells]))

    with open_gradebook(classroom.course) as book:
        ours, theirs = (rows(book.find_submission("linkage", s)) for s in ("ours", "theirs"))
        assert ours == theirs and len(ours) > 25

    write_stored(classroom.root / DEADLINES, Deadlines(percent={"linkage": 1}))
    with Marksheet(classroom.course, "linkage") as sheet:
        sheet.deadline.set_due(DUE)
        assert sheet.lateness(totals={"ours": 30})["ours"].penalty == 2 * (38 + 6 + 6) / 100


@pytest.mark.parametrize(
    ("setting", "penalty"),
    [
        ("", 3.8 * 2),
        ("c.Exchange.timezone = 'UTC'", 3.8 * 2),
        ("c.LateSubmissionPlugin.penalty_method = 'zero'", 3.8 * 2),
        ("c.AssignLatePenalties.plugin_class = 'nbgrader.plugins.LateSubmissionPlugin'", 0),
        (OWN_RULE, 2.5),
    ],
)
def test_the_instructors_settings_decide_the_penalty(classroom, setting, penalty):
    add_setting(classroom, f"# A comment changes nothing.\n{setting}")
    assert has_default_settings(classroom.course) == (not setting)
    write_stored(classroom.root / DEADLINES, Deadlines(percent={"linkage": 10}))
    with Marksheet(classroom.course, "linkage") as sheet:
        sheet.deadline.set_due(DUE)
        sheet.save("s1", LATE, {"agglomerate": 9}, flagged=())
        assert sheet.lateness()["s1"].penalty == penalty
    with open_gradebook(classroom.course) as book:
        assert book.find_submission("linkage", "s1").late_submission_penalty == penalty


def test_a_gradebook_that_the_settings_put_elsewhere_is_used(classroom, tmp_path):
    elsewhere = tmp_path / "marks.db"
    elsewhere.write_bytes((classroom.root / "gradebook.db").read_bytes())
    with Marksheet(classroom.course, "linkage") as sheet:
        sheet.save("here", None, {}, flagged=())
    add_setting(classroom, f"c.CourseDirectory.db_url = {f'sqlite:///{elsewhere}'!r}")
    with Marksheet(classroom.course, "linkage") as sheet:
        assert sheet.students() == []


@pytest.mark.parametrize(
    "text",
    [
        *("2027-03-01 17:00:00 UTC", "2027-12-11 00:59:59.000123 UTC", "2027-13-01 17:00:00 UTC"),
        *("2027-07-01 17:00:00 Europe/London", "2027-03-01T17:00+02:00", "2027-03-01 17:00:00"),
    ],
)
def test_a_timestamp_is_read_as_nbgrader_reads_it(text):
    def read(parse):
        try:
            return parse(text)
        except ValueError:
            return None

    assert read(parse_timestamp) == read(parse_utc)


@pytest.mark.slow
def test_a_new_gradebook_has_the_version_that_nbgrader_would_give_it(classroom):
    open_gradebook(classroom.course).close()  # which puts alembic on the PATH
    with closing(sqlite3.connect(classroom.root / "gradebook.db")) as database:
        versions = database.execute("SELECT * FROM alembic_version").fetchall()
    assert versions == [(get_alembic_version().strip(),)]
