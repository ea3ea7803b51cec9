"""The course folder is an ordinary nbgrader course."""

import json
import sys

import nbformat
import pytest

from grader.nbgrader_side.api import open_gradebook
from grader.nbgrader_side.gradebook import Marksheet
from grader.workflow.release import release

pytestmark = pytest.mark.slow  # each nbgrader command takes seconds to start

UNWEIGHTED = """
def update_row(row_a, row_b, size_a, size_b, method):
    measure = {"single": np.min, "complete": np.max, "average": np.mean}[method]
    return measure([row_a, row_b], axis=0)
"""


def entries(room):
    with Marksheet(room.course, "linkage") as sheet:
        return sheet.entries()


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange on Windows")
def test_nbgraders_own_round_trip_gives_the_marks_of_course_grade(
    confinement, new_classroom, run, tmp_path
):
    room, home = new_classroom(), tmp_path / "home"
    home.mkdir()
    (tmp_path / "exchange").mkdir()
    exchange = [
        f"--Exchange.root={tmp_path / 'exchange'}",
        f"--Exchange.cache={tmp_path / 'cache'}",
    ]

    def instructor(*args):
        return run("nbgrader", *args, *exchange, cwd=room.root)

    def student(*args):
        return run("nbgrader", *args, "--CourseDirectory.course_id=clustering", *exchange, cwd=home)

    handed_out = room.course.notebook("release", "linkage").read_bytes()
    instructor("generate_assignment", "linkage", "--force")
    instructor("release_assignment", "linkage")
    student("fetch_assignment", "linkage")
    mine = home / "linkage/linkage.ipynb"
    assert mine.read_bytes() == handed_out
    assert "VALIDATION FAILED" in student("validate", mine).stdout

    import pwd

    login = pwd.getpwuid(mine.stat().st_uid).pw_name
    mine.write_text(json.dumps(room.notebook(login)))
    assert "Success!" in student("validate", mine).stdout
    mine.write_text(json.dumps(room.notebook(login, update_row_answer=UNWEIGHTED)))
    student("submit", "linkage")
    instructor("collect", "linkage")
    instructor("autograde", "linkage")
    instructor("generate_feedback", "linkage")
    page = room.feedback(login).read_text(encoding="utf-8")
    assert "31 / 35" in page
    assert "weight them by cluster size" in page

    ours = new_classroom()
    (ours.root / "submitted").rmdir()
    (ours.root / "submitted").symlink_to(room.root / "submitted")
    assert ours.grade()[login].score == 31
    assert entries(ours) == entries(room)
    assert ours.exported() == room.exported()

    room.grade(force=True)
    instructor("release_feedback", "linkage")
    student("fetch_feedback", "linkage")
    [fetched] = home.glob("linkage/feedback/*/linkage.html")
    assert fetched.read_bytes() == ours.feedback(login).read_bytes()


def test_autograde_is_confined_and_agrees_on_a_whole_class(confinement, new_classroom, run):
    rooms = new_classroom(), new_classroom()
    secret = rooms[0].root / "secret.txt"
    for room in rooms:
        room.hand_in("right")
        room.hand_in("blank", room.release.notebook)
        room.hand_in("another-id", room.notebook("right"))
        room.hand_in("pries", update_row_answer=f"open({str(secret)!r}, 'w')")
    run("nbgrader", "autograde", "linkage", cwd=rooms[0].root)
    rooms[1].grade()
    assert secret.read_text() != ""
    assert entries(rooms[0]) == entries(rooms[1])
    assert rooms[0].exported() == rooms[1].exported()


def test_the_source_notebook_can_be_reworded_and_reweighted(classroom, run):
    classroom.hand_in("s1", update_row_answer=UNWEIGHTED)
    classroom.grade()
    source = classroom.course.notebook("source", "linkage")
    edited = source.read_text().replace('"points": 9.0', '"points": 18.0')
    source.write_text(edited.replace("are about to merge", "will now merge"))
    run("nbgrader", "generate_assignment", "linkage", "--force", cwd=classroom.root)
    reworded = json.loads(classroom.course.notebook("release", "linkage").read_bytes())
    classroom.hand_in("blank-new", reworded)
    classroom.hand_in("blank-old", classroom.release.notebook)
    class_ = classroom.grade()
    assert (class_["s1"].entries["agglomerate"].score, class_["s1"].max_score) == (12, 44)
    assert class_["blank-new"].max_score == class_["blank-old"].max_score == 47

    release(classroom.course, "linkage", seed=8)
    assert classroom.grade()["s1"].score == class_["s1"].score


def test_an_instructors_ordinary_assignment_still_runs_in_a_kernel(classroom, run):
    def notebook(answer):
        role = {"schema_version": 3, "grade": True, "solution": False, "locked": True}
        test = {"nbgrader": role | {"grade_id": "two", "points": 2}}
        cells = [nbformat.v4.new_code_cell(f"x = {answer}")]
        cells.append(nbformat.v4.new_code_cell("assert x == 2", metadata=test))
        return nbformat.v4.new_notebook(
            cells=cells, metadata=classroom.release.notebook["metadata"]
        )

    for folder, answer in [("source", 2), ("submitted/right", 2), ("submitted/wrong", 3)]:
        (classroom.root / folder / "sums").mkdir(parents=True)
        nbformat.write(notebook(answer), classroom.root / folder / "sums/sums.ipynb")
    run("nbgrader", "generate_assignment", "sums", cwd=classroom.root)
    run("nbgrader", "autograde", "sums", cwd=classroom.root)
    with open_gradebook(classroom.course) as book:
        scores = {s.student_id: s.score for s in book.assignment_submissions("sums")}
    assert scores == {"right": 2, "wrong": 0}
