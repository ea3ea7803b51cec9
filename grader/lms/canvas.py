"""The adapter for Canvas. Its gradebook is both the class list and the form of the upload."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace

from grader.course.roster import Roster, Student, plain_name
from grader.course.staging import Staging
from grader.errors import CourseError, printable
from grader.lms.adapter import (
    Adapter,
    Context,
    FinalMarks,
    Remarks,
    RosterLayout,
    Submission,
    Upload,
)
from grader.lms.archive import DownloadedFile, is_notebook
from grader.lms.class_list import read_export
from grader.lms.matching import by_name
from grader.lms.stored_tables import store_table, stored_tables
from grader.lms.table import Table, csv_text, number_in

# Such as samplezoe_LATE_5001_9990_linkage.ipynb.
FILE_NAME = re.compile(
    r"""
    (?!.*/)                                       # never inside a folder
    (?:(?P<name>\d*[^\W\d_][^\s.]*?|)_)??
    (?P<late>(?i:LATE)_)?
    (?P<key>\d+|anon_[A-Za-z0-9]+)_               # the user
    (?:(?P<attachment>\d+)_|(?=(?:text|link)\.html\Z))  # an upload, or what was typed in a box
    (?P<file>.+)
    """,
    re.VERBOSE,
)
HEADER = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
POINTS = "Points Possible"
ASSIGNMENT_HEADING = re.compile(r"(?P<title>.*) \((?P<number>\d+)\)")
HOMEWORK = re.compile(r"(homework|hw|assignment|lab|problem set|ps|notebook|week|[\W\d_])*", re.I)
TEST_STUDENT = ("studenttest", "teststudent")  # whom "Student View" makes
INSTRUCTIONS = "Import the marks in Grades, and give the feedback to Re-Upload Submissions."
MAY_BE_GROUPS = (
    "Most files do not bear their students' names. If this is a group assignment, Canvas gives "
    "a group's work to one member, and the others only seem to be missing."
)


def by_canvas_id(submission: Submission, roster: Roster) -> set[str]:
    """The student to whom Canvas's gradebook gave this user's number."""
    return {s.id for s in roster.students.values() if s.canvas_id == submission.key}


def by_number_and_name(submission: Submission, roster: Roster) -> set[str]:
    """For a plain list of Canvas's numbers: the student with this number and this name."""
    return _without_canvas_id(roster.with_id(submission.key), roster) & by_name(submission, roster)


def by_number_if_nameless(submission: Submission, roster: Roster) -> set[str]:
    """For such a list without names: the student with this number."""
    numbered = _without_canvas_id(roster.with_id(submission.key), roster)
    return {student for student in numbered if not roster.students[student].name}


def by_name_unless_another_user(submission: Submission, roster: Roster) -> set[str]:
    """The students with this name, but for those who are known to be other users."""
    return _without_canvas_id(by_name(submission, roster), roster)


def _without_canvas_id(students: set[str], roster: Roster) -> set[str]:
    return {student for student in students if not roster.students[student].canvas_id}


class Canvas(Adapter):
    name = "Canvas"
    file_pattern = FILE_NAME
    rules = (by_canvas_id, by_number_and_name, by_number_if_nameless, by_name_unless_another_user)
    export_options = ("gradebook", "column")

    def roster_layout(self, table: Table) -> RosterLayout | None:
        if not _is_gradebook(table):
            return None
        rows = {line: row for line, row in table.rows.items() if _is_student_row(table, row)}
        return RosterLayout(rows, {"canvas_id": table.find("id"), "id": None})

    def submission(
        self, matches: list[re.Match[str]], sources: Mapping[str, DownloadedFile]
    ) -> Submission:
        """Uploads are numbered in order. Feedback goes back under the name of one of them."""
        submission = super().submission(matches, sources)
        uploads = [match for match in matches if match["attachment"]]
        paths = [match.string for match in uploads]
        return replace(
            submission,
            late=bool(matches[-1]["late"]),
            serial=max((int(match["attachment"]) for match in uploads), default=None),
            address=next(filter(is_notebook, paths), paths[-1] if paths else ""),
            may_be_test_student=submission.name in TEST_STUDENT,
        )

    def remarks(
        self, context: Context, submissions: list[Submission], matched: Mapping[str, Submission]
    ) -> Remarks:
        late = [s for s in matched if (work := context.log.current(s)) and work.late]
        own = {student: work for student, work in matched.items() if work.adapter is self}
        notes = [MAY_BE_GROUPS] if _seems_to_have_groups(own, context.roster) else []
        return Remarks({"Late, says Canvas": late}, notes)

    def upload(self, context: Context, marks: FinalMarks) -> Upload:
        """Only students with a mark get a row, since an empty cell would wipe Canvas's mark."""
        column, remarks = _column_to_fill(context, marks)
        rows, feedback_names, unknown = [], {}, []
        for id_, share in marks.shares.items():
            student, work = context.roster.students[id_], context.log.latest(id_, self.name)
            if work and work.key.isdecimal() and not student.canvas_id:
                student = replace(student, canvas_id=work.key)
            if student.canvas_id in column.excused:
                remarks.append(printable(f"{id_} is excused in Canvas, and is left so."))
            elif student.canvas_id or student.number or student.login:
                rows.append(_upload_row(student, share * column.maximum))
                if work and (name := _feedback_name(work.address)):
                    feedback_names[id_] = name
            else:
                unknown.append(id_)
        points_row: list[str | float] = [POINTS, *[""] * (len(HEADER) - 1), column.maximum]
        return Upload(
            text=csv_text([[*HEADER, column.heading], points_row, *rows]),
            count=len(rows),
            maximum=column.maximum,
            instructions=INSTRUCTIONS,
            feedback_names=feedback_names,
            unknown=unknown,
            remarks=remarks,
        )


def _seems_to_have_groups(matched: Mapping[str, Submission], roster: Roster) -> bool:
    """Whether most files bear another name than their student's, as a group's files do."""
    has_own_name = [
        student in by_name(submission, roster)
        for student, submission in matched.items()
        if submission.name and roster.students[student].name
    ]
    return len(has_own_name) > 1 and sum(has_own_name) < len(has_own_name) / 2


def _is_gradebook(table: Table) -> bool:
    if not table.has("id"):
        return False
    return table.has("sisloginid", "sisuserid") or any(map(_is_points_row, table.rows.values()))


def _is_points_row(row: list[str]) -> bool:
    return plain_name(POINTS) in map(plain_name, row)


def _is_student_row(table: Table, row: list[str]) -> bool:
    """False for the rows about assignments, and for the test student's."""
    columns = map(table.find, ("student", "id", "sisuserid", "sisloginid"))
    name, user, number, login = ("" if column is None else row[column] for column in columns)
    if _is_points_row(row) or not (name or user or login):
        return False
    looks_like_test = plain_name(name) in TEST_STUDENT or re.fullmatch(r"[0-9a-f]{40}", login)
    return bool(number) or not looks_like_test


@dataclass(frozen=True)
class Column:
    """One assignment in the gradebook. `excused` holds Canvas's IDs."""

    heading: str
    maximum: float
    excused: frozenset[str] = frozenset()


def _column_to_fill(context: Context, marks: FinalMarks) -> tuple[Column, list[str]]:
    """The assignment's column, in the given gradebook or a stored one, and remarks on it."""
    course, name, options = context.course, context.name, context.options
    given = read_export(options.gradebook) if options.gradebook else None
    if given and not _is_gradebook(given):
        raise CourseError(f"{given.source} is not a Canvas gradebook. In Grades, choose Export.")
    gradebooks = [given] if given else list(filter(_is_gradebook, stored_tables(course, name)))
    titles = [options.column] if options.column else [name, marks.title]
    columns = (_column_titled(table, titles, bool(options.column)) for table in gradebooks)
    column = next(filter(None, columns), None)
    if column is None:
        if given or options.column:
            raise CourseError(
                f"No assignment in the gradebook is called {titles[0]!r}. Give a fresh export with "
                "--gradebook FILE, and the assignment's title in Canvas with --column TITLE."
            )
        return Column(name, marks.total), [
            f"The column is {name!r}, out of {marks.total:g}, which Canvas will offer to create. "
            "For an assignment that is there already, give --gradebook FILE and, if need be, "
            "--column."
        ]
    remarks = [printable(f"The column is {column.heading!r}. For another, give --column.")]
    if given:
        with Staging() as staging:
            store_table(course, name, given, staging)
        if given.warning:
            remarks.append(given.warning)
    return column, remarks


def _column_titled(table: Table, titles: list[str], is_chosen: bool) -> Column | None:
    """The assignment that has one of these titles or, failing that, has one within its own.

    Unless the instructor chose the title, "Homework 2: Linkage" will do, but not "Linkage quiz".
    """
    headings = {}
    for index, text in enumerate(table.header):
        if heading := ASSIGNMENT_HEADING.fullmatch(unicodedata.normalize("NFKC", text)):
            headings[index] = heading
    wanted = set(map(plain_name, titles))
    found = [
        index
        for index, heading in headings.items()
        if wanted & set(map(plain_name, heading.group(0, "title", "number")))
    ]
    is_certain = True
    if not found:
        any_title = re.compile(rf"\b({'|'.join(map(re.escape, titles))})\b", re.IGNORECASE)
        found = [index for index, heading in headings.items() if any_title.search(heading["title"])]
        other_words = (any_title.sub("", headings[index]["title"]) for index in found)
        is_certain = is_chosen or all(map(HOMEWORK.fullmatch, other_words))
    if len(found) > 1 or not is_certain:
        listed = "; ".join(table.header[index] for index in found)
        raise CourseError(f"Choose one of these in {table.source} with --column: {listed}")
    return _column_at(table, found[0], headings[found[0]].string) if found else None


def _column_at(table: Table, index: int, heading: str) -> Column:
    rows, user = table.rows.values(), table.find("id") or 0
    points = next((row[index] for row in rows if _is_points_row(row)), "")
    maximum = number_in(points, max_decimals=2)  # "1,000" could be a thousand or one
    if not maximum:
        raise CourseError(
            f"{table.source} gives {table.header[index]} no {POINTS} above 0. "
            "Set its points in Canvas, and export the gradebook again for --gradebook."
        )
    excused = frozenset(row[user] for row in rows if row[index].upper() == "EX")
    return Column(heading, maximum, excused)


def _upload_row(student: Student, mark: float) -> list[str | float]:
    name = ", ".join(filter(None, [student.last_name, student.first_name]))
    return [name, student.canvas_id, student.number, student.login, "", mark]


def _feedback_name(address: str) -> str | None:
    """The name under which Canvas takes feedback on a downloaded file, if that is a notebook.

    Canvas goes by the two numbers, and shows the feedback under the student's own file name. It
    drops a file whose name's last part begins with "link", so that name is left out here.
    """
    match = FILE_NAME.fullmatch(address)
    if not match or not re.search(r"\.ipynb(\.txt|\.json)?$", address, re.IGNORECASE):
        return None
    return f"{address[: match.start('file')]}feedback.ipynb"
