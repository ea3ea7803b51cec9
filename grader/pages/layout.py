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
SENTENCE_END = re.compile(r"([.?!:]|= -?[\d.]+)$")  # or the end of a calculation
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
    """The paragraphs, tables and verbatim parts of the text, in order.

    An unfinished sentence just above a table becomes its caption.
    """
    for passage in re.split(r"\n\s*\n", text):
        prose: list[str] = []
        for has_columns, run in groupby(passage.splitlines(), key=_has_columns):
            lines = list(run)
            if not has_columns:
                prose = lines
                continue
            caption = prose[-1] if prose and not SENTENCE_END.search(prose[-1]) else ""
            table = _table(caption, lines)
            yield from _paragraph(prose[:-1] if table and caption else prose)
            yield table or Verbatim("\n".join(lines))
            prose = []
        yield from _paragraph(prose)


def _has_columns(line: str) -> bool:
    return bool(COLUMN_GAP.search(line.strip()) or COORDINATES.fullmatch(line))


def _table(caption: str, lines: list[str]) -> Table | None:
    """The lines as a table, or None if they are neither named points nor a full grid of cells."""
    grid = [COLUMN_GAP.split(line.strip()) for line in lines]
    cells = [cell for row in grid for cell in row]
    if all(map(COORDINATES.fullmatch, cells)):
        names, xs, ys = zip(*COORDINATES.findall(" ".join(cells)), strict=True)
        return Table(caption, ["point", *names], [["x", *xs], ["y", *ys]])
    header, *rows = grid
    if not rows:
        return None
    has_empty_corner = lines[0].startswith(" ") and len(header) == len(rows[0]) - 1
    if has_empty_corner:
        header = ["", *header]
    is_rectangle = all(len(row) == len(header) for row in rows)
    return Table(caption, header, rows) if is_rectangle else None


def _paragraph(lines: list[str]) -> list[Paragraph]:
    """One paragraph, with wrapped lines joined again, or none if there are no lines."""
    joined: list[str] = []
    for before, line in zip(["", *lines], lines, strict=False):
        if len(before) >= FULL_LINE and not SENTENCE_END.search(before):
            joined[-1] += f" {line.strip()}"
        else:
            joined.append(line.strip())
    return [Paragraph(joined)] if joined else []
