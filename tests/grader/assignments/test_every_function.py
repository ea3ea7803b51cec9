"""What holds for every code exercise: in one course, and in many in the slow tests."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from grader.assignments import NAMES, built_in
from grader.course.assignments import fault_in as fault_in_definition
from grader.judge.assignment import GENERAL_MISTAKES, seeded_generator
from grader.judge.code import judge_code
from grader.judge.reply import Reply
from grader.judge.trials import fault_in
from grader.judge.values import as_plain
from grader.pages.pictures import image_url
from tests.grader.assignments.harness import FUNCTIONS, answers_to, functions, ids, judged, reply

WRONG = [
    (name, key, place)
    for name, key in FUNCTIONS
    for place in range(len(answers_to(name, key).wrong))
]


def sharing_fixed_inputs(exercise, function):
    """The exercise and a call of the function, for judging it in several courses.

    All courses have the same fixed inputs, so the function runs only once on those. Shrinking
    changes only the example, so it is left out.
    """
    fixed = {tuple(map(id, args)): args for args in exercise.fixed_inputs}
    replies = {key: reply(function, args) for key, args in fixed.items()}

    def call(args):
        return replies.get(tuple(map(id, args))) or reply(function, args)

    shared = replace(exercise, smaller=None)
    vars(shared)["small_inputs"] = exercise.small_inputs  # the same objects, so that ids match
    return shared, call


@pytest.mark.parametrize("name", NAMES)
def test_the_assignment_is_whole(name):
    assignment = built_in(name)
    assert fault_in_definition(assignment) is None
    assert len(assignment.pencil) >= 4, "with fewer, two students may well share a sheet"
    assert assignment.code and assignment.written and len(assignment.twists) >= 4
    assert len({(twist.id, twist.points) for twist in assignment.twists.values()}) == 1


@pytest.mark.parametrize(("name", "key"), FUNCTIONS)
def test_right_functions_get_full_marks(name, key):
    exercise, others = functions(name)[key], answers_to(name, key).right
    assert len(others) >= 2
    for function in [exercise.solution, *others]:
        mark = judged(exercise, function, 0)
        assert mark.score == mark.max_score, mark.text


@pytest.mark.slow
@pytest.mark.parametrize(("name", "key"), FUNCTIONS)
def test_right_functions_get_full_marks_on_50_seeds(name, key):
    """Only the random inputs differ. A twist is tried on those of the 50 that pick its rule."""
    exercise = functions(name)[key]
    seeds = [s for s in range(50) if exercise in built_in(name).with_seed(s).functions]
    assert len(seeds) >= 5
    without_cases = [replace(behaviour, cases={}) for behaviour in exercise.behaviours]
    random_part = replace(exercise, behaviours=without_cases, small=None)
    for function in [exercise.solution, *answers_to(name, key).right]:
        for seed in seeds:
            mark = judged(random_part, function, seed)
            assert mark.score == mark.max_score, mark.text


@pytest.mark.parametrize(("name", "key"), FUNCTIONS)
def test_right_functions_are_right_on_anything_that_the_task_allows(name, key):
    exercise, rng = functions(name)[key], seeded_generator(key)
    for args in [answers_to(name, key).any_input(rng) for _ in range(20)]:
        for function in [exercise.solution, *answers_to(name, key).right]:
            assert fault_in(reply(function, args), exercise, args) is None, args


@pytest.mark.parametrize(("name", "key", "place"), WRONG)
def test_a_wrong_function_loses_marks_and_is_told_why(name, key, place):
    function, mistakes = answers_to(name, key).wrong[place]
    mark = judged(functions(name)[key], function, 0)
    assert set(mark.mistakes) == ids(mistakes), mark.text
    assert mark.score < mark.max_score
    assert "A right result" in mark.pictures


@pytest.mark.slow
@pytest.mark.parametrize(("name", "key", "place"), WRONG)
def test_a_wrong_function_loses_the_same_marks_in_any_course(name, key, place):
    function, mistakes = answers_to(name, key).wrong[place]
    exercise, call = sharing_fixed_inputs(functions(name)[key], function)
    marks = [judge_code(exercise, call, seeded_generator(seed, exercise.id)) for seed in range(5)]
    for mark in marks:
        assert (mark.score, set(mark.mistakes)) == (marks[0].score, ids(mistakes)), mark.text


@pytest.mark.slow
@pytest.mark.parametrize(("name", "key"), FUNCTIONS)
def test_a_wrong_function_fails_the_same_behaviours_in_any_course(name, key):
    """If not, add a constructed case, or keep the generator from drawing another's inputs."""
    exercise = functions(name)[key]

    def fails(function, inputs):
        return any(fault_in(reply(function, args), exercise, args) for args in inputs)

    for behaviour in exercise.behaviours:
        drawn = [behaviour.random_inputs(seeded_generator(seed)) for seed in range(30)]
        for place, (function, _) in enumerate(answers_to(name, key).wrong):
            if not fails(function, behaviour.cases.values()):
                outcomes = {fails(function, inputs) for inputs in drawn}
                assert len(outcomes) == 1, (behaviour.name, place)


@pytest.mark.parametrize(("name", "key"), FUNCTIONS)
def test_every_function_has_constructed_cases_and_small_inputs(name, key):
    exercise = functions(name)[key]
    assert any(behaviour.cases for behaviour in exercise.behaviours)
    assert len(set(map(repr, exercise.small_inputs))) >= 50


@pytest.mark.parametrize(("name", "key", "place"), WRONG)
def test_a_wrong_function_is_caught_without_the_courses_secret(name, key, place):
    function, _ = answers_to(name, key).wrong[place]
    exercise = functions(name)[key]
    assert any(fault_in(reply(function, args), exercise, args) for args in exercise.fixed_inputs)


@pytest.mark.parametrize("name", NAMES)
def test_every_catalogued_mistake_is_tried(name):
    """A mistake that a twist's rules share is tried under at least one of them."""
    known = functions(name)
    catalogue = {(e.id, mistake.id) for e in known.values() for mistake in e.named_mistakes}
    named = [(key, ids(made)) for key in known for _, made in answers_to(name, key).wrong]
    tried = {(known[key].id, mistake) for key, mistakes in named for mistake in mistakes}
    general = {mistake.id for mistake in GENERAL_MISTAKES}
    assert catalogue <= tried and all(mistake in general for _, mistake in tried - catalogue)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_the_answer_to_one_twist_solves_no_other(name):
    twists = built_in(name).twists
    for rule, twist in twists.items():
        for other in set(twists) - {rule}:
            assert judged(twist, twists[other].solution, 0).score <= twist.points / 2, (rule, other)


@pytest.mark.parametrize(("name", "key"), FUNCTIONS)
def test_a_blank_gets_0_and_no_name(name, key):
    def blank(*args):
        raise NotImplementedError

    mark = judged(functions(name)[key], blank, 0)
    assert (mark.score, mark.mistake) == (0, None), mark.text


@pytest.mark.parametrize(("name", "key"), FUNCTIONS)
def test_an_endless_loop_gets_0_and_no_name(name, key):
    stopped = Reply(error="It ran for too long.", fatal=True)
    for seed in range(10):
        mark = judge_code(functions(name)[key], lambda args: stopped, seeded_generator(seed))
        assert (mark.score, mark.mistake) == (0, None), mark.text


@pytest.mark.slow
@pytest.mark.parametrize(("name", "key"), FUNCTIONS)
def test_nonsense_gets_0_and_no_name(name, key):
    exercise = functions(name)[key]

    def spoilt(change):
        def each(value):
            return list(map(each, value)) if isinstance(value, list) else change(value)

        return lambda *args: each(as_plain(exercise.solution(*args)))

    constants = [None, 0, 1, True, "text", [], [[]], [0], [[0, 1], [2]], {"a": 1}, 10**400]
    lazy = [lambda X, *_: X, lambda X, *_: X.max(), lambda X, *_: list(range(len(X)))]
    lazy += [lambda X, *_: X[:, -1], lambda X, *_: np.zeros((len(X) - 1, 4))]
    for function in [*lazy, *(lambda *args, value=value: value for value in constants)]:
        mark = judged(exercise, function, 0)
        assert (mark.score, mark.mistake) == (0, None), mark.text
    sketches = {}
    for entry in [np.nan, np.inf, -7, 0, 1e300, 0.5, "$x^", None, [1]]:
        mark = judged(exercise, spoilt(lambda _, entry=entry: entry), 0)
        assert (mark.score, mark.mistake) == (0, None), mark.text
        json.dumps(asdict(mark), allow_nan=False)
        sketches |= {repr(sketch): sketch for sketch in mark.pictures.values()}
    assert sketches
    for sketch in sketches.values():
        assert sketch["alt"] and image_url(sketch)


@pytest.mark.parametrize(("name", "key"), FUNCTIONS)
def test_the_visible_tests_pass_right_functions_and_fail_a_blank(name, key):
    exercise = functions(name)[key]
    for function in [exercise.solution, *answers_to(name, key).right]:
        exec(exercise.tests, {"np": np, exercise.id: function})
    with pytest.raises((AssertionError, TypeError, IndexError, ValueError)):
        exec(exercise.tests, {"np": np, exercise.id: lambda *args: None})


def test_a_slip_that_spoils_every_result_keeps_a_third_only_if_it_is_named():
    exercise = functions("linkage")["distance_matrix"]
    squared = judged(exercise, lambda X: exercise.solution(X) ** 2, 0)
    cubed = judged(exercise, lambda X: exercise.solution(X) ** 3, 0)
    assert (squared.score, squared.mistake) == (0.7, "squared-distances")
    assert (cubed.score, cubed.mistake) == (0, None)
