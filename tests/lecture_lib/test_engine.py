"""The distance engine and all that stands on it, against SciPy's direct distances."""

import pickle
import subprocess
import sys
import tracemalloc
from fractions import Fraction

import array_api_strict
import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_samples

import lecture_lib as ll
from lecture_lib import large
from lecture_lib.core import engine as engine_module
from lecture_lib.core import products
from lecture_lib.core.arrays import to_numpy
from lecture_lib.core.points import engine_for
from lecture_lib.core.products import Centred, estimated_squares, product_error
from lecture_lib.density.blockwise import blockwise_dbscan
from lecture_lib.density.dbscan import quickest_method, textbook_dbscan
from lecture_lib.density.grid import grid_dbscan
from lecture_lib.density.sphere import sphere_dbscan
from lecture_lib.spatial.blockwise import kth_distances, nearest_rows
from lecture_lib.validation import candidates, indices

N, D = 150, 70
EVERYONE = np.arange(N)


def hard_inputs():
    rng = np.random.default_rng(0)
    normal, odd = rng.normal(size=(N, D)), EVERYONE[:, None] % 2
    blobs = rng.uniform(-10, 10, (3, D))[EVERYONE % 3]
    grid = np.c_[rng.integers(0, 3, (N, 5)), np.tile(np.arange(D - 5), (N, 1))] / 10
    return {
        "blobs": blobs + normal,
        "tight blobs": blobs + 1e-6 * normal,
        "grid": grid,
        "grid at an offset": grid + 1e9,
        "two far groups": normal.round(1) + 1e9 * odd,
        "outlier": np.r_[normal[1:], 1e14 * normal[:1]],
        "duplicates": normal[rng.integers(0, 25, N)],
        "all equally far": np.eye(N) / 10 + 0.1,
        "many scales": normal * 1.5 ** EVERYONE[:, None],
        "tiny": 1e-90 * (blobs + normal),
        "huge": 1e90 * (blobs + normal),
    }


HARD = hard_inputs()
every_input = pytest.mark.parametrize("X", HARD.values(), ids=HARD)
every_metric = pytest.mark.parametrize("metric", ["euclidean", "cosine", "correlation"])


@pytest.fixture(autouse=True)
def small_tiles(monkeypatch):
    """Few points then make several tiles, and small groups get a product of their own."""
    monkeypatch.setattr(engine_module, "HOST_ENTRIES", 64**2)
    monkeypatch.setattr(engine_module, "DEVICE_ENTRIES", 64**2)
    monkeypatch.setattr(products, "CACHED_ENTRIES", 2000)


@pytest.fixture(params=["as computed", "as bad as allowed"])
def estimates(request, monkeypatch):
    """Real errors are far below their bound, so only larger ones show that the bound is heeded."""
    rng = np.random.default_rng(0)

    def spoilt(a, b):
        bound = product_error(a.points.shape[1]) * (a.squares[:, None] + b.squares)
        return estimated_squares(a, b) + rng.choice([-0.9, 0.9], bound.shape) * bound

    if request.param == "as bad as allowed":
        monkeypatch.setattr(products, "estimated_squares", spoilt)


def measured(points):
    return points.between(EVERYONE, EVERYONE)


@every_input
@pytest.mark.parametrize("columns", [slice(2), slice(None)], ids=["narrow", "wide"])
def test_an_estimate_is_within_its_bound_of_the_square_in_exact_arithmetic(X, columns):
    X = X[:, columns]
    points = Centred.of(X)
    squares = estimated_squares(points, points)
    for i, j in [(0, 0), (0, 1), (0, 2), (3, 9), (7, N - 1)]:
        exact = sum((Fraction(x) - Fraction(y)) ** 2 for x, y in zip(X[i], X[j], strict=True))
        bound = product_error(X.shape[1]) * (points.squares[i] + points.squares[j])
        assert abs(Fraction(squares[i, j]) - exact) <= bound


@every_input
@every_metric
def test_the_matrix_is_symmetric_and_equal_to_the_measured_one_but_for_rounding(X, metric):
    points = ll.Points(X, metric=metric)
    assert engine_for(points).error > 0
    matrix = engine_for(points).matrix()
    assert np.array_equal(matrix, matrix.T)
    np.testing.assert_allclose(matrix, measured(points), rtol=1e-12)


def test_whole_numbers_give_exact_distances():
    X = np.random.default_rng(0).integers(0, 256, (N, D)) + 10**9
    assert np.array_equal(ll.Points(X).matrix, cdist(X, X))
    assert engine_for(ll.Points(X)).error == 0
    assert engine_for(ll.Points(X * 10**5)).error > 0
    assert engine_for(ll.Points(np.r_[X, X[:1] + 0.1])).error > 0


@every_input
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_comparisons_come_out_as_with_measured_distances(X, metric, estimates):
    points = ll.Points(X, metric=metric)
    engine, matrix = engine_for(points), measured(points)
    ranked = np.sort(matrix)
    for radius in (0, ranked[0, 9], np.nextafter(ranked[0, 9], 0), 1e308):
        for tile in engine.tiles():
            assert np.array_equal(tile.within(radius), matrix[tile.rows, tile.columns] <= radius)
    for k in (1, 2, 6, N):
        assert np.array_equal(kth_distances(engine, k), ranked[:, k - 1])
    lengths, places = nearest_rows(engine.take(EVERYONE[:70]), engine.take(EVERYONE[70:]), None)
    assert np.array_equal(lengths, matrix[:70, 70:].min(axis=1))
    assert np.array_equal(places, matrix[:70, 70:].argmin(axis=1))


def assert_textbook(method, data, eps, min_pts):
    labels, core = method(data, eps, min_pts)
    expected = textbook_dbscan(data, eps, min_pts)
    assert labels.tolist() == expected.labels.tolist()
    assert core.tolist() == expected.core.tolist()


@every_input
@pytest.mark.parametrize("min_pts", [1, 6, 40])
def test_blockwise_dbscan_gives_the_textbooks_answer(X, min_pts):
    points = ll.Points(X)
    eps = np.sort(np.sort(measured(points))[:, max(1, min_pts - 1)])[N // 3]
    assert_textbook(blockwise_dbscan, points, eps, min_pts)


@pytest.mark.parametrize("seed", range(8))
def test_border_points_between_two_clusters_go_as_in_the_textbook(seed):
    """On a grid, many border points are equally near to core points of two clusters."""
    rng = np.random.default_rng(seed)
    places = np.argwhere(rng.random((18, 18)) < 0.6)
    rng.shuffle(places)
    flat = ll.Points(np.c_[places / 10, np.zeros((len(places), 40))])
    assert_textbook(blockwise_dbscan, flat, 0.1, 4)
    assert_textbook(blockwise_dbscan, ll.Distances(cdist(places, places)), 1.5, 7)
    globe = ll.Points((places - 9) / 1000, metric="great-circle")
    assert_textbook(sphere_dbscan, globe, 0.112, 4)
    # So far out, cosine distances are only a few times their tolerance, and many count as tied.
    directions = ll.Points(np.c_[places, np.full(len(places), 1e7)], metric="cosine")
    assert_textbook(sphere_dbscan, directions, 1.2e-14, 7)


@pytest.mark.parametrize("metric", ["great-circle", "cosine"])
def test_metrics_of_angles_give_the_measured_k_dist_from_a_kd_tree(metric, rng):
    X = rng.uniform(-90, 90, (220, 2))[rng.integers(0, 220, 260)] * [1, 2]
    points = ll.Points(X, metric=metric)
    ranked = np.sort(points.between(range(260), range(260)))
    assert quickest_method(points, ranked[0, 5], 5) is sphere_dbscan
    assert quickest_method(points, ranked.max(), 5) is blockwise_dbscan
    for k in (1, 5, 260):
        np.testing.assert_allclose(ll.k_dist(points, k), ranked[:, k - 1], rtol=1e-14)


def test_a_kd_tree_is_chosen_only_where_it_rules_out_most_points(rng):
    cloud = rng.normal(size=(1000, 12))
    assert quickest_method(ll.Points(cloud), 3, 5) is blockwise_dbscan
    assert quickest_method(ll.Points(cloud), 0.1, 5) is grid_dbscan
    assert quickest_method(ll.Points(cloud.cumsum(axis=0)), 3, 5) is grid_dbscan


@pytest.mark.parametrize("min_pts", [5, 700])
def test_blockwise_dbscan_does_not_keep_the_neighbourhoods(min_pts, rng):
    points = ll.Points(rng.normal(size=(1200, 8)))
    blockwise_dbscan(points.take(range(50)), 4, 5)  # This imports what it needs.
    tracemalloc.start()
    blockwise_dbscan(points, 4, min_pts)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 1200**2 / 4


@every_input
@pytest.mark.parametrize("clusters", [2, 60])
def test_silhouettes_add_up_across_tiles(X, clusters, rng):
    labels = rng.integers(-1, clusters, N)
    kept = labels >= 0
    expected = silhouette_samples(cdist(X[kept], X[kept]), labels[kept], metric="precomputed")
    values = ll.silhouette_values(X, labels)
    np.testing.assert_allclose(values[kept], expected, atol=1e-13)
    assert np.isnan(values[~kept]).all()


@every_input
@pytest.mark.parametrize("clusters", [2, 3, 40])
def test_silhouettes_are_the_same_from_candidate_clusters(X, clusters, monkeypatch):
    monkeypatch.setattr(candidates, "PART_SIZE", 3)
    monkeypatch.setattr(
        indices,
        "candidate_clusters",
        lambda X, sizes: candidates.MeanDistanceBounds(Centred.of(X), sizes).candidates(EVERYONE),
    )
    labels = EVERYONE % clusters
    expected = silhouette_samples(cdist(X, X), labels, metric="precomputed")
    np.testing.assert_allclose(ll.silhouette_values(X, labels), expected, atol=1e-13)


def test_stored_and_growing_matrices_hold_the_measured_distances(tmp_path):
    X = HARD["two far groups"]
    matrix = cdist(X, X)
    saved = large.save_distances(X, tmp_path / "distances.npy").matrix
    blocks = np.vstack([block for _, block in large.distance_blocks(X, entries=7 * N)])
    np.testing.assert_allclose(blocks, matrix, rtol=1e-12)
    for stored in (saved, large.Condensed(X).matrix, ll.Points(X).matrix):
        assert np.array_equal(stored, matrix)  # The last digits decide between tied merges.
    grown = large.add_to_single_link(ll.agglomerate(ll.Distances(matrix[:90, :90]), "single"), X)
    assert np.array_equal(grown.heights, np.sort(minimum_spanning_tree(matrix).data))


def results(data, labels, eps):
    found = ll.dbscan(data, eps, 4)
    return {
        "labels": found.labels,
        "core": found.core,
        "neighbourhood": ll.neighbourhood(data, 0, eps),
        "chains": np.concatenate(ll.connecting_chains(data, 0, 6, 10 * eps, 4)),
        "k_dist": ll.k_dist(data, 4),
        "far k_dist": ll.k_dist(data, 50),
        "silhouettes": ll.silhouette_values(data, labels),
    }


def assert_same_results(found, expected):
    for name, values in found.items():
        assert type(values) is np.ndarray
        np.testing.assert_allclose(values, expected[name], rtol=1e-12, atol=1e-14, err_msg=name)


@pytest.mark.parametrize("name", ["tight blobs", "grid at an offset", "two far groups"])
def test_another_librarys_array_gives_the_results_of_numpys(name, foreign):
    X, labels = HARD[name], EVERYONE % 3
    eps = np.median(ll.k_dist(X, 4))
    assert_same_results(results(foreign(X), foreign(labels), eps), results(X, labels, eps))


@pytest.mark.parametrize("metric", sorted({*ll.core.metrics.METRICS} - {"manhattan"}))
def test_every_metric_works_on_a_device(metric, foreign, rng):
    X = rng.integers(0, 2, (70, 9)) if metric == "jaccard" else rng.integers(1, 9, (70, 9)) / 10
    X = X[:, :2] if metric == "great-circle" else X
    options = {"metric": metric, "p": 3 if metric == "minkowski" else None}
    there, here = ll.Points(foreign(X), **options), ll.Points(X, **options)
    np.testing.assert_allclose(to_numpy(engine_for(there).matrix()), here.matrix, rtol=1e-13)


def on_device(X, name="device1"):
    return array_api_strict.asarray(X, device=array_api_strict.Device(name))


def test_blocks_stay_on_a_device_that_is_not_the_host():
    X = on_device(HARD["blobs"])
    with pytest.raises((RuntimeError, TypeError, ValueError)):
        np.asarray(X)
    assert ll.Points(X).matrix.device == next(large.distance_blocks(X))[1].device == X.device


def test_few_numbers_leave_the_device(monkeypatch, rng):
    monkeypatch.setattr(engine_module, "DEVICE_ENTRIES", 400**2)
    points, sizes, copy = ll.Points(on_device(rng.normal(size=(800, 8)))), [], np.from_dlpack
    monkeypatch.setattr(np, "from_dlpack", lambda x, **to: sizes.append(x.size) or copy(x, **to))
    for call in (
        lambda: ll.dbscan(points, 1.5, 5),
        lambda: ll.dbscan(points, 100, 5),
        lambda: ll.k_dist(points, 5),
        lambda: ll.silhouette(points, np.arange(800) % 3),
    ):
        sizes.clear()
        call()
        assert 0 < sum(sizes) < 800**2 / 10


def test_work_is_not_moved_from_a_device_to_the_host_in_silence():
    X = on_device(HARD["blobs"])
    for call in (
        lambda: ll.agglomerate(X, "ward"),
        lambda: ll.hdbscan(ll.Points(X), 5, 5),
        lambda: ll.diameter(ll.Points(X), metric="cosine"),
        lambda: ll.dbscan(X, 1, 3, metric="gower"),
    ):
        with pytest.raises(ValueError, match="on the device .*device1.* CPU only"):
            call()


def test_a_device_without_64_bit_floats_is_refused():
    with pytest.raises(ValueError, match="no 64-bit floats"):
        ll.k_dist(on_device(np.float32([0, 1, 3]), "no_float64"), 2)


def test_bad_points_on_a_device_get_the_usual_errors(foreign):
    with pytest.raises(ValueError, match="row 1 of the points holds nan"):
        ll.dbscan(foreign(np.array([0, np.nan, 1])), 1, 2)
    with pytest.raises(ValueError, match="looks like a distance matrix"):
        ll.k_dist(foreign(1 - np.eye(3)), 2)


def test_32_bit_floats_on_a_device_are_read_as_they_print(foreign):
    line = foreign(np.float32(np.arange(30) / 10))
    assert ll.dbscan(line, 0.1, 3).core.tolist() == [False, *[True] * 28, False]


@pytest.mark.slow
def test_pytorch_does_the_products_in_64_bits_whatever_its_settings(torch):
    types = []

    class Spy(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, _, args=(), kwargs=None):
            result = function(*args, **(kwargs or {}))
            if "matmul" in function.__name__:
                types.append((result.dtype, result.requires_grad))
            return result

    X, labels = np.float32(HARD["blobs"]), EVERYONE % 3
    with Spy(), torch.autocast("cpu"):
        found = results(torch.tensor(X, requires_grad=True), torch.tensor(labels), 11.0)
    assert_same_results(found, results(X, labels, 11.0))
    assert set(types) == {(torch.float64, False)}


@pytest.mark.slow
def test_a_tensor_on_the_cpu_serves_wherever_a_numpy_array_does(torch):
    X = HARD["blobs"]
    tensor = torch.tensor(X)
    assert type(ll.Points(tensor).matrix) is np.ndarray
    assert type(next(large.distance_blocks(tensor))[1]) is np.ndarray
    for call in (
        lambda data: ll.agglomerate(data, "average").heights,
        lambda data: ll.hdbscan(data, 5, 5).labels,
        lambda data: ll.diameter(data),
        lambda data: ll.agglomerate(data, "single").cophenetic_correlation(data),
        lambda data: large.Condensed(data).values,
    ):
        np.testing.assert_allclose(call(tensor), call(X), rtol=1e-12)
    halves = torch.tensor([0, 0.5, 3], dtype=torch.bfloat16)
    assert ll.k_dist(halves, 2).tolist() == [0.5, 0.5, 2.5]


@pytest.mark.slow
def test_numpy_input_imports_no_other_array_library():
    code = (
        "import sys, numpy, lecture_lib as ll\n"
        "ll.dbscan(numpy.random.default_rng(0).normal(size=(300, 70)), 9, 4)\n"
        "assert not {'array_api_compat', 'torch', 'cupy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_some_of_the_points_keep_their_names_and_the_tolerance_of_all():
    X = HARD["grid at an offset"]
    part = pickle.loads(pickle.dumps(ll.Points(X).take([4, 2, 7]))).take([2, 0])
    assert part.names == ("7", "4")
    assert part.tolerance == ll.Points(X).tolerance > ll.Points(X[[7, 4]]).tolerance


@pytest.mark.filterwarnings("error")
def test_min_pts_may_be_a_short_numpy_integer(rng):
    X = rng.normal(size=(600, 20))
    assert np.array_equal(ll.k_dist(X, np.int8(20)), np.sort(cdist(X, X))[:, 19])
