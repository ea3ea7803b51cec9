"""Every exercise can be judged with NumPy alone, as it must be in a browser."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from grader.assignments import NAMES, built_in
from grader.course.solutions import check_solutions
from grader.errors import CourseError
from grader.judge.trials import reference_result, right_result
from grader.judge.values import as_plain
from tests.grader.assignments.harness import FUNCTIONS, functions

WITHOUT_OTHER_PACKAGES = """
import sys
sys.modules.update(scipy=None, matplotlib=None, psutil=None)  # so that importing them fails

from dataclasses import replace
from grader.assignments import NAMES, built_in
from grader.judge.pencil import judge_pencil
from grader.judge.trials import reference_result
from tests.grader.assignments.harness import functions, instances, judged

def spoilt(result):
    return result[:-1] + result[:1] if isinstance(result, list) else result + 1

for name in NAMES:
    for problem in built_in(name).pencil:
        [instance] = instances(name, problem.id, 1)
        assert judge_pencil(problem, instance, instance.key).score == problem.points
        for answers in instance.slips.values():
            assert judge_pencil(problem, instance, answers).score < problem.points
    for key, exercise in functions(name).items():
        exercise = replace(exercise, small=None)  # for speed
        right = judged(exercise, lambda *args: reference_result(exercise, args), 0)
        wrong = judged(exercise, lambda *args: spoilt(reference_result(exercise, args)), 0)
        assert right.score == exercise.points, (key, right.text)
        assert wrong.score < exercise.points and "A right result" in wrong.pictures, key
    print(name)
"""
WITH_FALLBACKS = [(name, key) for name, key in FUNCTIONS if functions(name)[key].fallbacks]


@pytest.fixture
def without_scipy(monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.sparse.csgraph", None)


def test_right_and_wrong_answers_are_judged_without_scipy_matplotlib_and_psutil():
    command = [sys.executable, "-c", WITHOUT_OTHER_PACKAGES]
    run = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert run.stdout.split() == list(NAMES), run.stderr


@pytest.mark.parametrize(("name", "key"), WITH_FALLBACKS)
def test_a_fallback_gives_exactly_the_solutions_results(name, key):
    exercise = functions(name)[key]
    for args in exercise.fixed_inputs:
        fallback = exercise.fallbacks[exercise.solution]
        assert as_plain(fallback(*args)) == right_result(exercise, args)


def test_a_fallback_never_stands_in_for_another_solution(without_scipy):
    twists = built_in("dbscan").twists
    exercise = twists["weights"]
    args = exercise.fixed_inputs[0]
    assert reference_result(replace(exercise, solution=lambda *args: "mine"), args) == "mine"
    with pytest.raises(ImportError):
        reference_result(replace(exercise, solution=twists["days"].solution), args)


def test_checking_a_solution_runs_it_and_not_its_fallback(without_scipy):
    with pytest.raises(CourseError, match="scipy"):
        check_solutions(built_in("dbscan").only(["dbscan_variant"]), "secret")
