from functools import reduce
from itertools import pairwise

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

import lecture_lib as ll
from lecture_lib.hierarchy.textbook import recompute


@pytest.mark.parametrize("linkage", ll.LINKAGES)
@pytest.mark.parametrize("seed", range(5))
def test_trees_equal_scipys(linkage, seed):
    X = np.random.default_rng(seed).normal(size=(30, 1 + seed))
    expected = hierarchy.linkage(X, linkage)
    for data in (X, ll.Distances(pdist(X), euclidean=True)):
        np.testing.assert_allclose(ll.agglomerate(data, linkage).to_scipy(), expected)


@pytest.mark.parametrize("linkage", ll.LINKAGES)
def test_the_definition_gives_each_of_scipys_heights(linkage):
    X = np.random.default_rng(0).normal(size=(15, 3))
    nested = [[row] for row in range(15)]
    for a, b, height, _ in hierarchy.linkage(X, linkage):
        pair = [nested[int(a)], nested[int(b)]]
        for data in (X, ll.Distances(pdist(X), euclidean=True)):
            assert ll.cluster_distance(data, *pair, linkage) == pytest.approx(height)
        nested.append(pair)


WAYS = [
    (algorithm, name)
    for algorithm in ("definition", "scan", "heap", "chain")
    for name, linkage in ll.LINKAGES.items()
    if not (algorithm == "chain" and linkage.can_invert)
]


@pytest.mark.parametrize(("algorithm", "linkage"), WAYS)
def test_every_algorithm_gives_scipys_tree_in_any_row_order(algorithm, linkage, rng):
    X = rng.normal(size=(20, 3))
    tree = ll.agglomerate_by(algorithm, X, linkage)
    np.testing.assert_allclose(tree.to_scipy(), hierarchy.linkage(X, linkage))
    order = rng.permutation(20)
    shuffled = ll.agglomerate_by(algorithm, X[order], linkage).cophenetic_distances()
    np.testing.assert_allclose(shuffled, tree.cophenetic_distances()[np.ix_(order, order)])


@pytest.mark.parametrize("linkage", ll.LINKAGES)
def test_larger_trees_equal_scipys(linkage, rng):
    for X in (rng.normal(size=(400, 8)), 1.05 ** np.arange(300)[::-1, None]):
        tree = ll.agglomerate(X, linkage)
        np.testing.assert_allclose(tree.to_scipy(), hierarchy.linkage(X, linkage))


def assert_valid(tree, X, linkage):
    """Every merge joins a closest pair, at the height that the linkage's definition gives."""
    D = squareform(pdist(X))
    equal, halved = dict(enumerate(np.eye(len(X)))), dict(enumerate(np.eye(len(X))))
    for new, (a, b, height, size) in enumerate(tree.merges, start=len(X)):
        live = list(equal)
        member = np.array([equal[c] for c in live])
        sizes = member.sum(axis=1)
        shares = member / sizes[:, None]
        if linkage in ("weighted", "median"):
            shares = np.array([halved[c] for c in live])
        if linkage in ("single", "complete"):
            pick = np.min if linkage == "single" else np.max
            to_rows = np.array([pick(D[rows > 0], axis=0) for rows in member])
            matrix = np.array([pick(to_rows[:, rows > 0], axis=1) for rows in member])
        elif linkage in ("average", "weighted"):
            matrix = shares @ D @ shares.T
        else:
            matrix = squareform(pdist(shares @ X))
        if linkage == "ward":
            matrix *= np.sqrt(2 * np.outer(sizes, sizes) / np.add.outer(sizes, sizes))
        np.fill_diagonal(matrix, np.inf)
        assert height == pytest.approx(matrix[live.index(a), live.index(b)])
        assert height == pytest.approx(matrix.min())
        equal[new], halved[new] = equal.pop(a) + equal.pop(b), (halved[a] + halved[b]) / 2
        assert size == equal[new].sum()
    assert len(equal) == 1


def test_every_tree_is_valid_on_ties(tied):
    for algorithm, linkage in WAYS:
        if algorithm != "definition":
            assert_valid(ll.agglomerate_by(algorithm, tied / 10, linkage), tied / 10, linkage)


@pytest.mark.parametrize(("algorithm", "linkage"), WAYS)
def test_every_tree_is_valid_when_all_distances_are_equal(algorithm, linkage):
    X = 0.7 * np.eye(14)
    assert_valid(ll.agglomerate_by(algorithm, X, linkage), X, linkage)


@pytest.mark.parametrize("linkage", ll.LINKAGES)
def test_a_larger_grid_gives_a_valid_tree(linkage, rng):
    X = rng.integers(0, 14, size=(210, 2)) / 10
    assert_valid(ll.agglomerate(X, linkage), X, linkage)


def test_recomputing_gives_the_matrices_that_updating_does(tied):
    points = ll.Points(tied[:9])
    for name, linkage in ll.LINKAGES.items():
        for fresh, step in zip(
            recompute(points, linkage), ll.merge_steps(points, name), strict=True
        ):
            assert (fresh.i, fresh.j) == (step.i, step.j)
            np.testing.assert_allclose(fresh.after, step.after, atol=1e-12)


def test_single_link_ignores_row_order_even_on_ties(tied, rng):
    order = rng.permutation(len(tied))
    expected = ll.agglomerate(tied, "single").cophenetic_distances()[np.ix_(order, order)]
    for algorithm in ("scan", "heap", "chain"):
        tree = ll.agglomerate_by(algorithm, tied[order], "single")
        np.testing.assert_allclose(tree.cophenetic_distances(), expected)


def test_ties_go_to_the_lowest_rows_and_both_trees_are_valid():
    for line, heights in (([0, 1, 2, 3.5], [1, 1.5, 3.5]), ([3.5, 2, 1, 0], [1, 2, 3.5])):
        tree = ll.agglomerate(line, "complete")
        assert tree.heights.tolist() == heights
        assert_valid(tree, np.c_[line], "complete")


def test_the_chain_holds_nearest_neighbours_and_takes_at_most_3n_steps(rng):
    X = rng.normal(size=(30, 2))
    steps = ll.chain_steps(X, "ward")
    clusters = {row: [row] for row in range(30)}
    for before, (chain, merge) in pairwise(steps):
        if merge:
            assert {merge.a, merge.b} == set(before.chain[-2:])
            assert chain == before.chain[:-2]
            clusters[merge.a] += clusters.pop(merge.b)
        elif before.chain:
            tip = chain[-2]
            costs = {
                c: ll.ward_increment(X, clusters[tip], clusters[c]) for c in clusters if c != tip
            }
            assert chain == (*before.chain, min(costs, key=costs.get))
    assert len(clusters) == 1
    assert len(steps) <= 90


@pytest.mark.parametrize("linkage", ["centroid", "median"])
def test_the_chain_refuses_linkages_that_invert(linkage):
    with pytest.raises(ValueError, match="invert"):
        ll.agglomerate_by("chain", [0, 1, 5], linkage)


@pytest.mark.parametrize("linkage", ["centroid", "median", "ward"])
def test_linkages_of_centres_need_euclidean_distances(linkage):
    square = [[0, 0], [1, 0], [1, 1], [0, 1]]
    for data in (
        ll.Points(square, metric="cityblock"),
        ll.Distances(pdist(square, "cityblock")),
        ll.Similarities(np.eye(4)),
    ):
        for call in (ll.agglomerate, ll.merge_steps, ll.chain_steps):
            with pytest.raises(ValueError, match=f"{linkage.capitalize()} linkage needs Euclidean"):
                call(data, linkage)
        with pytest.raises(ValueError, match="needs Euclidean"):
            ll.cluster_distance(data, [0], [1], linkage)


def test_wards_increment_is_the_rise_in_sse(rng):
    X = rng.normal(size=(9, 3))
    a, b = [0, 4, 5], [1, 2, 7, 8]
    assert ll.sse(X, a) == pytest.approx(3 * X[a].var(axis=0).sum())
    rise = ll.sse(X, a + b) - ll.sse(X, a) - ll.sse(X, b)
    assert ll.ward_increment(X, a, b) == pytest.approx(rise)
    assert sum(step.proximity for step in ll.merge_steps(X, "ward")) == pytest.approx(ll.sse(X))


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ([], [1], "a is empty"),
        ([0], [4], "in b must be a whole number from 0 to 3"),
        ([-1], [1], "in a must"),
        (["A"], [1], "in a must"),
        ([True, False], [2], "in a must"),
        ([0, 0], [1], "row 0 is given twice"),
        ([0, 1], [1], "row 1 is given twice"),
        ([0, 1, 2], [3], "nest the rows in pairs"),
    ],
)
def test_bad_clusters(a, b, message):
    with pytest.raises(ValueError, match=message):
        ll.cluster_distance([0, 1, 3, 7], a, b, "weighted")


def test_clusters_may_be_nested_deeper_than_python_recurses():
    nested = reduce(lambda cluster, row: [cluster, row], range(1500))
    assert ll.cluster_distance(range(1501), nested, [1500], "weighted") == pytest.approx(2)
