"""`course due`: set or show a due date, a late penalty, an extension or a time of handing in."""

from datetime import datetime

from grader.course.attempts import load_log, read_clocks_in, stamp
from grader.course.deadlines import Deadlines, load_deadlines, save_deadlines, zone_named
from grader.course.folder import Course
from grader.course.staging import Staging
from grader.errors import CourseError, printable
from grader.nbgrader_side.gradebook import Marksheet
from grader.workflow.roster import whole_roster


def due(
    course: Course,
    name: str,
    when: str | None = None,
    zone: str | None = None,
    penalty: float | None = None,
    student: str | None = None,
    handed_in: str | None = None,
) -> None:
    """`when` is the class's due time or, with `student`, an extension. "none" removes either."""
    if student and (penalty is not None or not (when or handed_in)):
        raise CourseError("--student goes with their own due time, or with --handed-in TIME.")
    if handed_in and not student:
        raise CourseError("Say whose time that is, with --student ID.")
    with course.locked(), Marksheet(course, name) as sheet:
        deadlines = load_deadlines(course)
        deadlines.zone = zone_named(zone) if zone else deadlines.zone
        time = deadlines.time_in(when) if when and when.casefold() != "none" else None
        for_all = time if when and not student else sheet.deadline.due
        if not for_all and (penalty or student and time):
            raise CourseError(f'{name} has no due date. Set one: course due {name} "2027-03-01"')
        if penalty is not None:
            deadlines.percent[name] = penalty
        if student:
            student = whole_roster(course).find(student).id
            if time and for_all and time < for_all:
                raise CourseError(f"An extension cannot end before {deadlines.shown(for_all)}.")
            if when:
                deadlines.extensions.setdefault(name, {})[student] = (
                    time.isoformat() if time else ""
                )
            if handed_in:
                _date_the_work(course, name, student, deadlines.time_in(handed_in), deadlines)
        elif time and deadlines.zone:
            with Staging() as staging:
                read_clocks_in(course, name, deadlines.zone, staging)
        save_deadlines(course, deadlines)
        sheet.deadline.move(for_all)
        sheet.lateness()
    _show(course, name, for_all, deadlines)


def _date_the_work(
    course: Course, name: str, student: str, time: datetime, deadlines: Deadlines
) -> None:
    if not course.folder("submitted", student, name).is_dir():
        raise CourseError(f"{student} has no work on {name} here. Collect it first.")
    with Staging() as staging:
        stamp(course, name, student, time, staging)
    print(printable(f"{student} handed in {deadlines.shown(time)}. Run: course grade {name}"))


def _show(course: Course, name: str, for_all: datetime | None, deadlines: Deadlines) -> None:
    if for_all is None:
        print(f"{name} has no due date.")
        return
    print(f"{name} is due {deadlines.shown(for_all)}.")
    if percent := deadlines.percent.get(name):
        print(f"Late work loses {percent:g}% of the assignment's points for each 24 hours begun.")
    own_dates = deadlines.own_dates(name, for_all, load_log(course, name).reports)
    for student, until in sorted(own_dates.items()):
        if until != for_all:
            print(printable(f"  {student} has until {deadlines.shown(until)}."))
