"""The listings of chapters 12 and 13 and of appendix B, against the library."""

from string import ascii_uppercase

import numpy as np
import pytest

import lecture_lib as ll
from lecture_lib import large

SEEDS = range(40)


@pytest.fixture(scope="module")
def scale(listings):
    return listings("12-cost-and-scale")


@pytest.fixture(scope="module")
def speed(listings):
    return listings("appendix-speed")


def on_a_line(seed):
    """From 2 to 15 named positions, with no ties."""
    rng = np.random.default_rng(seed)
    return dict(zip(ascii_uppercase, rng.uniform(0, 100, rng.integers(2, 16)), strict=False))


def clusters_made(place, linkage):
    """The letters of the cluster that each of the library's merges makes, and its height."""
    tree = ll.agglomerate(list(place.values()), linkage)
    return {
        frozenset(ascii_uppercase[leaf] for leaf in tree.leaves(tree.n + step)): height
        for step, height in enumerate(tree.heights)
    }


def test_the_heap_makes_the_merges_of_complete_linkage_in_order(scale):
    for place in map(on_a_line, SEEDS):
        merges = scale.complete_linkage_with_heap(place)
        expected = clusters_made(place, "complete")
        assert [frozenset(a + b) for a, b, _ in merges] == list(expected)
        assert [height for *_, height in merges] == pytest.approx(list(expected.values()))


def test_sample_and_assign_gives_the_librarys_clusters(scale):
    def ward(points):
        return ll.agglomerate(points, "ward").cut(k=3)

    for seed in SEEDS:
        X = np.random.default_rng(seed).normal(size=(60, 3))
        labels = scale.sample_and_assign(X, ward, 12, np.random.default_rng(seed))
        assert ll.adjusted_rand(labels, large.sample_and_assign(X, ward, 12, seed=seed).labels) == 1


def test_the_rounds_make_the_clusters_of_wards_method(speed):
    for place in map(on_a_line, SEEDS):
        made = {frozenset(a + b) for pairs in speed.ward_in_rounds(place) for a, b in pairs}
        assert made == set(clusters_made(place, "ward"))


def test_boruvka_finds_a_minimum_spanning_tree_in_few_rounds_despite_ties(speed):
    for seed in SEEDS:
        positions = np.random.default_rng(seed).integers(0, 20, 12).tolist()
        rounds = speed.boruvka_rounds(dict(zip(ascii_uppercase, positions, strict=False)))
        lengths = sorted(length for edges in rounds for length, *_ in edges)
        assert lengths == ll.agglomerate(positions, "single").heights.tolist()
        assert len(rounds) <= np.log2(len(positions))


def test_a_full_cell_holds_core_points_of_one_cluster(speed):
    for seed in SEEDS:
        points = [tuple(point) for point in np.random.default_rng(seed).normal(size=(80, 2))]
        found, cells = ll.dbscan(points, 0.8, 4), speed.full_cells(points, 0.8, 4)
        assert cells
        for cell in cells:
            rows = [points.index(point) for point in cell]
            assert found.core[rows].all() and len(set(found.labels[rows])) == 1


def test_pam_finds_the_librarys_medoids_and_clusters_despite_ties(listings):
    pam = listings("13-choosing-a-method").pam
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        points = ll.Points(np.unique(rng.integers(0, 12, (14, 2)), axis=0), metric="cityblock")
        k = int(rng.integers(1, 6))
        medoids, nearest = pam(points.matrix, k)
        expected = ll.kmedoids(points, k)
        assert medoids == sorted(expected.medoids)
        assert nearest == expected.medoids[expected.labels].tolist()


@pytest.mark.parametrize("offset", [0, 1e6, 1e9])
def test_the_product_finds_the_neighbours_wherever_two_groups_lie(scale, offset):
    X = np.random.default_rng(0).integers(0, 4, (40, 5)).astype(float)
    X[::2] += offset
    expected = [ll.neighbourhood(X, row, eps=3).tolist() for row in range(40)]
    near = scale.neighbours_by_product(X, 3)
    assert [np.flatnonzero(row).tolist() for row in near] == expected
