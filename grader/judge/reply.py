"""The outcome of one call to a student's function."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Reply:
    """A value, or an error with the function and line it arose in. `fatal` ends the child.

    `calls` holds each function and line that led to the error, the outermost first. `obstacle`
    says what our environment denied the code, and `banned` what ready-made routine it used,
    even if the code caught that error.
    """

    value: Any = None
    error: str = ""
    function: str = ""
    line: str = ""
    fatal: bool = False
    calls: tuple[tuple[str, str], ...] = ()
    obstacle: str = ""
    banned: str = ""
