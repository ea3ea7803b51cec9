import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import lecture_lib as ll
from lecture_lib.core.engine import ProductEngine

INDICES = [
    (ll.silhouette, metrics.silhouette_score),
    (ll.calinski_harabasz, metrics.calinski_harabasz_score),
    (ll.davies_bouldin, metrics.davies_bouldin_score),
]


@pytest.mark.parametrize(("ours", "theirs"), INDICES)
@pytest.mark.parametrize("seed", range(5))
def test_indices_equal_scikit_learns_once_noise_is_left_out(ours, theirs, seed):
    rng = np.random.default_rng(seed)
    X, labels = rng.normal(size=(60, 1 + seed)), rng.integers(-1, 2 + 5 * seed, size=60)
    kept = labels != -1
    X[~kept] *= 1e20
    expected = pytest.approx(theirs(X[kept], labels[kept]))
    assert ours(X, labels) == ours(X, labels.astype(float)) == expected
    assert ours(X[kept], pd.Series([f"c{label}" for label in labels[kept]])) == expected


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "cosine"])
def test_silhouette_values_equal_scikit_learns_across_blocks(metric, rng):
    X, labels = rng.normal(size=(1200, 3)), np.r_[rng.integers(4, size=1199), 9]
    expected = metrics.silhouette_samples(X, labels, metric=metric)
    np.testing.assert_allclose(ll.silhouette_values(X, labels, metric=metric), expected, atol=1e-9)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_silhouettes_of_blobs_need_few_of_the_distances(offset, rng, monkeypatch):
    blob = rng.integers(10, size=1500)
    X = rng.uniform(-10, 10, (10, 400))[blob] + rng.normal(size=(1500, 400)) + offset
    labels = np.minimum(blob, 7)  # The last cluster holds three blobs.
    measured, estimate = [], ProductEngine.estimate
    monkeypatch.setattr(
        ProductEngine, "estimate", lambda a, b: measured.append(len(a) * len(b)) or estimate(a, b)
    )
    expected = metrics.silhouette_samples(X - offset, labels)
    np.testing.assert_allclose(ll.silhouette_values(X, labels), expected, atol=1e-9)
    assert 0 < sum(measured) < 1500**2 / 3


def test_noise_is_not_scored_as_a_cluster():
    X, labels = [-50, 0, 1, 10, 11, 60], [-1, 0, 0, 1, 1, -1]
    assert ll.silhouette(X, labels) == pytest.approx(0.900, abs=5e-4)
    assert ll.within_sse(X, labels) == 1


def test_the_limits_of_the_indices():
    labels = [0, 0, 0, 1, 1, 1]
    piles = [0.1] * 3 + [0.7] * 3
    assert [index(piles, labels) for index, _ in INDICES] == [1, np.inf, 0]
    assert ll.davies_bouldin([0.1, 0.3, 0.5, 0.2, 0.3, 0.4], labels) == np.inf
    assert ll.silhouette([0.1] * 6, labels) == ll.silhouette([0, 1], [0, 1]) == 0
    for X, labels in (([0.1] * 6, [0, 0, 0, 1, 1, 1]), ([0, 1], [0, 1])):
        with pytest.raises(ValueError, match="0/0"):
            ll.calinski_harabasz(X, labels)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([0, 0, 0], "at least 2 clusters besides noise, not 1"),
        ([0, -1, 0], "not 1"),
        ([-1, -1, -1], "not 0"),
        ([0, 1], "2 entries for 3 rows"),
        ([[0], [1], [1]], "flat list"),
        ([0, np.nan, 1], "row 1 of labels"),
        (["a", None, "b"], "row 1 of labels"),
        (pd.array([0, pd.NA, 1]), "row 1 of labels"),
        (np.ma.masked_equal([0, 5, 1], 5), "row 1 of labels"),
    ],
)
def test_bad_labels(labels, message):
    for index, _ in INDICES:
        with pytest.raises(ValueError, match=message):
            index([0, 1, 5], labels)


def test_adjusted_rand_equals_scikit_learns(rng):
    for n in (1, 2, 3, 5, 40, 20_000):
        a, b = rng.integers(3, size=(2, n))
        for pair in ((a, b), (a, a), (a, 0 * a), (0 * a, 0 * a), (np.arange(n), b)):
            assert ll.adjusted_rand(*pair) == pytest.approx(metrics.adjusted_rand_score(*pair))


def test_in_adjusted_rand_each_noise_point_stands_alone(rng):
    a, b = rng.integers(-1, 3, size=(2, 40))
    alone = [np.where(labels == -1, 100 + np.arange(40), labels) for labels in (a, b)]
    assert ll.adjusted_rand(a, b) == pytest.approx(metrics.adjusted_rand_score(*alone))
    assert ll.adjusted_rand([0, 0, 0, 1, 1, 1], [0, 0, -1, -1, 1, 1]) < 1
    with pytest.raises(ValueError, match="other has 1 entries for 2 rows"):
        ll.adjusted_rand([0, 1], [0])
