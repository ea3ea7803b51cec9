import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist, directed_hausdorff

import lecture_lib as ll
from grader.assignments.linkage.agglomerate import first_fault, without_ties
from grader.assignments.linkage.cluster_distance import reference
from grader.assignments.linkage.twists import TWISTS, hausdorff
from tests.grader.assignments.answers.linkage import (
    agglomerate,
    cluster_distance,
    distance_matrix,
    twists,
    update_row,
)
from tests.grader.assignments.answers.tools import edited
from tests.grader.assignments.harness import answers_to, functions, judged

EXERCISES = functions("linkage")


@pytest.mark.parametrize(
    ("name", "function", "score"),
    [
        ("distance_matrix", lambda X: cdist(X[:, :2], X[:, :2]), 1),
        ("cluster_distance", cluster_distance.block({"complete": np.min}), 2),
        ("cluster_distance", cluster_distance.block({"complete": np.min, "single": np.max}), 1),
        ("cluster_distance", cluster_distance.without_zeros, 1),
        ("update_row", update_row.rows({"complete": np.min}), 2),
        ("agglomerate", agglomerate.by_definition, 9),
        ("agglomerate", agglomerate.with_scipy({"average": "weighted"}), 6),
        ("agglomerate", lambda D, m: agglomerate.by_definition(D, m, agglomerate.above_zero), 6),
        ("agglomerate", lambda D, m: agglomerate.by_definition(D, m, agglomerate.below_999), 3),
        ("agglomerate", lambda D, m: [(0, 1, 0.0, 2)] * (len(D) - 1), 0),
    ],
)
def test_a_bug_costs_the_behaviours_that_it_touches(name, function, score):
    assert judged(EXERCISES[name], function, 0).score == score


def test_no_mean_ties_for_the_closest_pair_in_the_behaviours_without_ties():
    rng = np.random.default_rng(0)
    for _ in range(30):
        [D] = without_ties(rng, 20)
        for step in ll.merge_steps(ll.Distances(D), "average"):
            assert np.isclose(step.before, step.height, rtol=1e-9).sum() == 2


def test_the_example_is_shrunk_to_the_fewest_points_that_show_the_mistake():
    mark = judged(EXERCISES["agglomerate"], agglomerate.with_scipy({"complete": "single"}), 0)
    call = mark.example.partition("\nreturned")[0]
    D, method = eval(call, {"np": np, "agglomerate": lambda *args: args})
    assert (D.shape, method) == ((3, 3), "complete")


@pytest.mark.parametrize("bug", ["keeps the row", "never grows"])
def test_a_fault_that_no_tree_would_show_is_marked_in_a_table(bug):
    picture = judged(EXERCISES["agglomerate"], agglomerate.buggy(bug), 0).pictures["Your result"]
    assert {y for _, y, _, marked in picture["cells"] if marked} == {-2}


def test_both_trees_of_a_tie_are_valid_and_a_mixture_is_not():
    D = cdist(*[[[0], [1], [2], [3.5]]] * 2)
    assert first_fault([(0, 1, 1, 2), (2, 3, 1.5, 2), (4, 5, 3.5, 4)], D, "complete") is None
    assert first_fault([(1, 2, 1, 2), (0, 4, 2, 3), (3, 5, 3.5, 4)], D, "complete") is None
    assert first_fault([(0, 1, 1, 2), (2, 4, 2, 3), (3, 5, 3.5, 4)], D, "complete") == (
        "Row 1 of the result (counting from 0) joins clusters 2 and 4, which are 2 apart, but a "
        "pair is at 1.5."
    )


def test_the_judges_cluster_distance_is_the_librarys():
    rng = np.random.default_rng(0)
    for D, a, b, method in (
        answers_to("linkage", "cluster_distance").any_input(rng) for _ in range(50)
    ):
        expected = ll.cluster_distance(ll.Distances(D), a, b, method)
        assert reference(D, a, b, method) == pytest.approx(expected)


def test_hausdorff_linkage_is_scipys_hausdorff_distance():
    for X in np.random.default_rng(0).normal(size=(20, 7, 2)):
        expected = max(directed_hausdorff(X[:3], X[3:])[0], directed_hausdorff(X[3:], X[:3])[0])
        assert hausdorff(cdist(X, X), [0, 1, 2], [3, 4, 5, 6]) == pytest.approx(expected)


@pytest.mark.parametrize("rule", TWISTS)
def test_a_twists_worked_example_is_right(rule):
    D = cdist(*[[[0], [4], [5], [7], [15]]] * 2)
    block = D[:2, 2:]
    trips = [*block.min(axis=1), *block.min(axis=0)]
    listed = {
        "minimax": D.max(axis=1),
        "mean-within": D[np.triu_indices(5, 1)],
        "closer-half": np.sort(block, None),
    }.get(rule, trips)
    steps, answer = re.search(r"are ([\d, and]+), so .* ([\d.]+)\.\n", TWISTS[rule].task).groups()
    assert list(map(int, re.findall(r"\d+", steps))) == list(listed)
    assert float(answer) == pytest.approx(
        answers_to("linkage", rule).right[0](D, [0, 1], [2, 3, 4])
    )


@pytest.mark.parametrize("rule", TWISTS)
@pytest.mark.parametrize("measure", [np.min, np.max, np.mean])
def test_no_linkage_of_the_book_earns_anything_on_a_twist(rule, measure):
    assert judged(TWISTS[rule], twists.across(measure), 0).score == 0


@pytest.mark.parametrize(
    ("key", "function", "changes"),
    [
        ("distance_matrix", distance_matrix.distance_matrix, ("len(X)))\n", "len(X)), int)\n")),
        ("distance_matrix", distance_matrix.distance_matrix, ("X):\n", "X):\n    X = X[:, :2]\n")),
        (
            "cluster_distance",
            cluster_distance.cluster_distance,
            (cluster_distance.ACROSS, "D[a, b]"),
        ),
        ("cluster_distance", cluster_distance.cluster_distance, ("len(found)", "len(b)")),
        ("cluster_distance", cluster_distance.cluster_distance, ("D[i, j]", "line[i, j]")),
        ("update_row", update_row.update_row, ("(m * p + n * q) / (m + n)", "(p + q) / 2")),
        ("agglomerate", agglomerate.by_members, ("D[i, j]", "line[i, j]")),
        ("agglomerate", agglomerate.by_matrix, ("size[i], size[j], m", "1, 1, m")),
        ("agglomerate", agglomerate.by_matrix, ("np.fill_diagonal(D, np.inf)", "D[D == 0] = 99")),
        ("minimax", twists.minimax, ("D[c, p]", "gaps[c, p]")),
        ("hausdorff", twists.hausdorff, ("max(there, back)", "back")),
    ],
)
def test_the_visible_tests_catch_a_common_slip(key, function, changes):
    exercise = EXERCISES[key]
    exec(exercise.tests, {"np": np, exercise.id: function})
    wrong = edited(function, *changes)
    notebook = wrong.__globals__  # so that it sees the names that the tests define
    notebook[exercise.id] = wrong
    with pytest.raises((AssertionError, IndexError)):
        exec(exercise.tests, notebook)


@pytest.mark.parametrize("sentinel", ["1e6", "1e9", "9_999_999_999"])
def test_a_large_number_for_infinity_costs_only_the_cheapest_behaviour(sentinel):
    wrong = edited(agglomerate.by_matrix, "np.inf", sentinel)
    assert judged(EXERCISES["agglomerate"], wrong, 0).score == 8


def test_a_fault_that_is_not_catalogued_gets_no_name():
    for changes in [
        ("return rows", "return sorted(rows)"),
        ("D.argmin()", "D.argmin() if step != 2 else np.isfinite(D).argmax()"),
    ]:
        mark = judged(EXERCISES["agglomerate"], edited(agglomerate.by_matrix, *changes), 0)
        assert mark.score < mark.max_score and not mark.mistakes, mark.text
