"""A new LMS is one adapter and one registry line. This LMS and its students are made up."""

import re
import zipfile
from dataclasses import replace

import pytest

from grader.lms.adapter import Adapter, AutograderHost, RosterLayout, Upload
from grader.lms.matching import by_ids, by_name
from grader.lms.registry import ADAPTERS, AUTOGRADER_HOSTS, adapter_named
from grader.lms.table import csv_text
from grader.lms.times import clock_time
from tests.grader.lms.systems import read_csv, write_csv, write_zip


class Acme(Adapter):
    """It puts "#" before a number, and names a folder like "17 - Ann Sample - 1 Jul 2026 9:30"."""

    name = "Acme"
    id_headings = ("acmeno",)
    file_pattern = re.compile(r"(?P<key>\d+) - (?P<name>[^/]+) - (?P<time>[^/]+)/(?P<file>.+)")
    rules = (by_ids, by_name)
    export_options = ("column",)

    def roster_layout(self, table):
        if not table.has("acmeno"):
            return None
        rows = {line: [cell.lstrip("#") for cell in row] for line, row in table.rows.items()}
        return RosterLayout(rows, {"number": table.find("acmeno")})

    def is_submission_folder(self, folder):
        return bool(self.file_pattern.fullmatch(f"{folder}/file"))

    def submission(self, matches, sources):
        submission = super().submission(matches, sources)
        return replace(submission, ids=(submission.key,), clock=clock_time(matches[0]["time"]))

    def upload(self, context, marks):
        numbers = {student: context.roster.students[student].number for student in marks.shares}
        rows = [[f"#{numbers[student]}", 100 * share] for student, share in marks.shares.items()]
        return Upload(
            text=csv_text([["Acme no.", context.options.column or marks.title], *rows]),
            count=len(rows),
            maximum=100,
            instructions="Give both files to Acme.",
            feedback_names={student: f"{number}.html" for student, number in numbers.items()},
        )


@pytest.fixture
def desk(desk, tmp_path, monkeypatch):
    monkeypatch.setitem(ADAPTERS, "acme", f"{__name__}:Acme")
    rows = [["Acme no.", "Name"], ["#17", "Ann Sample"], ["#18", "Bo Sample"], ["#19", "Cy Sample"]]
    assert "New: 3." in desk("roster", write_csv(tmp_path / "roster.csv", rows))
    return desk


def test_roster_collect_and_export_go_through_a_new_adapter(desk, tmp_path):
    desk("due warmup '2026-07-01 17:00' --zone Europe/London --penalty 10")
    files = {
        "17 - Ann Renamed - 1 Jul 2026 16:30/a.ipynb": desk.notebook("17"),
        "900 - Bo Sample - 1 Jul 2026 17:30/b.ipynb": desk.notebook("18"),
        "901 - A Stranger - 1 Jul 2026 9:30/c.ipynb": "",
    }
    download = write_zip(tmp_path / "acme.zip", files)
    assert "901 (A Stranger, 901): not on the class list." in desk("collect warmup", download)
    desk("collect warmup --strict", download, "--match", "901=none")
    assert desk.scores() == {"17": "8", "18": "7", "19": "missing"}

    said = desk("export warmup --to acme --zero-unmarked --column Week1 --strict")
    assert "Marks of 2 of 3 students" in said and "Give both files to Acme." in said
    marks = read_csv(desk.root / "exports/warmup-acme.csv")
    assert marks == [["Acme no.", "Week1"], ["#17", "80"], ["#18", "70"]]
    with zipfile.ZipFile(desk.root / "exports/warmup-acme-feedback.zip") as feedback:
        assert feedback.namelist() == ["17.html", "18.html"]


def test_a_download_of_one_submission_is_not_taken_for_a_wrapper(desk, tmp_path):
    files = {"900 - Bo Sample - 1 Jul 2026 9:30/b.ipynb": "work"}
    desk("collect warmup --strict", write_zip(tmp_path / "acme.zip", files))
    assert (desk.root / "submitted/18/warmup/warmup.ipynb").read_text() == "work"


def test_the_command_line_knows_the_adapter_and_its_options(desk):
    assert "|acme|" in desk("export --help")
    assert " or brightspace or acme." in desk("export warmup --to csv --column x", code=1)
    assert " or brightspace." in desk("export warmup --to acme --gradebook x", code=1)


def test_the_registry_knows_which_adapters_take_an_autograder():
    hosts = {name for name in ADAPTERS if isinstance(adapter_named(name), AutograderHost)}
    assert hosts == AUTOGRADER_HOSTS
