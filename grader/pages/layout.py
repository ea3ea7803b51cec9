"""Find the paragraphs and tables in a pencil problem's question and working.

Releases store these as plain text, which is how a notebook prints them. Lines are wrapped by hand,
and the columns of a table stand at least two spaces apart.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

COLUMN_GAP = re.compile(r" {2,}")
COORDINATES = re.compile(r"(\w) \((-?\d+), (-?\d+)\)")
FINISHED = re.compile(r"([.?!:]|= -?[\d.]+)$")  # the end of a sentence or of a calculation
FULL_LINE = 60  # a line of this many characters may have been wrapped


@dataclass(frozen=True)
class Paragraph:
    lines: list[str]


@dataclass(frozen=True)
class Table:
    """The first cell of each row names the row."""

    caption: str
    header: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Verbatim:
    """Text that is lined up with spaces, but is not a table."""

    text: str


Block = Paragraph | Table | Verbatim


def blocks_in(text: str) -> Iterator[Block]:
    """The parts of the text, in order."""
    for passage in re.split(r"\n\s*\n", text):
        prose: list[str] = []
        for has_columns, run in groupby(passage.splitlines(), key=_has_columns):
            lines = list(run)
            if not has_columns:
                prose = lines
                continue
            caption = prose[-1] if prose and not FINISHED.search(prose[-1]) else ""
            table = _table(caption, lines)
            yield from _paragraph(prose[:-1] if table and caption else prose)
            yield table or Verbatim("\n".join(lines))
            prose = []
        yield from _paragraph(prose)


def _has_columns(line: str) -> bool:
    return bool(COLUMN_GAP.search(line.strip()) or COORDINATES.fullmatch(line))


def _table(caption: str, lines: list[str]) -> Table | None:
    header, *rows = split = [COLUMN_GAP.split(line.strip()) for line in lines]
    cells = [cell for row in split for cell in row]
    if all(map(COORDINATES.fullmatch, cells)):
        names, xs, ys = zip(*COORDINATES.findall(" ".join(cells)), strict=True)
        return Table(caption, ["point", *names], [["x", *xs], ["y", *ys]])
    if rows and lines[0].startswith(" ") and len(header) == len(rows[0]) - 1:
        header = ["", *header]
    is_rectangle = rows and all(len(row) == len(header) for row in rows)
    return Table(caption, header, rows) if is_rectangle else None


def _paragraph(lines: list[str]) -> list[Paragraph]:
    """The lines, if there are any, with those that were wrapped joined again."""
    joined: list[str] = []
    for before, line in zip(["", *lines], lines, strict=False):
        if len(before) >= FULL_LINE and not FINISHED.search(before):
            joined[-1] += f" {line.strip()}"
        else:
            joined.append(line.strip())
    return [Paragraph(joined)] if joined else []
