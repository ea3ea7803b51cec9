import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import lecture_lib as ll

D = [[0, 1, 5], [1, 0, 4], [5, 4, 0]]


def test_square_and_flat_forms_give_the_heights_on_paper():
    for matrix in (D, [1, 5, 4], np.array(D, dtype=np.uint8)):
        assert ll.agglomerate(ll.Distances(matrix), "single").heights.tolist() == [1, 4]


def test_one_can_insist_that_a_matrix_holds_points():
    assert ll.agglomerate(ll.Points(D), "single").heights == pytest.approx([3**0.5, 48**0.5])


def test_two_rows_or_all_zeros_are_points():
    assert ll.diameter([[0, 1], [1, 0]]) == pytest.approx(2**0.5)
    assert ll.diameter(np.zeros((4, 4))) == 0


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_asymmetry_from_rounding_is_accepted_and_real_asymmetry_is_not(scale):
    matrix = ll.Distances(scale * np.array([[0, 0.1 + 0.2], [0.3, 0]])).matrix
    assert matrix[0, 1] == matrix[1, 0] == pytest.approx(0.3 * scale, abs=0)
    with pytest.raises(ValueError, match="symmetric: row 0, column 1"):
        ll.Distances(scale * np.array([[0, 0.3000001], [0.3, 0]]))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_one_minus_correlation_is_accepted_with_its_rounding(rng, dtype):
    X = rng.normal(size=(20, 9))
    X = np.r_[X, 3 * X]
    matrix = ll.Distances(1 - np.corrcoef(X, dtype=dtype)).matrix
    np.testing.assert_allclose(matrix, squareform(pdist(X, "correlation")), atol=1e-6)
    assert matrix.min() == 0 == matrix.trace()


@pytest.mark.parametrize("huge", [9, 1e15])
@pytest.mark.parametrize(
    ("corner", "message"),
    [
        ([[0, 1], [2, 0]], "symmetric: row 0, column 1 holds 1.0 but row 1, column 0 holds 2.0"),
        ([[0, -1], [-1, 0]], "from row 0 to row 1 is negative"),
        ([[0, 1], [1, 1]], "from row 1 to itself is not 0"),
    ],
)
def test_no_entry_is_large_enough_to_hide_a_fault(huge, corner, message):
    with pytest.raises(ValueError, match=message):
        ll.Distances([[*corner[0], huge], [*corner[1], huge], [huge, huge, 0]])


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([1, 2], "one for each pair"),
        ([], "one for each pair"),
        ([[0, 1, 2], [1, 0, 3]], "square"),
        ([[0, np.nan], [1, 0]], "row 0 .* nan"),
        ([1, 1, 1e200], "row 1 .* rescale"),
        ([1e-200] * 3, "row 0 .* rescale"),
    ],
)
def test_misshapen_matrices(matrix, message):
    with pytest.raises(ValueError, match=message):
        ll.Distances(matrix, euclidean=True)


def test_tiny_distances_work_where_nothing_is_squared():
    tiny = ll.Distances(1e-200 * np.array(D))
    tree = ll.agglomerate(tiny, "average")
    assert tree.heights * 1e200 == pytest.approx([1, 4.5])
    assert tree.cophenetic_correlation(tiny) == pytest.approx(
        tree.cophenetic_correlation([0, 1, 5])
    )


def test_a_matrix_too_large_to_copy_is_refused():
    with pytest.raises(MemoryError, match="GB"):
        ll.Distances(np.broadcast_to(0.0, (10**6, 10**6)))


def test_columns_are_matched_to_rows_by_name():
    frame = pd.DataFrame(D, index=list("ABC"), columns=list("ABC"))[["C", "A", "B"]]
    assert ll.Distances(frame).matrix.tolist() == D
    assert ll.Distances(frame).names == ("A", "B", "C")
    assert (9 - ll.Similarities(9 - frame).matrix).tolist() == D


def test_names_must_fit():
    with pytest.raises(ValueError, match="names has 2 entries for 3 rows"):
        ll.Distances(D, names="AB")


def test_the_matrix_is_a_copy_that_no_method_changes():
    source = np.array(D, dtype=float)
    distances = ll.Distances(source)
    source[0, 1] = 99
    for algorithm in ("scan", "heap", "chain"):
        ll.agglomerate_by(algorithm, distances, "complete")
    assert distances.matrix.tolist() == D


def test_similarities_swap_min_and_max(rng):
    S = np.corrcoef(rng.normal(size=(12, 6)))
    for linkage, pick in (("single", np.max), ("complete", np.min), ("average", np.mean)):
        tree = ll.agglomerate(ll.Similarities(S), linkage)
        for merge in tree.merges:
            a, b = tree.leaves(merge.a), tree.leaves(merge.b)
            expected = pytest.approx(pick(S[np.ix_(a, b)]))
            assert 1 - merge.height == expected
            assert ll.cluster_similarity(ll.Similarities(S), a, b, linkage) == expected


def test_similarities_near_the_top_are_equal_on_paper():
    S = ll.Similarities([[1, 0.9999999], [0.9999999, 1]])
    T = ll.Similarities([[1, 0.999999], [0.999999, 1]])
    assert ll.dbscan(S, 1e-7, 2).n_clusters == ll.dbscan(T, 1e-6, 2).n_clusters == 1


def test_a_distance_matrix_is_not_taken_for_similarities():
    with pytest.raises(ValueError, match="row 0 is more similar to row 1 than to itself"):
        ll.Similarities(D)
    assert ll.Similarities(-np.array(D)).to_distances().matrix.tolist() == D


def test_a_huge_similarity_may_not_drown_the_rest():
    with pytest.raises(ValueError, match="drown"):
        ll.Similarities(D + 1e18 * np.eye(3))
