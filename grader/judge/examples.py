"""Choose, shrink and write out the inputs that show a student what is wrong."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from grader.judge.catalogue import Made, clarity, gives
from grader.judge.corrections import Correction
from grader.judge.diagnosis import Diagnosis, corrected, is_changed
from grader.judge.exercise import Args, CodeExercise
from grader.judge.sketch import Sketch
from grader.judge.sketches import numbers_sketch
from grader.judge.trials import Call, Trial, checked, right_result
from grader.judge.values import plain, shown, shown_call

Attempt = Callable[[Args], Trial]
Rating = Callable[[Trial], int]
BEST = 4  # the highest rating
FEWEST_ROWS_FOR_A_FORM = 4  # on fewer rows, two forms can look alike
MOST_ROWS_FOR_A_FORM = 8  # more are hard to read


class Example(NamedTuple):
    """A failed trial, and the text that presents it."""

    trial: Trial
    text: str


def examples(
    exercise: CodeExercise, call: Call, trials: Sequence[Trial], diagnosis: Diagnosis
) -> list[Example]:
    """One for the correction, one for each catalogued mistake, and one for what is unexplained."""
    correction, made = diagnosis.correction, diagnosis.made

    def attempt(args: Args) -> Trial:
        return checked(exercise, args, call(args))

    def attempt_corrected(args: Args) -> Trial:
        return corrected(exercise, attempt(args), correction) if correction else attempt(args)

    found: list[Example] = []
    if correction and correction.mistakes:
        found.append(_of_correction(exercise, attempt, trials, diagnosis.trials, correction))
    later = "After that correction, " if found else ""
    for mistake in made:
        rate = clarity(exercise, mistake, made)
        trial = _clearest(exercise, attempt_corrected, diagnosis.trials, rate)
        heading = _heading(f"{later}this shows “{mistake.name}”") if later or len(made) > 1 else ""
        found.append(Example(trial, heading + _text(exercise, trial, trial.fault)))
    if not found or not diagnosis.is_complete:
        trial = _clearest(
            exercise, attempt_corrected, diagnosis.trials, _unexplained(exercise, made)
        )
        heading = _heading(f"{later}this is wrong for another reason") if found else ""
        found.append(Example(trial, heading + _text(exercise, trial, trial.fault)))
    return found


def pictures(exercise: CodeExercise, trial: Trial) -> dict[str, Sketch]:
    """The trial's result beside a right one, on the same scale."""
    right = right_result(exercise, trial.args)

    def sketch(value: object) -> Sketch | None:
        if exercise.picture:
            return exercise.picture(value, *trial.args)
        return numbers_sketch(value, right)

    yours, ours = sketch(trial.reply.value), sketch(right)
    if yours and ours:
        for limits in {"xlim", "ylim"} & set(yours.get("axes", {})) & set(ours.get("axes", {})):
            lows, highs = zip(yours["axes"][limits], ours["axes"][limits], strict=True)
            yours["axes"][limits] = ours["axes"][limits] = [min(lows), max(highs)]
    found = {"Your result": yours, "A right result": ours}
    return {caption: plain(sketch) for caption, sketch in found.items() if sketch}


def _of_correction(
    exercise: CodeExercise,
    attempt: Attempt,
    before: Sequence[Trial],
    after: Sequence[Trial],
    correction: Correction,
) -> Example:
    """An input on which the correction matters, and if possible one that it makes right."""
    pairs = [(old, new) for old, new in zip(before, after, strict=True) if old.fault]
    mended = [old for old, new in pairs if not new.fault]
    candidates = mended or [old for old, new in pairs if is_changed(old, new)]
    if correction.share:  # only the form is wrong, so the check of the content would mislead
        trial = min(
            candidates,
            key=lambda t: (
                _rows(t) < FEWEST_ROWS_FOR_A_FORM,
                _rows(t) > MOST_ROWS_FOR_A_FORM,
                not _is_random(t),
                t.size,
            ),
        )
        return Example(trial, _text(exercise, trial, None, correction.edit))

    def rate(trial: Trial) -> int:
        retried = corrected(exercise, trial, correction)
        return is_changed(trial, retried) + (0 if retried.fault else 3)

    trial = shrunk(exercise, attempt, min(candidates, key=lambda t: t.size), rate)
    return Example(trial, _text(exercise, trial, trial.fault, correction.edit))


def _unexplained(exercise: CodeExercise, made: Made) -> Rating:
    return lambda trial: 0 if gives(exercise, made, trial) else BEST


def _clearest(
    exercise: CodeExercise, attempt: Attempt, trials: Sequence[Trial], rate: Rating
) -> Trial:
    """The smallest failed trial among those with the highest rating, shrunk."""
    failed = sorted((trial for trial in trials if trial.fault), key=lambda trial: trial.size)
    clearest = next((trial for trial in failed if rate(trial) == BEST), None) or max(
        failed, key=rate
    )
    return shrunk(exercise, attempt, clearest, rate)


def shrunk(exercise: CodeExercise, attempt: Attempt, trial: Trial, rate: Rating) -> Trial:
    """Take points out for as long as the function fails as clearly, unless it hangs or crashes."""
    if trial.reply.fatal or not exercise.smaller:
        return trial
    rating = rate(trial)
    for candidate in map(attempt, exercise.smaller(*trial.args)):
        if candidate.fault and rate(candidate) >= rating:
            return shrunk(exercise, attempt, candidate, rate)
        if candidate.reply.fatal:
            break
    return trial


def _is_random(trial: Trial) -> bool:
    """Constructed and small inputs have round numbers, which can hide a difference in form."""
    cases = trial.behaviour.cases.values() if trial.behaviour else [trial.args]
    return not any(args is trial.args for args in cases)


def _rows(trial: Trial) -> int:
    return max((len(arg) for arg in trial.args if isinstance(arg, np.ndarray | list)), default=0)


def _heading(text: str) -> str:
    return f"# {text[0].upper()}{text[1:]}:\n"


def _text(exercise: CodeExercise, trial: Trial, fault: str | None, edit: str = "") -> str:
    if trial.reply.error:
        returned = ""
    elif trial.reply.value is None:
        returned = "returned nothing. Is a `return` missing?"
    else:
        returned = f"returned {shown(trial.reply.value)}"
    right = f"A right result is {shown(right_result(exercise, trial.args))}"
    lines = [shown_call(exercise.id, trial.args), returned, fault, right, edit and f"\n{edit}"]
    return "\n".join(filter(None, lines))
