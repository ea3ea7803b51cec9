"""Canvas's gradebook, as it is exported and imported."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from grader.course.roster import Student
from grader.errors import CourseError
from grader.lms.download import CANVAS_FILE
from grader.lms.headings import plain_heading
from grader.lms.table import Rows, Table

HEADER = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
POINTS = "Points Possible"
HOMEWORK = re.compile(r"(homework|hw|assignment|lab|problem set|ps|notebook|week|[\W\d_])*", re.I)
TEST_STUDENT = ("studenttest", "teststudent")


@dataclass(frozen=True)
class Column:
    """One assignment in the gradebook. `excused` holds Canvas's IDs."""

    heading: str
    maximum: float
    excused: frozenset[str] = frozenset()


def is_gradebook(table: Table) -> bool:
    has_points = any(_is_points_row(row) for row in table.rows.values())
    has_sis = table.place("sisloginid", "sisuserid") is not None
    return table.place("id") is not None and (has_sis or has_points)


def student_rows(table: Table) -> Rows:
    """Without the rows about assignments, and the test student that "Student View" makes."""
    rows = {}
    for line, row in table.rows.items():
        name, user, number, login = (
            "" if (place := table.place(heading)) is None else row[place]
            for heading in ("student", "id", "sisuserid", "sisloginid")
        )
        is_test = plain_heading(name) in TEST_STUDENT or re.fullmatch(r"[0-9a-f]{40}", login)
        if (name or user or login) and not _is_points_row(row) and (number or not is_test):
            rows[line] = row
    return rows


def column_in(table: Table, titles: list[str], is_chosen: bool) -> Column | None:
    """The assignment that has one of these titles or, failing that, has one within its own.

    Unless the instructor chose the title, "Homework 2: Linkage" will do, but not "Linkage quiz".
    """
    headings = (unicodedata.normalize("NFKC", text) for text in table.header)
    titled = {n: re.fullmatch(r"(.*) \((\d+)\)", text) for n, text in enumerate(headings)}
    columns = {n: parts for n, parts in titled.items() if parts}
    wanted = set(map(plain_heading, titles))
    within = re.compile(rf"\b({'|'.join(map(re.escape, titles))})\b", re.IGNORECASE)
    found = [n for n, p in columns.items() if wanted & set(map(plain_heading, p.group(0, 1, 2)))]
    near = [] if found else [n for n, parts in columns.items() if within.search(parts[1])]
    is_doubtful = any(not HOMEWORK.fullmatch(within.sub("", columns[n][1])) for n in near)
    found = found or near
    if len(found) > 1 or (is_doubtful and not is_chosen):
        listed = "; ".join(table.header[n] for n in found)
        raise CourseError(f"Choose one of these in {table.source} with --column: {listed}")
    if not found:
        return None
    [place], user = found, table.place("id") or 0
    points = next((row[place] for row in table.rows.values() if _is_points_row(row)), "")
    if not (maximum := _number(points)):
        raise CourseError(
            f"{table.source} gives {table.header[place]} no {POINTS} above 0. "
            "Set its points in Canvas, and export the gradebook again for --gradebook."
        )
    excused = frozenset(row[user] for row in table.rows.values() if row[place].upper() == "EX")
    return Column(columns[place][0], maximum, excused)


def import_rows(column: Column, marks: Mapping[Student, float]) -> list[list[str | float]]:
    """Only students with a mark get a row, since an empty cell would wipe the mark in Canvas."""
    rows: list[list[str | float]] = [
        [*HEADER, column.heading],
        [POINTS, *[""] * (len(HEADER) - 1), column.maximum],
    ]
    for s, mark in marks.items():
        name = ", ".join(filter(None, [s.last_name, s.first_name]))
        rows.append([name, s.canvas_id, s.number, s.login, "", mark])
    return rows


def feedback_name(address: str) -> str | None:
    """The name under which Canvas takes feedback on a downloaded file, if that is a notebook.

    Canvas goes by the two numbers, and shows the feedback under the student's own file name. It
    drops a file whose name's last part begins with "link", so that name is left out here.
    """
    parts = CANVAS_FILE.fullmatch(address)
    if not parts or not re.search(r"\.ipynb(\.txt|\.json)?$", address, re.IGNORECASE):
        return None
    return f"{address[: parts.start('file')]}feedback.ipynb"


def _number(text: str) -> float | None:
    """Points as Canvas writes them. "1,000" could be a thousand or one, so is not read."""
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d\d?)?", text) else None


def _is_points_row(row: list[str]) -> bool:
    return plain_heading(POINTS) in map(plain_heading, row)
