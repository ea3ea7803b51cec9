"""The two ways to start a child: forked and confined, or as a plain process on any system."""

import atexit
import json
import os
import socket
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import IO, Any

import matplotlib
import psutil

from grader.sandbox.installed import importable_with
from grader.sandbox.limits import Limits

Launched = tuple[psutil.Process, IO[bytes], IO[bytes]]
INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "PATH", "SYSTEMROOT")


@dataclass(frozen=True)
class Libraries:
    """`added` are allowed besides the usual ones. `wanted` are loaded before the child starts."""

    added: tuple[str, ...] = ()
    wanted: tuple[str, ...] = ()


@cache
def confinement_obstacle() -> str | None:
    """Why code cannot be confined here, or None if it can."""
    if sys.platform != "linux":
        return "this system is not Linux"
    try:
        import py_landlock
        import pyseccomp  # noqa: F401

        py_landlock.get_abi_version()
    except Exception as error:
        return str(error)
    return None


def launch_confined(scratch: Path, limits: Limits, libraries: Libraries) -> Launched:
    """A confined child, with the pipe for its requests and the pipe for its replies."""
    if _nursery(libraries.added)[0].poll() is not None:
        _nursery.cache_clear()
    _, nursery = _nursery(libraries.added)
    (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
    order = {"scratch": str(scratch), "limits": asdict(limits), "wanted": libraries.wanted}
    socket.send_fds(nursery, [json.dumps(order).encode()], [their_requests, their_replies])
    os.close(their_requests)
    os.close(their_replies)
    child = psutil.Process(int(nursery.recv(100)))
    return child, os.fdopen(requests, "wb"), os.fdopen(replies, "rb")


def launch_unconfined(scratch: Path, libraries: Libraries) -> Launched:
    """A child that can do whatever its user can."""
    pipe = subprocess.PIPE
    arguments = [" ".join(importable_with(libraries.added)), " ".join(libraries.wanted)]
    child = _start("grader.sandbox.child", arguments, scratch, stdin=pipe, stdout=pipe)
    return child, child.stdin, child.stdout


@cache
def _nursery(added: tuple[str, ...]) -> tuple[psutil.Popen, socket.socket]:
    """This process's nursery. It ends, and its children with it, when our socket closes."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    home = tempfile.TemporaryDirectory(prefix="course-")
    atexit.register(home.cleanup)
    with theirs:
        allowed = " ".join(importable_with(added))
        return _start("grader.sandbox.nursery", [allowed], Path(home.name), stdin=theirs), ours


def _start(module: str, arguments: list[str], home: Path, **streams: Any) -> psutil.Popen:
    """Run a module with none of our environment's secrets, and out of Ctrl-C's reach."""
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ} | {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": matplotlib.get_cachedir(),
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "PYTHONUTF8": "1",
    }
    command = [sys.executable, "-P", "-m", module, *arguments]
    return psutil.Popen(command, cwd=home, env=environment, start_new_session=True, **streams)
