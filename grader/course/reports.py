"""What Moodle's grading worksheet says about one student's work."""

from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

EARLIEST_ZONE = "Pacific/Kiritimati"


@dataclass(frozen=True)
class Report:
    """One row of a worksheet. `key` is the participant's number.

    `saved` is when the worksheet was saved, in seconds since 1970. The worksheet names no time
    zone, so `handed_in`, `due` and `extension` are its times read as if in UTC. `unread` quotes
    any due date or extension that could not be read. `had_date` says that an earlier worksheet
    gave one, so that its absence here withdraws it.
    """

    key: str
    saved: float
    status: str = ""
    is_draft: bool = False
    is_submitted: bool = False
    handed_in: float | None = None
    due: float | None = None
    extension: float | None = None
    unread: str = ""
    had_date: bool = False

    def is_newer_than(self, downloaded: float, zone: str) -> bool:
        """Whether the work came in after a download was saved, and before the worksheet was."""
        if self.handed_in is None:
            return False
        return downloaded < time_by(self.handed_in, zone or EARLIEST_ZONE).timestamp() <= self.saved


def time_by(clock: float, zone: str) -> datetime:
    """When the clocks in that zone showed this time."""
    return datetime.fromtimestamp(clock, UTC).replace(tzinfo=ZoneInfo(zone))
