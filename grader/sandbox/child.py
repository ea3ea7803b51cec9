"""The process in which a student's code runs. It answers each request with one reply.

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
import traceback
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

from grader.sandbox.environment import unmet_need
from grader.sandbox.libraries import NotAllowed, prepare_libraries
from grader.sandbox.protocol import READY, Message, Need, decode_argument, encode_result, send
from grader.sandbox.tracing import ERROR_HOOK, compile_statement, student_calls

MAX_ERRORS = 200  # that one request looks into, since a loop may catch errors by the million


class Monitor:
    """Records what happens while one request runs, even if the student's code catches the error.

    `environment` is the first failure that may be our environment's: the name of the `Need`, and
    the error. `banned` is the last refusal of a ready-made routine. `stack_sample` holds the line
    number of each call that was in progress when the request became slow.
    """

    def __init__(self) -> None:
        self.environment: tuple[str, str] | None = None
        self.banned = ""
        self.stack_sample: dict[FrameType, int] = {}
        self._errors = 0

    def install(self) -> None:
        """Replacing `warnings.warn` means that a student's filters cannot hide a warning."""
        vars(builtins)[ERROR_HOOK] = self.on_error
        vars(warnings)["warn"] = self.on_warning
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, self.on_slow)

    def on_error(self) -> None:
        """Record the error being handled, if it comes from our environment or from a ban."""
        error = sys.exception()
        if error is None or isinstance(error, LookupError | ArithmeticError | StopIteration):
            return
        self._errors += 1
        if isinstance(error, NotAllowed):
            self.banned = str(error)
        elif not self.environment and self._errors <= MAX_ERRORS:
            with suppress(Exception):
                if need := unmet_need(error):
                    self.environment = need.name, _describe(error).splitlines()[0]

    def on_warning(self, message: Any, category: Any = None, *args: Any, **kwargs: Any) -> None:
        if getattr(category, "__name__", "") == "ChainedAssignmentError":
            self.environment = self.environment or (Need.PANDAS_2.name, "")
        warn(message, category, *args, **kwargs)

    def on_slow(self, signal_number: int, frame: FrameType | None) -> None:
        self.stack_sample = dict(traceback.walk_stack(frame)) if frame else {}


def new_shell() -> InteractiveShell:
    """An IPython shell, so that magics and `display` work as in a notebook."""
    plt.close(plt.figure())
    np.linalg.eigh(np.eye(2) @ np.eye(2))  # some builds load their libraries on first use
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    vars(shell)["system"] = _do_nothing  # `!pip install` and its like
    for magic in ("matplotlib", "timeit", "autoreload", "reset"):  # these define no names
        shell.register_magic_function(_do_nothing, "line_cell", magic)
    vars(shell.extension_manager)["loaded"].add("autoreload")  # so that %load_ext leaves it be

    def pylab(options: str) -> None:
        """The imports of `%pylab`, without its choice of a window for plots."""
        import_pylab(shell.user_ns, import_all="--no-import-all" not in options)

    shell.register_magic_function(pylab, "line", "pylab")
    return shell


def serve(shell: InteractiveShell, requests: BinaryIO, replies: BinaryIO) -> None:
    """Say that all is ready, then answer requests until there are no more."""
    _run_unattended()
    send(replies, {"value": READY})
    for line in requests:
        monitor = Monitor()
        monitor.install()
        try:
            reply = {"value": encode_result(_execute(json.loads(line), shell.user_ns))}
        except BaseException as error:
            monitor.on_error()
            reply = {"error": _describe(error), "calls": student_calls(error, monitor.stack_sample)}
        send(replies, reply | {"environment": monitor.environment, "banned": monitor.banned})


def _run_unattended() -> None:
    """Turn off output, prompts and waiting, and seed the generators so that every run is alike."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, signal.SIG_IGN)
    vars(builtins).update(input=lambda prompt="": "", breakpoint=_do_nothing)
    vars(time).update(sleep=_do_nothing)
    vars(plt).update(show=lambda *args, **kwargs: plt.close("all"), pause=_do_nothing)
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002  (students use the global generator)
    sys.path.append(os.getcwd())  # noqa: PTH109


def _do_nothing(*args: Any, **kwargs: Any) -> None:
    """Stands in for what would only waste time."""


def _execute(request: Message, namespace: dict[str, Any]) -> Any:
    match request:
        case {"run": str(source)}:
            exec(compile_statement(source), namespace)
        case {"has": str(name)}:
            return name in namespace
        case {"read": str(name)}:
            return namespace.get(name)
        case {"call": str(name), "args": list(args), "after": list(statements)}:
            if statements:
                namespace = _copy_after(statements, namespace)
            return namespace[name](*map(decode_argument, args))
    return None


def _copy_after(statements: list[str], namespace: dict[str, Any]) -> dict[str, Any]:
    """A copy of the namespace in which the statements have run. Any that raise are skipped."""
    copy = dict(namespace)
    for name in copy.keys() & re.findall(r"\w+", "\n".join(statements)):
        if isinstance(copy[name], list | dict | set | np.ndarray):
            copy[name] = deepcopy(copy[name])
    for statement in statements:
        code = compile_statement(statement)
        with suppress(Exception):
            exec(code, copy)
    return copy


def _describe(error: BaseException) -> str:
    """An error's type and message, as at the end of a traceback."""
    detail = ""
    with suppress(Exception):
        detail = str(error.msg if isinstance(error, SyntaxError) else error)
    return f"{type(error).__name__}: {detail}".removesuffix(": ")


if __name__ == "__main__":  # an unconfined child; the fork server calls `serve` itself
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    ipython = new_shell()
    prepare_libraries(allowed=sys.argv[1].split(), preload=sys.argv[2].split())
    serve(ipython, *pipes)
