"""Folders and students may have names that mean something in a pattern or a URL."""

import csv
import sys

import pytest
from nbgrader.apps import NbGraderAPI

from grader.course.assignments import assignment_in
from grader.course.folder import write_whole
from grader.errors import CourseError
from grader.nbgrader_side.config import course_directory
from grader.nbgrader_side.paths import literal_glob
from grader.workflow.init import init
from grader.workflow.release import release
from tests.grader.conftest import Classroom

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names")
STUDENTS = {"a[1]", "a1", "b?#%20 {é}"}


@pytest.mark.slow
def test_nbgraders_commands_work_under_any_name(tmp_path, run):
    root = tmp_path / 'why? [2027] 100%25 #*{a} "é\'s"' / "c [1]"
    release(init(root), "linkage", seed=7)
    room = Classroom(root)
    for student in STUDENTS:
        room.hand_in(student)
    run("nbgrader", "autograde", "linkage", "--Judge.unconfined=True", cwd=root)
    for student in STUDENTS:
        room.mark_by_hand(student, "two_roads", 2)
    run("nbgrader", "export", cwd=root)
    with (root / "grades.csv").open(encoding="utf-8", newline="") as file:
        scores = {row["student_id"]: row["score"] for row in csv.DictReader(file)}
    assert scores == dict.fromkeys(STUDENTS, "37")

    directory = course_directory(room.course)
    formgrader = NbGraderAPI(directory, config=directory.config)
    assert formgrader.get_source_assignments() == {"linkage"}
    assert formgrader.get_submitted_students("linkage") == STUDENTS
    assert formgrader.generate_feedback("linkage", "a[1]")["success"]
    assert "37 / 38" in room.feedback("a[1]").read_text(encoding="utf-8")
    assert not room.feedback("a1").exists()
    assert list(tmp_path.iterdir()) == [root.parent]


@pytest.mark.parametrize("name", ["a?", "a*", "*", "a[b]", "ab"])
def test_a_search_stays_in_its_own_course(tmp_path, name):
    for course in ("ab", name):
        write_whole(tmp_path / course / "source/x/x.ipynb", "")
    assert literal_glob(f"{tmp_path}/{name}/source/./*") == [f"{tmp_path}/{name}/source/./x"]


def test_an_assignment_name_that_formgrader_cannot_show_is_explained(classroom):
    write_whole(classroom.root / "assignments/week [1]?.py", "")
    with pytest.raises(CourseError, match="only letters, digits"):
        assignment_in(classroom.course, "week [1]?")
