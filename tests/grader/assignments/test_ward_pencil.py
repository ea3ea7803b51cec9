"""Each key is worked out again, with SciPy or by the definition, from the question's text."""

import re
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from grader.assignments.ward import TOWN_AND_HAMLET
from grader.assignments.ward.pencil import INVERSION, MERGE_COST, MIN_AGAINST_CENTROID
from grader.judge.pencil import Instance, judge_pencil
from tests.grader.assignments.answers.ward.sse import by_pairs
from tests.grader.assignments.answers.ward.ward_increment import factor, gap, rise
from tests.grader.assignments.harness import instances, quick_and_slow


def fitting_the_page(problem, count):
    for instance in instances("ward", problem, count):
        assert max(map(len, f"{instance.question}\n{instance.working}".splitlines())) <= 80
        yield instance


def with_points(problem, count):
    """Each instance with the points of its question, which its figure shows too."""
    for instance in fitting_the_page(problem, count):
        places = re.findall(r"[A-E] = \(?(\d+(?:, \d+)?)", instance.question)
        X = np.array([place.split(",") for place in places], dtype=float)
        assert [dot[: X.shape[1]] for dot in instance.figure["dots"]] == X.tolist()
        yield instance, X


def clusters_of(tree):
    """Each cluster's rows, by its number."""
    members = [[row] for row in range(len(tree) + 1)]
    for a, b in tree[:, :2].astype(int):
        members.append(sorted(members[a] + members[b]))
    return members


def margin(tree, X):
    """By how much the closest pair of centroids wins, at the least."""
    centres = [X[rows].mean(axis=0) for rows in clusters_of(tree)]
    live, margins = set(range(len(X))), []
    for new, (a, b) in enumerate(tree[:-1, :2], start=len(X)):
        apart = sorted(np.linalg.norm(centres[i] - centres[j]) for i, j in combinations(live, 2))
        margins.append(apart[1] - apart[0])
        live = live - {a, b} | {new}
    return min(margins)


def marked(problem, key, entered, data=None):
    key = dict(zip(problem.blanks, key, strict=True))
    instance = Instance("", key, "", data=data)
    return judge_pencil(problem, instance, dict(zip(key, entered, strict=True))).score


@quick_and_slow("count", 10, 1000)
def test_min_against_centroid(count):
    for instance, X in with_points("min_against_centroid", count):
        by_min, by_centroid = linkage(X, "single"), linkage(X, "centroid")
        assert (by_min[:, 3].tolist(), by_centroid[:, 3].tolist()) == ([2, 3, 4, 5], [2, 3, 2, 5])
        assert len(set(by_min[:, 2])) == 4 and margin(by_centroid, X) >= 0.5
        third = ["".join("ABCDE"[r] for r in clusters_of(t)[7]) for t in (by_min, by_centroid)]
        centre = X[clusters_of(by_centroid)[6]].mean()
        expected = [third[0], by_min[2, 2], centre, third[1], *by_centroid[2:, 2]]
        assert list(instance.key.values()) == pytest.approx(expected)
        assert all(isinstance(x, str) or 2 * x % 1 == 0 for x in instance.key.values())
        slip = instance.slips["centroid-as-midpoint"]
        assert slip["centroid_last_height"] == pytest.approx(linkage(X, "median")[3, 2])
        assert judge_pencil(MIN_AGAINST_CENTROID, instance, slip).score == pytest.approx(2.5)


@pytest.mark.parametrize(
    ("entered", "score"),
    [
        ([4, "DE", 10, 18], 2.5),
        ([4, "DE", 10, 17], 2),
        ([7.5, "ABCD", 9.5, 17.13], 2.5),  # a slip that changes the tree
        ([50, "DE", 10, 28], 2),  # no centroid of those three points
    ],
)
def test_a_run_from_ones_own_centroid_earns_its_marks(entered, score):
    data = {"places": [0, 1, 8, 17, 27], "in_three": [True] * 3 + [False] * 2}
    key = ["ABCD", 9, 3, "DE", 10, 19]
    assert marked(MIN_AGAINST_CENTROID, key, key[:2] + entered, data) == pytest.approx(score)


@quick_and_slow("count", 50, 1000)
def test_spot_the_inversion(count):
    lower = []
    for instance, X in with_points("spot_the_inversion", count):
        tree = linkage(X, "centroid")
        [fall] = np.flatnonzero(np.diff(tree[:, 2]) < 0)
        assert list(instance.key.values()) == pytest.approx([*tree[:, 2], fall + 2])
        assert all(x % 1 == 0 for x in instance.key.values()) and margin(tree, X) >= 0.25
        assert all((X[rows].mean(axis=0) % 1 == 0).all() for rows in clusters_of(tree)[:-1])
        lower.append(instance.key["lower_merge"])
    assert 0.35 < lower.count(2) / len(lower) < 0.65


@pytest.mark.parametrize(
    ("entered", "score"), [([10, 11, 8, 3], 2), ([10, 11, 12, 3], 1), ([1, 3, 2, 3], 0)]
)
def test_the_inversion_in_ones_own_heights_earns_its_mark(entered, score):
    assert marked(INVERSION, [10, 9, 20, 2], entered) == score


@quick_and_slow("count", 10, 1000)
def test_the_cost_of_a_merge(count):
    for instance, X in with_points("cost_of_a_merge", count):
        A, B = X[:2], X[2:]
        cost = rise(by_pairs)(A, B)
        expected = [by_pairs(A), by_pairs(B), gap(A, B) ** 2, cost, np.sqrt(2 * cost)]
        assert list(instance.key.values()) == pytest.approx(expected)
        assert all(x > 0 and x % 1 == 0 for x in list(instance.key.values())[:3])
        for mistake in ["size-factor-left-out", "sse-of-the-union", "cost-and-height-confused"]:
            assert judge_pencil(MERGE_COST, instance, instance.slips[mistake]).score == 4


@pytest.mark.parametrize(
    ("entered", "score"),
    [
        ([4, 6, 50, 60, 10.95], 4),
        ([4, 6, 50, 60, 11], 3.5),
        ([4, 6, 50, 60, 11.1], 3),
        ([4, 6, 40, 48, 9.79], 5),
        ([4, 6, 40, 48, 9.78], 4),
        ([2] * 5, 0),
        ([0] * 5, 0),
    ],
)
def test_a_cost_and_a_height_from_ones_own_numbers_earn_their_marks(entered, score):
    assert marked(MERGE_COST, [4, 6, 40, 48, 96**0.5], entered) == pytest.approx(score)


@quick_and_slow("count", 10, 1000)
def test_wards_update_by_laying_the_clusters_out(count):
    for instance in fitting_the_page("ward_update", count):
        between = int(re.search(r"at height (\d+)", instance.question)[1])
        table = np.array(re.findall(r"^ *(?:AB|C) +(\d+) +(\d+)$", instance.question, re.M), int)
        assert table.min() > between
        base = between / np.sqrt(2 * factor(2, 1))
        for size, (from_ab, from_c), key in zip(
            (1, 2), table.T, instance.key.values(), strict=True
        ):
            p, q = from_ab / np.sqrt(2 * factor(2, size)), from_c / np.sqrt(2 * factor(1, size))
            x = (p**2 - q**2 + base**2) / (2 * base)
            assert abs(x) < p
            X = [(0, 0), (0, 0), (base, 0)] + [(x, np.sqrt(p**2 - x**2))] * size
            assert linkage(X, "ward")[-2:, 2] == pytest.approx([between, key])
            assert key**2 == pytest.approx(round(key**2))


def test_the_model_answer_about_the_town_is_true():
    town = np.linspace(0.005, 9.995, 1000)[:, None]
    west, east, hamlet = town[:500], town[500:], np.full((5, 1), 16.0)
    cost = rise(by_pairs)
    last = cost(west, np.r_[east, hamlet])
    for number in [cost(west, east), cost(east, hamlet), cost(west, hamlet), round(last, -2)]:
        assert f" {number:,.0f}" in TOWN_AND_HAMLET.model_answer
    assert (
        f"{factor(500, 505):.0f} × {gap(west, np.r_[east, hamlet]):.2f}²"
        in TOWN_AND_HAMLET.model_answer
    )
    assert f"about {np.sqrt(2 * last):.0f}," in TOWN_AND_HAMLET.task

    three = np.repeat([[2.5], [7.5], [16]], [500, 500, 5], axis=0)
    for method, sizes in [("ward", [500, 505]), ("centroid", [5, 1000])]:
        assert sorted(np.bincount(fcluster(linkage(three, method), 2, "maxclust"))[1:]) == sizes
