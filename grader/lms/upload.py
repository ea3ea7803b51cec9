"""Put final marks, as shares of the points, into the file that Canvas or Moodle takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from grader.course.attempts import CANVAS, load_log
from grader.course.folder import Course
from grader.course.roster import Roster
from grader.course.staging import Staging
from grader.errors import CourseError, printable
from grader.judge.assignment import Assignment
from grader.lms import canvas, moodle
from grader.lms.kept import keep_table, kept_tables
from grader.lms.table import Table
from grader.lms.worksheet import Worksheet, folders_in

CANVAS_STEPS = "Import the marks in Grades, and give the feedback to Re-Upload Submissions."
MOODLE_STEPS = (
    "Upload the marks FIRST (Upload grading worksheet), and the feedback second (Upload multiple "
    "feedback files in a zip). The other way round, Moodle skips the marks as out of date."
)
MOODLE_GROUP_STEPS = (
    "Give the marks to Upload grading worksheet. In a group assignment Moodle would send a "
    "student's feedback to a group, so the zip is empty."
)


@dataclass(frozen=True)
class Upload:
    """`count` marks in `rows`. `addresses` names each student's file in the zip of feedback.

    The `unknown` students have a mark, but nothing says which of the system's users they are.
    `steps` says where the two files go.
    """

    rows: Sequence[Sequence[str | float | None]]
    count: int
    maximum: float
    addresses: dict[str, str]
    unknown: list[str]
    remarks: list[str]
    steps: str


def canvas_upload(
    course: Course,
    assignment: Assignment,
    shares: Mapping[str, float],
    total: float,
    roster: Roster,
    given: Table | None,
    title: str | None,
) -> Upload:
    """Canvas takes feedback under the name of a file that the student handed in."""
    name, remarks = assignment.name, []
    if given and not canvas.is_gradebook(given):
        raise CourseError(f"{given.source} is not a Canvas gradebook. In Grades, choose Export.")
    tables = [given] if given else list(filter(canvas.is_gradebook, kept_tables(course, name)))
    titles = [title] if title else [name, assignment.title]
    columns = (canvas.column_in(table, titles, is_chosen=bool(title)) for table in tables)
    column = next(filter(None, columns), None)
    if column is None and (given or title):
        raise CourseError(
            f"No assignment in the gradebook is called {titles[0]!r}. Give a fresh export with "
            "--gradebook FILE, and the assignment's title in Canvas with --column TITLE."
        )
    if column is None:
        column = canvas.Column(name, total)
        remarks.append(
            f"The column is {name!r}, out of {total:g}, which Canvas will offer to create. For an "
            "assignment that is there already, give --gradebook FILE and, if need be, --column."
        )
    else:
        remarks.append(printable(f"The column is {column.heading!r}. For another, give --column."))
    if given:
        with Staging() as staging:
            keep_table(course, name, given, staging)
        remarks += filter(None, [given.warning])
    log, marks, unknown = load_log(course, name), {}, []
    addresses: dict[str, str] = {}
    for id_, share in shares.items():
        student, work = roster.students[id_], log.latest(id_, CANVAS)
        if work and work.key.isdecimal() and not student.canvas_id:
            student = replace(student, canvas_id=work.key)
        if student.canvas_id in column.excused:
            remarks.append(printable(f"{id_} is excused in Canvas, and is left so."))
        elif student.canvas_id or student.number or student.login:
            marks[student] = share * column.maximum
            if work and (address := canvas.feedback_name(work.address)):
                addresses[id_] = address
        else:
            unknown.append(id_)
    rows = canvas.import_rows(column, marks)
    return Upload(rows, len(marks), column.maximum, addresses, unknown, remarks, CANVAS_STEPS)


def moodle_upload(
    course: Course, name: str, shares: Mapping[str, float], sheet: Worksheet | None
) -> Upload:
    """Moodle takes feedback in folders named like those of its download."""
    if sheet is None:
        raise CourseError(
            "Moodle takes marks in the assignment's own grading worksheet. "
            "Download that, and name it with --worksheet FILE."
        )
    maximum, folders = moodle.maximum_in(sheet.table), folders_in(load_log(course, name))
    numbers = {s: number for s, number in sheet.numbers(folders).items() if s in shares}
    marks = {sheet.lines[number]: min(shares[s], 1) * maximum for s, number in numbers.items()}
    remarks, locked = [], moodle.locked_lines(sheet.table)
    for student, number in numbers.items():
        if shares[student] > 1 + 1e-9:
            remarks.append(f"{student} has extra credit, but Moodle takes at most {maximum:g}.")
        if sheet.lines[number] in locked:
            remarks.append(f"{student}'s grade is locked in Moodle, which will skip the new one.")
    is_by_group = sheet.is_by_group(folders)
    addresses = {
        student: f"Participant_{number}_assignsubmission_file_/{name}-feedback.html"
        for student, number in numbers.items()
        if not is_by_group
    }
    return Upload(
        rows=moodle.filled_rows(sheet.table, marks),
        count=len(marks),
        maximum=maximum,
        addresses=addresses,
        unknown=sorted(set(shares) - set(numbers)),
        remarks=list(map(printable, remarks)),
        steps=MOODLE_GROUP_STEPS if is_by_group else MOODLE_STEPS,
    )
