import inspect
import shutil
from random import Random

import nbformat
import pytest

from grader.assignments import NAMES, built_in
from grader.assignments.linkage import ASSIGNMENT
from grader.pages import book
from grader.pages.similarity import matches
from grader.pages.similarity.fingerprints import book_fingerprints, fingerprints_in, solutions_in
from lecture_lib.density.dbscan import grow, textbook_dbscan
from tests.grader.pages.similarity.classes import (
    LINKAGE,
    edited,
    flagged,
    of_one_mind,
    padded,
    renamed,
    written_apart,
)

MODEL = {exercise.id: exercise.source for exercise in ASSIGNMENT.functions}
DISTINCTIVE = LINKAGE["agglomerate"][3]


@pytest.fixture
def honest():
    return written_apart(LINKAGE, "agglomerate", Random(0))


def test_honest_students_are_not_listed(honest):
    assert flagged(honest, ASSIGNMENT) == []
    assert flagged(of_one_mind(30, Random(0)), ASSIGNMENT) == []


@pytest.mark.parametrize("size", [2, 60])
def test_short_functions_count_for_nothing_even_if_they_are_the_models(size):
    short = {name: source for name, source in MODEL.items() if name != "agglomerate"}
    assert flagged({f"s{n}": short for n in range(size)}, ASSIGNMENT) == []


@pytest.mark.parametrize("disguise", [renamed, padded, edited])
def test_disguised_copies_are_found(honest, disguise):
    for copier, source in [("c", DISTINCTIVE), ("m", MODEL["agglomerate"])]:
        honest[copier] = honest["s0"] | {"agglomerate": disguise(source, Random(0))}
    assert set(flagged(honest, ASSIGNMENT)) == {("c", "s3"), ("m", None)}


@pytest.mark.parametrize("name", NAMES)
def test_a_copy_of_any_assignments_model_solutions_is_found(name):
    assignment = built_in(name).with_seed(1)
    work = {exercise.id: renamed(exercise.source) for exercise in assignment.functions}
    assert flagged({"a": work, "b": work}, assignment) == [("a", None), ("b", None)]


def test_a_crowd_of_copiers_is_one_group(honest):
    crowd = {f"c{n}": honest[f"s{n % 9}"] | {"agglomerate": DISTINCTIVE} for n in range(40)}
    pairs = flagged(honest | crowd, ASSIGNMENT)
    assert len(pairs) == 40
    assert {student for pair in pairs for student in pair} == {"s3", *crowd}


@pytest.mark.slow
def test_a_large_class_is_searched_without_trying_every_pair(monkeypatch):
    class_, tried, alike = of_one_mind(200, Random(0)), [], matches._likenesses
    class_["c"] = class_["s0"] | {"agglomerate": renamed(class_["s199"]["agglomerate"])}
    monkeypatch.setattr(matches, "_likenesses", lambda *args: tried.append(1) or alike(*args))
    assert flagged(class_, ASSIGNMENT) == [("c", "s199")]
    assert len(tried) < 25 * len(class_)


def test_what_the_course_teaches_from_is_left_out(monkeypatch):
    source = inspect.getsource(textbook_dbscan).replace("textbook_dbscan", "agglomerate")
    class_ = dict.fromkeys("ab", {"main": source, "helper": inspect.getsource(grow)})
    assert flagged(class_, ASSIGNMENT) == []
    monkeypatch.setattr("tests.grader.pages.similarity.classes.book_fingerprints", frozenset)
    assert flagged(class_, ASSIGNMENT) == [("a", "b")]


def test_the_book_is_found_where_a_wheel_keeps_it(tmp_path, monkeypatch):
    (tmp_path / "notebooks").mkdir()
    shutil.copy(book.CHECKOUT / "notebooks/09-dbscan.ipynb", tmp_path / "notebooks")
    everything = book_fingerprints()
    monkeypatch.setattr(book, "PACKED", tmp_path)
    cells = nbformat.read(tmp_path / "notebooks/09-dbscan.ipynb", 4).cells
    listings = [cell.source for cell in cells if "listing" in cell.metadata.get("tags", [])]
    assert set() < fingerprints_in(listings) < book_fingerprints.__wrapped__() < everything


def test_helpers_count_once_wherever_they_are_and_faulty_cells_are_read():
    cells = [
        "def f(x):\n    return 0",
        "%time 1\ndef f(x):\n    return helper(x) + g(x)\ndef broken(:\n    pass",
        "def g(x):\n    return helper(x)\n\ndef unused():\n    return 2",
        "helper = lambda x: x",
    ]
    found = solutions_in(cells, ["f", "g", "h"])
    assert {name: "\n".join(code.lines) for name, code in found.items()} == {
        "f": "def f(x):\n    return helper(x) + g(x)\n\nhelper = lambda x: x",
        "g": "def g(x):\n    return helper(x)",
    }


@pytest.mark.slow
def test_the_books_fingerprints_are_the_same_from_a_courses_cache(classroom):
    for _ in ("written", "read"):
        assert book_fingerprints.__wrapped__(classroom.course) == book_fingerprints()
