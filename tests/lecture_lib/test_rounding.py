from itertools import islice

import numpy as np
import pytest

import lecture_lib as ll
from lecture_lib.core.tolerance import equalise_ties
from lecture_lib.hierarchy.chain import follow_chain

OFFSETS = [0, 1000, 10**6, 10**9, -(10**11)]


def tenths(whole, offset):
    """The floats nearest to the decimals offset + whole / 10."""
    return (10 * offset + np.asarray(whole)) / 10


@pytest.mark.parametrize("offset", OFFSETS)
@pytest.mark.parametrize("n", [4, 300])
def test_steps_of_a_tenth_are_within_a_tenth_and_no_less(offset, n):
    X = tenths(np.arange(1, n + 1), offset)
    tree = ll.agglomerate(X, "single")
    for eps, label in ((0.1, 0), (0.099, -1)):
        assert set(ll.dbscan(X, eps, 2).labels) == set(ll.optics(X, 2).cut(eps)) == {label}
        assert tree.cut(height=eps).max() == (0 if label == 0 else n - 1)


METHODS = {
    **{name: lambda X, name=name: ll.agglomerate(X, name) for name in ll.LINKAGES},
    "chain": lambda X: ll.agglomerate_by("chain", X, "average"),
    "diana": ll.diana,
    "mst": ll.mst_divisive,
    "farthest": lambda X: ll.divide(X, "diameter", "farthest-pair"),
    "exhaustive": lambda X: ll.divide(X[:10], "radius", "exhaustive"),
}


@pytest.mark.parametrize("method", METHODS)
def test_decimals_far_out_break_ties_as_whole_numbers_do(method, tied):
    expected = METHODS[method](tied)
    for offset in (0, 10**8):
        tree = METHODS[method](tenths(tied, offset))
        np.testing.assert_allclose(
            10 * tree.cophenetic_distances(), expected.cophenetic_distances(), atol=1e-5
        )
        if method != "chain":
            assert [merge[:2] for merge in tree.merges] == [merge[:2] for merge in expected.merges]


def test_density_methods_see_the_same_ties_in_decimals(tied):
    for offset in (0, 10**8):
        X = tenths(tied, offset)
        assert ll.dbscan(X, 0.1, 4).labels.tolist() == ll.dbscan(tied, 1, 4).labels.tolist()
        assert ll.optics(X, 3).order.tolist() == ll.optics(tied, 3).order.tolist()
        assert ll.hdbscan(X, 2, 2).labels.tolist() == ll.hdbscan(tied, 2, 2).labels.tolist()


@pytest.mark.parametrize("far", [[1e15 + 0.5], [1e13 + 0.1] * 2, [1e12 + 0.1, 1e12 + 5.2], [1e90]])
def test_far_rows_do_not_swell_eps_or_make_ties(far):
    X = [0, 1.0001, 2.0001, *far]
    assert ll.dbscan(X, 1, 2).labels[:3].tolist() == [-1, 0, 0]
    assert ll.agglomerate(X, "single").cut(height=1)[:3].tolist() == [0, 1, 1]
    assert (1, 2) in [merge[:2] for merge in ll.agglomerate(X, "complete").merges]


def test_a_lone_outlier_leaves_the_rest_their_allowance():
    X = [*tenths(range(1, 9), 10**9), 1e13 + 0.1]
    assert ll.dbscan(X, 0.1, 2).labels.tolist() == [0] * 8 + [-1]
    assert ll.dbscan(X, 0.0999, 2).n_clusters == 0


def test_whole_numbers_get_no_allowance():
    X = 2**52 + np.array([0, 1, 3])
    assert ll.dbscan(X, 1.5, 2).labels.tolist() == [0, 0, -1]
    assert ll.agglomerate(X, "centroid").heights.tolist() == [1, 2.5]
    assert ll.sse(X) == pytest.approx(14 / 3)


def test_quarters_get_no_allowance():
    X = 1e15 + np.array([0, 0.25, 0.75])
    assert ll.dbscan(X, 0.25, 2).labels.tolist() == [0, 0, -1]


def test_overlapping_near_ties_do_not_lead_the_chain_back_into_itself():
    distances = ll.Distances([10, 9.5, 99, 99, 9.8, 8.9, 99, 99, 8.7, 99])
    distances.tolerance = 1
    steps = list(islice(follow_chain(distances, ll.LINKAGES["single"]), 4))
    assert steps[-1].chain == (0, 1, 2, 4)


def test_levels_do_not_creep_along_a_run_of_near_ties():
    assert equalise_ties(np.array([0, 0.6, 1.2, 1.8]), tolerance=1).tolist() == [0, 0, 1.2, 1.2]
