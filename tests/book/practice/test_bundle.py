"""What the practice page ships, and that it is enough."""

import json
import os
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest

from grader.assignments import NAMES, built_in
from grader.errors import CourseError
from grader.site import cache
from grader.site.practice import compiler, runtime
from grader.site.practice.bundle import bundle_files, listing_of, practised
from grader.site.practice.contents import topics_of
from grader.site.practice.folder import write_practice
from tests.book.test_no_leaks import passages_of, squeezed

# Run with nothing on the path but the bundle and NumPy, as in a browser.
USE_ALL = """
import json, sys
from grader.practice.page import Page

listings, requests = json.load(sys.stdin)
page = Page(json.dumps(listings), print)
print(json.dumps([json.loads(page.respond(json.dumps(request))) for request in requests]))
"""


def shipped_text(functions):
    assignments = practised(functions=functions)
    listings = list(map(listing_of, assignments))
    files = bundle_files(listings)
    texts = [content.decode() for name, content in files.items() if name.endswith(".py")]
    data = json.dumps([list(map(asdict, listings)), topics_of(assignments)], ensure_ascii=False)
    return squeezed("\n".join([*texts, data]).replace("<", ""))


def replies_from_bundle(folder, functions, requests):
    listings = [listing_of(assignment) for assignment in practised(functions=functions)]
    for name, content in bundle_files(listings).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (folder / part.name).symlink_to(part)
    run = subprocess.run(
        [sys.executable, "-S", "-c", USE_ALL],
        input=json.dumps([list(map(asdict, listings)), requests]),
        cwd=folder,
        env=os.environ | {"PYTHONPATH": ""},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


@pytest.mark.slow
def test_no_twist_and_no_written_answer_is_shipped():
    shipped = shipped_text(functions=True)
    for assignment in map(built_in, NAMES):
        assert all(passage in shipped for e in assignment.code for passage in bodies(e))
        for rule, twist in assignment.twists.items():
            assert not any(passage in shipped for passage in bodies(twist)), rule
            assert squeezed(twist.task.replace("<", "")) not in shipped, rule
        lines = [squeezed(line) for line in assignment.written.model_answer.splitlines()]
        assert [line for line in lines if len(line) > 25 and line in shipped] == []


def bodies(exercise):
    return passages_of(exercise.source.replace("<", ""))


def test_the_files_that_hold_twists_and_written_answers_are_absent_or_empty():
    files = bundle_files(map(listing_of, practised(functions=True)))
    assert [name for name in files if "twist" in name or name.startswith("grader/demo")] == []
    assert {files[f"grader/assignments/{name}/__init__.py"] for name in NAMES} == {b""}


def test_an_exercise_from_a_module_of_twists_is_refused():
    listing = listing_of(practised(functions=True)[0])
    with pytest.raises(CourseError, match="would ship grader.assignments.linkage.twists"):
        bundle_files([replace(listing, code={"x": "grader.assignments.linkage.twists:X"})])


@pytest.mark.slow
def test_without_functions_no_solution_is_shipped_and_the_pencil_problems_work(tmp_path):
    shipped = shipped_text(functions=False)
    exercises = [exercise for name in NAMES for exercise in built_in(name).code]
    assert [e.id for e in exercises if all(passage in shipped for passage in bodies(e))] == []

    problems = [problem.id for one in practised(functions=False) for problem in one.pencil]
    requests = [{"action": "draw", "problem": p, "number": n} for p in problems for n in range(5)]
    assert len(problems) > 25
    assert all(reply["question"] for reply in replies_from_bundle(tmp_path, False, requests))


@pytest.mark.slow
def test_the_bundle_and_numpy_are_enough_and_a_missing_library_is_no_wrong_answer(tmp_path):
    requests = [
        {"action": "check", "function": e.id, "drafts": {o.id: o.source for o in one.code}}
        for one in practised(functions=True)
        for e in one.code
    ]
    needy = "from scipy.spatial.distance import cdist\ndef distance_matrix(X): return cdist(X, X)"
    requests.append(requests[0] | {"drafts": {"distance_matrix": needy}})
    *right, unmarked = replies_from_bundle(tmp_path, True, requests)
    assert all(reply["mark"]["score"] == reply["mark"]["max_score"] for reply in right)
    assert unmarked["needs"] == ["scipy"]
    assert (unmarked["mark"]["score"], unmarked["mark"]["example"]) == (None, "")


def test_every_function_has_hints_and_a_stub_and_every_topic_a_prompt():
    for topic in topics_of(practised(functions=True)):
        assert topic["items"][-1]["rubric"]
        for item in topic["items"]:
            if item["kind"] == "function":
                assert len(item["hints"]) >= 2
                assert item["stub"].endswith('"""\n    raise NotImplementedError()\n')


def test_without_the_runtime_the_page_says_what_it_lacks(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("PATH", "")
    assert "npm, which is missing" in write_practice(tmp_path / "practice")
    assert "npm, which is missing" in (tmp_path / "practice/index.html").read_text("utf-8")
    assert not (tmp_path / "practice/runtime").exists()


def test_a_wheel_with_another_hash_is_not_kept(tmp_path, monkeypatch):
    def download(command, **options):
        Path(command[-1].removeprefix("--dest="), "numpy.whl").write_text("something else")

    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(subprocess, "run", download)
    with pytest.raises(cache.Unavailable, match="hash"):
        runtime.fetch_numpy()
    assert list(tmp_path.rglob("*.whl")) == []


def test_without_node_the_archives_are_served_as_they_are(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    (archive := tmp_path / "library.zip").write_text("source")
    assert compiler.compiled(tmp_path, [archive]) == [archive]
    compiler.add_bytecode(tmp_path, archive)
    assert archive.read_text() == "source"
