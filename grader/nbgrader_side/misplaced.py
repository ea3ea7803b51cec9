"""Recover a gradebook that nbgrader put outside a course folder with a `?` in its path."""

import logging
import sqlite3
from contextlib import closing
from pathlib import Path

from grader.course.folder import NOTICE, replacing, write_whole
from grader.nbgrader_side.files import GRADEBOOK, file_in_default_url, needs_escaping

SEARCHED = ".gradebook-is-here"
DEFAULT_COURSE = "default_course"  # nbgrader enters this in every gradebook
SUBMISSIONS = """
    SELECT student_id, name FROM submitted_assignment
    JOIN assignment ON assignment.id = assignment_id"""
SHARED_GRADEBOOK = """\
This course's gradebook was kept outside its folder, as {path}, and another course used it too.
It has been copied to gradebook.db. Drop any students who are not yours with course roster --drop,
and run course grade. A student who did the same assignment in both courses had one set of marks
by hand, and the courses had one set of points and due dates: check those.
"""
SECOND_GRADEBOOK = """\
This course has a second gradebook outside its folder: {path}
Only gradebook.db is used. If your latest marks by hand are in the other, keep a copy of
gradebook.db, put the other in its place, and run course grade.
"""

logger = logging.getLogger(__name__)


def recover_gradebook(root: Path, course_id: str) -> None:
    """Copy a misplaced gradebook into the course folder, once. The original is never changed.

    What the instructor has to check is left in a notice, which every command prints.
    """
    proper = root / GRADEBOOK
    misplaced = file_in_default_url(proper)
    if misplaced == proper or (root / SEARCHED).exists():
        return
    courses = _courses_in(misplaced)
    if course_id in courses and proper.exists():
        write_whole(root / NOTICE, SECOND_GRADEBOOK.format(path=misplaced))
    elif course_id in courses:
        with closing(_open_read_only(misplaced)) as original:
            other_courses = courses - {course_id, DEFAULT_COURSE}
            if other_courses or _has_work_from_elsewhere(original, root):
                write_whole(root / NOTICE, SHARED_GRADEBOOK.format(path=misplaced))
            with replacing(proper) as draft, closing(sqlite3.connect(draft)) as copy:
                original.backup(copy)
        logger.warning("The gradebook was misplaced as %s. It is now %s", misplaced, proper)
    mark_as_searched(root)


def mark_as_searched(root: Path) -> None:
    """Record that no gradebook outside the folder is this course's."""
    if needs_escaping(root / GRADEBOOK):
        (root / SEARCHED).touch()


def _has_work_from_elsewhere(gradebook: sqlite3.Connection, root: Path) -> bool:
    """Whether the gradebook has a submission that is not in this course folder."""
    work = gradebook.execute(SUBMISSIONS).fetchall()
    return not all((root / "submitted" / student / name).exists() for student, name in work)


def _courses_in(path: Path) -> set[str]:
    """The IDs of the courses that have used a gradebook. Any other file has none."""
    if not path.is_file():
        return set()
    with closing(_open_read_only(path)) as database:
        try:
            return {course for (course,) in database.execute("SELECT id FROM course")}
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
                return set()
            raise


def _open_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)
