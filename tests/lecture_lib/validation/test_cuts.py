import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

import lecture_lib as ll
from lecture_lib import datasets


@pytest.mark.parametrize("linkage", ll.LINKAGES)
def test_inconsistency_and_inversions_agree_with_scipy(linkage, rng):
    Z = hierarchy.linkage(rng.normal(size=(50, 4)), linkage)
    tree = ll.from_scipy(Z)
    for depth in (1, 2, 3, 60):
        expected = hierarchy.inconsistent(Z, depth)[:, 3]
        np.testing.assert_allclose(ll.inconsistency(tree, depth), expected, atol=1e-6)
    inner = hierarchy.to_tree(Z, rd=True)[1][50:]
    low = [s for s, node in enumerate(inner) if node.dist < max(node.left.dist, node.right.dist)]
    assert ll.inversions(tree) == low
    assert bool(low) == ll.LINKAGES[linkage].can_invert


def test_heights_equal_on_paper_have_no_inconsistency_inversion_or_gap():
    tree = ll.agglomerate(np.arange(1, 12) / 10, "single")
    assert len(set(tree.heights)) > 1
    assert not ll.inconsistency(tree).any()
    assert ll.inversions(tree) == []
    for flat in (tree, ll.agglomerate([0, 1], "single"), ll.agglomerate([0], "single")):
        with pytest.raises(ValueError, match="no gap"):
            ll.largest_gap(flat)


@pytest.mark.parametrize("linkage", ll.LINKAGES)
def test_the_largest_gap_is_one_cut_by_k_and_by_height(linkage, rng):
    for _ in range(10):
        tree = ll.agglomerate(rng.normal(size=(12, 6)), linkage)
        k, height, width = ll.largest_gap(tree)
        for shift in (-0.499, 0, 0.499):
            assert tree.cut(height=height + shift * width).tolist() == tree.cut(k=k).tolist()
        assert width == pytest.approx(np.diff(np.maximum.accumulate(tree.heights)).max())


def test_of_equal_gaps_the_highest_is_taken():
    assert ll.largest_gap(ll.agglomerate([0, 0.1, 0.3, 0.6], "single")).k == 2


@pytest.mark.parametrize("seed", range(3))
def test_every_rule_finds_three_blobs(seed):
    X = datasets.blobs(90, spread=0.7, seed=seed).points
    tree = ll.agglomerate(X, "ward")
    assert ll.largest_gap(tree).k == ll.elbow(ll.sse_curve(X, tree)) == 3
    assert ll.gap_statistic(X, "ward", 6, references=8).k == 3


def test_wards_sse_curve_is_the_running_total_of_its_increments(rng):
    X = rng.normal(size=(12, 2))
    totals = np.cumsum(np.r_[0, hierarchy.ward(X)[:, 2] ** 2 / 2])[::-1]
    np.testing.assert_allclose(ll.sse_curve(X, ll.agglomerate(X, "ward"), most=99), totals)


def test_curves_without_an_elbow():
    assert ll.elbow([0.7, 0.6, 0.5, 0.4, 0.3, 0.2]) == 1
    with pytest.raises(ValueError, match="3 or more"):
        ll.elbow([2, 1])


def test_the_gap_statistic_finds_no_clusters_in_a_slanted_box(rng):
    X = rng.uniform(size=(80, 2)) @ [[10, 10], [-1, 1]]
    assert ll.gap_statistic(X, "ward", 4).k == 1
    assert (
        ll.gap_statistic(X, lambda points, k: ll.kmeans(points, k).labels, 2, references=5).k == 1
    )


def test_the_gap_statistics_two_logarithms(rng):
    X = rng.normal(size=(60, 1))
    result = ll.gap_statistic(X, "average", 3, references=30)
    labels = hierarchy.fcluster(hierarchy.average(X), 3, "maxclust")
    pooled = sum(
        pdist(X[labels == c], "sqeuclidean").sum() / (labels == c).sum() for c in (1, 2, 3)
    )
    assert result.observed[2] == pytest.approx(np.log(pooled))
    uniform_sse = 59 * np.ptp(X) ** 2 / 12
    assert result.simulated[:, 0].mean() == pytest.approx(np.log(uniform_sse), abs=0.07)


def test_the_gap_statistics_rule_of_one_standard_error():
    simulated = np.array([[-1.0] * 4, [0] * 4, [1] * 4])
    assert ll.GapStatistic(np.zeros(4), simulated).errors == pytest.approx([(4 / 3) ** 0.5] * 4)
    assert ll.GapStatistic(-np.array([0, 1.2, 2.3, 9]), simulated).k == 2
    assert ll.GapStatistic(-np.array([0, 2, 4, 6]), simulated).k == 4


def test_the_gap_statistic_stops_before_sse_is_zero():
    assert len(ll.gap_statistic([0, 0, 1, 1, 5, 5], "ward").gaps) == 2
    with pytest.raises(ValueError, match="all equal"):
        ll.gap_statistic([3, 3, 3], "ward")


@pytest.mark.parametrize("depth", [1, 2, 3, 6, 7, 16, 10**9])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-200, 0), (1e200, 0), (1, 1e9)])
def test_inconsistency_of_a_chain_keeps_its_digits_at_any_scale(depth, scale, offset, rng):
    heights = rng.integers(1, 9, size=39).cumsum()
    Z = np.c_[1:40, np.r_[0, 40:78], scale * heights + offset, 2:41]
    near = [heights[max(0, s + 1 - depth) : s + 1] for s in range(39)]
    expected = [(h[-1] - h.mean()) / h.std(ddof=1) if len(h) > 1 else 0 for h in near]
    np.testing.assert_allclose(ll.inconsistency(ll.from_scipy(Z), depth), expected, rtol=1e-12)


@pytest.mark.parametrize("linkage", ll.LINKAGES)
def test_the_gap_of_a_linkage_is_that_of_cutting_its_trees(linkage, rng):
    X = rng.integers(8, size=(40, 2))
    by_name, by_cutting = (
        ll.gap_statistic(X, method, most=4, references=3)
        for method in (linkage, lambda part, k: ll.agglomerate(part, linkage).cut(k=k))
    )
    np.testing.assert_allclose(by_name.observed, by_cutting.observed)
    np.testing.assert_allclose(by_name.simulated, by_cutting.simulated)
