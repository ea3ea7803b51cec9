"""`course roster`: list the class, and add or drop students."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.course.folder import Course
from grader.course.roster import Roster, Student, id_fault, load_roster, save_roster
from grader.course.staging import Staging
from grader.errors import CourseError, printable
from grader.lms.class_list import read_export, students_in
from grader.lms.stored_tables import store_table
from grader.lms.table import Table
from grader.nbgrader_side.gradebook import enrol, enrolled
from grader.workflow import SILENT, Console

OTHER_IDS = {"login": "login", "number": "student number", "email": "e-mail address"}


def whole_roster(course: Course) -> Roster:
    """The course's roster, with the students whom only nbgrader knows."""
    in_gradebook = {student.id: student for student in enrolled(course)}
    return Roster((in_gradebook | load_roster(course).students).values())


def read_class_list(path: Path) -> Table:
    """Read a table of students. A faulty one is refused now, before anything is changed."""
    table = read_export(path)
    students_in(table)
    return table


def add_class_list(course: Course, table: Table, console: Console = SILENT) -> None:
    """Add the listed students, and update those who are here. Nobody is dropped."""
    with course.locked():
        roster = whole_roster(course)
        listed = roster.updated(students_in(table))
        if table.is_guessed:
            listed = [_with_known_name(student, roster) for student in listed]
        with Staging() as staging:
            store_table(course, None, table, staging)
            _save(course, listed)
    ids, before = {student.id for student in listed}, set(roster.students)
    console.say(f"Students in {table.source}: {len(ids)}. New: {len(ids - before)}.")
    unlisted = before - roster.dropped - ids
    console.say_list("Not in that file, but kept until you --drop them", unlisted)
    console.say_list("In that file, but dropped until you --add them", roster.dropped & ids)
    console.say(printable(_advice_on_ids(listed)))
    if table.warning:
        console.say(table.warning)


def add_student(course: Course, id_: str, name: str = "", email: str = "") -> Student:
    """Add one student, or bring back a dropped one. `name` is "First Last"."""
    if fault := id_fault(id_.strip()):
        raise CourseError(f"The new student {fault}")
    first, _, last = name.strip().rpartition(" ")
    with course.locked():
        [student] = whole_roster(course).updated([Student(id_.strip(), first, last, email)])
        student = replace(student, dropped=False)
        _save(course, [student])
    return student


def drop_students(course: Course, ids_or_names: Sequence[str]) -> list[Student]:
    """Drop them all or, if one cannot be found, none. Their work and marks stay."""
    with course.locked():
        roster = whole_roster(course)
        dropped = [replace(roster.find(given), dropped=True) for given in ids_or_names]
        _save(course, dropped)
    return dropped


def list_class(course: Course, console: Console) -> None:
    with course.locked():
        roster = whole_roster(course)
    for _, student in sorted(roster.students.items()):
        details = [student.id, student.name, student.login, student.number, student.email]
        line = "  ".join(dict.fromkeys(filter(None, details)))
        console.say(printable(f"{line}  (dropped)" if student.dropped else line))
    count = len(roster.students) - len(roster.dropped)
    console.say(f"Students: {count}. Dropped: {len(roster.dropped)}.")


def _advice_on_ids(listed: list[Student]) -> str:
    advice = f"Tell students to type their ID, like {listed[0].id}, in notebooks."
    everyone_has = [
        words for field, words in OTHER_IDS.items() if all(getattr(s, field) for s in listed)
    ]
    return f"{advice} Their {' or '.join(everyone_has)} will do too." if everyone_has else advice


def _with_known_name(student: Student, roster: Roster) -> Student:
    """The student under the name that the course has, if letters of the new one were guessed."""
    old = roster.students.get(student.id)
    if old and old.name and not student.name.isascii():
        return replace(student, first_name=old.first_name, last_name=old.last_name)
    return student


def _save(course: Course, students: list[Student]) -> None:
    """Add or replace these students, in the roster and in nbgrader's gradebook."""
    changed = {student.id: student for student in students}
    save_roster(course, (load_roster(course).students | changed).values())
    enrol(course, map(_gradebook_fields, students))


def _gradebook_fields(student: Student) -> dict[str, str]:
    fields = {
        "id": student.id,
        "first_name": student.first_name,
        "last_name": student.last_name,
        "email": student.email,
        "lms_user_id": student.canvas_id,
    }
    return {field: value for field, value in fields.items() if value}
