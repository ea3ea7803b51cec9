"""Moodle's grading worksheet. Its headings are translated, so its shape has to serve too.

The columns are, in order: the identifier; the name and other details; the status; due dates, if
anyone has an override; the group; the grade; its maximum; when the work was last changed; online
text; when the grade was last changed; and feedback comments.
"""

import re
from collections.abc import Mapping
from datetime import UTC

from dateutil import parser

from grader.course.reports import Report
from grader.errors import CourseError
from grader.lms.headings import plain_heading
from grader.lms.table import SAVE_AGAIN, Table

PARTICIPANT = re.compile(r"(\D{3,})(\d+)")
STATUS = ("status", "statut", "estado", "estat", "stato")
EXTENSION = re.compile(r"Extension granted until:?(.*)", re.IGNORECASE)
# In each translation of "Draft (not submitted)" that was looked at, and in no other status.
DRAFT = re.compile(r"^Draft\b|[(\uff08].+[)\uff09]$", re.IGNORECASE)


def is_worksheet(table: Table) -> bool:
    """Its rows begin like "Participant 123", and go on to a grade, a maximum and more."""
    numbered = [PARTICIPANT.fullmatch(cell) for cell in table.column(_number_place(table))]
    words = {found and found[1].strip().casefold() for found in numbered}
    if len(words) != 1 or None in words or len(table.header) < 2:
        return False
    has_own_heading = table.place("fullname", "lastmodifiedgrade") is not None
    if table.place("identifier") is not None and has_own_heading:
        return True
    is_plain_list = table.place("studentid", "firstname", "lastname") is not None
    has_maximum = 4 <= (_maximum_place(table) or 0) <= len(table.header) - 3
    return not is_plain_list and (has_maximum or words == {"teilnehmer/in"})


def is_english(table: Table) -> bool:
    return table.place("identifier") is not None and table.place("grade", "status") is not None


def name_place(table: Table) -> int | None:
    """None if the marking is anonymous."""
    if (place := table.place("fullname")) is not None:
        return place
    return None if table.place(*STATUS) == 1 else 1


def participants(table: Table) -> dict[str, int]:
    """The line of each participant's number, which holds for one assignment only."""
    if not is_worksheet(table):
        raise CourseError(
            f"{table.source} is not a Moodle grading worksheet. "
            "In the assignment's submissions, choose “Download grading worksheet”."
        )
    place, lines = _number_place(table), dict[str, int]()
    for line, row in table.rows.items():
        first = lines.setdefault(re.sub(r"\D", "", row[place]), line)
        if table.rows[first] != row:
            raise CourseError(f"Lines {first} and {line} of {table.source} are both {row[place]}.")
    return lines


def groups(table: Table) -> dict[str, list[str]]:
    """By plain name, the participants in each group.

    In another language the column is not known, so any detail but the name may be a group.
    """
    places = [table.place("group")] if is_english(table) else list(_detail_places(table))
    found: dict[str, list[str]] = {}
    for number, line in participants(table).items():
        for name in {plain_heading(table.rows[line][n]) for n in places if n is not None} - {""}:
            found.setdefault(name, []).append(number)
    return found


def reports_in(table: Table, saved: float) -> dict[str, Report]:
    """By participant. Times are read only in English, and only where they can mean one thing."""
    status, due = table.place(*STATUS), table.place("duedate")
    statuses = list(_detail_places(table)) if status is None else [status]
    if is_english(table):
        changed, dated = table.place("lastmodifiedsubmission"), [status, due]
    else:
        times = _time_places(table)
        changed, dated = times[0] if len(times) > 1 else None, list(_detail_places(table))
    reports = {}
    for number, line in participants(table).items():
        row = table.rows[line]
        states = [_parts(row[n])[0] for n in statuses]
        draft = next((text for text in states if DRAFT.search(text) and not _is_time(text)), "")
        state = draft or ("a submission" if status is None else states[0])
        time = "" if changed is None else row[changed]
        dates = [part for n in dated if n is not None for part in _parts(row[n]) if _is_time(part)]
        clocks = {text: _clock(EXTENSION.sub(r"\1", text)) for text in dates if is_english(table)}
        has_work = state.casefold().startswith("submitted") or time not in ("", "-")
        reports[number] = Report(
            key=number,
            saved=saved,
            status=state,
            is_draft=bool(draft),
            is_submitted=has_work and not draft and state.casefold() != "no submission",
            handed_in=_clock(time) if is_english(table) else None,
            due=None if due is None else _clock(row[due]),
            extension=next((c for text, c in clocks.items() if EXTENSION.match(text)), None),
            unread="; ".join(text for text in dates if not clocks.get(text)),
        )
    return reports


def locked_lines(table: Table) -> set[int]:
    """Where Moodle will pass over a new grade."""
    place = table.place("gradecanbechanged")
    return {n for n, row in table.rows.items() if place is not None and row[place].lower() == "no"}


def maximum_in(table: Table) -> float:
    place = _maximum_place(table)
    maxima = set() if place is None else set(map(_number, table.column(place)))
    if len(maxima) != 1 or not (maximum := maxima.pop()):
        raise CourseError(
            f"{table.source} has not the same maximum grade in every row. "
            "Set the assignment's grade type to Point, and download the worksheet again."
        )
    return maximum


def filled_rows(table: Table, marks: Mapping[int, float]) -> list[list[str | float | None]]:
    """The worksheet with the marks of these lines. Moodle passes over an empty grade.

    The feedback columns are left out, because Moodle replaces a comment with what they hold.
    """
    grade, number = _grade_place(table), _number_place(table)
    if is_english(table):
        changed = table.place("lastmodifiedgrade")
    else:
        changed = max(_time_places(table)[:2], default=None)
    if grade is None or changed is None:
        raise CourseError(
            f"{table.source} lacks Grade or Last modified (grade), which Moodle needs. "
            "Give the worksheet as it was downloaded."
        )
    needed = [table.header[n] for n in (number, grade, changed)] + table.column(number)
    if table.is_guessed and not "".join(needed).isascii():
        raise CourseError(f"{table.source} is not Unicode, so Moodle may refuse it. {SAVE_AGAIN}")
    kept = [
        n
        for n in range(max(number, grade, changed) + 1)
        if not plain_heading(table.header[n]).startswith("feedback")
    ]
    filled = [
        [marks.get(line) if n == grade else row[n] for n in kept]
        for line, row in table.rows.items()
    ]
    return [[table.header[n] for n in kept], *filled]


def _parts(cell: str) -> list[str]:
    """A status is several statements, with a dash or a line break after each."""
    return [part.strip() for part in re.split(r"\s[-\u2013\u2014](?!\S)|\n", cell)]


def _is_time(text: str) -> bool:
    """Whether it holds a date and a time of day, in any language."""
    has_date = re.search(r"\d{4}|\d+[/.-]\d+[/.-]\d+", text)
    return bool(has_date and re.search(r"\s\D{0,3}\d\d?[:.h]\d\d|T\d\d:", text)) and "@" not in text


def _clock(text: str) -> float | None:
    """An English or year-first time, read as if in UTC. 01/02/2027 could be either of two days."""
    if not re.search(r"([A-Za-z]{3}.*\d{4}|^\s*\d{4}-\d\d-\d\d).*\d:\d\d", text):
        return None
    try:
        return parser.parse(text).replace(tzinfo=UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def _number(text: str) -> float | None:
    """Moodle writes up to five decimals, after a point or a comma, and never groups thousands."""
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d{1,5})?", text) else None


def _number_place(table: Table) -> int:
    return table.place("identifier") or 0


def _grade_place(table: Table) -> int | None:
    if (place := table.place("grade")) is not None:
        return place
    return None if (maximum := _maximum_place(table)) is None else maximum - 1


def _maximum_place(table: Table) -> int | None:
    """The maximum follows the grade, and is the last column that repeats one number."""
    if table.place("grade", "scale") is not None:
        return table.place("maximumgrade")
    numbers = {n: set(map(_number, table.column(n))) for n in range(3, len(table.header))}
    return max((n for n, seen in numbers.items() if len(seen) == 1 and all(seen)), default=None)


def _detail_places(table: Table) -> range:
    """The columns between the name and the grade."""
    return range((name_place(table) or 0) + 1, _grade_place(table) or len(table.header))


def _time_places(table: Table) -> list[int]:
    """The columns after the grade in which every cell is a time, or the dash that means never."""
    after = range(_detail_places(table).stop + 1, len(table.header))
    return [n for n in after if all(cell == "-" or _is_time(cell) for cell in table.column(n))]
