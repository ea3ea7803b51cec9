import numpy as np
import pytest
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score

import lecture_lib as ll
from lecture_lib import datasets

SIZED = [datasets.blobs, datasets.crescents, datasets.rings, datasets.bridge]


@pytest.mark.parametrize("make", [*SIZED, datasets.irregular_shapes, datasets.six_densities])
def test_the_seed_decides_the_sample(make):
    points, labels = make(seed=3)
    assert points.shape == (len(labels), 2)
    assert np.array_equal(points, make(seed=3).points)
    assert not np.array_equal(points, make(seed=4).points)


@pytest.mark.parametrize("make", SIZED)
def test_n_points_are_shared_out_evenly(make):
    labels = make(101).labels
    sizes = np.bincount(labels[labels >= 0])
    assert sizes.sum() == 101
    assert np.ptp(sizes) == 1


def test_blobs_have_the_centres_and_spread_asked_for():
    centres = [(0, 5), (40, -10)]
    points, labels = datasets.blobs(4000, centres=centres, spread=2)
    for label, centre in enumerate(centres):
        assert points[labels == label].mean(axis=0) == pytest.approx(centre, abs=0.2)
        assert points[labels == label].std(axis=0) == pytest.approx([2, 2], abs=0.1)


def test_each_crescent_is_half_a_unit_circle():
    points, labels = datasets.crescents(spread=0)
    upper, lower = points[labels == 0], points[labels == 1] - (1, 0.5)
    assert np.hypot(*np.vstack([upper, lower]).T) == pytest.approx(1)
    assert upper[:, 1].min() > 0 > lower[:, 1].max()


def test_the_bridge_only_adds_stones():
    without, crossed = datasets.bridge(stones=0), datasets.bridge(stones=4)
    assert np.array_equal(crossed.points[:-4], without.points)
    assert crossed.points[crossed.labels == -1].tolist() == [[2, 0], [3, 0], [4, 0], [5, 0]]


@pytest.mark.parametrize(
    ("make", "name", "value"),
    [
        (datasets.blobs, "n", 2),
        (datasets.blobs, "centres", [1, 2]),
        (datasets.blobs, "centres", []),
        (datasets.blobs, "centres", [(0, np.nan)]),
        (datasets.crescents, "n", 10.5),
        (datasets.rings, "spread", -1),
        (datasets.bridge, "stones", -1),
        (datasets.irregular_shapes, "seed", None),
        (datasets.six_densities, "seed", -1),
    ],
)
def test_a_bad_argument_is_named(make, name, value):
    with pytest.raises(ValueError, match=rf"\b{name}\b"):
        make(**{name: value})


def test_the_shapes_are_3000_points_with_200_of_noise():
    labels = datasets.irregular_shapes().labels
    assert (len(labels), np.sum(labels == ll.NOISE)) == (3000, 200)


def test_hdbscan_finds_all_six_densities():
    points, truth = datasets.six_densities()
    found = HDBSCAN(min_cluster_size=15, min_samples=4, copy=True).fit_predict(points)
    assert adjusted_rand_score(truth, found) == 1


def test_no_eps_finds_all_six_densities():
    points, truth = datasets.six_densities()
    dense = truth >= 2
    # By the time half of the sparse points are core, the dense discs have fused for good.
    eps = float(np.median(ll.k_dist(points, 4)[~dense]))
    assert len(set(ll.dbscan(points, eps, 4).labels[dense])) == 1
