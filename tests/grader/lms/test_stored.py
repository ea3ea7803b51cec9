"""What an upgrade of the package may not change."""

import json
from types import SimpleNamespace

from grader.demo.synthetic import hand_in
from grader.grading.marking import marker
from grader.grading.record import fingerprint
from grader.judge.marks import Mark
from tests.grader.lms.systems import Gradescope, people


def test_a_stricter_version_changes_no_mark_and_no_problem_unasked(desk, tmp_path, monkeypatch):
    first, second = class_ = people(2)
    system = Gradescope(tmp_path, class_, "warmup")
    desk("roster", system.class_list())
    system.submit(first, desk.notebook(first.number))
    desk("collect warmup", system.download())
    assert desk.scores()[first.number] == "8"

    released = desk.course.notebook("release", "warmup").read_bytes()
    definition = desk.root / "assignments/warmup.py"
    definition.write_text(definition.read_text().replace("2 * n", "3 * n").replace("=5", "=50"))
    system.submit(second, desk.notebook(second.number))
    desk("collect warmup", system.download())
    assert list(desk.scores().values()) == ["8", "8"]
    assert desk.course.notebook("release", "warmup").read_bytes() == released

    monkeypatch.setattr(marker, "pencil_mark", lambda problem, *_: Mark(0, problem.points, "No."))
    desk("due warmup 2026-12-01 --zone UTC --penalty 5")
    desk("roster", system.class_list())
    desk("collect warmup", system.download())
    assert list(desk.scores().values()) == ["8", "8"]
    desk("grade warmup --force")
    assert desk.rows()[first.number]["score"] == "0"


def test_the_fingerprint_is_that_of_format_1(desk):
    """With another, `course grade` would mark every stored submission again."""
    hand_in(desk.course, "warmup", "s1", "{}")
    sheet = SimpleNamespace(points={"a": 1.0})
    assert fingerprint(desk.course, "warmup", "s1", sheet) == "798d7ee0152c27e3b176"


def test_a_folder_in_a_later_format_is_left_alone(desk):
    path = desk.root / "course.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 2}))
    before = desk.snapshot()
    for command in ("grade warmup", "init .", "release warmup"):
        assert "newer version" in desk(command, code=1)
    assert desk.snapshot() == before
