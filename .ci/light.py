"""Checks an installation without extras: it is light, whole, and says which extra is missing."""

import json
import os
import pkgutil
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import lecture_lib

installed = Path(lecture_lib.__file__).parents[1]
assert installed.is_relative_to(sys.prefix)
assert not any(map(find_spec, ["IPython", "jinja2", "nbgrader", "pandas", "sklearn", "sphinx"]))

for module in pkgutil.walk_packages(lecture_lib.__path__, "lecture_lib."):
    if not module.name.endswith(".make"):  # which rebuild the data sets from their sources
        import_module(module.name)

chapter = installed / "course_book/notebooks/02-merging-by-hand.ipynb"
cells = [cell for cell in json.loads(chapter.read_bytes())["cells"] if cell["cell_type"] == "code"]
lines = [line.rstrip() for cell in cells for line in cell["source"] if not line.startswith("%")]
headless = os.environ | {"MPLBACKEND": "agg", "PYTHONWARNINGS": "ignore::UserWarning"}
subprocess.check_output([sys.executable], input="\n".join(lines).encode(), env=headless)

course = Path(sys.prefix, "bin/course")
assert b"canvas" in subprocess.check_output([course, "export", "--help"])
for command, extra in [("demo", "[grader]"), ("book", "[book]")]:
    run = subprocess.run([course, command], capture_output=True, text=True)
    assert run.returncode and extra in run.stderr and "Traceback" not in run.stderr, run.stderr
