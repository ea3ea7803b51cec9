"""The `capstone` judges against the library and its peers, and the written answer's claims."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import adjusted_rand_score

import lecture_lib as ll
from grader.assignments.capstone import ASSIGNMENT
from lecture_lib import datasets
from tests.grader.assignments.answers.capstone.adjusted_rand import alone
from tests.grader.assignments.answers.capstone.twists import split_by_matrix
from tests.grader.assignments.harness import answers_to, functions


def point_biserial(X, labels):
    within, between = split_by_matrix(X, labels)
    return stats.pointbiserialr([0] * len(within) + [1] * len(between), [*within, *between])[0]


def test_the_judges_accept_their_oracles_and_nothing_a_little_off():
    oracles = {
        "mutual_reachability": lambda X, m: ll.mutual_reachability(ll.Points(X), m).matrix,
        "adjusted_rand": lambda a, b: adjusted_rand_score(alone(a), alone(b)),
        "point-biserial": point_biserial,
    }
    rng = np.random.default_rng(0)
    for key, oracle in oracles.items():
        fault = functions("capstone")[key].fault
        for args in [answers_to("capstone", key).any_input(rng) for _ in range(60)]:
            assert fault(oracle(*args), *args) is None
            assert fault(oracle(*args) + 0.001, *args)


@pytest.mark.slow
def test_the_model_defence():
    def two_clusters(table):
        Z = stats.zscore(table)
        labels = ll.agglomerate(Z, "ward").cut(k=2)
        return labels, ll.silhouette(Z, labels)

    birds = datasets.penguins()
    X, answer = birds.measurements[::4], " ".join(ASSIGNMENT.written.model_answer.split())
    labels, silhouette = two_clusters(X)
    assert ll.largest_gap(ll.agglomerate(stats.zscore(X), "ward")).k == 2
    small, large = (X[labels == label] for label in (0, 1))
    claims = [
        f"{len(X)} in all",
        f"{len(small)} birds, with flippers of "
        + "{2:.0f} mm, bills {1:.1f} mm deep and a mass of {3:.0f} g".format(*small.mean(axis=0)),
        f"{len(large)} larger",
        "{2:.0f} mm, {1:.1f} mm and {3:.0f} g".format(*large.mean(axis=0)),
        f"silhouette is {silhouette:.2f}",
        f"4200 g is {adjusted_rand_score(labels, X[:, 3] > 4200):.2f}",
        f"puts {sum(small[:, 3] > 4200)} birds",
    ]
    assert [claim for claim in claims if claim not in answer] == []
    assert len(set(birds.species[::4][labels == 0])) == 2

    rng, stretch = np.random.default_rng(0), np.linalg.cholesky(np.cov(X.T)).T
    assert max(two_clusters(rng.normal(size=X.shape) @ stretch)[1] for _ in range(99)) < 0.5
