"""`course check`: practice grading of the functions in one file."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import NamedTemporaryFile
from textwrap import indent

from grader.course.releases import Release
from grader.errors import CourseError
from grader.grading.intake.files import MOST_BYTES, Cell, Notebook, parse_notebook
from grader.grading.intake.work import Work, other_assignment, work_in
from grader.grading.marking.functions import function_marks, reasons_not_run
from grader.judge.assignment import Assignment
from grader.judge.marks import Mark
from grader.notebook.source import RULE, source_notebook
from grader.pages.render import page
from grader.sandbox.launch import confinement_obstacle
from grader.sandbox.limits import Limits
from grader.sandbox.program import Program

PRACTICE = "practice"  # stands in for a course's secret


def check(
    assignment: Assignment, path: Path, libraries: Sequence[str] = ()
) -> tuple[dict[str, Mark], dict[str, str]]:
    """The marks, and the statements that did not run. `libraries` are those that a course adds.

    Pencil answers are left alone: marking them here would give away a student's own key.
    """
    notebook = _read(path)
    if other := other_assignment(notebook, assignment):
        raise CourseError(f"{path} is the notebook for {other}. Run: course check {other} {path}")
    text = "\n".join(cell.source for cell in notebook.cells)
    rules = [rule for rule in re.findall(rf"{RULE}(\S+)", text) if rule in assignment.twists]
    assignment = assignment.with_rule(rules[-1] if rules else "")
    cells = source_notebook(assignment, "", pools={})["cells"]
    # The cells that fetch a student's own data run as the student's, after the one with their ID.
    fetching = {f"{problem.id}_question" for problem in assignment.pencil if problem.sample}
    locked = [c for c in cells if c["metadata"]["nbgrader"]["locked"] and c["id"] not in fetching]
    work = work_in(notebook, assignment, Release("", 0, {}, {"cells": locked}))
    statements = [*work.preamble, *work.statements]
    confined = not confinement_obstacle()
    with Program(statements, Limits(), confined=confined, libraries=libraries) as program:
        marks = function_marks(assignment.functions, work, program, PRACTICE)
        if not rules and (twist := assignment.twist) and program.has(twist.id):
            marks[twist.id] = _under_the_closest_rule(assignment, work, program)
    return marks, reasons_not_run(work, program)


def _under_the_closest_rule(assignment: Assignment, work: Work, program: Program) -> Mark:
    marks = {
        rule: function_marks([twist], work, program, PRACTICE)[twist.id]
        for rule, twist in assignment.twists.items()
    }
    rule = max(marks, key=lambda rule: marks[rule].score or 0)
    note = f"Your file has no line like “{RULE}{rule}”, so this is by the rule that fits best."
    return replace(marks[rule], message=f"{marks[rule].message} {note}")


def write_page(assignment: Assignment, marks: dict[str, Mark], book_url: str) -> Path:
    """The feedback with its pictures, in a new temporary file."""
    with NamedTemporaryFile("w", encoding="utf-8", suffix=".html", delete=False) as file:
        file.write(page("practice.html", assignment=assignment, marks=marks, book_url=book_url))
    return Path(file.name)


def as_json(marks: dict[str, Mark]) -> str:
    exercises = {
        exercise: {
            "score": mark.score,
            "max_score": mark.max_score,
            "mistake": mark.mistake,
            "mistakes": mark.mistakes,
            "message": mark.text,
        }
        for exercise, mark in marks.items()
    }
    return json.dumps({"exercises": exercises}, indent=2)


def as_text(marks: dict[str, Mark], passed_over: dict[str, str]) -> str:
    parts = [
        f"{exercise}: {'?' if mark.score is None else format(mark.score, 'g')} / "
        f"{mark.max_score:g}\n{indent(mark.text, '    ')}"
        for exercise, mark in marks.items()
    ]
    for statement, reason in passed_over.items():
        first_line = statement.partition("\n")[0][:80]
        parts.append(f"Did not run: {first_line}\n    {reason}")
    return "\n\n".join([*parts, "Pencil and written answers are marked after you hand in."])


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
