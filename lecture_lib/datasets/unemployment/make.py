"""Remake unemployment.csv: `npm install vega-datasets`, then run this file from the same folder."""

import json
from pathlib import Path

from lecture_lib.datasets.csv_files import write_csv

SOURCE = Path("node_modules/vega-datasets/data/unemployment-across-industries.json")


def main() -> None:
    rates = {
        (f"{record['year']}-{record['month']:02}", record["series"]): record["rate"]
        for record in json.loads(SOURCE.read_bytes())
    }
    months = sorted({month for month, _ in rates})
    industries = sorted({industry for _, industry in rates})
    rows = [[month, *(rates[month, industry] for industry in industries)] for month in months]
    write_csv(Path(__file__).with_name("unemployment.csv"), [["month", *industries], *rows])


if __name__ == "__main__":
    main()
