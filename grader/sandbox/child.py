"""The process in which a student's code runs. It answers each request with one reply.

Nothing in here is trusted: the student can change all of it, and gains nothing by that.
"""

import builtins
import json
import os
import random
import signal
import sys
import time
import warnings
from collections import deque
from pathlib import Path
from typing import Any, BinaryIO

import matplotlib.pyplot as plt
import numpy as np
import scipy.sparse.csgraph  # noqa: F401  (loaded once here rather than in every child)
import scipy.spatial  # noqa: F401
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import import_pylab
from traitlets.config import Config

from grader.sandbox.answering import Monitor, answer
from grader.sandbox.libraries import prepare_libraries
from grader.sandbox.limits import UNTOUCHED, file_sizes
from grader.sandbox.protocol import READY, send_reply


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


def start_plainly(allowed: str, preload: str) -> tuple[InteractiveShell, BinaryIO, BinaryIO]:
    """What `serve` needs, in a child that is not forked and talks on its standard streams."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    shell = new_shell()
    prepare_libraries(allowed.split(), preload.split())
    return shell, requests, replies


def serve(shell: InteractiveShell, requests: BinaryIO, replies: BinaryIO) -> None:
    """Say that all is ready, then answer requests until there are no more."""
    _run_unattended()
    scratch = str(Path.cwd())  # since `os.stat` is quicker with text
    monitor = Monitor()
    send_reply(replies, READY)
    for line in requests:
        waiting, sizes = deque(json.loads(line)), _sizes_in(scratch)
        _sample_stack_when_slow(monitor)
        while waiting:
            monitor.reset()
            monitor.install()  # each time, since the student's code may have undone it
            reply = answer(request := waiting.popleft(), shell.user_ns, monitor)
            if "run" in request:  # the same, but it takes too long to do after every call
                _sample_stack_when_slow(monitor)
            if waiting and (sizes is None or _sizes_in(scratch) != sizes):
                waiting.clear()  # so that the grader checks the folder after this very request
            send_reply(replies, reply | {"more": True} if waiting else reply)


def _sample_stack_when_slow(monitor: Monitor) -> None:
    """Listen for the signal that the grader sends once a request is slow."""
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, monitor.on_slow)


def _sizes_in(scratch: str) -> list[int] | None:
    """As `file_sizes`, but quicker while no file has been made. The grader checks for itself."""
    try:
        is_untouched = os.stat(scratch).st_mtime == UNTOUCHED  # noqa: PTH116
    except OSError:
        return None
    return [] if is_untouched else file_sizes(Path(scratch))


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


if __name__ == "__main__":  # an unconfined child
    serve(*start_plainly(*sys.argv[1:]))
