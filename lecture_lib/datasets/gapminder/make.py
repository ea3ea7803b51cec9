"""Remake gapminder.csv: `npm install vega-datasets`, then run this file from the same folder."""

import json
from operator import itemgetter
from pathlib import Path

from lecture_lib.datasets.csv_files import write_csv

SOURCE = Path("node_modules/vega-datasets/data/gapminder.json")
COLUMNS = ["country", "region", "year", "life_expectancy", "fertility"]
# The source numbers them in this order, in a column that it calls "cluster".
REGIONS = [
    "South Asia",
    "Europe and Central Asia",
    "Sub-Saharan Africa",
    "America",
    "East Asia and Pacific",
    "Middle East and North Africa",
]


def main() -> None:
    records = sorted(json.loads(SOURCE.read_bytes()), key=itemgetter("country", "year"))
    figures = itemgetter("year", "life_expect", "fertility")
    rows = [[record["country"], REGIONS[record["cluster"]], *figures(record)] for record in records]
    write_csv(Path(__file__).with_name("gapminder.csv"), [COLUMNS, *rows])


if __name__ == "__main__":
    main()
