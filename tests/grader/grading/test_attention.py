"""What cannot be marked goes to a person with its cause, and is never a 0."""

import json
import sys

import pytest

from grader.course.folder import write_whole
from grader.grading.marking import functions
from grader.nbgrader_side.gradebook import enrol

CAUSES = {
    "truncated": "linkage.ipynb cannot be read",
    "empty-file": "linkage.ipynb cannot be read",
    "damaged-beside-a-blank": "final.ipynb cannot be read",
    "empty-folder": "only nothing",
    "only-a-pdf": "only linkage.pdf",
    "another-notebook": "no linkage notebook",
    "two-versions": "different versions",
    "unknown-release": "not a release of this course",
    "too-much-code": "characters of code",
    "too-many-files": "over 200 files",
    "bad-timestamp": "timestamp.txt",
    "another-id": "under the ID 'fine'",
    "answer-in-words": "first_height = '3 or 4' could not be read",
    "answer-in-a-comment": "block_single is empty, but its comment may be the answer: '8'",
    "answer-indented": "run_height_2 = 6",
    "name-in-capitals": "ABCD_to_EF",
    "function-in-text": "agglomerate is in a text cell",
    "blank-beside-a-zip": "may be in final.zip",
    "id-typed-in-a-call": "under the ID 'someone'",
    "newer-python": "may need Python 3.99",
}


@pytest.fixture(scope="module")
def room(new_classroom):
    room = new_classroom()
    done, blank = room.notebook("fine"), room.release.notebook
    text = json.dumps(done).encode()
    newer = room.notebook("newer-python", agglomerate_answer="def agglomerate(D, method): ?!")
    newer["metadata"]["language_info"]["version"] = "3.99.1"
    for student, files in {
        "fine": {"linkage.ipynb": done},
        "truncated": {"linkage.ipynb": text[: len(text) // 2]},
        "empty-file": {"linkage.ipynb": b""},
        "damaged-beside-a-blank": {"linkage.ipynb": blank, "final.ipynb": text[:-9]},
        "empty-folder": {},
        "only-a-pdf": {"linkage.pdf": b"%PDF-1.4"},
        "another-notebook": {"linkage.ipynb": {"cells": [{"cell_type": "code", "source": "1"}]}},
        "two-versions": {"a.ipynb": done, "b.ipynb": room.notebook("two-versions")},
        "unknown-release": {
            "a.ipynb": text.replace(room.release.id.encode(), b"linkage-0123456789")
        },
        "too-much-code": {"a.ipynb": room.notebook("too-much-code", setup="x = 1\n" * 40_000)},
        "too-many-files": {f"{n}.txt": b"" for n in range(201)},
        "bad-timestamp": {"a.ipynb": room.notebook("bad-timestamp"), "timestamp.txt": b"soon"},
        "another-id": {"linkage.ipynb": done},
        "blank-beside-a-zip": {"linkage.ipynb": blank, "final.zip": b"PK"},
        "newer-python": {"linkage.ipynb": newer},
    }.items():
        room.hand_in_files(student, files)
    room.hand_in("answer-in-words", first_merge_answer="first_height = '3 or 4'")
    room.hand_in("answer-in-a-comment", block_answer="block_single = None  # 8")
    room.hand_in("answer-indented", whole_run_answer="run_height_1 = 2\n run_height_2 = 6")
    room.hand_in("name-in-capitals", matrix_update_answer="ABCD_to_EF = 20")
    fenced = "```\ndef agglomerate(D, method): ...\n```"
    room.hand_in("function-in-text", agglomerate_answer="", in_code=fenced)
    call = "show_problem('block', 'someone')"
    room.hand_in("id-typed-in-a-call", student_id="", block_question=call)
    room.grade()
    room.rows = room.exported()
    return room


@pytest.mark.parametrize(("student", "cause"), CAUSES.items())
@pytest.mark.slow
def test_the_cause_is_given_and_the_score_is_empty(room, student, cause):
    row = room.rows[student]
    assert (row["status"], row["score"]) == ("needs_attention", "")
    assert cause in row["note"]
    assert "No total yet" in room.feedback(student).read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_rest_is_still_graded(room):
    assert (room.rows["fine"]["status"], room.rows["fine"]["score"]) == ("graded", "35")
    assert (room.rows["another-id"]["agglomerate"], room.rows["another-id"]["block"]) == ("9", "")


def test_marks_given_by_hand_settle_it(classroom):
    classroom.hand_in("s1", first_merge_answer="first_height = '3 or 4'")
    classroom.grade()
    classroom.mark_by_hand("s1", "first_merge", 0.5)
    assert classroom.exported()["s1"]["score"] == "34.5"
    assert classroom.grade(force=True)["s1"].score == 34.5


def test_a_wrong_id_does_not_matter_without_pencil_answers(classroom):
    answers = classroom.answers("someone-else")
    blanks = {
        name: "" for name in answers if name.removesuffix("_answer") in classroom.release.pools
    }
    classroom.hand_in("s1", classroom.notebook("someone-else", **blanks))
    assert classroom.grade()["s1"].score == 20


def test_hand_marks_on_unreadable_work_do_not_hide_a_later_copy(classroom):
    classroom.hand_in_files("s1", {"linkage.ipynb": b"{"})
    for exercise in classroom.grade()["s1"].points:
        classroom.mark_by_hand("s1", exercise, 0)
    assert classroom.grade()["s1"].score == 0
    classroom.hand_in_files("s1", {"linkage (1).ipynb": classroom.notebook("s1")})
    assert "changed after it was marked" in classroom.grade()["s1"].note


def test_a_written_answer_in_a_code_cell_waits_for_a_person(classroom):
    notebook = classroom.notebook("s1", two_roads="YOUR ANSWER HERE")
    prose = "# Single linkage finds the roads, because each of them is a chain."
    notebook["cells"].append({"cell_type": "code", "source": prose})
    classroom.hand_in("s1", notebook)
    assert classroom.grade()["s1"].unmarked == 3


@pytest.mark.parametrize(
    "place", ["S1/linkage/linkage.ipynb", "s1/linkage.ipynb", "s1/Linkage/a.ipynb", "s1.ipynb"]
)
def test_work_in_the_wrong_folder_is_not_reported_missing(classroom, place):
    enrol(classroom.course, [{"id": "s1"}])
    write_whole(classroom.root / "submitted" / place, json.dumps(classroom.notebook("s1")))
    [(student, standing)] = classroom.grade().items()
    assert (student, standing.status) == ("s1", "needs_attention")
    assert "belongs in submitted/s1/linkage/" in standing.note


def test_a_fault_of_the_graders_own_is_retried(classroom, monkeypatch):
    classroom.hand_in("s1")
    with monkeypatch.context() as patch:
        patch.setattr(functions, "judge_trials", lambda *args: {}["oops"])
        standing = classroom.grade()["s1"]
    assert (standing.status, standing.score) == ("needs_attention", None)
    assert "the grader failed with KeyError" in standing.note
    assert classroom.grade()["s1"].score == 35


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges on Windows")
def test_a_link_to_the_solutions_is_not_followed(classroom):
    classroom.hand_in_files("s1", {})
    link = classroom.submitted("s1") / "linkage.ipynb"
    link.symlink_to(classroom.course.notebook("source", "linkage"))
    assert "is a link" in classroom.grade()["s1"].note
