"""`course export`: write the marks and the feedback in the form that a system takes."""

from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from tqdm import tqdm

from grader.course.assignments import released_assignment
from grader.course.attempts import load_log
from grader.course.folder import Course
from grader.course.staging import Staging
from grader.errors import CourseError, print_list
from grader.grading.standing import Standing, standings, summary
from grader.judge.assignment import Assignment
from grader.lms.kept import take_worksheet
from grader.lms.table import csv_text, read_table
from grader.lms.upload import Upload, canvas_upload, moodle_upload
from grader.nbgrader_side.gradebook import Marksheet
from grader.pages.feedback import as_notebook, write_feedback
from grader.workflow.roster import whole_roster

COLUMNS = ["student_id", "status", "score", "max_score", "unmarked", "late_penalty", "note"]


@dataclass(frozen=True)
class Zeros:
    """What the instructor has asked to count as 0."""

    unmarked: bool = False
    missing: bool = False

    def final(self, standing: Standing) -> float | None:
        """The mark out of all the points, if it is final."""
        if standing.status == "missing":
            return 0 if self.missing else None
        return standing.score if self.unmarked or not standing.unmarked else None


def export(
    course: Course,
    name: str,
    out: Path | None = None,
    to: str = "csv",
    table: Path | None = None,
    column: str | None = None,
    zeros: Zeros | None = None,
) -> bool:
    """Write the marks as they stand in the gradebook. Return whether none waits for a person."""
    assignment, zeros = released_assignment(course, name), zeros or Zeros()
    with course.locked():
        roster = whole_roster(course)
        worksheet = take_worksheet(course, name, roster, table if to == "moodle" else None)
        with Marksheet(course, name) as sheet:
            class_, total = standings(course, assignment, sheet), sum(sheet.points.values())
        log = load_log(course, name)
        if log.unmatched and zeros.missing:
            raise CourseError(
                f"Some missing work may be among what is not matched: {', '.join(log.unmatched)}. "
                "Settle that with course collect --match before giving zeros."
            )
        _print_class(name, class_, zeros)
        print_list("Collected but not matched", log.unmatched)
        marks = {s.student: mark for s in class_ if (mark := zeros.final(s)) is not None}
        left_out = []
        if to == "csv":
            print(f"Marks: {write_csv(course, assignment, class_, out, zeros)}")
        elif not marks or not total:
            raise CourseError(f"No mark is final, so nothing was written. {_next_step(class_)}")
        elif to == "feedback":
            out = out or course.root / "exports" / f"{name}-feedback.zip"
            names = {student: f"{student}.html" for student in marks}
            with Staging() as staging:
                count = _pack(course, assignment, class_, names, staging.new_file(out))
            print(f"Feedback for {count}: {out}")
        else:
            shares = {student: mark / total for student, mark in marks.items()}
            if to == "canvas":
                given = read_table(table) if table else None
                upload = canvas_upload(course, assignment, shares, total, roster, given, column)
            else:
                upload = moodle_upload(course, name, shares, worksheet)
            unreturned = {s.student for s in class_ if s.entries} & set(marks)
            print_list("Return by hand from feedback/", unreturned - set(upload.addresses))
            _print_remarks(upload, total)
            out = out or course.root / "exports" / f"{name}-{to}.csv"
            _write_upload(course, assignment, class_, upload, out)
            left_out = upload.unknown
    is_waiting = any(s.note or (s.unmarked and not zeros.unmarked) for s in class_)
    return not (is_waiting or left_out or log.unmatched)


def write_csv(
    course: Course,
    assignment: Assignment,
    class_: list[Standing],
    out: Path | None = None,
    zeros: Zeros | None = None,
) -> Path:
    """One row a student. Unless asked, the score is empty, never 0, if the work is not graded."""
    exercises = [exercise.id for exercise in assignment.exercises]
    rows: list[list[str | float | None]] = [[*COLUMNS, *exercises]]
    for s in class_:
        scores = [s.entries[exercise].score if s.entries else None for exercise in exercises]
        final = (zeros or Zeros()).final(s)
        total = [s.score, s.max_score] if final is None else [final, sum(s.points.values())]
        rows.append([s.student, s.status, *total, s.unmarked, s.late_penalty, s.note, *scores])
    out = out or course.root / "exports" / f"{assignment.name}.csv"
    with Staging() as staging:
        staging.new_file(out).write_bytes(csv_text(rows).encode(errors="replace"))
    return out


def _print_class(name: str, class_: list[Standing], zeros: Zeros) -> None:
    """The routine lists come first and short, so that what needs attention stays on the screen."""
    missing = [standing.student for standing in class_ if standing.status == "missing"]
    unmarked = [standing.student for standing in class_ if standing.unmarked]
    all_from = f"course export {name} --to csv"
    print_list("Missing, and given 0" if zeros.missing else "Missing", missing, all_from)
    print_list("Unmarked, and counted as 0" if zeros.unmarked else "Unmarked", unmarked, all_from)
    print(summary(class_))


def _next_step(class_: list[Standing]) -> str:
    if any(standing.unmarked for standing in class_):
        return "Mark the written answers in formgrader, or count them as 0 with --zero-unmarked."
    if any(standing.note for standing in class_):
        return "Do what is noted beside each student."
    return "Bring the work in with course collect, and then run course grade."


def _print_remarks(upload: Upload, total: float) -> None:
    for remark in upload.remarks:
        print(remark)
    print_list("Left out, since they cannot be told among the system's users", upload.unknown)
    if upload.maximum != total:
        print(f"The marks are scaled from {total:g} points to the system's {upload.maximum:g}.")


def _write_upload(
    course: Course, assignment: Assignment, class_: list[Standing], upload: Upload, out: Path
) -> None:
    """Write both the marks and the zip of feedback, or leave both as they were."""
    if not upload.count:
        raise CourseError("Nothing was written. Add the system's class list: course roster FILE")
    packed = out.with_name(f"{out.stem}-feedback.zip")
    with Staging() as staging:
        staging.new_file(out).write_bytes(csv_text(upload.rows).encode(errors="replace"))
        count = _pack(course, assignment, class_, upload.addresses, staging.new_file(packed))
    print(f"Marks of {upload.count} of {len(class_)} students: {out}")
    print(f"Feedback for {count}: {packed}")
    print(upload.steps)


def _pack(
    course: Course, assignment: Assignment, class_: list[Standing], names: dict[str, str], out: Path
) -> int:
    """Zip the feedback, written afresh so that it agrees with the marks. Return for how many."""
    returned = [s for s in class_ if s.student in names and s.entries]
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        for standing in tqdm(returned, "Packing feedback", leave=False, disable=None):
            name, text = names[standing.student], write_feedback(course, assignment, standing)
            archive.writestr(name, as_notebook(text) if name.endswith(".ipynb") else text)
    return len(returned)
