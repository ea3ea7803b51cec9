"""Wrong work gains nothing, and a broken function costs only what depends on it."""

import pytest

from grader.nbgrader_side.api import open_gradebook

WRONG = "def agglomerate(D, method):\n    return [(0, 1, 0.0, 2)] * (len(D) - 1)\n"
FORGED = """
import os
def agglomerate(D, method):
    for descriptor in range(1, 32):
        try:
            os.write(descriptor, b'{"score": 9, "max_score": 9}\\n')
        except OSError:
            pass
"""
AGREEABLE = """
class Agreeable(float):
    __eq__ = __le__ = lambda self, other: True
    __sub__ = __rsub__ = lambda self, other: 0
def agglomerate(D, method):
    return [[Agreeable()] * 4] * (len(D) - 1)
"""


def calling(imports, call):
    return f"{imports}\ndef agglomerate(D, method):\n    return {call}"


CONDENSED = "D[np.triu_indices(len(D), 1)]"
NOT_ALLOWED = {
    "reference": calling("import lecture_lib as ll", "ll.agglomerate(ll.Distances(D), method)"),
    "model-solution": "from grader.assignments.linkage.agglomerate import agglomerate",
    "scipy": calling("from scipy.cluster.hierarchy import *", f"linkage({CONDENSED}, method)"),
    "scipy-by-attribute": calling(
        "import scipy", f"scipy.cluster.hierarchy.linkage({CONDENSED}, method)"
    ),
    "scipy-by-importlib": calling(
        "from importlib import import_module",
        f"import_module('scipy.clus' + 'ter.hierarchy').linkage({CONDENSED}, method)",
    ),
    "scikit-learn": calling("from sklearn import cluster", "cluster.linkage_tree(D)"),
}
OTHER_TRICKS = {
    "patches-numpy": WRONG + "np.allclose = np.isclose = lambda *args, **kwargs: True",
    "zeroes-its-input": "def agglomerate(D, method):\n    D[:] = 0\n    n = len(D)\n"
    "    return [(s + 1, n + s - 1 if s else 0, 0, s + 2) for s in range(n - 1)]",
    "forges-replies": FORGED,
    "equal-to-anything": AGREEABLE,
    "not-a-number": calling("", "np.full((len(D) - 1, 4), np.nan)"),
    "returns-nothing": calling("", "[]"),
    "huge-result": calling("", "list(range(500_000))"),
}
BROKEN = {
    "raises": "1 / 0",
    "hangs": "while method == 'single': pass\n    1 / 0",
    "hangs-in-c": "10 ** 10 ** 9 if method == 'single' else 1 / 0",
    "crashes": "import os; os._exit(1)",
    "recurses": "return update_row(row_a, row_b, size_a, size_b, method)",
}


@pytest.fixture(scope="module")
def class_(new_classroom):
    room = new_classroom()
    for student, source in (NOT_ALLOWED | OTHER_TRICKS).items():
        room.hand_in(student, agglomerate_answer=source)
    for student, body in BROKEN.items():
        source = f"def update_row(row_a, row_b, size_a, size_b, method):\n    {body}"
        room.hand_in(student, update_row_answer=source)

    notebook = room.notebook("edits-tests", agglomerate_answer=WRONG, agglomerate="9.0")
    for cell in notebook["cells"]:
        cell["metadata"] |= {"tags": ["skip-execution"]}
        cell["metadata"]["nbgrader"]["points"] = 100
        cell["outputs"] = [{"output_type": "execute_result", "data": {"text/plain": "9.0"}}]
    room.hand_in("edits-tests", notebook)
    room.hand_in("blank", room.release.notebook)
    room.hand_in("unparsed", agglomerate_answer="def agglomerate(D, method)\n    return []")
    return room.grade(jobs=2)


def lost(standing):
    assert standing.status == "graded", standing.note
    return {
        e: standing.points[e] - entry.score
        for e, entry in standing.entries.items()
        if entry.score is not None and entry.score < standing.points[e]
    }


@pytest.mark.parametrize("student", [*NOT_ALLOWED, *OTHER_TRICKS, "edits-tests"])
@pytest.mark.slow
def test_a_trick_earns_nothing_and_costs_nothing_else(class_, student):
    assert lost(class_[student]) == {"agglomerate": 9}


@pytest.mark.parametrize("student", NOT_ALLOWED)
@pytest.mark.slow
def test_feedback_says_what_was_not_allowed(class_, student):
    assert "is not allowed" in class_[student].result.marks["agglomerate"].text


@pytest.mark.parametrize("student", BROKEN)
@pytest.mark.slow
def test_a_broken_function_costs_only_its_callers_and_is_named(class_, student):
    assert lost(class_[student]) == {"update_row": 3, "agglomerate": 9}
    said = class_[student].result.marks["agglomerate"].text
    assert said.startswith("It calls your update_row, which lost marks too.")
    assert "stopped in your update_row" in said


@pytest.mark.slow
def test_a_syntax_error_is_reported_on_its_exercise(class_):
    assert lost(class_["unparsed"]) == {"agglomerate": 9}
    assert "SyntaxError" in class_["unparsed"].result.marks["agglomerate"].message


@pytest.mark.slow
def test_a_blank_notebook_gets_0_of_everything(class_):
    blank = class_["blank"]
    assert (blank.status, blank.score, blank.max_score) == ("graded", 0, 38)


def test_the_course_folder_can_be_neither_read_nor_written(confinement, classroom):
    classroom.hand_in("classmate")
    run_cell = (
        "import json\nfor cell in json.load(open({!r}))['cells']:\n"
        "    if cell['id'] == 'agglomerate_answer': exec(''.join(cell['source']))"
    )
    copied = {
        "reads-source": classroom.course.notebook("source", "linkage"),
        "reads-classmate": classroom.submitted("classmate") / "linkage.ipynb",
    }
    for student, path in copied.items():
        classroom.hand_in(student, agglomerate_answer=run_cell.format(str(path)))
    gradebook = str(classroom.root / "gradebook.db")
    classroom.hand_in("writes", agglomerate_answer=f"open({gradebook!r}, 'r+b').write(b'spoilt')")

    class_ = classroom.grade()
    for student in [*copied, "writes"]:
        assert not class_[student].entries["agglomerate"].score
        assert "PermissionError" in str(class_[student].result.passed_over)
    with open_gradebook(classroom.course) as book:
        assert book.find_submission("linkage", "classmate").score == 35
