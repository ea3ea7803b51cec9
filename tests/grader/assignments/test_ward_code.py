import re

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage

import lecture_lib as ll
from grader.assignments.ward import lance_williams, ward_increment
from grader.assignments.ward import neighbour_chain as chain
from grader.assignments.ward.sse import sse
from grader.assignments.ward.twists import TWISTS
from grader.judge.values import as_plain
from tests.grader.assignments.answers.tools import edited
from tests.grader.assignments.answers.ward import lance_williams as update_answers
from tests.grader.assignments.answers.ward import neighbour_chain as answers
from tests.grader.assignments.answers.ward import sse as sse_answers
from tests.grader.assignments.answers.ward.twists import cubic
from tests.grader.assignments.answers.ward.ward_increment import by_formula
from tests.grader.assignments.harness import answers_to, functions, judged

LINE = np.array([[0.0], [3], [10], [15], [16]])
BOOKS_RUN = "0 1 0+1@3 0 2 3 4 3+4@1 3 2+3@6 2 0+2@16"


def steps(text):
    """A push is written 2, and a merge 0+1@3."""
    numbers = [list(map(float, re.split("[+@]", word))) for word in text.split()]
    return [["push" if len(step) == 1 else "merge", *step] for step in numbers]


def test_the_model_solutions_agree_with_the_library():
    for X in np.random.default_rng(0).normal(size=(20, 7, 3)):
        assert sse(X) == pytest.approx(ll.sse(X))
        expected = ll.ward_increment(X, [0, 1], [2, 3, 4, 5, 6])
        assert ward_increment.ward_increment(X[:2], X[2:]) == pytest.approx(expected)


@pytest.mark.parametrize("method", ["centroid", "median", "ward"])
def test_the_judges_update_gives_scipys_last_height(method):
    for X in np.random.default_rng(0).normal(size=(10, 9, 2)):
        tree, step = linkage(X, method), ll.merge_steps(X, method)[-2]
        H, sizes = step.linkage.heights(step.before), np.array(list(map(len, step.clusters)))
        a, b, k = step.i, step.j, [3 - step.i - step.j]
        args = H[a, k], H[b, k], H[a, b], sizes[a], sizes[b], sizes[k], method
        assert lance_williams.reference(*args) == pytest.approx([tree[-1, 2]])


@pytest.mark.parametrize("method", ["complete", "ward"])
def test_valid_chains_have_scipys_heights_and_the_librarys_chain_is_valid(method):
    rng = np.random.default_rng(0)
    for X in rng.normal(size=(10, 12, 2)):
        for function in [chain.neighbour_chain, answers.from_points, answers.by_library]:
            taken = as_plain(function(X, method))
            assert chain.fault(taken, X, method) is None
            heights = sorted(step[3] for step in taken if step[0] == "merge")
            assert heights == pytest.approx(linkage(X, method)[:, 2])
        tied = X.round()
        assert chain.fault(as_plain(answers.by_library(tied, method)), tied, method) is None


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (BOOKS_RUN, None),
        ("4 3 4+3@1 2 3 2+3@6 1 0 1+0@3 2 0 0+2@16", None),
        ("0 2", "result[1] pushes 2 onto the chain [0], but the nearest to 0 is 1"),
        ("0 1 0", "pushes 0, which is already in the chain [0, 1]"),
        ("0 1 0+1@3 1", "the clusters in play, by their lowest rows, are [0, 2, 3, 4]"),
        ("0 1 0+1@4", "at height 4, but their height is 3"),
        ("0 1 3+4@1", "not the last two in the chain [0, 1]"),
        ("2 3 2+3@5", "the nearest to 3 is 4, at height 1, and not 2, at 5"),
        ("0 1 0+1@3", "end while the clusters [0, 2, 3, 4] are still in play"),
        (f"{BOOKS_RUN} 0", "result[12] comes after the last merge"),
    ],
)
def test_the_first_wrong_step_is_told(text, fault):
    found = chain.fault(steps(text), LINE, "complete")
    assert fault in found if fault else found is None


@pytest.mark.parametrize("text", ["0 1 0+1@1 2 0 0+2@2", "0 1 2 1+2@1 1 0+1@2"])
def test_in_a_tie_the_chain_may_turn_back_or_go_on(text):
    assert chain.fault(steps(text), np.array([[0.0], [1], [2]]), "complete") is None


def test_a_mistake_about_ward_leaves_the_marks_for_complete_linkage():
    mark = judged(chain.EXERCISE, lambda X, m: answers.by_argmin(X, m, report=abs), 0)
    assert mark.score == 3
    assert [text for *_, text, marked in mark.pictures["Your result"]["cells"] if marked] == ["M"]


@pytest.mark.parametrize("rule", TWISTS)
def test_a_twists_worked_example_is_right(rule):
    def evaluated(tex):
        tex = re.sub(r"\\frac(\d)(\d)", r"\\frac{\1}{\2}", tex)
        tex = re.sub(r"\\frac\{(\d+)\}\{(\d+)\} \\cdot", r"\1 / \2 *", tex)
        tex = re.sub(r"\\sqrt\[3\]\{(.*)\}", r"(\1) ** (1 / 3)", tex)
        return eval(re.sub(r"\\sqrt\{(.*)\}", r"(\1) ** 0.5", tex))

    sides = re.search(r"new distance is \$(.*) = (.*)\$", TWISTS[rule].task).groups()
    [expected] = answers_to("ward", rule).right[0](np.r_[6.0], np.r_[10.0], 4, 3, 1, [4])
    assert list(map(evaluated, sides)) == pytest.approx([expected] * 2)


def test_a_wrong_increment_is_shown_its_parts():
    told = ward_increment.fault(50, np.array([[0.0], [2]]), np.array([[5.0], [9]]))
    assert "SSE(A) is 2, SSE(B) is 8, and the SSE of their union is 46." in told
    assert "46 − 2 − 8 = 36" in told


@pytest.mark.parametrize("key", ["lance_williams", *TWISTS])
def test_the_working_for_a_wrong_entry_adds_up_to_the_right_one(key):
    exercise, rng = functions("ward")[key], np.random.default_rng(0)
    for behaviour in exercise.behaviours * 10:
        args = behaviour.draw(rng, 4)
        right = np.array(answers_to("ward", key).right[0](*args))
        working = exercise.fault((right + [0, 1, 1]).tolist(), *args).splitlines()[-1]
        formula, total = re.match(r"(.*) = ([\d.]*\d)", working).groups()
        formula = formula.translate(str.maketrans({"×": "*", "²": "**2", "³": "**3"}))
        assert eval(re.sub(r"\|(.*)\|", r"abs(\1)", formula)) == pytest.approx(float(total))
        assert float(working.split()[-1].rstrip(".")) == pytest.approx(right[1])


@pytest.mark.parametrize(
    ("key", "function", "changes"),
    [
        ("sse", sse_answers.sse, ("axis=0", "")),
        ("ward_increment", by_formula, ("axis=0", "")),
        ("lance_williams", update_answers.lance_williams, ("(a / m, b / m,", "(0.5, 0.5,")),
        ("lance_williams", update_answers.lance_williams, ("m = a + b", "m, k = a + b, k[0]")),
        ("neighbour_chain", answers.by_matrix, ("n[a] += n[b]", "pass")),
        ("neighbour_chain", answers.by_matrix, ("n[a] += n[b]", "n[a] += n[b]; chain = []")),
        ("cubic", cubic, ("* x**3", "* near_row**3")),
    ],
)
def test_the_visible_tests_catch_a_common_mistake(key, function, changes):
    exercise = functions("ward")[key]
    exec(exercise.tests, {"np": np, exercise.id: function})
    wrong = edited(function, *changes)
    notebook = wrong.__globals__  # so that it sees the names that the tests define
    notebook[exercise.id] = wrong
    with pytest.raises(AssertionError):
        exec(exercise.tests, notebook)
