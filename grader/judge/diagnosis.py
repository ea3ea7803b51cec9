"""Find out why a function fails: a wrong form, a slip in its Python, or a catalogued mistake.

Forms and slips are found by correcting them, and catalogued mistakes from the results alone.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np

from grader.judge.exercise import CodeExercise, Test
from grader.judge.forms import form_corrections
from grader.judge.marks import Mistake
from grader.judge.repairs import (
    FIRST_REPAIRS,
    STATE_KEPT,
    Source,
    first_repairs,
    fresh_start,
    last_repairs,
)
from grader.judge.trials import (
    Correction,
    Results,
    Trial,
    has_new_result,
    points_earned,
    reference_result,
    retry_with,
)
from grader.judge.values import copied, matches

Mistakes = tuple[Mistake, ...]
MAX_BESIDE_CATALOGUE = 2  # forms or slips of Python that are named with catalogued mistakes
EVIDENCE_BESIDE_ERRORS = 3  # wrong values that mistakes must explain before errors are put on them
EVIDENCE_IN_ONE_BEHAVIOUR = 5  # wrong values that a partial explanation needs there


@dataclass(frozen=True)
class Diagnosis:
    """Why a function fails.

    `trials` holds the outcomes after the `correction`, if any, and `made` the mistakes in them.
    It `is_complete` if the correction and those mistakes account for every outcome.
    """

    trials: Sequence[Trial]
    correction: Correction | None = None
    made: Mistakes = ()
    is_complete: bool = False


class EndlessLoop(Exception):
    """The edited function hangs or crashes Python. That is slow, so no more edits are tried."""


def diagnose(exercise: CodeExercise, trials: Sequence[Trial], source: Source | None) -> Diagnosis:
    """The first explanation that is complete, or else as much as the evidence supports."""
    made = explanation(exercise, trials)
    forms = list(form_corrections(exercise, _probes(trials)))
    first, last = _repairs_to_try(exercise, trials, source)
    must_fix_all = made is not None  # since the catalogue explains the results as they are
    for corrections in (forms, first):
        if found := _diagnosis_by_correction(exercise, trials, corrections, must_fix_all):
            return found
    if made is not None:
        return Diagnosis(trials, None, made, is_complete=True)
    found = _diagnosis_by_correction(exercise, trials, last)
    return found or _partial_diagnosis(exercise, trials, forms)


def _repairs_to_try(
    exercise: CodeExercise, trials: Sequence[Trial], source: Source | None
) -> tuple[Iterable[Correction], Iterable[Correction]]:
    """The edits to try before the catalogue, and those to try after it."""
    if source is None or source.is_random:
        return (), ()
    fresh = fresh_start(source)
    probes = _probes([trial for trial in trials if not trial.reply.fatal])
    if any(has_new_result(probe, retry_with(exercise, probe, fresh)) for probe in probes):
        return [fresh], ()  # every edit starts afresh too, so the effect of one could not be seen
    return first_repairs(source), last_repairs(source)


def _diagnosis_by_correction(
    exercise: CodeExercise,
    trials: Sequence[Trial],
    corrections: Iterable[Correction],
    must_fix_all: bool = False,
) -> Diagnosis | None:
    """The first correction that makes the function right or, failing that, easy to explain."""
    probes, second_best = _probes(trials), None
    with suppress(EndlessLoop):
        for correction in corrections:
            is_simple = len(correction.mistakes) <= MAX_BESIDE_CATALOGUE
            may_leave_faults = is_simple and not must_fix_all and second_best is None
            if not _is_promising(exercise, probes, correction, may_leave_faults):
                continue
            after = [_retry_unless_endless(exercise, trial, correction) for trial in trials]
            if not any(trial.fault for trial in after):
                return Diagnosis(after, correction, is_complete=True)
            is_candidate = may_leave_faults and _is_progress(trials, after, correction)
            if not is_candidate or (correction.mistakes and _is_trivial(after)):
                continue
            if made := explanation(exercise, after):
                second_best = Diagnosis(after, correction, made, is_complete=True)
    return second_best


def _is_promising(
    exercise: CodeExercise, probes: Sequence[Trial], correction: Correction, may_leave_faults: bool
) -> bool:
    """Does it make a few failed trials right, or change them into what the catalogue explains?"""
    after = (_retry_unless_endless(exercise, probe, correction) for probe in probes)
    if not may_leave_faults:
        return not any(trial.fault for trial in after)
    returned = [(old, new) for old, new in zip(probes, after, strict=True) if not new.reply.error]
    if not any(has_new_result(old, new) for old, new in returned):
        return False
    smallest_first = sorted((new for _, new in returned), key=lambda trial: trial.size)
    return _could_be_explained(exercise, smallest_first)


def _is_progress(before: Sequence[Trial], after: Sequence[Trial], correction: Correction) -> bool:
    """Does the correction fix some trials and break none? An edit could only swap two faults.

    The first repairs undo what is never meant, so they need not fix a trial by themselves.
    """
    if correction.share:
        return True
    pairs = list(zip(before, after, strict=True))
    if any(new.fault and not old.fault for old, new in pairs):
        return False
    fixes = any(old.fault and not new.fault for old, new in pairs)
    return fixes or correction.mistakes[0] in [STATE_KEPT, *FIRST_REPAIRS.values()]


def _retry_unless_endless(exercise: CodeExercise, trial: Trial, correction: Correction) -> Trial:
    after = retry_with(exercise, trial, correction)
    if after.reply.fatal and correction.edit:
        raise EndlessLoop
    return after


def _partial_diagnosis(
    exercise: CodeExercise, trials: Sequence[Trial], forms: Iterable[Correction]
) -> Diagnosis:
    """What can still be said: a form that fixes most results, and mistakes in one behaviour."""
    probes, failures = _probes(trials), sum(bool(trial.fault) for trial in trials)
    for form in forms:
        if any(not retry_with(exercise, probe, form).fault for probe in probes):
            after = [retry_with(exercise, trial, form) for trial in trials]
            fixes_most = 2 * sum(bool(trial.fault) for trial in after) < failures
            earns_more = points_earned(exercise, after) > points_earned(exercise, trials)
            if earns_more and (fixes_most or not form.mistakes):
                return Diagnosis(after, form, partial_explanation(exercise, after))
    return Diagnosis(trials, None, partial_explanation(exercise, trials))


def _probes(trials: Sequence[Trial]) -> list[Trial]:
    """A few failed trials to try a correction on: the middle and last of each behaviour.

    The small inputs count as one more behaviour.
    """
    failed = defaultdict(list)
    for trial in trials:
        if trial.fault:
            failed[trial.behaviour].append(trial)
    return [group[n] for group in failed.values() for n in {len(group) // 2, len(group) - 1}]


def explanation(exercise: CodeExercise, trials: Sequence[Trial]) -> Mistakes | None:
    """The fewest mistakes that account for every result, right ones too, or None if none do.

    If several sets of that size do, the evidence supports only the mistakes that they share.
    """
    return _explanation(exercise, Results.of(trials))


@lru_cache(maxsize=32)  # since students who make the same mistake get the same results
def _explanation(exercise: CodeExercise, results: Results) -> Mistakes | None:
    trials = results.trials
    if all(trial.reply.error for trial in trials):
        return None  # any mistake can crash, so errors alone are no evidence
    is_trivial = _is_trivial(trials)
    candidates = [made for made in exercise.explanations if len(made) == 1 or not is_trivial]
    wrong_first = sorted(trials, key=lambda trial: (not trial.returned_wrong, trial.size))
    excuse_errors = sum(trial.returned_wrong for trial in trials) >= EVIDENCE_BESIDE_ERRORS
    for _, same_size in groupby(sorted(candidates, key=len), key=len):
        fitting = [m for m in same_size if _explains_all(exercise, m, wrong_first, excuse_errors)]
        if fitting:
            first, *others = fitting
            return tuple(mistake for mistake in first if all(mistake in made for made in others))
    return None


def partial_explanation(exercise: CodeExercise, trials: Sequence[Trial]) -> Mistakes:
    """Mistakes that account for most of the wrong results, in a function with other faults too.

    They must explain the whole of one behaviour, and over half of the wrong values in all. Only
    results with fractions count, because labels and row numbers can agree by chance.
    """
    wrong = [t for t in trials if t.behaviour and t.returned_wrong and _has_fraction(t.reply.value)]
    for behaviour in exercise.behaviours:
        if sum(trial.behaviour is behaviour for trial in wrong) < EVIDENCE_IN_ONE_BEHAVIOUR:
            continue
        made = explanation(exercise, [trial for trial in trials if trial.behaviour is behaviour])
        if made and 2 * sum(could_give(exercise, made, trial) for trial in wrong) > len(wrong):
            return made
    return ()


def _could_be_explained(exercise: CodeExercise, trials: Sequence[Trial]) -> bool:
    """A quick test on a few trials: are they all right, or all what some mistakes give?"""
    if not any(trial.fault for trial in trials):
        return True
    candidates = _explanations_of(exercise, Results.of(trials[:1]))
    return any(all(could_give(exercise, made, t) for t in trials[1:]) for made in candidates)


@lru_cache(maxsize=256)  # since many corrections give the same result on a small input
def _explanations_of(exercise: CodeExercise, results: Results) -> list[Mistakes]:
    """Each set of mistakes that could have given these results."""
    trials = results.trials
    return [m for m in exercise.explanations if all(could_give(exercise, m, t) for t in trials)]


def could_give(exercise: CodeExercise, made: Mistakes, trial: Trial) -> bool:
    """Could these mistakes have given the trial's outcome?"""
    tests = exercise.explanations.get(made, ())
    return any(test(trial.reply.value, *copied(trial.args)) for test in tests)


def _explains_all(
    exercise: CodeExercise, made: Mistakes, trials: Sequence[Trial], excuse_errors: bool
) -> bool:
    """Does one way of making these mistakes account for all the trials?

    With `excuse_errors`, they may also cause an error on any input for which they cannot give a
    right result. Such errors are no evidence, so each mistake must show in some other trial.
    """

    def accounts_for(test: Test, trial: Trial) -> bool:
        if test(trial.reply.value, *copied(trial.args)):
            return True
        is_excused = bool(trial.reply.error) and excuse_errors
        return is_excused and not test(reference_result(exercise, trial.args), *copied(trial.args))

    def shows(mistake: Mistake) -> bool:
        rest = tuple(m for m in made if m is not mistake)
        failed = (trial for trial in trials if trial.fault)
        return any(
            could_give(exercise, made, t) and not could_give(exercise, rest, t) for t in failed
        )

    tests = exercise.explanations[made]
    fits = any(all(accounts_for(test, trial) for trial in trials) for test in tests)
    return fits and all(map(shows, made))


def _is_trivial(trials: Sequence[Trial]) -> bool:
    """Could these results come from code that does none of the work?

    Several mistakes, wrong forms included, can add up to that by chance, so such results are
    evidence only for a single one. They repeat the first argument or its largest entry, or depend
    only on the input's size.
    """
    trials = [trial for trial in trials if not trial.reply.error]
    with_array = [t for t in trials if t.args and isinstance(t.args[0], np.ndarray) and t.size]
    for shortcut in (np.asarray, np.max):
        if with_array and all(matches(t.reply.value, shortcut(t.args[0])) for t in with_array):
            return True
    sizes = {repr(_shapes(trial)) for trial in trials}
    outcomes = {repr((_shapes(trial), trial.reply.value)) for trial in trials}
    sizes_repeat = len(sizes) <= len(trials) / 2
    return sizes_repeat and len(outcomes) == len(sizes)


def _shapes(trial: Trial) -> list[tuple[int, ...]]:
    return [arg.shape for arg in trial.args if isinstance(arg, np.ndarray)]


def _has_fraction(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_has_fraction, value))
    return isinstance(value, float) and 0 < value % 1 < 1
