"""The process in which a student's code runs. It answers one line of JSON with another.

Nothing in here is trusted: the student can change all of it, and gains nothing by that.
"""

import builtins
import json
import linecache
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
from functools import lru_cache
from types import CodeType
from typing import Any, BinaryIO

import matplotlib.pyplot as plt
import numpy as np
import scipy.sparse.csgraph  # noqa: F401  (loaded once here rather than in every child)
import scipy.spatial  # noqa: F401
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from grader.sandbox.libraries import Gate
from grader.sandbox.values import plain


def new_shell() -> InteractiveShell:
    """An IPython shell, so that magics and `display` work as in a notebook."""
    plt.close(plt.figure())
    np.linalg.eigh(np.eye(2) @ np.eye(2))  # some builds load their libraries on first use
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    vars(shell)["system"] = _nothing  # `!pip install` and its like
    for magic in ("matplotlib", "timeit", "load_ext", "autoreload", "reset"):
        shell.register_magic_function(_nothing, "line_cell", magic)
    return shell


def _nothing(*args: Any, **kwargs: Any) -> None:
    """Stands in for what would only waste time."""


def serve(shell: InteractiveShell, requests: BinaryIO, replies: BinaryIO) -> None:
    """Say that all is ready, then answer requests until there are no more."""
    _behave_unattended()
    replies.write(b'{"value": "ready"}\n')
    replies.flush()
    for line in requests:
        try:
            reply = json.dumps({"value": plain(_answer(shell, json.loads(line)))})
        except BaseException as error:
            reply = json.dumps(_described(error))
        replies.write(reply.encode() + b"\n")
        replies.flush()


def _behave_unattended() -> None:
    """Nobody is there to read, type or wait, and every run must give the same result."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGINT, signal.default_int_handler)
    vars(builtins).update(input=lambda prompt="": "", breakpoint=_nothing)
    vars(time).update(sleep=_nothing)
    vars(plt).update(show=lambda *args, **kwargs: plt.close("all"), pause=_nothing)
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002  (students use the global generator)
    sys.path.append(os.getcwd())  # noqa: PTH109
    sys.meta_path.insert(0, Gate())


def _answer(shell: InteractiveShell, request: dict[str, Any]) -> Any:
    names = shell.user_ns
    match request:
        case {"run": source}:
            exec(_compiled(shell, source), names)
        case {"has": name}:
            return name in names
        case {"read": name}:
            return names.get(name)
        case {"call": name, "args": args, "after": statements}:
            names = _copy_after(shell, statements) if statements else names
            return names[name](*map(_argument, args))
    return None


@lru_cache(maxsize=256)
def _compiled(shell: InteractiveShell, source: str) -> CodeType:
    filename = f"<student {len(linecache.cache)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    return shell.compile(source + "\n", filename, "exec")


def _copy_after(shell: InteractiveShell, statements: list[str]) -> dict[str, Any]:
    """A copy of the namespace in which the statements have run, passing over any that raise."""
    names = dict(shell.user_ns)
    for name in names.keys() & re.findall(r"\w+", "\n".join(statements)):
        if isinstance(names[name], list | dict | set | np.ndarray):
            names[name] = deepcopy(names[name])
    for statement in statements:
        code = _compiled(shell, statement)
        with suppress(Exception):
            exec(code, names)
    return names


def _argument(sent: Any) -> Any:
    """As if typed in the notebook, where `method is "single"` happens to work."""
    if isinstance(sent, str):
        return sys.intern(sent)
    return np.array(sent["array"]) if isinstance(sent, dict) else sent


def _described(error: BaseException) -> dict[str, str]:
    """The error, and the student's function and line in which it arose."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.startswith("<student")]
    named = [frame.name for frame in own if not frame.name.startswith("<")]
    detail = error.msg if isinstance(error, SyntaxError) else error
    return {
        "error": f"{type(error).__name__}: {detail}".removesuffix(": "),
        "function": named[-1] if named else "",
        "line": (own[-1].line or "") if own else "",
    }


if __name__ == "__main__":
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    serve(new_shell(), *pipes)
