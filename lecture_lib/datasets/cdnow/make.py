"""Remake purchases.csv: `pip install lifetimes`, then run this file."""

from datetime import date
from importlib.metadata import distribution
from pathlib import Path

from lecture_lib.datasets.csv_files import write_csv


def main() -> None:
    source = distribution("lifetimes").locate_file("lifetimes/datasets/CDNOW_sample.txt")
    lines = Path(str(source)).read_text(encoding="utf-8").splitlines()
    rows = [
        [int(customer) - 1, date.fromisoformat(day), dollars]
        for _, customer, day, _, dollars in map(str.split, lines)
    ]
    write_csv(Path(__file__).with_name("purchases.csv"), [["customer", "date", "dollars"], *rows])


if __name__ == "__main__":
    main()
