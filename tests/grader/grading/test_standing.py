"""The rules for a student's standing, on records that are made up here."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from grader.course.attempts import Attempt
from grader.course.results import Result
from grader.grading.standing import GradingStatus, Records, standing_of
from grader.judge.marks import Mark
from grader.nbgrader_side.gradebook import Entry
from grader.nbgrader_side.late import Lateness

RESULT = Result({"block": Mark(2, 3, "Nearly.")}, fingerprint="files")
ENTRY = Entry(auto=2, manual=None, extra=None, flagged=False, comment=None)
ABSENT = Records("s1", "linkage", {"block": 3})
MARKED = replace(ABSENT, fingerprint="files", result=RESULT, entries={"block": ENTRY})
GONE = replace(MARKED, fingerprint=None, download_notes=["Collect."])
DUE = datetime(2027, 3, 1, tzinfo=UTC)
UNDATED = replace(MARKED, lateness=Lateness(due_if_undated=DUE))


def collected(seconds_after_due, **details):
    attempt = Attempt("digest", "Canvas", "1", 0, DUE.timestamp() + seconds_after_due, **details)
    return replace(UNDATED, attempt=attempt)


@pytest.mark.parametrize(
    ("records", "score"),
    [
        (MARKED, 2),
        (replace(MARKED, entries={"block": replace(ENTRY, manual=1, extra=0.5)}), 1.5),
        (replace(MARKED, lateness=Lateness(penalty=0.5)), 1.5),
        (replace(MARKED, possible_work=Path("submitted/s1/linkage")), 2),
        (collected(0), 2),
        (collected(1, on_time=True), 2),
    ],
)
def test_graded(records, score):
    standing = standing_of(records)
    assert (standing.status, standing.score) == (GradingStatus.GRADED, score)


@pytest.mark.parametrize("records", [ABSENT, replace(MARKED, fingerprint=None, is_withdrawn=True)])
def test_missing(records):
    standing = standing_of(records)
    assert (standing.status, standing.score) == (GradingStatus.MISSING, None)


@pytest.mark.parametrize(
    ("records", "note"),
    [
        (replace(GONE, possible_work=Path("s1.ipynb")), "s1.ipynb belongs in submitted/s1/"),
        (GONE, "The graded files are gone."),
        (replace(GONE, entries={}), "Collect."),
        (replace(GONE, fingerprint="other files"), "Run: course grade"),
        (replace(MARKED, result=replace(RESULT, outdated=True)), "Run: course grade"),
        (replace(MARKED, entries={"block": replace(ENTRY, auto=0)}), "Run: course grade"),
        (replace(MARKED, download_notes=["Collect."]), "Collect."),
        (collected(1, late=False), "Canvas does not say when"),
        (collected(1), "Its time is not known"),
        (collected(1, on_time=True, late=True), "Canvas says it was late"),
    ],
)
def test_the_first_rule_that_applies_gives_the_note(records, note):
    standing = standing_of(records)
    assert (standing.status, standing.score) == (GradingStatus.NEEDS_ATTENTION, None)
    assert standing.note.startswith(note)
