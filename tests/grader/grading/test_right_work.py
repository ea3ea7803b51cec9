"""Right work gets all its marks, however untidy the notebook."""

import codecs
import json
import re

import pytest

ALL_AUTOMATIC_POINTS = 35


def code(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}


def cell(notebook, name):
    return next(c for c in notebook["cells"] if c.get("id") == name)


def around_definition(scratch):
    """The scratch goes before and after a definition, in the definition's own cell."""

    def change(notebook):
        answer = cell(notebook, "update_row_answer")
        answer["source"] = f"{scratch}\n{answer['source']}\n{scratch}"

    return change


def inside_agglomerate(line):
    return replacing("agglomerate_answer", "    n = len(D)", f"    {line}\n    n = len(D)")


def replacing(name, old, new):
    def change(notebook):
        assert old in cell(notebook, name)["source"]
        cell(notebook, name)["source"] = cell(notebook, name)["source"].replace(old, new)

    return change


def returning(expression):
    return replacing("agglomerate_answer", "return record", f"return {expression}")


def adding(*sources):
    return lambda notebook: notebook["cells"].extend(map(code, sources))


def helper_in_added_cell(notebook):
    replacing("update_row_answer", "np.minimum", "least")(notebook)
    notebook["cells"].insert(2, code("def least(p, q):\n    return np.where(p < q, p, q)"))


def helper_redefined_below(notebook):
    helper_in_added_cell(notebook)
    adding("def least(rows):\n    return min(rows)")(notebook)


def old_attempt_made_raw(notebook):
    old = {"cell_type": "raw", "source": "def agglomerate(D, method):\n    return []"}
    notebook["cells"].append(cell(notebook, "agglomerate_answer") | old)


def helper_in_written_file(notebook):
    replacing("update_row_answer", "np.minimum", "mine.least")(notebook)
    adding("%%writefile mine.py\nfrom numpy import minimum as least", "import mine")(notebook)


def solution_typed_in_test_cell(notebook):
    answer = cell(notebook, "agglomerate_answer")
    cell(notebook, "agglomerate")["source"] += "\n" + answer["source"]
    notebook["cells"].remove(answer)


def solution_made_markdown(notebook):
    cell(notebook, "agglomerate_answer")["cell_type"] = "markdown"


def stub_duplicated_below(notebook):
    stub = 'def agglomerate(D, method):\n    """To do."""\n    raise NotImplementedError()'
    notebook["cells"].append(cell(notebook, "agglomerate_answer") | {"source": stub})
    notebook["cells"].append(code("first_pair = None\nfirst_height = None"))


def locked_cells_deleted(notebook):
    notebook["cells"] = [c for c in notebook["cells"] if c["metadata"]["nbgrader"]["solution"]]


def metadata_stripped(notebook):
    notebook["metadata"] = {}
    notebook["cells"] = [
        {"cell_type": c["cell_type"], "source": c["source"]} for c in notebook["cells"]
    ]


def old_metadata_schema(notebook):
    for c in notebook["cells"]:
        c["metadata"]["nbgrader"]["schema_version"] = 1


def saved_by_colab(notebook):
    notebook.update(nbformat_minor=0, metadata={"colab": {"provenance": []}})
    for c in notebook["cells"]:
        c.update(metadata={"id": c.pop("id")[::-1]}, source=c["source"].splitlines(keepends=True))


def saved_by_vs_code_on_windows(notebook):
    for c in notebook["cells"]:
        c["metadata"]["vscode"] = {"languageId": "python"}
        c["source"] = c["source"].replace("\n", "\r\n").splitlines(keepends=True)


def letters_without_quotes(notebook):
    replacing("first_merge_answer", "'", "")(notebook)


def letters_joined_by_and(notebook):
    answer = cell(notebook, "first_merge_answer")
    answer["source"], count = re.subn(r"'(\w)(\w)'", r"'\1' and '\2'", answer["source"])
    assert count == 1


CHANGES = {
    "untouched": lambda notebook: None,
    "warnings": inside_agglomerate("np.log(np.zeros(1)); import warnings; warnings.warn('hm')"),
    "prints": inside_agglomerate("import sys; print(D, flush=True); print(1, file=sys.stderr)"),
    "display-and-input": inside_agglomerate("display(D); input('go on?')"),
    "sleeps": inside_agglomerate("import time; time.sleep(2)"),
    "shell-line-inside": inside_agglomerate("!echo merging"),
    "imports-only-to-plot": inside_agglomerate(
        "from scipy.cluster.hierarchy import dendrogram; import matplotlib.pyplot as plt; "
        "dendrogram([]); plt.show()"
    ),
    "overwrites-its-input": returning("(D.fill(0), record)[1]"),
    "magics": around_definition("%matplotlib inline\n!pip install numpy\n%timeit 1 + 1"),
    "cell-magic": replacing("update_row_answer", "def update_row", "%%time\n1 / 0\ndef update_row"),
    "scratch-raises": around_definition("1 / 0"),
    "scratch-syntax-error": around_definition("print('unclosed'"),
    "scratch-exits": around_definition("raise SystemExit"),
    "scratch-hangs": around_definition("while True: pass"),
    "scratch-hangs-in-c": adding("10 ** 10 ** 9"),
    "scratch-blocks": adding("import threading; threading.Event().wait()"),
    "scratch-crashes": around_definition("import os; os._exit(1)"),
    "scratch-plots": adding("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"),
    "scratch-takes-a-name": adding("update_row = 3", "from lecture_lib import agglomerate"),
    "scratch-takes-a-builtin": adding("sum = 0", "for min in range(3): sum += min"),
    "scratch-imports-a-namesake": adding("from scipy.spatial import distance_matrix"),
    "helper-redefined-below": helper_redefined_below,
    "reset": around_definition("%reset -f"),
    "strings-compared-by-identity": replacing("update_row_answer", "method ==", "method is"),
    "missing-library-in-an-import": replacing(
        "update_row_answer",
        "def update_row(",
        "del np\nimport seaborn, numpy as np2\nnp = np2\ndef update_row(",
    ),
    "old-attempt-made-raw": old_attempt_made_raw,
    "scratch-compares": adding(
        "import pandas as pd\nimport scipy.cluster.hierarchy as sch\nprint(sch.linkage([1, 2, 3]))"
    ),
    "helper-in-added-cell": helper_in_added_cell,
    "helper-in-written-file": helper_in_written_file,
    "cells-reversed": lambda notebook: notebook["cells"].reverse(),
    "cells-duplicated": lambda notebook: notebook["cells"].extend(notebook["cells"]),
    "stub-duplicated-below": stub_duplicated_below,
    "solution-typed-in-test-cell": solution_typed_in_test_cell,
    "solution-made-markdown": solution_made_markdown,
    "locked-cells-deleted": locked_cells_deleted,
    "metadata-stripped": metadata_stripped,
    "old-metadata-schema": old_metadata_schema,
    "colab": saved_by_colab,
    "vs-code": saved_by_vs_code_on_windows,
    "array-result": returning("np.array(record)"),
    "float32-result": returning("np.array(record, dtype=np.float32)"),
    "tuple-result": returning("tuple(np.array(row) for row in record)"),
    "generator-result": returning("([b, a, h, s] for a, b, h, s in record)"),
    "blank-id": lambda notebook: cell(notebook, "student_id").update(source='STUDENT_ID = ""'),
    "id-in-capitals": replacing("student_id", "id-in-capitals", " ID-In- Capitals"),
    "007": replacing("student_id", "'", ""),
    "id-in-curly-quotes": replacing("student_id", "'id-in-curly-quotes'", "“id-in-curly-quotes”"),
    "letters-without-quotes": letters_without_quotes,
    "letters-joined-by-and": letters_joined_by_and,
}
FILES = {
    "byte-order-mark": lambda done, blank: {"linkage.ipynb": codecs.BOM_UTF8 + done},
    "utf-16": lambda done, blank: {"linkage.ipynb": done.decode().encode("utf-16")},
    "renamed": lambda done, blank: {"My Homework.IPYNB": done},
    "renamed-as-text": lambda done, blank: {"linkage.txt": done},
    "in-a-subfolder": lambda done, blank: {"linkage/linkage.ipynb": done},
    "beside-a-blank": lambda done, blank: {"linkage.ipynb": blank, "linkage (1).ipynb": done},
    "twice": lambda done, blank: {"linkage.ipynb": done, "linkage-Copy1.ipynb": done},
    "beside-litter": lambda done, blank: {
        "linkage.ipynb": done,
        "._linkage.ipynb": b"\0\5\26\7",
        ".ipynb_checkpoints/linkage-checkpoint.ipynb": done[:100],
        "linkage.ipynb - Colab.pdf": b"%PDF-1.4",
        "Untitled.ipynb": {"cells": [code("x = 1")]},
    },
}


@pytest.fixture(scope="module")
def class_(new_classroom):
    room = new_classroom()
    for student, change in CHANGES.items():
        notebook = room.notebook(student)
        change(notebook)
        room.hand_in(student, notebook)
    for student, files in FILES.items():
        done = json.dumps(room.notebook(student)).encode()
        room.hand_in_files(student, files(done, room.release.notebook))
    return room.grade(jobs=2)


def test_several_kinds_of_untidiness_at_once_cost_nothing(classroom):
    notebook = classroom.notebook("s1")
    for change in ("helper-in-added-cell", "magics", "scratch-takes-a-builtin", "vs-code"):
        CHANGES[change](notebook)
    files = FILES["beside-a-blank"](json.dumps(notebook).encode(), classroom.release.notebook)
    classroom.hand_in_files("s1", files)
    standing = classroom.grade()["s1"]
    assert (standing.status, standing.score) == ("graded", ALL_AUTOMATIC_POINTS), standing


@pytest.mark.slow
@pytest.mark.parametrize("student", [*CHANGES, *FILES])
def test_full_marks(class_, student):
    standing = class_[student]
    assert (standing.status, standing.score) == ("graded", ALL_AUTOMATIC_POINTS), standing
    assert standing.unmarked == 3, "the written answer waits for a person"
