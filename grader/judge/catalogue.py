"""Name a function's mistakes from its results, with the exercise's catalogue of mistakes."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from grader.judge.exercise import CodeExercise, Test
from grader.judge.marks import Mistake
from grader.judge.trials import Trial, right_result
from grader.judge.values import as_numbers, matches

Made = tuple[Mistake, ...]
EVIDENCE_BESIDE_ERRORS = 3  # wrong values that mistakes must explain before errors are put on them
EVIDENCE_IN_ONE_BEHAVIOUR = 5


def explanation(exercise: CodeExercise, trials: Sequence[Trial]) -> Made | None:
    """The fewest mistakes that account for every result, right ones too, or None if none do.

    If several sets of that size do, the evidence supports only the mistakes that they share.
    """
    if _is_trivial([trial for trial in trials if not trial.reply.error]):
        return None
    wrong_first = sorted(trials, key=lambda trial: (not trial.returned_wrong, trial.size))
    for _, same_size in groupby(sorted(exercise.explanations, key=len), key=len):
        if fitting := [made for made in same_size if _fits(exercise, made, wrong_first)]:
            return tuple(m for m in fitting[0] if all(m in other for other in fitting))
    return None


def partial_explanation(exercise: CodeExercise, trials: Sequence[Trial]) -> Made:
    """Mistakes that account for most of the wrong results, in a function with other faults too.

    They must explain the whole of one behaviour, and over half of the wrong values in all. Only
    results with fractions count, because labels and row numbers can agree by chance.
    """
    wrong = [t for t in trials if t.behaviour and t.returned_wrong and _has_fraction(t.reply.value)]
    for behaviour in exercise.behaviours:
        if sum(trial.behaviour is behaviour for trial in wrong) < EVIDENCE_IN_ONE_BEHAVIOUR:
            continue
        made = explanation(exercise, [trial for trial in trials if trial.behaviour is behaviour])
        if made and 2 * sum(gives(exercise, made, trial) for trial in wrong) > len(wrong):
            return made
    return ()


def could_be_explained(exercise: CodeExercise, trials: Sequence[Trial]) -> bool:
    """A quick test on a few trials: are they all right, or all what some mistakes give?"""
    if not any(trial.fault for trial in trials):
        return True
    return any(all(gives(exercise, made, t) for t in trials) for made in exercise.explanations)


def gives(exercise: CodeExercise, made: Made, trial: Trial) -> bool:
    """Could these mistakes have given the trial's outcome?"""
    return any(test(trial.reply.value, *trial.args) for test in exercise.explanations.get(made, ()))


def clarity(exercise: CodeExercise, mistake: Mistake, made: Made) -> Callable[[Trial], int]:
    """Rates how clearly a failed trial shows one of the mistakes made, from 0 (not at all) to 4."""
    rest = tuple(m for m in made if m is not mistake)
    rivals = [other for other in exercise.explanations if len(other) == 1 and mistake not in other]

    def rate(trial: Trial) -> int:
        is_enough = gives(exercise, (mistake,), trial)
        if not (is_enough or gives(exercise, made, trial)) or gives(exercise, rest, trial):
            return 0
        if not is_enough:
            return 1
        if trial.reply.error:
            return 2
        return 3 if any(gives(exercise, rival, trial) for rival in rivals) else 4

    return rate


def _fits(exercise: CodeExercise, made: Made, trials: Sequence[Trial]) -> bool:
    """Does one way of making these mistakes account for all the trials?

    Mistakes may also cause an error on any input for which they cannot give a right result. Such
    errors are no evidence, so each mistake must show in some other trial.
    """
    has_evidence = sum(trial.returned_wrong for trial in trials) >= EVIDENCE_BESIDE_ERRORS

    def accounts_for(test: Test, trial: Trial) -> bool:
        if test(trial.reply.value, *trial.args):
            return True
        is_excused = bool(trial.reply.error) and has_evidence
        return is_excused and not test(right_result(exercise, trial.args), *trial.args)

    def shows(mistake: Mistake) -> bool:
        rest = tuple(m for m in made if m is not mistake)
        failed = (trial for trial in trials if trial.fault)
        return any(gives(exercise, made, t) and not gives(exercise, rest, t) for t in failed)

    tests = exercise.explanations[made]
    fits = any(all(accounts_for(test, trial) for trial in trials) for test in tests)
    return fits and all(map(shows, made))


def _is_trivial(trials: Sequence[Trial]) -> bool:
    """Could these results come from code that does none of the work?

    Mistakes can add up to that too, so such results are no evidence for them. They are those that
    repeat the first argument or its largest entry, and those that depend only on the arguments'
    sizes. A table with several values takes work even then, as when each point merges with itself.
    """
    with_array = [t for t in trials if t.args and isinstance(t.args[0], np.ndarray) and t.size]
    for shortcut in (np.asarray, np.max):
        if with_array and all(matches(t.reply.value, shortcut(t.args[0])) for t in with_array):
            return True
    sizes = {repr(_shapes(trial)) for trial in trials}
    outcomes = {repr((_shapes(trial), trial.reply.value)) for trial in trials}
    ignores_the_data = len(outcomes) == len(sizes) <= len(trials) / 2
    return ignores_the_data and not any(_is_varied_table(trial.reply.value) for trial in trials)


def _is_varied_table(value: Any) -> bool:
    numbers = as_numbers(value, np.array(value, dtype=object).shape)
    return numbers is not None and numbers.ndim == 2 and len(np.unique(numbers)) > 1


def _shapes(trial: Trial) -> list[tuple[int, ...]]:
    return [arg.shape for arg in trial.args if isinstance(arg, np.ndarray)]


def _has_fraction(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_has_fraction, value))
    return isinstance(value, float) and 0 < value % 1 < 1
