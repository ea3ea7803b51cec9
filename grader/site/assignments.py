"""A Sphinx extension that offers a practice release of each assignment for download."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.application import Sphinx

from grader.assignments import NAMES
from grader.workflow.init import init
from grader.workflow.release import release

PAGE = "book/assignments"
SEED = 0


def write_assignments(app: Sphinx, failure: Exception | None) -> None:
    if failure or PAGE not in app.env.found_docs:
        return
    folder = Path(app.outdir, "assignments")
    folder.mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        course = init(Path(scratch, "practice"))
        for name in NAMES:
            release(course, name, SEED)
            shutil.copy(course.notebook("release", name), folder)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("build-finished", write_assignments)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
