"""Lay an assignment out as an nbgrader source notebook."""

import inspect
import json
import re
from collections.abc import Iterator, Mapping
from functools import partial
from importlib.resources import files
from itertools import starmap
from typing import Any

from grader.judge import arithmetic, blanks, rounding
from grader.judge.assignment import Assignment, Exercise, WrittenQuestion
from grader.judge.exercise import CodeExercise
from grader.judge.pencil import Instance, PencilProblem
from grader.judge.sheet import instance_number, plain_id
from grader.judge.sketch import draw_sketch
from grader.notebook import last_cell
from grader.sandbox import libraries

Json = dict[str, Any]
PREAMBLE = ("setup", "problems")  # the cells that the grader runs before a student's
ID_CELL, ID_VARIABLE = "student_id", "STUDENT_ID"
ANSWER = "_answer"  # an exercise's ID names the cell with its points; with this, its answer cell
BLANKS = "blanks"  # the tag of an answer cell that is released as it stands
LAST_CELL = "before_you_hand_in"  # the ID of the cell that checks the notebook for the student
LAST_CELL_TITLE = "# @title Before you hand in: run all cells, then run this cell by itself"
LAST_CELL_END = "# The end of the check."
FOLDED: Json = {"jupyter": {"source_hidden": True}, "cellView": "form"}
BY_HAND = "By hand"
RULE = "# Rule: "  # opens the twist's answer cell, so that `course check` can tell the rule
PUBLIC_FIELDS = ("question", "figure", "sample")  # the parts of an instance that students get
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def source_notebook(
    assignment: Assignment, release_id: str, pools: Mapping[str, list[Instance]]
) -> Json:
    """The instructor's notebook: with the model solutions, but without the pencil keys."""
    points = assignment.points
    opening = (
        f"# {assignment.title}\n\n{assignment.introduction} It is worth {sum(points.values()):g} "
        f"points.\n\n{_template('rules.md')}\n\nRelease `{release_id}`"
    )
    cells = [_cell("markdown", "opening", opening), _cell("code", "setup", "import numpy as np")]
    if assignment.pencil:
        cells += [
            _cell("markdown", "by_hand", _template("by_hand.md")),
            _cell("code", ID_CELL, f'{ID_VARIABLE} = ""', solution=True, tags=[BLANKS]),
            _problems_cell(release_id, pools),
        ]
    part = BY_HAND
    for exercise in assignment.exercises:
        if _part_of(exercise) != part:
            part = _part_of(exercise)
            cells.append(_cell("markdown", part.lower().replace(" ", "_"), f"## {part}"))
        if isinstance(exercise, PencilProblem):
            cells += _pencil_cells(exercise, points[exercise.id])
        elif isinstance(exercise, CodeExercise):
            rule = assignment.rule if exercise is assignment.twist else ""
            cells += _code_cells(exercise, points[exercise.id], rule)
        else:
            cells += _written_cells(exercise, points[exercise.id])
    cells.append(_last_cell(assignment))
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def sample_statement(problem: PencilProblem, student: str = ID_VARIABLE) -> str:
    """The statement that gives a student their own data. `student` is Python for their ID."""
    return f'{problem.sample} = own_sample("{problem.id}", {student})'


def without_last_cell(source: str) -> str:
    """A cell's text without our check, from whichever release. What a student added stays."""
    before, _, rest = source.partition(LAST_CELL_TITLE)
    _, end, after = rest.partition(LAST_CELL_END)
    return before + after if end else source


def _part_of(exercise: Exercise) -> str:
    """The title of the part of the notebook that an exercise stands in."""
    if isinstance(exercise, PencilProblem):
        return "On your own data" if exercise.sample else BY_HAND
    return "In code" if isinstance(exercise, CodeExercise) else "In words"


def _problems_cell(release_id: str, pools: Mapping[str, list[Instance]]) -> Json:
    """The cell that holds every version of every problem, and the code that shows a student's."""

    def public(instance: Instance) -> Json:
        fields = {name: getattr(instance, name) for name in PUBLIC_FIELDS}
        return {name: value for name, value in fields.items() if value is not None}

    problems = {problem: list(map(public, pool)) for problem, pool in pools.items()}
    parts = [
        f"# @title Run this cell to load the problems ({release_id})\n"
        "import hashlib\nimport json\nimport unicodedata",
        *(inspect.getsource(f).strip() for f in (plain_id, instance_number, draw_sketch)),
        _template("show_problem.txt"),
        f"PROBLEMS = json.loads({json.dumps(problems, separators=(',', ':'))!r})",
    ]
    return _cell("code", "problems", "\n\n\n".join(parts), **FOLDED)


def _last_cell(assignment: Assignment) -> Json:
    """The cell that lists what is missing or unreadable."""
    # The program goes inside the template's string, which three quotes in a title would end.
    program = _last_cell_program(assignment).replace("'''", r"\x27" * 3)
    body = _template("last_cell.txt").replace("PROGRAM", program)
    source = f"{LAST_CELL_TITLE}\n{body}\n{LAST_CELL_END}"
    cell = _cell("code", LAST_CELL, source, editable=False, **FOLDED)
    # nbgrader refuses a release with a new locked cell once work has come in.
    cell["metadata"]["nbgrader"] |= {"locked": False}
    del cell["metadata"]["nbgrader"]["grade_id"]
    return cell


def _last_cell_program(assignment: Assignment) -> str:
    """A copy of `last_cell` and of what it imports from `grader`, then the call of its report."""
    problems = ", ".join(
        f"({problem.title!r}, {{{','.join(starmap(_blank_source, problem.blanks.items()))}}})"
        for problem in assignment.pencil
    )
    id_variable = ID_VARIABLE if assignment.pencil else None
    functions = [exercise.id for exercise in assignment.functions]
    parts = [
        *map(inspect.getsource, (arithmetic, rounding, blanks)),
        f"READY_MADE = {libraries.READY_MADE!r}\nHARMLESS = {libraries.HARMLESS!r}\n",
        inspect.getsource(libraries.is_ready_made),
        inspect.getsource(last_cell),
        f"print(report(notebook, {id_variable!r}, [{problems}], {functions!r}))",
    ]
    return re.sub(r"(?m)^from grader\..*\n", "", "\n\n".join(parts))


def _blank_source(name: str, blank: blanks.Blank) -> str:
    """Python for one entry of a problem's blanks. A reader that is not ours accepts any answer."""
    reader = partial(blank.read)
    is_ours = getattr(reader.func, "__module__", "") == blanks.__name__
    read = f"partial({reader.func.__name__}, **{reader.keywords!r})" if is_ours else "str"
    return f"\n    {name!r}: Blank({blank.hint!r}, {read}, none={blank.none!r})"


def _pencil_cells(problem: PencilProblem, points: float) -> Iterator[Json]:
    to_fill = "\n".join(f"{name} = None  # {kind.hint}" for name, kind in problem.blanks.items())
    filled = "\n".join(f'assert {name} is not None, "fill in {name}"' for name in problem.blanks)
    show = f'show_problem("{problem.id}", {ID_VARIABLE})'
    sample = f"\n{sample_statement(problem)}" if problem.sample else ""
    yield _task_cell(problem, problem.title, points)
    yield _cell("code", f"{problem.id}_question", show + sample)
    yield _cell("code", problem.id + ANSWER, to_fill, solution=True, tags=[BLANKS])
    note = "# This checks that you have answered, not that you are right."
    yield _cell("code", problem.id, f"{note}\n{filled}", points=points)


def _code_cells(exercise: CodeExercise, points: float, rule: str) -> Iterator[Json]:
    yield _task_cell(exercise, f"{'The twist: ' if rule else ''}`{exercise.id}`", points)
    source = f"{RULE}{rule}\n{exercise.source}" if rule else exercise.source
    yield _cell("code", exercise.id + ANSWER, source, solution=True)
    yield _cell("code", exercise.id, exercise.tests, points=points)


def _written_cells(written: WrittenQuestion, points: float) -> Iterator[Json]:
    yield _task_cell(written, written.title, points)
    yield _cell("markdown", written.id, written.model_answer, solution=True, points=points)


def _task_cell(exercise: Exercise, title: str, points: float) -> Json:
    heading = f"### {title} ({points:g} point{'' if points == 1 else 's'})"
    return _cell("markdown", f"{exercise.id}_task", f"{heading}\n\n{exercise.task}".strip())


def _cell(
    kind: str,
    name: str,
    source: str,
    solution: bool = False,
    points: float | None = None,
    **metadata: Any,
) -> Json:
    """A cell that is locked unless it is for a solution."""
    role = {
        "grade": points is not None,
        "solution": solution,
        "locked": not solution,
        "task": False,
        "grade_id": name,
        "schema_version": 3,
    }
    metadata["nbgrader"] = role if points is None else role | {"points": points}
    unrun: Json = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "id": name, "metadata": metadata, "source": source, **unrun}


def _template(name: str) -> str:
    return (files("grader.notebook") / "templates" / name).read_text(encoding="utf-8").strip()
