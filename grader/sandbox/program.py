"""A student's program, kept usable whatever its statements and functions do."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, Protocol, Self

from grader.errors import NeedsAttention
from grader.judge.batch import Batch
from grader.judge.reply import Reply
from grader.sandbox.encoding import encode_argument
from grader.sandbox.limits import Limits
from grader.sandbox.outcome import Outcome
from grader.sandbox.protocol import EncodedRequest, EnvironmentFailure

RESTART_SECONDS = 0.5  # the least that a child is charged, so that restarts cannot go on for ever
# The time for trials, in multiples of the time for one ordinary call.
TIME_FOR_ONE_TRIAL = 0.2
TIME_FOR_TRIALS_OF_A_FUNCTION = 1.5
# Sent in one list. If a child stops early the rest are sent again, so the list must not be long.
MAX_STATEMENTS_AT_ONCE = 100


class Child(Protocol):
    """Holds a student's names, and answers requests within a time."""

    seconds_used: float

    def ask(self, requests: Sequence[EncodedRequest], seconds: float) -> Iterator[Outcome]:
        """The outcome of the first request, and of as many more as are run. Each has `seconds`."""

    def close(self) -> None: ...


class Program:
    """Top-level statements, run in order in a child process, whose names can then be used.

    A statement that raises is skipped. After one that hangs or crashes, the others run again in a
    new child. `libraries` may be imported besides the usual ones. Once the submission's total time
    is used up, a request raises NeedsAttention.

    - `failed` maps each statement that did not run to the reason.
    - `call_errors` maps functions to the errors that calling them gave.
    - `fatal_calls` lists the functions whose calls have ended a child.
    - `environment_failures` and `banned` map statements and functions to the first failure of our
      environment, and the first refusal of a ready-made routine, that they met.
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
        self.call_errors: dict[str, set[str]] = {}
        self.fatal_calls: list[str] = []
        self.environment_failures: dict[str, EnvironmentFailure] = {}
        self.banned: dict[str, str] = {}

        code = "\n".join(statements)
        named = [name for name in ("pandas", "tqdm", *libraries) if name in code]
        self._preload = [name for name in named if re.search(rf"\b{name}\b", code)]
        self._libraries, self._confined = tuple(libraries), confined
        self._limits = limits
        self._statements = list(statements)
        self._crashed: dict[str, bool] = {}  # for each statement, at its last run
        self._excluded: set[str] = set()  # statements that hang or crash
        self._child: Child | None = None
        self._seconds_of_earlier_children = 0.0
        self._seconds_of_trials: dict[str, float] = defaultdict(float)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._close_child()

    def restart(self, statements: Sequence[str]) -> None:
        """Go on with other statements in a new child, within the same total time."""
        self._close_child()
        self._statements = list(statements)

    def has(self, name: str) -> bool:
        return self._ask(json.dumps({"has": name})).reply.value is True

    def read(self, name: str) -> Reply:
        """A variable's value, or None if there is no such variable."""
        return self.read_each([name])[name]

    def read_each(self, names: Sequence[str]) -> dict[str, Reply]:
        """What `read` gives for each of the names."""
        outcomes = self._ask_each([json.dumps({"read": name}) for name in names])
        return {name: outcome.reply for name, outcome in zip(names, outcomes, strict=True)}

    def call(self, name: str, args: Sequence[Any], after: Sequence[str] = ()) -> Reply:
        """What a function returns for copies of the arguments.

        With `after`, the call is a trial: those statements run first, in a copy of the program's
        names. Trials have a short time of their own, and leave no trace in the program.
        """
        request = _call_request(name, args, after)
        if after:
            return self._trial(name, request)
        return self._reply_to_call(name, self._ask(request))

    def call_each(self, name: str, batch: Batch) -> list[Reply]:
        """What `call` gives for each of the inputs in turn, up to the first reply that is fatal."""
        replies = []
        for outcome in self._ask_each(_call_requests(name, batch)):
            replies.append(self._reply_to_call(name, outcome))
            if outcome.reply.fatal:
                break
        return replies

    def _reply_to_call(self, name: str, outcome: Outcome) -> Reply:
        """Record what happened in a call, and return its reply."""
        self._record(name, outcome)
        if outcome.reply.error:
            self.call_errors.setdefault(name, set()).add(outcome.reply.error)
        if outcome.reply.fatal:
            self.fatal_calls.append(name)
        return outcome.reply

    def _new_child(self) -> Child:
        # Imported here because the practice page, which overrides this, has no processes.
        from grader.sandbox.process import ChildProcess

        return ChildProcess(self._limits, self._libraries, self._preload, self._confined)

    def _trial(self, name: str, request: EncodedRequest) -> Reply:
        if self._seconds_of_trials[name] > TIME_FOR_TRIALS_OF_A_FUNCTION * self._limits.seconds:
            return Reply(error="the time for trials is used up", fatal=True)
        child = self._ready_child()
        before = self._seconds_used()
        [outcome] = child.ask([request], TIME_FOR_ONE_TRIAL * self._limits.seconds)
        if outcome.reply.fatal:
            self._close_child()
            self._ready_child(charged=False)
        self._seconds_of_trials[name] += self._seconds_used() - before
        return outcome.reply

    def _ask(self, request: EncodedRequest) -> Outcome:
        [outcome] = self._ask_each([request])
        return outcome

    def _ask_each(self, requests: Sequence[EncodedRequest]) -> Iterator[Outcome]:
        """The outcome of each request in turn, from as many children as that takes.

        A child that crashed was perhaps killed from outside, so the request gets a second go.
        """
        place = 0
        while place < len(requests):
            for outcome in self._until_fatal(self._ready_child(), requests[place:]):
                if outcome.crashed:
                    yield from self._until_fatal(self._ready_child(), [requests[place]])
                else:
                    yield outcome
                place += 1

    def _ready_child(self, charged: bool = True) -> Child:
        """A child that has run the statements. If one of them ends it, a new one starts over."""
        while self._child is None:
            child = self._child = self._new_child()
            waiting = deque(s for s in self._statements if s not in self._excluded)
            while waiting and self._child:  # which is None after a fatal outcome
                requests = [json.dumps({"run": s}) for s in islice(waiting, MAX_STATEMENTS_AT_ONCE)]
                for outcome in self._until_fatal(child, requests, charged):
                    self._record_run(waiting.popleft(), outcome)
        return self._child

    def _record_run(self, statement: str, outcome: Outcome) -> None:
        """If the statement ended the child it is excluded, but a crash gets a second go."""
        self._record(statement, outcome)
        self.failed.pop(statement, None)
        if outcome.reply.error:
            self.failed[statement] = outcome.reply.error
        is_first_crash = outcome.crashed and not self._crashed.get(statement)
        self._crashed[statement] = outcome.crashed
        if outcome.reply.fatal and not is_first_crash:
            self._excluded.add(statement)

    def _until_fatal(
        self, child: Child, requests: Sequence[EncodedRequest], charged: bool = True
    ) -> Iterator[Outcome]:
        """The outcomes that one child gives, up to the first that is fatal, which closes it."""
        for outcome in child.ask(requests, self._limits.seconds):
            if charged:
                self._check_total_time()
            if outcome.reply.fatal:
                self._close_child()
                yield outcome
                return
            yield outcome

    def _check_total_time(self) -> None:
        seconds = self._seconds_used() - sum(self._seconds_of_trials.values())
        if seconds > self._limits.total_seconds:
            raise NeedsAttention(
                f"the code was still running after {self._limits.total_seconds:g} seconds in all"
            )

    def _record(self, statement_or_function: str, outcome: Outcome) -> None:
        if outcome.environment_failure:
            self.environment_failures.setdefault(statement_or_function, outcome.environment_failure)
        if outcome.banned:
            self.banned.setdefault(statement_or_function, outcome.banned)

    def _seconds_used(self) -> float:
        return self._seconds_of_earlier_children + (self._child.seconds_used if self._child else 0)

    def _close_child(self) -> None:
        if self._child is not None:
            self._child.close()
            self._seconds_of_earlier_children += max(self._child.seconds_used, RESTART_SECONDS)
            self._child = None


def _call_request(name: str, args: Sequence[Any], after: Sequence[str] = ()) -> EncodedRequest:
    arguments = list(map(encode_argument, args))
    return json.dumps({"call": name, "args": arguments, "after": list(after)})


@lru_cache(maxsize=128)  # since every student gets the same batches
def _call_requests(name: str, batch: Batch) -> list[EncodedRequest]:
    return [_call_request(name, args) for args in batch.inputs]
