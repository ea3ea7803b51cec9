"""Answers to the own-data problems that need no clustering, beside honest ones that look alike."""

import numpy as np
import pytest
from scipy.stats import zscore
from sklearn import cluster

from grader.assignments.capstone.pencil_own_data import OWN_PENGUINS
from grader.judge.assignment import seeded_generator
from grader.judge.pencil import draw_pool, judge_pencil
from tests.grader.assignments.harness import problem_in
from tests.grader.assignments.test_capstone_pencil import measured

OWN_QUAKES = problem_in("dbscan", "own_quakes")
SAMPLES = draw_pool(OWN_PENGUINS, seeded_generator(0), 6)


def mark_for(instance, labels):
    answers = measured(np.array(instance.sample), labels)
    return judge_pencil(OWN_PENGUINS, instance, dict(zip(instance.key, answers, strict=True)))


def heavy(instance):
    return (np.array(instance.sample)[:, 3] > 4200).astype(int)


def test_the_rival_with_some_noise_waits_for_a_marker():
    instance = SAMPLES[0]
    mark = mark_for(instance, np.where(np.arange(90) < 8, -1, heavy(instance)))
    assert mark.score is None and "rival" in mark.message


@pytest.mark.slow
def test_the_rival_never_passes_however_it_is_numbered():
    marks = [mark_for(i, labels) for i in SAMPLES for labels in (heavy(i), 7 - 9 * heavy(i))]
    assert {mark.score for mark in marks} == {4.5, None}
    assert all("rival" in mark.message and "penguin_" not in mark.message for mark in marks)


@pytest.mark.slow
@pytest.mark.parametrize(
    "disguised",
    [
        lambda rival, X: rival ^ (np.arange(90) < 1),
        lambda rival, X: rival ^ (np.arange(90) < 3),
        lambda rival, X: np.where(np.arange(90) < 8, -1, rival),
        lambda rival, X: np.where(rival, 2, X[:, 0] > 44),
    ],
    ids=["one bird moved", "three birds moved", "some noise", "one group split"],
)
def test_a_near_copy_of_the_rival_waits_for_a_marker(disguised):
    for instance in SAMPLES[:2]:
        mark = mark_for(instance, disguised(heavy(instance), np.array(instance.sample)))
        assert mark.score is None and "rival" in mark.message


@pytest.mark.slow
def test_a_limit_on_one_column_that_no_method_picks_waits_for_a_marker():
    marks = [mark_for(i, (np.array(i.sample)[:, 2] > 198).astype(int)) for i in SAMPLES[:3]]
    assert any(mark.score is None and "flipper length" in mark.message for mark in marks)


@pytest.mark.parametrize(
    "scaled",
    [
        pytest.param(np.asarray, marks=pytest.mark.slow),
        zscore,
        pytest.param(np.log, marks=pytest.mark.slow),
    ],
)
def test_an_honest_method_passes_unless_it_gives_the_rival_itself(scaled):
    for instance in SAMPLES:
        for method in (
            cluster.KMeans(2, n_init=1, random_state=0),
            cluster.AgglomerativeClustering(2),
        ):
            labels = method.fit_predict(scaled(np.array(instance.sample)))
            is_rival = np.ptp(labels ^ heavy(instance)) == 0
            assert mark_for(instance, labels).score == (None if is_rival else 6)


def test_counting_repeated_earthquakes_earns_nothing():
    for instance in draw_pool(OWN_QUAKES, seeded_generator(0), 3):
        repeats = np.unique(instance.sample, axis=0, return_counts=True)[1]
        answers = (2, 0.5, int(sum(repeats > 1)), int(sum(repeats == 1)))
        mark = judge_pencil(OWN_QUAKES, instance, dict(zip(instance.key, answers, strict=True)))
        assert mark.score == 0 and "repeated rows" in mark.message and "quake_" not in mark.message
