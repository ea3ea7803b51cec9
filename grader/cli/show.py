"""Print each command's outcome. Text that came from a student or an LMS is made `printable`.

The workflow is imported late, or only for its types, so that `course --help` does not load it.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, TypeVar

from grader.errors import printable, short_list

if TYPE_CHECKING:
    from grader.course.roster import Roster, Student
    from grader.demo.run import Demo
    from grader.grading.standing import Standing
    from grader.lms.adapter import Autograder, Upload
    from grader.lms.matching import Unmatched
    from grader.workflow.check import Checked
    from grader.workflow.collect import Collected
    from grader.workflow.correct import Change, Corrected, Findings, MarkByHand, Move
    from grader.workflow.due import Schedule
    from grader.workflow.exam import Exam
    from grader.workflow.export import ClassMarks, Exported
    from grader.workflow.release import Published
    from grader.workflow.roster import RosterUpdate

T = TypeVar("T")
OTHER_IDS = {"login": "login", "number": "student number", "email": "e-mail address"}


def progress(items: Iterable[T], title: str, total: int) -> Iterable[T]:
    """Draw a progress bar, if the output is a terminal."""
    from tqdm import tqdm

    return tqdm(items, title, total, leave=False, disable=None)


def demo(outcome: Demo) -> None:
    places = {
        "Report:": outcome.report,
        "Feedback:": outcome.feedback,
        "Notebook:": outcome.notebook,
        "Marks:": outcome.marks,
        "Book:": outcome.book or "not built yet; run: course book",
    }
    print("Where to look")
    for what, where in places.items():
        print(f"  {what:<10}{where}")


def roster_update(update: RosterUpdate) -> None:
    count = len({student.id for student in update.listed})
    print(f"Students in {update.table.source}: {count}. New: {len(update.new)}.")
    _list("Not in that file, but kept until you --drop them", update.unlisted)
    _list("In that file, but dropped until you --add them", update.still_dropped)
    advice = f"Tell students to type their ID, like {update.listed[0].id}, in notebooks."
    everyone_has = [
        words
        for field, words in OTHER_IDS.items()
        if all(getattr(student, field) for student in update.listed)
    ]
    if everyone_has:
        advice += f" Their {' or '.join(everyone_has)} will do too."
    print(printable(advice))
    if update.table.warning:
        print(update.table.warning)


def dropped(students: list[Student]) -> None:
    _list("Dropped, with their work and marks kept", {student.id for student in students})


def class_list(roster: Roster) -> None:
    for _, student in sorted(roster.students.items()):
        details = [student.id, student.name, student.login, student.number, student.email]
        line = "  ".join(dict.fromkeys(filter(None, details)))
        print(printable(f"{line}  (dropped)" if student.dropped else line))
    count = len(roster.students) - len(roster.dropped)
    print(f"Students: {count}. Dropped: {len(roster.dropped)}.")


def published(outcome: Published, notebook: Path) -> None:
    if outcome.earlier_source:
        print(
            f"The earlier source notebook, with any edits of yours, is now {outcome.earlier_source}"
        )
    twist = f" The twist's rule is {outcome.twist_rule}." if outcome.twist_rule else ""
    print(f"Released {outcome.release.id} with seed {outcome.release.seed}.{twist}")
    print(f"Hand out: {notebook}")
    for warning in outcome.warnings:
        print(warning)


def schedule(name: str, outcome: Schedule) -> None:
    format_time = outcome.deadlines.format_time
    for student, time in outcome.handed_in.items():
        print(printable(f"{student} handed in {format_time(time)}. Run: course grade {name}"))
    if outcome.due is None:
        print(f"{name} has no due date.")
        return
    print(f"{name} is due {format_time(outcome.due)}.")
    if percent := outcome.deadlines.percent.get(name):
        print(f"Late work loses {percent:g}% of the assignment's points for each 24 hours begun.")
    for student, until in sorted(outcome.own_dates.items()):
        print(printable(f"  {student} has until {format_time(until)}."))


def collected(name: str, outcome: Collected) -> None:
    from grader.workflow.collect import Arrival

    arrivals = outcome.arrivals
    print(
        f"New: {len(arrivals[Arrival.NEW])}. Handed in again: {len(arrivals[Arrival.NEWER])}. "
        f"Unchanged: {len(arrivals[Arrival.UNCHANGED])}."
    )
    _long_list("No work yet", outcome.without_work, name)
    _list("Handed in again", arrivals[Arrival.NEWER])
    for remarks in outcome.remarks:
        for heading, students in remarks.students.items():
            _list(heading, students)
    _list("Dropped, so kept but not graded", outcome.dropped)
    older = "Older than the attempt in use, so only kept (--use overrules this)"
    _list(older, arrivals[Arrival.OLDER])
    _list("Passed over, as --match KEY=none asked", outcome.passed_over)
    _list("Drafts, so counted as missing", outcome.skipped_drafts)
    for remarks in outcome.remarks:
        for note in remarks.notes:
            print(note)
    if outcome.held:
        print("Need attention:")
    for reason, students in outcome.held.items():
        print(printable(f"  {short_list(students)}: {reason}"))
    if count := len(outcome.unmatched):
        print(f"Not matched: {count}. Collect again with --match KEY=ID, or KEY=none.")
    for unmatched in outcome.unmatched:
        print(
            printable(_about_unmatched(unmatched, outcome.ids_in_notebooks[unmatched.submission]))
        )


def _about_unmatched(unmatched: Unmatched, id_in_notebook: str) -> str:
    """One line with all that may help the instructor to say whose the work is."""
    work = unmatched.submission
    sender = "" if work.is_named_by_hand else ", ".join(filter(None, [work.name, *work.ids]))
    parts = [f"  {work.key} ({sender}):" if sender else f"  {work.key}:"]
    if unmatched.candidates:
        parts.append(f"may be {' or '.join(sorted(unmatched.candidates))}.")
    else:
        parts.append("not on the class list.")
    if work.may_be_group:
        parts.append("It may be a group's.")
    if work.faults:
        parts.append(f"Not all can be collected: {work.faults[0][:200]}.")
    if id_in_notebook:
        parts.append(f"The notebook gives the ID {id_in_notebook}.")
    if work.adapter.matching_advice and work.candidates is None:
        parts.append(work.adapter.matching_advice)
    return " ".join(parts)


def standings(class_: list[Standing]) -> None:
    from grader.grading.standing import summary

    print(summary(class_))


def findings(name: str, found: Findings) -> None:
    """It is flushed, because grading comes next and takes a while."""
    lines = []
    for correction in found.corrections:
        release = correction.release.id
        for exercise, what in correction.keys.items():
            lines.append(f"Corrected {exercise} in {release}: {what}.")
        if correction.explained:
            lines.append(f"Updated the working of {', '.join(correction.explained)} in {release}.")
        for exercise, why in correction.refused.items():
            lines.append(f"NOT corrected: {exercise} in {release}, because {why}.")
    differs = any(correction.keys or correction.refused for correction in found.corrections)
    if not (differs or found.credited or found.changes_credit):
        lines.append(f"No key or solution differs. To correct one, edit assignments/{name}.py.")
    for exercise in sorted(found.credited):
        lines.append(f"Everyone who handed in work has full credit for {exercise}.")
    for line in lines:
        print(line, flush=True)


def corrected(outcome: Corrected) -> None:
    print(f"Marks move for {len(outcome.moves)}{':' if outcome.moves else '.'}")
    for line in [*map(_about_move, outcome.moves), *map(_about_mark, outcome.marks_by_hand)]:
        print(printable(line))
    standings(outcome.standings)
    if outcome.exports_are_stale:
        print("Export again: the files in exports/ have the old marks.")
    for lms in outcome.stale_autograders:
        print(f"On {lms}, export and upload the autograder again, and regrade there.")
    for warning in outcome.source_edits:
        print(warning)


def _about_move(move: Move) -> str:
    exercises = (f"{exercise} {_change(change)}" for exercise, change in move.exercises.items())
    return f"  {move.student}: {_change(move.total)} ({', '.join(exercises)})"


def _about_mark(mark: MarkByHand) -> str:
    yours = f"{mark.student}: your {_score(mark.score)} for {mark.exercise}"
    if mark.judged is None:
        return f"{yours} is kept, but does not count while everyone has credit."
    return f"{yours} stands. The judge now gives {_score(mark.judged)}."


def _change(change: Change) -> str:
    return " -> ".join(map(_score, change))


def _score(score: float | None) -> str:
    return "no mark" if score is None else f"{round(score, 2):g}"


def class_marks(marks: ClassMarks) -> None:
    """The routine lists come first and short, so that what needs attention stays on the screen."""
    name, zeros = marks.assignment.name, marks.zeros
    unmarked = [each.student for each in marks.standings if each.unmarked]
    _long_list("Missing, and given 0" if zeros.missing else "Missing", marks.missing, name)
    _long_list("Unmarked, and counted as 0" if zeros.unmarked else "Unmarked", unmarked, name)
    standings(marks.standings)
    _list("Collected but not matched", marks.unmatched)


def upload(prepared: Upload, marks: ClassMarks) -> None:
    with_feedback = {each.student for each in marks.standings if each.entries} & set(marks.final)
    _list("Return by hand from feedback/", with_feedback - set(prepared.feedback_names))
    for remark in prepared.remarks:
        print(remark)
    _list("Left out, since they cannot be told among the system's users", prepared.unknown)
    ours, theirs = marks.total, prepared.maximum
    if ours != theirs:
        print(f"The marks are scaled from {ours:g} points to the system's {theirs:g}.")


def exported(outcome: Exported) -> None:
    if outcome.upload:
        class_size = len(outcome.marks.standings)
        print(f"Marks of {outcome.upload.count} of {class_size} students: {outcome.marks_file}")
    elif outcome.marks_file:
        print(f"Marks: {outcome.marks_file}")
    if outcome.feedback_file:
        print(f"Feedback for {outcome.feedback_count}: {outcome.feedback_file}")
    if outcome.upload:
        print(outcome.upload.instructions)


def autograder(outcome: Autograder) -> None:
    print(f"Autograder: {outcome.path}")
    print(outcome.instructions)


def exam(outcome: Exam) -> None:
    total = sum(question.points for question in outcome.questions)
    print(f"Exam with seed {outcome.seed}: {len(outcome.questions)} questions, {total:g} points.")
    print(f"Print the papers and keys from a browser: {outcome.folder}")


def checked(outcome: Checked) -> None:
    for exercise, mark in outcome.marks.items():
        score = "?" if mark.score is None else f"{mark.score:g}"
        print(f"{exercise}: {score} / {mark.max_score:g}\n{indent(mark.text, '    ')}\n")
    for statement, reason in outcome.not_run.items():
        first_line = statement.partition("\n")[0][:80]
        print(f"Did not run: {first_line}\n    {reason}\n")
    print("Pencil and written answers are marked after you hand in.")


def checked_as_json(outcome: Checked) -> None:
    exercises = {
        exercise: {
            "score": mark.score,
            "max_score": mark.max_score,
            "mistake": mark.mistake,
            "mistakes": mark.mistakes,
            "message": mark.text,
        }
        for exercise, mark in outcome.marks.items()
    }
    print(json.dumps({"exercises": exercises}, indent=2))


def _list(heading: str, names: Collection[str]) -> None:
    """Print all the names, in order, or nothing if there are none."""
    if names:
        print(printable(f"{heading}: {', '.join(sorted(names))}"))


def _long_list(heading: str, students: Collection[str], assignment: str) -> None:
    """Like `_list`, but a long list is cut short, since the assignment's CSV has it all."""
    shortened = short_list(students)
    if shortened == ", ".join(sorted(students)):
        _list(heading, students)
    else:
        print(printable(f"{heading}: {shortened} (for all: course export {assignment} --to csv)"))
