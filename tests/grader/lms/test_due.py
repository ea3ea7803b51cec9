"""Every student and download here is synthetic."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from grader.course.deadlines import Deadlines
from grader.errors import CourseError
from grader.nbgrader_side.api import open_gradebook
from tests.grader.lms.systems import ZONE, Canvas, Gradescope, Moodle, people, write_zip

DUE = datetime(2026, 7, 1, 21, tzinfo=UTC)
CLASS = people(3)


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("2026-07-01 17:00", "2026-07-01 21:00:00"),
        ("2026-01-01 9:00", "2026-01-01 14:00:00"),
        ("2026-07-01", "2026-07-02 03:59:59"),
        ("2026-07-01T23:59", "2026-07-02 03:59:59"),
        ("2026-07-01 17:00+05:30", "2026-07-01 11:30:00"),
        ("2026-07-01 17:00 UTC", "2026-07-01 17:00:00"),
    ],
)
def test_times(text, utc):
    assert str(Deadlines(ZONE).parse_time(text)) == f"{utc}+00:00"


@pytest.mark.parametrize(
    ("text", "zone", "cause"),
    [
        ("01/02/2026", ZONE, "year first"),
        ("20260701", ZONE, "year first"),
        ("2026-07-01 5:00 PM", ZONE, "year first"),
        ("2026-03-08 02:30", ZONE, "clocks change"),
        ("2026-11-01 01:30", ZONE, "clocks change"),
        ("2026-07-01 17:00", "", "--zone"),
    ],
)
def test_a_doubtful_time_is_refused(text, zone, cause):
    with pytest.raises(CourseError, match=cause):
        Deadlines(zone).parse_time(text)


def handed_in(desk, system, *lateness):
    desk("roster", system.class_list())
    for person, late in zip(CLASS, lateness, strict=False):
        system.submit(person, desk.notebook(person.number), DUE + late)
    return system


def test_penalties_follow_later_marks_and_extensions(desk, tmp_path):
    days = timedelta(0), timedelta(days=1), timedelta(days=9, seconds=1)
    desk("collect warmup", handed_in(desk, Gradescope(tmp_path, CLASS, "warmup"), *days).download())
    assert list(desk.scores().values()) == ["8", "8", "8"]
    desk(f"due warmup '2026-07-01 17:00' --zone {ZONE} --penalty 10%")
    desk("release warmup --seed 7")
    desk.mark({person.number: 2 for person in CLASS})
    assert [row["score"] for row in desk.rows().values()] == ["10", "9", "0"]
    desk("due warmup --student", CLASS[2].email, "2026-07-09")
    with open_gradebook(desk.course) as gradebook:
        entered = gradebook.find_submission("warmup", CLASS[2].number)
        assert entered.duedate == datetime(2026, 7, 10, 3, 59, 59)
        assert entered.late_submission_penalty == 1
    desk("due warmup none --student", CLASS[2].email)
    assert desk.rows()[CLASS[2].number]["score"] == "0"
    desk("due warmup none")
    assert [row["score"] for row in desk.rows().values()] == ["10", "10", "10"]


def test_work_with_no_time_is_neither_charged_nor_let_off_unasked(desk, tmp_path):
    system = handed_in(desk, Moodle(tmp_path, CLASS[:1], "warmup"), timedelta(days=1))
    forged = {"x_1010_assignsubmission_file/timestamp.txt": "2020-01-01 00:00:00 UTC"}
    download = write_zip(tmp_path / "download.zip", system.files() | forged)
    desk(f"due warmup '2026-07-01 17:00' --zone {ZONE}")
    desk("collect warmup", download)
    assert list(desk.scores().values()) == ["8"]
    desk("due warmup --penalty 10")
    assert list(desk.scores().values()) == ["needs_attention"]
    desk("collect warmup --on-time", download)
    assert list(desk.scores().values()) == ["8"]
    desk("collect warmup", download, "--worksheet", system.worksheet())
    assert list(desk.scores().values()) == ["7"]


def test_canvas_s_flag_says_nothing_about_a_date_that_canvas_does_not_have(desk, tmp_path):
    system = handed_in(desk, Canvas(tmp_path, CLASS[:2], "warmup"), *[timedelta(days=30)] * 2)
    desk("collect warmup", system.download())
    assert list(desk.scores().values()) == ["8", "8"]
    desk(f"due warmup '2026-07-01 17:00' --zone {ZONE} --penalty 1")
    assert all("--on-time" in row["note"] for row in desk.rows().values())
    desk("due warmup --student syn0 --handed-in '2026-07-31 17:00'")
    assert list(desk.scores().values()) == ["5", "needs_attention"]


def test_one_flag_settles_a_class_whose_date_canvas_has(desk, tmp_path):
    hour = timedelta(hours=1)
    system = handed_in(desk, Canvas(tmp_path, CLASS, "warmup", DUE), -hour, -hour, hour)
    desk(f"due warmup '2026-07-01 17:00' --zone {ZONE} --penalty 10")
    for options in ("--on-time", ""):
        desk(f"collect warmup {options}", system.download())
        assert list(desk.scores().values()) == ["8", "8", "needs_attention"]


def test_the_same_file_again_after_the_date_can_still_be_on_time(desk, tmp_path):
    desk(f"due warmup '2026-07-01 17:00' --zone {ZONE} --penalty 10")
    for days, options in [(-1, ""), (1, "--on-time")]:
        system = handed_in(desk, Canvas(tmp_path, CLASS[:1], "warmup", DUE), timedelta(days))
        desk(f"collect warmup {options}", system.download())
    assert list(desk.scores().values()) == ["8"]


@pytest.mark.parametrize(("kind", "score"), [(Canvas, "needs_attention"), (Moodle, "8")])
def test_in_a_log_without_on_time_only_the_instructors_word_counts(desk, tmp_path, kind, score):
    system = handed_in(desk, kind(tmp_path, CLASS[:1], "warmup"), timedelta(days=30))
    desk("collect warmup", system.download())
    path = desk.root / "attempts/warmup/.log.json"
    log = json.loads(path.read_text())
    del log["reports"], log["takes_drafts"]
    for [attempt] in log["attempts"].values():
        del attempt["on_time"], attempt["name"], attempt["is_whole"]
        attempt["late"] = False
    path.write_text(json.dumps(log))
    desk(f"due warmup '2026-07-01 17:00' --zone {ZONE} --penalty 10")
    assert list(desk.scores().values()) == [score]


def test_an_old_worksheet_does_not_date_new_work(desk, tmp_path):
    system = handed_in(desk, Moodle(tmp_path, CLASS[:1], "warmup"), timedelta(days=-1))
    desk(f"due warmup '2026-07-01 17:00' --zone {ZONE} --penalty 10")
    worksheet = system.worksheet()
    desk("collect warmup", system.download(), "--worksheet", worksheet)
    system.submit(CLASS[0], desk.notebook(CLASS[0].number, why="More."), DUE + timedelta(days=1))
    for _ in range(2):
        desk("collect warmup", system.download(), "--worksheet", worksheet)
        assert list(desk.scores().values()) == ["needs_attention"]


def test_a_worksheets_times_follow_the_zone_of_the_due_date(desk, tmp_path):
    hour = timedelta(hours=1)
    system = handed_in(desk, Moodle(tmp_path, CLASS, "warmup"), -hour, hour, hour)
    desk("collect warmup", system.download(), "--worksheet", system.worksheet())
    desk("due warmup --handed-in '2026-07-01 09:00 UTC' --student", CLASS[2].number)
    for zone in ("Europe/London", "America/Los_Angeles", ZONE):
        desk(f"due warmup '2026-07-01 17:00' --zone {zone} --penalty 10")
        assert list(desk.scores().values()) == ["8", "7", "8"]
