"""Grading again, at the same time, or after being killed loses nothing."""

import json
import subprocess
import time

import psutil
import pytest

from grader.cli import main
from grader.course import folder, results
from grader.grading import record
from grader.grading.marking import self_test
from grader.nbgrader_side import gradebook
from grader.nbgrader_side.api import open_gradebook
from grader.workflow import Console
from grader.workflow.release import release

WRONG = "def agglomerate(D, method):\n    return []"


def test_marks_land_in_the_gradebook_and_submissions_are_untouched(classroom):
    classroom.hand_in("right")
    classroom.hand_in("wrong", agglomerate_answer=WRONG)

    def submitted():
        paths = (classroom.root / "submitted").rglob("*")
        return {p: (p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in paths}

    before = submitted()
    classroom.grade()
    assert submitted() == before
    with open_gradebook(classroom.course) as book:
        scores = {s.student_id: s.score for s in book.assignment_submissions("linkage")}
    assert scores == {"right": 35, "wrong": 26}


def test_only_changed_work_is_marked_again(classroom):
    said = []
    classroom.hand_in("s1")
    classroom.hand_in("s2", agglomerate_answer=WRONG)
    classroom.grade()
    classroom.hand_in("s2")
    assert classroom.exported()["s2"]["status"] == "needs_attention"
    assert classroom.grade(console=Console(said.append))["s2"].score == 35
    assert "Marked 1 and skipped 1 unchanged." in said


@pytest.mark.slow
def test_a_resubmission_replaces_all_automatic_marks(classroom):
    classroom.hand_in("s1")
    classroom.grade()
    notebook = classroom.notebook("s1", agglomerate_answer=WRONG)
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["id"] != "agglomerate"]
    classroom.hand_in("s1", notebook)
    assert classroom.grade()["s1"].score == 26
    classroom.hand_in_files("s1", {"linkage.ipynb": b"{"})
    assert {entry.auto for entry in classroom.grade()["s1"].entries.values()} == {None}


@pytest.mark.slow
def test_marks_and_comments_by_hand_are_kept_and_flagged_if_the_answer_changed(classroom):
    classroom.hand_in("s1", agglomerate_answer=WRONG)
    classroom.grade()
    classroom.mark_by_hand("s1", "two_roads", 2, comment="Say why it chains.")
    classroom.mark_by_hand("s1", "agglomerate", 1)

    classroom.hand_in("s1", agglomerate_answer=WRONG, block_answer="")
    standing = classroom.grade()["s1"]
    assert (standing.status, standing.score, standing.max_score) == ("graded", 26, 38)
    assert "Say why it chains." in classroom.feedback("s1").read_text(encoding="utf-8")

    classroom.hand_in("s1", agglomerate_answer=WRONG, two_roads="Because of chaining.")
    for _ in range(2):
        standing = classroom.grade()["s1"]
        assert standing.note == "two_roads changed after it was marked by hand."
        assert (standing.status, standing.entries["two_roads"].manual) == ("needs_attention", 2)
    classroom.mark_by_hand("s1", "two_roads", 3)
    assert classroom.grade(force=True)["s1"].score == 30


@pytest.mark.slow
def test_work_on_an_older_release_is_judged_against_that_release(classroom):
    classroom.hand_in("early")
    unlabelled = json.dumps(classroom.notebook("unlabelled")).replace(classroom.release.id, "")
    classroom.hand_in("unlabelled", json.loads(unlabelled))
    assert classroom.grade()["unlabelled"].score == 35
    classroom.release = release(classroom.course, "linkage", seed=8)
    classroom.hand_in("late")
    class_ = classroom.grade(force=True)
    assert (class_["early"].score, class_["late"].score) == (35, 35)
    assert "which release" in class_["unlabelled"].note


@pytest.mark.slow
def test_nbgraders_late_penalty_is_applied(classroom):
    with (classroom.root / "nbgrader_config.py").open("a") as config:
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    with open_gradebook(classroom.course) as book:
        book.update_or_create_assignment("linkage", duedate="2027-03-01 12:00:00 UTC")
    for student, hour in [("on-time", 11), ("late", 13)]:
        classroom.hand_in(student)
        classroom.hand_in_files(student, {"timestamp.txt": b"2027-03-01 %d:00:00 UTC" % hour})
    class_ = classroom.grade()
    assert (class_["on-time"].score, class_["late"].score) == (35, 0)
    with open_gradebook(classroom.course) as book:
        book.grant_extension("linkage", "late", days=1)
    assert float(classroom.exported()["late"]["score"]) == class_["on-time"].score
    assert classroom.grade()["late"].score == 35


@pytest.mark.slow
def test_a_hand_mark_is_flagged_when_a_change_elsewhere_mends_the_function(classroom):
    source = "def distance_matrix(X):\n    return [[math.dist(p, q) for p in X] for q in X]"
    classroom.hand_in("s1", distance_matrix_answer=source)
    classroom.grade()
    classroom.mark_by_hand("s1", "distance_matrix", 1)
    classroom.hand_in("s1", distance_matrix_answer=source, setup="import math")
    assert "distance_matrix changed" in classroom.grade()["s1"].note


@pytest.mark.parametrize("pattern", ["gradebook.db", "nbgrader_config.py", "releases/*/*.json"])
def test_a_damaged_course_file_is_named(classroom, monkeypatch, capsys, pattern):
    [path] = classroom.root.glob(pattern)
    path.write_text("not what it was " * 100)
    monkeypatch.chdir(classroom.root)
    assert main(["grade", "linkage", "--unconfined"]) == 1
    assert path.stem in capsys.readouterr().err


@pytest.mark.slow
def test_a_damaged_result_is_made_again(classroom):
    classroom.hand_in("s1")
    classroom.grade()
    (classroom.root / "results/linkage/s1.json").write_text("")
    assert classroom.grade()["s1"].score == 35


@pytest.mark.slow
def test_grade_refuses_where_it_cannot_confine(classroom, monkeypatch, capsys):
    monkeypatch.setattr(self_test, "why_not_confinable", lambda: "this system is not Linux")
    monkeypatch.chdir(classroom.root)
    classroom.hand_in("s1")
    assert main(["grade", "linkage"]) == 1
    assert "WSL" in capsys.readouterr().err
    assert not (classroom.root / "autograded").exists()
    assert main(["grade", "linkage", "--unconfined"]) == 0
    assert classroom.exported()["s1"]["score"] == "35"


@pytest.mark.slow
@pytest.mark.parametrize("writes", range(4))
def test_a_stop_between_any_two_writes_leaves_no_wrong_mark(classroom, monkeypatch, writes):
    classroom.hand_in("s1")
    classroom.grade()
    classroom.mark_by_hand("s1", "two_roads", 3)
    classroom.hand_in("s1", agglomerate_answer=WRONG, two_roads="No idea.")
    allowed = iter(range(writes))

    def counted(write):
        def wrapper(*args, **kwargs):
            if next(allowed, None) is None:
                raise KeyboardInterrupt
            write(*args, **kwargs)

        return wrapper

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(results, "write_whole", counted(folder.write_whole))
        patch.setattr(record, "write_whole", counted(folder.write_whole))
        patch.setattr(gradebook.Marksheet, "save", counted(gradebook.Marksheet.save))
        classroom.grade()
    assert classroom.exported()["s1"]["score"] == ""
    standing = classroom.grade()["s1"]
    assert standing.entries["agglomerate"].score == 0
    assert "two_roads changed" in standing.note


@pytest.fixture
def class_of_24(classroom):
    for n in range(24):
        classroom.hand_in(f"s{n}", **({"agglomerate_answer": WRONG} if n % 3 else {}))
    return {f"s{n}": "26" if n % 3 else "35" for n in range(24)}


def scores(classroom):
    return {student: row["score"] for student, row in classroom.exported().items()}


@pytest.mark.slow
def test_a_killed_run_leaves_no_process_and_the_next_one_finishes(
    confinement, classroom, class_of_24, installed
):
    classroom.hand_in("z-spins", setup="while True: pass")
    grader = psutil.Popen([installed("course"), "grade", "linkage", "-j", "2"], cwd=classroom.root)
    while grader.poll() is None and not list(classroom.root.glob("results/linkage/*.json")):
        time.sleep(0.01)
    descendants = grader.children(recursive=True)
    grader.kill()
    assert grader.wait() == -9
    assert len(descendants) >= 3

    def running(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    for _ in range(600):
        if not any(map(running, descendants)):
            break
        time.sleep(0.1)
    assert not any(map(running, descendants))
    classroom.grade()
    assert scores(classroom) == class_of_24 | {"z-spins": "35"}


@pytest.mark.slow
def test_two_runs_at_once_take_turns(confinement, classroom, class_of_24, installed):
    command = [installed("course"), "grade", "linkage", "-j", "1"]
    runs = [subprocess.Popen(command, cwd=classroom.root, stdout=subprocess.PIPE) for _ in range(2)]
    said = b"".join(run.communicate()[0] for run in runs)
    assert [run.returncode for run in runs] == [0, 0]
    assert b"Marked 24 and skipped 0" in said
    assert b"Marked 0 and skipped 24" in said
    assert scores(classroom) == class_of_24
