"""A full disk stops a command with one line, and the next run finishes."""

import errno
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy import Engine, event

from grader.cli import main
from grader.cli.advice import DISK_FULL
from grader.nbgrader_side.api import open_gradebook

GRADE = ["grade", "linkage", "--unconfined", "-j1"]


@contextmanager
def room_for(writes):
    """After this many text files, half of each is written, and then the disk is full."""
    calls, write_text = count(), Path.write_text

    def failing(path, text, **options):
        if next(calls) < writes:
            return write_text(path, text, **options)
        write_text(path, text[: len(text) // 2], **options)
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "write_text", failing)
        yield


@contextmanager
def listening(name, listener):
    event.listen(Engine, name, listener)
    try:
        yield
    finally:
        event.remove(Engine, name, listener)


def files(root):
    found = (path for path in root.rglob("*") if path.is_file() and path.suffix != ".db")
    return {path: path.read_bytes() for path in found}


@pytest.fixture
def stops(capsys, caplog):
    def stops(arguments):
        assert main(arguments) == 1
        assert capsys.readouterr().err == f"course: {DISK_FULL}\n"
        assert not [record for record in caplog.records if record.exc_info]

    return stops


@pytest.mark.slow
def test_grade_when_the_gradebook_cannot_grow(classroom, monkeypatch, stops):
    monkeypatch.chdir(classroom.root)
    for student in ("s1", "s2", "s3"):
        classroom.hand_in(student)
    with listening("connect", lambda database, _: database.execute("PRAGMA max_page_count = 1")):
        stops(GRADE)
    scores = [row["score"] for row in classroom.exported().values()]
    assert "" in scores and set(scores) <= {"", "35"}
    assert [standing.score for standing in classroom.grade().values()] == [35] * 3


@pytest.mark.parametrize("writes", range(3))
def test_release_keeps_the_earlier_notebook(classroom, monkeypatch, stops, writes):
    monkeypatch.chdir(classroom.root)
    before = files(classroom.root)
    with room_for(writes):
        stops(["release", "linkage", "--seed", "8"])
    assert files(classroom.root) == before


@pytest.mark.slow
def test_release_leaves_the_gradebook_whole(classroom, monkeypatch, stops):
    def full_at_the_last_table(connection, cursor, statement, *details):
        if statement.startswith("INSERT INTO source_cell"):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.chdir(classroom.root)
    classroom.hand_in("s1")
    with listening("before_cursor_execute", full_at_the_last_table):
        stops(["release", "linkage", "--seed", "8"])
    with open_gradebook(classroom.course) as book:
        assert book.find_notebook("linkage", "linkage").source_cells
    assert classroom.grade()["s1"].score == 35


@pytest.mark.slow
def test_init_can_be_run_again(tmp_path, stops):
    for writes in range(3):
        with room_for(writes):
            stops(["init", str(tmp_path)])
        assert files(tmp_path) == {}
    assert main(["init", str(tmp_path)]) == 0
