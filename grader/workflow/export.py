"""`course export`: write the marks and the feedback in the form that a system takes."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from grader.course.assignments import released_assignment
from grader.course.attempts import load_log
from grader.course.corrections import refuse_unapplied_solutions
from grader.course.folder import Course
from grader.course.releases import load_releases
from grader.course.staging import Staging
from grader.errors import CourseError
from grader.grading.standing import GradingStatus, Standing, standings
from grader.judge.assignment import Assignment
from grader.lms.adapter import Autograder, AutograderHost, Context, FinalMarks, Options, Upload
from grader.lms.registry import ADAPTERS, adapter_named
from grader.lms.stored_tables import apply_worksheets
from grader.lms.table import csv_text
from grader.nbgrader_side.gradebook import Marksheet
from grader.pages.feedback import as_notebook, write_feedback
from grader.workflow import Progress, ignore, no_progress
from grader.workflow.roster import whole_roster

COLUMNS = ["student_id", "status", "score", "max_score", "unmarked", "late_penalty", "note"]


@dataclass(frozen=True)
class Zeros:
    """What the instructor has asked to count as 0."""

    unmarked: bool = False
    missing: bool = False

    def final_mark(self, standing: Standing) -> float | None:
        """The mark out of all the points, or None if it is not final."""
        if standing.status is GradingStatus.MISSING:
            return 0 if self.missing else None
        return standing.score if self.unmarked or not standing.unmarked else None


NO_ZEROS, NO_OPTIONS = Zeros(), Options()


@dataclass(frozen=True)
class ClassMarks:
    """Where the class stands on an assignment that is worth `total` points."""

    assignment: Assignment
    total: float
    standings: list[Standing]
    unmatched: list[str]  # the labels of work that is nobody's yet
    zeros: Zeros

    @property
    def final(self) -> dict[str, float]:
        """The final marks, by student."""
        marks = {each.student: self.zeros.final_mark(each) for each in self.standings}
        return {student: mark for student, mark in marks.items() if mark is not None}

    @property
    def missing(self) -> list[str]:
        """The students who handed nothing in."""
        return [each.student for each in self.standings if each.status is GradingStatus.MISSING]

    @property
    def is_settled(self) -> bool:
        is_unmarked = any(each.unmarked for each in self.standings) and not self.zeros.unmarked
        return not (is_unmarked or self.unmatched or any(each.note for each in self.standings))


@dataclass(frozen=True)
class Exported:
    """The files that were written: the marks, the zip of feedback, or both for an `upload`."""

    marks: ClassMarks
    marks_file: Path | None = None
    feedback_file: Path | None = None
    feedback_count: int = 0
    upload: Upload | None = None

    @property
    def is_settled(self) -> bool:
        return self.marks.is_settled and not (self.upload and self.upload.unknown)


def export(
    course: Course,
    name: str,
    out: Path | None = None,
    to: str = "csv",
    *,
    options: Options = NO_OPTIONS,
    zeros: Zeros = NO_ZEROS,
    on_marks: Callable[[ClassMarks], None] = ignore,
    on_upload: Callable[[Upload, ClassMarks], None] = ignore,
    progress: Progress = no_progress,
) -> Exported | Autograder:
    """Write the marks as they stand in the gradebook, or an autograder if `to` takes one.

    `to` is "csv", "feedback" or a key of the registry. The callbacks are called before anything is
    written, because what they are given explains a failure too.
    """
    _check_options(options, to)
    assignment, exports = released_assignment(course, name), course.root / "exports"
    adapter = adapter_named(to) if to in ADAPTERS else None
    with course.locked():
        context = Context(course, name, whole_roster(course), options)
        if isinstance(adapter, AutograderHost):
            refuse_unapplied_solutions(course, assignment, load_releases(course, name))
            return adapter.write_autograder(context, out or exports / f"{name}-{to}.zip")

        marks = _class_marks(context, assignment, zeros)
        on_marks(marks)
        if to == "csv":
            return Exported(marks, write_csv(course, assignment, marks.standings, out, zeros))
        if not marks.final or not marks.total:
            advice = _next_step(marks.standings)
            raise CourseError(f"No mark is final, so nothing was written. {advice}")
        if adapter is None:
            out = out or exports / f"{name}-feedback.zip"
            return _write_feedback_only(course, marks, out, progress)

        shares = {student: mark / marks.total for student, mark in marks.final.items()}
        upload = adapter.upload(context, FinalMarks(assignment.title, marks.total, shares))
        on_upload(upload, marks)
        return _write_upload(course, marks, upload, out or exports / f"{name}-{to}.csv", progress)


def write_csv(
    course: Course,
    assignment: Assignment,
    class_: list[Standing],
    out: Path | None = None,
    zeros: Zeros = NO_ZEROS,
) -> Path:
    """Write a row for each student. Unless asked, work that is not graded has no score, not 0."""
    exercises = [exercise.id for exercise in assignment.exercises]
    rows: list[list[str | float | None]] = [[*COLUMNS, *exercises]]
    for s in class_:
        scores = [s.entries[exercise].score if s.entries else None for exercise in exercises]
        final = zeros.final_mark(s)
        total = [s.score, s.max_score] if final is None else [final, sum(s.points.values())]
        rows.append([s.student, s.status, *total, s.unmarked, s.late_penalty, s.note, *scores])
    out = out or course.root / "exports" / f"{assignment.name}.csv"
    with Staging() as staging:
        staging.new_file(out).write_bytes(csv_text(rows).encode(errors="replace"))
    return out


def _check_options(options: Options, to: str) -> None:
    """Refuse an option that is for another LMS."""
    for option, value in asdict(options).items():
        takers = [name for name in ADAPTERS if option in adapter_named(name).export_options]
        if value and to not in takers:
            raise CourseError(f"--{option} goes with --to {' or '.join(takers)}.")


def _class_marks(context: Context, assignment: Assignment, zeros: Zeros) -> ClassMarks:
    course, name = context.course, context.name
    apply_worksheets(course, name, context.roster, context.options.worksheet)
    with Marksheet(course, name) as sheet:
        class_, total = standings(course, assignment, sheet), sum(sheet.points.values())
    unmatched = list(load_log(course, name).unmatched)
    if unmatched and zeros.missing:
        raise CourseError(
            f"Some missing work may be among what is not matched: {', '.join(unmatched)}. "
            "Settle that with course collect --match before giving zeros."
        )
    return ClassMarks(assignment, total, class_, unmatched, zeros)


def _next_step(class_: list[Standing]) -> str:
    if any(standing.unmarked for standing in class_):
        return "Mark the written answers in formgrader, or count them as 0 with --zero-unmarked."
    if any(standing.note for standing in class_):
        return "Do what is noted beside each student."
    return "Bring the work in with course collect, and then run course grade."


def _write_feedback_only(
    course: Course, marks: ClassMarks, out: Path, progress: Progress
) -> Exported:
    names = {student: f"{student}.html" for student in marks.final}
    with Staging() as staging:
        count = _zip_feedback(course, marks, names, staging.new_file(out), progress)
    return Exported(marks, feedback_file=out, feedback_count=count)


def _write_upload(
    course: Course, marks: ClassMarks, upload: Upload, out: Path, progress: Progress
) -> Exported:
    """Write both the marks and the zip of feedback, or leave both as they were."""
    if not upload.count:
        raise CourseError("Nothing was written. Add the system's class list: course roster FILE")
    feedback = out.with_name(f"{out.stem}-feedback.zip")
    with Staging() as staging:
        staging.new_file(out).write_bytes(upload.text.encode(errors="replace"))
        draft = staging.new_file(feedback)
        count = _zip_feedback(course, marks, upload.feedback_names, draft, progress)
    return Exported(marks, out, feedback, count, upload)


def _zip_feedback(
    course: Course, marks: ClassMarks, names: Mapping[str, str], out: Path, progress: Progress
) -> int:
    """Zip each student's feedback under their name in `names`, and return for how many.

    The feedback is written afresh, so that it agrees with the marks.
    """
    returned = [each for each in marks.standings if each.student in names and each.entries]
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        for standing in progress(returned, "Packing feedback", len(returned)):
            name, text = names[standing.student], write_feedback(course, marks.assignment, standing)
            archive.writestr(name, as_notebook(text) if name.endswith(".ipynb") else text)
    return len(returned)
