"""From a student's folder to a result."""

from dataclasses import replace
from itertools import chain
from typing import Any

from grader.course.assignments import released_assignment
from grader.course.folder import Course
from grader.course.releases import load_releases
from grader.course.results import Result, digest
from grader.course.roster import load_roster
from grader.errors import CourseError, NeedsAttention
from grader.grading.intake.files import handed_in
from grader.grading.intake.work import Work, work_among
from grader.grading.marking.blanks import (
    better_earlier_answers,
    pencil_doubts,
    pencil_mark,
    sheet_owner,
    typed_in,
)
from grader.grading.marking.doubts import settled, unread_parts
from grader.grading.marking.functions import function_marks, reasons_not_run, statements_behind
from grader.grading.marking.misplaced import pencil_answers_as_text
from grader.judge.assignment import Assignment, WrittenQuestion
from grader.judge.marks import Mark
from grader.judge.sheet import instance_number, plain_id
from grader.notebook.source import sample_statement
from grader.sandbox.launch import confinement_obstacle
from grader.sandbox.program import Program

NO_CONFINEMENT = """\
Students' code cannot be confined here: {}.
Grade on Linux 5.13 or later with Landlock and libseccomp: a server, a virtual machine or WSL 2.
Or give --unconfined (for nbgrader, c.Judge.unconfined = True), and their code can then read,
change and send anything that you can."""


class Marker:
    """Marks the submissions to one assignment of a course.

    A caller who does not insist on `landlock` must close private files to other users.
    """

    def __init__(
        self, course: Course, name: str, *, confined: bool, landlock: bool = True, secret: str = ""
    ) -> None:
        if confined and landlock and (obstacle := confinement_obstacle()):
            raise CourseError(NO_CONFINEMENT.format(obstacle))
        self.course = course
        self.assignment = released_assignment(course, name)
        self.releases = load_releases(course, name)
        self.roster = load_roster(course)
        self.secret = secret or inputs_secret(course, name)
        self.confined = confined
        beside = course.notebook("release", name).parent.rglob("*")
        self.handed_out = {path.read_bytes() for path in beside if path.is_file()}

    def mark(self, student: str) -> tuple[Result, Work | None]:
        """Whatever goes wrong, ours or theirs, leaves the marks open and never at 0."""
        work = None
        try:
            files = handed_in(self.course.folder("submitted", student, self.assignment.name))
            work = work_among(files, self.assignment, self.releases, self.handed_out)
            return self._judged(student, work, student), work
        except NeedsAttention as cause:
            return left_open(self.assignment, str(cause)), work
        except Exception as fault:
            return left_open(self.assignment, f"the grader failed with {fault!r}"), work

    def _judged(self, student: str, handed: Work, known_as: str) -> Result:
        """`known_as` is the ID of the student's that picks their sheet and their data."""
        marks: dict[str, Mark] = {}
        answers: dict[str, Any] = {}
        release = self.releases[handed.release_id]
        assignment = self.assignment.with_rule(release.rule).only(release.cell_names)
        samples = [sample_statement(p, repr(known_as)) for p in assignment.pencil if p.sample]
        work = replace(handed, preamble=(*handed.preamble, *samples))
        statements = [*work.preamble, *work.statements]
        limits, libraries = self.course.limits, self.course.libraries
        unread = unread_parts(work)
        with Program(statements, limits, confined=self.confined, libraries=libraries) as program:
            owner = sheet_owner(student, work, program)
            is_theirs = self.roster.with_id(owner) == {student}
            if is_theirs and known_as == student and plain_id(owner) != plain_id(student):
                return self._judged(student, handed, str(owner))
            sheet = {
                p.id: {b: typed_in(b, work, program) for b in p.blanks} for p in assignment.pencil
            }
            for problem in assignment.pencil:
                typed, pool = sheet[problem.id], release.pools[problem.id]
                instance = pool[instance_number(owner, problem.id, len(pool))]
                mark = pencil_mark(problem, instance, typed, known_as, owner)
                as_text = pencil_answers_as_text(problem, sheet, work, assignment)
                doubts = chain(unread, pencil_doubts(problem, typed, work, program), as_text)
                if mark.score is not None:  # or the note, which Gradescope shows, would give a key
                    earlier = better_earlier_answers(problem, instance, typed, work, program)
                    doubts = chain(doubts, earlier)
                marks[problem.id] = settled(mark, doubts)
                answers[problem.id] = [typed, plain_id(owner), work.release_id]
            marks |= function_marks(assignment.functions, work, program, self.secret, unread)
        answers |= {e.id: statements_behind(e.id, work) for e in assignment.functions}
        if written := assignment.written:
            marks[written.id], answers[written.id] = _written_mark(written, work), work.text
        for added in self.assignment.exercises:
            message = f"{added.id} is not in the release that this work is from."
            marks.setdefault(added.id, Mark(None, added.points, message))
        return Result(
            marks, {key: digest(a) for key, a in answers.items()}, reasons_not_run(work, program)
        )


def _written_mark(written: WrittenQuestion, work: Work) -> Mark:
    """An answer under the question waits for a person, with neither a score nor a message."""
    unmarked = Mark(None, written.points, "")
    if work.text and written.id in work.sections:
        return unmarked
    mark = unmarked if work.text else Mark.not_answered(written.points)
    return settled(mark, unread_parts(work))


def inputs_secret(course: Course, name: str) -> str:
    """What one assignment's inputs are drawn from. It tells nothing of the course's secret."""
    return digest([course.secret, "inputs", name])


def left_open(assignment: Assignment, cause: str) -> Result:
    """A result with every mark for a person to give."""
    message = f"Not marked, because {cause}."
    return Result({e.id: Mark(None, e.points, message) for e in assignment.exercises})
