"""Each key is worked out again, with SciPy or by the definition, from the question's text."""

import re
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from grader.assignments.linkage.pencil import COORDINATES, SIMILARITIES
from grader.assignments.linkage.pencil_whole_run import WHOLE_RUN
from grader.judge.pencil import Instance, judge_pencil
from tests.grader.assignments.harness import instances, quick_and_slow


def with_tables(problem, count):
    """Each instance, with the row names and the numbers that its question shows."""
    for instance in instances("linkage", problem, count):
        assert max(map(len, f"{instance.question}\n{instance.working}".splitlines())) <= 80
        rows = re.findall(r"^ *([A-G]+)((?: +[\d.]+)+)$", instance.question, re.MULTILINE)
        names, numbers = zip(*rows, strict=True)
        yield instance, names, np.array([row.split() for row in numbers], dtype=float)


@quick_and_slow("count", 10, 1000)
def test_first_merge(count):
    for instance, names, D in with_tables("first_merge", count):
        a, b, height, _ = linkage(squareform(D), "complete")[0]
        assert instance.key == {"first_pair": names[int(a)] + names[int(b)], "first_height": height}
        assert (np.equal(D, height)).sum() == 2


@quick_and_slow("count", 10, 1000)
def test_matrix_update(count):
    for instance, names, D in with_tables("matrix_update", count):
        assert D[0, 1] == squareform(D).min()
        merged_points = [0] * len(names[0]) + [1] * len(names[1])
        assert list(instance.key.values()) == pytest.approx(D[merged_points, 2:].mean(axis=0))


@quick_and_slow("count", 10, 1000)
def test_block(count):
    for instance, _, block in with_tables("block", count):
        assert list(instance.key.values()) == pytest.approx(
            [block.min(), block.max(), block.mean()]
        )
        assert (2 * block.mean()).is_integer()


@quick_and_slow("count", 10, 1000)
def test_from_coordinates(count):
    for instance in instances("linkage", "from_coordinates", count):
        X = np.array(re.findall(r"\((\d+), (\d+)\)", instance.question), dtype=float)
        distances = np.linalg.norm(X[:3] - X[3], axis=1)
        assert list(instance.key.values()) == pytest.approx([*distances, distances.mean()])
        assert all(answer % 1 == 0 for answer in instance.key.values())
        assert np.count_nonzero(X[:3] == X[3]) == 1
        from_mean = np.linalg.norm(X[:3].mean(axis=0) - X[3])
        slip = instance.slips["centroid-for-average"]["abc_to_d"]
        assert slip == pytest.approx(from_mean, abs=1e-6)


@quick_and_slow("count", 10, 1000)
def test_from_similarities(count):
    for instance, names, S in with_tables("from_similarities", count):
        assert len(set(squareform(1 - S))) == 10
        pair = linkage(squareform(1 - S))[0, :2].astype(int)
        to_e = 1 - S[pair, 4]
        assert 4 not in pair and instance.key["similar_pair"] == "".join(names[p] for p in pair)
        assert list(instance.key.values())[1:] == pytest.approx([1 - min(to_e), 1 - max(to_e)])


@quick_and_slow("count", 10, 1000)
def test_whole_run_has_one_answer_and_one_shape(count):
    for instance, names, D in with_tables("whole_run", count):
        tree = linkage(squareform(D), "average")
        assert tree[:, 3].tolist() == [2, 3, 2, 5]
        clusters, expected = [[point] for point in range(5)], []
        for height in tree[:, 2]:
            apart = [(D[a][:, b].mean(), a, b) for a, b in combinations(clusters, 2)]
            [(a, b)] = [(a, b) for mean, a, b in apart if mean < height + 0.1]
            others = [c for c in clusters if c not in (a, b)]
            expected += [height] + [D[a + b][:, c].mean() for c in others if len(others) > 1]
            clusters = sorted([*others, sorted(a + b)])
        pair, *numbers = instance.key.values()
        assert pair == "".join(names[int(point)] for point in tree[0, :2])
        assert numbers == pytest.approx(expected)
        assert all(2 * number % 1 == 0 for number in numbers)
        slip = instance.slips["unweighted-row-average"]
        assert slip["run_height_4"] == pytest.approx(linkage(squareform(D), "weighted")[3, 2])
        assert judge_pencil(WHOLE_RUN, instance, slip).score == pytest.approx(3.2)


RUN = ["AB", 2, 7, 17, 20, 7, 16, 22, 12, 19]


@pytest.mark.parametrize(
    ("typed", "lost"),
    [
        (RUN, 0),
        (["AB", 2, 7, 20, 20, 7, 18, 22, 12, 20], 1),  # one entry miscalculated
        (["AB", 2, 8, 17, 20, 8, 16, 22, 12, 19], 1),  # and it is the next height
        (["AB", 2, 7, 18, 20, 7, 16.67, 22, 12, 19.34], 1),  # rounded on the way
        (["AB", 2, 7, 17, 20, 7, 10, 22, 10, 19.5], 1),  # a slip that changes the tree
        (["AB", 2, 7, 17, 20, 12, 18.5, 20, 7, 19], 1),  # the smallest entry overlooked
        (["AC", 6, 5, 14.5, 22.5, 5, 16, 22, 12, 19], 2),  # the wrong first pair
        (["AB", 2, 7, 20, 20, 7, 18, 22, 12, 21], 2),  # a second slip
        (["AB", 2, 7, 17, 20, 7, 16, 22, 12, 19.01], 1),
        ([None, *[9] * 9], 10),
        ([None, 0, 0, 0.5, 1, 0, 5, 9.33, 5, 10], 10),
    ],
)
def test_a_slip_in_the_whole_run_is_paid_for_once(typed, lost):
    key = dict(zip(WHOLE_RUN.blanks, RUN, strict=True))
    D = squareform([2, 6, 15, 19, 8, 19, 21, 14, 26, 12]).astype(float)
    instance = Instance("", key, "", data=D.tolist())
    mark = judge_pencil(WHOLE_RUN, instance, dict(zip(key, typed, strict=True)))
    assert mark.score == pytest.approx(4 - 0.4 * lost)


@pytest.mark.parametrize(
    ("typed", "score"),
    [([5, 13, 9, 9], 1.5), ([5, 13, 9, 8.5], 1), ([7, 7, 7, 7], 0), ([0, 1, 2, 1], 0)],
)
def test_a_mean_of_ones_own_distances_earns_its_mark(typed, score):
    key = dict(zip(COORDINATES.blanks, [5, 13, 6, 8], strict=True))
    mark = judge_pencil(COORDINATES, Instance("", key, ""), dict(zip(key, typed, strict=True)))
    assert mark.score == score


def test_similarities_of_the_wrong_pair_earn_their_marks():
    for instance, names, S in with_tables("from_similarities", 50):
        for pair in map(list, combinations(range(5), 2)):
            typed = ["".join(names[p] for p in pair), S[pair, 4].max(), S[pair, 4].min()]
            typed = dict(zip(instance.key, typed, strict=True))
            score = judge_pencil(SIMILARITIES, instance, typed).score
            assert score < 1.5 if 4 in pair else score >= 2


def test_the_model_answer_about_two_roads_is_true():
    along = np.arange(0, 5000, 10) + np.random.default_rng(0).uniform(-1, 1, size=(2, 500))
    X = np.c_[along.ravel(), np.repeat([0, 200], 500)]

    def clusters_on_each_road(points, method):
        labels = fcluster(linkage(points, method), 2, "maxclust")
        return set(labels[:500]), set(labels[500:1000])

    def finds_roads(points):
        first, second = clusters_on_each_road(points, "single")
        return len(first) == len(second) == 1 and first != second

    assert finds_roads(X)
    assert clusters_on_each_road(X, "complete") == ({1, 2}, {1, 2})
    assert not finds_roads(np.r_[X, [(X[250, 0], y) for y in range(9, 200, 9)]])
    assert not finds_roads(np.r_[X, [(0, -250)]])
