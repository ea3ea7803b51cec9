"""Explain a statement that does not compile: is it a mistake, or only newer than our Python?"""

import json
import subprocess
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

from grader.grading.intake.files import Cell
from grader.grading.intake.statements import WRAPPING_MAGIC, parsed, statements_in

NEWEST_PYTHON = (3, 15)  # whose syntax Ruff is asked about


def is_newer_syntax(statement: str, cells: Sequence[Cell]) -> bool:
    """Does the newest Python accept the statement, or all of its cell, although ours does not?"""
    if parsed(statement) is not None:
        return False
    cell = _cell_with(statement, cells)
    return not _newest_error(statement) or bool(cell and not _newest_error(cell.source))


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
        newest = _newest_error(statement)
        if newest and number < newest[0] <= len(lines):
            number, message = newest
    text = lines[number - 1].strip()
    place = "the line"
    if cell := _cell_with(statement, cells):
        typed = [line.strip() for line in cell.source.split("\n")]
        start = cell.source[: max(cell.source.find(statement), 0)].count("\n")
        if statement in cell.source:
            place = f"line {cell.first_line + start + number - 1} of its cell"
        elif text in typed:
            place = f"line {cell.first_line + typed.index(text)} of its cell"
    return f"{kind}: {message}, in {place}: {text[:200]}"


def _may_be_newer(line: str, message: str) -> bool:
    """Might our Python have stopped at newer syntax, above the real mistake?"""
    return "f-string" in message or any(sign in line for sign in ('f"', "f'", "]("))


def _cell_with(statement: str, cells: Sequence[Cell]) -> Cell | None:
    return next((cell for cell in reversed(cells) if statement in statements_in(cell.source)), None)


def _without_magics(source: str) -> str:
    with suppress(Exception):
        return TransformerManager().transform_cell(WRAPPING_MAGIC.sub("", source))
    return source


@lru_cache(maxsize=256)
def _newest_error(source: str) -> tuple[int, str] | None:
    """The line and the message of the first syntax error by the newest Python's grammar."""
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
