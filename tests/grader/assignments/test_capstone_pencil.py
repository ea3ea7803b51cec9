"""The `capstone` keys, worked out again from what the student sees."""

import re
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import zscore
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.mixture import GaussianMixture

from grader.assignments.capstone import ASSIGNMENT
from grader.assignments.capstone.pencil_choose_a_method import CASES, CHOOSE_A_METHOD
from grader.judge.pencil import judge_pencil
from lecture_lib import datasets
from tests.grader.assignments.answers.capstone.adjusted_rand import alone
from tests.grader.assignments.harness import instances, quick_and_slow

PROBLEMS = {problem.id: problem for problem in ASSIGNMENT.pencil}
# The ladder's rungs, as the words that answer each with a yes, and then those that pick a method.
LADDER = {
    r"\btree\b|nested|dendrogram|sub-?(segment|type|famil)|divide into": {
        "single link": "enough to join",
        "complete link": r"no two|longest delay|greatest distance",
        "Ward": r"by Euclidean distance.*compact",
        "average link": r"not Euclidean|(cosine|correlation|city-block) distance",
    },
    r"belongs? to none|none for|leaving out|any shape": {
        "DBSCAN": "same density",
        "HDBSCAN": "sparse|times as dense|cannot tell",
    },
    r"only (the )?(\w+ )?(distances|times)|must be a real": {"k-medoids": ""},
    r"ellipses|probability": {"Gaussian mixture": ""},
    "": {"k-means": "(?i)round.*similar spread"},
}


def text_of(instance):
    return " ".join(instance.question.split())


def on_the_line(instance):
    names, places = (line.split()[1:] for line in instance.question.splitlines()[-2:])
    return dict(zip(names, map(int, places), strict=True))


def score(problem, instance, *answers):
    entered = dict(zip(instance.key, answers, strict=True))
    return judge_pencil(PROBLEMS[problem], instance, entered).score


@pytest.mark.parametrize("problem", PROBLEMS)
@quick_and_slow("count", 10, 1000)
def test_the_text_fits_the_page(problem, count):
    for instance in instances("capstone", problem, count):
        assert max(map(len, f"{instance.question}\n{instance.working}".splitlines())) <= 80


@quick_and_slow("count", 100, 1000)
def test_the_ladder_stops_at_one_method_for_each_case(count):
    seen = set()
    for instance in instances("capstone", "choose_a_method", count):
        cases = [" ".join(case.split()[1:]) for case in instance.question.split("\n\n")]
        for case, answer in zip(cases, instance.key.values(), strict=True):
            rung = next(methods for words, methods in LADDER.items() if re.search(words, case))
            assert [m for m, words in rung.items() if re.search(words, case)] == [answer], case
            assert not re.search("outlier|robust|far point", case)
            seen.add(answer)
        assert len(set(instance.key.values())) == 4
    assert seen == set(CASES)


def test_methods_are_read_as_students_write_them():
    entered = [
        "kmeans",
        "K-Medoids",
        "GMM",
        "Ward's method",
        "average linkage",
        "hdbscan",
        "DBSCAN",
    ]
    meant = [
        "k-means",
        "k-medoids",
        "Gaussian mixture",
        "Ward",
        "average link",
        "HDBSCAN",
        "DBSCAN",
    ]
    read_method = CHOOSE_A_METHOD.blanks["method_for_1"].read
    assert list(map(read_method, entered)) == meant
    assert read_method("hierarchical") is None and read_method("DBSCAN or HDBSCAN") is None


@quick_and_slow("count", 10, 1000)
def test_mutual_reachability(count):
    for instance in instances("capstone", "pushed_apart", count):
        x = on_the_line(instance)
        core = {p: sorted(abs(x[p] - x[q]) for q in x if q != p)[1] for p in x}
        asked = re.findall(r"\(\d\) of ([A-F])(?: and ([A-F]))?", text_of(instance))
        right = [max(core[p], core[q], abs(x[p] - x[q])) if q else core[p] for p, q in asked]
        assert list(instance.key.values()) == right and len(x) == 6
        slip = list(instance.slips["k-dist-off-by-one"].values())
        assert score("pushed_apart", instance, *slip[:3], max(slip[0], right[3])) >= 1
    assert score("pushed_apart", instance, 99, 99, 99, 99) == 0


@quick_and_slow("count", 10, 1000)
def test_agreement(count):
    for n, instance in enumerate(instances("capstone", "pairs_that_agree", count)):
        lists = re.findall(r"(?:clusters|are) ([A-J, ]+)\.", text_of(instance))
        found, known = ({p: g for g in text.split(", ") for p in g} for text in lists)
        assert sorted(found) == sorted(known) and len(found) == 9
        shares = [[g[a] == g[b] for a, b in combinations(sorted(g), 2)] for g in (found, known)]
        p, q, m, index = instance.key.values()
        assert (p, q, m) == (*np.sum(shares, axis=1), np.all(shares, axis=0).sum())
        assert p * q / 36 % 0.25 == 0
        if n % 5 == 0:
            labels = ([g[point] for point in sorted(g)] for g in (found, known))
            assert index == pytest.approx(adjusted_rand_score(*labels))
        slipped = (m - 1 - p * q / 36) / ((p + q) / 2 - p * q / 36)
        assert score("pairs_that_agree", instance, p, q, m - 1, round(slipped, 2)) == 1.5
    assert score("pairs_that_agree", instance, 1, 1, 1, 1) == 0


def measured(X, labels):
    kept = labels != -1
    return (
        labels.tolist(),
        round(silhouette_score(zscore(X)[kept], labels[kept]), 2),
        round(adjusted_rand_score(alone(labels), X[:, 3] > 4200), 2),
        round(max(X[labels == label, 2].mean() for label in set(labels[kept])), 2),
    )


@quick_and_slow("count", 50, 1000)
def test_the_penguins_are_real_and_the_keys_measure_their_labels(count):
    real = set(map(tuple, datasets.penguins().measurements.tolist()))
    pool = instances("capstone", "own_penguins", count)
    assert all(set(map(tuple, i.sample)) <= real and len(i.sample) == 90 for i in pool)
    assert len(repr([i.sample for i in pool[:50]])) < 250_000
    for instance in pool[::10]:
        labels, *measures = instance.key.values()
        again = measured(np.array(instance.sample), np.array(labels))[1:]
        assert measures == pytest.approx(again, abs=0.00501)


@pytest.mark.parametrize(
    "method",
    [
        cluster.KMeans(3, n_init=3, random_state=0),
        cluster.AgglomerativeClustering(2, linkage="average"),
        cluster.AgglomerativeClustering(3),
        cluster.DBSCAN(1.0, min_samples=5),
        cluster.HDBSCAN(min_cluster_size=10, copy=True),
        GaussianMixture(2, random_state=0),
    ],
)
@quick_and_slow("count", 1, 10)
def test_any_sensible_method_gets_full_marks_on_the_penguins(method, count):
    for instance in instances("capstone", "own_penguins", count):
        X = np.array(instance.sample)
        labels = method.fit_predict(zscore(X))
        renumbered = np.where(labels == -1, -1, 7 - 2 * labels)
        assert score("own_penguins", instance, *measured(X, renumbered)) == 6


def test_poor_labels_for_the_penguins():
    instance, other = instances("capstone", "own_penguins", 2)
    X, labels = np.array(instance.sample), np.array(instance.key["penguin_labels"])
    assert score("own_penguins", instance, *other.key.values()) == 0
    for useless in ([0] * 90, [-1] * 90, list(range(90)), [0, 1] * 45, [0, 1]):
        assert score("own_penguins", instance, useless, 0, 0, X[:, 2].max()) == 0
    for spoilt in (np.where(np.arange(90) < 19, -1, labels), np.r_[5, labels[1:]]):
        assert score("own_penguins", instance, *measured(X, spoilt)) == 4.5
    three = cluster.AgglomerativeClustering(3).fit_predict(zscore(X))
    entered = dict(zip(instance.key, measured(X, three), strict=True))
    raw = entered | {"penguin_silhouette": silhouette_score(X, three)}
    mark = judge_pencil(PROBLEMS["own_penguins"], instance, raw)
    assert mark.score == 4.5 and "Standardise them first" in mark.message


def test_one_decimal_is_enough_for_the_flipper_length_only():
    for instance in instances("capstone", "own_penguins", 20):
        labels, silhouette, rand, flipper = instance.key.values()
        assert score("own_penguins", instance, labels, silhouette, rand, round(flipper, 1)) == 6
        assert score("own_penguins", instance, labels, silhouette, rand, flipper + 0.06) == 4.5
        assert score("own_penguins", instance, labels, silhouette + 0.02, rand - 0.02, flipper) == 3
