"""How the judge scores and explains a wrong function, on an exercise made for these tests."""

from collections import namedtuple
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from grader.assignments.common.catalogue import catalogue
from grader.judge.assignment import seeded_generator
from grader.judge.code import judge_code, judge_trials
from grader.judge.exercise import Behaviour, CodeExercise, Form
from grader.judge.forms import ROUNDED, form_corrections
from grader.judge.marks import Mistake
from grader.judge.repairs import REPAIR_MISTAKES, Source
from grader.judge.reply import Reply
from grader.judge.trials import Inputs, Trial, one_by_one
from grader.judge.values import as_plain, matches
from tests.grader.assignments.harness import functions, judged, judged_source, reply

SQUARED, ZEROS, TWIN = (Mistake(name, name, "Advice.") for name in ("squared", "zeros", "twin"))


def nearest(X):
    """Each point's distance to the nearest other point."""
    return wrong(frozenset(), X)


def wrong(made, X):
    D = cdist(X, X) + np.diag([np.inf] * len(X))
    if ZEROS in made:
        D[D == 0] = 1000
    return D.min(axis=1) ** (2 if SQUARED in made else 1)


def could_give(made, value, X):
    return matches(value, wrong(made, X))


def with_duplicates(rng, n):
    X = rng.normal(size=(n, 2))
    return (np.vstack([X, X[:1]]),)


NEAREST = CodeExercise(
    solution=nearest,
    task="",
    tests="",
    behaviours=[
        Behaviour("different points", 3, lambda rng, n: (rng.normal(size=(n, 2)),)),
        Behaviour("duplicates", 2, with_duplicates),
        Behaviour("far points", 1, lambda rng, n: (1e6 * rng.normal(size=(n, 2)),)),
    ],
    mistakes=catalogue(could_give, [SQUARED], [ZEROS]),
    smaller=lambda X: ((np.delete(X, row, axis=0),) for row in range(len(X)) if len(X) > 2),
    small=lambda rng: (rng.integers(5, size=(rng.integers(2, 6), 2)).astype(float),),
)


def shown_inputs(mark):
    calls = [part.partition("\nreturned")[0] for part in mark.example.split("nearest(")[1:]]
    return [eval(call.removesuffix(")"), {"np": np}) for call in calls]


def has_duplicates(X):
    return len(np.unique(X, axis=0)) < len(X)


def test_two_mistakes_are_both_named_and_each_example_shows_its_own():
    mark = judged(NEAREST, lambda X: wrong({SQUARED, ZEROS}, X), 0)
    assert (mark.score, mark.mistakes) == (2, ["squared", "zeros"])
    assert [has_duplicates(X) for X in shown_inputs(mark)] == [False, True]


def test_a_mistake_is_named_though_it_also_crashes_on_inputs_that_it_spoils():
    def crashes(X):
        assert len(X) > 3 or not has_duplicates(X)
        return wrong({ZEROS}, X)

    mark = judged(NEAREST, crashes, 0)
    assert mark.mistakes == ["zeros"] and "returned" in mark.example


def test_a_crash_is_not_put_on_a_mistake_that_plays_no_part_in_it():
    def crashes(X):
        assert len(X) != 2
        return wrong({ZEROS}, X)

    mark = judged(NEAREST, crashes, 0)
    assert mark.score == 0
    assert mark.mistakes == ["zeros"] and "Something else is wrong too" in mark.message
    assert "AssertionError" in mark.example


def test_crashes_alone_name_nothing():
    def crashes(X):
        assert not has_duplicates(X)
        return nearest(X)

    assert judged(NEAREST, crashes, 0).mistakes == []


def test_mistakes_that_no_input_tells_apart_are_not_named():
    twins = {**NEAREST.mistakes, TWIN: NEAREST.mistakes[SQUARED,]}
    mark = judged(replace(NEAREST, mistakes=twins), lambda X: nearest(X) ** 2, 0)
    assert (mark.score, mark.mistakes) == (2, [])


def test_a_fault_that_only_small_inputs_show_costs_the_cheapest_behaviour_in_every_course():
    def rare(X):
        return nearest(X) + (np.ptp(X[:, 0]) == 0 < np.ptp(X[:, 1]))

    for seed in range(5):
        mark = judged(NEAREST, rare, seed)
        assert (mark.score, mark.message) == (5, "Not right for: some small inputs.")


def test_a_constructed_case_counts_for_its_behaviour():
    first, *others = NEAREST.behaviours
    hard = replace(first, cases={"thirty points in a row": (np.arange(30.0)[:, None],)})
    exercise = replace(NEAREST, behaviours=[hard, *others])
    assert judged(exercise, lambda X: nearest(X)[:29], 0).score == 3


@pytest.mark.parametrize(
    ("form", "mistakes"),
    [
        (lambda d: (d, d.argmin()), ["extra-value"]),
        (lambda d: {"count": len(d), "distances": d}, ["extra-value"]),
        (lambda d: dict(enumerate(d)), ["dictionary-for-list"]),
        (lambda d: d[:, None], ["extra-dimension"]),
        (lambda d: [d], ["extra-dimension"]),
        (lambda d: [repr(float(x)) for x in d], ["numbers-as-text"]),
        (lambda d: d.round(2), ["rounded"]),
        (lambda d: np.floor(d * 1000) / 1000, ["rounded"]),
        (lambda d: dict(enumerate(d.round(2))), ["dictionary-for-list", "rounded"]),
        (lambda d: [f"{x:.4f}" for x in d], ["numbers-as-text", "rounded"]),
        (lambda d: ("done", d.round(3)), ["extra-value", "rounded"]),
    ],
)
def test_right_content_in_another_form_keeps_three_quarters(form, mistakes):
    mark = judged(NEAREST, lambda X: form(nearest(X)), 0)
    assert (mark.score, mark.mistakes) == (4.5, mistakes)
    assert mark.message.startswith("The content is right")
    assert len(shown_inputs(mark)[0]) >= 4


def test_another_form_and_a_mistake_are_both_named():
    mark = judged(NEAREST, lambda X: (wrong({ZEROS}, X), len(X)), 0)
    assert (mark.score, mark.mistakes) == (3, ["extra-value", "zeros"])


@pytest.mark.parametrize(
    "junk", [lambda X: (X[:, 0], X[:, 1]), lambda X: X[:, :1].round(1), lambda X: {0: 0}]
)
def test_junk_in_another_form_earns_nothing(junk):
    mark = judged(NEAREST, junk, 0)
    assert (mark.score, mark.mistakes) == (0, [])


LOOPS = """
import math
def nearest(X):
    n = len(X)
    D = [[0] * n for _ in range(n)]
    for i in range(n):
        for j in range(n):
            D[i][j] = math.sqrt(sum((X[i] - X[j]) ** 2))
    out = []
    for i in range(n):
        best = math.inf
        for j in range(n):
            if j != i and D[i][j] < best:
                best = D[i][j]
        out.append(best)
    return out
"""
COUNTED = """
def nearest(X):
    out = []
    for point in X:
        distances = np.linalg.norm(X - point, axis=1)
        out.append(min(d for d in distances if (distances <= d).sum() > 1))
    return out
"""
BLOCKS = """
def nearest(X):
    D = np.linalg.norm(X[:, None] - X, axis=2)
    rows = list(range(len(X)))
    out = np.zeros(len(X))
    for i in rows:
        others = rows.copy()
        others.remove(i)
        out[i] = D[np.ix_([i], others)].min(axis=1)[0]
    return out
"""
EMPTIED = """
def nearest(X):
    todo, out = list(range(len(X))), []
    for i in list(todo):
        todo.remove(i)
        out.append(np.linalg.norm(np.delete(X, i, 0) - X[i], axis=1).min())
    return out
"""
TWO_REMOVED = """
def nearest(X):
    out = []
    for i in range(len(X)):
        others = [*X, None]
        del others[len(X)]
        del others[i]
        out.append(np.linalg.norm(others - X[i], axis=1).min())
    return out
"""
LAST_FIRST = "del others[len(X)]\n        del others[i]"
SLIPS = [
    ("positions-shifted", TWO_REMOVED, LAST_FIRST, "del others[i]\n        del others[len(X)]"),
    (
        "not-reset",
        LOOPS,
        "for i in range(n):\n        best = math.inf",
        "best = math.inf\n    for i in range(n):",
    ),
    ("aliased-rows", LOOPS, "[[0] * n for _ in range(n)]", "[[0] * n] * n"),
    ("state-kept", LOOPS.replace("    out = []\n", ""), "(X):", "(X, out=[]):"),
    ("sentinel", LOOPS, "math.inf", "9999"),
    ("sentinel", LOOPS, "math.inf", "10**4"),
    ("global-for-argument", LOOPS + "spots = np.eye(3)", "X[i] - X[j]", "spots[i] - spots[j]"),
    ("return-in-loop", LOOPS, "    return out", "        return out"),
    ("return-missing", LOOPS, "return out", "print(out)"),
    ("return-missing", LOOPS, "return out", ""),
    ("caret-for-power", LOOPS, "** 2", "^ 2"),
    ("is-for-equals", LOOPS, "j != i", "np.int64(j) is not i"),
    ("range-off-by-one", LOOPS, "range(n):\n            if", "range(1, n):\n            if"),
    ("range-off-by-one", LOOPS, "range(n):\n        best", "range(n - 1):\n        best"),
    ("comparison-at-equality", COUNTED, "> 1", ">= 1"),
    ("smaller-and-larger-swapped", COUNTED, "min(", "max("),
    ("wrong-axis", COUNTED, "axis=1", "axis=0"),
    ("paired-indices", BLOCKS, "np.ix_([i], others)", "[i], others"),
    ("fractions-lost", BLOCKS, "np.zeros(len(X))", "np.array([0] * len(X))"),
    ("copy-missing", BLOCKS, "rows.copy()", "rows"),
    ("changed-in-loop", EMPTIED, "list(todo)", "todo"),
    ("root-missing", LOOPS, "math.sqrt(sum((X[i] - X[j]) ** 2))", "sum((X[i] - X[j]) ** 2)"),
    ("rounded", LOOPS, "X[i] - X[j]", "np.round(X[i] - X[j], 3)"),
]


@pytest.mark.parametrize(("mistake", "code", "right", "slip"), SLIPS, ids=[s[0] for s in SLIPS])
def test_a_slip_of_python_is_named_without_any_catalogue(mistake, code, right, slip):
    assert right in code
    mark = judged_source(replace(NEAREST, mistakes={}), code.replace(right, slip))
    assert mark.mistakes == [mistake], mark.text
    assert 2 <= mark.score < 6


def test_every_slip_of_python_is_tried():
    assert {mistake.id for mistake in REPAIR_MISTAKES} == {row[0] for row in SLIPS}


def test_the_feedback_shows_the_line_and_an_input_on_which_it_matters():
    mark = judged_source(NEAREST, LOOPS.replace("math.inf", "9999"))
    assert "Change\n  best = 9999\nto\n  best = np.inf" in mark.example
    assert nearest(*shown_inputs(mark)).max() > 9999


def test_a_slip_of_python_and_a_catalogued_mistake_are_both_named():
    code = LOOPS.replace("math.inf", "9999").replace("math.sqrt", "")
    assert judged_source(NEAREST, code).mistakes == ["sentinel", "squared"]


def test_a_suspicious_line_that_does_no_harm_is_not_blamed():
    code = LOOPS.replace("    out = []", "    spare = [[9999] * n] * n\n    out = []")
    assert judged_source(NEAREST, code.replace("append(best)", "append(best + 1)")).mistakes == []


def test_an_edit_that_hangs_ends_the_search():
    edited = []

    def call_after(statements, args):
        if list(statements) == [COUNTED]:
            return reply(lambda X: nearest(X) + 1, args)
        edited.append(statements)
        return Reply(error="it did not finish", fatal=True)

    source = Source([COUNTED], call_after)
    mark = judge_code(
        NEAREST, lambda args: reply(lambda X: nearest(X) + 1, args), seeded_generator(0), source
    )
    assert (mark.score, mark.mistakes, len(edited)) == (0, [], 1)


def test_code_that_is_wrong_by_chance_is_not_told_that_it_keeps_state():
    code = COUNTED.replace("return out", "return np.add(out, luck.random() < 0.005)")
    for seed in range(10):
        source = f"import random\nluck = random.Random({seed})\n{code}"
        assert judged_source(NEAREST, source).mistakes == []


def test_two_slips_of_python_are_both_named():
    code = LOOPS.replace("math.inf", "9999").replace("append(best)", "append(round(best, 2))")
    mark = judged_source(NEAREST, code)
    assert (mark.score, mark.mistakes) == (2, ["sentinel", "rounded"])


def test_a_variable_of_an_outer_function_is_not_called_a_global():
    code = """
def nearest(X):
    row = 0
    def gap(i):
        return np.linalg.norm(np.delete(X, i, 0) - X[row], axis=1).min()
    return [gap(i) for i in range(len(X))]
"""
    assert judged_source(NEAREST, code).mistakes == []


def test_a_slip_that_causes_an_endless_loop_is_named():
    def call_after(statements, args):
        names = {"np": np}
        exec(statements[0], names)
        outcome = reply(names["nearest"], args)
        hangs = 9999 in (outcome.value or [])
        return Reply(error="it did not finish", fatal=True) if hangs else outcome

    source = Source([LOOPS.replace("math.inf", "9999")], call_after)
    mark = judge_code(NEAREST, partial(call_after, source.statements), seeded_generator(0), source)
    assert (mark.score, mark.mistakes) == (5, ["sentinel"])


@pytest.mark.parametrize(
    ("name", "key", "form", "mistake"),
    [
        ("divisive", "spanning_tree", lambda rows: [((a, b), d) for a, b, d in rows], "row-layout"),
        ("divisive", "spanning_tree", lambda rows: [(d, (a, b)) for a, b, d in rows], "row-layout"),
        (
            "divisive",
            "spanning_tree",
            lambda rows: {str((a, b)): d for a, b, d in rows},
            "dictionary-for-list",
        ),
        (
            "divisive",
            "bisecting_kmeans",
            lambda rows: [{"l": a, "r": b} for a, b in rows],
            "row-layout",
        ),
        (
            "dendrogram",
            "cophenetic_matrix",
            lambda C: {str((i, j)): C[i][j] for i in range(len(C)) for j in range(i)},
            "dictionary-for-list",
        ),
        ("capstone", "point-biserial", lambda r: [[1, r], [r, 1]], "extra-value"),
    ],
)
def test_tables_in_other_containers_keep_three_quarters(name, key, form, mistake):
    exercise = functions(name)[key]
    mark = judged(exercise, lambda *args: form(as_plain(exercise.solution(*args))), 0)
    assert (mark.score, mark.mistakes) == (0.75 * exercise.points, [mistake])
    assert "'(" not in mark.example


def test_a_value_that_has_passed_excuses_no_other_value_and_no_other_input():
    def fault(value, n):
        return None if value is None or (type(value) is int and value == n) else "Wrong."

    behaviour = Behaviour("any", 1, lambda rng, n: (n,), sizes=(0, 1))
    exercise = CodeExercise(abs, "", "", [behaviour], fault=fault)
    inputs = Inputs(exercise, seeded_generator(0))

    def faults(*replies):
        trials = inputs.trials(lambda given: replies[: len(given.inputs)])
        return [bool(trial.fault) for trial in trials]

    assert faults(Reply(0), Reply(1)) == faults(Reply(None), Reply(1)) == [False, False]
    assert faults(Reply(1), Reply(0)) == [True, True]
    assert faults(Reply(0.0), Reply(True)) == [True, True]
    assert faults(Reply(error="KeyError"), Reply(1)) == [True, False]


@pytest.mark.parametrize("verdict", [None, "Wrong."])
def test_a_check_that_changes_its_arguments_does_not_change_the_next_students_inputs(verdict):
    def spoil(value, row):
        row.fill(9)

    cases = {"constructed": (np.zeros(2),)}
    exercise = CodeExercise(
        np.cumsum,
        "",
        "",
        [Behaviour("any", 1, lambda rng, n: (np.zeros(n),), sizes=(2,), cases=cases)],
        fault=lambda value, row: spoil(value, row) or verdict,
        mistakes={Mistake("any", "any", ""): spoil},
        picture=spoil,
        smaller=lambda row: spoil(None, row) or (),
        forms=[Form(Mistake("form", "form", ""), spoil)],
        small=lambda rng: (np.zeros(2),),
    )

    def call(args):
        return Reply(args[0].tolist())

    inputs = Inputs(exercise, seeded_generator(0))
    for _student in range(2):
        trials = inputs.trials(partial(one_by_one, call))
        assert [trial.reply.value for trial in trials] == [[0, 0]] * 102
        judge_trials(exercise, call, trials, None)


def test_a_solution_may_change_the_objects_inside_an_array():
    def doubled(rows):
        rows[0]["weight"] *= 2
        return rows[0]["weight"]

    behaviour = Behaviour("any", 1, lambda rng, n: (np.array([{"weight": n}]),), sizes=(3,))
    inputs = Inputs(CodeExercise(doubled, "", "", [behaviour]), seeded_generator(0))
    for value in (6, 6.0):  # which differ, so that each is checked
        [trial] = inputs.trials(partial(one_by_one, lambda args, value=value: Reply(value)))
        assert trial.fault is None


def test_the_forms_found_for_one_student_serve_another_only_on_the_same_inputs():
    def can_be_rounding(second_point):
        trial = Trial((np.array([[0.0, 0.0], second_point]),), Reply([1.4, 1.4]), "wrong")
        return (ROUNDED,) in [each.mistakes for each in form_corrections(NEAREST, [trial])]

    assert [can_be_rounding(point) for point in ([9, 9], [1, 1], [9, 9])] == [False, True, False]


def test_arguments_of_an_instructors_own_class_are_diagnosed():
    Point = namedtuple("Point", "x y")  # pickle cannot find it, as in assignments/NAME.py
    exercise = CodeExercise(
        solution=lambda point: np.hypot(*point),
        task="",
        tests="",
        name="length",
        behaviours=[Behaviour("any", 1, lambda rng, n: (Point(n, rng.random()),))],
        mistakes={SQUARED: lambda value, point: matches(value, point.x**2 + point.y**2)},
    )
    assert judged(exercise, lambda point: np.hypot(*point) ** 2, 0).mistakes == ["squared"]
    assert judged(exercise, lambda point: np.hypot(*point) + 1, 0).mistakes == []
