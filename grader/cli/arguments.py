"""What the `course` command takes, and its help."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Callable
from pathlib import Path
from typing import Any

WEEK = """\
A week, inside the course folder:
  course collect linkage submissions.zip
  course grade linkage
  course report linkage
  course export linkage --to canvas

Exit codes: 0 done, 1 could not be done, 2 mistyped, 130 interrupted,
3 (only with --strict) done, but something waits for you."""
FORMATS = ["csv", "canvas", "moodle", "gradescope", "feedback"]


def parser() -> ArgumentParser:
    course = ArgumentParser(
        prog="course",
        description="Build the book; release, collect and grade work; export the marks.",
        epilog=WEEK,
        formatter_class=RawDescriptionHelpFormatter,
    )
    commands = course.add_subparsers(
        title="commands", metavar="COMMAND", dest="command", required=True
    )

    def command(
        name: str, summary: str, about_assignment: bool = False, strict: bool = False
    ) -> Callable[..., Any]:
        add = commands.add_parser(name, help=summary, description=summary).add_argument
        if about_assignment:
            add("name", metavar="NAME", help="the assignment, such as linkage")
        if strict:
            add("--strict", action="store_true", help="exit with 3 if something waits for you")
        return add

    add = command("demo", "Release, grade and report an assignment for a synthetic class.")
    add("dir", metavar="DIR", type=Path, nargs="?", default="demo-course", help="(%(default)s)")

    add = command("book", "Build the book's site.")
    add("--out", metavar="DIR", type=Path, help="where to put the site")
    add("--serve", action="store_true", help="then serve it to this computer")

    class_list = "a Canvas, Moodle or Gradescope export, or a CSV or xlsx file with an id column"
    add = command("init", "Make a course folder.")
    add("dir", metavar="DIR", type=Path, help="the folder to make")
    add("--roster", metavar="FILE", type=Path, help=class_list)
    add("--book-url", metavar="URL", type=_url, help="where feedback links to (the published book)")

    add = command("roster", "List the class, or add and drop students.")
    add("file", metavar="FILE", type=Path, nargs="?", help=f"students to add: {class_list}")
    add("--add", metavar="ID", help="add one student, or bring back a dropped one")
    add("--name", default="", help='with --add: "First Last"')
    add("--email", default="", help="with --add")
    add("--drop", metavar="ID", nargs="+", default=(), help="leave them out, but keep their work")

    add = command("release", "Generate an assignment, or regenerate it with new numbers.", True)
    add("--seed", metavar="N", type=int, help="the same seed gives the same notebook (random)")

    add = command("due", "Show or set a due date, a late penalty or an extension.", True)
    add("when", metavar="TIME", nargs="*", help='"2027-03-01 17:00", a day (its end), or none')
    add("--zone", help="such as Europe/London; the course remembers it")
    add("--penalty", metavar="PERCENT", type=_percent, help="of the points, per 24 hours begun")
    add("--student", metavar="ID", help="make TIME an extension for this student")
    add("--handed-in", metavar="TIME", help="with --student: when their work came in")

    add = command("collect", "Put the work in a download into submitted/.", True, strict=True)
    add("download", metavar="DOWNLOAD", type=Path, help="a zip, a folder or one notebook")
    add("--worksheet", metavar="FILE", type=Path, help="Moodle's, for its addresses and times")
    add(
        "--match",
        metavar="KEY=ID",
        type=_pair,
        nargs="+",
        action="extend",
        default=[],
        help="say whose some unmatched work is; KEY=none passes over it",
    )
    add("--on-time", action="store_true", help="work with no time and no LATE flag was not late")
    add("--drafts", choices=["grade", "skip"], default="", help="Moodle's; skip counts as missing")
    add("--use", action="store_true", help="use this work even where it seems older")

    add = command("grade", "Grade what is in submitted/, and write feedback.", True, strict=True)
    add("--force", action="store_true", help="grade unchanged work again too")
    _grading_options(add)

    add = command("correct", "Apply corrected keys and solutions, and regrade.", True, strict=True)
    for option, meaning in {
        "--credit": "give everyone full credit for it",
        "--no-credit": "take that credit back",
        "--same-question": "its task was reworded, but asks the same: correct it too",
    }.items():
        add(option, metavar="EXERCISE", action="append", default=[], help=meaning)
    _grading_options(add)

    command("report", "Write one page that shows the class at a glance.", True)

    add = command("export", "Write marks and feedback, or an autograder.", True, strict=True)
    add("--to", required=True, type=str.lower, choices=FORMATS, help="gradescope: its autograder")
    add("--out", metavar="FILE", type=Path, help="the file to write (one in exports/)")
    add("--worksheet", metavar="FILE", type=Path, help="Moodle's grading worksheet, to fill in")
    add("--gradebook", metavar="FILE", type=Path, help="Canvas's export, for column and points")
    add("--column", metavar="TITLE", help="the assignment's title in Canvas (one with NAME in it)")
    add("--zero-unmarked", action="store_true", help="count unmarked written answers as 0")
    add("--zero-missing", action="store_true", help="give 0 to those who handed nothing in")

    add = command("exam", "Make printable exam papers, and their keys.")
    add("--versions", metavar="N", type=_positive, default=4, help="how many papers (%(default)s)")
    add("--seed", metavar="N", type=int, help="the same seed gives the same papers here (random)")
    add("--only", metavar="NAME", nargs="+", default=(), help="assignments or problems to ask")

    add = command("check", "Try the functions in one file on practice inputs.", True)
    add("file", metavar="FILE", type=Path, help="an .ipynb or .py file")
    add("--json", action="store_true", help="print the marks as JSON")
    return course


def _grading_options(add: Callable[..., Any]) -> None:
    add("-j", "--jobs", metavar="N", type=_positive, help="how many to grade at once (all cores)")
    add("--unconfined", action="store_true", help="let students' code do all that you can do")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def _percent(text: str) -> float:
    number = text.removesuffix("%").replace(",", ".")
    if not number.replace(".", "", 1).isdecimal() or float(number) > 100:
        raise ArgumentTypeError(f"{text!r} is not a percentage from 0 to 100")
    return float(number)


def _pair(text: str) -> tuple[str, str]:
    key, _, student = text.rpartition("=")
    if not key or not student:
        raise ArgumentTypeError(f"{text!r} is not like KEY=ID")
    return key, student


def _url(text: str) -> str:
    if not text.lower().startswith(("https://", "http://", "file://")):
        raise ArgumentTypeError(f"{text!r} does not begin with https://")
    return text.removesuffix("index.html")
