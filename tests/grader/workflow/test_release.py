import contextlib
import io

import nbformat
import pytest

from grader.judge.sheet import instance_number
from grader.notebook.source import PREAMBLE
from grader.workflow.init import init
from grader.workflow.release import release


def released_text(course):
    return course.notebook("release", "linkage").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_seed_alone_decides_the_notebook(classroom, tmp_path):
    other = init(tmp_path / "other")
    release(other, "linkage", seed=7)
    assert released_text(other) == released_text(classroom.course)
    assert release(other, "linkage", seed=8).pools != classroom.release.pools


def test_the_released_notebook_is_valid(classroom):
    nbformat.validate(nbformat.reads(released_text(classroom.course), as_version=4))


def test_an_edited_source_notebook_is_kept(classroom):
    source = classroom.course.notebook("source", "linkage")
    edited = source.read_text(encoding="utf-8").replace("Two roads", "My own roads")
    source.write_text(edited, encoding="utf-8")
    release(classroom.course, "linkage", seed=8)
    [kept] = classroom.root.glob("releases/linkage/*.ipynb")
    assert kept.read_text(encoding="utf-8") == edited


@pytest.mark.parametrize("student", ["s1", "Zoë 007", 12345])
def test_the_notebook_shows_the_sheet_that_the_judge_uses(classroom, student):
    names = {}
    for cell in classroom.release.notebook["cells"]:
        if cell["id"] in PREAMBLE:
            exec("".join(cell["source"]), names)
    for problem, pool in classroom.release.pools.items():
        with contextlib.redirect_stdout(io.StringIO()) as shown:
            names["show_problem"](problem, f" {student} ".upper())
        assert shown.getvalue() == pool[instance_number(student, problem, 50)].question + "\n"


def test_students_hardly_share_a_sheet(classroom):
    problems = classroom.release.pools
    sheets = {tuple(instance_number(f"s{n}", p, 50) for p in problems) for n in range(300)}
    assert len(sheets) == 300
