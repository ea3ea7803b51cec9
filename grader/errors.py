"""The two ways in which things go wrong that a person can put right, and how to say so."""

from collections.abc import Collection

MAX_NAMES = 10


class CourseError(Exception):
    """A command cannot go on. The message says what to do."""


class NeedsAttention(CourseError):
    """One submission cannot be marked automatically. The message gives the cause."""


def printable(text: str) -> str:
    """The text with "?" for each control character, so that a terminal cannot obey it."""
    return "".join(character if character.isprintable() else "?" for character in text)


def short_list(names: Collection[str]) -> str:
    """The first few names in order, and how many more there are."""
    listed = sorted(names)
    if len(listed) <= MAX_NAMES + 1:
        return ", ".join(listed)
    return f"{', '.join(listed[:MAX_NAMES])} and {len(listed) - MAX_NAMES} more"
