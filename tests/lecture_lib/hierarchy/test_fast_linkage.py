from copy import deepcopy
from fractions import Fraction
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist

import lecture_lib as ll
from lecture_lib import large
from lecture_lib.core import edges
from lecture_lib.core.edges import Edges
from lecture_lib.core.engine import Engine
from lecture_lib.divisive import mst
from lecture_lib.hierarchy import (
    agglomerative,
    by_centres,
    centre_scan,
    centre_trees,
    centres,
    proximities,
    rivals,
    rounds,
    windows,
)
from lecture_lib.spatial import boruvka, boxes, outside
from lecture_lib.spatial.bounds import SquaredDistanceBounds
from lecture_lib.spatial.spanning import MAX_TEXTBOOK_ROWS, fast_spanning_tree, prim_on_distances

fast = partial(ll.agglomerate_by, "fast")


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    """So that small inputs fill the batches, outrun the lists and keep the rounds going."""
    monkeypatch.setattr(rounds, "ROUNDS_BASE", 1)
    monkeypatch.setattr(centre_scan, "MAX_SHORTLIST", 12)
    monkeypatch.setattr(proximities, "RECENT", 3)
    monkeypatch.setattr(boxes, "BATCH", 50)
    monkeypatch.setattr(boruvka, "LISTED", 2)
    monkeypatch.setattr(outside, "FEW_ENTRIES", 0)
    monkeypatch.setattr(centre_trees, "BATCH", 200)
    monkeypatch.setattr(rounds, "MIN_PAIRS", 2)
    monkeypatch.setattr(windows, "MIN_FOR_WINDOWS", 0)
    monkeypatch.setattr(windows, "REACH", 2)
    monkeypatch.setattr(rounds, "MIN_FOR_PARTS", 0)
    monkeypatch.setattr(rivals, "FEWEST_SEARCHES", 0)
    monkeypatch.setattr(edges, "MIN_FOR_ROUNDS", 0)


def awkward(n, rng):
    normal, whole = rng.normal(size=(n, 2)), rng.integers(0, 9, size=(n, 2))
    steps, halves = np.arange(n)[:, None], np.arange(n)[:, None] % 2
    turn = 2 * np.pi * steps / n
    return {
        "duplicates": normal[rng.integers(0, n // 4, n)],
        "heavy duplicates": normal[(n * rng.random(n) ** 5).astype(int)],
        "all equal": np.ones((n, 2)),
        "collinear": normal[:, :1] * [3, 4],
        "upright line": normal * [0, 1],
        "grid": np.c_[steps // 7, steps % 7] / 10,
        "grid with duplicates": whole / 10,
        "cubic grid": rng.integers(0, 4, size=(n, 3)),
        "simplex": 0.7 * np.eye(n),
        "two rings": np.c_[np.cos(turn), np.sin(turn)] * (1 + 5 * halves),
        "squares": steps**2 * [3, 4],
        "falling squares": steps[::-1] ** 2,
        "powers of 2": 2.0 ** rng.permutation(steps) * [1, 1],
        "tiny": normal * 1e-95,
        "huge": normal * 1e95,
        "far away": whole + 1e15,
        "far crowd": normal + 1e9,
        "two far crowds": whole + 1e14 * (2 * halves - 1),
        "fine crowd and far crowd": np.where(halves, whole + 1e12, normal * 1e-9),
        "outlier": np.vstack([[1e30, 0], normal[1:]]),
        "tight clumps": 10 * whole[np.arange(n) % 8] + normal / 1000,
    }


def assert_valid(tree, X, name):
    """Every merge joins a closest pair at the definition's height. Centres are fractions."""
    n, D = len(X), cdist(X, X)
    members = {row: [row] for row in range(n)}
    shares = dict(enumerate(np.eye(n)))
    exact = X.shape[1] <= 3 and np.abs(X).max() > 1e6
    means = dict(enumerate(np.vectorize(Fraction)(X.astype(float)) if exact else X))

    def between(a, b):
        if name in ("single", "complete"):
            return (np.min if name == "single" else np.max)(D[members[a]][:, members[b]])
        if name in ("average", "weighted"):
            return shares[a] @ D @ shares[b]
        p, q = len(members[a]), len(members[b])
        factor = (2 * p * q / (p + q)) ** 0.5 if name == "ward" else 1
        return factor * np.linalg.norm((means[a] - means[b]).astype(float))

    matrix = np.full((2 * n - 1, 2 * n - 1), np.inf)
    matrix[:n, :n] = D + np.diag(np.full(n, np.inf))
    noise = 2 * tree.tolerance + (0 if exact else 1e-14 * np.abs(X).max())
    for new, (a, b, height, size) in enumerate(tree.merges, start=n):
        assert height == pytest.approx(matrix[a, b], rel=1e-10, abs=noise)
        assert height == pytest.approx(matrix.min(), rel=1e-10, abs=noise)
        members[new] = members[a] + members[b]
        assert size == len(members[new])
        share = (
            Fraction(1, 2) if name in ("weighted", "median") else Fraction(len(members[a]), size)
        )
        shares[new] = float(share) * shares[a] + float(1 - share) * shares[b]
        means[new] = means[b] + (share if exact else float(share)) * (means[a] - means[b])
        del members[a], members[b]
        matrix[[a, b]] = matrix[:, [a, b]] = np.inf
        for other in list(members)[:-1]:
            matrix[other, new] = between(other, new)
    assert len(members) == 1


@pytest.mark.parametrize("name", ll.LINKAGES)
@pytest.mark.parametrize("d", [1, 2, 3, 5, 16])
def test_without_ties_the_tree_is_the_textbooks(name, d):
    rng = np.random.default_rng(d)
    for n in (1, 2, 3, 4, 17, 90):
        X = rng.normal(size=(n, d)) * rng.lognormal(size=(n, 1))
        expected = ll.agglomerate_by("scan", X, name).to_scipy()
        np.testing.assert_allclose(fast(X, name).to_scipy(), expected, rtol=1e-10)


@pytest.mark.parametrize("name", ll.LINKAGES)
@pytest.mark.parametrize("kind", awkward(8, np.random.default_rng(0)))
def test_awkward_points_give_a_valid_tree(name, kind, rng):
    X = awkward(42, rng)[kind]
    tree = fast(X, name)
    assert_valid(tree, X, name)
    assert fast(X, name).merges == tree.merges


@pytest.mark.parametrize("kind", ["far away", "two far crowds", "fine crowd and far crowd", "grid"])
def test_wards_chain_alone_is_valid_too(kind, rng, monkeypatch):
    monkeypatch.setattr(rounds, "ROUNDS_BASE", 100)
    X = awkward(42, rng)[kind]
    assert_valid(fast(X, "ward"), X, "ward")


def test_ties_give_a_valid_tree(tied):
    for name in ll.LINKAGES:
        assert_valid(fast(tied / 10, name), tied / 10, name)


@pytest.mark.parametrize("name", ["complete", "average", "weighted"])
def test_stored_rows_break_ties_as_the_plain_chain_does(name, tied):
    expected = ll.agglomerate_by("chain", tied / 10, name).cophenetic_distances()
    np.testing.assert_allclose(fast(tied / 10, name).cophenetic_distances(), expected)


@pytest.mark.parametrize("name", ll.LINKAGES)
def test_rounding_decides_no_tie(name, rng):
    X = rng.integers(0, 12, size=(80, 2))
    expected = fast(X, name).cophenetic_distances()
    found = fast(X / 10 + 1000, name).cophenetic_distances()
    np.testing.assert_allclose(10 * found, expected, rtol=1e-9)


@pytest.mark.parametrize("name", ["single", "complete", "average", "weighted"])
def test_other_metrics_and_ready_made_distances(name, rng):
    X = rng.uniform(-80, 80, size=(50, 2))
    given = [ll.Points(X, metric=metric) for metric in ("cityblock", "cosine", "great-circle")]
    for data in (*given, ll.Distances(rng.random(50 * 49 // 2))):
        expected = ll.agglomerate_by("scan", data, name).to_scipy()
        np.testing.assert_allclose(fast(data, name).to_scipy(), expected)


def test_a_large_tree_is_built_cut_and_shown_without_an_object_for_each_merge(rng, monkeypatch):
    monkeypatch.delattr("lecture_lib.core.tree.Merge")
    tree = fast(rng.normal(size=(50, 2)), "single")
    assert tree.cut(k=3).max() == tree.cut(height=tree.heights[-3]).max() == 2
    assert repr(tree).endswith("50")


def test_an_array_of_huge_floats_is_not_checked_one_by_one(monkeypatch):
    monkeypatch.delattr("lecture_lib.core.checks._check_number")
    assert fast(np.array([0, 1e90]), "single").heights == pytest.approx([1e90])


def test_centres_need_coordinates():
    with pytest.raises(ValueError, match="needs points"):
        fast(ll.Distances([3, 4, 5], euclidean=True), "ward")


@pytest.mark.parametrize("seed", range(3))
def test_both_spanning_trees_are_as_short_as_scipys(seed):
    for X in awkward(300, np.random.default_rng(seed)).values():
        points = ll.Points(X[:, :3])
        expected = hierarchy.single(pdist(points.coordinates))[:, 2]
        for a, b, lengths in (fast_spanning_tree(points), Edges.of(prim_on_distances(points))):
            np.testing.assert_allclose(np.sort(lengths), expected, rtol=1e-12)
            np.testing.assert_allclose(points.matrix[a, b], lengths, rtol=1e-12)


def curves(n, rng):
    t, lane = rng.random(n), rng.integers(1, 4, n)
    return [
        np.c_[np.cos(7 * t), np.sin(7 * t)] * lane[:, None],
        np.c_[np.cos(20 * t), np.sin(20 * t)] * t[:, None],
        np.c_[np.cos(9 * t + 2 * lane), np.sin(9 * t + 2 * lane), t],
        np.c_[t, lane - t],
        np.c_[np.arange(n), np.arange(n) + 50 * lane] / 10,
        rng.random((30, 2))[rng.integers(0, 30, n)] + rng.normal(size=(n, 2)) / 1e4,
    ]


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-95, 0), (1e95, 0), (1, 1e12)])
def test_curves_and_clumps_give_scipys_heights(scale, shift, rng):
    for X in curves(700, rng):
        X = X * scale + shift
        expected = hierarchy.single(pdist(X))[:, 2]
        np.testing.assert_allclose(fast(X, "single").heights, expected, rtol=1e-12)


def test_capsules_are_never_further_apart_than_their_points(rng):
    for X in (*curves(64, rng), *awkward(64, rng).values()):
        tree = boxes.BoxTree(X := X[:, :3].astype(float), p=2)
        for count in (2, 8, 32):
            rows = tree.middle[64:]
            true = cdist(X[rows], X[rows]).reshape(count, 64 // count, count, -1).min(axis=(1, 3))
            i, j = count + np.indices((count, count)).reshape(2, -1)
            assert (tree.capsules.gaps(i, j) <= true.ravel()).all()


def test_capsules_see_the_whole_gap_between_slanting_lines():
    line = np.arange(8.0)[:, None] * [1, 1]
    tree = boxes.BoxTree(np.vstack([line, line + np.array([30, -30])]), p=2)
    assert tree.capsules.gaps(np.array([2]), np.array([3])) == pytest.approx(30 * 2**0.5)


def test_the_lower_bounds_are_low_by_no_more_than_their_error(rng):
    for X in (*awkward(30, rng).values(), rng.normal(size=(30, 300)) + 1e3 * np.eye(30, 300)):
        bounds, squares = SquaredDistanceBounds(X), cdist(X, X, "sqeuclidean")
        lower = np.array([bounds.lower_bounds(i, 30) for i in range(30)])
        errors = np.array([[bounds.error(i, j) for j in range(30)] for i in range(30)])
        assert (lower <= squares).all() and (squares <= lower + errors).all()


def test_rounds_finish_a_grid_and_hand_a_chain_over():
    def left(X):
        clusters = centres.Centres(X.astype(float), np.ones(len(X), dtype=int), "ward", 0.0)
        return len(rounds.reciprocal_rounds(clusters)[1])

    assert left(np.indices((30, 30)).reshape(2, -1).T) < 30
    assert left(np.arange(900)[:, None] ** 2) > 800


@pytest.mark.parametrize("name", ll.LINKAGES)
def test_many_rows_take_the_fast_way_by_themselves(name, rng, monkeypatch):
    monkeypatch.undo()
    monkeypatch.delattr(ll.Points, "matrix")
    shape = MAX_TEXTBOOK_ROWS + 1, 2
    X = rng.normal(size=shape) + 5 * rng.integers(0, 3, size=shape)
    np.testing.assert_allclose(ll.agglomerate(X, name).to_scipy(), hierarchy.linkage(X, name))


def test_a_large_spanning_tree_comes_in_prims_order(rng, monkeypatch):
    X = rng.normal(size=(200, 2))
    expected, tree = ll.minimum_spanning_tree(X), ll.mst_divisive(X)
    monkeypatch.setattr(mst, "MAX_TEXTBOOK_ROWS", 0)
    monkeypatch.delattr(mst, "prim")
    np.testing.assert_allclose(ll.minimum_spanning_tree(X), expected)
    np.testing.assert_allclose(ll.mst_divisive(X).to_scipy(), tree.to_scipy())


@pytest.mark.parametrize("n", [1, 15, 16, 29, 30, 100])
def test_a_tree_displays_as_its_whole_table_does(n, rng):
    tree = fast(rng.normal(size=n), "single")
    assert len(tree.table().rows) == n - 1
    assert (repr(tree), tree._repr_html_()) == (repr(tree.table()), tree.table()._repr_html_())


def with_many_columns(n, rng):
    normal = rng.normal(size=(n, 12))
    return {
        "normal": normal,
        "far away": normal.round(1) + 1e9,
        "duplicates": normal[rng.integers(0, n // 2, n)],
        "whole": rng.integers(0, 3, size=(n, 12)),
        "decimal": rng.integers(0, 3, size=(n, 12)) / 10 + 0.7,
    }


@pytest.mark.parametrize("name", ll.LINKAGES)
@pytest.mark.parametrize("is_scanned", [True, False])
def test_agglomerate_gives_the_tree_of_its_documented_algorithm(name, is_scanned, rng, monkeypatch):
    monkeypatch.setattr(agglomerative, "MAX_SCANNED", 200 if is_scanned else 0)
    monkeypatch.setattr(agglomerative, "MIN_FOR_ROUNDS", 0)
    monkeypatch.setattr(agglomerative, "MAX_FOR_PRIM", 22)
    monkeypatch.setattr("lecture_lib.core.engine.FEW_ROWS", 0)
    monkeypatch.setattr("lecture_lib.core.engine.FEW_DIFFERENCES", 0)
    algorithm = "scan" if is_scanned else "heap" if ll.LINKAGES[name].can_invert else "chain"
    for X in (*awkward(24, rng).values(), *with_many_columns(21, rng).values()):
        for data in (ll.Points(X), ll.Distances(pdist(X), euclidean=True)):
            expected = ll.agglomerate_by(algorithm, data, name).to_scipy()
            np.testing.assert_allclose(ll.agglomerate(data, name).to_scipy(), expected, rtol=1e-11)


@pytest.mark.parametrize("name", ["single", "average", "ward"])
def test_rounded_points_in_many_dimensions_get_one_full_matrix(name, rng, monkeypatch):
    X, sizes, matrix = rng.normal(size=(1500, 40)).cumsum(axis=0).round(1), [], Engine.matrix
    monkeypatch.setattr(Engine, "matrix", lambda self: sizes.append(len(self)) or matrix(self))
    ll.agglomerate(X, name)
    assert sizes.count(len(X)) == 1


@pytest.mark.parametrize("kind", [ll.Gower, large.Condensed])
def test_large_single_linkage_makes_no_matrix_where_none_is_stored(kind, rng, monkeypatch):
    data = kind(rng.normal(size=(50, 3)))
    expected = ll.agglomerate_by("scan", data, "single").to_scipy()
    monkeypatch.setattr(agglomerative, "MAX_TEXTBOOK_ROWS", 49)
    monkeypatch.setattr(kind, "matrix", property(lambda _: pytest.fail("a matrix was made")))
    np.testing.assert_allclose(ll.agglomerate(data, "single").to_scipy(), expected)


@pytest.mark.parametrize("name", ["ward", "centroid"])
@pytest.mark.parametrize("direction", [[1], [-3, 4], [1, 0, 2, 0, 5]])
def test_on_a_chain_of_points_a_search_measures_to_few_centres(name, direction, monkeypatch):
    measured, lower_bounds = [], SquaredDistanceBounds.lower_bounds

    def counted(*arguments):
        measured.append(len(found := lower_bounds(*arguments)))
        return found

    monkeypatch.setattr(SquaredDistanceBounds, "lower_bounds", counted)
    monkeypatch.setattr(windows, "REACH", 8)
    X = np.arange(700)[:, None] ** 2.1 * direction
    np.testing.assert_allclose(fast(X, name).to_scipy(), hierarchy.linkage(X, name))
    in_windows = sum(measured)
    monkeypatch.setattr(windows, "MIN_FOR_WINDOWS", 1000)
    fast(X, name)
    assert in_windows < (sum(measured) - in_windows) / 2


def parallel_chains(count, length, apart):
    return np.c_[np.tile(np.arange(length) ** 2, count), apart * np.arange(count).repeat(length)]


@pytest.mark.parametrize("X", [parallel_chains(1, 900, 0), parallel_chains(2, 450, 50)])
def test_a_list_of_rivals_saves_searches_and_changes_no_merge(X, monkeypatch):
    searches, nearest = [], centre_scan.CentreScan.nearest
    monkeypatch.setattr(
        centre_scan.CentreScan, "nearest", lambda scan, a: searches.append(a) or nearest(scan, a)
    )
    monkeypatch.setattr(rounds, "ROUNDS_BASE", 1000)
    merges, with_rivals = fast(X, "ward").merges, len(searches)
    monkeypatch.setattr(by_centres, "RivalScan", centre_scan.CentreScan)
    assert fast(X, "ward").merges == merges
    assert with_rivals < len(searches) - with_rivals


@pytest.mark.parametrize("apart", [300, 10**9])
def test_rounds_with_a_lasting_tree_build_less_and_change_no_merge(apart, monkeypatch):
    built, kd_tree = [], centre_trees.kd_tree
    monkeypatch.setattr(
        centre_trees, "kd_tree", lambda X, **options: built.append(len(X)) or kd_tree(X, **options)
    )
    X = parallel_chains(3, 400, apart)
    merges, in_parts = fast(X, "ward").merges, sum(built)
    monkeypatch.setattr(rounds, "MIN_FOR_PARTS", len(X) + 1)
    assert fast(X, "ward").merges == merges
    assert in_parts < sum(built) - in_parts


@pytest.mark.parametrize("linkage", ["average", "ward"])
def test_a_distance_between_clusters_that_would_not_fit_is_refused(linkage, monkeypatch):
    distances = ll.Distances(pdist(np.arange(100)[:, None]), euclidean=True)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=10**4))
    with pytest.raises(MemoryError, match="100 points need"):
        ll.cluster_distance(distances, range(50), range(50, 100), linkage)


@pytest.mark.parametrize("n", [30, 250])
def test_a_copy_of_some_distances_is_not_overwritten(n, rng):
    X = rng.normal(size=(n, 2))
    distances = deepcopy(ll.Distances(pdist(X)))
    ll.agglomerate(distances, "average")
    assert np.array_equal(distances.matrix, cdist(X, X))
