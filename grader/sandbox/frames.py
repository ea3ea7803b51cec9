"""Find where in a student's code an error arose, or an endless loop runs."""

import ast
import linecache
import traceback
from collections import Counter
from collections.abc import Mapping
from types import FrameType, TracebackType

STUDENT_FILE = "<student"  # how the file name of each of a student's statements begins


def levels_of(error: BaseException) -> list[TracebackType]:
    """An error's traceback, the outermost call first."""
    levels, level = [], error.__traceback__
    while level:
        levels.append(level)
        level = level.tb_next
    return levels


def running_lines(frame: FrameType | None) -> dict[FrameType, int]:
    """The line that each call in progress has reached."""
    return dict(traceback.walk_stack(frame)) if frame else {}


def calls_behind(error: BaseException, earlier: Mapping[FrameType, int]) -> list[tuple[str, str]]:
    """The student's functions that led to an error, each with its line, the outermost first.

    Time, memory or the stack can run out in any helper that a faulty loop calls. So then the list
    ends at the function that recurs, or that has been running since the `earlier` look.
    """
    own = [
        (frame, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename.startswith(STUDENT_FILE)
    ]
    if own and isinstance(error, RecursionError):
        codes = [frame.f_code for frame, _ in own]
        own = own[: codes.index(Counter(codes).most_common(1)[0][0]) + 1]
    elif own and isinstance(error, KeyboardInterrupt | MemoryError):
        own = [(frame, number) for frame, number in own if frame in earlier] or own[:1]
        frame, number = own[-1]
        own[-1] = frame, _loop_around(frame, number, earlier.get(frame) or number)
    calls: list[tuple[str, str]] = []
    for frame, number in own:
        name = frame.f_code.co_name
        if name.startswith("<"):  # a comprehension or a lambda is part of the function around it
            name = calls.pop()[0] if calls else ""
        calls.append((name, linecache.getline(frame.f_code.co_filename, number).strip()))
    return calls[:20]


def _loop_around(frame: FrameType, line: int, other: int) -> int:
    """The line of the innermost `while` that holds both lines, or else the first of them."""
    tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
    loops = [
        node.lineno
        for node in ast.walk(tree)
        if isinstance(node, ast.While)
        and frame.f_code.co_firstlineno <= node.lineno <= min(line, other)
        and max(line, other) <= (node.end_lineno or 0)
    ]
    return max(loops, default=line)
