"""Imports take most of a short command's time, so each loads only the libraries that it uses."""

import subprocess
import sys

import pytest

from benchmarks.commands import missing_commands

RUN = "import sys, grader.cli; assert grader.cli.main(sys.argv[1:]) == 0; print(*sys.modules)"
SLOW = {"nbgrader", "nbformat", "nbconvert", "alembic", "sqlalchemy.orm"}
SLOW |= {"IPython", "matplotlib", "pandas", "scipy", "sklearn", "bs4", "openpyxl"}
WRONG = "def distance_matrix(X):\n    return ((X[:, None] - X) ** 2).sum(axis=2)"


def imported_by(command, root):
    words = [sys.executable, "-c", RUN, *command.split()]
    return set(subprocess.check_output(words, cwd=root, text=True).split())


@pytest.fixture(scope="module")
def graded(new_classroom):
    """A course in which late work with pictures in its feedback has been graded."""
    room = new_classroom()
    imported_by("due linkage 2027-03-01 --zone Europe/London --penalty 10", room.root)
    room.hand_in("s1", distance_matrix_answer=WRONG)
    room.hand_in_files("s1", {"timestamp.txt": b"2027-03-02 12:00:00.000000 UTC"})
    assert room.grade()["s1"].late_penalty == 3.8
    assert "<img" in room.feedback("s1").read_text(encoding="utf-8")
    return room.root


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["status", "grade linkage", "export linkage --to feedback --zero-unmarked"]
)
def test_a_command_with_little_to_do_loads_no_slow_library(graded, command):
    assert not SLOW & imported_by(command, graded)


@pytest.mark.slow
def test_grading_does_not_load_nbgrader(classroom):
    classroom.hand_in("s1")
    classroom.hand_in_files("s1", {"timestamp.txt": b"2027-03-02 12:00:00 UTC"})
    assert "nbgrader" not in imported_by("grade linkage --unconfined", classroom.root)


@pytest.mark.slow
def test_nbgrader_is_loaded_without_the_parser_of_iris(tmp_path):
    assert {"jsonschema", "lark"} & imported_by("init course", tmp_path) == {"jsonschema"}


def test_the_benchmark_times_every_command():
    assert not missing_commands()


@pytest.mark.slow
def test_loading_the_assignments_loads_no_slow_library():
    code = "import sys, grader.assignments as a; [*map(a.built_in, a.NAMES)]; print(*sys.modules)"
    assert not SLOW & set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_the_fork_server_starts_before_the_graders_own_libraries_load():
    code = "import sys, grader.cli, grader.workflow.head_start; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pydantic"}.intersection(loaded)
