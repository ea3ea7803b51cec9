import copy
import dataclasses
import pickle
import tracemalloc

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

import lecture_lib as ll


@pytest.mark.parametrize("linkage", ll.LINKAGES)
def test_cuts_leaves_and_cophenetic_distances_equal_scipys(linkage, rng, partition):
    X = rng.normal(size=(60, 4))
    tree, Z = ll.agglomerate(X, linkage), hierarchy.linkage(X, linkage)
    assert tree.leaves() == hierarchy.leaves_list(Z).tolist()
    correlation, distances = hierarchy.cophenet(Z, pdist(X))
    np.testing.assert_allclose(tree.cophenetic_distances(), squareform(distances))
    assert tree.cophenetic_correlation(X) == pytest.approx(correlation)
    for height in Z[:, 2]:
        expected = hierarchy.fcluster(Z, height, "distance")
        assert partition(tree.cut(height=height)) == partition(expected)
    if hierarchy.is_monotonic(Z):
        for k in range(1, 60):
            assert partition(tree.cut(k=k)) == partition(hierarchy.fcluster(Z, k, "maxclust"))


def test_each_cut_by_k_splits_one_cluster_of_the_last_whatever_the_ties(tied, partition):
    for linkage in ll.LINKAGES:
        tree = ll.agglomerate(tied, linkage)
        for k in range(1, len(tied)):
            labels = tree.cut(k=k + 1)
            assert list(dict.fromkeys(labels)) == list(range(k + 1))
            assert len(partition(labels) - partition(tree.cut(k=k))) == 2


def test_equal_heights_still_give_k_clusters():
    tree = ll.agglomerate([0, 1, 2, 3], "single")
    assert tree.cut(k=2).tolist() == [0, 0, 0, 1]
    assert tree.cut(k=3).tolist() == [0, 0, 1, 2]


def test_cuts_under_an_inversion():
    tree = ll.agglomerate([(0, 0), (10, 0), (5, 9)], "centroid")
    assert tree.cut(k=2).tolist() == [0, 0, 1]
    assert tree.cut(height=9.5).tolist() == [0, 1, 2]
    assert tree.cut(height=10).tolist() == [0, 0, 0]


def test_a_merge_at_the_height_of_the_cut_is_kept():
    assert ll.agglomerate([0, 1, 5], "single").cut(height=1).tolist() == [0, 0, 1]


@pytest.mark.parametrize("arguments", [{}, {"k": 2, "height": 1}])
def test_a_cut_takes_one_argument(arguments):
    with pytest.raises(ValueError, match="either k or height"):
        ll.agglomerate([0, 1, 5], "single").cut(**arguments)


@pytest.mark.parametrize("build", [lambda X: ll.agglomerate(X, "single"), ll.mst_divisive])
def test_a_tree_deeper_than_python_recurses(build):
    X = np.arange(1100) ** 2
    tree = build(X)
    assert sorted(tree.leaves()) == list(range(1100))
    assert tree.cut(k=2).tolist() == [0] * 1099 + [1]
    assert tree.cophenetic_distances()[0, -1] == 2197
    assert repr(tree).split()[-1] == "1100"
    assert len(ll.inconsistency(tree)) == 1099
    assert ll.from_newick(ll.to_newick(tree), tree.names).merges == tree.merges
    assert ll.from_scipy(tree.to_scipy()).merges == tree.merges


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([0, 1], "3 leaves but the data have 2 rows"),
        (ll.Points([5, 1, 0], "CBA"), "another order"),
        (ll.Distances([0.3, 0.1 + 0.2, 0.3]), "no correlation"),
    ],
)
def test_correlation_with_the_wrong_data(data, message):
    with pytest.raises(ValueError, match=message):
        ll.agglomerate(ll.Points([0, 1, 5], "ABC"), "single").cophenetic_correlation(data)


def test_a_tree_is_an_immutable_value():
    merges = (ll.Merge(0, 1, 1.0, 2), ll.Merge(2, 3, 4.0, 3))
    tree = ll.Tree(merges, ("0", "1", "2"))
    tree.heights[:] = tree.to_scipy()[:, 2] = 0
    assert repr(tree.merges) == repr(merges)
    twins = ll.agglomerate([0, 1, 5], "single"), pickle.loads(pickle.dumps(tree)), copy.copy(tree)
    assert {tree, *twins} == {tree}
    assert tree not in (ll.agglomerate([0, 1, 6], "single"), ll.Tree(merges, tuple("ABC")), merges)
    assert dataclasses.replace(tree, names=tuple("ABC")) == ll.Tree(merges, tuple("ABC"))
    for name in ("merges", "names", "tolerance"):
        with pytest.raises(AttributeError):
            setattr(tree, name, ())


@pytest.mark.parametrize("n", [3, 64, 65, 66, 150])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e9), (1e-90, 0), (1e90, 0)])
def test_the_correlation_over_several_strips_is_scipys(n, scale, offset, rng):
    X = rng.normal(size=(n, 12)) * rng.lognormal(size=(n, 1)) * scale + offset
    for linkage in ("single", "centroid"):
        tree, distances = ll.agglomerate(X, linkage), pdist(X)
        expected = np.corrcoef(hierarchy.cophenet(tree.to_scipy()) / scale, distances / scale)[0, 1]
        for data in (X, ll.Distances(distances)):
            assert tree.cophenetic_correlation(data) == pytest.approx(expected, abs=1e-12)


def test_the_correlation_of_a_chain_holds_no_matrix():
    points = ll.Points(np.arange(2000) ** 2)
    tree = ll.agglomerate(points, "single")
    tracemalloc.start()
    tree.cophenetic_correlation(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 2000**2 / 3
