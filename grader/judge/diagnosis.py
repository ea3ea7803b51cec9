"""Find out why a function fails: a wrong form, a slip in its Python, or a catalogued mistake."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grader.judge.catalogue import Made, could_be_explained, explanation, partial_explanation
from grader.judge.corrections import Correction
from grader.judge.exercise import CodeExercise
from grader.judge.forms import form_corrections
from grader.judge.repairs import (
    FIRST_REPAIRS,
    LAST_REPAIRS,
    STATE_KEPT,
    Source,
    fresh_start,
    repairs,
)
from grader.judge.trials import Trial, checked, points_earned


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
    """An edit made the function hang or crash Python."""


def diagnose(exercise: CodeExercise, trials: Sequence[Trial], source: Source | None) -> Diagnosis:
    """The first explanation that is complete, or else as much as the evidence supports."""
    forms = list(form_corrections(exercise))
    if found := _by_correction(exercise, trials, forms):
        return found

    first: Iterable[Correction] = ()
    last: Iterable[Correction] = ()
    if source and not source.is_random and not any(trial.reply.fatal for trial in trials):
        fresh = fresh_start(source)
        if any(is_changed(probe, corrected(exercise, probe, fresh)) for probe in _probes(trials)):
            first = [fresh]  # every edit starts afresh too, so the effect of one could not be seen
        else:
            first, last = repairs(source, FIRST_REPAIRS), repairs(source, LAST_REPAIRS)

    if found := _by_correction(exercise, trials, first):
        return found
    if (made := explanation(exercise, trials)) is not None:
        return Diagnosis(trials, None, made, is_complete=True)
    return _by_correction(exercise, trials, last) or _in_part(exercise, trials, forms)


def corrected(exercise: CodeExercise, trial: Trial, correction: Correction) -> Trial:
    """The trial as it turns out with the correction made."""
    reply = correction.retry(trial)
    return trial if reply == trial.reply else checked(exercise, trial.args, reply, trial.behaviour)


def is_changed(before: Trial, after: Trial) -> bool:
    return repr(before.reply.value) != repr(after.reply.value)  # repr, since NaN != NaN


def _by_correction(
    exercise: CodeExercise, trials: Sequence[Trial], corrections: Iterable[Correction]
) -> Diagnosis | None:
    """The first correction that makes the function right or, failing that, easy to explain."""
    probes, second_best = _probes(trials), None
    try:
        for correction in corrections:
            if not _is_promising(exercise, probes, correction):
                continue
            after = [_retried(exercise, trial, correction) for trial in trials]
            if not any(trial.fault for trial in after):
                return Diagnosis(after, correction, is_complete=True)
            is_candidate = not second_best and _is_progress(trials, after, correction)
            if is_candidate and (made := explanation(exercise, after)):
                second_best = Diagnosis(after, correction, made, is_complete=True)
    except EndlessLoop:
        pass
    # A correction is no part of the explanation if the results can be explained without it.
    return second_best if second_best and explanation(exercise, trials) is None else None


def _is_promising(exercise: CodeExercise, probes: Sequence[Trial], correction: Correction) -> bool:
    """Does it change some of a few failed trials, and leave none of their results unexplained?"""
    pairs = [(probe, _retried(exercise, probe, correction)) for probe in probes]
    returned = [(before, after) for before, after in pairs if not after.reply.error]
    if not any(is_changed(before, after) for before, after in returned):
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
    if after.reply.fatal and not trial.reply.fatal:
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
    """One failed trial from the middle of each behaviour, and one from the small inputs."""
    failed = defaultdict(list)
    for trial in trials:
        if trial.fault:
            failed[trial.behaviour].append(trial)
    return [group[len(group) // 2] for group in failed.values()]
