"""Carry out one request on a student's names, in a child process or on the practice page."""

import builtins
import re
import sys
import traceback
import warnings
from contextlib import suppress
from copy import deepcopy
from types import FrameType
from typing import Any
from warnings import warn

import numpy as np

from grader.sandbox.encoding import decode_argument, encode_result
from grader.sandbox.environment import unmet_need
from grader.sandbox.libraries import NotAllowed
from grader.sandbox.protocol import Message, Need
from grader.sandbox.tracing import ERROR_HOOK, compile_statement, student_calls

MAX_ERRORS = 200  # that one request looks into, since a loop may catch errors by the million


class Monitor:
    """Records what happens while one request runs, even if the student's code catches the error.

    `environment` is the first failure that may be our environment's: the name of the `Need`, and
    the error. `banned` is the last refusal of a ready-made routine. `stack_sample` holds the line
    number of each call that was in progress when the request became slow.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Forget the last request."""
        self.environment: tuple[str, str] | None = None
        self.banned = ""
        self.stack_sample: dict[FrameType, int] = {}
        self._errors = 0

    def install(self) -> None:
        """Replacing `warnings.warn` means that a student's filters cannot hide a warning."""
        vars(builtins)[ERROR_HOOK] = self.on_error
        vars(warnings)["warn"] = self.on_warning

    def on_error(self) -> None:
        """Record the error being handled, if it comes from our environment or from a ban."""
        error = sys.exception()
        if error is None or isinstance(error, LookupError | ArithmeticError | StopIteration):
            return
        self._errors += 1
        if isinstance(error, NotAllowed):
            self.banned = str(error)
        elif not self.environment and self._errors <= MAX_ERRORS:
            with suppress(Exception):
                if need := unmet_need(error):
                    self.environment = need.name, _describe(error).splitlines()[0]

    def on_warning(self, message: Any, category: Any = None, *args: Any, **kwargs: Any) -> None:
        if getattr(category, "__name__", "") == "ChainedAssignmentError":
            self.environment = self.environment or (Need.PANDAS_2.name, "")
        warn(message, category, *args, **kwargs)

    def on_slow(self, signal_number: int, frame: FrameType | None) -> None:
        self.stack_sample = dict(traceback.walk_stack(frame)) if frame else {}


def answer(request: Message, namespace: dict[str, Any], monitor: Monitor) -> Message:
    """The reply to a request: its value or its error, and what the monitor noticed meanwhile."""
    try:
        reply = {"value": encode_result(_execute(request, namespace))}
    except BaseException as error:
        monitor.on_error()
        reply = {"error": _describe(error), "calls": student_calls(error, monitor.stack_sample)}
    if monitor.environment or monitor.banned:
        reply |= {"environment": monitor.environment, "banned": monitor.banned}
    return reply


def _execute(request: Message, namespace: dict[str, Any]) -> Any:
    match request:
        case {"call": str(name), "args": list(args), "after": list(statements)}:
            if statements:
                namespace = _copy_after(statements, namespace)
            return namespace[name](*map(decode_argument, args))
        case {"run": str(source)}:
            exec(compile_statement(source), namespace)
        case {"has": str(name)}:
            return name in namespace
        case {"read": str(name)}:
            return namespace.get(name)
    return None


def _copy_after(statements: list[str], namespace: dict[str, Any]) -> dict[str, Any]:
    """A copy of the namespace in which the statements have run. Any that raise are skipped."""
    copy = dict(namespace)
    for name in copy.keys() & re.findall(r"\w+", "\n".join(statements)):
        if isinstance(copy[name], list | dict | set | np.ndarray):
            copy[name] = deepcopy(copy[name])
    for statement in statements:
        code = compile_statement(statement)
        with suppress(Exception):
            exec(code, copy)
    return copy


def _describe(error: BaseException) -> str:
    """An error's type and message, as at the end of a traceback."""
    detail = ""
    with suppress(Exception):
        detail = str(error.msg if isinstance(error, SyntaxError) else error)
    return f"{type(error).__name__}: {detail}".removesuffix(": ")
