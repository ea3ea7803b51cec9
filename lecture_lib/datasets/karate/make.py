"""Remake members.csv: `pip install networkx`, then run this file."""

from importlib import import_module
from pathlib import Path

from lecture_lib.datasets.csv_files import write_csv


def main() -> None:
    club = import_module("networkx").karate_club_graph()
    rows = [
        [member + 1, side, " ".join(str(friend + 1) for friend in sorted(club[member]))]
        for member, side in club.nodes(data="club")
    ]
    write_csv(Path(__file__).with_name("members.csv"), [["member", "side", "friends"], *rows])


if __name__ == "__main__":
    main()
