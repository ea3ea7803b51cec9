"""What chapter 6 says of its random samples holds on most fresh ones."""

import numpy as np
import pytest

import lecture_lib as ll
from lecture_lib import datasets
from lecture_lib.divisive.lloyd import lloyd
from lecture_lib.divisive.starts import spread_out_centres

SEEDS = range(30)


def test_the_first_split_cuts_the_middle_blob_and_a_three_way_split_does_not():
    centres = [(0, 0), (0, 0), (6, 0), (12, 0), (12, 0)]
    planted = [0] * 50 + [1] * 25 + [2] * 50
    cut_through = 0
    for seed in SEEDS:
        points = datasets.blobs(125, centres=centres, spread=0.8, seed=seed).points
        cut_through += len(set(ll.bisecting_kmeans(points, 2).labels[50:75])) == 2
        assert ll.bisecting_kmeans(points, 3, parts=3).labels.tolist() == planted
    assert cut_through >= 27


@pytest.mark.slow
def test_how_close_each_rule_comes_to_the_smallest_sse():
    rules = ["2-means", "principal-component", "farthest-pair", "random"]
    ratios = []
    for seed in SEEDS:
        cloud = np.random.default_rng(seed).normal(size=(16, 2)) * [2, 1.2]
        found = [ll.bisecting_kmeans(cloud, 2, split=rule).sse for rule in rules]
        found.append(ll.within_sse(cloud, ll.diana(cloud).cut(k=2)))
        ratios.append(np.array(found) / ll.bisecting_kmeans(cloud, 2, split="exhaustive").sse)
    two_means, component, farthest, random, diana = np.transpose(ratios)
    assert np.isclose(two_means, 1).mean() >= 0.9
    assert min(np.mean(ratio < 1.1) for ratio in (component, farthest, diana)) > 2 / 3
    assert np.median(random) > 1.5


def test_one_start_of_two_means_finds_the_smallest_sse_about_half_the_time():
    found = []
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        cloud = rng.normal(size=(16, 2)) * [2, 1.2]
        *_, end = lloyd(ll.Points(cloud), spread_out_centres(cloud, 2, rng))
        found.append(np.isclose(end.sse, ll.kmeans(cloud, 2).sse))
    assert 0.35 <= np.mean(found) <= 0.65
