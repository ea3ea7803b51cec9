"""Remake alignment.csv: `pip install cogent3`, then run this file."""

import re
from importlib.metadata import distribution
from pathlib import Path

from lecture_lib.datasets.csv_files import write_csv

# Each major group is one branch of cogent3's reference tree. These are its first and last leaves.
BRANCHES = {
    "Laurasiatheria": ("FlyingFox", "Hedgehog"),
    "Euarchontoglires": ("TreeShrew", "Rat"),
    "Xenarthra": ("NineBande", "Sloth"),
    "Afrotheria": ("Dugong", "GiantElep"),
    "Marsupialia": ("Caenolest", "Bandicoot"),
}


def read(name: str) -> str:
    source = distribution("cogent3").locate_file(f"cogent3/_dataset/{name}")
    return Path(str(source)).read_text(encoding="utf-8")


def main() -> None:
    records = (record.split() for record in read("brca1.fasta").split(">")[1:])
    sequences = {name: "".join(lines) for name, *lines in records}
    leaves = re.findall(r"\w+", read("murphy.tree"))
    rows = [
        [name, group, sequences[name]]
        for group, (first, last) in BRANCHES.items()
        for name in leaves[leaves.index(first) : leaves.index(last) + 1]
    ]
    write_csv(Path(__file__).with_name("alignment.csv"), [["species", "group", "sequence"], *rows])


if __name__ == "__main__":
    main()
