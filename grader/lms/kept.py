"""The course keeps the tables that it was given, so that they need not be named again."""

from collections.abc import Collection, Iterator
from pathlib import Path

from grader.course.attempts import Log, load_log, save_log
from grader.course.folder import Course, read_stored
from grader.course.roster import Roster
from grader.course.staging import Staging
from grader.errors import CourseError
from grader.lms.moodle import is_english, is_worksheet
from grader.lms.table import Table, read_table
from grader.lms.worksheet import Folder, Worksheet, folders_in

NOT_ENGLISH = (
    "The worksheet is not in English, so its times and extensions cannot be read, and a draft is "
    "known only by the brackets in its status. Check the drafts in Moodle."
)


def keep_table(course: Course, name: str | None, table: Table, staging: Staging) -> None:
    """An assignment's worksheet or gradebook or, with no name, the last class list."""
    stored = {"source": Path(table.source).name, "rows": [table.header, *table.rows.values()]}
    staging.store(_path(course, name), stored | ({"is_guessed": True} if table.is_guessed else {}))


def kept_tables(course: Course, name: str) -> Iterator[Table]:
    """The assignment's own, then the last class list."""
    for path in (_path(course, name), _path(course, None)):
        if stored := read_stored(path, None):
            header, *rows = stored["rows"]
            yield Table(stored["source"], header, dict(enumerate(rows, 2)), "is_guessed" in stored)


def worksheet_for(
    course: Course, name: str, roster: Roster, folders: Collection[Folder], given: Path | None
) -> Worksheet | None:
    """The given worksheet or else a kept one, if it lists any of these folders."""
    if given is None:
        kept = (Worksheet(t, roster) for t in filter(is_worksheet, kept_tables(course, name)))
        return next((sheet for sheet in kept if any(map(sheet.lists, folders))), None)
    sheet = Worksheet(read_table(given), roster, given.stat().st_mtime)
    if folders and not any(map(sheet.lists, folders)):
        raise CourseError(
            f"{given} has none of the participants in the download of {name}. "
            "Each Moodle assignment has a worksheet of its own."
        )
    for warning in filter(None, [sheet.table.warning, NOT_ENGLISH * (not is_english(sheet.table))]):
        print(warning)
    return sheet


def keep_worksheet(course: Course, name: str, sheet: Worksheet, log: Log, staging: Staging) -> None:
    """Keep a worksheet that was given, unless the course has seen a later one."""
    if sheet.saved and all(report.saved <= sheet.saved for report in log.reports.values()):
        keep_table(course, name, sheet.table, staging)


def take_worksheet(
    course: Course, name: str, roster: Roster, given: Path | None = None
) -> Worksheet | None:
    """Enter Moodle's drafts and extensions in the log, from the given worksheet or a kept one."""
    log = load_log(course, name)
    folders = folders_in(log)
    if sheet := worksheet_for(course, name, roster, folders.values(), given):
        sheet.note_in(log, folders)
        with Staging() as staging:
            keep_worksheet(course, name, sheet, log, staging)
            save_log(course, name, log, staging)
    return sheet


def _path(course: Course, name: str | None) -> Path:
    return course.root / "tables" / (f"{name}.json" if name else ".class-list.json")
