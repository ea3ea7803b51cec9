"""A student's program, kept usable whatever its statements and functions do."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from grader.errors import NeedsAttention
from grader.judge.reply import Reply
from grader.sandbox.launch import Libraries
from grader.sandbox.limits import Limits
from grader.sandbox.process import CRASHED, Child

RESTART_SECONDS = 0.5  # the least that a child is charged, so that restarts cannot go on for ever
TRIAL_CALL, TRIALS_OF_A_FUNCTION = 0.2, 1.5  # as multiples of the time for one ordinary call


class Program:
    """Top-level statements, run in order in a child process, whose names can then be used.

    A statement that raises is passed over. After one that hangs or crashes, the others run
    again in a new child. `libraries` may be imported besides the usual ones.

    - `failed` maps each statement that did not run to the reason.
    - `errors` maps functions to the errors that calling them gave.
    - `fatal` lists the functions whose calls have ended a child.
    - `obstacles` and `banned` map statements and functions to what a `Reply` said of them.
    """

    def __init__(
        self,
        statements: Sequence[str],
        limits: Limits,
        *,
        confined: bool,
        libraries: Sequence[str] = (),
    ) -> None:
        self.failed: dict[str, str] = {}
        self.fatal: list[str] = []
        self.errors: dict[str, set[str]] = {}
        self.obstacles: dict[str, str] = {}
        self.banned: dict[str, str] = {}
        self._statements = list(statements)
        words = set(re.findall(r"\w+", "\n".join(statements)))
        wanted = tuple(name for name in ("pandas", "tqdm", *libraries) if name in words)
        self._libraries = Libraries(tuple(libraries), wanted)
        self._left_out: set[str] = set()  # statements that hang or crash
        self._limits = limits
        self._confined = confined
        self._child: Child | None = None
        self._used_by_earlier_children = 0.0
        self._used_by_trials: dict[str, float] = defaultdict(float)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop()

    def start_again(self, statements: Sequence[str]) -> None:
        """Go on with other statements in a new child, within the same total time."""
        self._stop()
        self._statements = [s for s in statements if s not in self._left_out]

    def has(self, name: str) -> bool:
        """Is the name defined?"""
        return self._ask({"has": name}).value is True

    def read(self, name: str) -> Reply:
        """A variable's value, or None if there is no such variable."""
        return self._ask({"read": name})

    def call(self, name: str, args: Sequence[Any], after: Sequence[str] = ()) -> Reply:
        """What a function returns for copies of the arguments.

        With `after`, the call is a trial: those statements run first, in a copy of the program's
        names. Trials have a short time of their own, and leave no trace in the program.
        """
        sent = [{"array": arg.tolist()} if isinstance(arg, np.ndarray) else arg for arg in args]
        request = {"call": name, "args": sent, "after": list(after)}
        if after:
            return self._trial(name, request)
        reply = self._ask(request)
        self._note(name, reply)
        if reply.error:
            self.errors.setdefault(name, set()).add(reply.error)
        if reply.fatal:
            self.fatal.append(name)
        return reply

    def _trial(self, name: str, request: dict[str, Any]) -> Reply:
        if self._used_by_trials[name] > TRIALS_OF_A_FUNCTION * self._limits.seconds:
            return Reply(error="the time for trials is used up", fatal=True)
        child = self._loaded()
        before = self._used()
        reply = child.ask(request, TRIAL_CALL * self._limits.seconds)
        if reply.fatal:
            self._stop()
            self._loaded(charged=False)
        self._used_by_trials[name] += self._used() - before
        return reply

    def _ask(self, request: dict[str, Any]) -> Reply:
        reply = self._send(self._loaded(), request)
        if reply.error == CRASHED:  # perhaps killed from outside, so it gets a second go
            reply = self._send(self._loaded(), request)
        return reply

    def _loaded(self, charged: bool = True) -> Child:
        """A child that has run the statements."""
        while self._child is None:
            child = self._child = Child(self._limits, self._libraries, self._confined)
            for statement in self._statements:
                reply = self._send(child, {"run": statement}, charged)
                self._note(statement, reply)
                first_crash = reply.error == CRASHED and self.failed.get(statement) != CRASHED
                self.failed.pop(statement, None)
                if reply.error:
                    self.failed[statement] = reply.error
                if reply.fatal:
                    if not first_crash:
                        self._left_out.add(statement)
                        self._statements = [s for s in self._statements if s != statement]
                    break
        return self._child

    def _send(self, child: Child, request: dict[str, Any], charged: bool = True) -> Reply:
        reply = child.ask(request, self._limits.seconds)
        used = self._used() - sum(self._used_by_trials.values())
        if charged and used > self._limits.total_seconds:
            raise NeedsAttention(
                f"the code was still running after {self._limits.total_seconds:g} seconds in all"
            )
        if reply.fatal:
            self._stop()
        return reply

    def _note(self, source: str, reply: Reply) -> None:
        if reply.obstacle:
            self.obstacles.setdefault(source, reply.obstacle)
        if reply.banned:
            self.banned.setdefault(source, reply.banned)

    def _used(self) -> float:
        return self._used_by_earlier_children + (self._child.used if self._child else 0)

    def _stop(self) -> None:
        if self._child is not None:
            self._child.close()
            self._used_by_earlier_children += max(self._child.used, RESTART_SECONDS)
            self._child = None
