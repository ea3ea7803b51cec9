"""Find out why a function fails: a wrong form, a slip in its Python, or a catalogued mistake."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from grader.judge.catalogue import Made, could_be_explained, explanation, partial_explanation
from grader.judge.corrections import Correction
from grader.judge.exercise import CodeExercise
from grader.judge.forms import form_corrections
from grader.judge.repairs import (
    FIRST_REPAIRS,
    STATE_KEPT,
    Source,
    first_repairs,
    fresh_start,
    last_repairs,
)
from grader.judge.trials import Trial, checked, points_earned

MOST_BESIDE_CATALOGUE = 2  # forms or slips of Python that are named with catalogued mistakes


@dataclass(frozen=True)
class Diagnosis:
    """`trials` holds the outcomes after the `correction`, if any, and `made` the mistakes in them.

    It `is_complete` if the correction and those mistakes account for every outcome.
    """

    trials: Sequence[Trial]
    correction: Correction | None = None
    made: Made = ()
    is_complete: bool = False


class EndlessLoop(Exception):
    """The edited function hangs or crashes Python. That is slow, so no more edits are tried."""


def diagnose(exercise: CodeExercise, trials: Sequence[Trial], source: Source | None) -> Diagnosis:
    """The first explanation that is complete, or else as much as the evidence supports."""
    made = explanation(exercise, trials)
    forms = list(form_corrections(exercise, _probes(trials)))
    first, last = _repairs_to_try(exercise, trials, source)
    for corrections in (forms, first):
        if found := _by_correction(exercise, trials, corrections, must_mend_all=made is not None):
            return found
    if made is not None:
        return Diagnosis(trials, None, made, is_complete=True)
    return _by_correction(exercise, trials, last) or _in_part(exercise, trials, forms)


def corrected(exercise: CodeExercise, trial: Trial, correction: Correction) -> Trial:
    """The trial as it turns out with the correction made."""
    reply = correction.retry(trial)
    return trial if reply == trial.reply else checked(exercise, trial.args, reply, trial.behaviour)


def is_changed(before: Trial, after: Trial) -> bool:
    return repr(before.reply.value) != repr(after.reply.value)  # repr, since NaN != NaN


def _repairs_to_try(
    exercise: CodeExercise, trials: Sequence[Trial], source: Source | None
) -> tuple[Iterable[Correction], Iterable[Correction]]:
    """The edits to try before the catalogue, and those to try after it."""
    if source is None or source.is_random:
        return (), ()
    fresh, finished = fresh_start(source), [trial for trial in trials if not trial.reply.fatal]
    if any(is_changed(probe, corrected(exercise, probe, fresh)) for probe in _probes(finished)):
        return [fresh], ()  # every edit starts afresh too, so the effect of one could not be seen
    return first_repairs(source), last_repairs(source)


def _by_correction(
    exercise: CodeExercise,
    trials: Sequence[Trial],
    corrections: Iterable[Correction],
    must_mend_all: bool = False,
) -> Diagnosis | None:
    """The first correction that makes the function right or, failing that, easy to explain."""
    probes, second_best = _probes(trials), None
    with suppress(EndlessLoop):
        for correction in corrections:
            is_simple = len(correction.mistakes) <= MOST_BESIDE_CATALOGUE
            may_leave_faults = is_simple and not must_mend_all and second_best is None
            if not _is_promising(exercise, probes, correction, may_leave_faults):
                continue
            after = [_retried(exercise, trial, correction) for trial in trials]
            if not any(trial.fault for trial in after):
                return Diagnosis(after, correction, is_complete=True)
            is_candidate = may_leave_faults and _is_progress(trials, after, correction)
            if is_candidate and (made := explanation(exercise, after)):
                second_best = Diagnosis(after, correction, made, is_complete=True)
    return second_best


def _is_promising(
    exercise: CodeExercise, probes: Sequence[Trial], correction: Correction, may_leave_faults: bool
) -> bool:
    """Does it make a few failed trials right, or change them into what the catalogue explains?"""
    after = (_retried(exercise, probe, correction) for probe in probes)
    if not may_leave_faults:
        return not any(trial.fault for trial in after)
    returned = [(old, new) for old, new in zip(probes, after, strict=True) if not new.reply.error]
    if not any(is_changed(old, new) for old, new in returned):
        return False
    return could_be_explained(exercise, sorted((new for _, new in returned), key=lambda t: t.size))


def _is_progress(before: Sequence[Trial], after: Sequence[Trial], correction: Correction) -> bool:
    """An edit could also swap one fault for another. It must mend some trials and spoil none.

    The first repairs undo what is never meant, so they need not mend a trial by themselves.
    """
    if correction.share:
        return True
    pairs = list(zip(before, after, strict=True))
    spoils = any(new.fault and not old.fault for old, new in pairs)
    mends = any(old.fault and not new.fault for old, new in pairs)
    return not spoils and (mends or correction.mistakes[0] in [STATE_KEPT, *FIRST_REPAIRS.values()])


def _retried(exercise: CodeExercise, trial: Trial, correction: Correction) -> Trial:
    after = corrected(exercise, trial, correction)
    if after.reply.fatal and correction.edit:
        raise EndlessLoop
    return after


def _in_part(
    exercise: CodeExercise, trials: Sequence[Trial], forms: Iterable[Correction]
) -> Diagnosis:
    """A form that mends most results and earns more, and mistakes that explain a behaviour."""
    probes, failures = _probes(trials), sum(bool(trial.fault) for trial in trials)
    for form in forms:
        if any(not corrected(exercise, probe, form).fault for probe in probes):
            after = [corrected(exercise, trial, form) for trial in trials]
            mends_most = 2 * sum(bool(trial.fault) for trial in after) < failures
            earns_more = points_earned(exercise, after) > points_earned(exercise, trials)
            if earns_more and (mends_most or not form.mistakes):
                return Diagnosis(after, form, partial_explanation(exercise, after))
    return Diagnosis(trials, None, partial_explanation(exercise, trials))


def _probes(trials: Sequence[Trial]) -> list[Trial]:
    """The middle and the last failed trial of each behaviour, and of the small inputs."""
    failed = defaultdict(list)
    for trial in trials:
        if trial.fault:
            failed[trial.behaviour].append(trial)
    return [group[n] for group in failed.values() for n in {len(group) // 2, len(group) - 1}]
