from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import PCA

import lecture_lib as ll
from lecture_lib.divisive.divide import SPLITTERS, at_random
from lecture_lib.divisive.scheme import top_down, tree_of_splits


def first_split(X, split):
    return [part.tolist() for part in ll.divide_steps(X, "diameter", split)[0].parts]


@pytest.mark.parametrize("split", SPLITTERS)
@pytest.mark.parametrize("pick", ["diameter", "radius", "sse"])
def test_the_widest_cluster_is_split_and_cuts_replay_the_splits(pick, split, rng, partition):
    X = rng.integers(0, 4, size=(13, 2))
    tree, measure = ll.divide(X, pick, split, seed=3), getattr(ll, pick)
    clusters = {frozenset(range(13))}
    for k, step in enumerate(ll.divide_steps(X, pick, split, seed=3), start=2):
        assert step.height == pytest.approx(measure(X, step.rows))
        assert step.height == pytest.approx(max(measure(X, rows) for rows in clusters))
        assert step.height == tree.heights[1 - k]
        clusters.remove(frozenset(step.rows))
        clusters |= set(map(frozenset, step.parts))
        assert partition(tree.cut(k=k)) == clusters
    assert len(clusters) == 13


def test_cuts_follow_the_order_of_the_splits_not_their_heights():
    points = ll.Points(range(6))
    steps = top_down(
        points, "smallness", lambda rows: 1 / len(rows), lambda r: np.array_split(r, 2)
    )
    tree = tree_of_splits(steps, points.names, 0)
    assert ll.inversions(tree)
    assert tree.cut(k=2).tolist() == [0, 0, 0, 1, 1, 1]
    assert tree.cut(k=4).tolist() == [0, 1, 2, 3, 3, 3]


@pytest.mark.parametrize("split", ["principal-component", "farthest-pair", "exhaustive"])
def test_row_order_does_not_matter_without_ties(split, rng):
    X, order = rng.normal(size=(14, 3)), rng.permutation(14)
    expected = ll.divide(X, "sse", split).cophenetic_distances()[np.ix_(order, order)]
    np.testing.assert_allclose(ll.divide(X[order], "sse", split).cophenetic_distances(), expected)


@pytest.mark.parametrize("seed", range(5))
def test_each_splitter_follows_its_definition(seed):
    X = np.random.default_rng(seed).normal(size=(9, 3))
    everyone = range(9)

    def parts(half):
        return sorted([np.flatnonzero(half).tolist(), np.flatnonzero(~half).tolist()])

    def left_over(half):
        return sum(len(rows) * X[rows].var(axis=0).sum() for rows in parts(half))

    splits = [np.isin(everyone, c) for size in range(1, 5) for c in combinations(everyone, size)]
    assert first_split(X, "exhaustive") == parts(min(splits, key=left_over))
    assert first_split(X, "principal-component") == parts(PCA(1).fit_transform(X)[:, 0] > 0)
    D = cdist(X, X)
    a, b = np.unravel_index(D.argmax(), D.shape)
    assert first_split(X, "farthest-pair") == parts(D[a] < D[b])
    assert first_split(X, "2-means") == parts(ll.kmeans(X, 2).labels == 0)


def test_a_point_in_the_middle_goes_with_the_first():
    for split in ("principal-component", "farthest-pair"):
        for line in ([0.1, 0.2, 0.3], [0.3, 0.2, 0.1]):
            assert first_split(line, split) == [[0, 1], [2]]


def test_random_splits_are_all_as_likely(rng):
    points = ll.Points(range(4))
    halves = (at_random(points, rng) for _ in range(2100))
    counts = Counter(tuple(half == half[0]) for half in halves)
    assert len(counts) == 7
    assert 240 < min(counts.values()) <= max(counts.values()) < 360


def test_exhaustive_splitting_has_a_limit():
    assert ll.divide(range(16), "sse", "exhaustive").cut(k=2).sum() == 8
    with pytest.raises(ValueError, match="at most 16 points"):
        ll.divide(range(17), "sse", "exhaustive")


def test_ones_own_splitter():
    def last_leaves(cluster):
        return np.arange(len(cluster)) == len(cluster) - 1

    assert ll.divide([0, 1, 3, 7], "diameter", last_leaves).heights.tolist() == [1, 3, 7]


@pytest.mark.parametrize("labels", [[0, 0, 0], [0, 1, 2], [0, 1, -1], [0, 1], None])
def test_a_splitter_must_make_two_halves(labels):
    with pytest.raises(ValueError, match="split"):
        ll.divide([0, 1, 5], "diameter", lambda cluster: labels)


def smallest_ball(X):
    """The least radius about the circumcentre of any few points."""
    radii = []
    for size in range(1, X.shape[1] + 2):
        for first, *others in combinations(X, size):
            edges = np.reshape(others, (-1, X.shape[1])) - first
            centre = first + np.linalg.pinv(edges) @ (edges**2).sum(axis=1) / 2
            radii.append(cdist([centre], X).max())
    return min(radii)


def test_the_radius_is_that_of_the_smallest_ball(tied):
    scattered = np.random.default_rng(len(tied)).normal(size=(9, tied.shape[1]))
    for X in (tied[:9], scattered):
        assert ll.radius(X) == pytest.approx(smallest_ball(X), rel=1e-11)


def test_radii_known_on_paper(rng):
    sphere = rng.normal(size=(500, 6))
    sphere /= np.linalg.norm(sphere, axis=1, keepdims=True)
    assert ll.radius(sphere) == pytest.approx(1, rel=1e-11)
    assert ll.radius(np.eye(40)) == pytest.approx((39 / 40) ** 0.5, rel=1e-11)
    assert ll.radius(np.outer([3, 0, 1, 10, 4], [3, 4])) == pytest.approx(25, rel=1e-11)


def test_the_diameter_of_more_points_than_one_block(rng):
    X = rng.normal(size=(1500, 2))
    X[-2:] *= 50
    assert ll.diameter(X) == pdist(X).max()
