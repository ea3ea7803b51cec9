"""`course grade` beside stock nbgrader, and how it grows with the class. Linux only.

    python benchmarks/grading.py [--students 300] [--large 3000]

Both graders get the same synthetic notebooks, a third of them with a mistake. Stock nbgrader
runs only the visible tests, so it has less to check.
"""

import argparse
import contextlib
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from grader.demo.synthetic import filled_in, hand_in, partly_right_answers, right_answers
from grader.workflow.init import init
from grader.workflow.release import release

COMMANDS = Path(sys.executable).parent


def make_class(folder: Path, size: int) -> Path:
    """Make a course in the folder, with `size` synthetic submissions."""
    course = init(folder)
    released = release(course, "linkage", seed=1)
    for number in range(size):
        student = f"synthetic-{number:04}"
        answers = right_answers if number % 3 else partly_right_answers
        notebook = filled_in(released, answers(released, student))
        hand_in(course, "linkage", student, json.dumps(notebook))
    return folder


def measure(folder: Path, command: str, *args: str) -> tuple[float, float]:
    """The seconds that a command takes, and the most MB that all its processes held at once."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen([COMMANDS / command, *args], cwd=folder, stdout=log, stderr=log)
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
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--large", type=int, default=3000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        ours = make_class(Path(scratch, "ours"), args.students)
        stock = Path(shutil.copytree(ours, Path(scratch, "stock")))
        (stock / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'ours'\n")

        seconds, memory = measure(ours, "course", "grade", "linkage")
        print(f"course grade, {args.students} submissions: {seconds:.1f} s, {memory:.0f} MB")
        again, _ = measure(ours, "course", "grade", "linkage")
        print(f"again, with nothing changed: {again:.1f} s", flush=True)

        large = make_class(Path(scratch, "large"), args.large)
        large_seconds, memory = measure(large, "course", "grade", "linkage")
        growth = (large_seconds / args.large) / (seconds / args.students)
        print(f"course grade, {args.large} submissions: {large_seconds:.1f} s, {memory:.0f} MB")
        print(f"time per submission, large class over small: {growth:.2f}", flush=True)

        steps = ("autograde", "generate_feedback")
        stock_seconds = sum(measure(stock, "nbgrader", step, "linkage")[0] for step in steps)
        print(f"stock nbgrader, {args.students} submissions: {stock_seconds:.1f} s")
        print(f"stock over course grade: {stock_seconds / seconds:.1f}")


if __name__ == "__main__":
    main()
