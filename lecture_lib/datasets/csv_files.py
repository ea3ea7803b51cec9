"""Read and write the CSV files that the real data sets are stored in."""

import csv
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path


def read_csv(package: str, name: str) -> tuple[list[str], list[list[str]]]:
    """The header and the rows, as text, of the file with this name in a data set's package."""
    text = files(package).joinpath(name).read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines())
    return header, rows


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    """Write the rows, header first, with the same bytes on every system."""
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
