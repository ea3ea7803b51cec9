"""The grader's end of one child: send a request, and stop the child if it passes a limit."""

import json
import math
import signal
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import psutil

from grader.judge.reply import Reply
from grader.sandbox.launch import Libraries, launch_confined, launch_unconfined
from grader.sandbox.limits import MOST_FILES, REPLY_BYTES, Limits

POLL_SECONDS = 0.05
GRACE_SECONDS = 0.5  # after an interrupt, for the child to say where it was
SLOW = 0.2  # after this part of its time, a child is asked to note which calls are in progress
CRASHED = "Python crashed or exited"


def parse_reply(line: bytes) -> Reply:
    """What the child said. Any bytes at all give a Reply."""
    if not line:
        return Reply(error=CRASHED, fatal=True)
    if len(line) >= REPLY_BYTES:
        return Reply(error=f"the result is larger than {REPLY_BYTES:,} bytes", fatal=True)
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        said = json.loads(line)
        noticed = Reply(
            obstacle=str(said.get("obstacle", ""))[:300], banned=str(said.get("banned", ""))[:300]
        )
        match said:
            case {"value": value}:
                return replace(noticed, value=value)
            case {"error": str(error)} if error:
                calls = tuple((str(f)[:100], str(at)[:200]) for f, at in said.get("calls", []))
                function, source = calls[-1] if calls else ("", "")
                failed = replace(noticed, error=error[:300], fatal="MemoryError" in error)
                return replace(failed, function=function, line=source, calls=calls)
    return Reply(error="the code interfered with the grader's messages", fatal=True)


class Child:
    """A running child with a scratch folder of its own. `used` counts its seconds."""

    def __init__(self, limits: Limits, libraries: Libraries, confined: bool) -> None:
        self.limits = limits
        self.used = 0.0
        self._folder = tempfile.TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True)
        self._scratch = Path(self._folder.name)
        self._process, self._requests, self._replies = (
            launch_confined(self._scratch, limits, libraries)
            if confined
            else launch_unconfined(self._scratch, libraries)
        )
        self._closed = threading.Event()
        self._deadline: float | None = None
        self._seconds = limits.seconds
        self._slow_at = math.inf
        self._passed = ""
        if parse_reply(self._replies.readline()).value != "ready":
            self.close()
            raise RuntimeError("the process for the student's code did not start")
        self._cpu = self._cpu_seconds()
        threading.Thread(target=self._watch, daemon=True).start()

    def ask(self, request: dict[str, Any], seconds: float) -> Reply:
        """The reply to one request, which may take that long."""
        self._seconds = seconds
        self._slow_at = self.used + SLOW * seconds
        self._deadline = self.used + seconds
        line = b""
        with suppress(OSError):
            self._requests.write(json.dumps(request).encode() + b"\n")
            self._requests.flush()
            line = self._replies.readline(REPLY_BYTES)
        self._deadline = None
        self._check_disk()
        reply = parse_reply(line)
        if self._passed:
            return replace(reply, value=None, error=self._passed, fatal=True)
        return reply

    def close(self) -> None:
        """End the child and delete what it wrote."""
        self._closed.set()
        self._kill()
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()
        self._folder.cleanup()

    def _watch(self) -> None:
        with suppress(psutil.NoSuchProcess):
            while not self._closed.wait(POLL_SECONDS):
                self._check_disk()
                self._check_time()

    def _check_time(self) -> None:
        deadline = self._deadline
        before, self._cpu = self._cpu, self._cpu_seconds()
        self.used += self._cpu - before
        if deadline is None:
            return
        if self._cpu == before and not self._waits_for_machine():
            self.used += POLL_SECONDS
        if self.used > self._slow_at and sys.platform != "win32":
            self._slow_at = math.inf
            self._process.send_signal(signal.SIGUSR1)
        if self.used > deadline and not self._passed:
            self._passed = f"it did not finish within {self._seconds:g} seconds"
            if sys.platform != "win32":
                self._process.send_signal(signal.SIGINT)
        if self.used > deadline + GRACE_SECONDS:
            self._kill()

    def _waits_for_machine(self) -> bool:
        """Is the child queueing for a core or the disk? Only Linux tells that from sleep."""
        queueing = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        return sys.platform == "linux" and self._process.status() in queueing

    def _check_disk(self) -> None:
        with suppress(OSError):
            sizes = [path.lstat().st_size for path in self._scratch.iterdir()]
            if len(sizes) > MOST_FILES or sum(sizes) > self.limits.disk_mb * 2**20:
                self._passed = f"it wrote over {self.limits.disk_mb} MB or {MOST_FILES} files"
                self._kill()

    def _cpu_seconds(self) -> float:
        return sum(self._process.cpu_times()[:2])

    def _kill(self) -> None:
        # An unconfined child may have children, which would hold the pipes open.
        unconfined = isinstance(self._process, psutil.Popen)
        with suppress(psutil.NoSuchProcess):
            for process in [*(self._process.children(True) if unconfined else []), self._process]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        if unconfined:
            self._process.wait()
