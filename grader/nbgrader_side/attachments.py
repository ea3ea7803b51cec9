"""Put the files that the grader could not read where formgrader can serve them, safely.

Formgrader serves what lies beside the autograded notebook from its own address, with a type
that follows the file's ending. So only endings that cannot run a script are kept.
"""

import hashlib
import html
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from grader.course.folder import Course, replacing

FOLDER = "handed_in"
SHOWN_AS_IT_IS = {".pdf", ".png", ".jpg", ".jpeg", ".gif", ".webp"}
SHOWN_AS_TEXT = {".txt", ".py", ".md", ".csv", ".tex"}


def attach(files: Mapping[str, bytes], autograded: Path) -> list[str]:
    """Replace the copies in a student's autograded folder. Return an HTML link to each."""
    folder = autograded / FOLDER
    copies = {filename: _copy_name(filename, content) for filename, content in files.items()}
    for old in folder.glob("*"):
        if old.is_file() and old.name not in copies.values():
            old.unlink()
    for filename, copy in copies.items():
        with replacing(folder / copy) as partial:
            partial.write_bytes(_as_served(files[filename], copy))
    return [_link(filename, copy) for filename, copy in copies.items()]


def remove_raw_copies(course: Course, name: str, student: str) -> None:
    """Delete the copies of a student's files that `nbgrader autograde` makes, under any ending."""
    submitted, autograded = (course.folder(s, student, name) for s in ("submitted", "autograded"))
    for copy in list(autograded.rglob("*")):
        is_theirs = (submitted / copy.relative_to(autograded)).is_file()
        if is_theirs and copy.is_file() and copy.suffix != ".ipynb":
            copy.unlink()


def as_code(text: str) -> str:
    """HTML on one line, in which neither tags nor formulas are read."""
    return f"<code>{html.escape(' '.join(text.splitlines()))}</code>"


def _copy_name(filename: str, content: bytes) -> str:
    """Named for its content, so that a browser never shows an earlier version from its cache."""
    ending = PurePosixPath(filename).suffix.lower()
    if ending not in SHOWN_AS_IT_IS:
        ending = ".txt" if ending in SHOWN_AS_TEXT else ".bin"
    return hashlib.sha256(content).hexdigest()[:20] + ending


def _as_served(content: bytes, copy: str) -> bytes:
    """Formgrader names no encoding, so text in UTF-8 gets the mark by which browsers know it."""
    if copy.endswith(".txt"):
        with suppress(UnicodeDecodeError):
            return content.decode("utf-8-sig").encode("utf-8-sig")
    return content


def _link(filename: str, copy: str) -> str:
    saved_as = html.escape(" ".join(PurePosixPath(filename).name.splitlines()))
    how = f'download="{saved_as}">Download' if copy.endswith(".bin") else 'target="_blank">Open'
    return f'{as_code(filename)} <a href="{FOLDER}/{copy}" {how}</a>'
