"""Call a student's function on an exercise's inputs, and check each result."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from grader.judge.exercise import Args, Behaviour, CodeExercise
from grader.judge.reply import Reply
from grader.judge.values import mismatch, plain

Call = Callable[[Args], Reply]


class Trial(NamedTuple):
    """One call, and what was wrong with its outcome. A small input belongs to no behaviour."""

    args: Args
    reply: Reply
    fault: str | None
    behaviour: Behaviour | None = None

    @property
    def size(self) -> int:
        """How many numbers the input's arrays hold."""
        return sum(arg.size for arg in self.args if isinstance(arg, np.ndarray))

    @property
    def returned_wrong(self) -> bool:
        return bool(self.fault) and not self.reply.error


def run_trials(exercise: CodeExercise, call: Call, rng: np.random.Generator) -> list[Trial]:
    """Each behaviour's random and constructed inputs, and then the small inputs.

    A call that hangs is slow, so it ends its behaviour, and the small inputs are left out.
    """
    trials: list[Trial] = []

    def run(inputs: Iterable[Args], behaviour: Behaviour | None) -> None:
        for args in inputs:
            trials.append(checked(exercise, args, call(args), behaviour))
            if trials[-1].reply.fatal:
                return

    for behaviour in exercise.behaviours:
        drawn = [behaviour.draw(rng, n) for n in behaviour.sizes]
        run([*drawn, *behaviour.cases.values()], behaviour)
    if not any(trial.reply.fatal for trial in trials):
        run(exercise.small_inputs, None)
    return trials


def checked(
    exercise: CodeExercise, args: Args, reply: Reply, behaviour: Behaviour | None = None
) -> Trial:
    return Trial(args, reply, fault_in(reply, exercise, args), behaviour)


def fault_in(reply: Reply, exercise: CodeExercise, args: Args) -> str | None:
    """Why the outcome of one call is wrong, or None if it is right."""
    if reply.error:
        inside = "" if reply.function in ("", exercise.id) else f" in your {reply.function}"
        line = f"\nat the line: {reply.line}" if reply.line else ""
        return f"It stopped{inside}: {reply.error}{line}"
    if exercise.fault:
        return exercise.fault(reply.value, *args)
    return mismatch(reply.value, right_result(exercise, args))


def right_result(exercise: CodeExercise, args: Args) -> Any:
    return plain(exercise.solution(*deepcopy(args)))


def failed_behaviours(trials: Sequence[Trial]) -> list[Behaviour]:
    return list(dict.fromkeys(t.behaviour for t in trials if t.fault and t.behaviour))


def points_earned(exercise: CodeExercise, trials: Sequence[Trial]) -> float:
    """A behaviour earns its points if the function is right on all its inputs.

    A function that fails only on small inputs loses the points of the cheapest behaviour.
    """
    lost = sum(behaviour.points for behaviour in failed_behaviours(trials))
    if not lost and any(trial.fault for trial in trials):
        lost = min(behaviour.points for behaviour in exercise.behaviours)
    return exercise.points - lost
