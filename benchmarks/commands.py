"""Time every `course` command but `book`, on a small class and on one ten times the size.

    python -m benchmarks.commands [--students 12]

The commands take a synthetic class through a term, each in a new process. CPU seconds are the whole
machine's, so that they include the processes that run students' code. Run nothing else meanwhile.
"""

import argparse
import json
import shlex
import tempfile
from pathlib import Path
from zipfile import ZipFile

import psutil
from bs4 import BeautifulSoup

from benchmarks.grading import seconds_of
from benchmarks.synthetic_class import NAME, SEED, varied_notebooks
from grader.cli.commands import cli
from grader.course.folder import Course
from grader.course.releases import load_releases

NOT_TIMED = {"book"}
# In order. Each runs in the course folder, beside which are the files that it is given.
STEPS = (
    "--help",
    "init .",
    "roster ../roster.csv",
    f"release {NAME} --seed {SEED}",
    f"due {NAME} 2027-03-01 --zone Europe/London --penalty 10",
    f"collect {NAME} ../download.zip --on-time",
    f"grade {NAME}",
    f"grade {NAME} --strict",  # with nothing to do
    "status",
    f"mark {NAME}",
    f"mark {NAME} --import ../marks.json",
    f"report {NAME}",
    f"correct {NAME}",
    f"correct {NAME} --credit block",
    f"export {NAME} --to csv",
    f"export {NAME} --to blackboard",
    f"export {NAME} --to feedback",
    f"export {NAME} --to gradescope",
    "totals",
)
# These take no longer with a larger class, so they run once.
STEPS_WITHOUT_CLASS = (
    f"check {NAME} ../one.ipynb",
    "exam --seed 1",
    "quiz --to canvas --seed 1",
    "init ../next-year --from .",
    "demo ../demo",
)
Timing = tuple[float, float]  # CPU seconds, and seconds by the clock


def missing_commands() -> set[str]:
    """The commands of `course` that no step runs."""
    timed = {step.split()[0] for step in (*STEPS, *STEPS_WITHOUT_CLASS)}
    return set(cli.commands) - timed - NOT_TIMED


def write_roster(course: Path, size: int) -> None:
    rows = [f"synthetic-{n:04},synthetic-{n:04},Student No{n}\n" for n in range(size)]
    (course.parent / "roster.csv").write_text("".join(["id,username,name\n", *rows]))


def write_download(course: Path, size: int) -> None:
    """Write a zip of the class's notebooks, and by itself one that has a mistake."""
    [released] = load_releases(Course.around(course), NAME).values()
    texts = varied_notebooks(released, size)
    with ZipFile(course.parent / "download.zip", "w") as download:
        for student, text in texts.items():
            download.writestr(f"{student}.ipynb", text)
    (course.parent / "one.ipynb").write_text(texts[min(texts)], encoding="utf-8")


def write_marks(course: Path) -> None:
    """Write the file that the marking page saves once every answer on it has full marks."""
    [page] = course.glob(f"marking/{NAME}/*.html")
    [script] = BeautifulSoup(page.read_bytes(), "html.parser").select("[type='application/json']")
    data = json.loads(script.text)
    decided = {"time": 1, "is_confirmed": True, "ticks": {}, "comment": "Well *argued*."}
    saved = {field: data[field] for field in ("format", "course", "assignment", "marker")}
    saved["items"], saved["answers"] = {}, {}
    for answer in data["answers"]:
        shown = {"version": answer["version"], "seen": answer["seen"], "mark": answer["points"]}
        saved["answers"][answer["key"]] = decided | shown
    (course.parent / "marks.json").write_text(json.dumps(saved))


def busy_seconds() -> float:
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


def measure(course: Path, step: str) -> Timing:
    busy = busy_seconds()
    seconds = seconds_of(course, "course", *shlex.split(step))
    return busy_seconds() - busy, seconds


def run_term(folder: Path, size: int, steps: tuple[str, ...]) -> dict[str, Timing]:
    """Run the steps for a class of this size, and time each."""
    course, timings = folder / "course", {}
    course.mkdir(parents=True)
    for step in steps:
        if "roster.csv" in step:
            write_roster(course, size)
        elif "download.zip" in step:
            write_download(course, size)
        elif "marks.json" in step:
            write_marks(course)
        timings[step] = measure(course, step)
    return timings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=12, help="in the small class")
    size = parser.parse_args().students
    if missing := missing_commands():
        raise SystemExit(f"Add a step for: {', '.join(sorted(missing))}")
    with tempfile.TemporaryDirectory() as scratch:
        run_term(Path(scratch, "warm-up"), 1, STEPS)  # so that Python compiles the modules
        small = run_term(Path(scratch, "small"), size, STEPS + STEPS_WITHOUT_CLASS)
        large = run_term(Path(scratch, "large"), 10 * size, STEPS)
    print(f"| `course` | {size} students: CPU s | Wall s | {10 * size} students: CPU s | Wall s |")
    print("|---|---|---|---|---|")
    for step in small:
        cells = [f"{seconds:.2f}" for seconds in (*small[step], *large.get(step, ()))]
        print("|", " | ".join([f"`{step}`", *cells, *[""] * (4 - len(cells))]), "|")


if __name__ == "__main__":
    main()
