"""What happens round every command: logging, errors in plain words, and the exit code."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import Any

import click

from grader.cli.advice import advice_on
from grader.cli.options import repeat_flags
from grader.errors import printable

NBGRADERS_LOGGER = "grader.nbgrader_side.config"  # the one that nbgrader is given


class ExitCode(IntEnum):
    """click gives 2 to a command that is mistyped."""

    DONE = 0
    FAILED = 1
    WAITING = 3
    INTERRUPTED = 130


class Command(click.Command):
    """A command whose function returns an `ExitCode`, or None for done.

    It needs the package's `extra`. Unless it is `standalone`, it ends with the course folder's
    notice. It shows what the package logs at `log_level` and above.
    """

    def __init__(
        self,
        *args: Any,
        extra: str = "grader",
        standalone: bool = False,
        log_level: int = logging.INFO,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.extra, self.standalone, self.log_level = extra, standalone, log_level

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, repeat_flags(args, self.params))

    def invoke(self, ctx: click.Context) -> ExitCode:
        try:
            with _printing_logs(self.log_level):
                code = super().invoke(ctx)
            if not self.standalone:
                _print_notice()
        except ModuleNotFoundError as error:
            return _stop(
                f"{error}. `course {self.name}` needs the {self.extra} extra. "
                f'In a copy of the repository, run: pip install ".[{self.extra}]"'
            )
        except KeyboardInterrupt:
            return _stop("Stopped. Run the command again to go on.", ExitCode.INTERRUPTED)
        except Exception as error:
            if (advice := advice_on(error)) is None:
                raise
            return _stop(advice)
        return code or ExitCode.DONE


class Group(click.Group):
    """Lists its commands in the order of their declaration."""

    command_class = Command

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def exit_code(strict: bool, is_settled: bool) -> ExitCode:
    """The exit code of a command that takes --strict."""
    return ExitCode.WAITING if strict and not is_settled else ExitCode.DONE


def _stop(message: str, code: ExitCode = ExitCode.FAILED) -> ExitCode:
    print("course:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return code


def _print_notice() -> None:
    """Repeat what the instructor has yet to check in this course folder, if anything."""
    from grader.course.folder import NOTICE, Course

    if (root := Course.root_around(Path.cwd())) and (root / NOTICE).exists():
        text = (root / NOTICE).read_text(encoding="utf-8")
        print(f"{text}Then delete {root / NOTICE}", file=sys.stderr)


class _PlainLines(logging.Handler):
    """Prints information with the command's own output, and warnings with its errors."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            print(self.format(record), file=sys.stderr, flush=True)
        elif record.name != NBGRADERS_LOGGER:  # nbgrader tells of its every step
            print(self.format(record), flush=True)


@contextmanager
def _printing_logs(level: int) -> Iterator[None]:
    logger, handler = logging.getLogger("grader"), _PlainLines()
    logger.addHandler(handler)
    logger.setLevel(level)
    logger.propagate = False  # or a library's handler would print each line again
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)
        logger.propagate = True
