"""Judges functions in this process, as the sandbox would pass their results on.

answers/NAME.py holds an assignment's synthetic answers, by exercise or, for the twist, by rule:

- RIGHT maps each to two or more right functions that are built unlike the model solution.
- WRONG lists (exercise, function, the id of its mistake, a tuple of ids, or None).
- WILD maps each to `draw(rng)`: any arguments that the task allows, drawn without the
  exercise's own generators. benchmarks/mutants.py uses them to tell which mutants differ.
"""

from copy import deepcopy
from functools import cache, partial
from importlib import import_module

import numpy as np

from grader.assignments import NAMES, built_in
from grader.judge.assignment import generator
from grader.judge.code import judge_code
from grader.judge.pencil import draw_pool
from grader.judge.repairs import Source
from grader.judge.reply import Reply
from grader.judge.values import plain


def answers(name):
    return import_module(f"{__package__}.answers.{name}")


def functions(name):
    assignment = built_in(name)
    return {exercise.id: exercise for exercise in assignment.code} | dict(assignment.twists)


def reply(function, args):
    try:
        with np.errstate(all="ignore"):
            return Reply(plain(function(*deepcopy(args))))
    except Exception as error:
        return Reply(error=repr(error))


def judged(exercise, function, seed):
    return judge_code(exercise, lambda args: reply(function, args), generator(seed, exercise.id))


def judged_source(exercise, code, seed=0):
    """As `judged`, for a function given as text, which the judge may also edit."""

    def defined(statements):
        names = {"np": np}
        exec("\n".join(statements), names)
        return names[exercise.id]

    function = defined([code])
    source = Source([code], lambda edited, args: reply(lambda *a: defined(edited)(*a), args))
    return judge_code(exercise, partial(reply, function), generator(seed, exercise.id), source)


def ids(mistakes):
    """The third entry of a row of WRONG, as a set."""
    return {mistakes} - {None} if not isinstance(mistakes, tuple) else set(mistakes)


@cache
def thousand(name, problem_id):
    """1,000 instances of a problem, in pools as a release draws them."""
    [problem] = [p for p in built_in(name).pencil if p.id == problem_id]
    return [i for seed in range(20) for i in draw_pool(problem, generator(seed, problem_id), 50)]


FUNCTIONS = [(name, key) for name in NAMES for key in functions(name)]
PROBLEMS = [(name, problem.id) for name in NAMES for problem in built_in(name).pencil]
