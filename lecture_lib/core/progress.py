"""A line on stderr that says how far a long run has come, if somebody is watching."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TypeVar

DELAY, INTERVAL = 3.0, 0.5  # Seconds before the first report, and between reports.

Item = TypeVar("Item")


@contextmanager
def progress(task: str, total: int) -> Iterator[Callable[[int], None]]:
    """A function to call with the amount done so far. The line is wiped at the end.

    >>> with progress("Counting", total=10) as report:
    ...     report(5)
    """
    due, line = monotonic() + DELAY, ""

    def report(done: int) -> None:
        nonlocal due, line
        if monotonic() >= due:
            due = monotonic() + INTERVAL
            if _is_watched():
                line = f"{task}: {done:,} of {total:,}"
                print(f"\r{line}", end="", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)


def tracked(items: Iterable[Item], task: str, total: int) -> Iterator[Item]:
    """The items, counted as they are used.

    >>> list(tracked("abc", "Spelling", total=3))
    ['a', 'b', 'c']
    """
    with progress(task, total) as report:
        for done, item in enumerate(items):
            report(done)
            yield item


def _is_watched() -> bool:
    """Whether stderr is a terminal, or a notebook with a person at it.

    Programs that run notebooks unattended tell the kernel that nobody can answer `input()`.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if kernel := getattr(shell, "kernel", None):
        return bool(kernel.get_parent().get("content", {}).get("allow_stdin"))
    return sys.stderr is not None and sys.stderr.isatty()
