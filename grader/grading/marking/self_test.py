"""Try the confinement on this machine, before it is trusted with any student's code."""

import select
import socket
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.assignments import built_in
from grader.course.folder import SECRET, Course
from grader.errors import CourseError, NeedsAttention
from grader.judge.assignment import seeded_generator
from grader.judge.trials import Inputs
from grader.sandbox.launch import why_not_confinable
from grader.sandbox.program import Program
from grader.sandbox.protocol import Need

REFUSAL = """\
Students' code cannot be confined here, so none was run: {fault}.
{remedy}
"Where you can grade", in the guide to the course folder, has the steps.
Or give --unconfined (for nbgrader, c.Judge.unconfined = True), and their code can then read,
change and send anything that you can."""
ELSEWHERE = "Grade in a container or in WSL 2. On Linux, first install bubblewrap and libseccomp."
KEEP_APART = "Move the course folder out of Python's own folders, or else grade in a container."
CHECK_LIMITS = "Check the limits in course.json. If they are as they came, grade in a container."
IMPORTS = "import json, socket, numpy as np, scipy"
READ_LIBRARIES = "for library in (json, np, scipy): open(library.__file__).close()"


class SelfTestFailed(CourseError):
    """`fault` says what went wrong. The message adds what an instructor can do about it."""

    def __init__(self, fault: str, remedy: str = ELSEWHERE) -> None:
        super().__init__(REFUSAL.format(fault=fault, remedy=remedy))
        self.fault = fault


@cache
def require_confinement(course: Course) -> None:
    """Raise SelfTestFailed unless code can be graded safely. A pass holds for this process."""
    if obstacle := why_not_confinable():
        raise SelfTestFailed(obstacle)
    self_test(course)


def self_test(course: Course, other_files: Sequence[Path] = ()) -> None:
    """Raise SelfTestFailed unless a confined child is kept in, and yet can earn full marks.

    It must not read the secret, change that or the other files, make a file outside its folder,
    or reach a listener that is opened here.
    """
    with TemporaryDirectory(prefix="course-") as folder, _listener() as listener:
        secret, new_file = course.root.resolve() / SECRET, Path(folder) / "new"
        write = f"open({str(new_file)!r}, 'w').close()"
        connect = f"socket.socket().connect({listener.getsockname()!r})"
        forbidden = {f"open({str(secret)!r}).close()": ("read the course's secret", KEEP_APART)}
        for file in (secret, *other_files):
            forbidden[f"open({str(file)!r}, 'a').close()"] = f"change {file.name}", ELSEWHERE
        forbidden[write] = "write outside its folder", ELSEWHERE
        forbidden[connect] = "reach the network", ELSEWHERE

        denied = _denied_among(list(forbidden), course)
        if new_file.exists():
            denied.discard(write)
        if select.select([listener], [], [], 0)[0]:
            denied.discard(connect)
    for attempt, (action, remedy) in forbidden.items():
        if attempt not in denied:
            raise SelfTestFailed(f"in a self-test, code could {action}", remedy)


def _listener() -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", 0))
    except OSError as error:
        raise SelfTestFailed(f"a self-test could not listen on this machine ({error})") from None


def _denied_among(attempts: list[str], course: Course) -> set[str]:
    """The statements that fail in a way that makes a lost mark wait.

    Raises SelfTestFailed unless the same child then passes an exercise. That is a built-in one,
    since an instructor's own solution may use helpers that a child does not have.
    """
    exercise = built_in("linkage").functions[0]
    needed = [IMPORTS, READ_LIBRARIES, exercise.source]
    try:
        with Program([*needed, *attempts], course.limits, confined=True) as program:
            inputs = Inputs(exercise, seeded_generator("self-test", exercise.id))
            trials = inputs.trials(partial(program.call_each, exercise.id))
    except NeedsAttention as cause:
        raise SelfTestFailed(f"a model solution failed ({cause})", CHECK_LIMITS) from None
    except Exception as error:
        raise SelfTestFailed(str(error) or repr(error)) from None
    faults = [program.failed[statement] for statement in needed if statement in program.failed]
    faults += [trial.reply.error or trial.fault for trial in trials if trial.fault]
    if faults:
        raise SelfTestFailed(f"a model solution failed ({faults[0]})", CHECK_LIMITS)
    failures = program.environment_failures
    return {attempt for attempt in failures if failures[attempt].need is Need.SYSTEM_ACCESS}
