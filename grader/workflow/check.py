"""`course check`: practice grading of the functions in one file."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from grader.assignments import built_in
from grader.course.assignments import assignment_in
from grader.course.folder import Course
from grader.course.releases import Release
from grader.errors import CourseError
from grader.grading.intake.files import MOST_BYTES, Cell, Notebook, parse_notebook
from grader.grading.intake.work import Work, other_assignment, work_in
from grader.grading.marking.functions import function_marks, reasons_not_run
from grader.judge.assignment import Assignment
from grader.judge.marks import Mark
from grader.notebook.source import RULE, source_notebook
from grader.pages.render import page
from grader.sandbox.launch import why_not_confinable
from grader.sandbox.limits import Limits
from grader.sandbox.program import Program

PRACTICE = "practice"  # stands in for a course's secret


class Checked(NamedTuple):
    """The mark of each function, and why some statements did not run."""

    marks: dict[str, Mark]
    not_run: dict[str, str]


def practice_assignment(course: Course | None, name: str) -> Assignment:
    """The course's own version of an assignment or, outside a course, the built-in one."""
    return assignment_in(course, name) if course else built_in(name)


def check(assignment: Assignment, path: Path, libraries: Sequence[str] = ()) -> Checked:
    """Mark the functions in a notebook or a script. `libraries` are those that a course adds.

    Pencil answers are left alone: marking them here would give away a student's own key.
    """
    notebook = _read(path)
    if other := other_assignment(notebook, assignment):
        raise CourseError(f"{path} is the notebook for {other}. Run: course check {other} {path}")
    rule = _rule_named_in(notebook, assignment)
    assignment = assignment.with_rule(rule)
    work = work_in(notebook, assignment, _practice_release(assignment))
    statements = [*work.preamble, *work.statements]
    confined = not why_not_confinable()
    with Program(statements, Limits(), confined=confined, libraries=libraries) as program:
        marks = function_marks(assignment.functions, work, program, PRACTICE)
        if not rule and (twist := assignment.twist) and program.has(twist.id):
            marks[twist.id] = _mark_by_closest_rule(assignment, work, program)
    return Checked(marks, reasons_not_run(work, program))


def _rule_named_in(notebook: Notebook, assignment: Assignment) -> str:
    """The last of the twist's rules that the notebook names, or "" if it names none."""
    text = "\n".join(cell.source for cell in notebook.cells)
    rules = [rule for rule in re.findall(rf"{RULE}(\S+)", text) if rule in assignment.twists]
    return rules[-1] if rules else ""


def _practice_release(assignment: Assignment) -> Release:
    """A stand-in for the student's release, with the locked cells that every release has."""
    cells = source_notebook(assignment, "", pools={})["cells"]
    # The cells that fetch a student's own data run as the student's, after the one with their ID.
    fetching = {f"{problem.id}_question" for problem in assignment.pencil if problem.sample}
    locked = [c for c in cells if c["metadata"]["nbgrader"]["locked"] and c["id"] not in fetching]
    return Release("", 0, {}, {"cells": locked})


def _mark_by_closest_rule(assignment: Assignment, work: Work, program: Program) -> Mark:
    """The twist's mark under the rule by which it scores most."""
    marks = {
        rule: function_marks([twist], work, program, PRACTICE)[twist.id]
        for rule, twist in assignment.twists.items()
    }
    rule = max(marks, key=lambda rule: marks[rule].score or 0)
    note = f"Your file has no line like “{RULE}{rule}”, so this is by the rule that fits best."
    return replace(marks[rule], message=f"{marks[rule].message} {note}")


def write_page(assignment: Assignment, marks: dict[str, Mark], book_url: str) -> Path:
    """Write the feedback with its pictures to a new temporary file, and return that."""
    with NamedTemporaryFile("w", encoding="utf-8", suffix=".html", delete=False) as file:
        file.write(page("practice.html", assignment=assignment, marks=marks, book_url=book_url))
    return Path(file.name)


def _read(path: Path) -> Notebook:
    if path.stat().st_size > MOST_BYTES:
        raise CourseError(f"{path} is over {MOST_BYTES:,} bytes. Clear its outputs and save it.")
    try:
        if path.suffix.lower() == ".py":
            return Notebook((Cell("code", path.read_text(encoding="utf-8-sig")),))
        return parse_notebook(path.read_bytes())
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except ValueError as error:
        raise CourseError(f"{path} cannot be read: {error}") from None
