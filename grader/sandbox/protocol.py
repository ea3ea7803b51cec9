"""The messages between the grader and a child, as lines of JSON.

The grader's line is a list of requests, to save waiting for each reply before it sends the next.
A request is one of:

- `{"run": statement}`
- `{"has": name}`, or `{"read": name}`
- `{"call": name, "args": arguments, "after": statements to run first}`

The child replies with a "value", or with an "error" and the "calls" that led to it. Either reply
may add an "environment" failure and a "banned" routine. Each reply is a line of its own, with
"more" if the child is going on to the next. It stops once its folder has changed.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import IO, Any

Message = dict[str, Any]
EncodedRequest = str  # as JSON text, which is made once if every student gets it
READY = {"value": "ready"}  # the reply that a child sends first, unasked


class Need(Enum):
    """Something that code may need, and that we lack. Each value completes "Your code needs"."""

    LIBRARY = 'a library or module that the grader lacks (see "libraries" in course.json)'
    OTHER_VERSION = (
        "something that the grader's Python or libraries lack (a mistake, or another version's)"
    )
    PANDAS_2 = "pandas 2: from pandas 3 on, `table[column][rows] = value` changes nothing"
    SYSTEM_ACCESS = "a file, thread, process or connection that graded code cannot have"
    IMPORT_TIME = "more time to import a library"


@dataclass(frozen=True)
class EnvironmentFailure:
    """A failure that may be due to our environment, with the first line of its error, if any."""

    need: Need
    error: str = ""

    def __str__(self) -> str:
        return f"{self.need.value}: {self.error}" if self.error else self.need.value


def send_requests(pipe: IO[bytes], requests: Sequence[EncodedRequest]) -> None:
    pipe.write(f"[{','.join(requests)}]\n".encode())
    pipe.flush()


def send_reply(pipe: IO[bytes], reply: Message) -> None:
    pipe.write(_as_line(reply))
    pipe.flush()


def says_ready(replies: IO[bytes]) -> bool:
    """Wait for a child's first line. Is it READY?"""
    return replies.readline() == _as_line(READY)


def _as_line(reply: Message) -> bytes:
    return json.dumps(reply).encode() + b"\n"
