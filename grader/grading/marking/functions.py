"""The marks for a student's functions."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import chain

from grader.grading.intake.statements import (
    name_defined_by,
    names_bound_by,
    names_used_by,
    statements_in,
    statements_needed_by,
)
from grader.grading.intake.syntax import syntax_error_in
from grader.grading.intake.work import Work
from grader.grading.marking.holds import code_behind, environment_reasons, final_or_held, is_full
from grader.grading.marking.misplaced import function_elsewhere
from grader.judge.assignment import seeded_generator
from grader.judge.batch import Batch
from grader.judge.code import judge_trials
from grader.judge.exercise import Args, CodeExercise
from grader.judge.marks import Mark, Status
from grader.judge.repairs import Source
from grader.judge.reply import Reply
from grader.judge.trials import Inputs, model_reply, one_by_one
from grader.sandbox.program import Program

MAX_EARLIER_DEFINITIONS = 2  # of one function, that are judged besides the last
MAX_NOTES = 3  # on the code behind one function
# These belong to the last function in a reply's calls: no argument can cause a missing name, and
# the calls behind a RecursionError end at the function that recurs.
ERRORS_OF_LAST_CALL = (
    *("NameError", "UnboundLocalError", "NotAllowed", "ImportError", "ModuleNotFoundError"),
    "RecursionError",
)


def function_marks(
    exercises: Sequence[CodeExercise],
    work: Work,
    program: Program,
    secret: str,
    reasons_to_hold: Sequence[str] = (),
) -> dict[str, Mark]:
    """Judge each function on inputs drawn from the secret. The reasons apply to all of them."""
    marker = _FunctionMarker([exercise.id for exercise in exercises], work, program, secret)
    # A function is judged after those that it calls, so that their own errors are known by then.
    callees_first = sorted(exercises, key=lambda e: len(marker.callees[e.id]))
    marks = {e.id: marker.judge(e, work.statements) for e in callees_first}
    marks = {e.id: marker.with_failure_notes(e.id, marks[e.id]) for e in exercises}
    marks = {e.id: marker.best_before_name_reuse(e, marks[e.id]) for e in exercises}
    return {
        e.id: final_or_held(
            marker.with_note_on_wrong_callees(e.id, marks),
            chain(reasons_to_hold, marker.reasons_to_hold(e, marks[e.id])),
        )
        for e in exercises
    }


def check_solutions_in_advance(exercises: Sequence[CodeExercise], secret: str) -> None:
    """Draw the inputs and check the model results, so that no forked worker has to do it again."""
    for exercise in exercises:
        call = partial(model_reply, exercise)
        _inputs_for(exercise, secret).trials(partial(one_by_one, call))


def answer_to(function: str, work: Work) -> list[str]:
    """The definitions of a function and of every word in them, directly or not.

    Stored results hold a digest of these, so what is picked must stay the same.
    """
    definitions = [(name_defined_by(statement), statement) for statement in work.statements]
    names, previous = {function}, set[str]()
    while names != previous:
        previous = names
        answer = [statement for name, statement in definitions if name in previous]
        names = previous | set(re.findall(r"\w+", "\n".join(answer)))
    return answer


def reasons_not_run(work: Work, program: Program) -> dict[str, str]:
    """Why each statement failed. A syntax error comes with its line."""
    return {statement: _why_not_run(statement, work, program) for statement in program.failed}


def _why_not_run(statement: str, work: Work, program: Program) -> str:
    error = program.failed[statement]
    if error.startswith(("SyntaxError", "IndentationError", "TabError")):
        return syntax_error_in(statement, work.code) or error
    return error


@dataclass(frozen=True)
class _FunctionMarker:
    """The steps of `function_marks`, for one submission. `functions` names all that are graded."""

    functions: Sequence[str]
    work: Work
    program: Program
    secret: str

    @cached_property
    def callees(self) -> dict[str, list[str]]:
        """For each graded function, the others that it calls."""
        return {function: self._exercises_called_by(function) for function in self.functions}

    def _exercises_called_by(self, function: str) -> list[str]:
        defined = set(map(name_defined_by, statements_needed_by([function], self.work.statements)))
        return [other for other in self.functions if other in defined and other != function]

    def judge(self, exercise: CodeExercise, statements: Sequence[str]) -> Mark:
        """The judge's mark for a function. `statements` are those that the program has run."""
        program, function = self.program, exercise.id
        if not program.has(function):
            return Mark.not_answered(exercise.points, exercise.section)
        callees = self.callees[function]

        def located(reply: Reply) -> Reply:
            if not reply.error:
                return reply
            if reply.fatal and not reply.calls:  # A killed child cannot say where it was.
                suspect = next((name for name in program.fatal_calls if name in callees), "")
                return reply._replace(function=suspect)
            errors = {callee: program.call_errors.get(callee, ()) for callee in callees}
            return _with_error_location(reply, errors)

        def call(args: Args) -> Reply:
            return located(program.call(function, args))

        def call_each(batch: Batch) -> list[Reply]:
            return list(map(located, program.call_each(function, batch)))

        def call_edited(edit: Sequence[str], args: Args) -> Reply:
            return program.call(function, args, after=edit)

        ran = [statement for statement in statements if statement not in program.failed]
        source = Source(_current_definitions(function, ran), call_edited)
        trials = _inputs_for(exercise, self.secret).trials(call_each)
        return judge_trials(exercise, call, trials, source)

    def with_failure_notes(self, function: str, mark: Mark) -> Mark:
        """The mark, saying what banned routine the function used, and what of it did not run."""
        if is_full(mark):
            return mark
        work, program = self.work, self.program
        code = code_behind([function], work, program)
        notes = [f"{program.banned[source]}." for source in code if source in program.banned]
        definitions = self._failed_definitions(function)
        if definitions:
            why = _why_not_run(definitions[-1], work, program)
            notes.append(f"Its definition did not run: {why}")
        for statement in code:
            if statement in program.failed and statement not in definitions:
                opening = statement.partition("\n")[0][:80]
                why = _why_not_run(statement, work, program)
                notes.append(f"It needs `{opening}`, which did not run: {why}")
        notes = list(dict.fromkeys(notes))[:MAX_NOTES]
        if notes and not program.has(function):  # there was an answer, but it did not run
            return replace(mark, message="\n".join(notes), status=Status.ANSWERED)
        return replace(mark, message="\n".join([mark.message, *notes]))

    def best_before_name_reuse(self, exercise: CodeExercise, mark: Mark) -> Mark:
        """The better of this mark and the one just after the function's last definition.

        Lower cells may have reused its names (`sum = 0`), and its visible tests would not show it.
        """
        places = self._places_of_definitions(exercise.id)
        if not places or is_full(mark) or exercise.id in self.program.fatal_calls:
            return mark
        end = places[-1] + 1
        above, below = self.work.statements[:end], self.work.statements[end:]
        used = {exercise.id}.union(*map(names_used_by, statements_needed_by([exercise.id], above)))
        if not any(names_bound_by(statement) & used for statement in below):
            return mark
        return max(mark, self._judge_after(exercise, above), key=lambda mark: mark.score or 0)

    def with_note_on_wrong_callees(self, function: str, marks: Mapping[str, Mark]) -> Mark:
        """The function's mark, pointing to any exercise that it calls and that is wrong itself."""
        wrong = [name for name, mark in marks.items() if mark.example and not is_full(mark)]
        causes = [name for name in self.callees[function] if name in wrong]
        if function not in wrong or not causes:
            return marks[function]
        note = (
            f"It calls your {' and '.join(causes)}, which lost marks too. Mend that first. "
            f"Any mistake or line named below may be in {' or '.join(causes)}, not in {function}."
        )
        return replace(marks[function], message=f"{note}\n{marks[function].message}")

    def reasons_to_hold(self, exercise: CodeExercise, mark: Mark) -> Iterator[str]:
        """Why the points that this mark loses may not be the student's fault."""
        function = exercise.id
        yield from environment_reasons(function, [function], self.work, self.program)
        if not self.program.has(function) and not self._failed_definitions(function):
            yield from function_elsewhere(exercise, self.functions, self.work)
        yield from self._better_earlier_definitions(exercise, mark)

    def _better_earlier_definitions(self, exercise: CodeExercise, mark: Mark) -> Iterator[str]:
        """A reason to hold for each better definition that a lower one replaced."""
        statements, places = self.work.statements, self._places_of_definitions(exercise.id)
        earlier = {statements[n]: n for n in places if statements[n] != statements[places[-1]]}
        for place in list(earlier.values())[-MAX_EARLIER_DEFINITIONS:]:
            without_lower = [s for n, s in enumerate(statements) if n <= place or n not in places]
            score = self._judge_after(exercise, without_lower).score or 0
            if score > (mark.score or 0):
                yield (
                    f"{exercise.id} is defined again in a lower cell, and the upper definition "
                    f"would score {score:g} of {mark.max_score:g}."
                )

    def _judge_after(self, exercise: CodeExercise, statements: Sequence[str]) -> Mark:
        """The mark after only these statements. The program then goes back to all of them."""
        self.program.restart([*self.work.preamble, *statements])
        mark = self.judge(exercise, statements)
        self.program.restart([*self.work.preamble, *self.work.statements])
        return mark

    def _places_of_definitions(self, function: str) -> list[int]:
        """The indices, among the student's statements, of the function's `def`s that ran."""
        return [
            place
            for place, statement in enumerate(self.work.statements)
            if re.match(rf"(@.*\n)*def {function}\(", statement)
            and statement not in self.program.failed
        ]

    def _failed_definitions(self, function: str) -> list[str]:
        """Its definitions that did not run. A garbled `def` line counts, if it has the name."""
        cells = [cell for cell in self.work.code if f"{function}(" in cell.source]
        statements = [s for cell in cells for s in statements_in(cell.source)]
        garbled = [s for s in statements if re.match(rf"(?i:def)?\s*{function}\(.*\):", s)]
        named = [s for s in self.work.statements if name_defined_by(s) == function]
        return [s for s in dict.fromkeys([*garbled, *named]) if s in self.program.failed]


@lru_cache(maxsize=32)
def _inputs_for(exercise: CodeExercise, secret: str) -> Inputs:
    """The inputs that the secret gives, which are the same for the whole class."""
    return Inputs(exercise, seeded_generator(secret, exercise.id))


def _current_definitions(function: str, statements: Sequence[str]) -> list[str]:
    """The definitions that a function needs, without functions that are defined again below."""
    last = {name_defined_by(statement): statement for statement in statements}
    current = [s for s in statements if not s.startswith("def ") or s == last[name_defined_by(s)]]
    return list(filter(name_defined_by, statements_needed_by([function], current)))


def _with_error_location(reply: Reply, exercise_errors: Mapping[str, Collection[str]]) -> Reply:
    """The reply, with the function and the line that the student should look at.

    An error may be the fault of the function that it arose in, or of a caller. `exercise_errors`
    holds the errors that each of the other exercises gave on valid arguments, and one that never
    failed in this way is not at fault. An ordinary helper cannot be tried alone, so its caller's
    line is given, unless the fault is surely the helper's.
    """
    if len(reply.calls) < 2:
        return reply
    error_type = _type_of(reply.error)
    at_fault = 0  # an index into the calls
    for depth, (function, _) in enumerate(reply.calls[1:], start=1):
        if function in exercise_errors:
            if error_type not in map(_type_of, exercise_errors[function]):
                break
            at_fault = depth
    deeper = [function for function, _ in reply.calls[at_fault + 1 :]]
    is_fault_of_last = error_type in ERRORS_OF_LAST_CALL or reply.fatal
    if is_fault_of_last and not any(function in exercise_errors for function in deeper):
        return reply
    function, line = reply.calls[at_fault]
    if deeper and not reply.fatal:
        line += f"\nIn that call, the error arose at: {reply.line}"
    return reply._replace(function=function, line=line)


def _type_of(error: str) -> str:
    """An error without its details, such as "IndexError"."""
    return error.partition(":")[0]
