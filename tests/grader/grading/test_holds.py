"""A lost mark is final only if all is accounted for and the failure is the student's own."""

import json
import sys
from importlib.metadata import version

import numpy as np
import pytest

from grader.course.folder import Course
from grader.demo.synthetic import filled_in
from grader.grading.marking.marker import Marker
from grader.judge.marks import Status
from grader.sandbox.launch import why_not_confinable

CONFINED = not why_not_confinable()
PNG = "iVBORw0KGgo="
RIGHT = "np.linalg.norm(X[:, None] - X, axis=2)"
COUNTER = "from collections import Counter"
WRONG = "def distance_matrix(X):\n    return X"


def function(line="pass", above="", result=RIGHT):
    return f"{above}\ndef distance_matrix(X):\n    {line}\n    return {result}"


def code(source, **more):
    return {"cell_type": "code", "source": source, **more}


def text(source, **more):
    return {"cell_type": "markdown", "source": source, **more}


@pytest.fixture(scope="module")
def room(new_classroom):
    return new_classroom()


@pytest.fixture(scope="module")
def marker(room):
    return Marker(room.course, "linkage", confined=CONFINED)


@pytest.fixture
def marked(room, marker):
    """Mark a notebook that is blank but for the named cells, and those `added` below others."""
    student = f"s{len(list(room.root.glob('submitted/*')))}"

    def marked(added=None, files=None, **cells):
        notebook = filled_in(room.release, cells)
        for name, cell in (added or {}).items():
            place = [c.get("id") for c in notebook["cells"]].index(name)
            notebook["cells"].insert(place + 1, cell)
        room.hand_in_files(student, {"linkage.ipynb": notebook, **(files or {})})
        result, marked.work = marker.mark(student)
        return result.marks

    marked.right = room.answers(student)
    return marked


def held(marks):
    return {exercise: mark.message for exercise, mark in marks.items() if mark.score is None}


OURS = {
    "library": (function("nx.Graph()", "import networkx as nx"), "networkx"),
    "decorator": (function(above="from numba import njit\n@njit"), "numba"),
    "own-module": (function("helper(X)", "from my_helpers import *"), "my_helpers"),
    "own-script": (function("helper(X)", "%run my_helpers.py"), "my_helpers"),
    "sklearn-helper": (
        function(above="from sklearn.metrics import pairwise_distances as p", result="p(X)"),
        "pairwise_distances",
    ),
    "sklearn-base": (
        function("A()", "from sklearn.base import BaseEstimator\nclass A(BaseEstimator): pass"),
        "BaseEstimator",
    ),
    "older-numpy": (function("np.Inf"), "np.Inf"),
    "older-numpy-alias": (function("np.float(1)"), "'float'"),
    "older-numpy-method": (function("X.ptp()"), "ptp"),
    "older-numpy-import": (function("Inf", "from numpy import Inf"), "Inf"),
    "newer-numpy": (function("np.yet_to_come(X)"), "yet_to_come"),
    "newer-keyword": (function("np.sort(X, yet_to_come=True)"), "yet_to_come"),
    "older-pandas": (function("pd.Series([1]).iteritems()", "import pandas as pd"), "iteritems"),
    "chained-assignment": (
        function(
            "warnings.simplefilter('ignore'); t = pd.DataFrame(X); t[0][0] = 1",
            "import warnings, pandas as pd",
            "X",
        ),
        "changes nothing" if int(version("pandas").partition(".")[0]) >= 3 else "pandas",
    ),
    "pandas-view": (
        function("t = pd.DataFrame(X); c = t[0]; c[0] = 1", "import pandas as pd", "t"),
        "uses pandas",
    ),
    "failed-magic": (function("helper(X)", "%aimport helper"), "%aimport"),
    "extension": (function("helper(X)", "%load_ext my_helpers"), "my_helpers"),
    "unknown-in-stdlib": (function("os.path.YET_TO_COME", "import os"), "a mistake, or another"),
    "unknown-stdlib-keyword": (function("Counter.total(0, soon=1)", COUNTER), "soon"),
    "own-file": (function("scale", "scale = np.loadtxt('mine.txt')"), "mine.txt"),
    "swallowed": (function("try: np.Inf\n    except: return 0"), "np.Inf"),
    "suppressed": (
        function("with suppress(Exception): X.ptp(); return 1", "from contextlib import *", "0"),
        "ptp",
    ),
    "swallowed-import": (
        function("nx.Graph()", "try: import networkx as nx\nexcept ImportError: nx = None"),
        "networkx",
    ),
    "another-name": (function().replace("distance_matrix", "distanceMatrix"), "distanceMatrix"),
    "in-a-class": ("class Mine:\n    def distance_matrix(self, X):\n        return X", "Mine"),
    "unknown-magic": ("%%cython\n" + function(), "cannot be called"),
    "defined-again": (f"{function()}\n{WRONG}", "would score 2 of 2"),
}
if np.lib.NumpyVersion(np.__version__) >= "2.4.0":
    OURS["array-as-number"] = (function("float(np.where(np.ones(1))[0])"), "0-dimensional")
if sys.version_info < (3, 12):
    OURS |= {
        "f-string": (function('f"{", ".join("ab")}"'), "newer than"),
        "generic-helper": (function("same(X)", "def same[T](x: T): return x"), "newer than"),
        "type-statement": (function("Row", "type Row = list[float]"), "newer than"),
        "newer-and-magic": (function('f"{", ".join("ab")}"\n    !ls'), "newer than"),
        "in-a-module": (function("import m", "open('m.py', 'w').write('type R = int')"), "Syntax"),
        "sumprod": (function("math.sumprod([1], [1])", "import math"), "sumprod"),
        "batched": (function("batched(X, 2)", "from itertools import batched"), "batched"),
        "int-method": (function("len(X).is_integer()"), "is_integer"),
        "stdlib-keyword": (function("map(abs, X, strict=True)"), "keyword"),
    }
if CONFINED:
    OURS |= {
        "folder": (function("os.makedirs('out', exist_ok=True)", "import os"), "PermissionError"),
        "threads": (
            function("ThreadPoolExecutor().submit(int)", "from concurrent.futures import *"),
            "thread",
        ),
        "processes": (function("Pool(2)", "from multiprocessing import Pool"), "cannot have"),
    }
THEIRS = {
    "unused-library": (function(above="import seaborn as sns\nsns.set()", result="X"), "Not right"),
    "unused-newer-syntax": (function(above='print(f"{", ".join("ab")}")', result="X"), "Not right"),
    "unused-file": (function(above="X = np.loadtxt('mine.txt')", result="X"), "Not right"),
    "misspelt-module": (function("n.abs(X)", "import nunpy as n"), "nunpy"),
    "misspelt-submodule": (
        function("d.pdist(X)", "import scipy.spatial.distances as d"),
        "distances",
    ),
    "misspelt-import": (function("sqr(1)", "from math import sqr"), "sqr"),
    "misspelt-attribute": (function("np.linalg.nrom(X)"), "nrom"),
    "misspelt-keyword": (function("np.sum(X, axes=1)"), "axes"),
    "misspelt-in-stdlib": (function("math.sqrot(1)", "import math"), "sqrot"),
    "scipys-name": (function("np.distance(X)"), "distance"),
    "beside-magics": (
        function("undefined", "%load_ext autoreload\n%autoreload 2\n%time 1 / 0", "X"),
        "undefined",
    ),
    "invented-method": (function("[].push(1)"), "push"),
    "list-method": (function("X.append(1)"), "append"),
    "wrong-module": (function("np.norm(X)"), "norm"),
    "builtin-keyword": (function("max(X, axis=1)"), "axis"),
    "own-keyword": (function("f(y=1)", "def f(x): pass"), "'y'"),
    "own-class": (function("A().size", "class A: pass"), "size"),
    "array-as-number": (function("float(np.ones(3))"), "TypeError"),
    "syntax": (function("if X = 1: pass"), "line 3 of its cell: if X = 1: pass"),
    "syntax-below-newer": (function('f"{", ".join("ab")}"\n    x = (1 2)'), "line 4 of its cell"),
    "syntax-in-helper": (
        function("f()", "x = 1\ndef f()\n    pass"),
        "line 2 of its cell: def f()",
    ),
    "garbled-def": ("Def distance_matrix(X):\n    return X", "line 1 of its cell"),
    "wrong-twice": (f"{WRONG} + 1\n{WRONG}", "Not right"),
}
BANNED = {
    "called": function("DBSCAN()", "from sklearn.cluster import DBSCAN"),
    "made-above": function("model.fit(X)", "import hdbscan\nmodel = hdbscan.HDBSCAN()"),
    "star": function("KMeans()", "from sklearn.cluster import *"),
    "score": function("silhouette_score(X)", "from sklearn.metrics import silhouette_score"),
    "swallowed": function("try: h.ward(X)\n    except: return 0", "import scipy.cluster as h"),
}
WORKS = {
    "pandas": function(above="import pandas as pd", result=f"pd.DataFrame({RIGHT})"),
    "pandas-at-work": function(
        "f = pd.DataFrame(X); print(f.groupby(0).mean(), f.describe(), f.merge(f)); display(f)",
        "import pandas as pd",
    ),
    "tqdm": function("list(tqdm(X)); list(trange(2))", "from tqdm import tqdm, trange"),
    "tqdm-auto": function("list(tqdm(X)); tqdm.write('')", "from tqdm.auto import tqdm"),
    "tqdm-notebook": function("list(trange(2))", "from tqdm.notebook import tqdm, trange"),
    "union-find": function("DisjointSet([1])", "from scipy.cluster.hierarchy import DisjointSet"),
    "warning-as-error": function(
        "warnings.simplefilter('error')\n    try: warnings.warn('hm'); return 0\n"
        "    except UserWarning: warnings.simplefilter('ignore')",
        "import warnings",
    ),
    "pylab": function(above="%pylab inline", result="norm(array(X)[:, None] - X, axis=2)"),
    "later-annotation": function("Node()", "class Node:\n    def f(self, other: Node): pass"),
    "fallback": function("try: import numba\n    except ImportError: pass"),
}


@pytest.mark.parametrize(("source", "cause"), OURS.values(), ids=OURS)
def test_code_that_may_be_right_waits_with_the_cause(marked, source, cause):
    waiting = held(marked(distance_matrix_answer=source))
    assert "first_merge" not in waiting
    assert cause in waiting["distance_matrix"]


@pytest.mark.parametrize(("source", "said"), THEIRS.values(), ids=THEIRS)
def test_a_students_own_mistake_is_final(marked, source, said):
    marks = marked(distance_matrix_answer=source)
    assert (held(marks), marks["distance_matrix"].score) == ({}, 0)
    assert said in marks["distance_matrix"].text


def test_a_definition_that_does_not_run_is_still_an_answer(marked):
    marks = marked(distance_matrix_answer=function("if X = 1: pass"))
    assert marks["distance_matrix"].status == Status.ANSWERED
    assert marks["update_row"].status == Status.NOT_ANSWERED


@pytest.mark.parametrize("source", BANNED.values(), ids=BANNED)
def test_a_ban_is_explained_in_the_exercises_own_message(marked, source):
    mark = marked(distance_matrix_answer=source)["distance_matrix"]
    assert mark.score == 0
    assert "is not allowed" in mark.message


@pytest.mark.parametrize("source", WORKS.values(), ids=WORKS)
@pytest.mark.slow
def test_right_code_gets_full_marks(marked, source):
    mark = marked(distance_matrix_answer=source)["distance_matrix"]
    assert mark.score == 2, mark.text


@pytest.mark.slow
def test_a_library_that_the_course_adds_works_but_not_its_clustering(classroom):
    imports = "from sklearn.metrics import *\nfrom sklearn.neighbors import NearestNeighbors"
    search = "NearestNeighbors(n_neighbors=1).fit(X).kneighbors(X)"
    source = function(search, imports, "pairwise_distances(X, metric='minkowski')")
    classroom.hand_in("s1", distance_matrix_answer=source)
    classroom.hand_in("s2", distance_matrix_answer=BANNED["score"])
    assert "sklearn" in classroom.grade()["s1"].note

    settings = json.loads((classroom.root / "course.json").read_text())
    settings |= {"libraries": ["sklearn"], "limits": {}}
    (classroom.root / "course.json").write_text(json.dumps(settings))
    classroom.course = Course.around(classroom.root)
    class_ = classroom.grade()
    assert (class_["s1"].score, class_["s2"].score) == (35, 33), class_["s1"].note
    assert "is not allowed" in class_["s2"].result.marks["distance_matrix"].message


UNREAD = {
    "pdf": ({"files": {"scan.pdf": b"%PDF-1.4"}}, "scan.pdf"),
    "photo": ({"files": {"IMG_1.HEIC": b"\xff\xd8"}}, "IMG_1.HEIC"),
    "notes": ({"files": {"answers": b"1. AB"}}, "answers"),
    "notebook": ({"files": {"Untitled.ipynb": {"cells": [text("1. AB")]}}}, "Untitled.ipynb"),
    "attached": (text("", attachments={"a": {"image/png": PNG}}), "a picture"),
    "pasted": (text(f"![](data:image/png;base64,{PNG})"), "a picture"),
    "shown": (code("Image(path)", outputs=[{"data": {"image/png": PNG}}]), "a picture"),
    "linked": (text("![page](my page.jpg)"), "my page.jpg"),
    "html": (text('<img src="page.jpg">'), "page.jpg"),
    "unquoted": (text("<img src=page.jpg width='9'>"), "page.jpg (linked"),
    "shared": (text("See https://drive.google.com/file/d/1"), "drive.google.com"),
}


@pytest.mark.parametrize(("extra", "named"), UNREAD.values(), ids=UNREAD)
def test_what_is_unread_holds_every_lost_mark_and_no_full_one(marked, extra, named):
    extra = extra if "files" in extra else {"added": {"opening": extra}}
    marks = marked(distance_matrix_answer=function(), **extra)
    assert marks.pop("distance_matrix").score == 2
    assert all(mark.score is None and named in mark.message for mark in marks.values())
    assert marked.work.pictures == (f"data:image/png;base64,{PNG}",) * (named == "a picture")


def test_what_adds_nothing_leaves_zeros_final(marked, room):
    files = dict.fromkeys([".DS_Store", "Thumbs.db", "a/desktop.ini"], b"\0\xff")
    files |= {
        "submission_secret.txt": b"abc",
        "empty.txt": b"",
        "blank.ipynb": room.release.notebook,
    }
    litter = [".vscode_settings.json", ".idea/a.xml", "hw_requirements.txt", "environment.yml"]
    files |= dict.fromkeys([*litter, "hw_.gitignore"], b"numpy")
    files |= {"Untitled.ipynb": {"cells": [code("")]}}
    files |= {"export.py": f"#!/usr/bin/env python\n# In[1]:\n{WRONG}".encode()}
    plot = code("plt.plot([1])", outputs=[{"data": {"image/png": PNG}}])
    added = {"agglomerate": plot, "update_row": code("# print(D)"), "two_roads": code("x = 1")}
    marks = marked(added, files, distance_matrix_answer=WRONG)
    assert {mark.score for mark in marks.values()} == {0}


ESSAY = (
    "1. Single linkage joins A and B at 2.5, because the nearest points of the two roads are only\n"
    "   2.5 m apart.\n\n**Part 2**\n\nComplete linkage looks at the far ends, 40 m away."
)


def test_ordinary_text_and_the_students_own_error_leave_zeros_final(marked):
    error = {"ename": "AttributeError", "evalue": "module 'numpy' has no attribute 'invented'"}
    badges = (
        '<img src="https://colab.research.google.com/assets/colab-badge.svg" alt="Open In Colab"/>'
        "![Python 3](https://img.shields.io/badge/python-3.12-blue)"
    )
    added = {
        "opening": text(f"{badges}\nCourse: CS 101"),
        "distance_matrix": code("distance_matrix(1)", outputs=[error]),
        "agglomerate": text("I tried this on 3 points, and could not finish it."),
        "two_roads": text("Thanks for reading!"),
    }
    marks = marked(
        added,
        student_id=marked.right["student_id"],
        two_roads=ESSAY,
        distance_matrix_answer=function("np.invented"),
        first_merge_answer="first_pair=None\nfirst_height = None # no time",
    )
    assert held(marks) == {"two_roads": ""}


def test_a_blank_written_answer_beside_a_file_holds_the_work(classroom):
    notebook = classroom.notebook("s1", two_roads="YOUR ANSWER HERE")
    classroom.hand_in_files("s1", {"linkage.ipynb": notebook, "essay.docx": b"PK\xff"})
    classroom.grade()
    row = classroom.exported()["s1"]
    assert (row["status"], row["score"], row["two_roads"]) == ("needs_attention", "", "")
    assert "essay.docx" in row["note"]


@pytest.mark.parametrize("below", ["two_roads", "two_roads_task", "new_linkage", "opening"])
@pytest.mark.parametrize(
    "source", ["# 1. single", "'single'", "print('single')", "a = '''single'''", "1. single, as"]
)
def test_a_written_answer_in_a_code_cell_goes_to_the_marker(marked, below, source):
    assert held(marked({below: code(source)})) == {"two_roads": ""}
    assert marked.work.text == (source,)


@pytest.mark.parametrize("cell", [text("AB at 3"), code("# AB at 3"), code("print('AB', 3)")])
def test_words_under_an_empty_blank_hold_that_problem(marked, cell):
    waiting = held(marked({"first_merge_answer": cell}))
    assert set(waiting) - {"two_roads"} == {"first_merge"}
    assert "AB" in waiting["first_merge"]


@pytest.mark.parametrize(
    ("essay", "below"),
    [
        ("YOUR ANSWER HERE", "1) AB, 3\n2) 8, 12, 10"),
        (f"{ESSAY}\n\nQ3: 7 and 8", ""),
        (ESSAY, "In the third problem, I found that the smallest distance is 7."),
    ],
    ids=["alone", "in-the-written-answer", "in-a-sentence"],
)
def test_pencil_answers_in_text_hold_the_problems_with_empty_blanks(marked, essay, below):
    filled = "first_pair = 'AB'\nfirst_height = 999"
    waiting = held(marked({"two_roads": text(below)}, two_roads=essay, first_merge_answer=filled))
    assert "this text may answer it" in waiting["block"]
    assert "first_merge" not in waiting


def test_a_comment_beside_an_empty_blank_is_quoted(marked):
    waiting = held(
        marked(first_merge_answer="first_pair = None\nfirst_height = None  # 3, I think")
    )
    assert waiting == {
        "first_merge": "first_height is empty, but its comment may be the answer: '3, I think'."
    }


def test_a_pencil_answer_that_a_lower_cell_changed_is_held(marked):
    right = marked.right["first_merge_answer"]
    marks = marked({"agglomerate": code("first_height = 999")}, first_merge_answer=right)
    assert "until a lower line changed it" in held(marks)["first_merge"]


@pytest.mark.parametrize(
    "source",
    [
        "import sympy\nfirst_height = float(sympy.sqrt(9))",
        "try:\n    import sympy\n    h = sympy.sqrt(9)\nexcept ImportError:\n    h = 0\n"
        "first_height = h",
    ],
)
def test_our_failure_behind_a_pencil_answer_is_named(marked, source):
    assert "sympy" in held(marked(first_merge_answer=source))["first_merge"]


def test_another_assignments_notebook_is_named(classroom):
    notebook = json.dumps(classroom.notebook("s1")).replace(classroom.release.id, "ward-0123456789")
    classroom.hand_in_files("s1", {"linkage.ipynb": notebook.encode()})
    assert "only the ward assignment's notebook (linkage.ipynb)" in classroom.grade()["s1"].note


def caller(body):
    return f"def agglomerate(D, method):\n    {body}"


HELPER = "def total(D, rows):\n    return sum(D[i, j] for i in rows for j in rows)\n"
BLAME = {
    "loop": (HELPER + caller("while method == 'single':\n        total(D, [0] * 50)"), "while"),
    "arguments": (HELPER + caller("return total(D, [99])"), "return total(D, [99])"),
    "exercise": (caller("return cluster_distance(D, [99], [0], method)"), "return cluster_dis"),
    "recursion": (HELPER + caller("total(D, [0]); agglomerate(D, method)"), "agglomerate(D"),
}


@pytest.mark.parametrize(("source", "line"), BLAME.values(), ids=BLAME)
@pytest.mark.slow
def test_a_right_helper_is_not_blamed_for_its_caller(marked, source, line):
    right = marked.right["cluster_distance_answer"]
    said = marked(agglomerate_answer=source, cluster_distance_answer=right)["agglomerate"].text
    assert f"at the line: {line}" in said
    assert "stopped in your" not in said


@pytest.mark.parametrize(
    "body",
    ["return undefined", pytest.param("while method == 'single': pass", marks=pytest.mark.slow)],
)
def test_a_wrong_helper_is_named(marked, body):
    source = f"def helper(method):\n    {body}\n" + caller("return helper(method) + 1")
    assert "stopped in your helper" in marked(agglomerate_answer=source)["agglomerate"].text


def test_the_judge_can_try_edits_of_the_code(marked):
    source = "def distance_matrix(X):\n    " + RIGHT
    assert marked(distance_matrix_answer=source)["distance_matrix"].mistake == "return-missing"
