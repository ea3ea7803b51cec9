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
        with replacing(folder / copy) as draft:
            draft.write_bytes(_as_served(files[filename], copy))
    return [_link(filename, copy) for filename, copy in copies.items()]


def remove_raw_copies(course: Course, name: str, student: str) -> None:
    """Delete the copies of a student's files that `nbgrader autograde` makes, under any ending."""
    submitted = course.folder("submitted", student, name)
    autograded = course.folder("autograded", student, name)
    for copy in list(autograded.rglob("*")):
        was_submitted = (submitted / copy.relative_to(autograded)).is_file()
        if was_submitted and copy.is_file() and copy.suffix != ".ipynb":
            copy.unlink()


def as_code(text: str) -> str:
    """HTML on one line, in which neither tags nor formulas are read."""
    return f"<code>{html.escape(' '.join(text.splitlines()))}</code>"


def _copy_name(filename: str, content: bytes) -> str:
    """A name with a safe ending. It depends on the content, so no browser shows a cached one."""
    ending = PurePosixPath(filename).suffix.lower()
    if ending not in SHOWN_AS_IT_IS:
        ending = ".txt" if ending in SHOWN_AS_TEXT else ".bin"
    return hashlib.sha256(content).hexdigest()[:20] + ending


def _as_served(content: bytes, copy: str) -> bytes:
    """The content, with a byte order mark if it is UTF-8 text: formgrader names no encoding."""
    if copy.endswith(".txt"):
        with suppress(UnicodeDecodeError):
            return content.decode("utf-8-sig").encode("utf-8-sig")
    return content


def _link(filename: str, copy: str) -> str:
    """HTML with the student's name for the file, and a link that opens or downloads the copy."""
    if copy.endswith(".bin"):
        saved_as = html.escape(" ".join(PurePosixPath(filename).name.splitlines()))
        link = f'<a href="{FOLDER}/{copy}" download="{saved_as}">Download</a>'
    else:
        link = f'<a href="{FOLDER}/{copy}" target="_blank">Open</a>'
    return f"{as_code(filename)} {link}"
