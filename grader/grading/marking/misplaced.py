"""Doubts about an answer that is missing where it belongs, but may be somewhere else."""

import inspect
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from grader.grading.intake.files import Cell
from grader.grading.intake.names import names_used_by
from grader.grading.intake.sections import is_only_words
from grader.grading.intake.statements import name_defined_by, statements_in
from grader.grading.intake.work import Work
from grader.judge.assignment import Assignment
from grader.judge.exercise import CodeExercise
from grader.judge.pencil import PencilProblem
from grader.judge.typed import Blank, is_blank
from grader.notebook.source import ID_VARIABLE
from grader.sandbox.versions import is_misspelling

DEFINITION = re.compile(r"^[ \t]*(?:def (\w+) ?\(([^)]*)|(\w+) = lambda ?([^:]*))", re.MULTILINE)
WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
VALUE = re.compile(r"\d{1,3}(\.\d+)?|(?!I$|ID$|DBSCAN$)[A-Z]+")  # a number, or points' letters
WRAPPED = re.compile(r"(?<=[^\n]{70})\n(?= {,3}\w)")  # a line break inside a sentence
SPEAKS_OF_PENCIL = re.compile(r"\b(pencil|by hand|on paper)\b", re.IGNORECASE)
# Tags, addresses, pictures, lines such as "Name: ...", and the numbers of items and headings.
NOT_AN_ANSWER = re.compile(
    r"</?[a-z][^<>\n]{,500}>|(?:https?|data):\S+|!\[[^\]\n]{,200}\]"
    r"|^[#* ]{,9}(?:name|student|id|date|course)[\w *]{,12}:.*"
    r"|^[#* ]{,9}(?:(?:part|question|homework|assignment) \d+|\d\d?[.)](?!\d))",
    re.IGNORECASE | re.MULTILINE,
)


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


def answer_in_comment(name: str, blank: Blank, work: Work) -> Iterator[str]:
    """A doubt for an empty blank, if the comment beside it has a word that could fill it."""
    for line in work.lines:
        if found := re.match(rf"{name}\s*=[^#]*#(.*)", line):
            comment = found[1].replace(blank.hint, "").strip()
            if _could_fill(blank, WORD.findall(comment)):
                yield f"{name} is empty, but its comment may be the answer: {comment[:60]!r}."


def pencil_answers_as_text(
    problem: PencilProblem,
    sheet: Mapping[str, Mapping[str, Any]],
    work: Work,
    assignment: Assignment,
) -> Iterator[str]:
    """Doubts for a problem with an empty blank: does text elsewhere look like pencil answers?

    `sheet` holds what was typed for each problem. The written answer, and text under another
    exercise, have a purpose of their own, so they raise a doubt less readily than other text.
    """
    empty = [problem.blanks[name] for name, typed in sheet[problem.id].items() if is_blank(typed)]
    if not empty:
        return
    written = assignment.written.id if assignment.written else ""
    variables = [ID_VARIABLE, *(name for typed in sheet.values() for name in typed)]
    texts = [text for text in _texts(work, variables) if text[0] != problem.id]
    # The written answer is in its own cell, or else it is the first text under its question.
    likeliest = sorted(texts, key=lambda text: (text[1].name != written, text[0] != written))
    essay = likeliest[0][1] if written and texts else None
    for exercise, cell in texts:
        text = WRAPPED.sub(" ", NOT_AN_ANSWER.sub("-", cell.source))
        if exercise in sheet:  # working, unless that problem's own blanks are empty too
            is_suspect = any(map(is_blank, sheet[exercise].values())) and _lists_values(text, 4)
        elif cell is essay or exercise not in ("", written):
            is_suspect = _lists_values(text, 2)
        else:
            words = WORD.findall(text)
            is_suspect = _lists_values(text, 2) or any(_may_answer(b, words) for b in empty)
        if is_suspect or (exercise not in sheet and SPEAKS_OF_PENCIL.search(text)):
            opening = " ".join(cell.source.split())[:60]
            yield f"{problem.id} has an empty blank, but this text may answer it: {opening!r}."


def _texts(work: Work, variables: Iterable[str]) -> Iterator[tuple[str, Cell]]:
    """Each cell of words with its exercise, less the code that sets these variables."""
    setting = re.compile(rf"^({'|'.join(variables)})\s*=.*", re.MULTILINE)
    for exercise, cells in work.sections.items():
        for cell in cells:
            if not cell.is_code:
                yield exercise, cell
            elif is_only_words(rest := setting.sub("", cell.source)):
                yield exercise, replace(cell, source=rest)


def _could_fill(blank: Blank, words: Iterable[str]) -> bool:
    return any(blank.reading(word) is not None for word in words)


def _may_answer(blank: Blank, words: Iterable[str]) -> bool:
    """Nearly any word can be read as the letters of points, so there only capitals count."""
    takes_letters = blank.none == ""
    return _could_fill(blank, filter(VALUE.fullmatch, words) if takes_letters else words)


def _lists_values(text: str, least: int) -> bool:
    """Are there this many numbers or points, counting only lines with few other words?"""
    lines = [WORD.findall(line) for line in text.splitlines()]
    terse = [values for words in lines if 3 * (values := _values_in(words)) >= len(words)]
    return sum(terse) >= least


def _values_in(words: Iterable[str]) -> int:
    return sum(bool(VALUE.fullmatch(word)) for word in words)


def _heads_a_line(problem: PencilProblem, text: str) -> bool:
    names = "|".join(map(re.escape, [problem.title, problem.id]))
    return bool(re.search(rf"^[\W\d]{{,12}}({names})\b", text, re.IGNORECASE | re.MULTILINE))


def _is_like(name: str, wanted: str) -> bool:
    bare, other = (word.lower().replace("_", "") for word in (name, wanted))
    return other in bare or is_misspelling(bare, [other])
