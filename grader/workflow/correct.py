"""`course correct`: apply corrected keys and solutions to the work that is already in."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from grader.course.assignments import released_assignment
from grader.course.corrections import (
    Correction,
    correction_of,
    edits_in_source,
    unapplied_corrections,
)
from grader.course.credit import load_credit, save_credit
from grader.course.folder import Course
from grader.course.releases import load_releases, save_release
from grader.course.results import outdate_result
from grader.course.solutions import check_solutions, with_callers
from grader.course.staging import Staging
from grader.errors import CourseError
from grader.grading.marking.marker import Marker
from grader.grading.standing import Standing, standings
from grader.judge.assignment import Assignment
from grader.lms.adapter import AutograderHost
from grader.lms.registry import adapters
from grader.nbgrader_side.gradebook import Entry, Marksheet
from grader.workflow import Progress, ignore, no_progress
from grader.workflow.grade import grade_class

Entries = dict[str, dict[str, Entry]]  # by student, then by exercise
Change = tuple[float | None, float | None]  # a score before and after


@dataclass(frozen=True)
class Findings:
    """The correction of each release, and the exercises for which everyone now has credit."""

    corrections: list[Correction]
    credited: set[str]
    changes_credit: bool  # whether the instructor gave credit or took it back


@dataclass(frozen=True)
class Move:
    """How one student's marks changed: the total, and each exercise that differs."""

    student: str
    total: Change
    exercises: dict[str, Change]


@dataclass(frozen=True)
class MarkByHand:
    """A person's mark that the judge now differs from or, if `judged` is None, credit overrides."""

    student: str
    exercise: str
    score: float
    judged: float | None


@dataclass(frozen=True)
class Corrected:
    """What came of grading again. `source_edits` are warnings about the source notebook."""

    findings: Findings
    standings: list[Standing]
    moves: list[Move]
    marks_by_hand: list[MarkByHand]
    exports_are_stale: bool
    source_edits: list[str]

    @property
    def stale_autograders(self) -> list[str]:
        """The LMSs on which an autograder, if one was uploaded, now gives the old marks."""
        if self.findings.changes_credit or any(c.keys for c in self.findings.corrections):
            return [adapter.name for adapter in adapters() if isinstance(adapter, AutograderHost)]
        return []

    @property
    def is_settled(self) -> bool:
        is_refused = any(correction.refused for correction in self.findings.corrections)
        return not (is_refused or self.source_edits or any(s.note for s in self.standings))


def correct(
    course: Course,
    name: str,
    *,
    credit: Collection[str] = (),
    no_credit: Collection[str] = (),
    same_question: Collection[str] = (),
    jobs: int | None = None,
    confined: bool = True,
    on_stored: Callable[[Findings], None] = ignore,
    progress: Progress = no_progress,
) -> Corrected:
    """Store the corrections, tell `on_stored`, and grade all the work again.

    The three collections hold exercises: to give everyone credit for, to take that back from, and
    to correct although their task was reworded.
    """
    with course.locked():
        marker = Marker(course, name, confined=confined)
        assignment, releases = marker.assignment, marker.releases.values()
        _check_exercises(assignment, credit, no_credit, same_question)
        for rule in sorted({release.rule for release in releases}):
            check_solutions(assignment.with_rule(rule), marker.secret)
        findings = Findings(
            corrections=[correction_of(course, assignment, r, same_question) for r in releases],
            credited=(load_credit(course, name) | set(credit)) - set(no_credit),
            changes_credit=bool(credit or no_credit),
        )
        with Marksheet(course, name) as sheet:
            before, entries_before = standings(course, assignment, sheet), sheet.entries()
        _store(marker, findings, graded_students=list(entries_before))
        on_stored(findings)
        marker.releases = load_releases(course, name)
        after = grade_class(marker, jobs, force=True, progress=progress)

    moves = list(_moves(before, after, entries_before))
    return Corrected(
        findings=findings,
        standings=after,
        moves=moves,
        marks_by_hand=list(_marks_by_hand(after, entries_before, findings.credited)),
        exports_are_stale=bool(moves) and any(course.root.glob(f"exports/{name}*")),
        source_edits=edits_in_source(course, assignment, marker.releases),
    )


def pending_corrections(course: Course, name: str) -> list[str]:
    """A warning for each correction that the marks do not show yet."""
    assignment, releases = released_assignment(course, name), load_releases(course, name)
    return unapplied_corrections(course, assignment, releases)


def _check_exercises(
    assignment: Assignment,
    credit: Collection[str],
    no_credit: Collection[str],
    same_question: Collection[str],
) -> None:
    if unknown := {*credit, *no_credit, *same_question} - set(assignment.points):
        known = ", ".join(assignment.points)
        raise CourseError(f"{assignment.name} has no exercise {min(unknown)!r}, only {known}.")
    if both := set(credit) & set(no_credit):
        raise CourseError(f"Give --credit or --no-credit for {min(both)}, not both.")


def _store(marker: Marker, findings: Findings, graded_students: list[str]) -> None:
    """Store the corrected releases and the credit.

    Every result is outdated first, so that after an interruption no old mark can be exported.
    """
    course, name = marker.course, marker.assignment.name
    corrected = {exercise for correction in findings.corrections for exercise in correction.keys}
    superseded = with_callers(marker.assignment, corrected)
    for student in graded_students:
        outdate_result(course, name, student, superseded)
    with Staging() as staging:
        for correction in findings.corrections:
            if correction.release != marker.releases[correction.release.id]:
                save_release(course, name, correction.release, staging)
    if findings.credited != load_credit(course, name):
        save_credit(course, name, findings.credited)


def _moves(before: list[Standing], after: list[Standing], stored: Entries) -> Iterator[Move]:
    """The students whose marks differ. If an old standing has no entries, `stored` is used."""
    earlier = {standing.student: standing for standing in before}
    for new in after:
        old = earlier.get(new.student)
        old_entries = old.entries if old and old.entries else stored.get(new.student, {})
        changes = {}
        for exercise in new.result.marks:
            if exercise in old_entries:
                was, now = old_entries[exercise].score, new.entries[exercise].score
                if _rounded(was) != _rounded(now):
                    changes[exercise] = (was, now)
        if changes:
            yield Move(new.student, (old.score if old else None, new.score), changes)


def _marks_by_hand(
    after: list[Standing], stored: Entries, credited: set[str]
) -> Iterator[MarkByHand]:
    for standing in after:
        for exercise, new in standing.entries.items():
            old = stored.get(standing.student, {}).get(exercise)
            if old is None or old.manual is None:
                continue
            if exercise in credited and new.manual is None:
                yield MarkByHand(standing.student, exercise, old.manual, judged=None)
            elif _rounded(new.auto) not in (None, _rounded(old.auto), _rounded(old.manual)):
                yield MarkByHand(standing.student, exercise, old.manual, judged=new.auto)


def _rounded(score: float | None) -> float | None:
    """Scores count as equal if they are shown as equal, which is to two decimals."""
    return None if score is None else round(score, 2)
