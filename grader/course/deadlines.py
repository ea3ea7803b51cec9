"""What nbgrader has no field for: the time zone, the rate of penalty, and extensions in advance."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

from grader.course.folder import Course, Number, read_stored
from grader.course.worksheet import WorksheetRow, clock_time_in_zone
from grader.errors import CourseError

SECONDS_PER_DAY = 24 * 60 * 60
DEADLINES = "deadlines.json"


@dataclass
class Deadlines:
    """The course's time zone, and each assignment's late penalty and extensions.

    percent: by assignment, the percentage of its points that is lost each day.
    extensions: by assignment and student, a due time in ISO form. Empty if it was removed.
    """

    zone: str = ""
    percent: dict[str, Number] = field(default_factory=dict)
    extensions: dict[str, dict[str, str]] = field(default_factory=dict)

    def format_time(self, time: datetime) -> str:
        """The time as text for the instructor, in the course's zone."""
        return f"{time.astimezone(ZoneInfo(self.zone or 'UTC')):%a %Y-%m-%d %H:%M:%S %Z}"

    def own_dates(
        self, name: str, due: datetime, reports: Mapping[str, WorksheetRow]
    ) -> dict[str, datetime]:
        """The due time of each student for whom `course due` or a worksheet gives one.

        `due` is the class's time. If both give one, the later holds. A student whose extension
        was removed has the class's time.
        """
        dates = self._dates_from_worksheet(due, reports) if self.zone else {}
        for student, until in self.extensions.get(name, {}).items():
            if until:
                dates[student] = max(datetime.fromisoformat(until), dates.get(student, due), due)
            else:
                dates[student] = due
        return dates

    def _dates_from_worksheet(
        self, due: datetime, reports: Mapping[str, WorksheetRow]
    ) -> dict[str, datetime]:
        """The due times in the worksheet. An extension comes before an override, as in the LMS.

        An earlier date is an override only if the LMS has the class's date for somebody else.
        Otherwise the course allows everyone more time than the LMS does.
        """

        def is_class_date(clock: float) -> bool:
            return abs(clock_time_in_zone(clock, self.zone) - due) < timedelta(minutes=1)

        lms_has_class_date = any(is_class_date(r.due) for r in reports.values() if r.due)
        dates = {}
        for student, report in reports.items():
            if clock := report.extension or report.due:
                time = clock_time_in_zone(clock, self.zone).astimezone(UTC)
                is_own = not is_class_date(clock) and (time > due or lms_has_class_date)
                dates[student] = time if is_own else due
            elif report.had_date:
                dates[student] = due
        return dates

    def parse_time(self, text: str) -> datetime:
        """The time that the instructor wrote, in UTC. Raise CourseError if it is unclear."""
        try:
            time = _parse_time(text)
        except ValueError:
            form = 'with the year first, and by the 24-hour clock: "2027-03-01 17:00"'
            raise CourseError(f"Write {text!r} {form}.") from None
        if not 2000 <= time.year <= 2200:
            raise CourseError(f"Check the year in {text!r}.")
        if time.tzinfo is None:
            if not self.zone:
                raise CourseError("Give your time zone, once for the course: --zone Europe/London")
            time = time.replace(tzinfo=ZoneInfo(self.zone))
            if time.utcoffset() != time.replace(fold=1).utcoffset():
                raise CourseError(f"The clocks change at {text}. Add the offset, such as +01:00.")
        return time.astimezone(UTC)


def _parse_time(text: str) -> datetime:
    """Read a time in ISO form, or nearly. A day alone, or 23:59, means the day's last second."""
    day = r"\d{4}-\d\d-\d\d"
    text = re.sub(rf"^({day})([ T]23:59(?![:\d])|$)", r"\1 23:59:59", text.strip())
    if not re.match(rf"{day}[ T]", text):
        raise ValueError(text)
    text = re.sub(r" (?=\d:)", " 0", text)  # 9:00 becomes 09:00
    return datetime.fromisoformat(text.replace(" UTC", "Z"))


def zone_named(text: str) -> str:
    """The time zone's standard name. EST and the like are refused, as they have no summer time."""
    zones = {zone.casefold(): zone for zone in available_timezones() if "/" in zone}
    zones["utc"] = "UTC"
    if zone := zones.get(text.strip().casefold().replace(" ", "_")):
        return zone
    raise CourseError(f"{text!r} is not a time zone like Europe/London or America/New_York.")


def load_deadlines(course: Course) -> Deadlines:
    return read_stored(course.root / DEADLINES, Deadlines(), Deadlines)


def percent_penalty(points: float, percent: float, seconds_late: float) -> float:
    """That percentage of the points, for each day or part of one."""
    return points * percent / 100 * math.ceil(seconds_late / SECONDS_PER_DAY)
