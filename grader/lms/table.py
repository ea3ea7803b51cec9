"""Read a list of people from CSV or xlsx, and write CSV in which no text becomes a formula."""

import csv
import io
import re
import warnings
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from grader.course.roster import plain_name
from grader.errors import CourseError, printable, short_list

# The headings under which class lists hold each field, best first, as `plain_name` spells them.
HEADINGS = {
    field: headings.split()
    for field, headings in {
        "id": "studentid id",
        "login": "sisloginid loginid login username userid netid anmeldename",
        "number": "sisuserid idnumber studentnumber studentno studentidnumber sid "
        "matriculationnumber matrikelnummer idnummer numerodidentification numerodeid",
        "email": "email emailaddress mail studentemail emailadresse",
        "first_name": "firstname givenname forename vorname prenom nombre",
        "last_name": "lastname surname familyname nachname nomdefamille nom apellidos",
        "name": "fullname studentname name student",
        "role": "role roles",
    }.items()
}
ALL_HEADINGS = {heading for headings in HEADINGS.values() for heading in headings}
ID_HEADINGS = {*HEADINGS["id"], *HEADINGS["login"], *HEADINGS["number"], *HEADINGS["email"]}

MAX_BYTES, MAX_ROWS, MAX_COLUMNS = 5_000_000, 20_000, 500
EMAIL = re.compile(r"[^@\s,;|\"]+@[^@\s,;|\"]+")
FOOTER = re.compile(r"(grand )?(total|sum|count)(:.*| students.*)?", re.IGNORECASE)
TEXT_MARK = re.compile(r"""^="(.*)"$|^'(?=[-=+@\d])""")  # ="007" and '007 both say "this is text"
# Where a comma is the decimal mark, spreadsheets start a new cell at each semicolon.
FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=\s*(?:[=+@]|-(?!\Z)))")
SENTINEL = "\0"  # put after the text, where only an unclosed quotation mark joins it to a cell
SAVE_AGAIN = "Save it as .xlsx or as “CSV UTF-8”."

Rows = dict[int, list[str]]  # by line number


@dataclass(frozen=True)
class Table:
    """The headings, and the filled rows below them, all of one length.

    A file that is not Unicode does not say which letters its other bytes stand for, so whatever
    is not ASCII in it `is_guessed`.
    """

    source: str
    header: list[str]
    rows: Rows
    is_guessed: bool = False

    @cached_property
    def plain_header(self) -> list[str]:
        """The headings without case, accents, spaces or punctuation."""
        return list(map(plain_name, self.header))

    @property
    def warning(self) -> str:
        """The guessed text as it was read, and what to do. Empty if nothing was guessed."""
        if not self.is_guessed:
            return ""
        rows = [self.header, *self.rows.values()]
        guessed = {cell[:40] for row in rows for cell in row if not cell.isascii()}
        return printable(
            f"{self.source} is not Unicode, so these had to be guessed: {short_list(guessed)}. "
            f"If any is wrong, do this and give the file again: {SAVE_AGAIN}"
        )

    def find(self, *headings: str) -> int | None:
        """The index of the column under the first of these plain headings that the table has."""
        for heading in headings:
            if heading in self.plain_header:
                return self.plain_header.index(heading)
        return None

    def has(self, *headings: str) -> bool:
        """Whether the table has any of these plain headings."""
        return self.find(*headings) is not None

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows.values()]


def read_table(path: Path, id_headings: Collection[str] = ()) -> Table:
    """Read the table whose header has one of `ID_HEADINGS` or `id_headings`.

    Titles above the header, empty rows, repeats of the header and a total are left out.
    """
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(f"{path} is over {MAX_BYTES:,} bytes, too large for a class list.")
    data = path.read_bytes()
    is_workbook = data.startswith(b"PK\x03\x04")
    text, is_guessed = ("", False) if is_workbook else _decoded(data)
    readings = _rows_by_sheet(path) if is_workbook else _rows_by_separator(path, text)
    if any(len(rows) > MAX_ROWS for rows in readings.values()):
        raise CourseError(f"{path} has over {MAX_ROWS:,} rows, too many for a class list.")

    wanted = ID_HEADINGS.union(id_headings)
    tops = {key: line for key, rows in readings.items() if (line := _header_line(rows, wanted))}
    if not tops:
        raise CourseError(f"{path} needs a column headed student_id, id, login or email.")
    if is_workbook and len(tops) > 1:
        raise CourseError(f"{path} lists people on several sheets: {', '.join(tops)}. Keep one.")
    best = max(tops, key=lambda key: _header_score(readings[key][tops[key]]))
    rows, top = readings[best], tops[best]
    return Table(str(path), rows[top], _body(path, rows, top), is_guessed)


def csv_text(rows: Iterable[Iterable[str | float | None]], quote_all: bool = False) -> str:
    """The rows as CSV. Text that a spreadsheet would take for a formula gets an apostrophe."""

    def cell(value: str | float | None) -> str:
        if isinstance(value, str):
            return FORMULA_START.sub(r"\1'", value)
        return "" if value is None else f"{round(value, 2):.10g}"

    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerows(map(cell, row) for row in rows)
    return text.getvalue()


def number_in(cell: str, max_decimals: int) -> float | None:
    """The number in a cell, with a point or a comma before its decimals. None for other text."""
    is_number = re.fullmatch(rf"\d+([.,]\d{{1,{max_decimals}}})?", cell)
    return float(cell.replace(",", ".")) if is_number else None


def _decoded(data: bytes) -> tuple[str, bool]:
    """The text, and whether its encoding had to be guessed."""
    from bs4 import UnicodeDammit  # slow to import

    read = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    is_unicode = (read.original_encoding or "utf").lower().startswith("utf")
    return read.unicode_markup or "", not is_unicode or read.contains_replacement_characters


def _rows_by_separator(path: Path, text: str) -> dict[str, Rows]:
    """The rows that the text has under each separator that it might use."""
    if "\0" in text:
        raise CourseError(f"{path} is neither text nor an .xlsx workbook. {SAVE_AGAIN}")
    csv.field_size_limit(MAX_BYTES)
    readings = {}
    for separator in ",;\t|":
        lines = io.StringIO(f"{text}\n{SENTINEL}", newline=None)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows = _filled_rows((reader.line_num, row) for row in reader)
        if rows.get(reader.line_num) == [SENTINEL]:
            del rows[reader.line_num]
        readings[separator] = rows
    return readings


def _rows_by_sheet(path: Path) -> dict[str, Rows]:
    """The rows of each visible sheet in a workbook."""
    from openpyxl import load_workbook  # slow to import, and seldom needed

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in ZipFile(file).infolist()) > 10 * MAX_BYTES:
                raise ValueError("it is too large when unpacked")
            sheets = {}
            for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some programs state a wrong size
                    rows = islice(sheet.iter_rows(), 10 * MAX_ROWS)
                    texts = (map(_cell_text, row[:MAX_COLUMNS]) for row in rows)
                    sheets[sheet.title] = _filled_rows(enumerate(texts, 1))
            return sheets
    except Exception as error:  # openpyxl has no exception of its own for a damaged file
        raise CourseError(f"{path} cannot be read as a workbook: {error}. {SAVE_AGAIN}") from None


def _cell_text(cell: Any) -> str:
    """A cell as the spreadsheet shows it: 7 in the format 000 is 007, and 0.75 in 0% is 75%."""
    if isinstance(cell.value, datetime):
        return _time_text(cell.value, cell.number_format.lower())
    if isinstance(cell.value, int | float) and re.search(r"[0#] ?%", cell.number_format):
        return f"{100 * cell.value:.12g}%"
    if isinstance(cell.value, int | float) and cell.value == int(cell.value):
        width = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return str(int(cell.value)).zfill(width)
    return "" if cell.value is None else str(cell.value)


def _time_text(time: datetime, number_format: str) -> str:
    """The time with the year first, and without a midnight or zero seconds that are not shown."""
    text = f"{time + timedelta(milliseconds=500):%Y-%m-%d %H:%M:%S}"  # to the nearest second
    if "h" not in number_format and text.endswith(" 00:00:00"):
        return text.removesuffix(" 00:00:00")
    return text if "ss" in number_format else text.removesuffix(":00")


def _filled_rows(numbered: Iterable[tuple[int, Iterable[str]]]) -> Rows:
    """The rows that are not empty, without `TEXT_MARK`s or empty cells at their ends."""
    rows: Rows = {}
    for line, cells in numbered:
        row = [TEXT_MARK.sub(r"\1", cell.strip()) for cell in cells]
        while row and not row[-1]:
            row.pop()
        if row:
            rows[line] = row
        if len(rows) > MAX_ROWS:
            break
    return rows


def _header_line(rows: Rows, id_headings: set[str]) -> int | None:
    """The line most like a header or, in an unknown language, the one above the first address."""
    lines = list(islice(rows, 50))
    if known := [line for line in lines if id_headings & set(map(plain_name, rows[line]))]:
        return max(known, key=lambda line: _header_score(rows[line]))
    above = None
    for line in lines:
        if any(map(EMAIL.fullmatch, rows[line])):
            return above if above and len(rows[above]) >= len(rows[line]) else None
        above = line
    return None


def _header_score(row: list[str]) -> tuple[int, int]:
    """How much a row looks like a header: its known headings, and then its length."""
    return len(ALL_HEADINGS & set(map(plain_name, row))), len(row)


def _body(path: Path, rows: Rows, header_line: int) -> Rows:
    """The rows of people below the header, each padded to its length."""
    header = rows[header_line]
    body = {line: row for line, row in rows.items() if line > header_line and row != header}
    if body:
        first_cell_of_last_row = next(filter(None, body[max(body)]))
        if FOOTER.fullmatch(first_cell_of_last_row):
            del body[max(body)]
    for line, row in body.items():
        if row[-1].endswith(SENTINEL):
            raise CourseError(f"{path} has a quotation mark that is not closed: {row[-1][:30]!r}")
        if len(row) > len(header):
            raise CourseError(f"Line {line} of {path} has more values than there are headings.")
    return {line: row + [""] * (len(header) - len(row)) for line, row in body.items()}
