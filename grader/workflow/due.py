"""`course due`: set or show a due date, a late penalty, an extension or a time of handing in."""

from collections.abc import Iterator
from datetime import datetime

from grader.course.attempts import apply_time_zone, load_log, write_timestamp
from grader.course.deadlines import Deadlines, load_deadlines, save_deadlines, zone_named
from grader.course.folder import Course
from grader.course.staging import Staging
from grader.errors import CourseError, printable
from grader.nbgrader_side.gradebook import Marksheet
from grader.workflow import SILENT, Console
from grader.workflow.roster import whole_roster


def due(
    course: Course,
    name: str,
    when: str = "",
    *,
    zone: str | None = None,
    penalty: float | None = None,
    student: str | None = None,
    handed_in: str | None = None,
    console: Console = SILENT,
) -> None:
    """Change what is given, and say how the dates now stand.

    `when` is the class's due time or, with `student`, an extension. "none" removes either.
    """
    if student and (penalty is not None or not (when or handed_in)):
        raise CourseError("--student goes with their own due time, or with --handed-in TIME.")
    if handed_in and not student:
        raise CourseError("Say whose time that is, with --student ID.")
    with course.locked(), Marksheet(course, name) as sheet:
        deadlines = load_deadlines(course)
        if zone:
            deadlines.zone = zone_named(zone)
        time = deadlines.parse_time(when) if when and when.casefold() != "none" else None
        class_due = time if when and not student else sheet.deadline.due
        if not class_due and (penalty or (student and time)):
            raise CourseError(f'{name} has no due date. Set one: course due {name} "2027-03-01"')
        if penalty is not None:
            deadlines.percent[name] = penalty
        if student:
            student = whole_roster(course).find(student).id
            if time and class_due and time < class_due:
                earliest = deadlines.format_time(class_due)
                raise CourseError(f"An extension cannot end before {earliest}.")
            if when:
                until = time.isoformat() if time else ""
                deadlines.extensions.setdefault(name, {})[student] = until
            if handed_in:
                moment = deadlines.parse_time(handed_in)
                _date_work(course, name, student, moment)
                dated = f"{student} handed in {deadlines.format_time(moment)}"
                console.say(printable(f"{dated}. Run: course grade {name}"))
        elif time and deadlines.zone:
            with Staging() as staging:
                apply_time_zone(course, name, deadlines.zone, staging)
        save_deadlines(course, deadlines)
        sheet.deadline.set_due(class_due)
        sheet.lateness()  # stores the penalties that the new dates give
    for line in _schedule(course, name, class_due, deadlines):
        console.say(printable(line))


def _date_work(course: Course, name: str, student: str, time: datetime) -> None:
    folder = course.folder("submitted", student, name)
    if not folder.is_dir():
        raise CourseError(f"{student} has no work on {name} here. Collect it first.")
    with Staging() as staging:
        write_timestamp(folder, time.timestamp(), staging)


def _schedule(
    course: Course, name: str, class_due: datetime | None, deadlines: Deadlines
) -> Iterator[str]:
    """Lines that give the class's date, the penalty, and each date that differs."""
    if class_due is None:
        yield f"{name} has no due date."
        return
    yield f"{name} is due {deadlines.format_time(class_due)}."
    if percent := deadlines.percent.get(name):
        yield f"Late work loses {percent:g}% of the assignment's points for each 24 hours begun."
    own_dates = deadlines.own_dates(name, class_due, load_log(course, name).reports)
    for student, until in sorted(own_dates.items()):
        if until != class_due:
            yield f"  {student} has until {deadlines.format_time(until)}."
