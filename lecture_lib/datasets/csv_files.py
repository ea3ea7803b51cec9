"""Read the CSV files that the real data sets are stored in."""

import csv
from importlib.resources import files


def read_csv(package: str, name: str) -> tuple[list[str], list[list[str]]]:
    """The header and the rows, as text, of the file with this name in a data set's package."""
    text = files(package).joinpath(name).read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines())
    return header, rows
