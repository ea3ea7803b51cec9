"""The outcome of one call to a student's function."""

from typing import Any, NamedTuple


class Reply(NamedTuple):
    """A value, or an error with the function and line it arose in. `fatal` ends the child.

    `calls` holds each function and line that led to the error, the outermost first.
    """

    value: Any = None
    error: str = ""
    function: str = ""
    line: str = ""
    fatal: bool = False
    calls: tuple[tuple[str, str], ...] = ()
