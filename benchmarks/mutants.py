"""`python -m benchmarks.mutants [NAME ...]`: do the graders notice small faults in a solution?

Cosmic Ray makes every one-place change that it knows to each model solution. A mutant is
*caught* if it loses marks in each of three courses. One that is not has *changed behaviour* if
it is wrong on any of 2,000 inputs that were drawn without the grader's generators.
"""

import signal
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import ndiff
from itertools import count
from typing import Any

from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

from grader.assignments import NAMES
from grader.judge.assignment import seeded_generator
from grader.judge.code import judge_code
from grader.judge.exercise import CodeExercise
from grader.judge.reply import Reply
from grader.judge.trials import fault_in
from tests.grader.assignments.harness import answers_to, functions, reply

COURSES, OTHER_INPUTS, SECONDS = 3, 2000, 0.25


def mutants(exercise: CodeExercise) -> Iterator[tuple[str, Callable[..., Any]]]:
    """Each changed line, with the function that has it."""
    source = exercise.source
    body = source.index("# BEGIN SOLUTION")
    for operator in map(get_operator, operator_names()):
        for place in count() if not operator.arguments() else ():
            changed = mutate_code(source, operator(), place)
            if changed is None:
                break
            if changed[:body] == source[:body]:
                names = dict(exercise.solution.__globals__)
                with suppress(SyntaxError):
                    exec(changed, names)
                    lines = ndiff(source.splitlines(), changed.splitlines())
                    yield " ".join(x[1:].strip() for x in lines if x[0] == "+"), names[exercise.id]


def limited(function: Callable[..., Any], args: tuple[Any, ...]) -> Reply:
    """The reply, or an error if the function loops."""
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
    try:
        return reply(function, args)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def fate(exercise: CodeExercise, mutant: Callable[..., Any], other_inputs: list[Any]) -> str:
    class Lost(Exception):
        """One wrong result loses marks, so the judge need not go on to explain it."""

    def call(args: tuple[Any, ...]) -> Reply:
        outcome = limited(mutant, args)
        if fault_in(outcome, exercise, args):
            raise Lost("raises" if outcome.error else "caught")
        return outcome

    fates = []
    for course in range(COURSES):
        try:
            judge_code(exercise, call, seeded_generator(course, exercise.id))
        except Lost as lost:
            fates.append(str(lost))
    if len(fates) == COURSES:
        return fates[0]
    wrong = (fault_in(limited(mutant, args), exercise, args) for args in other_inputs)
    return "missed" if fates or any(wrong) else "equivalent"


def main(names: list[str]) -> None:
    def time_out(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, time_out)
    warnings.simplefilter("ignore")
    total: Counter[str] = Counter()
    for name in names:
        found: Counter[str] = Counter()
        for key, exercise in functions(name).items():
            rng = seeded_generator(key)
            other_inputs = [answers_to(name, key).any_input(rng) for _ in range(OTHER_INPUTS)]
            for line, mutant in mutants(exercise):
                found[outcome := fate(exercise, mutant, other_inputs)] += 1
                if outcome in ("missed", "equivalent"):
                    print(f"  {outcome} in {key}: {line}", flush=True)
        print(row(name, found), flush=True)
        total += found
    print(row("all", total))


def row(name: str, found: Counter[str]) -> str:
    lost, differ = found["caught"] + found["raises"], found.total() - found["equivalent"]
    return (
        f"{name}: {found.total()} mutants, {differ} change behaviour, {lost} lose marks "
        f"({lost / differ:.1%}), {found['raises']} of those by raising an error"
    )


if __name__ == "__main__":
    main(sys.argv[1:] or list(NAMES))
