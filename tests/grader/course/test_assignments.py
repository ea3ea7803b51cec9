"""An instructor's own changes, starting from the guide's examples as they are printed."""

import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from grader.cli import main
from grader.course.assignments import assignment_in, released_assignment
from grader.course.folder import write_whole
from grader.course.releases import load_releases
from grader.demo.synthetic import filled_in, hand_in, right_answers
from grader.errors import CourseError
from grader.sandbox.launch import why_not_confinable
from grader.workflow.grade import grade
from grader.workflow.release import release

GUIDE = (Path(__file__).parents[3] / "book/guides/own-exercises.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"Save this as `(\S+)`:\n\n```python\n(.*?)```", GUIDE, re.DOTALL))


def change(classroom, calls):
    text = f"from grader.authoring import built_in\nASSIGNMENT = built_in('linkage'){calls}"
    write_whole(classroom.root / "assignments/linkage.py", text)


@pytest.mark.slow
def test_the_guides_examples(classroom, monkeypatch):
    course = classroom.course
    monkeypatch.chdir(course.root)
    for path, text in FILES.items():
        write_whole(course.root / path, text)
    for command in re.findall(r"^course (.*)", GUIDE, re.MULTILINE):
        assert main(shlex.split(command)) == 0

    text = course.notebook("release", "linkage").read_text(encoding="utf-8")
    assert "Tuesday's lecture" in text and "def diameter" in text
    assert "first_merge" not in text and "np.ix_(rows, rows)" not in text
    assert [q.points for q in assignment_in(course, "ward").written_questions] == [3, 2]
    graded = {}
    for name in ("linkage", "warmup"):
        [latest] = [r for r in load_releases(course, name).values() if r.id != classroom.release.id]
        for student, changes in [
            ("right", {}),
            ("wrong", {"diameter_answer": "def diameter(D, rows):\n    return D.max()"}),
        ]:
            answers = right_answers(latest, student, assignment=released_assignment(course, name))
            hand_in(course, name, student, json.dumps(filled_in(latest, answers | changes)))
        class_ = grade(course, name, jobs=2, confined=not why_not_confinable())
        graded[name] = {standing.student: standing for standing in class_}

    right, wrong = graded["linkage"]["right"], graded["linkage"]["wrong"]
    assert (right.points["agglomerate"], right.points["diameter"]) == (12, 2)
    assert right.score == right.max_score
    assert wrong.entries["diameter"].score == pytest.approx(0.7)  # a third, for a named mistake
    assert wrong.result.marks["diameter"].mistake == "whole-matrix"
    assert (graded["warmup"]["right"].score, graded["warmup"]["right"].unmarked) == (2, 1)

    classroom.hand_in("from-the-first-release")
    early = classroom.grade()["from-the-first-release"]
    assert early.status == "needs_attention" and "diameter is not in the release" in early.note


@pytest.mark.slow
def test_changes_after_work_has_come_in_cost_no_mark(classroom):
    classroom.hand_in("s1", block_answer="block_single = 'unreadable words'")
    classroom.hand_in("s2")
    before = classroom.grade()
    assert before["s1"].status == "needs_attention"
    classroom.mark_by_hand("s2", "two_roads", 2)

    change(
        classroom, ".dropped('block').reweighted('update_row', 6).reworded('agglomerate', 'Go.')"
    )
    release(classroom.course, "linkage", seed=8)
    after = classroom.grade()
    assert after["s1"].score == after["s1"].max_score == before["s2"].score - 3 + 3
    assert after["s2"].score == after["s1"].score + 2
    assert after["s2"].points["block"] == 0

    change(classroom, "")
    release(classroom.course, "linkage", seed=8)
    assert classroom.grade()["s2"].points == before["s2"].points


def test_an_exercise_cannot_be_added_once_work_has_come_in(classroom):
    classroom.hand_in("s1")
    write_whole(classroom.root / "assignments/linkage.py", FILES["assignments/linkage.py"])
    with pytest.raises(CourseError, match="diameter cannot be added"):
        release(classroom.course, "linkage", seed=8)
    standing = classroom.grade()["s1"]
    assert standing.score == standing.max_score


def test_a_written_question_can_be_dropped(classroom):
    change(classroom, ".dropped('two_roads')")
    release(classroom.course, "linkage", seed=8)
    classroom.hand_in("s1")
    standing = classroom.grade()["s1"]
    assert (standing.status, standing.unmarked) == ("graded", 0)
    assert "Two roads" not in classroom.feedback("s1").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("calls", "message"),
    [
        (".dropped('blok')", "line 2. linkage has no exercise 'blok', only first_merge"),
        (".reweighted('block', -1)", "from 0 to 1,000 points"),
        (".added(built_in('linkage').code[0])", "used by only one exercise"),
        (".added(built_in('linkage').written)", "used by only one exercise"),
        (".added([built_in('ward').written])", "one PencilProblem, .* at a time"),
        (".reworded('agglomerate', title='Go')", "its title is its name"),
        (".reworded('block', model_answer='7')", "has no model answer"),
        (".reworded('block', title='Two\\nlines')", "one line of text"),
        (".name", "must set ASSIGNMENT"),
        ("(", "SyntaxError"),
    ],
)
def test_a_fault_in_the_file_is_named(classroom, calls, message):
    change(classroom, calls)
    with pytest.raises(CourseError, match=message):
        assignment_in(classroom.course, "linkage")


def test_a_solution_without_its_markers_is_never_released(classroom):
    text = FILES["assignments/linkage.py"].replace("# BEGIN SOLUTION", "")
    write_whole(classroom.root / "assignments/linkage.py", text)
    with pytest.raises(CourseError, match="BEGIN SOLUTION"):
        release(classroom.course, "linkage")


@pytest.mark.slow
def test_workers_inherit_nothing_from_an_instructors_file(classroom, monkeypatch):
    """A forked worker would hang on the threads that scikit-learn had started for such a file."""
    monkeypatch.setattr(sys, "first_process", os.getpid(), raising=False)
    check = "import os, sys\nassert getattr(sys, 'first_process', os.getpid()) == os.getpid()"
    change(classroom, f"\n{check}")
    classroom.hand_in("s1")
    classroom.hand_in("s2")
    assert [standing.status for standing in classroom.grade(jobs=2).values()] == ["graded"] * 2
