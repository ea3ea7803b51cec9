"""The `course` command. Each subcommand imports what it needs, so that `--help` is instant."""

import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING

from grader.cli.advice import advice_on
from grader.cli.arguments import parser
from grader.errors import CourseError, printable

if TYPE_CHECKING:
    from grader.course.folder import Course

FAILED, WAITING, INTERRUPTED = 1, 3, 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code. Those that take --strict say if all is settled."""
    args, spare = parser().parse_known_args(argv)
    if args.command == "due" and not any(word.startswith("-") for word in spare):
        args.when = [*args.when, *spare]  # a time after an option, which older Pythons pass over
    elif spare:
        parser().error(f"unrecognized arguments: {' '.join(spare)}")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can show every name
    try:
        is_settled = COMMANDS[args.command](args)
        if args.command not in ("book", "check"):
            _print_notice()
    except ModuleNotFoundError as error:
        extra = "book" if args.command == "book" else "grader"
        return _stop(
            f"{error}. `course {args.command}` needs the {extra} extra. "
            f'In a copy of the repository, run: pip install ".[{extra}]"'
        )
    except KeyboardInterrupt:
        return _stop("Stopped. Run the command again to go on.", INTERRUPTED)
    except Exception as error:
        if (advice := advice_on(error)) is None:
            raise
        return _stop(advice)
    return WAITING if vars(args).get("strict") and not is_settled else 0


def _stop(message: str, code: int = FAILED) -> int:
    print("course:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return code


def _course() -> "Course":
    from grader.course.folder import Course

    return Course.around(Path.cwd())


def _print_notice() -> None:
    """Repeat what the instructor has yet to check in this course folder, if anything."""
    from grader.course.folder import NOTICE, Course

    if (root := Course.root_around(Path.cwd())) and (root / NOTICE).exists():
        text = (root / NOTICE).read_text(encoding="utf-8")
        print(f"{text}Then delete {root / NOTICE}", file=sys.stderr)


def _keys_are_current(name: str) -> bool:
    """Warn of corrections that the marks do not show yet."""
    from grader.workflow.correct import warn_of_corrections

    return not warn_of_corrections(_course(), name)


def _demo(args: Namespace) -> None:
    from grader.demo.run import demo

    demo(args.dir)


def _book(args: Namespace) -> None:
    from grader.site.site import build, chromium, serve

    index = build(args.out)
    print(f"Book: {index}")
    if chromium() is None:
        print("It has no PDF. For one, put Chromium or Chrome on PATH, or its path in CHROMIUM.")
    if args.serve:
        serve(index.parent)


def _init(args: Namespace) -> None:
    from grader.site.repository import published_site
    from grader.workflow.init import init, set_book_url

    course = init(args.dir, args.roster, args.book_url or "")
    if not course.book_url and (site := published_site()):
        course = set_book_url(course, site)
    print(f"Feedback links to: {course.book_url or 'nothing, until you give --book-url'}")


def _roster(args: Namespace) -> None:
    from grader.workflow.roster import roster

    roster(_course(), args.file, args.add, args.drop, args.name, args.email)


def _release(args: Namespace) -> None:
    from grader.workflow.release import release

    release(_course(), args.name, args.seed)


def _due(args: Namespace) -> None:
    from grader.workflow.due import due

    when = " ".join(args.when)
    due(_course(), args.name, when, args.zone, args.penalty, args.student, args.handed_in)


def _collect(args: Namespace) -> bool:
    from grader.workflow.collect import collect

    options = args.worksheet, dict(args.match), args.on_time, args.use, args.drafts
    return collect(_course(), args.name, args.download, *options)


def _grade(args: Namespace) -> bool:
    from grader.workflow.grade import grade

    class_ = grade(_course(), args.name, args.jobs, args.force, confined=not args.unconfined)
    return _keys_are_current(args.name) and not any(standing.note for standing in class_)


def _correct(args: Namespace) -> bool:
    from grader.workflow.correct import correct

    changes = args.credit, args.no_credit, args.same_question
    return correct(_course(), args.name, *changes, jobs=args.jobs, confined=not args.unconfined)


def _report(args: Namespace) -> None:
    from grader.workflow.report import report

    print(f"Report: {report(_course(), args.name)}")
    _keys_are_current(args.name)


def _export(args: Namespace) -> bool:
    from grader.workflow.export import Zeros, export

    for option, system in {
        "worksheet": "moodle",
        "gradebook": "canvas",
        "column": "canvas",
    }.items():
        if vars(args)[option] and args.to != system:
            raise CourseError(f"--{option} goes with --to {system}.")
    if args.to == "gradescope":
        from grader.lms.gradescope_package import write_autograder
        from grader.workflow.correct import require_applied_solutions

        require_applied_solutions(_course(), args.name)
        write_autograder(_course(), args.name, args.out)
        return _keys_are_current(args.name)
    table, zeros = args.worksheet or args.gradebook, Zeros(args.zero_unmarked, args.zero_missing)
    is_settled = export(_course(), args.name, args.out, args.to, table, args.column, zeros)
    return _keys_are_current(args.name) and is_settled


def _exam(args: Namespace) -> None:
    from grader.workflow.exam import exam

    exam(_course(), args.versions, args.seed, args.only)


def _check(args: Namespace) -> None:
    from grader.assignments import built_in
    from grader.course.assignments import assignment_in
    from grader.course.folder import Course
    from grader.workflow.check import as_json, as_text, check, write_page

    course = _course() if Course.root_around(Path.cwd()) else None
    assignment = assignment_in(course, args.name) if course else built_in(args.name)
    marks, passed_over = check(assignment, args.file, course.libraries if course else ())
    print(as_json(marks) if args.json else as_text(marks, passed_over))
    if not args.json and any(mark.pictures for mark in marks.values()):
        print(f"With pictures: {write_page(assignment, marks, course.book_url if course else '')}")


COMMANDS: dict[str, Callable[[Namespace], bool | None]] = {
    "demo": _demo,
    "book": _book,
    "init": _init,
    "roster": _roster,
    "release": _release,
    "due": _due,
    "collect": _collect,
    "grade": _grade,
    "correct": _correct,
    "report": _report,
    "export": _export,
    "exam": _exam,
    "check": _check,
}
