"""What to tell the user, in place of a traceback, when a command cannot go on."""

import errno
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from grader.errors import CourseError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
NO_TEMPORARY = "No usable temporary directory"  # Python could write a byte in none of them
DISK_FULL = "The disk is full. Nothing is lost: make room, and run the command again."


def advice_on(error: BaseException) -> str | None:
    """One message, or None if the error is a fault in this program."""
    causes = list(_causes(error))
    if any(map(_is_full_disk, causes)):
        return DISK_FULL
    if isinstance(error, CourseError):
        return str(error)
    if isinstance(error, OSError):
        return _about_file(error)
    if refusal := next((c for c in causes if isinstance(c, sqlite3.OperationalError)), None):
        return (
            f"The gradebook cannot be used: {refusal}. Check that the disk has room, that you may "
            "write to the folder and that no other program holds it. Then run the command again."
        )
    return None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error and those behind it. nbgrader and SQLAlchemy wrap the first in their own."""
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _is_full_disk(error: BaseException) -> bool:
    if isinstance(error, sqlite3.OperationalError):
        return error.sqlite_errorcode == sqlite3.SQLITE_FULL
    return isinstance(error, OSError) and (error.errno in NO_ROOM or NO_TEMPORARY in str(error))


def _about_file(error: OSError) -> str:
    if not error.filename:
        return str(error)
    advice = {
        FileNotFoundError: f"Check its name; you are in {Path().absolute()}",
        IsADirectoryError: "Name a file.",
        PermissionError: "Close any program that has it open, or check its permissions.",
    }
    return f"{error.filename}: {error.strerror}. {advice.get(type(error), '')}"
