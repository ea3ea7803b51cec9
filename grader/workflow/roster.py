"""`course roster`: list the class, and add or drop students."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.course.folder import Course
from grader.course.roster import Roster, Student, id_fault, load_roster, save_roster
from grader.course.staging import Staging
from grader.errors import CourseError, print_list, printable
from grader.lms.class_list import students_in
from grader.lms.kept import keep_table
from grader.lms.table import Table, read_table
from grader.nbgrader_side.gradebook import enrol, enrolled

KINDS = {"login": "login", "number": "student number", "email": "e-mail address"}


def whole_roster(course: Course) -> Roster:
    """With the students whom only nbgrader knows."""
    in_gradebook = {student.id: student for student in enrolled(course)}
    return Roster((in_gradebook | load_roster(course).students).values())


def add_list(course: Course, table: Table) -> None:
    """Add the students in a class list, and update those who are here. Nobody is dropped."""
    with course.locked():
        roster = whole_roster(course)
        listed = roster.updated(students_in(table))
        if table.is_guessed:
            listed = [_with_known_name(student, roster) for student in listed]
        with Staging() as staging:
            keep_table(course, None, table, staging)
            _store(course, listed)
    ids = {student.id for student in listed}
    print(f"Students in {table.source}: {len(ids)}. New: {len(ids - set(roster.students))}.")
    absent = set(roster.students) - roster.dropped - ids
    print_list("Not in that file, but kept until you --drop them", absent)
    print_list("In that file, but dropped until you --add them", roster.dropped & ids)
    kinds = [kind for field, kind in KINDS.items() if all(getattr(s, field) for s in listed)]
    others = f" Their {' or '.join(kinds)} will do too." if kinds else ""
    print(printable(f"Tell students to type their ID, like {listed[0].id}, in notebooks.{others}"))
    if table.warning:
        print(table.warning)


def _with_known_name(student: Student, roster: Roster) -> Student:
    """A name whose letters were guessed does not replace one that the course has."""
    old = roster.students.get(student.id)
    if old and old.name and not student.name.isascii():
        return replace(student, first_name=old.first_name, last_name=old.last_name)
    return student


def roster(
    course: Course,
    file: Path | None = None,
    add: str | None = None,
    drop: Sequence[str] = (),
    name: str = "",
    email: str = "",
) -> None:
    """With nothing to change, print the class."""
    if (name or email) and add is None:
        raise CourseError("--name and --email go with --add ID.")
    if file:
        add_list(course, read_table(file))
    with course.locked():
        if add is not None:
            if fault := id_fault(add.strip()):
                raise CourseError(f"The new student {fault}")
            first, _, last = name.strip().rpartition(" ")
            [student] = whole_roster(course).updated([Student(add.strip(), first, last, email)])
            _store(course, [replace(student, dropped=False)])
            print(f"In the class: {student.id}")
        class_ = whole_roster(course)
        if leaving := [replace(class_.find(given), dropped=True) for given in drop]:
            _store(course, leaving)
            print_list("Dropped, with their work and marks kept", {s.id for s in leaving})
    if not file and add is None and not drop:
        for _, s in sorted(class_.students.items()):
            details = dict.fromkeys([s.id, s.name, s.login, s.number, s.email])
            print(printable("  ".join(filter(None, [*details, "(dropped)" * s.dropped]))))
        count = len(class_.students) - len(class_.dropped)
        print(f"Students: {count}. Dropped: {len(class_.dropped)}.")


def _store(course: Course, students: list[Student]) -> None:
    save_roster(course, (load_roster(course).students | {s.id: s for s in students}).values())
    fields = {"id": "id", "first_name": "first_name", "last_name": "last_name", "email": "email"}
    fields["canvas_id"] = "lms_user_id"
    enrol(course, ({fields[f]: vars(s)[f] for f in fields if vars(s)[f]} for s in students))
