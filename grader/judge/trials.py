"""Call a student's function on an exercise's inputs, check each result, and retry a trial."""

import marshal
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from grader.judge.batch import Batch
from grader.judge.exercise import Args, Behaviour, CodeExercise
from grader.judge.marks import Mistake
from grader.judge.reply import Reply
from grader.judge.values import as_plain, copied, exact_key, mismatch

Call = Callable[[Args], Reply]
CallEach = Callable[[Batch], Iterable[Reply]]  # gives what `one_by_one` does
MAX_REMEMBERED = 8  # right results for one input, which differ in rounding or in how ties fall
WRONG_FORM_SHARE = 0.75  # of the points, for right content in another form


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


@dataclass(frozen=True)
class Results:
    """Trials as a key for a cache. Two are equal only if their inputs, values and faults are."""

    trials: Sequence[Trial] = field(compare=False)
    key: object

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> Self:
        compared = [(t.args, t.reply.value, bool(t.reply.error), bool(t.fault)) for t in trials]
        return cls(trials, exact_key(compared))


@dataclass(frozen=True)
class Correction:
    """What may make a function right: another form for its results, or an edit of its code.

    `retry(trial)` gives the trial's outcome with the correction made. If it works, the function
    has made the `mistakes`, and keeps `share` of the points that it earns when corrected. `edit`
    describes a change to the code.
    """

    mistakes: tuple[Mistake, ...]
    retry: Callable[[Trial], Reply]
    share: float = 0
    edit: str = ""


class Inputs:
    """An exercise's inputs, drawn once, on which any number of functions can be tried.

    Most right functions return the very same values, so a value that has passed on an input is not
    checked on it again.
    """

    def __init__(self, exercise: CodeExercise, rng: np.random.Generator) -> None:
        self._exercise = exercise
        self._batches = [
            Batch([*behaviour.random_inputs(rng), *behaviour.cases.values()])
            for behaviour in exercise.behaviours
        ]
        self._small = Batch(exercise.small_inputs)
        self._passed: dict[tuple[Batch, int], set[bytes]] = defaultdict(set)  # by place in a batch

    def trials(self, call_each: CallEach) -> list[Trial]:
        """A trial for each behaviour's random and constructed inputs, then for the small inputs.

        A call that hangs is slow, so it ends its behaviour, and the small inputs are left out.
        """
        trials: list[Trial] = []
        for behaviour, batch in zip(self._exercise.behaviours, self._batches, strict=True):
            trials += self._trials_of(batch, call_each(batch), behaviour)
        if not any(trial.reply.fatal for trial in trials):
            trials += self._trials_of(self._small, call_each(self._small), None)
        return trials

    def _trials_of(
        self, batch: Batch, replies: Iterable[Reply], behaviour: Behaviour | None
    ) -> Iterator[Trial]:
        for place, (args, reply) in enumerate(zip(batch.inputs, replies, strict=False)):
            fault = self._fault(args, reply, self._passed[batch, place])
            yield Trial(args, reply, fault, behaviour)

    def _fault(self, args: Args, reply: Reply, passed: set[bytes]) -> str | None:
        """As `fault_in`. `passed` holds the values that were right on this input, and may grow."""
        exact = marshal.dumps(reply.value, 2)  # unlike ==, this tells 1 from 1.0 and from True
        if exact in passed and not reply.error:
            return None
        fault = fault_in(reply, self._exercise, args)
        if fault is None and len(passed) < MAX_REMEMBERED:
            passed.add(exact)
        return fault


def run_trials(exercise: CodeExercise, call: Call, rng: np.random.Generator) -> list[Trial]:
    """The trials of one function, on newly drawn inputs."""
    return Inputs(exercise, rng).trials(partial(one_by_one, call))


def one_by_one(call: Call, batch: Batch) -> Iterator[Reply]:
    """The reply for each input in turn, up to the first that is fatal."""
    for args in batch.inputs:
        yield (reply := call(args))
        if reply.fatal:
            return


def check_reply(
    exercise: CodeExercise, args: Args, reply: Reply, behaviour: Behaviour | None = None
) -> Trial:
    """The trial for a call that had this outcome."""
    return Trial(args, reply, fault_in(reply, exercise, args), behaviour)


def retry_with(exercise: CodeExercise, trial: Trial, correction: Correction) -> Trial:
    """The trial as it turns out with the correction made."""
    reply = correction.retry(trial)
    if reply == trial.reply:
        return trial
    return check_reply(exercise, trial.args, reply, trial.behaviour)


def has_new_result(before: Trial, after: Trial) -> bool:
    """Did the function return something else the second time?"""
    return repr(before.reply.value) != repr(after.reply.value)  # repr, since NaN != NaN


def fault_in(reply: Reply, exercise: CodeExercise, args: Args) -> str | None:
    """Why the outcome of one call is wrong, or None if it is right."""
    if reply.error:
        inside = "" if reply.function in ("", exercise.id) else f" in your {reply.function}"
        line = f"\nat the line: {reply.line}" if reply.line else ""
        return f"It stopped{inside}: {reply.error}{line}"
    if exercise.fault:
        return exercise.fault(reply.value, *copied(args))
    return mismatch(reply.value, reference_result(exercise, args))


def right_result(exercise: CodeExercise, args: Args) -> Any:
    """What the model solution returns, as JSON. The arguments are not changed."""
    return as_plain(exercise.solution(*copied(args)))


def model_reply(exercise: CodeExercise, args: Args) -> Reply:
    """The outcome of a call of the model solution."""
    return Reply(right_result(exercise, args))


def reference_result(exercise: CodeExercise, args: Args) -> Any:
    """As `right_result`, but from the solution's fallback if it needs a package that is missing."""
    try:
        return right_result(exercise, args)
    except ImportError:
        if exercise.solution not in exercise.fallbacks:
            raise
        return as_plain(exercise.fallbacks[exercise.solution](*copied(args)))


def failed_behaviours(trials: Sequence[Trial]) -> list[Behaviour]:
    return list(dict.fromkeys(t.behaviour for t in trials if t.fault and t.behaviour))


def points_earned(exercise: CodeExercise, trials: Sequence[Trial]) -> float:
    """The points of the behaviours on whose inputs the function is always right.

    A function that fails only on small inputs loses the points of the cheapest behaviour.
    """
    lost = sum(behaviour.points for behaviour in failed_behaviours(trials))
    if not lost and any(trial.fault for trial in trials):
        lost = min(behaviour.points for behaviour in exercise.behaviours)
    return exercise.points - lost
