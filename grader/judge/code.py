"""Judge a function by what it returns, and say what is wrong with it."""

from collections.abc import Sequence

import numpy as np

from grader.judge.diagnosis import Diagnosis, diagnose
from grader.judge.examples import examples, pictures
from grader.judge.exercise import CodeExercise
from grader.judge.marks import Mark
from grader.judge.repairs import Source
from grader.judge.trials import Call, Trial, failed_behaviours, points_earned, run_trials

EXPLAINED_SHARE = 1 / 3


def judge_code(
    exercise: CodeExercise, call: Call, rng: np.random.Generator, source: Source | None = None
) -> Mark:
    """The mark for the function behind `call`. With its `source`, more mistakes can be named."""
    return judge_trials(exercise, call, run_trials(exercise, call, rng), source)


def judge_trials(
    exercise: CodeExercise, call: Call, trials: Sequence[Trial], source: Source | None
) -> Mark:
    """As `judge_code`, once the function's trials have been run."""
    full_marks = Mark(exercise.points, exercise.points, "Right on every input.")
    if not any(trial.fault for trial in trials):
        return full_marks
    diagnosis = diagnose(exercise, trials, source)
    score = _score(exercise, trials, diagnosis)
    if score == exercise.points:
        return full_marks

    correction = diagnosis.correction
    mistakes = [*(correction.mistakes if correction else ()), *diagnosis.made]
    message = [_verdict(exercise, trials, diagnosis), *map(str, mistakes)]
    if mistakes and not diagnosis.is_complete:
        message.append("Something else is wrong too.")
    shown = examples(exercise, call, trials, diagnosis)
    return Mark(
        score=score,
        max_score=exercise.points,
        message=(" " if len(message) == 2 else "\n").join(message),
        example="\n\n".join(example.text for example in shown),
        mistake=mistakes[0].id if mistakes else None,
        other_mistakes=[mistake.id for mistake in mistakes[1:]],
        section=next((m.section for m in mistakes if m.section), exercise.section),
        pictures=pictures(exercise, shown[0].trial),
    )


def _score(exercise: CodeExercise, trials: Sequence[Trial], diagnosis: Diagnosis) -> float:
    """The most of: the points earned, a share of those earned when corrected, and a third of all.

    One mistake can spoil every behaviour, so the third is for a function that is fully explained.
    """
    scores = [points_earned(exercise, trials)]
    if diagnosis.correction:
        scores.append(diagnosis.correction.share * points_earned(exercise, diagnosis.trials))
    if diagnosis.is_complete:
        scores.append(round(EXPLAINED_SHARE * exercise.points, 1))
    return max(scores)


def _verdict(exercise: CodeExercise, trials: Sequence[Trial], diagnosis: Diagnosis) -> str:
    """Which kinds of input the content is wrong on. A wrong form does not count here."""
    if diagnosis.correction and diagnosis.correction.share:
        trials = diagnosis.trials
    if not any(trial.fault for trial in trials):
        return "The content is right, but not in the form that the task asks for."
    failed = failed_behaviours(trials)
    if len(failed) == len(exercise.behaviours):
        return "Not right."
    return f"Not right for: {'; '.join(b.name for b in failed) or 'some small inputs'}."
