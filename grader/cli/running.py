"""What happens round every command: the terminal, errors in plain words, and the exit code."""

import sys
from collections.abc import Iterable
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import Any

import click

from grader.cli.advice import advice_on
from grader.cli.options import repeat_flags
from grader.errors import printable
from grader.workflow import Console


def _progress_bar(items: Iterable[Any], title: str, total: int) -> Iterable[Any]:
    """Draw a progress bar, if the output is a terminal."""
    from tqdm import tqdm

    return tqdm(items, title, total, leave=False, disable=None)


TERMINAL = Console(say=partial(print, flush=True), progress=_progress_bar)


class ExitCode(IntEnum):
    """click gives 2 to a command that is mistyped."""

    DONE = 0
    FAILED = 1
    WAITING = 3
    INTERRUPTED = 130


class Command(click.Command):
    """A command whose function returns an `ExitCode`, or None for done.

    It needs the package's `extra`. Unless it is `standalone`, it ends with the course folder's
    notice.
    """

    def __init__(
        self, *args: Any, extra: str = "grader", standalone: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.extra, self.standalone = extra, standalone

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, repeat_flags(args, self.params))

    def invoke(self, ctx: click.Context) -> ExitCode:
        try:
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
