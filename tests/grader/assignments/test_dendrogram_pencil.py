"""Each key is worked out again, with SciPy, scikit-learn or by brute force, from what is shown."""

import re
from itertools import combinations, product

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn import config_context
from sklearn.metrics import silhouette_samples, silhouette_score

from grader.assignments.dendrogram import ASSIGNMENT
from grader.judge.pencil import judge_pencil
from tests.grader.assignments.harness import instances, quick_and_slow

PROBLEMS = {problem.id: problem for problem in ASSIGNMENT.pencil}


def read_off(figure):
    """The leaves from the left, their cophenetic distances and the heights, from the lines."""
    names = figure["axes"]["xticklabels"]
    below = {(x, 0): [x] for x in range(len(names))}
    U, joins = np.zeros((len(names),) * 2), []
    for left, (_, height), _, right in sorted(figure["lines"], key=lambda line: line[1][1]):
        a, b = below.pop(tuple(left)), below.pop(tuple(right))
        U[np.ix_(a, b)] = U[np.ix_(b, a)] = height
        below[(left[0] + right[0]) / 2, height] = a + b
        joins.append(f"{spelt(names, a)} joins {spelt(names, b)} at {height:g}")
    heights = np.unique(U)[1:].tolist()
    assert len(heights) == len(names) - 1 and set(heights) <= set(figure["axes"]["yticks"])
    assert figure["grid"] and "; ".join(joins) in figure["alt"]
    return names, U, heights


def spelt(names, places):
    return "".join(sorted(names[place] for place in places))


@quick_and_slow("count", 10, 1000)
def test_reading(count):
    for instance in instances("dendrogram", "reading", count):
        names, U, heights = read_off(instance.figure)
        *options, leaf = map(names.index, re.findall(r"\b[A-G]\b", instance.question)[:4])
        best, second, _ = sorted(options, key=U[leaf].__getitem__)
        assert len(names) == 7 and U[leaf, best] < U[leaf, second]
        assert list(instance.key.values()) == [
            spelt(names, np.flatnonzero((heights[3] == U).any(axis=0))),
            heights[3],
            names[best],
            U[leaf, best],
        ]
        [neighbour] = [names[option] for option in options if abs(option - leaf) == 1]
        assert instance.slips["neighbouring-leaves"]["most_alike"] == neighbour


@quick_and_slow("count", 10, 1000)
def test_cut_into_k(count):
    for instance in instances("dendrogram", "cut_into_k", count):
        names, U, heights = read_off(instance.figure)
        k, leaf = re.search(r"into (\d) .* (\w)'s", instance.question, re.DOTALL).groups()
        labels = fcluster(linkage(squareform(U)), int(k), "maxclust")
        top = U[labels[:, None] == labels].max()
        cluster = spelt(names, np.flatnonzero(labels == labels[names.index(leaf)]))
        assert list(instance.key.values()) == [heights.index(top) + 1, top, cluster]
        assert len(names) == 10 and 3 <= len(cluster) <= 5


@quick_and_slow("count", 10, 1000)
def test_cut_at_a_height(count):
    for instance in instances("dendrogram", "cut_at_a_height", count):
        names, U, heights = read_off(instance.figure)
        h, leaf = re.search(r"height (\d+).* (\w)'s", instance.question, re.DOTALL).groups()
        counts = [len(set(map(bytes, level >= U))) for level in range(int(heights[-1]))]
        longest, runner_up = sorted(set(counts), key=counts.count, reverse=True)[:2]
        cluster = spelt(names, np.flatnonzero(U[names.index(leaf)] <= int(h)))
        assert list(instance.key.values()) == [counts[int(h)], cluster, longest]
        assert counts.count(longest) > counts.count(runner_up) and longest != counts[int(h)]
        assert len(names) == 8 and int(h) in heights


@quick_and_slow("count", 10, 1000)
def test_one_silhouette(count):
    for number, instance in enumerate(instances("dendrogram", "one_silhouette", count)):
        *clusters, point = re.findall(r"\b[A-H]+\b", instance.question)[:4]
        x = dict(zip("ABCDEFGH", map(int, re.findall(r"\d+", instance.question)), strict=True))
        left, a, right = (
            np.mean([abs(x[point] - x[p]) for p in cluster if p != point]) for cluster in clusters
        )
        b, s = min(left, right), instance.key["one_point_s"]
        assert list(instance.key.values()) == pytest.approx([a, b, (b - a) / max(a, b)])
        assert a % 1 == b % 1 == 0 and s == round(s, 2) != 0 and left != right
        assert point in clusters[1] and sorted(map(len, clusters)) == [2, 3, 3]
        if number < 30:
            labels = [cluster for cluster in clusters for _ in cluster]
            with config_context(skip_parameter_validation=True):
                found = silhouette_samples(np.c_[list(x.values())], labels)
            assert found[list(x).index(point)] == pytest.approx(s)


@quick_and_slow("count", 10, 1000)
def test_two_tables(count):
    for instance in instances("dendrogram", "two_tables", count):
        tables = np.array(re.findall(r"\d+", instance.question), dtype=int).reshape(2, 5, 5)
        failures = []
        for (word, D), corners in product(
            zip(["second", "first"], tables, strict=True), combinations(range(5), 3)
        ):
            short, middle, long = sorted(D[pair] for pair in combinations(corners, 2))
            assert short + middle > long and len({short, middle, long}) < 3
            failures += [[word, spelt("ABCDE", corners)]] * int(middle < long)
        assert failures == [list(instance.key.values())]


@quick_and_slow("count", 10, 1000)
def test_missing_distances_are_forced_one_triangle_at_a_time(count):
    for instance in instances("dendrogram", "missing_distances", count):
        known = {frozenset(e): int(d) for e, d in re.findall(r"(\w\w) = (\d+)", instance.question)}
        asked = re.findall(r"\b[A-E]{2}\b", instance.question)[4:]
        for (p, r), answer in zip(asked, instance.key.values(), strict=True):
            sides = [[known.get(frozenset(end + q)) for end in (p, r)] for q in "ABCDE"]
            [two] = filter(all, sides)
            fitting = [d for d in range(1, 25) if len(set(sorted([*two, d])[1:])) == 1]
            assert fitting == [answer]
            known[frozenset(p + r)] = answer


@pytest.mark.parametrize("problem", PROBLEMS)
@quick_and_slow("count", 10, 1000)
def test_questions_and_workings_fit_a_page(problem, count):
    for instance in instances("dendrogram", problem, count):
        assert max(map(len, f"{instance.question}\n{instance.working}".splitlines())) <= 80


@pytest.mark.parametrize(
    ("problem", "mistake", "blanks_lost"),
    [
        ("reading", "neighbouring-leaves", 1),
        ("cut_into_k", "k-off-by-one", 1),
        ("cut_into_k", "k-junctions-below", 1),
        ("one_silhouette", "point-counts-itself", 1),
        ("one_silhouette", "nearest-outsider", 1),
        ("missing_distances", "shortest-sides-equal", 3),
    ],
)
@quick_and_slow("count", 10, 200)
def test_a_mistake_is_paid_for_once(problem, mistake, blanks_lost, count):
    share = PROBLEMS[problem].points / len(PROBLEMS[problem].blanks)
    for instance in instances("dendrogram", problem, count):
        mark = judge_pencil(PROBLEMS[problem], instance, instance.slips[mistake])
        assert mark.score == pytest.approx(mark.max_score - blanks_lost * share), mark.text


@pytest.mark.parametrize(
    ("problem", "entered", "blanks_earned"),
    [
        ("missing_distances", [30, 40, 40], 1),
        ("missing_distances", [40, 40, 40], 0),
        ("one_silhouette", [40, 50, 0.2], 1),
        ("one_silhouette", [40, 40, 0], 0),
        ("one_silhouette", [0, 40, 1], 0),
        ("cut_into_k", [0, 0, "ABCDEFGHIJ"], 0),
        ("reading", ["XY", 0, "Z", 0], 0),
    ],
)
@quick_and_slow("count", 10, 50)
def test_only_real_work_follows(problem, entered, blanks_earned, count):
    for instance in instances("dendrogram", problem, count):
        mark = judge_pencil(
            PROBLEMS[problem], instance, dict(zip(instance.key, entered, strict=True))
        )
        assert mark.score == pytest.approx(mark.max_score * blanks_earned / len(entered))


def test_the_model_answer_about_three_claims_is_true():
    scores = []
    for X in np.random.default_rng(0).random((10, 200, 2)):
        Z = linkage(X, "average")
        scores.append(silhouette_score(X, fcluster(Z, 4, "maxclust")))
        assert (np.diff(Z[:, 2]) >= 0).all()
        assert cophenet(linkage(cophenet(Z), "single")) == pytest.approx(cophenet(Z))
    assert np.mean(scores) == pytest.approx(0.38, abs=0.02)

    def flipped(node, left_end, right_end):
        """The leaves under a node, with these two as far to the left and right as they can be."""
        if node < 200:
            return [node]
        sides = [flipped(int(child), left_end, right_end) for child in Z[node - 200, :2]]
        return sum(sorted(sides, key=lambda side: (right_end in side) - (left_end in side)), [])

    left, right = (flipped(int(child), None, None) for child in Z[-1, :2])
    a, b = left[len(left) // 2], right[len(right) // 2]
    order = flipped(int(Z[-1, 0]), None, a) + flipped(int(Z[-1, 1]), b, None)
    assert order.index(b) - order.index(a) == 1 and squareform(cophenet(Z))[a, b] == Z[-1, 2]
