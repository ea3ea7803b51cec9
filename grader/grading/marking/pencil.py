"""The marks for a student's pencil problems, which they answer by filling in blanks."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from grader.grading.intake.statements import name_defined_by
from grader.grading.intake.work import Work
from grader.grading.marking.holds import environment_reasons, final_or_held, unread_reasons
from grader.grading.marking.misplaced import (
    answers_in_comments,
    answers_in_other_text,
    answers_near_problem,
)
from grader.judge.assignment import Assignment
from grader.judge.blanks import is_blank, misleads_python, text_assigned_to
from grader.judge.marks import Mark
from grader.judge.pencil import Instance, PencilProblem, judge_pencil
from grader.judge.reply import Reply
from grader.judge.sheet import instance_number, plain_id
from grader.judge.values import format_value
from grader.notebook.source import ID_VARIABLE
from grader.sandbox.program import Program

MAX_EARLIER_VALUES = 3  # of one blank, that are tried besides the last
ON_THAT_SHEET = "On that ID's sheet, this would score"


class Sheet:
    """The pencil problems that a student saw, and their answers.

    `owner` is the ID that picked the problems from the `pools`, which should be the `student`'s.
    `instances` is by problem, and `answers` by problem and then by blank.
    """

    def __init__(
        self,
        assignment: Assignment,
        pools: Mapping[str, list[Instance]],
        student: str,
        owner: Any,
        work: Work,
        program: Program,
    ) -> None:
        self.assignment, self.student, self.owner = assignment, student, owner
        self.work, self.program = work, program
        self.instances, self.answers = {}, {}
        replies = program.read_each([name for p in assignment.pencil for name in p.blanks])
        for problem in assignment.pencil:
            pool = pools[problem.id]
            self.instances[problem.id] = pool[instance_number(owner, problem.id, len(pool))]
            self.answers[problem.id] = {
                name: _answer_in(name, replies[name], work, program) for name in problem.blanks
            }


def sheet_owner(student: str, work: Work, program: Program) -> Any:
    """The ID whose problems the student saw. If they gave none, it is their own."""
    in_variable = _answer_in(ID_VARIABLE, program.read(ID_VARIABLE), work, program)
    in_calls = re.findall(r"show_problem\(.*?,\s*['\"](.+?)['\"]", "\n".join(work.lines))
    return next((given for given in [in_variable, *in_calls] if not is_blank(given)), student)


def _answer_in(name: str, reply: Reply, work: Work, program: Program) -> Any:
    """A variable's value or, where Python could not take it (CD without quotes), its text.

    If it has no value but a line of the student's mentions it, that line is for a person to read.
    """
    last = next((s for s in reversed(work.statements) if name_defined_by(s) == name), None)
    cells = (cell.source for cell in work.code if name in cell.source)
    text = text_assigned_to(name, (line for cell in cells for line in cell.splitlines()))
    if last in program.failed:
        return text or last
    if text and misleads_python(text):
        return text
    if reply.error or reply.value is not None:
        return reply.error or reply.value
    mentions = (line for line in work.lines if re.search(rf"\b{name}\b", line, re.IGNORECASE))
    left_empty = re.compile(rf"{name}\s*=\s*None[\s;]*(#.*)?")
    return next((line for line in mentions if not left_empty.fullmatch(line)), None)


def pencil_mark(problem: PencilProblem, sheet: Sheet) -> Mark:
    """The mark for one problem. Answers on somebody else's sheet are left to a person."""
    answers = sheet.answers[problem.id]
    mark = judge_pencil(problem, sheet.instances[problem.id], answers)
    is_answered = not all(map(is_blank, answers.values()))
    if is_answered and plain_id(sheet.owner) != plain_id(sheet.student):
        owner, score = format_value(sheet.owner), mark.score
        message = f"The pencil answers are under the ID {owner}, not {sheet.student!r}."
        worth = "" if score is None else f"{ON_THAT_SHEET} {score:g}."
        mark = Mark(None, problem.points, message, worth)
    return final_or_held(mark, _reasons_to_hold(problem, mark, sheet))


def _reasons_to_hold(problem: PencilProblem, mark: Mark, sheet: Sheet) -> Iterator[str]:
    """Why the values that the blanks ended up with may not be the student's answers."""
    work = sheet.work
    assigned = [name for name in problem.blanks if work.statements_binding(name)]
    empty = [name for name, answer in sheet.answers[problem.id].items() if is_blank(answer)]
    yield from unread_reasons(work)
    if assigned:
        yield from environment_reasons(problem.id, assigned, work, sheet.program)
    if empty:
        yield from answers_near_problem(problem, work)
        yield from answers_in_comments(problem, empty, work)
    for name in assigned:
        if "input(" in work.statements_binding(name)[-1]:
            yield f"{name} was typed at a prompt, which the grader cannot do."
    if empty:
        yield from answers_in_other_text(problem, empty, sheet.answers, sheet.assignment, work)
    if mark.score is not None:  # or the reason, which Gradescope shows, would give away a key
        yield from _better_earlier_values(problem, mark.score, sheet)


def _better_earlier_values(problem: PencilProblem, score: float, sheet: Sheet) -> Iterator[str]:
    """A reason to hold for each value that would beat this score, but a lower line replaced."""
    instance, answers = sheet.instances[problem.id], sheet.answers[problem.id]
    for name in problem.blanks:
        earlier = sheet.work.statements_binding(name)[:-1]
        for statement in earlier[-MAX_EARLIER_VALUES:]:
            trial = [statement, f"_value = lambda: {name}"]
            value = sheet.program.call("_value", [], after=trial).value
            mark = judge_pencil(problem, instance, {**answers, name: value})
            if (mark.score or 0) > score:
                shown = format_value(value)
                yield f"{name} was {shown}, which is better, until a lower line changed it."
