"""`course due`: set or show a due date, a late penalty, an extension or a time of handing in."""

from dataclasses import dataclass
from datetime import datetime

from grader.course.attempts import apply_time_zone, load_log, write_timestamp
from grader.course.deadlines import Deadlines, load_deadlines, save_deadlines, zone_named
from grader.course.folder import Course
from grader.course.staging import Staging
from grader.errors import CourseError
from grader.nbgrader_side.gradebook import Marksheet
from grader.workflow.roster import whole_roster


@dataclass(frozen=True)
class Schedule:
    """An assignment's dates as they now stand. `deadlines` has the zone and the penalty."""

    deadlines: Deadlines
    due: datetime | None
    own_dates: dict[str, datetime]  # by student, where it differs from the class's
    handed_in: dict[str, datetime]  # by student, the time that was just given by hand


def due(
    course: Course,
    name: str,
    when: str = "",
    *,
    zone: str | None = None,
    penalty: float | None = None,
    student: str | None = None,
    handed_in: str | None = None,
) -> Schedule:
    """Change what is given, and return the dates.

    `when` is the class's due time or, with `student`, an extension. "none" removes either.
    """
    if student and (penalty is not None or not (when or handed_in)):
        raise CourseError("--student goes with their own due time, or with --handed-in TIME.")
    if handed_in and not student:
        raise CourseError("Say whose time that is, with --student ID.")
    dated = {}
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
            if when:
                _extend(deadlines, name, student, time, class_due)
            if handed_in:
                dated[student] = deadlines.parse_time(handed_in)
                _date_work(course, name, student, dated[student])
        elif time and deadlines.zone:
            with Staging() as staging:
                apply_time_zone(course, name, deadlines.zone, staging)
        save_deadlines(course, deadlines)
        sheet.deadline.move(class_due)
        sheet.lateness()  # stores the penalties that the new dates give

    own_dates = {}
    if class_due:
        dates = deadlines.own_dates(name, class_due, load_log(course, name).reports)
        own_dates = {student: date for student, date in dates.items() if date != class_due}
    return Schedule(deadlines, class_due, own_dates, dated)


def _extend(
    deadlines: Deadlines,
    name: str,
    student: str,
    until: datetime | None,
    class_due: datetime | None,
) -> None:
    """Give the student an extension or, if `until` is None, the class's date."""
    if until and class_due and until < class_due:
        raise CourseError(f"An extension cannot end before {deadlines.format_time(class_due)}.")
    deadlines.extensions.setdefault(name, {})[student] = until.isoformat() if until else ""


def _date_work(course: Course, name: str, student: str, time: datetime) -> None:
    if not course.folder("submitted", student, name).is_dir():
        raise CourseError(f"{student} has no work on {name} here. Collect it first.")
    with Staging() as staging:
        write_timestamp(course, name, student, time, staging)
