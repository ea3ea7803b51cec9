"""The two ways in which things go wrong that a person can put right, and how to say so."""

from collections.abc import Collection

MOST_NAMES = 10


class CourseError(Exception):
    """A command cannot go on. The message says what to do."""


class NeedsAttention(CourseError):
    """One submission cannot be marked automatically. The message gives the cause."""


def printable(text: str) -> str:
    """Someone else's text, without anything that a terminal would obey."""
    return "".join(character if character.isprintable() else "?" for character in text)


def short_list(names: Collection[str]) -> str:
    """The first few names in order, and how many more there are."""
    listed = sorted(names)
    if len(listed) <= MOST_NAMES + 1:
        return ", ".join(listed)
    return f"{', '.join(listed[:MOST_NAMES])} and {len(listed) - MOST_NAMES} more"


def print_list(heading: str, names: Collection[str], all_from: str = "") -> None:
    """Print nothing if there are none. The list may be cut short if a command gives it all."""
    whole = ", ".join(sorted(names))
    if all_from and (short := short_list(names)) != whole:
        print(printable(f"{heading}: {short} (for all: {all_from})"))
    elif names:
        print(printable(f"{heading}: {whole}"))
