"""The three ways to start a child: forked under Landlock, wrapped in a confiner, or unconfined."""

import atexit
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import IO, Any

import psutil
from platformdirs import user_cache_path

from grader.sandbox.confiners import Confiner, installed_confiner
from grader.sandbox.installed import importable_with
from grader.sandbox.limits import Limits
from grader.sandbox.protocol import says_ready
from grader.sandbox.readable import readable_with

INHERITED_VARIABLES = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "PATH", "SYSTEMROOT")
NOT_STARTED = "the process for the student's code did not start"


@dataclass(frozen=True)
class Launched:
    """A child that is ready for requests.

    `process` runs the code. `started` is the process that we started, unless the child was forked.
    The two differ if a confiner, or a virtual environment's launcher on Windows, is in between.
    """

    process: psutil.Process
    requests: IO[bytes]
    replies: IO[bytes]
    started: psutil.Popen | None = None

    def kill(self) -> None:
        """End the child, and any children of its own, which would hold the pipes open."""
        top = self.started or self.process
        with suppress(psutil.NoSuchProcess):
            descendants = top.children(recursive=True) if self.started else []
            for process in [*descendants, top]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        if self.started:
            self.started.wait()

    def close(self) -> None:
        self.kill()
        for pipe in (self.requests, self.replies):
            with suppress(OSError):
                pipe.close()


@cache
def why_not_confinable() -> str | None:
    """Why code cannot be confined here, or None if it can. A confiner is tried to find out."""
    no_landlock = _why_no_landlock()
    if not no_landlock:
        return None
    if not (confiner := installed_confiner()):
        if sys.platform == "linux":
            return f"bubblewrap is not installed, and Landlock cannot be used ({no_landlock})"
        return "this system is neither Linux nor macOS"
    try:
        with tempfile.TemporaryDirectory(prefix="course-") as scratch:
            launch_wrapped(confiner, Path(scratch), Limits(), (), []).close()
    except Exception as error:
        return str(error)
    return None


@cache
def _why_no_landlock() -> str | None:
    try:
        import py_landlock
        import pyseccomp  # noqa: F401

        py_landlock.get_abi_version()
    except Exception as error:
        return str(error) or repr(error)
    return None


def prepare_confined(libraries: tuple[str, ...]) -> None:
    """Start the fork server, if children will come from one, and do not wait for it."""
    if not _why_no_landlock():
        _fork_server(libraries)


def launch_confined(
    scratch: Path, limits: Limits, libraries: tuple[str, ...], preload: list[str]
) -> Launched:
    """A confined child: wrapped if there is a confiner but no Landlock, and otherwise forked."""
    if _why_no_landlock() and (confiner := installed_confiner()):
        return launch_wrapped(confiner, scratch, limits, libraries, preload)
    return _launch_forked(scratch, limits, libraries, preload)


def launch_wrapped(
    confiner: Confiner,
    scratch: Path,
    limits: Limits,
    libraries: tuple[str, ...],
    preload: list[str],
) -> Launched:
    """A plain child inside a confiner. It has a home folder only until its libraries are loaded."""
    import matplotlib  # slow to import

    _fill_caches(preload)
    readable = readable_with(libraries)
    scratch = scratch.resolve()  # on macOS, /var is a link to /private/var
    arguments = _library_arguments(libraries, preload)
    arguments += [json.dumps(asdict(limits)), confiner.system_call_filter().hex()]
    with tempfile.TemporaryDirectory(prefix="course-") as folder:
        home = Path(folder).resolve()
        for font_list in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
            shutil.copy(font_list, home)
        command = confiner.command(readable, scratch, home)
        command += [str(readable.interpreter), "-s", "-P", "-m", "grader.sandbox.wrapped_child"]
        environment = _environment(home, map(str, readable.import_path))
        environment |= {"MPLCONFIGDIR": str(home), "TMPDIR": str(scratch)}
        return _launch_plain([*command, *arguments], scratch, environment)


def launch_unconfined(scratch: Path, libraries: tuple[str, ...], preload: list[str]) -> Launched:
    """A child that can do whatever its user can."""
    command = [sys.executable, "-P", "-m", "grader.sandbox.child"]
    arguments = _library_arguments(libraries, preload)
    return _launch_plain([*command, *arguments], scratch, _environment(scratch, sys.path))


def _fill_caches(preload: list[str]) -> None:
    """Import what a wrapped child will, since it can save neither bytecode nor a list of fonts."""
    for module in ("grader.sandbox.child", *preload):
        with suppress(Exception):  # the child's own import will report it
            import_module(module)


def _library_arguments(libraries: tuple[str, ...], preload: list[str]) -> list[str]:
    return [" ".join(importable_with(libraries)), " ".join(preload)]


def _launch_plain(command: list[str], scratch: Path, environment: dict[str, str]) -> Launched:
    """Start a child that talks on its standard streams. If it fails, give its last words."""
    pipe = subprocess.PIPE
    with tempfile.TemporaryFile() as errors:
        started = _start(command, scratch, environment, stdin=pipe, stdout=pipe, stderr=errors)
        if not says_ready(started.stdout):
            Launched(started, started.stdin, started.stdout, started).close()
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise RuntimeError(f"{NOT_STARTED} ({said or 'it gave no reason'})")
    # The rest of the family are launchers and consoles, which are far smaller than Python.
    family = [started, *started.children(recursive=True)]
    python = max(family, key=lambda process: process.memory_info().rss)
    return Launched(python, started.stdin, started.stdout, started)


def _launch_forked(
    scratch: Path, limits: Limits, libraries: tuple[str, ...], preload: list[str]
) -> Launched:
    """A child from the fork server, which is started again if it has died."""
    their_requests, requests = os.pipe()
    replies, their_replies = os.pipe()
    request = {"scratch": str(scratch), "limits": asdict(limits), "preload": preload}
    message, pipes = [json.dumps(request).encode()], [their_requests, their_replies]
    try:
        socket.send_fds(_fork_server(libraries)[1], message, pipes)
    except ConnectionError:
        _fork_server.cache_clear()
        socket.send_fds(_fork_server(libraries)[1], message, pipes)
    os.close(their_requests)
    os.close(their_replies)
    to_child, from_child = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
    if not (pid := from_child.readline()):
        raise RuntimeError(NOT_STARTED)
    child = Launched(psutil.Process(int(pid)), to_child, from_child)
    if not says_ready(child.replies):
        child.close()
        raise RuntimeError(NOT_STARTED)
    return child


@cache
def _fork_server(libraries: tuple[str, ...]) -> tuple[psutil.Popen, socket.socket]:
    """The fork server and the socket to it, which workers that are forked from here share.

    Closing the socket in all of them ends the server and its children.
    """
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    folder = tempfile.TemporaryDirectory(prefix="course-")
    atexit.register(folder.cleanup)
    home, allowed = Path(folder.name), " ".join(importable_with(libraries))
    command = [sys.executable, "-P", "-m", "grader.sandbox.fork_server", allowed]
    with theirs:
        server = _start(command, home, _environment(home, sys.path), stdin=theirs)
    atexit.register(_stop, server)  # before its folder goes, since it may still be loading
    return server, ours


def _stop(server: psutil.Popen) -> None:
    with suppress(psutil.NoSuchProcess):
        server.kill()
    server.wait()


def _environment(home: Path, import_path: Iterable[str]) -> dict[str, str]:
    """A child's variables, which hold none of our environment's secrets."""
    inherited = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
    return inherited | {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": _matplotlib_cache(),
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "VECLIB_MAXIMUM_THREADS": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join(filter(None, import_path)),
        "PYTHONUTF8": "1",
    }


def _matplotlib_cache() -> str:
    """The folder with matplotlib's list of fonts, which takes seconds to make again."""
    return str(Path(os.environ.get("MPLCONFIGDIR") or user_cache_path("matplotlib")).absolute())


def _start(
    command: list[str], folder: Path, environment: dict[str, str], **streams: Any
) -> psutil.Popen:
    """Run a command out of Ctrl-C's reach."""
    return psutil.Popen(command, cwd=folder, env=environment, start_new_session=True, **streams)
