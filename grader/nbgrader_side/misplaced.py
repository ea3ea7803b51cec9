"""Bring home a gradebook that nbgrader put outside a course folder with a `?` in its path."""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from grader.course.folder import NOTICE, replacing, write_whole
from grader.nbgrader_side.paths import GRADEBOOK, misread

SEARCHED = ".gradebook-is-here"
NO_COURSE = "default_course"  # nbgrader enters this in every gradebook
SUBMISSIONS = """
    SELECT student_id, name FROM submitted_assignment
    JOIN assignment ON assignment.id = assignment_id"""
SHARED = """\
This course's gradebook was kept outside its folder, as {stray}, and another course used it too.
It has been copied to gradebook.db. Drop any students who are not yours with course roster --drop,
and run course grade. A student who did the same assignment in both courses had one set of marks
by hand, and the courses had one set of points and due dates: check those.
"""
TWO = """\
This course has a second gradebook outside its folder: {stray}
Only gradebook.db is used. If your latest marks by hand are in the other, keep a copy of
gradebook.db, put the other in its place, and run course grade.
"""


def bring_gradebook_home(root: Path, course_id: str) -> None:
    """Copy a misplaced gradebook into the folder, once. The original is never changed.

    What the instructor has to check is left in a notice, which every command prints.
    """
    home, stray = root / GRADEBOOK, misread(root / GRADEBOOK)
    if stray == home or (root / SEARCHED).exists():
        return
    if course_id in (courses := _courses_in(stray)):
        if home.exists():
            write_whole(root / NOTICE, TWO.format(stray=stray))
        else:
            with closing(_opened(stray)) as original:
                work = original.execute(SUBMISSIONS).fetchall()
                is_all_ours = all((root / "submitted" / s / name).exists() for s, name in work)
                if courses - {course_id, NO_COURSE} or not is_all_ours:
                    write_whole(root / NOTICE, SHARED.format(stray=stray))
                with replacing(home) as partial, closing(sqlite3.connect(partial)) as copy:
                    original.backup(copy)
            print(f"The gradebook was misplaced as {stray}. It is now {home}", file=sys.stderr)
    end_search(root)


def end_search(root: Path) -> None:
    """Record that no gradebook outside the folder is this course's."""
    if misread(root / GRADEBOOK) != root / GRADEBOOK:
        (root / SEARCHED).touch()


def _courses_in(path: Path) -> set[str]:
    """The IDs of the courses that have used a gradebook. Any other file has none."""
    if not path.is_file():
        return set()
    with closing(_opened(path)) as database:
        try:
            return {course for (course,) in database.execute("SELECT id FROM course")}
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
                return set()
            raise


def _opened(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)
