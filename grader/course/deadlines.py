"""What nbgrader has no field for: the time zone, the rate of penalty, and extensions in advance."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

from grader.course.folder import Course, read_stored, write_stored
from grader.course.reports import Report, time_by
from grader.errors import CourseError

DEADLINES = "deadlines.json"


@dataclass
class Deadlines:
    """By assignment, the percentage lost each day, and students' own due times in ISO form."""

    zone: str = ""
    percent: dict[str, float] = field(default_factory=dict)
    extensions: dict[str, dict[str, str]] = field(default_factory=dict)

    def shown(self, time: datetime) -> str:
        return f"{time.astimezone(ZoneInfo(self.zone or 'UTC')):%a %Y-%m-%d %H:%M:%S %Z}"

    def own_dates(
        self, name: str, due: datetime, reports: Mapping[str, Report]
    ) -> dict[str, datetime]:
        """The due time of each student for whom `course due` or Moodle gives one.

        If both give one, the later holds. An extension removed with "none" is the class's time.
        """
        own = self._from_moodle(due, reports) if self.zone else {}
        for student, until in self.extensions.get(name, {}).items():
            given = datetime.fromisoformat(until) if until else None
            own[student] = max(given, own.get(student, due), due) if given else due
        return own

    def _from_moodle(self, due: datetime, reports: Mapping[str, Report]) -> dict[str, datetime]:
        """An extension comes before an override, as it does in Moodle.

        An earlier date is an override only if Moodle has the class's date for somebody else.
        Otherwise the course allows everyone more time than Moodle does.
        """

        def is_the_class_date(clock: float | None) -> bool:
            return bool(clock and abs(time_by(clock, self.zone) - due) < timedelta(minutes=1))

        is_same_date = any(is_the_class_date(report.due) for report in reports.values())
        own = {}
        for student, report in reports.items():
            if clock := report.extension or report.due:
                time = time_by(clock, self.zone).astimezone(UTC)
                is_own = not is_the_class_date(clock) and (time > due or is_same_date)
                own[student] = time if is_own else due
            elif report.had_date:
                own[student] = due
        return own

    def time_in(self, text: str) -> datetime:
        """A day alone, or 23:59, means the day's last second."""
        whole = re.sub(r"^(\d{4}-\d\d-\d\d)([ T]23:59(?![:\d])|$)", r"\1 23:59:59", text.strip())
        try:
            if not re.match(r"\d{4}-\d\d-\d\d[ T]", whole):
                raise ValueError
            time = datetime.fromisoformat(re.sub(r" (?=\d:)", " 0", whole).replace(" UTC", "Z"))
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


def zone_named(text: str) -> str:
    """An abbreviation such as EST will not do, since it knows nothing of summer time."""
    zones = {zone.casefold(): zone for zone in available_timezones() if "/" in zone}
    if zone := (zones | {"utc": "UTC"}).get(text.strip().casefold().replace(" ", "_")):
        return zone
    raise CourseError(f"{text!r} is not a time zone like Europe/London or America/New_York.")


def load_deadlines(course: Course) -> Deadlines:
    return read_stored(course.root / DEADLINES, Deadlines(), lambda stored: Deadlines(**stored))


def save_deadlines(course: Course, deadlines: Deadlines) -> None:
    write_stored(course.root / DEADLINES, asdict(deadlines))
