"""Read a list of people from CSV or xlsx, and write CSV in which no text becomes a formula."""

import csv
import io
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from bs4 import UnicodeDammit

from grader.errors import CourseError, printable, short_list
from grader.lms.headings import FIELDS, IDENTIFYING, plain_heading

MOST_BYTES, MOST_ROWS, MOST_COLUMNS = 5_000_000, 20_000, 500
EMAIL = re.compile(r"[^@\s,;|\"]+@[^@\s,;|\"]+")
# Where a comma is the decimal mark, spreadsheets start a new cell at each semicolon.
FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=\s*(?:[=+@]|-(?!\Z)))")
END = "\0"  # put after the text, where only an unclosed quotation mark joins it to a cell
FOOTER = re.compile(r"(grand )?(total|sum|count)(:.*| students.*)?", re.IGNORECASE)
SAVE_AGAIN = "Save it as .xlsx or as “CSV UTF-8”."

Rows = dict[int, list[str]]


@dataclass(frozen=True)
class Table:
    """The headings, and the filled rows below them by line number, all of one length.

    A file that is not Unicode does not say which letters its other bytes stand for, so whatever
    is not ASCII in it `is_guessed`.
    """

    source: str
    header: list[str]
    rows: Rows
    is_guessed: bool = False

    @property
    def warning(self) -> str:
        """The guessed text as it was read, and the cure. Empty if nothing was guessed."""
        if not self.is_guessed:
            return ""
        rows = [self.header, *self.rows.values()]
        guessed = {cell[:40] for row in rows for cell in row if not cell.isascii()}
        return printable(
            f"{self.source} is not Unicode, so these had to be guessed: {short_list(guessed)}. "
            f"If any is wrong, do this and give the file again: {SAVE_AGAIN}"
        )

    def place(self, *headings: str) -> int | None:
        """The column under the first of these plain headings that the table has."""
        plain = list(map(plain_heading, self.header))
        return next((plain.index(heading) for heading in headings if heading in plain), None)

    def column(self, place: int) -> list[str]:
        return [row[place] for row in self.rows.values()]


def read_table(path: Path) -> Table:
    """Titles above the headings, empty rows, repeated headings and a total are passed over."""
    if path.stat().st_size > MOST_BYTES:
        raise CourseError(f"{path} is over {MOST_BYTES:,} bytes, too large for a class list.")
    data = path.read_bytes()
    is_workbook = data.startswith(b"PK\x03\x04")
    text, is_guessed = ("", False) if is_workbook else _decoded(data)
    readings = _sheets(path) if is_workbook else _separated(path, text)
    if any(len(rows) > MOST_ROWS for rows in readings.values()):
        raise CourseError(f"{path} has over {MOST_ROWS:,} rows, too many for a class list.")
    lines = {key: line for key, rows in readings.items() if (line := _header_line(rows))}
    if not lines:
        raise CourseError(f"{path} needs a column headed student_id, id, login or email.")
    if is_workbook and len(lines) > 1:
        raise CourseError(f"{path} lists people on several sheets: {', '.join(lines)}. Keep one.")
    best = max(lines, key=lambda key: _likeness(readings[key][lines[key]]))
    rows, top = readings[best], lines[best]
    header = rows[top]
    below = {line: row for line, row in rows.items() if line > top and row != header}
    if below and FOOTER.fullmatch(next(filter(None, below[max(below)]))):
        del below[max(below)]
    for line, row in below.items():
        if row[-1].endswith(END):
            raise CourseError(f"{path} has a quotation mark that is not closed: {row[-1][:30]!r}")
        if len(row) > len(header):
            raise CourseError(f"Line {line} of {path} has more values than there are headings.")
        row += [""] * (len(header) - len(row))
    return Table(str(path), header, below, is_guessed)


def csv_text(rows: Iterable[Iterable[str | float | None]]) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""

    def cell(value: str | float | None) -> str:
        if isinstance(value, str):
            return FORMULA_START.sub(r"\1'", value)
        return "" if value is None else f"{round(value, 2):.10g}"

    text = io.StringIO()
    csv.writer(text).writerows(map(cell, row) for row in rows)
    return text.getvalue()


def _decoded(data: bytes) -> tuple[str, bool]:
    """The text, and whether its encoding had to be guessed."""
    read = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    is_unicode = (read.original_encoding or "utf").lower().startswith("utf")
    return read.unicode_markup or "", not is_unicode or read.contains_replacement_characters


def _separated(path: Path, text: str) -> dict[str, Rows]:
    """The rows under each separator."""
    if "\0" in text:
        raise CourseError(f"{path} is neither text nor an .xlsx workbook. {SAVE_AGAIN}")
    csv.field_size_limit(MOST_BYTES)
    readings = {}
    for separator in ",;\t|":
        lines = io.StringIO(f"{text}\n{END}", newline=None)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        numbered = ((reader.line_num, row) for row in reader)
        readings[separator] = _filled(numbered)
        if readings[separator].get(reader.line_num) == [END]:
            del readings[separator][reader.line_num]
    return readings


def _sheets(path: Path) -> dict[str, Rows]:
    """The rows of each visible sheet."""
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in ZipFile(file).infolist()) > 10 * MOST_BYTES:
                raise ValueError("it is too large when unpacked")
            sheets = {}
            for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs state a wrong size
                rows = islice(sheet.iter_rows(), 10 * MOST_ROWS)
                shown = (map(_shown, row[:MOST_COLUMNS]) for row in rows)
                if sheet.sheet_state == "visible":
                    sheets[sheet.title] = _filled(enumerate(shown, 1))
            return sheets
    except Exception as error:  # openpyxl has no exception of its own for a damaged file
        raise CourseError(f"{path} cannot be read as a workbook: {error}. {SAVE_AGAIN}") from None


def _shown(cell: Any) -> str:
    """A cell as the spreadsheet shows it: 7 in the format 000 is 007."""
    if isinstance(cell.value, int | float) and cell.value == int(cell.value):
        width = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return str(int(cell.value)).zfill(width)
    return "" if cell.value is None else str(cell.value)


def _filled(numbered: Iterable[tuple[int, Iterable[str]]]) -> Rows:
    """Without empty rows, empty cells at a row's end, or the marks that say "this is text"."""
    rows: Rows = {}
    for line, cells in numbered:
        row = [re.sub(r"""^="(.*)"$|^'(?=[-=+@\d])""", r"\1", cell.strip()) for cell in cells]
        while row and not row[-1]:
            row.pop()
        if row:
            rows[line] = row
        if len(rows) > MOST_ROWS:
            break
    return rows


def _header_line(rows: Rows) -> int | None:
    """The row most like headings or, in a language not known here, the one above the addresses."""
    top = list(islice(rows, 50))
    known = [line for line in top if IDENTIFYING & set(map(plain_heading, rows[line]))]
    if known:
        return max(known, key=lambda line: _likeness(rows[line]))
    first = next((n for n, line in enumerate(top) if any(map(EMAIL.fullmatch, rows[line]))), 0)
    return top[first - 1] if first and len(rows[top[first - 1]]) >= len(rows[top[first]]) else None


def _likeness(row: list[str]) -> tuple[int, int]:
    known = {heading for headings in FIELDS.values() for heading in headings}
    return len(known & set(map(plain_heading, row))), len(row)
