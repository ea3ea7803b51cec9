from fractions import Fraction

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import lecture_lib as ll
from lecture_lib.divisive.diana import running_diana, textbook_diana


def exact_diana(D):
    """DIANA in fractions, on a matrix of whole numbers."""

    def mean(row, others):
        others = [other for other in others if other != row]
        return Fraction(sum(D[row][other] for other in others), len(others))

    def diameter(rows):
        return max(D[a][b] for a in rows for b in rows)

    waiting = [list(range(len(D)))]
    while waiting:
        rows = max(sorted(waiting), key=diameter)
        waiting.remove(rows)
        group = [max(rows, key=lambda row: mean(row, rows))]
        while len(rest := [row for row in rows if row not in group]) > 1:
            gains = {row: mean(row, rest) - mean(row, group) for row in rest}
            if max(gains.values()) <= 0:
                break
            group.append(max(gains, key=gains.get))
        parts = sorted([sorted(group), rest])
        waiting += [part for part in parts if len(part) > 1]
        yield parts, diameter(rows)


def plain(steps):
    return [([part.tolist() for part in step.parts], step.height) for step in steps]


@pytest.mark.parametrize("version", [textbook_diana, running_diana])
def test_ties_in_decimals_fall_as_in_exact_arithmetic(version, tied):
    expected = exact_diana(cdist(tied, tied, "cityblock").astype(int).tolist())
    steps = version(ll.Points(tied / 10, metric="cityblock"))
    assert plain(steps) == [(parts, pytest.approx(height / 10)) for parts, height in expected]


def test_running_sums_give_the_textbooks_splits(rng):
    for X in (
        rng.normal(size=(120, 3)),
        rng.integers(0, 6, size=(120, 2)) / 10,
        3.1 ** np.arange(100),
        np.r_[rng.normal(size=60), 1e18, -1e30],
        np.diag(1 + rng.random(60)),
    ):
        points = ll.Points(X)
        assert plain(running_diana(points)) == plain(textbook_diana(points))


@pytest.mark.parametrize("n", [20, 90])
def test_row_order_does_not_matter_without_ties(n, rng):
    X, order = rng.normal(size=(n, 2)), rng.permutation(n)
    expected = ll.diana(X).cophenetic_distances()[np.ix_(order, order)]
    np.testing.assert_array_equal(ll.diana(X[order]).cophenetic_distances(), expected)


def test_a_tree_deeper_than_python_recurses():
    weights = 1.01 ** np.arange(1100)
    tree = ll.diana(ll.Distances(np.maximum.outer(weights, weights) * (1 - np.eye(1100))))
    assert [merge.size for merge in tree.merges] == list(range(2, 1101))
    assert tree.heights.tolist() == weights[1:].tolist()


def test_splinter_steps_show_the_means_and_end_when_no_one_gains():
    steps = ll.splinter_steps([50, 0, 2, 10, 13], rows=[4, 3, 2, 1])
    assert [step.moves for step in steps] == [4, 3, None]
    assert steps[-1].rest.tolist() == [1, 2]
    assert steps[-1].to_rest.tolist() == [2, 2]
    assert steps[-1].to_splinter.tolist() == [11.5, 9.5]
