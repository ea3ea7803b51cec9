"""The process in which a student's code runs. It answers one line of JSON with another.

Nothing in here is trusted: the student can change all of it, and gains nothing by that.
"""

import builtins
import json
import os
import random
import re
import signal
import sys
import time
import warnings
from contextlib import suppress
from copy import deepcopy
from types import FrameType
from typing import Any, BinaryIO
from warnings import warn

import matplotlib.pyplot as plt
import numpy as np
import scipy.sparse.csgraph  # noqa: F401  (loaded once here rather than in every child)
import scipy.spatial  # noqa: F401
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import import_pylab
from traitlets.config import Config

from grader.sandbox.frames import calls_behind, running_lines
from grader.sandbox.libraries import Gate, NotAllowed, preload
from grader.sandbox.obstacles import CHAINED_ASSIGNMENT, what_was_missing
from grader.sandbox.values import plain
from grader.sandbox.watched import WATCHER, compiled

MOST_ERRORS = 200  # that one request looks into, since a loop may catch errors by the million


class Watcher:
    """What is noticed while one request runs."""

    def __init__(self) -> None:
        self.obstacle = ""
        self.banned = ""
        self.lines: dict[FrameType, int] = {}
        self._errors = 0

    def note_error(self) -> None:
        """Note whether the error being handled comes from our environment or from a ban."""
        error = sys.exception()
        if error is None or isinstance(error, LookupError | ArithmeticError | StopIteration):
            return
        self._errors += 1
        if isinstance(error, NotAllowed):
            self.banned = str(error)
        elif not self.obstacle and self._errors <= MOST_ERRORS:
            with suppress(Exception):
                if missing := what_was_missing(error):
                    self.obstacle = f"{missing}: {_message(error).splitlines()[0]}"

    def note_warning(self, message: Any, category: Any = None, *args: Any, **kwargs: Any) -> None:
        """Takes the place of `warnings.warn`, so that a student's filters cannot hide a warning."""
        if getattr(category, "__name__", "") == "ChainedAssignmentError":
            self.obstacle = self.obstacle or CHAINED_ASSIGNMENT
        warn(message, category, *args, **kwargs)

    def note_lines(self, signal_number: int, frame: FrameType | None) -> None:
        """Note which calls are in progress. The grader asks for this when a request is slow."""
        self.lines = running_lines(frame)


def new_shell() -> InteractiveShell:
    """An IPython shell, so that magics and `display` work as in a notebook."""
    plt.close(plt.figure())
    np.linalg.eigh(np.eye(2) @ np.eye(2))  # some builds load their libraries on first use
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    vars(shell)["system"] = _nothing  # `!pip install` and its like
    for magic in ("matplotlib", "timeit", "autoreload", "reset"):  # these define no names
        shell.register_magic_function(_nothing, "line_cell", magic)
    vars(shell.extension_manager)["loaded"].add("autoreload")  # so that %load_ext leaves it be

    def pylab(options: str) -> None:
        """The imports of `%pylab`, without its choice of a window for plots."""
        import_pylab(shell.user_ns, import_all="--no-import-all" not in options)

    shell.register_magic_function(pylab, "line", "pylab")
    return shell


def _nothing(*args: Any, **kwargs: Any) -> None:
    """Stands in for what would only waste time."""


def prepare_libraries(allowed: list[str], wanted: list[str]) -> None:
    """Let only the allowed libraries be imported from now on, and load those that are wanted."""
    if not isinstance(sys.meta_path[0], Gate):
        sys.meta_path.insert(0, Gate(allowed))
    for library in wanted:
        with suppress(Exception):  # the student's own import will report it
            preload(library)


def serve(shell: InteractiveShell, requests: BinaryIO, replies: BinaryIO) -> None:
    """Say that all is ready, then answer requests until there are no more."""
    _behave_unattended()
    replies.write(b'{"value": "ready"}\n')
    replies.flush()
    for line in requests:
        watcher = Watcher()
        vars(builtins)[WATCHER] = watcher.note_error
        vars(warnings)["warn"] = watcher.note_warning
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, watcher.note_lines)
        try:
            reply = {"value": plain(_answer(shell, json.loads(line)))}
        except BaseException as error:
            watcher.note_error()
            reply = {"error": _message(error), "calls": calls_behind(error, watcher.lines)}
        reply |= {"obstacle": watcher.obstacle, "banned": watcher.banned}
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()


def _behave_unattended() -> None:
    """Nobody is there to read, type or wait, and every run must give the same result."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, signal.SIG_IGN)
    vars(builtins).update(input=lambda prompt="": "", breakpoint=_nothing)
    vars(time).update(sleep=_nothing)
    vars(plt).update(show=lambda *args, **kwargs: plt.close("all"), pause=_nothing)
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002  (students use the global generator)
    sys.path.append(os.getcwd())  # noqa: PTH109


def _answer(shell: InteractiveShell, request: dict[str, Any]) -> Any:
    names = shell.user_ns
    match request:
        case {"run": source}:
            exec(compiled(source), names)
        case {"has": name}:
            return name in names
        case {"read": name}:
            return names.get(name)
        case {"call": name, "args": args, "after": statements}:
            names = _copy_after(shell, statements) if statements else names
            return names[name](*map(_argument, args))
    return None


def _copy_after(shell: InteractiveShell, statements: list[str]) -> dict[str, Any]:
    """A copy of the namespace in which the statements have run, passing over any that raise."""
    names = dict(shell.user_ns)
    for name in names.keys() & re.findall(r"\w+", "\n".join(statements)):
        if isinstance(names[name], list | dict | set | np.ndarray):
            names[name] = deepcopy(names[name])
    for statement in statements:
        code = compiled(statement)
        with suppress(Exception):
            exec(code, names)
    return names


def _argument(sent: Any) -> Any:
    """As if typed in the notebook, where `method is "single"` happens to work."""
    if isinstance(sent, str):
        return sys.intern(sent)
    return np.array(sent["array"]) if isinstance(sent, dict) else sent


def _message(error: BaseException) -> str:
    detail = ""
    with suppress(Exception):
        detail = str(error.msg if isinstance(error, SyntaxError) else error)
    return f"{type(error).__name__}: {detail}".removesuffix(": ")


if __name__ == "__main__":
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    ipython = new_shell()
    prepare_libraries(*map(str.split, sys.argv[1:]))
    serve(ipython, *pipes)
