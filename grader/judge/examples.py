"""Choose, shrink and write out the inputs that show a student what is wrong."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from grader.judge.diagnosis import Diagnosis, Mistakes, could_give
from grader.judge.exercise import Args, CodeExercise
from grader.judge.marks import Mistake
from grader.judge.sketch import Sketch, numbers_sketch
from grader.judge.trials import (
    Call,
    Correction,
    Trial,
    check_reply,
    has_new_result,
    reference_result,
    retry_with,
)
from grader.judge.values import as_plain, copied, format_call, format_value

Attempt = Callable[[Args], Trial]
Rating = Callable[[Trial], int]
MIN_ROWS_FOR_A_FORM = 4  # on fewer rows, two forms can look alike
MAX_ROWS_FOR_A_FORM = 8  # more are hard to read


class Clarity(IntEnum):
    """How well a failed trial shows one mistake, from the worst to the best."""

    NOT_SHOWN = 0
    WITH_OTHER_MISTAKES = 1
    AS_AN_ERROR = 2
    AMBIGUOUS = 3  # another mistake gives the same result
    CLEAR = 4


class Example(NamedTuple):
    """A failed trial, and the text that presents it."""

    trial: Trial
    text: str


def examples(
    exercise: CodeExercise, call: Call, trials: Sequence[Trial], diagnosis: Diagnosis
) -> list[Example]:
    """An example for the correction, for each catalogued mistake, and for what is unexplained."""
    correction, made = diagnosis.correction, diagnosis.made

    def attempt(args: Args) -> Trial:
        return check_reply(exercise, args, call(args))

    def attempt_corrected(args: Args) -> Trial:
        return retry_with(exercise, attempt(args), correction) if correction else attempt(args)

    def clearest(rate: Rating, heading: str) -> Example:
        """The smallest failed trial among those with the highest rating, shrunk."""
        failed = sorted((t for t in diagnosis.trials if t.fault), key=lambda t: t.size)
        trial = shrink(exercise, attempt_corrected, _first_clearest(failed, rate), rate)
        return Example(trial, heading + _example_text(exercise, trial, trial.fault))

    def rate_unexplained(trial: Trial) -> int:
        return Clarity.NOT_SHOWN if could_give(exercise, made, trial) else Clarity.CLEAR

    found: list[Example] = []
    if correction and correction.mistakes:
        found.append(_correction_example(exercise, attempt, trials, diagnosis.trials, correction))
    later = "After that correction, " if found else ""
    for mistake in made:
        heading = _heading(f"{later}this shows “{mistake.name}”") if later or len(made) > 1 else ""
        found.append(clearest(_mistake_rating(exercise, mistake, made), heading))
    if not found or not diagnosis.is_complete:
        heading = _heading(f"{later}this is wrong for another reason") if found else ""
        found.append(clearest(rate_unexplained, heading))
    return found


def pictures(exercise: CodeExercise, trial: Trial) -> dict[str, Sketch]:
    """The trial's result beside a right one, on the same scale."""
    right = reference_result(exercise, trial.args)

    def sketch(value: object) -> Sketch | None:
        if exercise.picture:
            return exercise.picture(value, *copied(trial.args))
        return numbers_sketch(value, right)

    yours, ours = sketch(trial.reply.value), sketch(right)
    if yours and ours:
        for limits in {"xlim", "ylim"} & set(yours.get("axes", {})) & set(ours.get("axes", {})):
            lows, highs = zip(yours["axes"][limits], ours["axes"][limits], strict=True)
            yours["axes"][limits] = ours["axes"][limits] = [min(lows), max(highs)]
    found = {"Your result": yours, "A right result": ours}
    return {caption: as_plain(sketch) for caption, sketch in found.items() if sketch}


def _correction_example(
    exercise: CodeExercise,
    attempt: Attempt,
    before: Sequence[Trial],
    after: Sequence[Trial],
    correction: Correction,
) -> Example:
    """An input on which the correction matters, and if possible one that it makes right."""
    pairs = [(old, new) for old, new in zip(before, after, strict=True) if old.fault]
    fixed = [old for old, new in pairs if not new.fault]
    candidates = fixed or [old for old, new in pairs if has_new_result(old, new)]
    if correction.share:  # only the form is wrong, so the check of the content would mislead
        trial = min(candidates, key=_drawbacks_for_a_form)
        return Example(trial, _example_text(exercise, trial, None, correction.edit))

    def rate(trial: Trial) -> int:
        retried = retry_with(exercise, trial, correction)
        becomes_right = not retried.fault  # which counts for more than a mere change
        return 2 * becomes_right + has_new_result(trial, retried)

    trial = shrink(exercise, attempt, min(candidates, key=lambda t: t.size), rate)
    return Example(trial, _example_text(exercise, trial, trial.fault, correction.edit))


def _first_clearest(trials: Sequence[Trial], rate: Rating) -> Trial:
    """As `max(trials, key=rate)`, but it stops at a clear trial, because rating is slow."""
    ratings = []
    for trial in trials:
        ratings.append(rate(trial))
        if ratings[-1] == Clarity.CLEAR:
            break
    return trials[ratings.index(max(ratings))]


def _mistake_rating(exercise: CodeExercise, mistake: Mistake, made: Mistakes) -> Rating:
    """A function that rates how clearly a failed trial shows one of the mistakes made."""
    rest = tuple(m for m in made if m is not mistake)
    rivals = [other for other in exercise.explanations if len(other) == 1 and mistake not in other]

    def rate(trial: Trial) -> int:
        is_enough = could_give(exercise, (mistake,), trial)
        is_explained = is_enough or could_give(exercise, made, trial)
        if not is_explained or could_give(exercise, rest, trial):
            return Clarity.NOT_SHOWN
        if not is_enough:
            return Clarity.WITH_OTHER_MISTAKES
        if trial.reply.error:
            return Clarity.AS_AN_ERROR
        for place, rival in enumerate(rivals):
            if could_give(exercise, rival, trial):
                rivals.insert(0, rivals.pop(place))  # it is likely to fit the next trial too
                return Clarity.AMBIGUOUS
        return Clarity.CLEAR

    return rate


def shrink(exercise: CodeExercise, attempt: Attempt, trial: Trial, rate: Rating) -> Trial:
    """The trial with points taken out while it fails as clearly. A hang or a crash ends that."""
    if trial.reply.fatal or not exercise.smaller:
        return trial
    rating = rate(trial)
    for candidate in map(attempt, exercise.smaller(*copied(trial.args))):
        if candidate.fault and rate(candidate) >= rating:
            return shrink(exercise, attempt, candidate, rate)
        if candidate.reply.fatal:
            break
    return trial


def _drawbacks_for_a_form(trial: Trial) -> tuple[bool, bool, bool, int]:
    """A sort key that puts the best input for showing a wrong form first.

    Constructed and small inputs have round numbers, which can hide a difference in form.
    """
    tables = (arg for arg in trial.args if isinstance(arg, np.ndarray | list))
    rows = max(map(len, tables), default=0)
    behaviour = trial.behaviour
    is_fixed = behaviour is None or any(args is trial.args for args in behaviour.cases.values())
    return rows < MIN_ROWS_FOR_A_FORM, rows > MAX_ROWS_FOR_A_FORM, is_fixed, trial.size


def _heading(text: str) -> str:
    return f"# {text[0].upper()}{text[1:]}:\n"


def _example_text(exercise: CodeExercise, trial: Trial, fault: str | None, edit: str = "") -> str:
    if trial.reply.error:
        returned = ""
    elif trial.reply.value is None:
        returned = "returned nothing. Is a `return` missing?"
    else:
        returned = f"returned {format_value(trial.reply.value)}"
    right = f"A right result is {format_value(reference_result(exercise, trial.args))}"
    lines = [format_call(exercise.id, trial.args), returned, fault, right, edit and f"\n{edit}"]
    return "\n".join(filter(None, lines))
