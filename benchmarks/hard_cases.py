"""`python -m benchmarks.hard_cases [ASSIGNMENT ...]`: search small inputs for missing hard cases.

For each wrong answer in the tests that an exercise's fixed inputs let through, it prints the
smallest failing input that it finds. Add that input to the `cases` of a behaviour.
"""

import sys
import warnings
from collections.abc import Callable
from typing import Any

from grader.assignments import NAMES
from grader.judge.assignment import seeded_generator
from grader.judge.examples import shrink
from grader.judge.exercise import Args, CodeExercise
from grader.judge.trials import Trial, check_reply
from grader.judge.values import format_call
from tests.grader.assignments.harness import answers_to, functions, reply

DRAWS = 20_000


def missing_case(exercise: CodeExercise, wrong: Callable[..., Any], any_input: Any) -> str | None:
    """A call that shows the fault, or None if a fixed input shows it already."""

    def attempt(args: Args) -> Trial:
        return check_reply(exercise, args, reply(wrong, args))

    if any(attempt(args).fault for args in exercise.fixed_inputs):
        return None
    rng = seeded_generator("hard cases", exercise.id)
    draws = (
        draw(rng) for _ in range(DRAWS // 2) for draw in (exercise.small or any_input, any_input)
    )
    failed = next((trial for trial in map(attempt, draws) if trial.fault), None)
    if failed is None:
        return f"It passes {DRAWS:,} more inputs. Construct one by hand."
    return format_call(exercise.id, shrink(exercise, attempt, failed, lambda trial: 1).args)


def main(names: list[str]) -> int:
    if unknown := set(names) - set(NAMES):
        sys.exit(f"No assignment is called {min(unknown)}. Choose from: {', '.join(NAMES)}.")
    warnings.simplefilter("ignore")
    missing = 0
    for name in names:
        for key, exercise in functions(name).items():
            answers = answers_to(name, key)
            for place, (wrong, _) in enumerate(answers.wrong):
                if case := missing_case(exercise, wrong, answers.any_input):
                    print(f"{name}, {key}, wrong answer {place}:\n{case}\n", flush=True)
                    missing += 1
    print(f"Wrong answers that need a hard case: {missing}")
    return bool(missing)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(NAMES)))
