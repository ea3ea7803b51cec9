"""Read the times that LMSs write, but only where they can mean one thing."""

import re
from datetime import UTC, datetime

from dateutil import parser

WITH_OFFSET = re.compile(r"\d{4}-\d\d-\d\d[ T][\d:.]+ ?(Z|UTC|[-+][\d:]+)")
MONTH_NAMED_OR_YEAR_FIRST = re.compile(r"([A-Za-z]{3}.*\d{4}|^\s*\d{4}-\d\d-\d\d).*\d:\d\d")


def zoned_time(text: str) -> datetime | None:
    """A year-first time, or None unless it gives its offset from UTC."""
    return _parsed(text) if WITH_OFFSET.fullmatch(text.strip()) else None


def clock_time(text: str) -> float | None:
    """An English or year-first time that names no zone, in seconds since 1970 as if in UTC.

    None for 01/02/2027, which could be either of two days.
    """
    time = _parsed(text) if MONTH_NAMED_OR_YEAR_FIRST.search(text) else None
    return time.replace(tzinfo=UTC).timestamp() if time else None


def _parsed(text: str) -> datetime | None:
    try:
        return parser.parse(text)
    except (ValueError, OverflowError):
        return None
