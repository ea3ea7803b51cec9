"""The marks for what a student typed into the blanks."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from grader.grading.intake.names import names_bound_by
from grader.grading.intake.statements import name_defined_by
from grader.grading.intake.work import Work
from grader.grading.marking.doubts import our_failures
from grader.grading.marking.misplaced import answer_in_comment, pencil_answer_elsewhere
from grader.judge.marks import Mark
from grader.judge.pencil import Instance, PencilProblem, judge_pencil
from grader.judge.sheet import plain_id
from grader.judge.typed import is_blank, misleads_python, text_assigned_to
from grader.judge.values import shown
from grader.notebook.source import ID_VARIABLE
from grader.sandbox.program import Program

MOST_EARLIER = 3  # values of one blank that are tried besides the last


def typed_in(name: str, work: Work, program: Program) -> Any:
    """A variable's value or, where Python could not take it (CD without quotes), its text.

    If it has no value but a line of the student's mentions it, that line is for a person to read.
    """
    reply = program.read(name)
    last = next((s for s in reversed(work.statements) if name_defined_by(s) == name), None)
    text = text_assigned_to(name, (line for c in work.code for line in c.source.splitlines()))
    if last in program.failed:
        return text or last
    if text and misleads_python(text):
        return text
    if reply.error or reply.value is not None:
        return reply.error or reply.value
    mentions = (line for line in work.lines if re.search(rf"\b{name}\b", line, re.IGNORECASE))
    left_empty = re.compile(rf"{name}\s*=\s*None[\s;]*(#.*)?")
    return next((line for line in mentions if not left_empty.fullmatch(line)), None)


def sheet_owner(student: str, work: Work, program: Program) -> Any:
    """The ID whose problems the student saw. A blank one means the submitter's."""
    typed = typed_in(ID_VARIABLE, work, program)
    in_calls = re.findall(r"show_problem\(.*?,\s*['\"](.+?)['\"]", "\n".join(work.lines))
    return next((given for given in [typed, *in_calls] if not is_blank(given)), student)


def pencil_mark(
    problem: PencilProblem, instance: Instance, typed: Mapping[str, Any], student: str, owner: Any
) -> Mark:
    """The mark on the owner's sheet. If the student is not the owner, it is left to a person."""
    mark = judge_pencil(problem, instance, typed)
    if plain_id(owner) == plain_id(student) or all(map(is_blank, typed.values())):
        return mark
    worth = "" if mark.score is None else f"On that ID's sheet, this would score {mark.score:g}."
    message = f"The pencil answers are under the ID {shown(owner)}, not {student!r}."
    return Mark(None, problem.points, message, worth)


def pencil_doubts(
    problem: PencilProblem, typed: Mapping[str, Any], work: Work, program: Program
) -> Iterator[str]:
    """Why the values that the blanks ended up with may not be the student's answers."""
    if set_by_student := [b for b in typed if any(b in names_bound_by(s) for s in work.statements)]:
        yield from our_failures(problem.id, set_by_student, work, program)
    if any(map(is_blank, typed.values())):
        yield from pencil_answer_elsewhere(problem, work)
    for blank in typed:
        if is_blank(typed[blank]):
            yield from answer_in_comment(blank, problem.blanks[blank], work)
    for blank in set_by_student:
        *_, last = (s for s in work.statements if blank in names_bound_by(s))
        if "input(" in last:
            yield f"{blank} was typed at a prompt, which the grader cannot do."


def better_earlier_answers(
    problem: PencilProblem,
    instance: Instance,
    typed: Mapping[str, Any],
    work: Work,
    program: Program,
) -> Iterator[str]:
    """A doubt for each blank that had a better value, until a lower line changed it."""
    score = judge_pencil(problem, instance, typed).score or 0
    for blank in typed:
        settings = [s for s in work.statements if blank in names_bound_by(s)]
        for statement in settings[:-1][-MOST_EARLIER:]:
            value = program.call("_value", [], [statement, f"_value = lambda: {blank}"]).value
            if (judge_pencil(problem, instance, {**typed, blank: value}).score or 0) > score:
                yield f"{blank} was {shown(value)}, which is better, until a lower line changed it."
