"""What a hurried instructor or student does. Every student and download here is synthetic."""

import unicodedata

import pytest

from tests.grader.lms.systems import Canvas, people, write_zip


@pytest.mark.parametrize("name", [unicodedata.normalize("NFD", "núñezzoë"), "नमूनाएक", "01sample"])
def test_canvas_knows_a_student_by_number_whatever_their_name(desk, tmp_path, name):
    [person] = people(1)
    desk("roster", Canvas(tmp_path, [person]).class_list())
    files = {f"{name}_LATE_{person.user}_9_7_warmup-1.ipynb": "1", "studenttest_999_8_a.ipynb": ""}
    said = desk("collect warmup --strict", write_zip(tmp_path / "a.zip", files))
    assert f"Late, says Canvas: {person.login}" in said


@pytest.mark.parametrize(("stem", "code"), [("warmup-2", 1), ("warmup 2", 1), ("warmup_2", 0)])
def test_the_number_of_a_copy_is_nobodys_id(desk, tmp_path, stem, code):
    desk("roster --add 002")
    (notebook := tmp_path / f"{stem}.ipynb").write_text("work")
    desk("collect warmup", notebook, code=code)
    assert (desk.root / "submitted/002/warmup/warmup.ipynb").exists() == (code == 0)


def test_advice_fits_the_step_that_was_missed(desk, tmp_path):
    desk("roster --add s1")
    assert "(linkage, warmup)" in desk("collect warmpu", tmp_path, code=1)
    assert "course collect" in desk("export warmup --to canvas", code=1)
    desk("collect warmup", write_zip(tmp_path / "a.zip", {"s1.ipynb": "work"}))
    said = desk("export warmup --to canvas", code=1)
    assert "course grade" in said
    assert "--zero-unmarked" not in said


def test_a_due_time_needs_no_quotes(desk):
    assert "17:00:00 BST" in desk("due warmup 2026-07-01 17:00 --zone Europe/London")


@pytest.mark.parametrize("file", ["roster.json", "deadlines.json", "attempts/warmup/.log.json"])
def test_a_file_spoilt_by_editing_is_named(desk, file):
    (desk.root / file).parent.mkdir(parents=True, exist_ok=True)
    (desk.root / file).write_text('[{"name": "Synthetic"}]')
    assert f"{file} is damaged" in desk("export warmup --to csv", code=1)
