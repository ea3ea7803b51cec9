"""What each `course` command does. Nothing here prints: messages go to the caller's `Console`."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any

from grader.errors import printable, short_list


@dataclass(frozen=True)
class Console:
    """Where a command's messages and progress go. By default they go nowhere.

    say: takes a message. Text from a student or an LMS must be made `printable` first.
    progress: takes a loop's items, a title and their number, and passes the items on.
    """

    say: Callable[[str], None] = lambda message: None
    progress: Callable[[Iterable[Any], str, int], Iterable[Any]] = lambda items, title, total: items

    def say_list(self, heading: str, names: Collection[str]) -> None:
        """Say all the names, in order, or nothing if there are none."""
        if names:
            self.say(printable(f"{heading}: {', '.join(sorted(names))}"))

    def say_short_list(self, heading: str, students: Collection[str], assignment: str) -> None:
        """Like `say_list`, but a long list is cut short, since the assignment's CSV has it all."""
        shortened = short_list(students)
        if shortened == ", ".join(sorted(students)):
            self.say_list(heading, students)
        else:
            command = f"course export {assignment} --to csv"
            self.say(printable(f"{heading}: {shortened} (for all: {command})"))


SILENT = Console()
