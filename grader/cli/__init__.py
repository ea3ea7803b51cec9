"""The `course` command, and the only part of the package that prints.

`commands` declares each command, `options` reads their values, `running` gives them a terminal
and their exit codes, and `advice` explains their errors.
"""

import atexit
import gc
import sys
from collections.abc import Sequence
from io import TextIOWrapper

import click

from grader.cli.commands import cli
from grader.start_up import skip_unused_imports

# New objects between two searches for garbage. With Python's own 700, a tenth of start-up is that.
GARBAGE_THRESHOLD = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code."""
    skip_unused_imports()
    gc.set_threshold(GARBAGE_THRESHOLD)
    atexit.register(gc.freeze)  # or Python searches every module for garbage as it exits
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can show every name
    try:
        return cli.main(argv, "course", standalone_mode=False, windows_expand_args=False)
    except click.ClickException as mistyped:
        mistyped.show()
        return mistyped.exit_code
