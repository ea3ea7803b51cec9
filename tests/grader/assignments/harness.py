"""Judges functions in this process, as the sandbox would pass their results on.

The synthetic answers to an exercise are `ANSWERS` in answers/ASSIGNMENT/EXERCISE.py. In
answers/ASSIGNMENT/twists.py, `ANSWERS` maps each rule to its own.
"""

from copy import deepcopy
from functools import cache, partial
from importlib import import_module

import numpy as np
import pytest

from grader.assignments import NAMES, built_in
from grader.judge.assignment import seeded_generator
from grader.judge.code import judge_code
from grader.judge.pencil import draw_pool
from grader.judge.repairs import Source
from grader.judge.reply import Reply
from grader.judge.values import as_plain

POOL_SIZE = 50


def answers_to(name, key):
    """The `Answers` to an assignment's exercise, or to one rule of its twist."""
    folder = f"{__package__}.answers.{name}"
    if key in built_in(name).twists:
        return import_module(f"{folder}.twists").ANSWERS[key]
    return import_module(f"{folder}.{key}").ANSWERS


def functions(name):
    """The code exercises by id, and the twist under each of its rules."""
    assignment = built_in(name)
    return {exercise.id: exercise for exercise in assignment.code} | dict(assignment.twists)


def reply(function, args):
    try:
        with np.errstate(all="ignore"):
            return Reply(as_plain(function(*deepcopy(args))))
    except Exception as error:
        return Reply(error=repr(error))


def judged(exercise, function, seed):
    return judge_code(
        exercise, lambda args: reply(function, args), seeded_generator(seed, exercise.id)
    )


def judged_source(exercise, code, seed=0):
    """As `judged`, for a function given as text, which the judge may also edit."""

    def defined(statements):
        names = {"np": np}
        exec("\n".join(statements), names)
        return names[exercise.id]

    function = defined([code])
    source = Source([code], lambda edited, args: reply(lambda *a: defined(edited)(*a), args))
    return judge_code(
        exercise, partial(reply, function), seeded_generator(seed, exercise.id), source
    )


def ids(mistakes):
    """What a wrong answer must be told, as a set of ids."""
    return {mistakes} - {None} if not isinstance(mistakes, tuple) else set(mistakes)


def problem_in(name, problem_id):
    [problem] = [p for p in built_in(name).pencil if p.id == problem_id]
    return problem


def instances(name, problem_id, count):
    """The first instances of a problem, from pools of 50 as a release draws them."""
    sizes = [min(POOL_SIZE, count - start) for start in range(0, count, POOL_SIZE)]
    return [i for seed, size in enumerate(sizes) for i in _pool(name, problem_id, seed, size)]


@cache
def _pool(name, problem_id, seed, size):
    return draw_pool(problem_in(name, problem_id), seeded_generator(seed, problem_id), size)


def quick_and_slow(argument, quick, slow):
    """Runs a test with one value of an argument in `make test`, and another in `make test-slow`."""
    values = [
        pytest.param(quick, id="quick"),
        pytest.param(slow, id="slow", marks=pytest.mark.slow),
    ]
    return pytest.mark.parametrize(argument, values)


FUNCTIONS = [(name, key) for name in NAMES for key in functions(name)]
PROBLEMS = [(name, problem.id) for name in NAMES for problem in built_in(name).pencil]
