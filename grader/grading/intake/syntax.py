"""Explain a statement that does not compile: is it a mistake, or only newer than our Python?"""

import ast
import json
import subprocess
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from grader.grading.intake.files import Cell
from grader.grading.intake.statements import (
    WRAPPING_MAGIC,
    statements_in,
    syntax_tree,
    with_magics_as_calls,
)

NEWEST_PYTHON = (3, 15)  # whose syntax Ruff is asked about


def is_newer_syntax(statement: str, cells: Sequence[Cell]) -> bool:
    """Does the newest Python accept the statement, or all of its cell, although ours does not?"""
    if syntax_tree(statement) is not None:
        return False
    cell = _cell_with(statement, cells)
    sources = [statement, cell.source] if cell else [statement]
    return any(_error_in_newest_python(source) is None for source in sources)


def syntax_error_in(statement: str, cells: Sequence[Cell]) -> str | None:
    """The statement's syntax error, with the line's text and its number in the student's cell."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(_without_magics(statement), "<student>", "exec")
        return None
    except SyntaxError as error:
        kind, number, message = type(error).__name__, error.lineno or 1, error.msg
    except (ValueError, RecursionError, MemoryError):
        return None
    lines = statement.split("\n")
    number = min(number, len(lines))
    if _may_be_newer(lines[number - 1], message):
        real_error = _error_in_newest_python(statement)
        if real_error and number < real_error[0] <= len(lines):
            number, message = real_error
    text = lines[number - 1].strip()
    cell = _cell_with(statement, cells)
    in_cell = _line_number_in(cell, statement, number) if cell else None
    place = f"line {in_cell} of its cell" if in_cell else "the line"
    return f"{kind}: {message}, in {place}: {text[:200]}"


def _line_number_in(cell: Cell, statement: str, number: int) -> int | None:
    """The number that an editor gives this line of the statement, if it is found in the cell."""
    above, found, _ = cell.source.partition(statement)
    if found:
        return cell.first_line + above.count("\n") + number - 1
    text = statement.split("\n")[number - 1].strip()
    lines = [line.strip() for line in cell.source.split("\n")]
    return cell.first_line + lines.index(text) if text in lines else None


def _may_be_newer(line: str, message: str) -> bool:
    """Might our Python have stopped at newer syntax, above the real mistake?"""
    return "f-string" in message or any(sign in line for sign in ('f"', "f'", "]("))


def _cell_with(statement: str, cells: Sequence[Cell]) -> Cell | None:
    return next((cell for cell in reversed(cells) if statement in statements_in(cell.source)), None)


def _without_magics(source: str) -> str:
    with suppress(Exception):
        return with_magics_as_calls(WRAPPING_MAGIC.sub("", source))
    return source


@lru_cache(maxsize=256)
def _error_in_newest_python(source: str) -> tuple[int, str] | None:
    """The line and the message of the first syntax error by the newest Python's grammar."""
    if sys.platform == "emscripten":  # A browser cannot start Ruff, but its Python is recent.
        return _error_in_this_python(source)
    target = "py{}{}".format(*NEWEST_PYTHON)
    options = ["--isolated", "--no-cache", "--select=E9", f"--target-version={target}"]
    done = subprocess.run(
        [sys.executable, "-P", "-m", "ruff", "check", *options, "--output-format=json", "-"],
        input=_without_magics(source).encode(errors="replace"),
        capture_output=True,
        timeout=60,
    )
    errors = json.loads(done.stdout)
    return (errors[0]["location"]["row"], errors[0]["message"]) if errors else None


def _error_in_this_python(source: str) -> tuple[int, str] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(_without_magics(source))
    except SyntaxError as error:
        return error.lineno or 1, error.msg
    except (ValueError, RecursionError, MemoryError) as error:
        return 1, str(error)
    return None
