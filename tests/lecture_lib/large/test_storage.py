import shutil
import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage as scipy_linkage
from scipy.spatial.distance import cdist, pdist

import lecture_lib as ll
from lecture_lib import large
from lecture_lib.large import disk

LINKAGES = ["single", "complete", "average", "weighted"]


def peak_of(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize("entries", [1, 100, 10**6])
def test_blocks_make_up_the_matrix(entries, rng):
    X = rng.normal(size=(23, 3))
    blocks = large.distance_blocks(X, entries=entries, metric="cosine")
    rows, parts = zip(*blocks, strict=True)
    assert np.concatenate(rows).tolist() == list(range(23))
    assert max(part.size for part in parts) <= max(entries, 23)
    np.testing.assert_allclose(np.vstack(parts), cdist(X, X, "cosine"), atol=1e-14)


@pytest.mark.parametrize("n", [1, 2, 1100])
def test_condensed_values_are_scipys(n, rng):
    X = rng.normal(size=(n, 2))
    stored, rows = large.Condensed(X), [n - 1, 0, n // 2, 0]
    np.testing.assert_allclose(stored.values, pdist(X))
    np.testing.assert_allclose(stored.matrix, cdist(X, X))
    np.testing.assert_allclose(stored.between(rows, range(n)), cdist(X[rows], X))
    np.testing.assert_allclose(stored.take(rows).matrix, cdist(X[rows], X[rows]))


def test_stored_distances_serve_wherever_points_do(tied, tmp_path):
    points = ll.Points((tied + 10**9) / 10, names=[f"p{i}" for i in range(len(tied))])
    labels = np.arange(len(tied)) % 2
    for stored in (large.Condensed(points), large.save_distances(points, tmp_path / "d.npy")):
        assert ll.agglomerate(stored, "ward") == ll.agglomerate(points, "ward")
        assert ll.diana(stored) == ll.diana(points)
        assert ll.hdbscan(stored, 2, 2).tree == ll.hdbscan(points, 2, 2).tree
        assert ll.dbscan(stored, 0.1, 3).labels.tolist() == ll.dbscan(tied, 1, 3).labels.tolist()
        assert ll.silhouette(stored, labels) == pytest.approx(ll.silhouette(points, labels))


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("n", [2, 3, 201])
def test_trees_from_disk_are_scipys_and_leave_the_folder_as_it_was(linkage, n, rng, tmp_path):
    X, path = rng.normal(size=(n, 3)), tmp_path / "d.npy"
    np.save(path, np.asfortranarray(cdist(X, X)))
    before = path.read_bytes()
    tree = large.agglomerate_on_disk(large.OnDisk(path), linkage)
    np.testing.assert_allclose(tree.to_scipy(), scipy_linkage(X, linkage))
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == before


@pytest.mark.parametrize("linkage", LINKAGES)
def test_with_ties_each_merge_from_disk_joins_a_closest_pair(linkage, tied, tmp_path):
    points = ll.Points(tied[:12] / 10)
    tree = large.agglomerate_on_disk(large.save_distances(points, tmp_path / "d.npy"), linkage)
    clusters = {row: [row] for row in range(tree.n)}
    for new, (a, b, height, _) in enumerate(tree.merges, start=tree.n):
        apart = {
            (i, j): ll.cluster_distance(points, clusters[i], clusters[j], linkage)
            for i, j in combinations(clusters, 2)
        }
        assert height == pytest.approx(apart[a, b]) == min(apart.values())
        clusters[new] = [clusters.pop(a), clusters.pop(b)]


def test_one_point_on_disk(tmp_path):
    stored = large.save_distances([5], tmp_path / "d.npy")
    assert [large.agglomerate_on_disk(stored, name).n for name in LINKAGES] == [1] * 4


@pytest.mark.slow
def test_the_matrix_is_never_in_memory(rng, tmp_path):
    X, path, matrix = rng.normal(size=(3000, 2)), tmp_path / "d.npy", 8 * 3000**2
    assert peak_of(lambda: large.Condensed(X)) < 0.75 * matrix
    assert peak_of(lambda: large.save_distances(X, path)) < matrix / 3
    stored = large.OnDisk(path)
    assert peak_of(lambda: large.agglomerate_on_disk(stored, "average")) < matrix / 30
    assert peak_of(lambda: ll.dbscan(stored, 0.1, 5)) < matrix / 30


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ((1, 4), np.nan, "row 1 to row 4 is negative, huge or not a number"),
        ((1, 4), -1, "row 1 to row 4 is negative"),
        ((4, 1), np.inf, "row 1 to row 4 differs from its mirror image"),
        ((4, 1), 3.01, "row 1 to row 4 differs"),
        ((3, 3), 1, "row 3 to row 3 is not 0"),
    ],
)
def test_a_faulty_entry_in_a_file_is_named(place, value, message, tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "TILE", 2)
    matrix = ll.Points(range(5)).matrix
    matrix[place] = value
    np.save(tmp_path / "d.npy", matrix)
    with pytest.raises(ValueError, match=message):
        large.OnDisk(tmp_path / "d.npy")


def test_other_files_are_refused(tmp_path):
    path = tmp_path / "d.npy"
    for array in (np.zeros((2, 3)), np.zeros(3), np.zeros((2, 2), dtype=np.float32)):
        np.save(path, array)
        with pytest.raises(ValueError, match="square matrix of float64"):
            large.OnDisk(path)
    for content in (path.read_bytes()[:-4], b"0,1\n1,0\n", b""):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="not a whole .npy file"):
            large.OnDisk(path)


def test_no_file_is_overwritten_and_no_disk_filled(tmp_path, monkeypatch):
    stored = large.save_distances(range(9), tmp_path / "d.npy")
    with pytest.raises(FileExistsError):
        large.save_distances(range(3), tmp_path / "d.npy")
    full = shutil.disk_usage(tmp_path)._replace(free=100)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: full)
    with pytest.raises(OSError, match="9 points need"):
        large.save_distances(range(9), tmp_path / "e.npy")
    with pytest.raises(OSError, match="9 points need"):
        large.agglomerate_on_disk(stored, "average")
    assert list(tmp_path.iterdir()) == [stored.path]


def test_impossible_arguments_are_named(tmp_path):
    with pytest.raises(ValueError, match="^linkage must"):
        large.agglomerate_on_disk(large.save_distances([0, 1], tmp_path / "d.npy"), "ward")
    with pytest.raises(ValueError, match="^distances must"):
        large.agglomerate_on_disk([0, 1], "single")
    with pytest.raises(ValueError, match="^entries must"):
        large.distance_blocks([0, 1], entries=0)
    with pytest.raises(MemoryError, match="1,000,000 points need"):
        large.Condensed(np.arange(10**6))
