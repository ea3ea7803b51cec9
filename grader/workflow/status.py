"""`course status`: what waits in each assignment, and which command comes next."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grader.course.assignments import assignment_names, is_own
from grader.course.corrections import pending_corrections
from grader.course.deadlines import load_deadlines
from grader.course.exported import load_exported, withdrawn_marks
from grader.course.folder import Course
from grader.course.marking import load_marking
from grader.errors import CourseError, printable, short_list
from grader.grading import progress as reasons
from grader.grading.by_hand.queue import answers_in
from grader.grading.progress import Progress, term_progress
from grader.grading.standing import GradingStatus, Standing, one_per_submission
from grader.grading.totals import PartMark, State
from grader.lms.registry import ADAPTERS, AUTOGRADER_HOSTS, adapter_named
from grader.nbgrader_side.gradebook import Marksheet
from grader.workflow import SILENT, Console
from grader.workflow.term import Term, load_term


class Step(NamedTuple):
    """Something that waits, and the command that deals with it, if one does."""

    text: str
    command: str = ""
    is_optional: bool = False  # then it is never named as the next command
    task: str = ""  # what to name as the next thing to do, if no one command does it


def status(course: Course, console: Console = SILENT) -> bool:
    """Say what waits, and return whether nothing does. No mark is changed."""
    with course.locked():
        progress = term_progress(course)
        try:
            term = load_term(course, progress)
            totals = _totals_line(term), list(_total_steps(term))
        except CourseError as fault:  # the assignments can still be shown
            term = None
            step = Step(str(fault), task="mend the file that is named under Totals")
            totals = "Totals: they cannot be worked out.", [step]
        sections = [
            (_heading(course, each), list(_steps(course, each, _marks(each, term))))
            for each in progress
        ]
    if progress:
        sections.append(totals)
    for heading, steps in sections:
        console.say(heading)
        for step in steps:
            text = f"{step.text} Run: {step.command}" if step.command else step.text
            console.say("\n".join(printable(f"  {line}") for line in text.splitlines()))

    unreleased = [name for name in assignment_names(course) if not course.has_released(name)]
    if unreleased:
        console.say(f"Not released: {', '.join(unreleased)}")
    steps = [step for _, steps in sections for step in steps]
    console.say(f"Next: {_next_command(steps, term, progress, unreleased)}")
    return not steps


def _next_command(
    steps: list[Step], term: Term | None, progress: list[Progress], unreleased: list[str]
) -> str:
    """The first command that deals with something now, or else the next one in the term."""
    if now := next(filter(None, (s.command or s.task for s in steps if not s.is_optional)), ""):
        return printable(now)
    if term and not term.totals:
        return "course roster FILE"
    if open_ := [each.name for each in progress if each.due and each.now <= each.due]:
        return f"course collect {open_[0]} DOWNLOAD, once it is due"
    return f"course release {unreleased[0]}" if unreleased else "course totals"


def _heading(course: Course, progress: Progress) -> str:
    count = sum(each.status is not GradingStatus.MISSING for each in progress.standings)
    due = f"due {load_deadlines(course).format_time(progress.due)}" if progress.due else ""
    work = f"work from {count} of {len(progress.standings)} students"
    return f"{progress.name}: {due or 'no due date'}; {work}."


def _marks(progress: Progress, term: Term | None) -> dict[str, PartMark]:
    """The assignment's marks, but for students who handed in nothing and are excused."""
    excused = {
        student
        for student, total in (term.totals if term else {}).items()
        if progress.name in total.parts(State.EXCUSED)
    }
    absent = {each.student for each in progress.standings if each.status is GradingStatus.MISSING}
    return {s: mark for s, mark in progress.marks().items() if s not in excused & absent}


def _steps(course: Course, progress: Progress, marks: Mapping[str, PartMark]) -> Iterator[Step]:
    """What waits in one assignment, in the order in which to deal with it."""
    name, collect = progress.name, f"course collect {progress.name} DOWNLOAD"
    waits = defaultdict(list)
    for student, mark in marks.items():
        waits[mark.reason].append(student)

    if waits[reasons.NOT_COLLECTED]:
        yield Step("No work has been collected.", collect)
    if unmatched := progress.log.unmatched:
        yield Step(f"Matched to nobody: {short_list(unmatched)}.", f"{collect} --match KEY=ID")
    # Comparing the keys is slow, and only in the instructor's own file are they likely to change.
    may_differ = is_own(course, name) and progress.has_work
    if may_differ and (warnings := pending_corrections(course, name)):
        yield Step(warnings[0], f"course correct {name}")
    if ungraded := _submissions(progress, waits[reasons.NOT_GRADED]):
        yield Step(f"To grade: {len(ungraded)}.", f"course grade {name}")
    yield from _marking_steps(course, progress)
    yield from _noted_steps(progress, waits[reasons.HELD])
    if waits[reasons.ANONYMOUS]:
        text = "When all is marked, reveal the names in the LMS, and take a fresh download."
        yield Step(text, collect)
    yield from _export_steps(course, progress, marks)

    if progress.has_work and (students := waits[reasons.NOT_DUE]):
        yield Step(f"Still have time: {short_list(students)}.")
    for reason in reasons.PROBABLY_MISSING:
        if students := waits[reason]:
            yield Step(f"{reason.capitalize()}: {short_list(students)}.")


def _submissions(progress: Progress, students: list[str]) -> list[Standing]:
    """These students' standings, with each group's only once."""
    return one_per_submission([each for each in progress.standings if each.student in students])


def _marking_steps(course: Course, progress: Progress) -> Iterator[Step]:
    """What a person has to mark. Importing is the next step only if the pages show all of it."""
    name, submissions = progress.name, one_per_submission(progress.standings)
    with Marksheet(course, name) as sheet:
        answers = answers_in(course, name, submissions, sheet.comments())
    waiting = {answer.state for answer in answers if answer.is_waiting}
    written = sum(each.written_to_mark for each in submissions)
    counts = {"Written answers to mark": written, "Held marks to settle": len(waiting) - written}
    text = " ".join(f"{what}: {count}." for what, count in counts.items() if count)
    if not text:
        return
    if not any(course.root.glob(f"marking/{name}/*.html")):
        yield Step(text, f"course mark {name}")
    elif lacking := waiting - set(load_marking(course, name).shown):
        yield Step(f"{text} Not on the pages in marking/: {len(lacking)}.", f"course mark {name}")
    else:
        yield Step(f"{text} The pages are in marking/.", f"course mark {name} --import FILE...")


def _noted_steps(progress: Progress, held: list[str]) -> Iterator[Step]:
    """What no mark can settle. Each note says itself what to run."""
    by_note = defaultdict(list)
    for standing in _submissions(progress, held):
        if standing.beyond_marks:
            by_note[standing.beyond_marks].append(standing.student)
    for note, students in by_note.items():
        who = short_list(students)
        yield Step(f"{who}: {note}", task=f"do what is noted for {who} under {progress.name}")


def _export_steps(
    course: Course, progress: Progress, marks: Mapping[str, PartMark]
) -> Iterator[Step]:
    """Whether there are final marks that the latest export lacks, or has otherwise."""
    exported = load_exported(course, progress.name)
    to = _export_target(progress, list(exported))
    sent = exported.get(to, {})
    changed = [
        student
        for student, mark in marks.items()
        if mark.state is State.MARKED and abs(sent.get(student, -1) - mark.score) > 1e-6
    ]
    command = f"course export {progress.name} --to {to}"
    if changed:
        text = "Marks that are new or changed since the export" if sent else "Marks to export"
        yield Step(f"{text}: {len(changed)}.", command)
    missing = (each.student for each in progress.standings if each.status is GradingStatus.MISSING)
    if students := withdrawn_marks(sent, missing):
        yield Step(f"Exported with a mark, but without work now: {short_list(students)}.", command)


def _export_target(progress: Progress, used: list[str]) -> str:
    """The LMS that the marks went to before, or else the one that the work came from, or csv."""
    sources = {each.system for history in progress.log.attempts.values() for each in history}
    came_from = [
        key
        for key in ADAPTERS
        if adapter_named(key).name in sources and key not in AUTOGRADER_HOSTS
    ]
    return next((key for key in [*used, *came_from] if key in ADAPTERS), "csv")


def _totals_line(term: Term) -> str:
    final = sum(total.final is not None for total in term.totals.values())
    return f"Totals: {final} of {len(term.totals)} are final. To write them, run: course totals"


def _total_steps(term: Term) -> Iterator[Step]:
    """The marks that wait in the instructor's sheets, and what to do about missing work."""
    from_sheets = {part for category in term.scheme if category.sheet for part in category.parts}
    for (part, reason), students in term.waits().items():
        if part in from_sheets:
            yield Step(term.describe_wait(part, reason, students))
    if term.waits_for_missing_work():
        text = "Where nothing was handed in, collect again, or count it as 0."
        yield Step(text, "course totals --zero-missing", is_optional=True)
