"""`course roster`: list the class, and add or drop students."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.course.folder import Course
from grader.course.roster import Roster, Student, id_fault, load_roster, save_roster
from grader.course.staging import Staging
from grader.errors import CourseError
from grader.lms.class_list import read_export, students_in
from grader.lms.stored_tables import store_table
from grader.lms.table import Table
from grader.nbgrader_side.gradebook import enrol, enrolled


@dataclass(frozen=True)
class ClassList:
    """A table of students that has been read and checked."""

    table: Table
    students: list[Student]


@dataclass(frozen=True)
class RosterUpdate:
    """What came of adding a class list. The sets hold students' IDs."""

    table: Table
    listed: list[Student]  # as the course now knows them
    new: set[str]
    unlisted: set[str]  # in the class, but not in the table
    still_dropped: set[str]  # in the table, but dropped earlier


def whole_roster(course: Course) -> Roster:
    """The course's roster, with the students whom only nbgrader knows."""
    in_gradebook = {student.id: student for student in enrolled(course)}
    return Roster((in_gradebook | load_roster(course).students).values())


def read_class_list(path: Path) -> ClassList:
    table = read_export(path)
    return ClassList(table, students_in(table))


def add_class_list(course: Course, class_list: ClassList) -> RosterUpdate:
    """Add the listed students, and update those who are here. Nobody is dropped."""
    with course.locked():
        roster = whole_roster(course)
        listed = roster.updated(class_list.students)
        if class_list.table.is_guessed:
            listed = [_with_known_name(student, roster) for student in listed]
        with Staging() as staging:
            store_table(course, None, class_list.table, staging)
            _save(course, listed)
    ids, before = {student.id for student in listed}, set(roster.students)
    return RosterUpdate(
        table=class_list.table,
        listed=listed,
        new=ids - before,
        unlisted=before - roster.dropped - ids,
        still_dropped=roster.dropped & ids,
    )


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


def list_class(course: Course) -> Roster:
    with course.locked():
        return whole_roster(course)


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
