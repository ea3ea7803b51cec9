"""Supervise one child from the grader: send it requests, and stop it if it passes a limit."""

import math
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from grader.sandbox.launch import launch_confined, launch_unconfined
from grader.sandbox.limits import OUT_OF_TIME, SLOW_FRACTION, UNTOUCHED, Limits, file_sizes
from grader.sandbox.outcome import MAX_REPLY_BYTES, Outcome, parse_outcome
from grader.sandbox.protocol import EncodedRequest, send_requests

MAX_SCRATCH_FILES = 100
POLL_SECONDS = 0.05
# While the grader is paused, as by Ctrl-Z, a child runs on through many requests. The next poll
# must not charge them all to one.
MAX_SECONDS_PER_POLL = 0.25
GRACE_SECONDS = 0.5  # after an interrupt, for the child to say where it was
# Only Linux tells sleep from waiting for a core. Elsewhere, only a long pause counts as sleep.
IDLE_POLLS_EXCUSED = 0 if sys.platform == "linux" else 20


class ChildProcess:
    """A running child with a scratch folder of its own. A thread watches what it uses.

    It may import `libraries` besides the usual ones. Those in `preload` load before any limit.
    """

    def __init__(
        self, limits: Limits, libraries: tuple[str, ...], preload: list[str], confined: bool
    ) -> None:
        self.seconds_used = 0.0
        self._limits = limits
        self._folder = tempfile.TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True)
        self._scratch = Path(self._folder.name)
        os.utime(self._scratch, (UNTOUCHED, UNTOUCHED))
        self._child = (
            launch_confined(self._scratch, limits, libraries, preload)
            if confined
            else launch_unconfined(self._scratch, libraries, preload)
        )
        self._process = self._child.process
        self._closed = threading.Event()
        self._seconds_allowed = limits.seconds
        self._deadline: float | None = None  # in `seconds_used`; None between requests
        self._slow_at = math.inf
        self._idle_polls = 0  # in a row
        self._limit_error = ""  # says which limit the child has passed, if any
        self._is_memory_limited = confined and sys.platform == "linux"  # by the kernel
        self._memory_at_start = self._process.memory_info().rss
        self._last_cpu_seconds = self._cpu_seconds()
        threading.Thread(target=self._watch, daemon=True).start()

    def ask(self, requests: Sequence[EncodedRequest], seconds: float) -> Iterator[Outcome]:
        """The outcome of the first request, and of as many more as are run. Each has `seconds`.

        The caller takes each outcome at once, and closes the child after a fatal one.
        """
        if not self._is_memory_limited:  # then only a check after each shows which one took it
            requests = requests[:1]
        self._start_clock(seconds)
        with suppress(OSError):
            send_requests(self._child.requests, requests)
        outcome = self._read_outcome()
        for _ in requests[1:]:
            # The child runs ahead of us, so a later request may have passed any other limit.
            if not outcome.more or self._limit_error == OUT_OF_TIME.format(seconds):
                break
            yield outcome
            self._start_clock(seconds)
            outcome = self._read_outcome()
        yield self._checked(outcome)

    def close(self) -> None:
        """End the child and delete what it wrote."""
        self._closed.set()
        self._child.close()
        self._folder.cleanup()

    def _start_clock(self, seconds: float) -> None:
        self._seconds_allowed = seconds
        self._slow_at = self.seconds_used + SLOW_FRACTION * seconds
        self._deadline = self.seconds_used + seconds

    def _read_outcome(self) -> Outcome:
        """Wait for the next reply, and stop the clock."""
        try:
            line = self._child.replies.readline(MAX_REPLY_BYTES)
        except OSError:
            line = b""
        self._deadline = None
        return parse_outcome(line)

    def _checked(self, outcome: Outcome) -> Outcome:
        """The outcome, unless the child has passed a limit."""
        self._check_disk()
        with suppress(psutil.NoSuchProcess):
            self._check_memory()
        return outcome.stopped(self._limit_error) if self._limit_error else outcome

    def _watch(self) -> None:
        with suppress(psutil.NoSuchProcess):
            while not self._closed.wait(POLL_SECONDS):
                self._check_disk()
                self._check_memory()
                self._check_time()

    def _check_time(self) -> None:
        """Charge the time since the last poll, then sample, interrupt or kill a slow child."""
        deadline = self._deadline  # read once, since `ask` changes it from another thread
        before, self._last_cpu_seconds = self._last_cpu_seconds, self._cpu_seconds()
        computed = self._last_cpu_seconds - before
        self.seconds_used += min(computed, MAX_SECONDS_PER_POLL)
        self._idle_polls = 0 if computed or deadline is None else self._idle_polls + 1
        if deadline is None:
            return
        if self._idle_polls > IDLE_POLLS_EXCUSED and not self._is_waiting_for_machine():
            self.seconds_used += POLL_SECONDS
        if self.seconds_used > self._slow_at and sys.platform != "win32":
            self._slow_at = math.inf
            self._process.send_signal(signal.SIGUSR1)
        if self.seconds_used > deadline and not self._limit_error:
            self._limit_error = OUT_OF_TIME.format(self._seconds_allowed)
            if sys.platform != "win32":
                self._process.send_signal(signal.SIGINT)
        if self.seconds_used > deadline + GRACE_SECONDS:
            self._child.kill()

    def _is_waiting_for_machine(self) -> bool:
        """Is the child queueing for a core or the disk?"""
        queueing = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        return sys.platform == "linux" and self._process.status() in queueing

    def _check_disk(self) -> None:
        megabytes, sizes = self._limits.disk_mb, file_sizes(self._scratch) or []
        if len(sizes) > MAX_SCRATCH_FILES or sum(sizes) > megabytes * 2**20:
            self._limit_error = f"it wrote over {megabytes} MB or {MAX_SCRATCH_FILES} files"
            self._child.kill()

    def _check_memory(self) -> None:
        if self._is_memory_limited:
            return
        megabytes = self._limits.memory_mb
        if self._process.memory_info().rss - self._memory_at_start > megabytes * 2**20:
            self._limit_error = f"MemoryError: it used over {megabytes} MB"
            self._child.kill()

    def _cpu_seconds(self) -> float:
        times = self._process.cpu_times()
        return times.user + times.system
