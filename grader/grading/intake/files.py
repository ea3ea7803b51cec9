"""Read the files in a submission, and the cells in a notebook."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.errors import NeedsAttention
from grader.grading.intake.pictures import pictures_in
from grader.notebook.source import ANSWER, ID_CELL

MOST_BYTES = 30_000_000
MOST_FILES = 200
LITTER = re.compile(r"\.ipynb_checkpoints|__MACOSX|__pycache__|\.git|\.DS_Store|\._.*")


@dataclass(frozen=True)
class Cell:
    """`name` is the released cell that this one claims to be, if any.

    `first_line` is the number that an editor gives the first line of `source`. `errors` are those
    in the cell's saved output, each as its type and the first line of its message.
    """

    kind: str
    source: str
    name: str = ""
    pictures: tuple[str, ...] = ()
    first_line: int = 1
    errors: tuple[str, ...] = ()

    @property
    def is_code(self) -> bool:
        """An answer cell still counts as code after a slip of the keys has made it Markdown."""
        return self.kind == "code" or self.name.endswith(ANSWER) or self.name == ID_CELL


@dataclass(frozen=True)
class Notebook:
    """The cells, and the (major, minor) version of Python that last ran them, if it is known."""

    cells: tuple[Cell, ...]
    python: tuple[int, ...] = ()


def handed_in(folder: Path) -> dict[str, bytes]:
    """The contents of the files in a folder and below it."""
    paths = [p for p in folder.rglob("*") if not any(map(LITTER.fullmatch, _parts(p, folder)))]
    if link := next((path for path in [folder, *paths] if path.is_symlink()), None):
        raise NeedsAttention(f"{link.name} is a link to somewhere else")
    found = sorted(path for path in paths if path.is_file())
    if len(found) > MOST_FILES or sum(path.stat().st_size for path in found) > MOST_BYTES:
        raise NeedsAttention(f"the submission is over {MOST_FILES} files or {MOST_BYTES:,} bytes")
    return {"/".join(_parts(path, folder)): path.read_bytes() for path in found}


def parse_notebook(content: bytes) -> Notebook:
    """Only the cells' text has to be in order. Raises ValueError."""
    try:
        document = json.loads(content)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except ValueError:
        raise ValueError("it is cut short, damaged or not a notebook") from None
    match document:
        case {"cells": list(cells)}:
            version = str(_inside(document, "metadata", "language_info", "version"))
            python = tuple(map(int, re.findall(r"\b\d{1,3}\b", version)[:2]))
            return Notebook(tuple(map(parse_cell, cells)), python)
    raise ValueError("it has no list of cells")


def parse_cell(cell: Any) -> Cell:
    match cell:
        case {"cell_type": str(kind), "source": str() | list() as source}:
            text = "".join(map(str, source)) if isinstance(source, list) else source
            name = _inside(cell, "metadata", "nbgrader", "grade_id") or cell.get("id", "")
            text = re.sub("\r\n?", "\n", text)
            first_line = 1 + len(text) - len(text.lstrip("\n"))
            pictures, errors = pictures_in(cell, text), _saved_errors(cell.get("outputs"))
            return Cell(kind, text.strip("\n"), str(name), pictures, first_line, errors)
    raise ValueError("one of its cells has no type or no text")


def _saved_errors(outputs: Any) -> tuple[str, ...]:
    errors = [o for o in outputs if _inside(o, "ename")] if isinstance(outputs, list) else []
    return tuple(f"{e['ename']}: {e.get('evalue')}".partition("\n")[0] for e in errors)


def _inside(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _parts(path: Path, folder: Path) -> tuple[str, ...]:
    return path.relative_to(folder).parts
