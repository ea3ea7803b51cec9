"""A synthetic class of 100 that hands in `linkage` in the untidy ways that real classes do.

Each kind of submission states its own outcome: the points that it must lose, or words that the
note must hold if it has to wait for a person.
"""

import json
from base64 import b64encode
from dataclasses import dataclass, field

from tests.grader.lms.systems import FIRST, Person

PDF = b"%PDF-1.4\n% a synthetic scan\n"
PICTURE = b"GIF89a\x01\x00\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x00;"
PENCIL = ("first_merge", "matrix_update", "block", "from_coordinates", "from_similarities")
EVERYTHING = (*PENCIL, "whole_run", "distance_matrix", "cluster_distance", "update_row")
EVERYTHING += ("agglomerate", "new_linkage", "two_roads")


@dataclass(frozen=True)
class Kind:
    """A right notebook, but for exercises left `blank`, changed `cells` and `added` ones."""

    name: str
    count: int
    lost: float = 0
    held: str = ""
    blank: tuple = ()
    cells: dict = field(default_factory=dict)
    added: tuple = ()
    filename: str = "linkage.ipynb"
    beside: dict = field(default_factory=dict)
    is_cut_short: bool = False

    def content(self, notebook):
        notebook["cells"] += self.added
        notebook["metadata"] = {"colab": {}}  # as from Colab, with no version of Python
        text = json.dumps(notebook)
        return text[: len(text) // 2] if self.is_cut_short else text


def distances(body, above=""):
    """An answer to `distance_matrix`, which no other answer calls."""
    return {"distance_matrix_answer": f"{above}\n\ndef distance_matrix(X):\n    {body}".strip()}


def code(source):
    return {"cell_type": "code", "metadata": {}, "source": source}


ROW = "np.linalg.norm(X - point, axis=1)"
RIGHT = f"return [{ROW} for point in X]"
PASTED = {
    "cell_type": "markdown",
    "metadata": {},
    "source": "![image.gif](attachment:image.gif)",
    "attachments": {"image.gif": {"image/gif": b64encode(PICTURE).decode()}},
}
UNWEIGHTED = """def update_row(row_a, row_b, size_a, size_b, method):
    rows = np.array([row_a, row_b])
    return {"single": rows.min(0), "complete": rows.max(0), "average": rows.mean(0)}[method]"""
MISSING = Kind("nothing handed in", 5)
KINDS = [
    Kind("right", 28),
    Kind("renamed", 8, filename="My linkage (2) final.ipynb"),
    Kind("a pencil problem left blank", 8, lost=3, blank=("block",)),
    Kind("a function left blank", 6, lost=9, blank=("agglomerate",)),
    Kind("the blank notebook", 2, lost=38, blank=EVERYTHING),
    Kind("a blank beside .DS_Store", 3, lost=3, blank=("block",), beside={".DS_Store": b"\0\1"}),
    Kind("right, beside a PDF", 3, beside={"linkage.pdf": PDF}),
    Kind(
        "a named mistake",
        6,
        lost=1 + 9,
        blank=("agglomerate",),
        cells={"update_row_answer": UNWEIGHTED},
    ),
    Kind("a missing root", 3, lost=1.3, cells=distances(f"return [{ROW} ** 2 for point in X]")),
    Kind("rounded", 2, lost=0.5, cells=distances(f"return [{ROW}.round(2) for point in X]")),
    Kind("a syntax error", 2, lost=2, cells=distances(RIGHT[:-1])),
    Kind("a misspelt name", 2, lost=2, cells=distances(RIGHT.replace("norm", "nrom"))),
    Kind("an endless loop", 1, lost=2, cells=distances("while True: pass")),
    Kind(
        "tqdm",
        2,
        cells=distances(f"return [{ROW} for point in tqdm(X)]", "from tqdm.auto import tqdm"),
    ),
    Kind(
        "pandas",
        2,
        cells=distances(f"return pd.DataFrame([{ROW} for point in X])", "import pandas as pd"),
    ),
    Kind("an unused library that we lack", 2, added=(code("import seaborn as sns"),)),
    Kind(
        "ready-made clustering",
        1,
        lost=9,
        cells={
            "agglomerate_answer": "from scipy.cluster.hierarchy import linkage\n"
            "from scipy.spatial.distance import squareform\n"
            "def agglomerate(D, method):\n    return linkage(squareform(D), method)"
        },
    ),
    Kind(
        "the written answer in a code cell", 2, blank=("two_roads",), added=(code("# 1. single"),)
    ),
    Kind("pencil work in a PDF", 3, held="by hand.pdf", blank=PENCIL, beside={"by hand.pdf": PDF}),
    Kind(
        "the written answer in a photo",
        1,
        held="IMG_1.gif",
        blank=("two_roads",),
        beside={"IMG_1.gif": PICTURE},
    ),
    Kind("pencil work in a pasted picture", 2, held="picture", blank=PENCIL, added=(PASTED,)),
    Kind(
        "a library that we lack",
        1,
        held="numba",
        cells=distances("return numba.njit(pairs)(X)", "import numba"),
    ),
    Kind(
        "a newer Python",
        1,
        held="Python",
        cells={"distance_matrix_answer": f"def distance_matrix[T](X: T):\n    {RIGHT}"},
    ),
    Kind(
        "a call that confinement blocks",
        1,
        held="distance_matrix",
        cells=distances(f"os.makedirs('plots', exist_ok=True); {RIGHT}", "import os"),
    ),
    Kind("an unreadable answer", 1, held="3 or 4", cells={"block_answer": "block_single='3 or 4'"}),
    Kind("a damaged notebook", 1, held="cannot be read", is_cut_short=True),
    Kind("a classmate's ID", 1, held="000003", cells={"student_id": "STUDENT_ID = '000003'"}),
    MISSING,
]
KIND_OF = {
    Person(n, FIRST[n % len(FIRST)], f"Synthetic {chr(65 + n // 26)}{chr(97 + n % 26)}"): kind
    for n, kind in enumerate(kind for kind in KINDS for _ in range(kind.count))
}
