"""The `dbscan` judges against scikit-learn and brute force, and the written answer's claims."""

from itertools import product

import numpy as np
import pytest
from sklearn.cluster import DBSCAN

import lecture_lib as ll
from grader.assignments.dbscan import ASSIGNMENT
from grader.assignments.dbscan.twists import RULES
from grader.assignments.dbscan.validity import first_fault, near_and_core, valid_labels
from tests.grader.assignments.answers.dbscan.dbscan import joined_by_shared_borders, odd_rows_first
from tests.grader.assignments.answers.dbscan.neighbourhood import any_input
from tests.grader.assignments.answers.dbscan.point_kinds import with_right_neighbours
from tests.grader.assignments.harness import (
    FUNCTIONS,
    answers_to,
    functions,
    judged,
    quick_and_slow,
)

EXERCISES = functions("dbscan")
SHARED = np.array([0.0, 1, 6, 12, 18, 23, 24])[:, None]


def fault(labels, X, eps, min_pts):
    return EXERCISES["dbscan"].fault(list(labels), X, eps, min_pts)


def plain_dbscan(X, eps, min_pts, extra):
    return EXERCISES["dbscan"].solution(X, eps, min_pts)


@quick_and_slow("count", 20, 150)
def test_scikit_learn_and_the_library_are_valid_and_share_the_judges_core_points(count):
    rng = np.random.default_rng(0)
    for args in [any_input(rng) for _ in range(count)]:
        theirs, ours = DBSCAN(args[1], min_samples=args[2]).fit(args[0]), ll.dbscan(*args)
        near, core = near_and_core(*args)
        assert np.flatnonzero(core).tolist() == theirs.core_sample_indices_.tolist()
        for labels in (theirs.labels_, ours.labels, valid_labels(near, core)):
            assert first_fault(labels, near, core) is None


def test_of_all_labellings_only_the_two_sides_for_a_shared_border_point_are_valid():
    near, core = near_and_core(SHARED, 6, 4)
    valid = {y for y in product((-1, 0, 1), repeat=7) if not first_fault(y, near, core)}
    assert valid == {(a, a, a, side, b, b, b) for a, b in [(0, 1), (1, 0)] for side in (0, 1)}


def test_what_is_eps_apart_on_paper_is_within_eps():
    assert fault([0, 0, 0, 0], np.array([[0.1], [0.2], [0.3], [0.4]]), 0.1, 2) is None


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ([0, 0, -1, 0, 1, 1, 1], "Row 2 has the neighbourhood [0, 1, 2, 3], so it is a core point"),
        ([0] * 7, "No chain of core points joins the core rows 2 and 4"),
        ([0, 0, 0, 2, 1, 1, 1], "Row 3 is a border point"),
        ([0, 0, 0, 0.5, 1, 1, 1], "7 whole numbers"),
    ],
)
def test_a_fault_names_the_step(labels, words):
    assert words in fault(labels, SHARED, 6.0, 4)


@pytest.mark.slow
def test_each_mistake_on_dbscan_is_shown_on_a_few_points():
    """A mistake that needs clusters to compete for border points takes more of them."""
    competing = {"lone-core-as-noise", "claimed-points-not-counted", "min-pts-as-cluster-size"}
    for function, mistake in answers_to("dbscan", "dbscan").wrong:
        if mistake:
            dots = judged(EXERCISES["dbscan"], function, 7).pictures["A right result"]["dots"]
            competes = mistake in competing or function is joined_by_shared_borders
            assert len(dots) <= (13 if competes else 8), mistake


@pytest.mark.parametrize(
    ("rule", "counts", "labels"),
    [
        ("weights", [2, 3, 2, 3], [0, 0, 0, 1]),
        ("wrap-around", [3, 3, 2, 2], [0, 0, 0, 0]),
        ("days", [2, 2, 1, 1], [-1] * 4),
        ("witnesses", [2, 2, 2, 1], [-1] * 4),
        ("discs", [2, 3, 3, 2], [0, 0, 0, 0]),
    ],
)
def test_the_twists_worked_examples(rule, counts, labels):
    X, stated = np.array([[0.0, 0], [2, 0], [4, 0], [9, 0]]), RULES[rule]
    extra = np.array(stated.example)
    [near] = stated.near(frozenset(), X, 2.0, extra)
    assert np.array_equal(stated.counts(frozenset(), near, extra), [counts])
    assert answers_to("dbscan", rule).right[1](X, 2.0, 3, extra) == labels


@pytest.mark.parametrize("rule", RULES)
def test_a_twists_visible_tests_reject_one_label_for_all_and_plain_dbscan(rule):
    for function in [lambda *_: [-1] * 4, lambda *_: [0] * 4, plain_dbscan]:
        with pytest.raises(AssertionError):
            exec(EXERCISES[rule].tests, {"np": np, "dbscan_variant": function})


@pytest.mark.parametrize("rule", RULES)
def test_plain_dbscan_earns_nothing_for_a_twist_and_is_told_why(rule):
    mark = judged(EXERCISES[rule], plain_dbscan, 0)
    assert mark.score == 0 and "ordinary DBSCAN" in mark.example


@pytest.mark.slow
@pytest.mark.parametrize("key", ["point_kinds", "dbscan", "k_dist"])
def test_junk_in_the_right_shape_is_not_named_and_earns_nothing(key):
    for entry in (-1, 0, "core", "border", "noise"):
        mark = judged(EXERCISES[key], lambda X, *_, entry=entry: [entry] * len(X), 0)
        assert (mark.score, mark.mistake) == (0, None)


@pytest.mark.slow
def test_core_points_that_are_never_grown_into_clusters_are_not_named():
    def apart(*args):
        return [row if is_core else -1 for row, is_core in enumerate(near_and_core(*args)[1])]

    mark = judged(EXERCISES["dbscan"], apart, 0)
    assert (mark.score, mark.mistake) == (0, None)


def test_two_mistakes_in_the_growth_are_both_named():
    @with_right_neighbours
    def without_first_cores(around, core, min_pts):
        labels = odd_rows_first(around, core, min_pts)
        firsts = {labels[row]: row for row in np.flatnonzero(core)[::-1]}
        return [-1 if row in firsts.values() else label for row, label in enumerate(labels)]

    mark = judged(EXERCISES["dbscan"], without_first_cores, 0)
    assert set(mark.mistakes) == {"start-left-out", "border-points-missed"}


def test_the_weights_twist_is_scikit_learns_sample_weight():
    twist, rng = ASSIGNMENT.twists["weights"], np.random.default_rng(0)
    for args in [args for b in twist.behaviours * 2 for args in b.random_inputs(rng)]:
        X, eps, min_pts, weights = args
        labels = DBSCAN(eps, min_samples=min_pts).fit_predict(X, sample_weight=weights)
        assert twist.fault(labels.tolist(), *args) is None


def test_the_three_orchards():
    grid = np.array(list(product(range(20), repeat=2)))
    X = np.vstack([2 * grid, 2 * grid + (43, 0), 8 * grid + (181, 0)])
    orchard, on_edges = np.repeat(range(3), 400), np.isin(grid, (0, 19)).sum(axis=1)
    found = ll.dbscan(X, 2.5, 5)
    for kind, edges in [(found.core, 0), (found.border, 1), (found.noise, 2)]:
        assert (kind[:800] == np.tile(on_edges == edges, 2)).all()
    assert found.noise[800:].all() and found.n_clusters == 2

    k_dists, fused = ll.k_dist(X, 5), ll.dbscan(X, 5, 5).labels
    assert k_dists[800:].min() == 8 and set(fused[:800]) == {0}
    assert np.mean(k_dists[:800] == 2) > 0.8 and np.mean(k_dists[800:] == 8) > 0.8

    labels = ll.dbscan(X, 3, 5).labels
    labels[labels == -1] = ll.dbscan(X[labels == -1], 12, 5).labels + 2
    assert (labels == orchard).all()
    assert ll.adjusted_rand(ll.hdbscan(X, 50, 5).labels, orchard) == 1


@pytest.mark.parametrize(
    ("key", "mistake"),
    [
        ("neighbourhood", "two-columns-assumed"),
        ("neighbourhood", "zero-distances-dropped"),
        ("point_kinds", "border-of-any-neighbour"),
        ("point_kinds", "strict-eps"),
        ("dbscan", "early-noise-kept"),
        ("dbscan", "parts-never-united"),
        ("k_dist", "k-dist-off-by-one"),
        ("k_dist", "zero-distances-dropped"),
    ],
)
def test_the_visible_tests_catch_a_common_mistake(key, mistake):
    function = next(function for function, m in answers_to("dbscan", key).wrong if m == mistake)
    with pytest.raises((AssertionError, IndexError)):
        exec(EXERCISES[key].tests, {"np": np, key: function})


@pytest.mark.parametrize(
    ("name", "key"),
    [f for f in FUNCTIONS if f[0] in ("dbscan", "capstone") and f[1] != "adjusted_rand"],
)
def test_the_visible_tests_catch_use_of_their_global(name, key):
    """Those of adjusted_rand define none."""
    exercise, seen = functions(name)[key], []

    def with_a_global(first, *rest):
        seen.append(first)
        return exercise.solution(seen[0], *rest)

    with pytest.raises((AssertionError, IndexError, ValueError)):
        exec(exercise.tests, {"np": np, exercise.id: with_a_global})
