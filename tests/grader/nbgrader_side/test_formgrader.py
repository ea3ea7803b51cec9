"""What a marker sees in formgrader, and what reaches the student from there."""

import json
import mimetypes

import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html

from grader.grading.standing import ON_EARLIER_VERSION
from grader.judge.sheet import instance_number

DOT = (  # a PNG of one pixel
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAA"
    "DUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
SCRIPT = b"<script>document.title = 'ran'</script>"


def autograded(room, student):
    return room.course.folder("autograded", student, "linkage")


def cells(room, student):
    notebook = json.loads((autograded(room, student) / "linkage.ipynb").read_bytes())
    return {cell["id"]: cell for cell in notebook["cells"]}


def shown_first(room, student):
    return BeautifulSoup(
        markdown2html("".join(cells(room, student)["not_read"]["source"])), "html.parser"
    )


def test_a_comment_in_the_first_box_reaches_the_student(classroom):
    classroom.hand_in("s1")
    classroom.grade()
    classroom.comment("s1", "student_id", "Clear throughout.")
    assert classroom.grade()["s1"].comment == "Clear throughout."
    assert "Clear throughout." in classroom.feedback("s1").read_text(encoding="utf-8")


def test_a_comment_alone_holds_nobody_and_says_which_answer_it_is_on(classroom):
    classroom.hand_in("s1", block_answer="")
    classroom.grade()
    classroom.comment("s1", "block_answer", "Why blank?")
    classroom.comment("s1", "update_row_answer", "Neat.")
    classroom.hand_in("s1")
    for force in (False, True):
        standing = classroom.grade(force=force)["s1"]
        assert standing.score == 35
        assert standing.entries["block"].comment == ON_EARLIER_VERSION + "Why blank?"
        assert standing.entries["update_row"].comment == "Neat."
    classroom.comment("s1", "block_answer", "Better.")
    assert classroom.grade()["s1"].entries["block"].comment == "Better."


@pytest.mark.slow
def test_generate_feedback_writes_our_pages_and_no_total_for_work_that_waits(classroom, run):
    for student in ("marked", "resubmitted"):
        classroom.hand_in(student)
    classroom.hand_in_files("damaged", {"linkage.ipynb": b"{"})
    classroom.grade()
    classroom.mark_by_hand("marked", "two_roads", 2)
    classroom.hand_in("resubmitted", block_answer="")
    run("nbgrader", "generate_feedback", "linkage", cwd=classroom.root)
    pages = {
        student: classroom.feedback(student).read_text(encoding="utf-8")
        for student in ("marked", "resubmitted", "damaged")
    }
    assert "No total yet" in pages["damaged"] and "No total yet" in pages["resubmitted"]
    assert "37 / 38" in pages["marked"]
    classroom.grade()
    assert classroom.feedback("marked").read_text(encoding="utf-8") == pages["marked"]


def test_the_marker_can_open_unread_files_and_none_can_run(classroom, run):
    notebook = classroom.notebook("s1", block_answer="")
    pasted = {"cell_type": "markdown", "id": "pasted", "metadata": {}}
    pasted |= {"source": "![](attachment:a.png)", "attachments": {"a.png": {"image/png": DOT}}}
    notebook["cells"].append(pasted)
    others = {"scan.pdf": b"%PDF-1.4", "a.svg": SCRIPT, "<b onclick='x'> $a$.html": SCRIPT + b"!"}
    classroom.hand_in_files("s1", {"linkage.ipynb": notebook} | others)
    run("nbgrader", "autograde", "linkage", "--Judge.unconfined=True", cwd=classroom.root)

    shown, folder = shown_first(classroom, "s1"), autograded(classroom, "s1")
    opened = {a.parent.code.text: (folder / a["href"]).read_bytes() for a in shown("a")}
    assert opened == others
    assert [picture["src"] for picture in shown("img")] == [f"data:image/png;base64,{DOT}"]
    served = (path for path in folder.rglob("*.*") if path.name != "linkage.ipynb")
    types = {mimetypes.guess_type(path)[0] for path in served}
    assert types == {"application/pdf", "application/octet-stream"}


def test_work_on_paper_is_shown_with_its_questions_and_a_new_scan_is_marked_again(classroom):
    classroom.hand_in_files("alone", {"photo.jpg": b"a photo"})
    blank = classroom.notebook("s1", block_answer="", two_roads="YOUR ANSWER HERE")
    classroom.hand_in_files("s1", {"linkage.ipynb": blank, "scan.pdf": b"%PDF-1"})
    assert "scan.pdf" in classroom.grade()["s1"].note
    [link] = shown_first(classroom, "alone")("a")
    assert (autograded(classroom, "alone") / link["href"]).read_bytes() == b"a photo"
    for student in ("alone", "s1"):
        own = classroom.release.pools["block"][instance_number(student, "block", 50)]
        [output] = cells(classroom, student)["block"]["outputs"]
        assert own.question in output["text"] and own.working in output["text"]

    classroom.mark_by_hand("s1", "block", 3)
    assert "scan.pdf" in classroom.grade()["s1"].note  # for the written answer
    classroom.mark_by_hand("s1", "two_roads", 3)
    assert classroom.grade()["s1"].score == 38
    classroom.hand_in_files("s1", {"scan.pdf": b"%PDF-2"})
    assert "block changed after it was marked" in classroom.grade()["s1"].note
    assert len(list(autograded(classroom, "s1").rglob("*.pdf"))) == 1
