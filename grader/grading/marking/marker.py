"""From a student's folder to a result: read the work, run it, and judge each exercise."""

from dataclasses import replace
from typing import Any

from grader.course.assignments import released_assignment
from grader.course.folder import Course
from grader.course.groups import load_groups
from grader.course.releases import load_releases
from grader.course.results import Result, digest
from grader.course.roster import load_roster
from grader.errors import NeedsAttention
from grader.grading.intake.submission import read_submission, work_among
from grader.grading.intake.work import Work
from grader.grading.marking.functions import answer_to, function_marks, reasons_not_run
from grader.grading.marking.holds import final_or_held, unread_reasons
from grader.grading.marking.pencil import Sheet, pencil_mark, sheet_owner
from grader.grading.marking.self_test import require_confinement
from grader.judge.assignment import Assignment, WrittenQuestion
from grader.judge.marks import Mark
from grader.judge.sheet import plain_id
from grader.notebook.source import sample_statement
from grader.sandbox.launch import prepare_confined
from grader.sandbox.program import Program


class Marker:
    """Marks the submissions to one assignment of a course. Call `check_confinement` first."""

    def __init__(self, course: Course, name: str, *, confined: bool, secret: str = "") -> None:
        self.course = course
        self.assignment = released_assignment(course, name)
        self.releases = load_releases(course, name)
        self.roster = load_roster(course)
        self.groups = load_groups(course, name)
        self.secret = secret or inputs_secret(course, name)
        self.confined = confined
        released_files = course.notebook("release", name).parent.rglob("*")
        self.handed_out = {path.read_bytes() for path in released_files if path.is_file()}

    def prepare(self) -> None:
        """Have the libraries for students' code load in the background."""
        if self.confined:
            prepare_confined(self.course.libraries)

    def check_confinement(self) -> None:
        """Raise CourseError if code is to be confined, and this machine fails the self-test."""
        if self.confined:
            require_confinement(self.course)

    def mark(self, student: str) -> tuple[Result, Work | None]:
        """The student's result, and their work if it could be read.

        Whatever goes wrong, in our code or theirs, leaves the marks open and never at 0.
        """
        work = None
        try:
            files = read_submission(self.course.folder("submitted", student, self.assignment.name))
            work = work_among(files, self.assignment, self.releases, self.handed_out)
            return self._run_and_judge(student, work), work
        except NeedsAttention as cause:
            return left_open(self.assignment, str(cause)), work
        except Exception as fault:
            return left_open(self.assignment, f"the grader failed with {fault!r}"), work

    def _run_and_judge(self, student: str, as_read: Work, typed_id: str = "") -> Result:
        """Run the work on the student's own data, and again if the ID in it picks other data."""
        release = self.releases[as_read.release_id]
        assignment = self.assignment.with_rule(release.rule).only(release.cell_names)
        data_id = typed_id or student
        known_as = data_id if self._is_another_id_of(student, data_id) else student
        samples = [sample_statement(p, repr(data_id)) for p in assignment.pencil if p.sample]
        work = replace(as_read, preamble=(*as_read.preamble, *samples))

        statements = [*work.preamble, *work.statements]
        limits, libraries = self.course.limits, self.course.libraries
        with Program(statements, limits, confined=self.confined, libraries=libraries) as program:
            owner = sheet_owner(student, work, program)
            has_other_data = bool(samples) and plain_id(owner) != plain_id(student)
            if not typed_id and (has_other_data or self._is_another_id_of(student, owner)):
                return self._run_and_judge(student, as_read, typed_id=str(owner))
            sheet = Sheet(assignment, release.pools, known_as, owner, work, program)
            marks = {p.id: pencil_mark(p, sheet) for p in assignment.pencil}
            unread = unread_reasons(work)
            marks |= function_marks(assignment.functions, work, program, self.secret, unread)
        marks |= {q.id: _written_mark(q, work) for q in assignment.written_questions}

        for exercise in self.assignment.exercises:
            message = f"{exercise.id} is not in the release that this work is from."
            marks.setdefault(exercise.id, Mark(None, exercise.points, message))
        return Result(marks, _answer_digests(sheet), reasons_not_run(work, program))

    def _is_another_id_of(self, student: str, given: Any) -> bool:
        """Does the roster know the student by this ID too, or is it a partner's in their group?"""
        owners = self.roster.with_id(given)
        is_allowed = len(owners) == 1 and owners.issubset(self.groups.members_with(student))
        return is_allowed and plain_id(given) != plain_id(student)


def _written_mark(written: WrittenQuestion, work: Work) -> Mark:
    """An answer under the question waits for a person, with neither a score nor a message."""
    unmarked, text = Mark(None, written.points, ""), work.written[written.id]
    if text and written.id in work.sections:
        return unmarked
    mark = unmarked if text else Mark.not_answered(written.points)
    return final_or_held(mark, unread_reasons(work))


def _answer_digests(sheet: Sheet) -> dict[str, str]:
    """A digest of each exercise's answer. Results store these, so what goes in must not change."""
    assignment, work = sheet.assignment, sheet.work
    digests = {
        problem: digest([answers, plain_id(sheet.owner), work.release_id])
        for problem, answers in sheet.answers.items()
    }
    for exercise in assignment.functions:
        digests[exercise.id] = digest(answer_to(exercise.id, work))
    for question in assignment.written_questions:
        digests[question.id] = digest(work.written[question.id])
    return digests


def inputs_secret(course: Course, name: str) -> str:
    """What one assignment's inputs are drawn from. It tells nothing of the course's secret."""
    return digest([course.secret, "inputs", name])


def left_open(assignment: Assignment, cause: str) -> Result:
    """A result with every mark for a person to give."""
    message = f"Not marked, because {cause}."
    return Result({e.id: Mark(None, e.points, message) for e in assignment.exercises})
