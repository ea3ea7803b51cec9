"""A course's secret picks the random inputs, and must not decide which behaviours fail."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from grader.assignments.divisive.splinter_group import has_a_tied_move
from grader.judge.assignment import seeded_generator
from tests.grader.assignments.harness import functions


def random_inputs(behaviour, courses):
    return [behaviour.random_inputs(seeded_generator(n, behaviour.name)) for n in range(courses)]


def drawn_for(name, key, behaviour_name, courses):
    [behaviour] = [b for b in functions(name)[key].behaviours if b.name == behaviour_name]
    return [args for course in random_inputs(behaviour, courses) for args in course]


def test_the_chain_meets_no_tie_or_duplicate_in_a_behaviour_without_ties():
    for X, _ in drawn_for("ward", "neighbour_chain", "Ward's method", 100):
        distances = pdist(X).round(9)
        assert distances.all() and len(set(distances)) == len(distances)


def test_diana_meets_no_tie_or_duplicate_in_a_behaviour_without_ties():
    assert has_a_tied_move(squareform(pdist([[0], [1], [2]])))
    assert not has_a_tied_move(squareform(pdist([[0], [1], [3]])))
    for [D] in drawn_for("divisive", "splinter_group", "groups of several points", 50):
        assert squareform(D).all() and not has_a_tied_move(D)


def test_two_random_columns_have_no_tiny_spread_and_no_outlier():
    for [X] in drawn_for("capstone", "standardise", "two columns", 50):
        assert X.std(axis=0).min() >= 0.5
        assert (np.abs(X - X.mean(axis=0)) <= 2.001 * X.std(axis=0)).all()


@pytest.mark.parametrize("behaviour_name", ["clusters in the plane", "noise"])
def test_an_index_meets_lone_points_only_in_their_own_behaviour(behaviour_name):
    for _, labels in drawn_for("capstone", "dunn", behaviour_name, 10):
        assert np.unique(labels, return_counts=True)[1].min() > 1
