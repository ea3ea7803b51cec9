"""The two ways to start a child: forked and confined, or as a plain process on any system."""

import atexit
import json
import os
import socket
import subprocess
import sys
import tempfile
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import IO, Any

import matplotlib
import psutil

from grader.sandbox.installed import importable_with
from grader.sandbox.limits import Limits

Launched = tuple[psutil.Process, IO[bytes], IO[bytes]]  # a child, its requests and its replies
INHERITED_VARIABLES = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "PATH", "SYSTEMROOT")


@cache
def why_not_confinable() -> str | None:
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


def launch_confined(
    scratch: Path, limits: Limits, libraries: tuple[str, ...], preload: list[str]
) -> Launched:
    """A confined child from the fork server, which is started again if it has died."""
    server, connection = _fork_server(libraries)
    if server.poll() is not None:
        _fork_server.cache_clear()
        server, connection = _fork_server(libraries)
    their_requests, requests = os.pipe()
    replies, their_replies = os.pipe()
    request = {"scratch": str(scratch), "limits": asdict(limits), "preload": preload}
    socket.send_fds(connection, [json.dumps(request).encode()], [their_requests, their_replies])
    os.close(their_requests)
    os.close(their_replies)
    child = psutil.Process(int(connection.recv(100)))
    return child, os.fdopen(requests, "wb"), os.fdopen(replies, "rb")


def launch_unconfined(scratch: Path, libraries: tuple[str, ...], preload: list[str]) -> Launched:
    """A child that can do whatever its user can."""
    pipe = subprocess.PIPE
    arguments = [" ".join(importable_with(libraries)), " ".join(preload)]
    child = _start("grader.sandbox.child", arguments, scratch, stdin=pipe, stdout=pipe)
    return child, child.stdin, child.stdout


@cache
def _fork_server(libraries: tuple[str, ...]) -> tuple[psutil.Popen, socket.socket]:
    """This process's fork server and the socket to it. Closing that ends it and its children."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    home = tempfile.TemporaryDirectory(prefix="course-")
    atexit.register(home.cleanup)
    with theirs:
        allowed = " ".join(importable_with(libraries))
        server = _start("grader.sandbox.fork_server", [allowed], Path(home.name), stdin=theirs)
    return server, ours


def _start(module: str, arguments: list[str], home: Path, **streams: Any) -> psutil.Popen:
    """Run a module with none of our environment's secrets, and out of Ctrl-C's reach."""
    inherited = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
    environment = inherited | {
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
