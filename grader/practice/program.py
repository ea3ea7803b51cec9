"""The grader's `Program`, but run in this process, because a browser cannot start another."""

import json
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from contextvars import Context
from functools import partial
from typing import Any

import numpy as np

from grader.judge.batch import Batch
from grader.judge.exercise import Args
from grader.judge.reply import Reply
from grader.judge.trials import one_by_one
from grader.practice.surroundings import new_namespace, surroundings
from grader.practice.time_limit import TimeLimit, pause_clock
from grader.sandbox.answering import Monitor, answer
from grader.sandbox.limits import OUT_OF_TIME, Limits
from grader.sandbox.outcome import Outcome, parse_outcome
from grader.sandbox.program import Program
from grader.sandbox.protocol import EncodedRequest, Message, Need
from grader.sandbox.tracing import ERROR_HOOK

Notify = Callable[[str], None]
# In a browser, NumPy counts and indexes with 32 bits, and some functions refuse wider numbers.
TOO_WIDE = "from dtype('int64') to dtype('int32')"


class LocalChild:
    """Answers requests as a child process does, on names of its own. Only JSON crosses."""

    def __init__(self) -> None:
        self.seconds_used = 0.0
        self._namespace = new_namespace(graded=True)
        self._namespace["__builtins__"]["input"] = lambda prompt="": ""  # as in the grader
        self._context = Context()  # holds NumPy's settings, so that `np.seterr` stays in here
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002  (students use the global generator)

    def ask(self, requests: Sequence[EncodedRequest], seconds: float) -> Iterator[Outcome]:
        return (self._outcome_of(json.loads(request), seconds) for request in requests)

    def close(self) -> None:
        self._namespace.clear()  # frees its memory at once

    def _outcome_of(self, request: Message, seconds: float) -> Outcome:
        monitor = Monitor()
        self._namespace["__builtins__"][ERROR_HOOK] = monitor.on_error
        line = b""
        limit = TimeLimit(seconds, monitor.on_slow)
        # A reply that cannot be made or written would have crashed a child process.
        with surroundings(graded=True), suppress(KeyboardInterrupt, Exception), limit.enforced():
            reply = self._context.run(answer, request, self._namespace, monitor)
            if TOO_WIDE in reply.get("error", ""):
                reply["environment"] = Need.OTHER_VERSION.name, reply["error"]
            line = json.dumps(reply).encode()
        pause_clock()
        self.seconds_used += limit.seconds_used
        outcome = parse_outcome(line)
        return outcome.stopped(OUT_OF_TIME.format(seconds)) if limit.is_exceeded else outcome


class LocalProgram(Program):
    """A program in this process. `calls` holds the function and the arguments of each call.

    `notify` is told of each call that had to be stopped, since a check is slow from then on.
    """

    def __init__(self, statements: Sequence[str], limits: Limits, notify: Notify) -> None:
        super().__init__(statements, limits, confined=False)
        self.calls: list[tuple[str, Args]] = []
        self._notify = notify

    @property
    def was_stopped(self) -> bool:
        """Has a statement or a call run out of time or memory?"""
        return bool(self.fatal_calls or self._excluded)

    def call(self, name: str, args: Sequence[Any], after: Sequence[str] = ()) -> Reply:
        reply = super().call(name, args, after)
        if not after:
            self.calls.append((name, tuple(args)))
            if reply.fatal:
                line = f", at the line “{reply.line}”" if reply.line else ""
                self._notify(f"A call of {name} was stopped{line}: {reply.error}.")
        return reply

    def call_each(self, name: str, batch: Batch) -> list[Reply]:
        """Make the calls through `call`, which records each."""
        return list(one_by_one(partial(self.call, name), batch))

    def _new_child(self) -> LocalChild:
        return LocalChild()
