"""The marks for a student's functions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from grader.grading.intake.names import names_bound_by, names_used_by, needed_by
from grader.grading.intake.statements import name_defined_by, statements_in
from grader.grading.intake.syntax import syntax_error_in
from grader.grading.intake.work import Work
from grader.grading.marking.blame import with_culprit
from grader.grading.marking.doubts import code_behind, our_failures, settled
from grader.grading.marking.misplaced import function_elsewhere
from grader.judge.assignment import generator
from grader.judge.code import judge_code
from grader.judge.exercise import Args, CodeExercise
from grader.judge.marks import Mark
from grader.judge.repairs import Source
from grader.judge.reply import Reply
from grader.sandbox.program import Program

MOST_EARLIER = 2  # definitions of one function that are judged besides the last


def function_marks(
    exercises: Sequence[CodeExercise],
    work: Work,
    program: Program,
    secret: str,
    doubts: Sequence[str] = (),
) -> dict[str, Mark]:
    """Judge each function on inputs drawn from the secret. `doubts` are about the whole work."""
    judging = _Judging(exercises, work, program, secret)
    # A function is judged after those that it calls, so that their own errors are known by then.
    in_order = sorted(exercises, key=lambda e: len(judging.exercises_called_by(e.id)))
    marks = {e.id: judging.mark(e, work.statements) for e in in_order}
    marks = {e.id: judging.explained(marks[e.id], e.id) for e in exercises}
    for exercise in exercises:
        marks[exercise.id] = judging.before_reuse(exercise, marks[exercise.id])
    return {
        e.id: settled(
            judging.with_inherited_faults(e.id, marks),
            chain(doubts, judging.doubts(e), judging.better_earlier(e, marks[e.id])),
        )
        for e in exercises
    }


def statements_behind(function: str, work: Work) -> list[str]:
    """The definitions of a function and of every word in them, directly or not.

    Stored results hold a digest of these, so what is picked must stay the same.
    """
    defines = [(name_defined_by(statement), statement) for statement in work.statements]
    names, known = {function}, set[str]()
    while names != known:
        known = names
        found = [statement for name, statement in defines if name in known]
        names = known | set(re.findall(r"\w+", "\n".join(found)))
    return found


def reasons_not_run(work: Work, program: Program) -> dict[str, str]:
    """Why each statement failed. A syntax error comes with its line."""
    return {statement: _reason(statement, work, program) for statement in program.failed}


class _Judging:
    """The steps in marking one submission's functions."""

    def __init__(
        self, exercises: Sequence[CodeExercise], work: Work, program: Program, secret: str
    ) -> None:
        self.ids = [exercise.id for exercise in exercises]
        self.work = work
        self.program = program
        self.secret = secret

    def exercises_called_by(self, function: str) -> list[str]:
        defined = set(map(name_defined_by, needed_by([function], self.work.statements)))
        return [other for other in self.ids if other in defined and other != function]

    def mark(self, exercise: CodeExercise, statements: Sequence[str]) -> Mark:
        """The mark for the function as the program has it after these statements."""
        program, name = self.program, exercise.id
        if not program.has(name):
            return Mark.not_answered(exercise.points, exercise.section)
        called = self.exercises_called_by(name)

        def call(args: Args) -> Reply:
            reply = program.call(name, args)
            if reply.fatal and not reply.calls:  # A killed child cannot say where it was.
                return replace(reply, function=next((f for f in program.fatal if f in called), ""))
            return with_culprit(reply, {other: program.errors.get(other, ()) for other in called})

        ran = [statement for statement in statements if statement not in program.failed]
        source = Source(_definitions_for(name, ran), lambda edit, a: program.call(name, a, edit))
        return judge_code(exercise, call, generator(self.secret, name), source)

    def doubts(self, exercise: CodeExercise) -> Iterator[str]:
        """What our environment denied the function, and where else a missing one may be."""
        yield from our_failures(exercise.id, [exercise.id], self.work, self.program)
        if not self.program.has(exercise.id) and not self._failed_definitions(exercise.id):
            yield from function_elsewhere(exercise, self.ids, self.work)

    def explained(self, mark: Mark, function: str) -> Mark:
        """The mark, saying what banned routine the function used, and what of it did not run."""
        if not _is_lost(mark):
            return mark
        work, program = self.work, self.program
        behind = code_behind([function], work, program)
        notes = [f"{program.banned[source]}." for source in behind if source in program.banned]
        own = self._failed_definitions(function)
        for statement in [*own[-1:], *(s for s in behind if s in program.failed and s not in own)]:
            what = (
                "Its definition" if statement in own else f"It needs `{_opening(statement)}`, which"
            )
            notes.append(f"{what} did not run: {_reason(statement, work, program)}")
        verdict = [] if notes and not program.has(function) else [mark.message]
        return replace(mark, message="\n".join([*verdict, *list(dict.fromkeys(notes))[:3]]))

    def before_reuse(self, exercise: CodeExercise, mark: Mark) -> Mark:
        """The better of this mark and the one just after the function's last definition.

        Lower cells may have reused its names (`sum = 0`), and its visible tests would not show it.
        """
        statements = self.work.statements
        end = max(self._definitions(exercise.id), default=-1) + 1
        if not end or not _is_lost(mark) or exercise.id in self.program.fatal:
            return mark
        used = {exercise.id}.union(*map(names_used_by, needed_by([exercise.id], statements[:end])))
        if not any(names_bound_by(statement) & used for statement in statements[end:]):
            return mark
        return max(mark, self._mark_afresh(exercise, statements[:end]), key=lambda m: m.score or 0)

    def better_earlier(self, exercise: CodeExercise, mark: Mark) -> Iterator[str]:
        """A doubt if the function is defined more than once, and an upper definition is better."""
        statements, places = self.work.statements, self._definitions(exercise.id)
        earlier = {statements[n]: n for n in places if statements[n] != statements[places[-1]]}
        for place in list(earlier.values())[-MOST_EARLIER:]:
            kept = [s for n, s in enumerate(statements) if n <= place or n not in places]
            score = self._mark_afresh(exercise, kept).score or 0
            if score > (mark.score or 0):
                yield (
                    f"{exercise.id} is defined again in a lower cell, and the upper definition "
                    f"would score {score:g} of {mark.max_score:g}."
                )

    def with_inherited_faults(self, function: str, marks: dict[str, Mark]) -> Mark:
        """The mark, pointing to any function that this one calls and that is wrong itself."""
        wrong = [name for name, mark in marks.items() if mark.example and _is_lost(mark)]
        causes = [name for name in self.exercises_called_by(function) if name in wrong]
        if function not in wrong or not causes:
            return marks[function]
        note = (
            f"It calls your {' and '.join(causes)}, which lost marks too. Mend that first. "
            f"Any mistake or line named below may be in {' or '.join(causes)}, not in {function}."
        )
        return replace(marks[function], message=f"{note}\n{marks[function].message}")

    def _mark_afresh(self, exercise: CodeExercise, statements: Sequence[str]) -> Mark:
        """The mark after only these statements. The program then goes back to all of them."""
        self.program.start_again([*self.work.preamble, *statements])
        mark = self.mark(exercise, statements)
        self.program.start_again([*self.work.preamble, *self.work.statements])
        return mark

    def _definitions(self, function: str) -> list[int]:
        """The places among the statements of the function's `def`s that ran."""
        return [
            n
            for n, statement in enumerate(self.work.statements)
            if re.match(rf"(@.*\n)*def {function}\(", statement)
            and statement not in self.program.failed
        ]

    def _failed_definitions(self, function: str) -> list[str]:
        """Those that did not run. A garbled `def` line counts, if it has the function's name."""
        own_cells = [cell for cell in self.work.code if f"{function}(" in cell.source]
        statements = [s for cell in own_cells for s in statements_in(cell.source)]
        garbled = [s for s in statements if re.match(rf"(?i:def)?\s*{function}\(.*\):", s)]
        named = [s for s in self.work.statements if name_defined_by(s) == function]
        return [s for s in dict.fromkeys([*garbled, *named]) if s in self.program.failed]


def _definitions_for(function: str, statements: Sequence[str]) -> list[str]:
    """The definitions that a function needs, without functions that are defined again below."""
    last = {name_defined_by(statement): statement for statement in statements}
    current = [s for s in statements if not s.startswith("def ") or s == last[name_defined_by(s)]]
    return list(filter(name_defined_by, needed_by([function], current)))


def _is_lost(mark: Mark) -> bool:
    return mark.score != mark.max_score


def _reason(statement: str, work: Work, program: Program) -> str:
    reason = program.failed[statement]
    is_syntax = reason.startswith(("SyntaxError", "IndentationError", "TabError"))
    return (is_syntax and syntax_error_in(statement, work.code)) or reason


def _opening(statement: str) -> str:
    return statement.partition("\n")[0][:80]
