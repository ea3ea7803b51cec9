"""What each `course` command does. These functions return their outcomes and print nothing.

What the user must hear at once, or even if the command then fails, goes to a callback or to
`logging`. Long loops report to a `Progress`.
"""

from collections.abc import Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    """Passes on `total` items, and may show under a title how far it has got."""

    def __call__(self, items: Iterable[T], title: str, total: int) -> Iterable[T]: ...


def no_progress(items: Iterable[T], title: str, total: int) -> Iterable[T]:
    return items


def ignore(*details: object) -> None:
    """The callback for a caller who does not listen."""
