"""The students in a Canvas, Moodle or Gradescope export, or in a plain list."""

import re
import unicodedata
from typing import Any

from grader.course.roster import Student, id_fault
from grader.errors import CourseError
from grader.judge.sheet import plain_id
from grader.lms.canvas import is_gradebook, student_rows
from grader.lms.headings import FIELDS, plain_heading
from grader.lms.moodle import is_worksheet, name_place
from grader.lms.table import EMAIL, SAVE_AGAIN, Table

STAFF = re.compile(r"ta|instructor|reader|observer|designer|manager|tutor|(nonediting)?teacher")
NOTHING = {"-", "n/a", "#n/a", "null", "none"}
ID_FROM = ("id", "login", "number", "email", "canvas_id")


def students_in(table: Table) -> list[Student]:
    """A student's ID in the course is the first of `ID_FROM` that their row has."""
    students: dict[str, Student] = {}
    for line, details in details_in(table).items():
        where = f"Line {line} of {table.source}"
        details["id"] = next((details[field] for field in ID_FROM if field in details), "")
        row = table.rows[line]
        is_title = " " in details["id"] and len(row) > 1 == sum(map(bool, row))
        if is_title or not any(map(str.isalnum, details["id"])):
            raise CourseError(f"{where} has no student's ID. Fill it in, or remove the line.")
        if fault := id_fault(details["id"]):
            raise CourseError(f"{where} {fault}")
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", details["id"], re.IGNORECASE):
            raise CourseError(
                f"{where} has the ID {details['id']}: a spreadsheet has rounded it. "
                "Use the file as it was downloaded."
            )
        student = Student(**details)
        if students.setdefault(plain_id(student.id), student) != student:
            raise CourseError(f"{where} repeats the ID {student.id!r} with other details.")
    if not students:
        raise CourseError(f"{table.source} has headings but no students.")
    return list(students.values())


def details_in(table: Table) -> dict[int, dict[str, Any]]:
    """By line, the fields of `Student` that each student's row fills."""
    places, found = _places(table), {}
    for line, row in (student_rows(table) if is_gradebook(table) else table.rows).items():
        cells = {field: row[place] for field, place in places.items()}
        details = {
            field: unicodedata.normalize("NFC", " ".join(cell.split()))
            for field, cell in cells.items()
            if cell and not (field in ID_FROM and cell.casefold() in NOTHING)
        }
        for field in details.keys() & ID_FROM:
            details[field] = re.sub(r"^(\d+)\.0$", r"\1", details[field])
        if not STAFF.fullmatch(plain_heading(details.pop("role", ""))):
            _check_ids(table, line, [details[field] for field in ID_FROM if field in details])
            found[line] = _with_split_name(details)
    return found


def _check_ids(table: Table, line: int, ids: list[str]) -> None:
    """A misread ID would make a second student, or give work to the wrong one."""
    for given in ids:
        if table.is_guessed and not given.isascii():
            raise CourseError(
                f"{table.source} is not Unicode, so {given!r} on line {line} may be misread. "
                f"{SAVE_AGAIN}"
            )
        if "\N{REPLACEMENT CHARACTER}" in given:
            raise CourseError(
                f"A letter of {given!r}, on line {line} of {table.source}, was lost when the file "
                "was saved. Use the file as it was downloaded."
            )


def _places(table: Table) -> dict[str, int]:
    places = {field: table.place(*headings) for field, headings in FIELDS.items()}
    if is_gradebook(table):
        places |= {"canvas_id": table.place("id"), "id": None}
    elif is_worksheet(table):  # a participant's number holds for one assignment, so is no ID
        places |= {"id": None, "name": name_place(table)}
    if places["email"] is None:
        columns = (list(filter(None, table.column(n))) for n in range(len(table.header)))
        addresses = (n for n, c in enumerate(columns) if c and all(map(EMAIL.fullmatch, c)))
        places["email"] = next(addresses, None)
    plain = list(map(plain_heading, table.header))
    for field in ID_FROM:
        if (place := places.get(field)) is not None and plain.count(plain[place]) > 1:
            raise CourseError(f"{table.source} has two columns headed {table.header[place]}.")
    return {field: place for field, place in places.items() if place is not None}


def _with_split_name(details: dict[str, str]) -> dict[str, str]:
    """One column of names holds "Last, First", "First Last" or, beside first names, "Last"."""
    name = details.pop("name", "")
    if "last_name" in details or not name:
        return details
    if "first_name" in details:
        return details | {"last_name": name.removeprefix(details["first_name"] + " ")}
    last, comma, first = name.partition(",")
    if not comma:
        first, _, last = name.rpartition(" ")
    return details | {"first_name": first.strip(), "last_name": last.strip()}
