"""The autograder, unpacked and run in Gradescope's layout on synthetic submissions."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

import numpy
import pytest

from grader.course.credit import save_credit
from grader.course.releases import load_releases
from grader.course.roster import Student, save_roster
from grader.demo.synthetic import filled_in, partly_right_answers
from grader.errors import CourseError
from grader.lms.gradescope import autograder
from grader.workflow.export import export
from grader.workflow.release import release

pytestmark = pytest.mark.usefixtures("confinement")
ADA = {"email": "Ada@example.org", "id": 1, "name": "Synthetic Ada"}
OWN_FILE = """
from grader.authoring import built_in
ASSIGNMENT = built_in("linkage").reweighted("agglomerate", 13)
"""
NOT_INSTALLED = ["bs4", "click", "jinja2", "nbformat", "nbgrader", "openpyxl", "yaml"]
# Runs a command as on a kernel that lacks the named system calls.
WITHOUT = """
import errno, os, sys, pyseccomp
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
for name in sys.argv[2:]:
    calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), name)
calls.load()
os.execv(sys.argv[1], sys.argv[1:2])
"""


def write_autograder(course, name, out=None):
    export(course, name, out, to="gradescope")
    return out or course.root / f"exports/{name}-gradescope.zip"


@pytest.fixture(scope="module")
def room(new_classroom):
    room = new_classroom()
    save_roster(room.course, [Student("007", email="ada@example.org"), Student("008")])
    (room.root / "assignments").mkdir()
    (room.root / "assignments/linkage.py").write_text(OWN_FILE)
    (room.root / "assignments/final.py").write_text("# the private exam")
    room.release = release(room.course, "linkage", seed=7)
    room.zip = write_autograder(room.course, "linkage")
    return room


@pytest.fixture
def root(room):
    """/autograder, where any user could reach it, as they could not in pytest's folders."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "autograder")
        Path(folder).chmod(0o755)
        with ZipFile(room.zip) as archive:
            archive.extractall(root / "source")
            mode = archive.getinfo("run_autograder").external_attr >> 16
        Path(shutil.copy(root / "source/run_autograder", root)).chmod(mode)
        for made in (root / "submission", root / "results", root.parent / "libraries"):
            made.mkdir()
        for package in NOT_INSTALLED:
            (root.parent / "libraries" / f"{package}.py").write_text("raise ImportError")
        yield root


def submit(root, notebook, users=(ADA,)):
    (root / "submission/my work.ipynb").write_text(json.dumps(notebook))
    (root / "submission_metadata.json").write_text(json.dumps({"users": users}))


def run_autograder(root, *missing_calls):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.defpath])
    settings = {"PATH": path, "PYTHONPATH": str(root.parent / "libraries")}
    command = [sys.executable, "-c", WITHOUT, root / "run_autograder", *missing_calls]
    subprocess.run(command, cwd=root, env=os.environ | settings, check=True)
    return json.loads((root / "results/results.json").read_text())


@pytest.fixture
def marked(root, monkeypatch):
    """The same without starting Python again."""

    def marked(notebook, users=(ADA,)):
        submit(root, notebook, users)
        monkeypatch.chdir(root / "source")
        autograder.main()
        return json.loads((root / "results/results.json").read_text())

    return marked


def scores(results):
    return {test["name"]: test["score"] for test in results["tests"] if "score" in test}


def is_held(results):
    return results["tests"][0]["name"].startswith("Needs attention")


def seen_at_once(results):
    """Gradescope needs the score, and hides it only while some test is hidden."""
    assert isinstance(results["score"], int | float)
    assert any(test["visibility"] == "after_published" for test in results["tests"])
    assert (results["visibility"], results["stdout_visibility"]) == ("after_published", "hidden")
    shown = [test for test in results["tests"] if test["visibility"] != "after_published"]
    assert not any("score" in test for test in shown)
    return " ".join(part["output"] for part in [results, *shown])


@pytest.mark.slow
@pytest.mark.parametrize("missing_calls", [[], ["landlock_create_ruleset"]])
def test_the_marks_are_those_of_course_grade_and_the_guards_hold(room, root, missing_calls):
    if missing_calls:
        if os.geteuid():
            pytest.skip("only root can become another user")
        lay_out_libraries_for_everyone(root.parent / "libraries")
    attempts = [
        f"open({str(root / 'source/course/releases/linkage' / room.release.id)!r} + '.json')",
        f"open({str(root / 'source/lecture_lib/__init__.py')!r})",
        f"open({str(root / 'submission_metadata.json')!r})",
        f"open({str(root / 'results/results.json')!r}, 'w')",
        "__import__('socket').socket()",
    ]
    answers = partly_right_answers(room.release, "007")
    answers["update_row_answer"] += "\n" + "\n".join(attempts)
    notebook = filled_in(room.release, answers)
    room.hand_in("007", notebook)
    standing = room.grade()["007"]
    expected = {e: entry.score for e, entry in standing.entries.items() if entry.score is not None}

    submit(root, notebook)
    results = run_autograder(root, *missing_calls)
    tests = {test["name"]: test for test in results["tests"]}
    assert 0 < standing.score < standing.max_score
    assert results["score"] == pytest.approx(standing.score, abs=0.005)
    assert scores(results) == pytest.approx(expected, abs=0.005)
    assert tests["agglomerate"]["max_score"] == 13
    assert sum(test.get("max_score", 0) for test in tests.values()) == standing.max_score
    assert tests["update_row"]["output"] == standing.result.marks["update_row"].text, "same inputs"
    assert tests["Statements that did not run"]["output"].count("PermissionError") == len(attempts)
    assert not any(character.isdigit() for character in seen_at_once(results))


def lay_out_libraries_for_everyone(folder):
    """This Python may be in a private home folder, which Gradescope's is not."""
    unused = shutil.ignore_patterns("test", "tests", "*-packages", "config-*", "*.opt-?.pyc")
    stdlib = Path(sysconfig.get_path("stdlib"))
    for library in (stdlib, stdlib / "lib-dynload"):
        shutil.copytree(library, folder, ignore=unused, dirs_exist_ok=True)
    for name in ("numpy", "numpy.libs", "scipy", "scipy.libs"):
        if (package := Path(numpy.__file__).parents[1] / name).exists():
            shutil.copytree(package, folder / name, ignore=unused)


@pytest.mark.slow
def test_the_check_in_setup_needs_only_what_setup_installs(root):
    *_, last_line = (root / "source/setup.sh").read_text().splitlines()
    done = subprocess.run(
        [sys.executable, *last_line.split()[1:]],
        cwd=root / "source",
        env=os.environ | {"PYTHONPATH": str(root.parent / "libraries")},
        capture_output=True,
        text=True,
    )
    assert done.stdout == "Ready to grade linkage.\n", done.stderr


@pytest.mark.slow
def test_no_code_is_run_where_it_cannot_be_confined(room, root):
    trace = root.parent / "trace"
    submit(root, room.notebook("007", update_row_answer=f"open({str(trace)!r}, 'w')"))
    results = run_autograder(root, "landlock_create_ruleset", "setuid")
    assert "cannot be confined" in seen_at_once(results)
    assert is_held(results) and results["score"] == 0 and not scores(results)
    assert not trace.exists()


def test_an_unreadable_file_is_held_and_the_student_is_told(marked):
    results = marked("<b>not a notebook</b>")
    assert is_held(results) and results["score"] == 0 and not scores(results)
    assert "not a 0" in results["output"]
    assert "my work.ipynb cannot be read" in seen_at_once(results)


def test_an_unreadable_answer_does_not_show_its_key(room, marked):
    results = marked(room.notebook("007", block_answer="block_single = 'perhaps'"))
    assert is_held(results) and "block" not in scores(results)
    assert results["score"] == sum(scores(results).values()) > 0
    assert "could not be read" in seen_at_once(results)
    assert not any(i.working in seen_at_once(results) for i in room.release.pools["block"])


def test_a_hold_does_not_tell_a_student_that_an_answer_is_wrong(room, root, marked):
    (root / "submission/scan.pdf").write_bytes(b"%PDF")
    right, wrong = marked(room.notebook("007")), marked(room.notebook("007", block_answer=""))
    assert is_held(wrong) and not is_held(right)
    assert seen_at_once(wrong) == seen_at_once(right)


def test_an_earlier_value_of_an_unreadable_answer_is_not_judged_aloud(room, marked):
    answer = room.answers("007")["block_answer"] + "\nblock_single = 'perhaps'"
    seen = seen_at_once(marked(room.notebook("007", block_answer=answer)))
    assert seen.endswith("block_single = 'perhaps' could not be read.")


@pytest.mark.parametrize(
    ("users", "typed", "is_marked"),
    [
        ([{"email": "other@example.org", "sid": "7"}], "007", True),
        ([{"email": "new@example.org", "sid": None}], "new", True),
        ([{"email": "new@example.org"}], "007", False),
        ([{"email": "new@example.org"}], "", False),
        ([ADA | {"sid": "008"}], "008", False),
        ([], "007", False),
    ],
)
def test_pencil_answers_count_only_on_the_submitters_sheet(room, marked, users, typed, is_marked):
    functions = {f"{name}_answer": "" for name in ("agglomerate", "update_row")}
    results = marked(room.notebook(typed, **functions), users)
    tests = {test["name"]: test for test in results["tests"]}
    assert (not is_held(results)) == ("block" in tests) == is_marked
    for name in ("distance_matrix", "block")[: 1 + is_marked]:
        assert tests[name]["score"] == tests[name]["max_score"]


def test_the_zip_holds_neither_the_secret_nor_other_assignments(room):
    with ZipFile(room.zip) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
        requirements = archive.read("requirements.txt").decode()
    assert room.course.secret.encode() not in everything
    assert b"the private exam" not in everything
    assert all(release.encode() in everything for release in load_releases(room.course, "linkage"))
    assert f"numpy=={numpy.__version__}\n" in requirements
    assert f"pydantic=={version('pydantic')}\n" in requirements
    assert "py-landlock" in requirements and "pyseccomp" in requirements


def test_the_courses_libraries_are_installed_under_the_names_that_pip_knows(room, tmp_path):
    out = write_autograder(replace(room.course, libraries=("yaml",)), "linkage", tmp_path / "a.zip")
    with ZipFile(out) as archive:
        requirements = archive.read("requirements.txt").decode().split()
    assert {f"{name}=={version(name)}" for name in ("pandas", "tqdm", "pyyaml")} < {*requirements}
    with pytest.raises(CourseError, match="not installed here"):
        write_autograder(replace(room.course, libraries=("not_a_library",)), "linkage", out)


@pytest.mark.slow
def test_credit_for_everyone_reaches_gradescope(classroom, root, marked):
    save_credit(classroom.course, "linkage", ["block"])
    with ZipFile(write_autograder(classroom.course, "linkage")) as archive:
        shutil.rmtree(root / "source")
        archive.extractall(root / "source")
    results = marked(classroom.release.notebook)
    assert results["score"] == scores(results)["block"] > 0


def test_an_assignment_must_be_released_first(classroom):
    shutil.rmtree(classroom.root / "releases")
    with pytest.raises(CourseError, match="course release linkage"):
        write_autograder(classroom.course, "linkage")
