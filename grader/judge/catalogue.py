"""Name a function's mistakes from its results, with the exercise's catalogue of mistakes."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from grader.judge.exercise import CodeExercise, Test
from grader.judge.marks import Mistake
from grader.judge.trials import Trial, right_result

Made = tuple[Mistake, ...]
EVIDENCE_BESIDE_ERRORS = 3  # wrong values that mistakes must explain before errors are put on them
EVIDENCE_IN_ONE_BEHAVIOUR = 5


def explanation(exercise: CodeExercise, trials: Sequence[Trial]) -> Made | None:
    """The fewest mistakes that account for every result, right ones too, or None if none do.

    If several sets of that size do, the evidence supports only the mistakes that they share.
    """
    if all(trial.reply.error for trial in trials):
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


def _has_fraction(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_has_fraction, value))
    return isinstance(value, float) and 0 < value % 1 < 1
