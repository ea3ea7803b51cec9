"""Read a file that was handed in: the cells in a notebook, and the pictures in a cell."""

import json
import re
from dataclasses import dataclass
from typing import Any

from grader.notebook.source import ANSWER, ID_CELL

MAX_BYTES = 30_000_000
MAX_FILES = 200
LITTER = re.compile(r"\.ipynb_checkpoints|__MACOSX|__pycache__|\.git|\.DS_Store|\._.*")

PASTED_PICTURE = re.compile(r"data:[\w.+-]+/[\w.+-]+;base64,[A-Za-z0-9+/=]+")
SAFE_TO_SHOW = re.compile(r"data:image/(png|jpe?g|gif|webp);base64,[A-Za-z0-9+/=]+")
SHOWS_A_FILE = re.compile(r"\b(Image|imread|IFrame|SVG|Video|display_(png|jpeg|pdf))\b")
EMBEDS = r"<(?:img|embed|iframe|object)\b[^>]{,500}?\b(?:src|data)\s*=\s*"
# Buttons such as "Open in Colab", which sites add to a notebook.
BADGE = re.compile(
    r"https?://(img\.shields\.io/|badgen\.net/|deepnote\.com/buttons/"
    r"|\S*(badge|open-in-|studiolab)[^\s.]*\.svg)"
)
LINKS = (
    r"!\[[^\]\n]{,200}\]\(\s*<?([^)>\n]+)",
    r"!\[([^\]\n]{,200})\]\[",
    rf"{EMBEDS}\\?[\"']([^\"'>\\]+)",
    rf"{EMBEDS}([^\s\"'>\\]+)",
    r"\]\(\s*<?((?!https?:)[^)>\n]{1,200}\.(?:pdf|png|jpe?g|heic|docx?))",
    r"(https?://[\w.-]{,80}(?:(?:drive|docs|photos)\.google|goo\.gl|dropbox|1drv|sharepoint|imgur"
    r"|icloud|overleaf)[^\s)>\"']*)",
    r"\b(?:Image|Image\.open|imread|IFrame|SVG)\(\s*(?:\w+\s*=\s*)?r?[\"']([^\"'\n]+)",
)


@dataclass(frozen=True)
class Cell:
    """A notebook's cell. `name` is the released cell that it claims to be, if any.

    `pictures` holds data: addresses. `first_line` is the number that an editor gives the first
    line of `source`. `errors` are those in the cell's saved output, each as its type and the first
    line of its message.
    """

    kind: str
    source: str
    name: str = ""
    pictures: tuple[str, ...] = ()
    first_line: int = 1
    errors: tuple[str, ...] = ()

    @property
    def is_code(self) -> bool:
        """An answer cell still counts as code after a stray keystroke has made it Markdown."""
        return self.kind == "code" or self.name.endswith(ANSWER) or self.name == ID_CELL


@dataclass(frozen=True)
class Notebook:
    """The cells, and the (major, minor) version of Python that last ran them, if it is known."""

    cells: tuple[Cell, ...]
    python: tuple[int, ...] = ()

    @property
    def source(self) -> str:
        """The text of all the cells."""
        return "\n".join(cell.source for cell in self.cells)


def parse_notebook(content: bytes) -> Notebook:
    """Read a notebook leniently: only the cells' text has to be in order. Raises ValueError."""
    try:
        document = json.loads(content)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except ValueError:
        raise ValueError("it is cut short, damaged or not a notebook") from None
    match document:
        case {"cells": list(cells)}:
            version = str(_look_up(document, "metadata", "language_info", "version"))
            python = tuple(map(int, re.findall(r"\b\d{1,3}\b", version)[:2]))
            return Notebook(tuple(map(parse_cell, cells)), python)
    raise ValueError("it has no list of cells")


def parse_cell(cell: Any) -> Cell:
    """Read one cell's JSON. Raises ValueError unless it has a type and a text."""
    match cell:
        case {"cell_type": str(kind), "source": str() | list() as source}:
            text = re.sub("\r\n?", "\n", _joined(source))
            name = _look_up(cell, "metadata", "nbgrader", "grade_id") or cell.get("id", "")
            outputs = cell["outputs"] if isinstance(cell.get("outputs"), list) else []
            return Cell(
                kind,
                source=text.strip("\n"),
                name=str(name),
                pictures=_pictures(text, cell.get("attachments"), outputs),
                first_line=1 + len(text) - len(text.lstrip("\n")),
                errors=_saved_errors(outputs),
            )
    raise ValueError("one of its cells has no type or no text")


def links_in(text: str) -> list[str]:
    """The pictures and shared documents that some text shows or links to, but does not hold."""
    text = PASTED_PICTURE.sub("data:", text)
    found = (link.strip() for pattern in LINKS for link in re.findall(pattern, text, re.IGNORECASE))
    outside = (link for link in found if not link.startswith(("data:", "attachment:")))
    return [link[:200] for link in outside if not BADGE.match(link)]


def _pictures(text: str, attachments: Any, outputs: list[Any]) -> tuple[str, ...]:
    """As data: addresses, what is attached to a cell, pasted into it, or shown by it from a file.

    Any of these may be a photo of the answers. A plot that the cell's code drew is not among them.
    """
    bundles = list(attachments.values()) if isinstance(attachments, dict) else []
    if outputs and SHOWS_A_FILE.search(text):
        bundles += [_look_up(output, "data") for output in outputs]
    addresses = [
        f"data:{mime_type};base64,{''.join(_joined(content).split())}"
        for bundle in bundles
        if isinstance(bundle, dict)
        for mime_type, content in bundle.items()
        if not mime_type.startswith("text/")
    ]
    return (*addresses, *PASTED_PICTURE.findall(text))


def _saved_errors(outputs: list[Any]) -> tuple[str, ...]:
    errors = [output for output in outputs if _look_up(output, "ename")]
    return tuple(f"{error['ename']}: {error.get('evalue')}".partition("\n")[0] for error in errors)


def _joined(text: Any) -> str:
    """Text that a notebook stores as one string, or as a list of lines."""
    return "".join(map(str, text)) if isinstance(text, list) else str(text)


def _look_up(value: Any, *keys: str) -> Any:
    """The value under these keys in nested dicts, or None if it is not there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
