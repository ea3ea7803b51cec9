"""Time `course book` on a copy of the checkout: from nothing, and then after each kind of edit.

    python -m benchmarks.book

CPU time is that of all the build's processes, and needs Linux or macOS. The PDF is left out until
the last row.
"""

import argparse
import ast
import os
import re
import shutil
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ["book", "grader", "lecture_lib", "notebooks", "_config.yml", "_toc.yml"]
COURSE = [sys.executable, "-c", "from grader.cli import main; raise SystemExit(main())"]
LIBRARY_FILE, LIBRARY_FUNCTION = "lecture_lib/hierarchy/agglomerative.py", "cluster_similarity"


def copy_sources(copy: Path) -> None:
    """Fill the folder with all that a build needs."""
    for name in SOURCES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, copy / name)


def append_to_cell(file: Path, kind: str, text: str) -> None:
    """Add the text to the end of the notebook's first cell of this kind."""
    notebook = nbformat.read(file, 4)
    next(cell for cell in notebook.cells if cell.cell_type == kind).source += text
    nbformat.write(notebook, file)


def append_to_file(file: Path, text: str) -> None:
    """Add the text to the end of the file."""
    file.write_text(file.read_text(encoding="utf-8") + text, encoding="utf-8")


def edit_function(file: Path, name: str) -> None:
    """Add a statement to a function's body."""
    module = ast.parse(file.read_bytes())
    function = next(node for node in module.body if getattr(node, "name", "") == name)
    function.body.append(ast.Pass())
    file.write_text(ast.unparse(module), encoding="utf-8")


def time_build(label: str, copy: Path, *options: str) -> None:
    """Build the copy with its own code, and print a row of the table."""
    start, before = time.perf_counter(), os.times()
    said = subprocess.check_output(
        [*COURSE, "book", *options],
        cwd=copy,
        env=os.environ | {"PYTHONPATH": str(copy)},
        encoding="utf-8",
    )
    seconds, after = time.perf_counter() - start, os.times()
    cpu = after.children_user + after.children_system
    cpu -= before.children_user + before.children_system
    chapters = len(re.findall(r"^\[\d+/\d+\] \S+$", said, re.MULTILINE))
    print(f"| {label} | {chapters} | {seconds:.1f} | {cpu:.1f} |", flush=True)


def time_edits(copy: Path, chapter: str) -> None:
    """Time a build after each kind of edit, in a copy that has been built."""
    notebook, deck = copy / f"notebooks/{chapter}.ipynb", copy / f"book/slides/{chapter}.md"
    edits = {
        "Nothing changed": lambda: None,
        "A prose edit": partial(append_to_cell, notebook, "markdown", "\n\nOne more sentence."),
        "A code edit": partial(append_to_cell, notebook, "code", "\nunused = 1"),
        "A deck edit": partial(append_to_file, deck, "\nOne more sentence.\n"),
        "A library edit": partial(edit_function, copy / LIBRARY_FILE, LIBRARY_FUNCTION),
    }
    for label, edit in edits.items():
        edit()
        time_build(label, copy, "--no-pdf")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--chapter", default="04-min-max-average", help="the one to edit")
    chapter = parser.parse_args().chapter
    with TemporaryDirectory() as scratch:
        copy_sources(Path(scratch))
        print("| Build | Chapters run | Seconds | CPU seconds |\n|---|---|---|---|")
        time_build("From nothing", Path(scratch), "--no-pdf")
        time_edits(Path(scratch), chapter)
        time_build("Adding the PDF", Path(scratch))
