"""Read what a child replied to one request."""

import json
from typing import Any, NamedTuple

from grader.judge.reply import Reply
from grader.sandbox.protocol import EnvironmentFailure, Message, Need

MAX_REPLY_BYTES = 1_000_000
MAX_MESSAGE_CHARACTERS = 300


class Outcome(NamedTuple):
    """A request's reply, and what else the child noticed, even if the code caught the error.

    `crashed` means that the child died although we had not stopped it. `banned` is the refusal of
    a ready-made routine that the code used. `more` means that the reply to another request follows.
    """

    reply: Reply
    crashed: bool = False
    environment_failure: EnvironmentFailure | None = None
    banned: str = ""
    more: bool = False

    def stopped(self, reason: str) -> "Outcome":
        """The outcome if the child was stopped at a limit, whatever it replied."""
        reply = self.reply._replace(value=None, error=reason, fatal=True)
        return self._replace(reply=reply, crashed=False)


def parse_outcome(line: bytes) -> Outcome:
    """What the child sent. It is not trusted, so any bytes at all give an Outcome."""
    if not line:
        return Outcome(Reply(error="Python crashed or exited", fatal=True), crashed=True)
    if len(line) >= MAX_REPLY_BYTES:
        too_large = f"the result is larger than {MAX_REPLY_BYTES:,} bytes"
        return Outcome(Reply(error=too_large, fatal=True))
    try:
        return _outcome_in(json.loads(line.decode()))
    except (ValueError, TypeError, KeyError, RecursionError):
        return Outcome(Reply(error="the code interfered with the grader's messages", fatal=True))


def _outcome_in(message: Any) -> Outcome:
    if isinstance(message, dict) and message.keys() == {"value", "more"}:  # as nearly all are
        return Outcome(Reply(message["value"]), more=True)
    return Outcome(
        _reply_in(message),
        environment_failure=_environment_failure_in(message),
        banned=str(message.get("banned", ""))[:MAX_MESSAGE_CHARACTERS],
        more="more" in message,
    )


def _reply_in(message: Any) -> Reply:
    match message:
        case {"value": value}:
            return Reply(value)
        case {"error": str(error)} if error:
            sent = message.get("calls", [])
            calls = tuple((str(function)[:100], str(line)[:200]) for function, line in sent)
            function, line = calls[-1] if calls else ("", "")
            return Reply(
                error=error[:MAX_MESSAGE_CHARACTERS],
                function=function,
                line=line,
                fatal="MemoryError" in error,
                calls=calls,
            )
    raise ValueError("neither a value nor an error")


def _environment_failure_in(message: Message) -> EnvironmentFailure | None:
    match message:
        case {"environment": [str(name), str(error)]}:
            need = Need[name]
            room = MAX_MESSAGE_CHARACTERS - len(f"{need.value}: ")
            return EnvironmentFailure(need, error[:room])
    return None
