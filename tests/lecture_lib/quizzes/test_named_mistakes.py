"""Each named slip is what making that mistake gives.

Every function here reads a problem's numbers from its wording, and makes the mistakes by name.
"""

import re
from importlib import import_module

import numpy as np
import pytest
from scipy.spatial import distance


def centre_after_a_round(*numbers):
    *places, left, right = numbers
    members = [x for x in places if abs(x - right) < abs(x - left)]
    return {
        "the old centre counted in the mean": np.mean([*members, right]),
        "the mean of all the points": np.mean(places),
    }


def second_diana_height(*places):
    def mean_distance(x, group):
        return np.mean([abs(x - y) for y in group if y != x])

    def excess(x):
        return mean_distance(x, rest) - mean_distance(x, splinter)

    splinter = [max(places, key=lambda x: mean_distance(x, places))]
    rest = [x for x in places if x not in splinter]
    after_one_point = np.ptp(rest)
    while len(rest) > 1 and excess(follower := max(rest, key=excess)) > 0:
        rest.remove(follower)
        splinter.append(follower)
    return {
        "stopping DIANA after one point": after_one_point,
        "splitting the wrong cluster": min(np.ptp(rest), np.ptp(splinter)),
        "the first split in place of the second": np.ptp(places),
    }


def largest_gap(*heights):
    below = np.argmax(np.diff(heights)) + 1
    return {"k junctions below the cut": below, "k off by one": len(heights) - below}


def missing_distance(ab, bc, cd):
    return {
        "a sum in place of the maximum": ab + bc + cd,
        "making the two shortest sides equal": min(ab, bc, cd),
    }


def core_points(*numbers):
    *places, eps, min_pts = numbers
    apart = abs(np.subtract.outer(places, places))
    return {
        "< for eps": sum(sum(apart < eps) >= min_pts),
        "the point not counted, or > for minPts": sum(sum(apart <= eps) > min_pts),
    }


def stability(size, birth, first, early, last, late):
    def total(born, leaving):
        return sum(abs(value - born) for value in np.repeat(leaving, [int(early), int(late)]))

    return {
        "the birth not subtracted": total(0, [1 / first, 1 / last]),
        "heights in place of λ": total(birth, [first, last]),
    }


def merges_in_a_round(*places):
    nearest = {x: min(set(places) - {x}, key=lambda y: abs(x - y)) for x in places}
    return {
        "points counted in place of merges": sum(nearest[nearest[x]] == x for x in places),
        "nearest neighbours that are not mutual": len(set(map(frozenset, nearest.items()))),
    }


def cost_of_medoids(*places):
    def distances_to(centre):
        return np.concatenate([abs(group - centre(group)) for group in np.reshape(places, (2, 3))])

    return {
        "squared distances": sum(distances_to(np.median) ** 2),
        "centroids in place of medoids": sum(distances_to(np.mean)),
    }


def jaccard(*digits):
    a, b = np.reshape(digits, (2, -1)) == 1
    return {
        "shared zeros counted": distance.hamming(a, b),
        "similarities read as distances": sum(a & b) / sum(a | b),
    }


def purity(*counts):
    table = np.reshape(counts, (-1, 2))
    return {
        "clusters and classes swapped": sum(map(max, table.T)) / table.sum(),
        "an unweighted mean of the clusters": np.mean([max(row) / sum(row) for row in table]),
    }


def third_centre(*numbers):
    *places, first, second, asked = numbers

    def chance(weight):
        return weight(asked) / sum(map(weight, places))

    return {
        "distances that are not squared": chance(lambda x: min(abs(x - first), abs(x - second))),
        "the newest centre only": chance(lambda x: (x - second) ** 2),
    }


def responsibility(w1, w2, f1, f2):
    return {"the weights left out": f1 / (f1 + f2), "responsibilities not normalised": w1 * f1}


def fuzzy_match(*numbers):
    *weights, x, y = numbers
    overlap = sum(map(min, weights, [x, y, 1 - x, 1 - y]))
    return {
        "the choice in place of the match": overlap / sum(weights),
        "a match that is not normalised": overlap,
    }


def largest_xi(high, low):
    return {
        "ξ in place of 1 − ξ": low / high,
        "dividing by the lower bar": high / low - 1,
        "a difference in place of a ratio": high - low,
    }


@pytest.mark.parametrize(
    ("chapter", "place", "mistakes"),
    [
        ("what_is_a_cluster", 1, centre_after_a_round),
        ("splitting_from_the_top", 0, second_diana_height),
        ("where_to_cut", 0, largest_gap),
        ("why_trees_work", 1, missing_distance),
        ("dbscan", 0, core_points),
        ("when_density_varies", 3, stability),
        ("cost_and_scale", 2, merges_in_a_round),
        ("choosing_a_method", 1, cost_of_medoids),
        ("dissimilarities", 1, jaccard),
        ("external_validation", 0, purity),
        ("kmeans_and_mixtures", 0, third_centre),
        ("kmeans_and_mixtures", 1, responsibility),
        ("adaptive_resonance", 0, fuzzy_match),
        ("optics_clusters", 0, largest_xi),
    ],
)
def test_each_slip_is_the_result_of_the_mistake_that_it_names(chapter, place, mistakes):
    question = import_module(f"lecture_lib.quizzes.{chapter}").quiz().questions[place]
    for problem in question.problems():
        numbers = map(float, re.findall(r"\d+(?:\.\d+)?", problem.question))
        named = {mistake.name: value for value, mistake in problem.slips.items()}
        assert named == pytest.approx(mistakes(*numbers))
