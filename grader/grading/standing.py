"""Where each student stands: the judge's result together with what a person has entered."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Literal

from grader.course.attempts import load_log
from grader.course.credit import load_credit
from grader.course.doubts import doubts_about_download
from grader.course.folder import Course
from grader.course.results import Result, load_result
from grader.course.roster import load_roster
from grader.errors import printable, short_list
from grader.grading.by_hand import is_about_earlier_answer
from grader.grading.record import automatic_scores, fingerprint
from grader.judge.assignment import Assignment
from grader.judge.sheet import plain_id
from grader.nbgrader_side.gradebook import Entry, Marksheet
from grader.nbgrader_side.late import doubts_about_time
from grader.notebook.source import ID_CELL

EARLIER = "*This comment is on an earlier version of your work.*\n\n"


@dataclass(frozen=True)
class Standing:
    """`entries` is empty unless the result is about the files that are handed in now."""

    student: str
    status: Literal["graded", "needs_attention", "missing"]
    points: dict[str, float]
    note: str = ""
    result: Result = field(default_factory=lambda: Result({}))
    entries: dict[str, Entry] = field(default_factory=dict)
    late_penalty: float = 0
    comment: str = ""  # a marker's, on the submission as a whole

    @property
    def score(self) -> float | None:
        """None unless the status is graded."""
        if self.status != "graded":
            return None
        return max(0, _total(self.entries) - self.late_penalty)

    @property
    def unmarked(self) -> float:
        """The points of a written answer that a person has yet to mark."""
        waiting = [exercise for exercise, entry in self.entries.items() if entry.score is None]
        return sum(self.points[e] for e in waiting) if self.status == "graded" else 0

    @property
    def max_score(self) -> float:
        """What the score is out of. Unmarked work counts on neither side."""
        return sum(self.points.values()) - self.unmarked


def standings(
    course: Course, assignment: Assignment, sheet: Marksheet, only: str | None = None
) -> list[Standing]:
    """Everyone in the gradebook or in `submitted`, in order of ID, but for dropped students.

    With `only`, the list holds that student alone.
    """
    name, points = assignment.name, sheet.points
    enrolled, credited = sheet.students(), load_credit(course, name)
    submitters, strays = set(course.submitters(name, enrolled)), course.strays(name)
    known = set(map(plain_id, [*enrolled, *submitters]))
    all_entries = {s: _with_credit(e, credited) for s, e in sheet.entries(only).items()}
    totals = {student: _total(entries) for student, entries in all_entries.items()}
    lateness, comments = sheet.lateness(only, totals), sheet.comments(only)
    log = load_log(course, name)

    def standing(student: str) -> Standing:
        result, entries = load_result(course, name, student), all_entries.get(student, {})
        doubts = doubts_about_download(course, name, log, student)
        if student not in submitters:
            is_gone = entries and (student in log.in_use or student not in log.attempts)
            note = "The graded files are gone." if is_gone else " ".join(doubts)
            if stray := strays.get(plain_id(student)):
                note = f"{stray.relative_to(course.root)} belongs in submitted/{student}/{name}/."
            return Standing(student, "needs_attention" if note else "missing", points, note)
        if not _is_current(result, entries, fingerprint(course, name, student, sheet), points):
            return Standing(student, "needs_attention", points, f"Run: course grade {name}")
        doubts += doubts_about_time(log.current(student), lateness[student])
        note = " ".join(dict.fromkeys([*_causes(result, entries, points), *doubts]))
        said = {
            cell: EARLIER * is_about_earlier_answer(comment, cell, result, entries) + comment
            for cell, comment in comments[student].items()
        }
        return Standing(
            student=student,
            status="needs_attention" if note else "graded",
            points=points,
            note=note,
            result=result,
            entries={e: replace(entry, comment=said.get(e)) for e, entry in entries.items()},
            late_penalty=lateness[student].penalty,
            comment=said.get(ID_CELL, ""),
        )

    everyone = {*enrolled, *submitters, *(set(strays) - known)} - load_roster(course).dropped
    return [standing(student) for student in sorted(everyone) if only in (None, student)]


def summary(class_: list[Standing]) -> str:
    """The counts, and who needs attention and why. Students with the same note share a line."""
    count = Counter(standing.status for standing in class_)
    lines = [
        f"Graded: {count['graded']}. Need attention: {count['needs_attention']}. "
        f"Missing: {count['missing']}."
    ]
    students_with = defaultdict(list)
    for standing in class_:
        if standing.note:
            students_with[" ".join(standing.note.splitlines())].append(standing.student)
    lines += [printable(f"  {short_list(held)}: {note}") for note, held in students_with.items()]
    if unmarked := sum(bool(standing.unmarked) for standing in class_):
        lines.append(f"Written answers to mark in formgrader: {unmarked}.")
    return "\n".join(lines)


def _total(entries: dict[str, Entry]) -> float:
    return sum(entry.score or 0 for entry in entries.values())


def _with_credit(entries: dict[str, Entry], credited: set[str]) -> dict[str, Entry]:
    """Credit for everyone overrides a lower mark by hand, which stays in the gradebook."""
    return entries | {
        exercise: replace(entry, manual=None, flagged=False)
        for exercise, entry in entries.items()
        if exercise in credited and (entry.manual or 0) <= (entry.auto or 0)
    }


def _is_current(
    result: Result, entries: dict[str, Entry], handed_in: str, points: dict[str, float]
) -> bool:
    """Whether the result is for the files with this fingerprint, and the gradebook has its marks.

    A gradebook from a backup, or one that another course has written to, may have others.
    """
    if not entries or result.outdated or result.fingerprint != handed_in:
        return False
    return all(entries[e].auto == score for e, score in automatic_scores(result, points).items())


def _causes(result: Result, entries: dict[str, Entry], points: dict[str, float]) -> list[str]:
    """What a person has to settle. A written answer that only waits for its mark has no message."""
    left_open = [e for e in result.marks if entries[e].score is None and points[e] > 0]
    messages = [result.marks[e].message for e in left_open if result.marks[e].message]
    return [m for m in messages if not any(m != other and m in other for other in messages)] + [
        f"{exercise} changed after it was marked by hand."
        for exercise in result.changed
        if entries[exercise].flagged and entries[exercise].is_by_hand
    ]
