"""Decide which of a student's functions an error belongs to: the one it arose in, or its caller."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from grader.judge.reply import Reply

# No argument can cause these, so they belong to the function that they arise in.
OWN_ERRORS = ("NameError", "UnboundLocalError", "NotAllowed", "ImportError", "ModuleNotFoundError")


def kind_of(error: str) -> str:
    """An error without its details, such as "IndexError"."""
    return error.partition(":")[0]


def with_culprit(reply: Reply, errors_alone: Mapping[str, Collection[str]]) -> Reply:
    """The reply, with the function and the line that the student should look at.

    `errors_alone` holds the errors that each of the other exercises gave on valid arguments. One
    that never failed in this way is not blamed. An ordinary helper cannot be tried alone, so its
    caller's line is given, unless the fault is surely the helper's.
    """
    kind, calls = kind_of(reply.error), reply.calls
    if len(calls) < 2:
        return reply
    culprit = 0
    for depth, (function, _) in enumerate(calls[1:], start=1):
        if function in errors_alone:
            if kind not in map(kind_of, errors_alone[function]):
                break
            culprit = depth
    is_surely_last = kind in (*OWN_ERRORS, "RecursionError") or reply.fatal
    if is_surely_last and not any(f in errors_alone for f, _ in calls[culprit + 1 :]):
        return reply
    function, line = calls[culprit]
    if culprit < len(calls) - 1 and not reply.fatal:
        line += f"\nIn that call, the error arose at: {reply.line}"
    return replace(reply, function=function, line=line)
