"""`course grade` beside stock nbgrader, and how it grows with the class. Linux only.

    python -m benchmarks.grading [--students 60] [--large 600]

Both graders get the same synthetic notebooks. No two hold the same code, and a third have
mistakes. Stock nbgrader runs only the visible tests, so it has less to check. Both are run once
before they are timed, so that Python has compiled their modules.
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

import psutil

from benchmarks.synthetic_class import NAME, make_class

COMMANDS = Path(sys.executable).parent
# Without bytecode, which any installation keeps, each start of Python takes seconds longer.
AS_INSTALLED = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
STOCK_STEPS = ("autograde", "generate_feedback")


def as_stock(course: Path) -> Path:
    """A copy of a course, with none of our settings for nbgrader."""
    stock = Path(shutil.copytree(course, course.with_name(f"{course.name}-stock")))
    (stock / "nbgrader_config.py").write_text(f"c.CourseDirectory.course_id = {course.name!r}\n")
    return stock


def measure(folder: Path, command: str, *args: str) -> tuple[float, float]:
    """The seconds that a command takes, and the most MB that all its processes held at once."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        words = [COMMANDS / command, *args]
        process = psutil.Popen(words, cwd=folder, env=AS_INSTALLED, stdout=log, stderr=log)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
                process.wait(timeout=1)
        if process.wait() != 0:
            log.seek(0)
            raise subprocess.SubprocessError(log.read().decode())
    return time.perf_counter() - start, peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--large", type=int, default=600, help="0 leaves the large class out")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        warm_up = make_class(Path(scratch, "warm-up"), 1)
        stock = as_stock(warm_up)
        measure(warm_up, "course", "grade", NAME)
        for step in STOCK_STEPS:
            measure(stock, "nbgrader", step, NAME)

        ours = make_class(Path(scratch, "ours"), args.students)
        stock = as_stock(ours)
        seconds, memory = measure(ours, "course", "grade", NAME)
        print(f"course grade, {args.students} submissions: {seconds:.1f} s, {memory:.0f} MB")
        again, _ = measure(ours, "course", "grade", NAME)
        print(f"again, with nothing changed: {again:.2f} s", flush=True)

        if args.large:
            large = make_class(Path(scratch, "large"), args.large)
            large_seconds, memory = measure(large, "course", "grade", NAME)
            growth = (large_seconds / args.large) / (seconds / args.students)
            print(f"course grade, {args.large} submissions: {large_seconds:.1f} s, {memory:.0f} MB")
            print(f"time per submission, large class over small: {growth:.2f}", flush=True)

        marking, feedback = (measure(stock, "nbgrader", step, NAME)[0] for step in STOCK_STEPS)
        print(f"stock nbgrader: autograde {marking:.1f} s, generate_feedback {feedback:.1f} s")
        print(f"autograde over course grade, which also writes feedback: {marking / seconds:.1f}")
        print(f"both steps over course grade: {(marking + feedback) / seconds:.1f}")


if __name__ == "__main__":
    main()
