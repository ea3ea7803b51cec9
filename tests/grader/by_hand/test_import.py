"""`course mark --import`: what is entered, and all that it must not overwrite."""

import csv
import json
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from grader.course.folder import write_stored, write_whole
from grader.course.groups import Groups
from grader.course.roster import Student, save_roster
from grader.demo.synthetic import filled_in, hand_in
from grader.errors import CourseError
from grader.grading.standing import ON_EARLIER_VERSION
from grader.nbgrader_side.api import open_gradebook
from grader.nbgrader_side.gradebook import enrol
from grader.workflow.grade import grade
from grader.workflow.mark import import_marks, write_pages
from grader.workflow.release import release
from tests.grader.by_hand.conftest import CLASS, PLAIN, SCANNED, SCRIPTED, WRONG_ID

pytestmark = pytest.mark.slow
TWO_QUESTIONS = """
from grader.authoring import Assignment, WrittenQuestion

first = WrittenQuestion("why", "First", 2, "Explain.", "Because.")
second = WrittenQuestion("how", "Second", 4, "1. A (1 point)\\n2. B (3 points)", "1. a\\n2. b")
ASSIGNMENT = Assignment("essays", "Essays", "Write.", written=(first, second))
"""


@pytest.fixture
def data(team):
    team.write("Ann")
    return team.data("Ann")


def test_formgrader_the_export_and_the_feedback_agree_and_twice_is_once(team, data):
    answers = team.decision(data, PLAIN, parts=[1, 3], comment="See $x$. <b>")
    answers |= team.decision(data, SCRIPTED, parts=[1], is_confirmed=False)
    answers |= team.decision(data, SCANNED, "block", mark=0)
    saved = team.saved(data, answers)
    assert "Ann: 2 entered, 1 begun but not confirmed." in team.take(saved)

    feedback = team.feedback(PLAIN).read_text(encoding="utf-8")
    assert "37 / 38" in feedback and "Part 2 (0 of 1)" in feedback and "&lt;b&gt;" in feedback
    assert "Not answered." in team.feedback(SCANNED).read_text(encoding="utf-8")
    assert team.exported()[PLAIN]["score"] == "37" and team.marks() == {PLAIN: "2"}
    with open_gradebook(team.course) as gradebook:
        submission = gradebook.find_submission("linkage", PLAIN)
        assert (submission.score, submission.needs_manual_grade) == (37, False)
        assert (
            "See $x$." in gradebook.find_comment("two_roads", "linkage", "linkage", PLAIN).comment
        )
    with (team.root / "reports/linkage-marking.csv").open(encoding="utf-8") as file:
        by = {(r["student_id"], r["exercise"]): r["marked_by"] for r in csv.DictReader(file)}
    assert (by[PLAIN, "two_roads"], by[SCRIPTED, "two_roads"]) == ("Ann", "")

    log = (team.root / "marked/linkage.json").read_bytes()
    assert "0 entered, 2 imported before" in team.take(saved, saved)
    assert (team.root / "marked/linkage.json").read_bytes() == log


def test_a_marker_can_correct_a_mark_and_an_older_file_does_not_undo_that(team, data):
    first, second = (team.saved(data, team.decision(data, PLAIN, mark=mark)) for mark in (1, 2.5))
    for saved in (first, second, first):
        assert "Not entered" not in team.take(saved)
    assert team.marks() == {PLAIN: "2.5"}


def test_an_import_that_was_stopped_before_its_log_is_finished_by_the_next(team, data):
    log = team.root / "marked/linkage.json"
    before, saved = log.read_bytes(), team.saved(data, team.decision(data, PLAIN, parts=[1]))
    team.take(saved)
    log.write_bytes(before)
    assert "Ann: 1 entered." in team.take(saved)


def test_what_was_entered_in_formgrader_meanwhile_stays_until_a_marker_has_seen_it(team, data):
    team.mark_by_hand(PLAIN, "two_roads", 1)
    team.comment(SCRIPTED, "two_roads", "Mine.")
    answers = team.decision(data, PLAIN, mark=3) | team.decision(data, SCRIPTED, mark=3)
    said = team.take(team.saved(data, answers))
    assert f"{PLAIN}, two_roads: Ann gave 3, but it was edited in formgrader" in said
    assert team.marks() == {PLAIN: "1"} and not team.is_settled
    team.write()
    data = team.data("Ann")
    team.take(team.saved(data, team.decision(data, PLAIN, mark=3)))
    assert team.marks() == {PLAIN: "3"}


def test_two_markers_of_one_answer_overwrite_neither(team, data):
    ann = team.saved(data, team.decision(data, PLAIN, mark=1))
    bob = team.saved(data, team.decision(data, PLAIN, mark=2), marker="Bob")
    assert "Ann gave 1 and Bob gave 2" in team.take(bob, ann)
    assert not team.marks()
    team.take(ann)
    assert "Bob gave 2, but Ann has given 1" in team.take(bob)
    assert team.marks() == {PLAIN: "1"}


def test_a_resubmission_keeps_out_only_the_marks_of_answers_that_changed(team, data):
    saved = team.saved(
        data, team.decision(data, PLAIN, mark=1) | team.decision(data, SCRIPTED, mark=2)
    )
    team.hand_in(PLAIN, two_roads="Better.")
    assert "replaced or dropped" in team.take(saved)
    team.grade(force=True)
    assert f"{PLAIN}, two_roads: Ann's mark is out of date" in team.take(saved)
    assert team.marks() == {SCRIPTED: "2"}


def test_an_answer_that_changes_after_its_import_comes_back_to_the_queue(team, data):
    team.take(team.saved(data, team.decision(data, PLAIN, parts=[1])))
    team.hand_in(PLAIN, two_roads="Reworded.")
    assert "changed after it was marked" in team.grade()[PLAIN].note
    team.write()
    data = team.data("Ann")
    team.take(team.saved(data, team.decision(data, PLAIN, parts=[1])))
    standing = team.grade(force=True)[PLAIN]
    assert standing.score == 36 and ON_EARLIER_VERSION not in standing.entries["two_roads"].comment


def test_one_markers_change_of_points_reaches_everyones_marks_but_formgraders(team, data):
    answers = team.decision(data, PLAIN, parts=[1, 2]) | team.decision(data, SCANNED, parts=[1])
    team.take(team.saved(data, answers))
    team.mark_by_hand(SCANNED, "two_roads", 3)
    said = team.take(team.saved(data, {}, team.reweighted(data, 1, 0.25), marker="Bob"))
    assert f"{SCANNED}, two_roads: the changed rubric gives 0.25" in said
    team.take(team.saved(data, team.decision(data, SCRIPTED, parts=[1])))
    assert team.marks() == {PLAIN: "1.25", SCRIPTED: "0.25", SCANNED: "3"}
    assert "36.25 / 38" in team.feedback(PLAIN).read_text(encoding="utf-8")


def test_marks_that_use_a_disputed_item_wait(team, data):
    answers = team.decision(data, PLAIN, parts=[1]) | team.decision(data, WRONG_ID, parts=[2])
    ann = team.saved(data, answers, team.reweighted(data, 1, 0.5))
    answers = team.decision(data, SCRIPTED, parts=[1])
    bob = team.saved(data, answers, team.reweighted(data, 1, 0.75), marker="Bob")
    assert "disagree" in team.take(ann, bob)
    assert team.marks() == {WRONG_ID: "1"}
    team.take(ann)
    assert "disagree" in team.take(bob)
    team.take(team.saved(data, answers, team.reweighted(data, 1, 0.5), marker="Bob"))
    assert team.marks() == {PLAIN: "0.5", SCRIPTED: "0.5", WRONG_ID: "1"}


def test_one_bad_file_stops_the_whole_import_and_an_impossible_mark_is_left_out(team, data):
    answers = team.decision(data, PLAIN, mark=1)
    good, cut = team.saved(data, answers), team.saved(data, answers)
    cut.write_text(json.dumps(answers)[:50])
    bad = {
        "another course": team.saved(data, answers, course="other"),
        "for ward, not for linkage": team.saved(data, answers, assignment="ward"),
        "damaged at answers": team.saved(data, team.decision(data, PLAIN, mark=float("nan"))),
        "cut short": cut,
        "a web page": team.page("Ann"),
        "not in the format": team.root / "course.json",
    }
    for cause, path in bad.items():
        with pytest.raises(CourseError, match=cause):
            team.take(good, path)
    answers = team.decision(data, PLAIN, mark=30) | team.decision(data, SCRIPTED)
    said = team.take(team.saved(data, answers))
    assert "not between 0 and 3" in said and "is empty" in said and not team.marks()


def test_a_group_is_marked_once_and_every_member_gets_the_mark(team):
    save_roster(team.course, [*CLASS, Student("partner", "Olu", "Stubbs")])
    enrol(team.course, [{"id": "partner"}])
    write_stored(team.root / "groups/linkage.json", Groups({"Pair": ["partner", PLAIN]}, True))
    team.hand_in(PLAIN, two_roads="By Olu and Zora.")
    team.grade()
    [page] = team.write()
    assert "By [name] and [name]." in page.read_text(encoding="utf-8")
    data = team.data()
    assert sum(answer["question"] == "two_roads" for answer in data["answers"]) == 4
    team.take(team.saved(data, team.decision(data, PLAIN, parts=[2])))
    assert "36 / 38" in team.feedback("partner").read_text(encoding="utf-8")
    assert team.marks() == {PLAIN: "1", "partner": "1"}


def test_each_of_several_written_questions_has_its_own_answer_and_rubric(team):
    write_whole(team.root / "assignments/essays.py", TWO_QUESTIONS)
    released = release(team.course, "essays", seed=1)
    notebook = filled_in(released, {"why": "On one.", "how": "On two."})
    hand_in(team.course, "essays", PLAIN, json.dumps(notebook))
    grade(team.course, "essays", jobs=1, confined=False)
    [page] = write_pages(team.course, "essays")
    html = BeautifulSoup(page.read_bytes(), "html.parser")
    data = json.loads(html.find(id="data").text)
    assert [item["points"] for item in data["items"].values()] == [2, 1, 3]

    answers = {}
    for answer, text in zip(data["answers"], ["On one.", "On two."], strict=True):
        shown = html.find(id=f"answer:{answer['key']}").pre.decode_contents()
        assert shown == text
        own = (i for i, item in data["items"].items() if item["question"] == answer["question"])
        *_, last = own
        answers[answer["key"]] = {"version": answer["version"], "seen": answer["seen"], "time": 1}
        answers[answer["key"]] |= {"is_confirmed": True, "ticks": {last: 0.5}}
        answers[answer["key"]] |= {"mark": None, "comment": ""}
    assert import_marks(team.course, "essays", [team.saved(data, answers)])
    feedback = team.course.folder("feedback", PLAIN, "essays") / "essays.html"
    assert "2.5 / 6" in feedback.read_text(encoding="utf-8")


def test_an_accepted_proposal_waits_again_once_the_judge_would_give_another_mark(team, confinement):
    right = team.answers("s1")["update_row_answer"]
    team.hand_in(
        "s1", update_row_answer="import yaml\n" + right.replace("return", "return yaml and")
    )
    team.grade()
    team.write()
    data = team.data()
    [held] = [a for a in data["answers"] if a["key"] == team.key("s1", "update_row")]
    assert held["proposed"] < held["points"]
    team.take(team.saved(data, team.decision(data, "s1", "update_row", mark=held["proposed"])))
    assert "update_row changed" not in team.grade()["s1"].note
    team.course = replace(team.course, libraries=("yaml",))
    assert "update_row changed after it was marked" in team.grade()["s1"].note
    team.write()
    [again] = [a for a in team.data()["answers"] if a["key"] == held["key"]]
    assert again["proposed"] == again["points"]
