"""Doubts about an answer that is missing where it belongs, but may be somewhere else."""

import inspect
import re
from collections.abc import Collection, Iterator

from grader.intake.names import names_used_by
from grader.intake.sections import is_only_words
from grader.intake.statements import name_defined_by, statements_in
from grader.intake.work import Work
from grader.judge.assignment import Assignment
from grader.judge.exercise import CodeExercise
from grader.judge.pencil import PencilProblem
from grader.sandbox.versions import is_misspelling

DEFINITION = re.compile(r"^[ \t]*(?:def (\w+) ?\(([^)]*)|(\w+) = lambda ?([^:]*))", re.MULTILINE)


def function_elsewhere(
    exercise: CodeExercise, exercises: Collection[str], work: Work
) -> Iterator[str]:
    """Doubts for an undefined function: is it in a text cell, nested, or under another name?"""
    wanted = exercise.id
    if re.search(rf"\bdef {wanted}\b", "\n".join(work.text)):
        yield f"{wanted} is in a text cell."
    section = work.sections.get(wanted, ())
    if any(not cell.is_code and "return" in cell.source for cell in section):
        yield f"{wanted} may be in a text cell."
    typed_here = "\n".join(cell.source for cell in section)
    parameters = list(inspect.signature(exercise.solution).parameters)
    helpers = set[str]().union(
        *(names_used_by(s) for s in work.statements if name_defined_by(s) in exercises)
    )
    for statement in work.statements:
        outer = name_defined_by(statement)
        if re.search(rf"(\b|\\n)def {wanted}\b", statement):
            place = (
                f"inside {outer}" if outer not in (None, wanted) else "where it cannot be called"
            )
            yield f"{wanted} is defined {place}."
        for name, listed, *as_lambda in DEFINITION.findall(statement):
            name, listed = (name, listed) if name else as_lambda
            if not {name, outer} & {*exercises, *helpers}:
                has_its_parameters = re.findall(r"(?:^|, )(\w+)", listed) == parameters
                is_here = re.search(rf"\b(def {name}\b|{name} *= *lambda)", typed_here)
                if is_here or has_its_parameters or _is_like(name, wanted):
                    yield f"{wanted} is not defined, but {name} may be meant for it."


def pencil_answer_elsewhere(problem: PencilProblem, work: Work) -> Iterator[str]:
    """Doubts for a problem with an empty blank: did the student write near it, or about it?"""
    for cell in work.sections.get(problem.id, ()):
        others = [s for s in statements_in(cell.source) if name_defined_by(s) not in problem.blanks]
        lines = cell.source.splitlines()
        comments = [line for line in lines if line.lstrip().startswith("#")]
        if written := [*others, *comments] if cell.is_code else lines:
            yield f"{problem.id} has an empty blank, but this is under it: {written[0][:60]!r}."
    for exercise, cells in work.sections.items():
        for cell in cells:
            is_text = not cell.is_code or is_only_words(cell.source)
            if exercise != problem.id and is_text and _heads_a_line(problem, cell.source):
                yield f"{problem.id} has an empty blank, but another cell speaks of it."


def pencil_answers_as_text(work: Work, assignment: Assignment) -> Iterator[str]:
    """A doubt for a notebook with no blank filled in, if an added cell has lines of numbers."""
    written = assignment.written and assignment.written.id
    for cell in (cell for cells in work.sections.values() for cell in cells):
        is_text = cell.name != written and (not cell.is_code or is_only_words(cell.source))
        if is_text and len(re.findall(r"\b\d{1,3}\b", cell.source)) > 3:
            yield "No blank is filled in, but a cell of text has numbers that may be the answers."


def _heads_a_line(problem: PencilProblem, text: str) -> bool:
    names = "|".join(map(re.escape, [problem.title, problem.id]))
    return bool(re.search(rf"^[\W\d]{{,12}}({names})\b", text, re.IGNORECASE | re.MULTILINE))


def _is_like(name: str, wanted: str) -> bool:
    bare, other = (word.lower().replace("_", "") for word in (name, wanted))
    return other in bare or is_misspelling(bare, [other])
