"""Where each student stands: the judge's result together with what a person has entered."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from grader.course.attempts import load_log
from grader.course.folder import Course
from grader.course.results import Result, load_result
from grader.course.roster import load_roster
from grader.errors import printable
from grader.judge.assignment import Assignment
from grader.judge.sheet import plain_id
from grader.nbgrader_side.gradebook import Entry, Marksheet
from grader.nbgrader_side.late import doubts_about_time
from grader.nbgrader_side.record import fingerprint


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
        return max(0, sum(entry.score or 0 for entry in self.entries.values()) - self.late_penalty)

    @property
    def unmarked(self) -> float:
        """The points of a written answer that a person has yet to mark."""
        waiting = [exercise for exercise, entry in self.entries.items() if entry.score is None]
        return sum(self.points[e] for e in waiting) if self.status == "graded" else 0

    @property
    def max_score(self) -> float:
        """What the score is out of. Unmarked work counts on neither side."""
        return sum(self.points.values()) - self.unmarked


def standings(course: Course, assignment: Assignment, sheet: Marksheet) -> list[Standing]:
    """Everyone in the gradebook or in `submitted`, in order of ID, but for dropped students."""
    name, points = assignment.name, sheet.points
    enrolled = sheet.students()
    submitters, strays = set(course.submitters(name, enrolled)), course.strays(name)
    known = set(map(plain_id, [*enrolled, *submitters]))
    lateness, all_entries, log = sheet.lateness(), sheet.entries(), load_log(course, name)

    def standing(student: str) -> Standing:
        result, entries = load_result(course, name, student), all_entries[student]
        doubts = [
            f"{work} may be this student's: settle it with course collect --match."
            for work, students in log.unmatched.items()
            if student in students
        ]
        if student not in submitters:
            is_gone = entries and (student in log.in_use or student not in log.attempts)
            note = "The graded files are gone." if is_gone else " ".join(doubts)
            if stray := strays.get(plain_id(student)):
                note = f"{stray.relative_to(course.root)} belongs in submitted/{student}/{name}/."
            return Standing(student, "needs_attention" if note else "missing", points, note)
        if not entries or result.fingerprint != fingerprint(course, name, student, sheet):
            return Standing(student, "needs_attention", points, f"Run: course grade {name}")
        doubts += doubts_about_time(log.current(student), lateness[student])
        note = " ".join(dict.fromkeys([*_causes(assignment, result, entries, points), *doubts]))
        return Standing(
            student=student,
            status="needs_attention" if note else "graded",
            points=points,
            note=note,
            result=result,
            entries=entries,
            late_penalty=lateness[student].penalty,
        )

    everyone = {*enrolled, *submitters, *(set(strays) - known)} - load_roster(course).dropped
    return [standing(student) for student in sorted(everyone)]


def summary(class_: list[Standing]) -> str:
    """The counts, and who needs attention and why."""
    count = Counter(standing.status for standing in class_)
    lines = [
        f"Graded: {count['graded']}. Need attention: {count['needs_attention']}. "
        f"Missing: {count['missing']}."
    ]
    lines += [printable(f"  {s.student}: {s.note}") for s in class_ if s.note]
    if unmarked := sum(bool(standing.unmarked) for standing in class_):
        lines.append(f"Written answers to mark in formgrader: {unmarked}.")
    return "\n".join(lines)


def _causes(
    assignment: Assignment, result: Result, entries: dict[str, Entry], points: dict[str, float]
) -> list[str]:
    """What a person has to settle, apart from marking the written answer."""
    written = assignment.written and assignment.written.id
    automatic = [e for e in result.marks if e != written and points[e] > 0]
    return [result.marks[e].message for e in automatic if entries[e].score is None] + [
        f"{exercise} changed after it was marked by hand."
        for exercise in result.changed
        if entries[exercise].flagged
    ]
