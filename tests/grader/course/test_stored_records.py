"""Records load exactly as they were stored, by this version or an earlier one."""

import json

import pytest

from grader.course.attempts import Log, load_log, save_log
from grader.course.folder import Course, DamagedFile, write_whole
from grader.course.results import Result, digest, load_result, save_result
from grader.course.roster import load_roster
from grader.course.staging import Staging
from grader.course.worksheet import WorksheetRow
from grader.judge.marks import Mark, Section, Status
from grader.sandbox.limits import Limits


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path, "", Limits())


def store(course, path, value):
    write_whole(course.root / path, json.dumps(value))


def test_a_result_loads_as_it_was_saved(course):
    sketch = {"dots": [[1, 2.5, "a", -1]], "a key of another version": {"x": None}}
    marks = {
        "drawn": Mark(0.5, 2, "No.", "", "m", Section("Title", "a.html"), {"Yours": sketch}, ["n"]),
        "open": Mark(None, 2.0, "Half a character: \ud83d"),
        "blank": Mark.not_answered(3),
    }
    result = Result(marks, passed_over={"'\ud83d'": "Why."}, fingerprint="f", points={"open": 2.0})
    save_result(course, "linkage", "s1", result)
    assert repr(load_result(course, "linkage", "s1")) == repr(result)


def test_a_whole_score_keeps_its_digest(course):
    """Otherwise a comment on an unchanged answer would be said to be on an earlier one."""
    save_result(course, "linkage", "s1", Result({"block": Mark(3, 3, "Right.")}))
    assert digest(load_result(course, "linkage", "s1").marks["block"].score) == digest(3)


def test_a_mark_stored_without_a_status_gets_it_from_its_message(course):
    mark = {"score": 0.0, "max_score": 3, "section": None}
    marks = {"blank": mark | {"message": "Not answered."}, "wrong": mark | {"message": "No."}}
    store(course, "results/linkage/s1.json", {"marks": marks})
    loaded = load_result(course, "linkage", "s1").marks
    assert loaded["blank"].status is Status.NOT_ANSWERED
    assert loaded["wrong"].status is Status.ANSWERED


@pytest.mark.parametrize("stored", [[], {}, {"marks": {"block": {"score": "most"}}}])
def test_a_damaged_result_counts_as_none(course, stored):
    store(course, "results/linkage/s1.json", stored)
    assert load_result(course, "linkage", "s1") == Result({})


def test_a_log_without_on_time_takes_the_instructors_word_from_late(course):
    attempt = {"digest": "d", "key": "1", "saved": 1.0, "collected": 2.0, "late": False}
    attempts = {system: [attempt | {"system": system}] for system in ("Canvas", "Folder")}
    store(course, "attempts/linkage/.log.json", {"attempts": attempts})
    loaded = load_log(course, "linkage").attempts
    assert (loaded["Canvas"][0].on_time, loaded["Folder"][0].on_time) == (False, True)


def test_moodles_rows_are_stored_as_in_format_1_and_others_with_their_lms(course):
    log = Log(reports={"s1": WorksheetRow("1", 0), "s2": WorksheetRow("2", 0, system="Acme")})
    with Staging() as staging:
        save_log(course, "linkage", log, staging)
    stored = json.loads((course.root / "attempts/linkage/.log.json").read_bytes())["reports"]
    assert "system" not in stored["s1"]
    assert load_log(course, "linkage") == log


@pytest.mark.parametrize("student", [{"id": "s1", "droped": True}, {"id": ["s1"]}, {}])
def test_a_record_that_does_not_fit_is_refused_and_its_file_named(course, student):
    store(course, "roster.json", [student])
    with pytest.raises(DamagedFile, match="roster.json is damaged"):
        load_roster(course)
