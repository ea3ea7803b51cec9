"""`course grade` beside stock nbgrader, and how it grows with the class. Linux only.

    python -m benchmarks.grading [--students 60] [--large 600]

Both graders mark a uniform class and write its feedback. Stock nbgrader runs only the visible
tests, so it has less to check. `course grade` also gets a varied class, in which it has more
mistakes to diagnose and draw. Both are run before they are timed, so that Python has
compiled their modules.
"""

import argparse
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

from benchmarks.synthetic_class import NAME, make_class, uniform_notebooks, varied_notebooks

COMMANDS = Path(sys.executable).parent
# Without bytecode, which any installation keeps, each start of Python takes seconds longer.
AS_INSTALLED = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
RUNS_AT_A_TIME = 3  # `course grade` is so brief that one run can be a fifth off the median
STOCK_STEPS = ("autograde", "generate_feedback")


def as_stock(course: Path) -> Path:
    """A copy of a course, with none of our settings for nbgrader."""
    stock = Path(shutil.copytree(course, course.with_name(f"{course.name}-stock")))
    (stock / "nbgrader_config.py").write_text(f"c.CourseDirectory.course_id = {course.name!r}\n")
    return stock


def seconds_of(folder: Path, command: str, *args: str) -> float:
    """How long a command takes, by the clock."""
    words, start = [COMMANDS / command, *args], time.perf_counter()
    done = subprocess.run(words, cwd=folder, env=AS_INSTALLED, capture_output=True, text=True)
    if done.returncode != 0:
        raise subprocess.SubprocessError(f"{command} {' '.join(args)}\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start


def ungraded_copy(course: Path) -> Path:
    """A copy of a course in a new folder beside it."""
    return Path(shutil.copytree(course, Path(tempfile.mkdtemp(dir=course.parent), course.name)))


def grading_seconds(course: Path, runs: int) -> list[float]:
    """How long `course grade` takes on each of several copies."""
    return [seconds_of(ungraded_copy(course), "course", "grade", NAME) for _ in range(runs)]


def grading_megabytes(course: Path) -> float:
    """The most MB that all the processes of `course grade` hold at once.

    Reading that takes CPU time from the grader, so this run is not timed.
    """
    words, peak = [COMMANDS / "course", "grade", NAME], 0
    process = psutil.Popen(words, cwd=course, env=AS_INSTALLED, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
            process.wait(timeout=1)
    if process.wait() != 0:
        raise subprocess.CalledProcessError(process.returncode, words)
    return peak / 1e6


def side_by_side(course: Path, runs_at_a_time: int) -> tuple[float, list[float]]:
    """The seconds of stock nbgrader, and of our runs before, between and after its steps.

    A machine's speed drifts, so our runs are spread over the same minutes as the stock run.
    """
    stock, theirs, ours = as_stock(course), 0.0, grading_seconds(course, runs_at_a_time)
    for step in STOCK_STEPS:
        theirs += seconds_of(stock, "nbgrader", step, NAME)
        ours += grading_seconds(course, runs_at_a_time)
    return theirs, ours


def report(course: Path, students: int, times: list[float]) -> None:
    """Print our times for a class, its memory, and the time of a run with nothing to do."""
    print(f"course grade, {students} {course.name}: {median(times):.1f} s")
    print(f"  the {len(times)} run(s) took {min(times):.1f} to {max(times):.1f} s")
    print(f"  memory: {grading_megabytes(course):.0f} MB")
    again = seconds_of(course, "course", "grade", NAME)
    print(f"  again, with nothing changed: {again:.2f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--large", type=int, default=600, help="0 leaves the large class out")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        warm_up = make_class(Path(scratch, "warm-up"), 1, uniform_notebooks)
        side_by_side(warm_up, 1)

        uniform = make_class(Path(scratch, "uniform"), args.students, uniform_notebooks)
        stock, ours = side_by_side(uniform, RUNS_AT_A_TIME)
        print(f"stock nbgrader, {args.students} uniform: {stock:.1f} s")
        print(f"  times as long as course grade: {stock / median(ours):.1f}")
        report(uniform, args.students, ours)

        varied = make_class(Path(scratch, "varied"), args.students, varied_notebooks)
        report(varied, args.students, grading_seconds(varied, RUNS_AT_A_TIME))

        if args.large:
            large = make_class(Path(scratch, "large"), args.large, varied_notebooks)
            report(large, args.large, grading_seconds(large, 1))


if __name__ == "__main__":
    main()
