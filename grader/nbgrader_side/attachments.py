"""Put the files that the grader could not read where formgrader can serve them, safely.

Formgrader serves what lies beside the autograded notebook from its own address, with a type
that follows the file's ending. So only endings that cannot run a script are kept.
"""

import hashlib
import html
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from grader.course.folder import replacing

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
            partial.write_bytes(files[filename])
    return [_link(filename, copy) for filename, copy in copies.items()]


def as_code(text: str) -> str:
    """HTML on one line, in which neither tags nor formulas are read."""
    return f"<code>{html.escape(' '.join(text.splitlines()))}</code>"


def _copy_name(filename: str, content: bytes) -> str:
    """Named for its content, so that a browser never shows an earlier version from its cache."""
    ending = PurePosixPath(filename).suffix.lower()
    if ending not in SHOWN_AS_IT_IS:
        ending = ".txt" if ending in SHOWN_AS_TEXT else ".bin"
    return hashlib.sha256(content).hexdigest()[:20] + ending


def _link(filename: str, copy: str) -> str:
    saved_as = html.escape(" ".join(PurePosixPath(filename).name.splitlines()))
    opening = f'download="{saved_as}"' if copy.endswith(".bin") else 'target="_blank"'
    return f'<a href="{FOLDER}/{copy}" {opening}>{as_code(filename)}</a>'
