from fractions import Fraction

import numpy as np
import pytest

import lecture_lib as ll


@pytest.mark.slow
def test_labels_and_boxes_equal_artlibs(rng):
    from artlib.elementary.FuzzyART import FuzzyART  # Importing it takes seconds.

    for _ in range(40):
        X = rng.normal(size=(60, rng.integers(1, 5)))
        vigilance, alpha, beta = rng.uniform(), rng.choice([0.001, 0.5]), rng.choice([1, 0.4])
        model = FuzzyART(vigilance, alpha, beta)
        model.fit(model.prepare_data(X))
        found = ll.fuzzy_art(X, vigilance, alpha=alpha, beta=beta)
        np.testing.assert_array_equal(found.labels, model.labels_)
        low, high = ((x - X.min(axis=0)) / np.ptp(X, axis=0) for x in (found.low, found.high))
        np.testing.assert_allclose(np.c_[low, 1 - high], model.W, atol=1e-9)


def by_boxes(X, vigilance, side):
    """Fast learning in exact arithmetic, from the sizes of boxes instead of from weights."""
    members, labels, room = [], [], side * X.shape[1]

    def free(points):
        return room - int(np.ptp(points, axis=0).sum())

    for x in X:
        passing = [j for j, box in enumerate(members) if free([*box, x]) >= vigilance * room]
        choice = [free([*box, x]) / (Fraction(side, 1000) + free(box)) for box in members]
        labels.append(max(passing, key=choice.__getitem__, default=len(members)))
        members += [[]] * (not passing)
        members[labels[-1]].append(x)
    return labels


@pytest.mark.parametrize("tenths", [0, 7, 8, 9, 10])
def test_ties_and_boundaries_fall_as_on_paper(tied, tenths):
    expected = by_boxes(tied, Fraction(tenths, 10), side=10)
    assert ll.fuzzy_art(tied, tenths / 10, bounds=(0, 10)).labels.tolist() == expected
    far = (10**9 + tied) / 10
    assert ll.fuzzy_art(far, tenths / 10, bounds=(10**8, 10**8 + 1)).labels.tolist() == expected


def test_each_box_is_the_smallest_around_its_points(rng):
    X = rng.normal([5, -300], [1, 50], size=(200, 2))
    found = ll.fuzzy_art(X, 0.8)
    for label in range(found.n_clusters):
        np.testing.assert_allclose(found.low[label], X[found.labels == label].min(axis=0))
        np.testing.assert_allclose(found.high[label], X[found.labels == label].max(axis=0))


def test_one_point_and_constant_columns():
    assert ll.fuzzy_art([[3, 4]], 1).high.tolist() == [[3, 4]]
    assert ll.fuzzy_art([[0, 7], [1, 7], [10, 7]], 0.9).labels.tolist() == [0, 0, 1]


def test_each_column_may_have_its_own_bounds():
    X, bounds = [[0, 0], [1, 10], [9, 0]], ([0, 0], [10, 100])
    assert ll.fuzzy_art(X, 0.9, bounds=bounds).labels.tolist() == [0, 0, 1]
    with pytest.raises(ValueError, match="row 1 .* 10 in column 1, which is outside the bounds"):
        ll.fuzzy_art(X, 0.9, bounds=(0, 9))


@pytest.mark.parametrize("beta", [1, 0.4])
@pytest.mark.parametrize("vigilance", [0, 0.5, 0.8, 1])
def test_batches_give_what_one_input_at_a_time_gives(vigilance, beta, rng, monkeypatch):
    grid = rng.integers(11, size=(400, 2)) / 10
    walk = rng.integers(-2, 3, size=(400, 3)).cumsum(axis=0) / 10  # Its boxes keep growing.
    for X in (rng.random((400, 3)), grid, grid + 1e9, walk):
        found = ll.fuzzy_art(X, vigilance, beta=beta)
        with monkeypatch.context() as patch:
            patch.setattr("lecture_lib.resonance.fuzzy_art.MAX_TEXTBOOK_ROWS", len(X))
            expected = ll.fuzzy_art(X, vigilance, beta=beta)
        np.testing.assert_array_equal(found.labels, expected.labels)
        np.testing.assert_allclose(found.low, expected.low, atol=1e-12, rtol=1e-14)
        np.testing.assert_allclose(found.high, expected.high, atol=1e-12, rtol=1e-14)
