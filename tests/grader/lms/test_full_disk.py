"""A command that cannot write changes nothing. Every student and download here is synthetic."""

import errno
from contextlib import contextmanager
from pathlib import Path

import pytest

from grader.course.staging import Staging
from tests.grader.lms.systems import Canvas, Gradescope, people

resource = pytest.importorskip("resource")
CLASS = people(12)


@contextmanager
def room_for(size):
    """No file may grow past this many bytes."""
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))


def contents(*folders):
    return {p: p.read_bytes() for folder in folders for p in folder.rglob("*") if p.is_file()}


@pytest.mark.slow
def test_an_export_that_does_not_fit_leaves_the_last_one_whole(desk, tmp_path):
    system, exports = Canvas(tmp_path, CLASS, "warmup"), desk.root / "exports"
    desk("roster", system.class_list())
    for person in CLASS:
        system.submit(person, desk.notebook(person.login))
    desk("collect warmup", system.download())
    desk("grade warmup")
    for to in ("canvas", "feedback", "csv", "gradescope"):
        desk("export warmup --zero-unmarked --to", to)
    desk.mark({CLASS[0].login: 2})
    before = contents(exports)
    for to, largest in [
        ("canvas", "warmup-canvas-feedback.zip"),
        ("feedback", "warmup-feedback.zip"),
        ("csv", "warmup.csv"),
        ("gradescope", "warmup-gradescope.zip"),
    ]:
        with room_for(len(before[exports / largest]) * 3 // 4):
            assert "too large" in desk("export warmup --zero-unmarked --to", to, code=1)
        assert contents(exports) == before


def test_a_collection_that_does_not_fit_changes_nothing(desk, tmp_path):
    system = Gradescope(tmp_path, CLASS, "warmup")
    desk("roster", system.class_list())
    for person in CLASS:
        system.submit(person, "first")
    desk("collect warmup", system.download())
    for person in CLASS:
        system.submit(person, "second")
    download, before = system.download(), contents(desk.root)
    with room_for(3000):  # enough for everything but the log, which is written last
        assert "too large" in desk("collect warmup", download, code=1)
    assert contents(desk.root) == before
    assert "Handed in again: 12" in desk("collect warmup", download)


@pytest.mark.parametrize("locked", ["marks.csv", "feedback.zip"])
def test_if_one_file_cannot_be_replaced_neither_is(tmp_path, monkeypatch, locked):
    paths = [tmp_path / "marks.csv", tmp_path / "feedback.zip"]
    for path in paths:
        path.write_text("old")
    move = Path.replace

    def refusing(source, target):
        if locked in (source.name, target.name):
            raise PermissionError(errno.EACCES, "It is open in another program")
        return move(source, target)

    monkeypatch.setattr(Path, "rename", refusing)
    monkeypatch.setattr(Path, "replace", refusing)
    with pytest.raises(PermissionError), Staging() as staging:
        for path in paths:
            staging.new(path).write_text("new")
    assert contents(tmp_path) == dict.fromkeys(paths, b"old")
