"""Each assignment from its release to its marks."""

import json
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from grader.assignments import NAMES, built_in
from grader.demo.synthetic import filled_in, hand_in, right_answers
from grader.notebook.last_cell import NOTHING_FOUND
from grader.sandbox.launch import why_not_confinable
from grader.workflow.check import check
from grader.workflow.grade import grade
from grader.workflow.init import init
from grader.workflow.release import release

# Runs a notebook's cells where only the standard library, NumPy, SciPy and matplotlib exist.
STUDENTS_PYTHON = """
import json, sys
sys.path.append(sys.argv[2])
names = {}
for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        exec(cell["source"], names)
import importlib.util
assert not any(map(importlib.util.find_spec, ["lecture_lib", "grader", "sklearn", "pandas"]))
"""
PACKAGES = {"numpy", "scipy", "matplotlib", "mpl_toolkits", "contourpy", "cycler", "fontTools"}
PACKAGES |= {"kiwisolver", "packaging", "PIL", "pillow", "pyparsing", "dateutil", "six"}


@pytest.fixture(scope="module")
def bare_packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if path.name.partition(".")[0] in PACKAGES:
            (folder / path.name).symlink_to(path)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_right_work_on_two_releases_gets_full_marks_and_a_blank_none(name, tmp_path, bare_packages):
    course = init(tmp_path / "course")
    first, second = release(course, name, seed=1), release(course, name, seed=2)
    assert first.rule != second.rule
    for student, released in [("early", first), ("late", second)]:
        notebook = filled_in(released, right_answers(released, student))
        hand_in(course, name, student, json.dumps(notebook))
    hand_in(course, name, "blank", json.dumps(second.notebook))

    class_ = {s.student: s for s in grade(course, name, 1, confined=not why_not_confinable())}
    total = sum(built_in(name).points.values())
    automatic = total - built_in(name).written.points
    assert {student: (s.score, s.max_score) for student, s in class_.items()} == {
        "early": (automatic, automatic),
        "late": (automatic, automatic),
        "blank": (0, total),
    }

    solved = course.folder("submitted", "early", name) / f"{name}.ipynb"
    marks, passed_over = check(built_in(name), solved)
    assert [mark.text for mark in marks.values() if mark.score != mark.max_score] == []
    assert passed_over == {}
    command = [sys.executable, "-I", "-S", "-c", STUDENTS_PYTHON, solved, bare_packages]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert NOTHING_FOUND in run.stdout


@pytest.mark.parametrize("name", NAMES)
def test_each_model_solution_stands_in_a_notebook(name):
    """It may use NumPy and the functions above it, but nothing else from its module."""
    for rule in built_in(name).twists:
        names = {}
        exec("import numpy as np", names)
        for exercise in built_in(name).with_rule(rule).functions:
            exec(f"{exercise.source}\n{exercise.tests}", names)
