"""The course stores the tables that it was given, so that they need not be named again."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.course.attempts import save_log
from grader.course.folder import Course, read_stored
from grader.course.staging import Staging
from grader.lms.adapter import Context
from grader.lms.registry import adapters
from grader.lms.table import Table


@dataclass(frozen=True)
class StoredTable:
    """A table as it is in tables/. The first row is the header."""

    source: str
    rows: list[list[str]]
    is_guessed: bool = False


def store_table(course: Course, name: str | None, table: Table, staging: Staging) -> None:
    """Store an assignment's worksheet or gradebook or, with no name, the last class list."""
    stored = {"source": Path(table.source).name, "rows": [table.header, *table.rows.values()]}
    staging.store(_path(course, name), stored | ({"is_guessed": True} if table.is_guessed else {}))


def stored_tables(course: Course, name: str) -> Iterator[Table]:
    """The assignment's own table, then the last class list."""
    for path in (_path(course, name), _path(course, None)):
        if stored := read_stored(path, None, StoredTable):
            header, *rows = stored.rows
            yield Table(stored.source, header, dict(enumerate(rows, 2)), stored.is_guessed)


def apply_worksheets(context: Context) -> None:
    """Enter drafts and extensions in the log, from the given worksheet or else a stored one."""
    for adapter in adapters():
        if worksheet := adapter.read_worksheet(context, context.senders(adapter.name).values()):
            with Staging() as staging:
                worksheet.record({}, staging)
                save_log(context.course, context.name, context.log, staging)


def _path(course: Course, name: str | None) -> Path:
    return course.root / "tables" / (f"{name}.json" if name else ".class-list.json")
