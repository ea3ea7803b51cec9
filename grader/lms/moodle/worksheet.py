"""Read and fill in Moodle's grading worksheet.

Its headings are translated, so a column is also found by its position and its contents. The
columns are, in order: the identifier; the name and other details; the status; due dates, if
anyone has an override; the group; the grade; its maximum; when the work was last changed; online
text; when the grade was last changed; and feedback comments.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import partial

from grader.course.roster import plain_name
from grader.course.worksheet import WorksheetRow
from grader.errors import CourseError
from grader.lms.table import SAVE_AGAIN, Table, number_in
from grader.lms.times import clock_time

IDENTIFIER = re.compile(r"(?P<word>\D{3,})\d+")  # "Participant 123"
STATUS_HEADINGS = ("status", "statut", "estado", "estat", "stato")
EXTENSION = re.compile(r"Extension granted until:?(.*)", re.IGNORECASE)
# In each translation of "Draft (not submitted)" that was looked at, and in no other status.
DRAFT = re.compile(r"^Draft\b|[(\uff08].+[)\uff09]$", re.IGNORECASE)
DATE = re.compile(r"\d{4}|\d+[/.-]\d+[/.-]\d+")
TIME_OF_DAY = re.compile(r"\s\D{0,3}\d\d?[:.h]\d\d|T\d\d:")
NEVER = "-"  # in a column of times

# Moodle writes up to five decimals, and never groups thousands.
_number_in = partial(number_in, max_decimals=5)


def is_worksheet(table: Table) -> bool:
    """Whether the rows begin like "Participant 123", and go on to a grade, a maximum and more."""
    identifiers = map(IDENTIFIER.fullmatch, table.column(_identifier_column(table)))
    words = {match["word"].strip().casefold() if match else None for match in identifiers}
    if len(words) != 1 or None in words or len(table.header) < 2:
        return False
    if table.has("identifier") and table.has("fullname", "lastmodifiedgrade"):
        return True
    is_plain_list = table.has("studentid", "firstname", "lastname")
    has_maximum = 4 <= (_maximum_column(table) or 0) <= len(table.header) - 3
    return not is_plain_list and (has_maximum or words == {"teilnehmer/in"})


def is_english(table: Table) -> bool:
    return table.has("identifier") and table.has("grade", "status")


def participant_lines(table: Table) -> dict[str, int]:
    """The line of each participant's number, which holds for one assignment only."""
    if not is_worksheet(table):
        raise CourseError(
            f"{table.source} is not a Moodle grading worksheet. "
            "In the assignment's submissions, choose “Download grading worksheet”."
        )
    column = _identifier_column(table)
    lines: dict[str, int] = {}
    for line, row in table.rows.items():
        first = lines.setdefault(re.sub(r"\D", "", row[column]), line)
        if table.rows[first] != row:
            raise CourseError(f"Lines {first} and {line} of {table.source} are both {row[column]}.")
    return lines


def groups(table: Table) -> dict[str, list[str]]:
    """By each group's plain name, the numbers of its participants.

    In another language the column is not known, so any detail but the name may be a group.
    """
    columns = _columns_headed(table, "group") if is_english(table) else _detail_columns(table)
    members = defaultdict(list)
    for number, line in participant_lines(table).items():
        for name in {plain_name(table.rows[line][column]) for column in columns} - {""}:
            members[name].append(number)
    return dict(members)


def reports_in(table: Table, saved: float) -> dict[str, WorksheetRow]:
    """Each participant's row, by number. Times of handing in and extensions need English."""
    in_english = is_english(table)
    status_columns = _columns_headed(table, *STATUS_HEADINGS)
    due_columns = _columns_headed(table, "duedate")
    details = _detail_columns(table)
    date_columns = status_columns + due_columns if in_english else details
    changed_column = _submission_time_column(table)

    reports = {}
    for number, line in participant_lines(table).items():
        row = table.rows[line]
        states = [_statements(row[column])[0] for column in status_columns or details]
        draft = next((text for text in states if DRAFT.search(text) and not _is_time(text)), "")
        state = draft or (states[0] if status_columns else "a submission")
        changed = "" if changed_column is None else row[changed_column]
        has_work = state.casefold().startswith("submitted") or changed not in ("", NEVER)

        statements = [text for column in date_columns for text in _statements(row[column])]
        dates = list(filter(_is_time, statements))
        clocks = {text: clock_time(EXTENSION.sub(r"\1", text)) for text in dates if in_english}
        reports[number] = WorksheetRow(
            key=number,
            saved=saved,
            status=state,
            is_draft=bool(draft),
            is_submitted=has_work and not draft and state.casefold() != "no submission",
            handed_in=clock_time(changed) if in_english else None,
            due=clock_time(row[due_columns[0]]) if due_columns else None,
            extension=next((clocks[text] for text in clocks if EXTENSION.match(text)), None),
            unread="; ".join(text for text in dates if not clocks.get(text)),
        )
    return reports


def locked_lines(table: Table) -> set[int]:
    """The lines on which Moodle will ignore a new grade."""
    column = table.find("gradecanbechanged")
    if column is None:
        return set()
    return {line for line, row in table.rows.items() if row[column].lower() == "no"}


def maximum_grade(table: Table) -> float:
    column = _maximum_column(table)
    maximum = None if column is None else _repeated_number(table, column)
    if not maximum:
        raise CourseError(
            f"{table.source} has not the same maximum grade in every row. "
            "Set the assignment's grade type to Point, and download the worksheet again."
        )
    return maximum


def filled_in(table: Table, grades: Mapping[int, float]) -> list[list[str | float | None]]:
    """The worksheet with these grades, which are by line. Moodle ignores an empty grade.

    The feedback columns are left out, because Moodle replaces a comment with what they hold.
    """
    identifier = _identifier_column(table)
    grade, changed = _grade_column(table), _grade_time_column(table)
    if grade is None or changed is None:
        raise CourseError(
            f"{table.source} lacks Grade or Last modified (grade), which Moodle needs. "
            "Give the worksheet as it was downloaded."
        )
    needed = [identifier, grade, changed]
    read_by_moodle = [table.header[column] for column in needed] + table.column(identifier)
    if table.is_guessed and not "".join(read_by_moodle).isascii():
        raise CourseError(f"{table.source} is not Unicode, so Moodle may refuse it. {SAVE_AGAIN}")
    headings = table.plain_header[: max(needed) + 1]
    columns = [n for n, heading in enumerate(headings) if not heading.startswith("feedback")]
    rows = [
        [grades.get(line) if column == grade else row[column] for column in columns]
        for line, row in table.rows.items()
    ]
    return [[table.header[column] for column in columns], *rows]


def _statements(cell: str) -> list[str]:
    """The statements in a status, which has a dash or a line break after each."""
    return [part.strip() for part in re.split(r"\s[-\u2013\u2014](?!\S)|\n", cell)]


def _is_time(text: str) -> bool:
    """Whether the text holds a date and a time of day, in any language."""
    return bool(DATE.search(text) and TIME_OF_DAY.search(text)) and "@" not in text


def _repeated_number(table: Table, column: int) -> float | None:
    """The number in every cell of the column, if they all hold the same one."""
    numbers = set(map(_number_in, table.column(column)))
    return numbers.pop() if len(numbers) == 1 else None


def _columns_headed(table: Table, *headings: str) -> list[int]:
    """The column that `table.find` gives, as a list of one or none."""
    column = table.find(*headings)
    return [] if column is None else [column]


def _identifier_column(table: Table) -> int:
    return table.find("identifier") or 0


def name_column(table: Table) -> int | None:
    """The column of names, or None if the marking is anonymous."""
    if table.has("fullname"):
        return table.find("fullname")
    return None if table.find(*STATUS_HEADINGS) == 1 else 1


def _detail_columns(table: Table) -> list[int]:
    """The columns between the name and the grade."""
    return list(range((name_column(table) or 0) + 1, _grade_column(table) or len(table.header)))


def _grade_column(table: Table) -> int | None:
    if table.has("grade"):
        return table.find("grade")
    maximum = _maximum_column(table)
    return None if maximum is None else maximum - 1


def _maximum_column(table: Table) -> int | None:
    """The maximum follows the grade, and is the last column that repeats one number."""
    if table.has("grade", "scale"):
        return table.find("maximumgrade")
    columns = range(3, len(table.header))
    return max((column for column in columns if _repeated_number(table, column)), default=None)


def _submission_time_column(table: Table) -> int | None:
    if is_english(table):
        return table.find("lastmodifiedsubmission")
    times = _time_columns(table)
    return times[0] if len(times) > 1 else None


def _grade_time_column(table: Table) -> int | None:
    if is_english(table):
        return table.find("lastmodifiedgrade")
    return max(_time_columns(table)[:2], default=None)


def _time_columns(table: Table) -> list[int]:
    """The columns after the grade in which every cell is a time, or `NEVER`."""
    grade = _grade_column(table) or len(table.header)
    return [
        column
        for column in range(grade + 1, len(table.header))
        if all(cell == NEVER or _is_time(cell) for cell in table.column(column))
    ]
