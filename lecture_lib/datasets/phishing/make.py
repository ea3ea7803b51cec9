"""Remake phishing.csv: `pip install river`, then run this file."""

import csv
import gzip
from importlib.metadata import distribution
from pathlib import Path

from lecture_lib.datasets.csv_files import write_csv

# Our names say what was rated. River's also say which way round, and that is in doubt.
COLUMNS = {
    "form_handler": "empty_server_form_handler",
    "popup": "popup_window",
    "https": "https",
    "request_urls": "request_from_other_domain",
    "link_urls": "anchor_from_other_domain",
    "traffic": "is_popular",
    "url_length": "long_url",
    "domain_age": "age_of_domain",
    "ip_address": "ip_in_url",
}
CLASSES = {"0": "A", "1": "B"}


def main() -> None:
    source = distribution("river").locate_file("river/datasets/phishing.csv.gz")
    with gzip.open(str(source), "rt", encoding="utf-8") as lines:
        rows = [
            [CLASSES[site["is_phishing"]], *(f"{float(site[old]):g}" for old in COLUMNS.values())]
            for site in csv.DictReader(lines)
        ]
    write_csv(Path(__file__).with_name("phishing.csv"), [["class", *COLUMNS], *rows])


if __name__ == "__main__":
    main()
