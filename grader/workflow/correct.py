"""`course correct`: apply corrected keys and solutions to the work that is already in."""

from collections.abc import Collection, Iterator

from grader.course.assignments import released_assignment
from grader.course.corrections import (
    Correction,
    correction_of,
    edits_in_source,
    refuse_unapplied_solutions,
    unused_corrections,
)
from grader.course.credit import load_credit, save_credit
from grader.course.folder import Course
from grader.course.releases import load_releases, save_release
from grader.course.results import outdate_result
from grader.course.solutions import check_solutions, with_callers
from grader.course.staging import Staging
from grader.errors import CourseError, printable
from grader.grading.marking.marker import Marker
from grader.grading.standing import Standing, standings, summary
from grader.nbgrader_side.gradebook import Entry, Marksheet
from grader.workflow.grade import grade_class

Entries = dict[str, dict[str, Entry]]  # by student, then by exercise


def correct(
    course: Course,
    name: str,
    credit: Collection[str] = (),
    no_credit: Collection[str] = (),
    same_question: Collection[str] = (),
    jobs: int | None = None,
    confined: bool = True,
) -> bool:
    """Store the corrections, grade all the work again, and print whose marks move.

    Return whether nothing waits for the instructor. Every result is outdated before anything is
    stored, so after an interruption no old mark can be exported.
    """
    with course.locked():
        marker = Marker(course, name, confined=confined)
        assignment, releases = marker.assignment, marker.releases
        if unknown := {*credit, *no_credit, *same_question} - set(assignment.points):
            known = ", ".join(assignment.points)
            raise CourseError(f"{name} has no exercise {min(unknown)!r}, only {known}.")
        if both := set(credit) & set(no_credit):
            raise CourseError(f"Give --credit or --no-credit for {min(both)}, not both.")
        for rule in sorted({release.rule for release in releases.values()}):
            check_solutions(assignment.with_rule(rule), marker.secret)
        found = [correction_of(course, assignment, r, same_question) for r in releases.values()]
        credited = (load_credit(course, name) | set(credit)) - set(no_credit)
        with Marksheet(course, name) as sheet:
            before, stored = standings(course, assignment, sheet), sheet.entries()

        superseded = with_callers(assignment, {e for correction in found for e in correction.keys})
        for student in list(stored):
            outdate_result(course, name, student, superseded)
        with Staging() as staging:
            for correction in found:
                if correction.release != releases[correction.release.id]:
                    save_release(course, name, correction.release, staging)
        if credited != load_credit(course, name):
            save_credit(course, name, credited)
        for line in _findings(found, name, credited, no_credit):
            print(line, flush=True)
        marker.releases = load_releases(course, name)
        after = grade_class(marker, jobs, force=True)

    moves = list(_moves(before, after, stored))
    print(f"Marks move for {len(moves)}{':' if moves else '.'}")
    for line in [*moves, *_marks_by_hand(after, stored, credited), summary(after)]:
        print("\n".join(map(printable, line.splitlines())))
    if moves and any(course.root.glob(f"exports/{name}*")):
        print("Export again: the files in exports/ have the old marks.")
    if credit or no_credit or any(correction.keys for correction in found):
        print("On Gradescope, export and upload the autograder again, and regrade there.")
    for warning in (edits := edits_in_source(course, assignment, marker.releases)):
        print(warning)
    return not (edits or any(c.refused for c in found) or any(s.note for s in after))


def warn_of_corrections(course: Course, name: str) -> bool:
    """Print the corrections that have not been applied, and return whether there are any."""
    assignment, releases = released_assignment(course, name), load_releases(course, name)
    for warning in (warnings := unused_corrections(course, assignment, releases)):
        print(f"Warning: {warning}")
    return bool(warnings)


def require_applied_solutions(course: Course, name: str) -> None:
    """Raise CourseError if a changed solution waits for `course correct`."""
    assignment, releases = released_assignment(course, name), load_releases(course, name)
    refuse_unapplied_solutions(course, assignment, releases)


def _findings(
    found: list[Correction], name: str, credited: set[str], withdrawn: Collection[str]
) -> Iterator[str]:
    for correction in found:
        release = correction.release.id
        for exercise, what in correction.keys.items():
            yield f"Corrected {exercise} in {release}: {what}."
        if correction.explained:
            yield f"Updated the working of {', '.join(correction.explained)} in {release}."
        for exercise, why in correction.refused.items():
            yield f"NOT corrected: {exercise} in {release}, because {why}."
    if not any(c.keys or c.refused for c in found) and not credited and not withdrawn:
        yield f"No key or solution differs. To correct one, edit assignments/{name}.py."
    for exercise in sorted(credited):
        yield f"Everyone who handed in work has full credit for {exercise}."


def _moves(before: list[Standing], after: list[Standing], stored: Entries) -> Iterator[str]:
    """A line for each student whose marks moved: the old and new total, and each exercise."""
    earlier = {standing.student: standing for standing in before}
    for new in after:
        old = earlier.get(new.student)
        entries = (old and old.entries) or stored.get(new.student, {})
        scores = {
            exercise: (_shown(entries[exercise].score), _shown(new.entries[exercise].score))
            for exercise in new.result.marks
            if exercise in entries
        }
        moved = [
            f"{exercise} {was} -> {now}" for exercise, (was, now) in scores.items() if was != now
        ]
        if moved:
            totals = f"{_shown(old.score if old else None)} -> {_shown(new.score)}"
            yield f"  {new.student}: {totals} ({', '.join(moved)})"


def _marks_by_hand(after: list[Standing], stored: Entries, credited: set[str]) -> Iterator[str]:
    """A line for each mark by hand that credit overrides, or that the judge now differs from."""
    for standing in after:
        for exercise, entry in standing.entries.items():
            old = stored.get(standing.student, {}).get(exercise)
            if old is None or old.manual is None:
                continue
            yours = f"{standing.student}: your {_shown(old.manual)} for {exercise}"
            if exercise in credited and entry.manual is None:
                yield f"{yours} is kept, but does not count while everyone has credit."
            elif _shown(entry.auto) not in map(_shown, [None, old.auto, old.manual]):
                yield f"{yours} stands. The judge now gives {_shown(entry.auto)}."


def _shown(score: float | None) -> str:
    return "no mark" if score is None else f"{round(score, 2):g}"
