"""The `dbscan` keys, worked out again from what the student sees."""

import math
import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from sklearn.cluster import DBSCAN

from grader.assignments.dbscan import ASSIGNMENT
from grader.judge.pencil import judge_pencil
from tests.grader.assignments.harness import instances, quick_and_slow

PROBLEMS = {problem.id: problem for problem in ASSIGNMENT.pencil}


def stated(word, instance):
    return float(re.search(rf"{word}\s+(?:is\s+)?(\d+(?:\.\d+)?)", instance.question)[1])


def on_the_line(instance):
    names, places = (line.split()[1:] for line in instance.question.splitlines()[-2:])
    return {name: (int(x),) for name, x in zip(names, places, strict=True)}


def on_the_grid(instance):
    found = re.findall(r"([A-Z]) \((\d+), (\d+)\)", instance.question)
    points = {name: (int(x), int(y)) for name, x, y in found}
    assert points == {name: (x, y) for x, y, name, _ in instance.figure["dots"]}
    assert len(set(points.values())) == len(points)
    return points


def one_step(points, instance):
    """Each core point, and what it reaches directly."""
    eps, min_pts = stated("eps", instance), stated("minPts", instance)
    around = {p: {q for q in points if math.dist(points[p], points[q]) <= eps} for p in points}
    return {p: near for p, near in around.items() if len(near) >= min_pts}


def reach(start, steps):
    found = set(steps[start])
    while more := set().union(*(steps.get(p, ()) for p in found)) - found:
        found |= more
    return found


def score(problem, instance, **changes):
    return judge_pencil(PROBLEMS[problem], instance, instance.key | changes).score


@pytest.mark.parametrize("problem", PROBLEMS)
@quick_and_slow("count", 10, 1000)
def test_the_text_fits_the_page(problem, count):
    for instance in instances("dbscan", problem, count):
        assert max(map(len, f"{instance.question}\n{instance.working}".splitlines())) <= 80


@quick_and_slow("count", 10, 1000)
def test_label_points(count):
    for instance in instances("dbscan", "label_points", count):
        points = on_the_line(instance)
        steps = one_step(points, instance)
        reached = set().union(*steps.values())
        kinds = [set(steps), reached - set(steps), set(points) - reached]
        assert list(map(set, instance.key.values())) == kinds
        assert len(points) == 10 and len(steps) == 4 and all(kinds)


@quick_and_slow("count", 10, 100)
def test_kinds_that_follow_from_nearly_right_core_points_earn_credit(count):
    for instance in instances("dbscan", "label_points", count):
        assert score("label_points", instance, **instance.slips["min-pts-off-by-one"]) == 2
        problem, one = PROBLEMS["label_points"], instance.key["core_letters"][0]
        for core in (one, "ABCDEFGHJK"):
            assert problem.follow(instance, {"core_letters": core}) == {}


@quick_and_slow("count", 10, 1000)
def test_reachability(count):
    for instance in instances("dbscan", "who_reaches_whom", count):
        points = on_the_grid(instance)
        steps = one_step(points, instance)
        sources = {p for p in steps if "Q" in reach(p, steps)}
        right = [steps["P"] - {"P"}, reach("P", steps) - {"P"}, sources]
        assert list(map(set, instance.key.values())) == right
        assert [len(points), len(steps), *map(len, right)] == [11, 6, 3, 5, 3]
    with_itself = {blank: f"P, {instance.key[blank]}" for blank in list(instance.key)[:2]}
    assert score("who_reaches_whom", instance, **with_itself) == 3


@quick_and_slow("count", 10, 1000)
def test_whole_run(count):
    for instance in instances("dbscan", "dbscan_by_hand", count):
        points = on_the_grid(instance)
        steps = one_step(points, instance)
        clusters = {frozenset(reach(p, steps)) for p in steps}
        reached = set().union(*clusters)
        assert sum(map(len, clusters)) == len(reached), "a border point is shared"
        own, noise, n_clusters = instance.key.values()
        assert (set(own), set(noise)) == (reach("P", steps) - {"P"}, set(points) - reached)
        assert n_clusters == len(clusters) and (len(points), len(own)) == (15, 4) and noise


@quick_and_slow("count", 10, 100)
def test_one_mistake_in_a_run_costs_one_mark_and_nonsense_earns_none(count):
    for instance in instances("dbscan", "dbscan_by_hand", count):
        own, noise, _ = instance.key.values()
        assert score("dbscan_by_hand", instance, **instance.slips["growth-through-border"]) == 2
        assert score("dbscan_by_hand", instance, with_p=own[1:], run_noise=noise + own[0]) == 2
        everything = dict.fromkeys(["with_p", "run_noise"], "ABCDEFGHJKLMNR")
        assert score("dbscan_by_hand", instance, **everything, run_clusters=1) == 0


@quick_and_slow("count", 10, 1000)
def test_k_dists(count):
    for instance in instances("dbscan", "k_dists_by_hand", count):
        places = {name: x for name, (x,) in on_the_line(instance).items()}
        asked = re.findall(r"([A-G])\s+\((?:first|second)\)", instance.question)
        for name, answer in zip(asked, instance.key.values(), strict=True):
            held = [sum(abs(x - places[name]) <= r for x in places.values()) for r in range(50)]
            assert answer == next(r for r in range(50) if held[r] >= stated("minPts", instance))
        assert len(places) == 7


@quick_and_slow("count", 10, 1000)
def test_the_plot(count):
    for instance in instances("dbscan", "read_the_plot", count):
        curve = [y for _, y, _, _ in instance.figure["dots"]]
        ticks, eps = instance.figure["axes"]["yticks"], stated("With\\s+eps", instance)
        assert len(curve) == 15 and {*curve, eps} <= set(ticks) and len(ticks) <= 17
        below = [curve[0] + (curve[-1] - curve[0]) * i / 14 - y for i, y in enumerate(curve)]
        [knee] = {y for y, d in zip(curve, below, strict=True) if d > max(below) - 0.99 * ticks[1]}
        right = [knee, sum(y <= knee for y in curve), sum(y > eps for y in curve)]
        assert list(instance.key.values()) == right
        assert score("read_the_plot", instance, eps_at_knee=eps, core_at_knee=15 - right[2]) == 2
    assert score("read_the_plot", instance, eps_at_knee=curve[-1], core_at_knee=15) == 1


def by_scikit_learn(X, eps, min_pts):
    """Whether the pair meets the task's conditions, and its two counts."""
    runs = [DBSCAN(f * eps, min_samples=min_pts).fit_predict(X) for f in (1, 0.875, 1.125)]
    clusters, noise = int(runs[0].max() + 1), int(sum(runs[0] == -1))
    is_steady = len({run.max() for run in runs}) == 1
    return is_steady and clusters >= 3 and noise <= 24 and 4 <= min_pts <= 10, clusters, noise


@quick_and_slow("count", 20, 1000)
def test_the_keys_for_the_earthquakes_meet_the_conditions(count):
    for instance in instances("dbscan", "own_quakes", count)[::10]:
        min_pts, eps, *counts = instance.key.values()
        assert by_scikit_learn(instance.sample, eps, min_pts) == (True, *counts)
    assert len(repr([i.sample for i in instances("dbscan", "own_quakes", 50)])) < 250_000


def test_any_pair_for_the_earthquakes_is_judged_as_scikit_learn_would():
    seen = set()
    for instance in instances("dbscan", "own_quakes", 4):
        for min_pts, eps in product((3, 4, 7, 10), (0.5, 25, 51.5, 70, 95, 130, 900)):
            is_met, clusters, noise = by_scikit_learn(instance.sample, eps, min_pts)
            entered = dict(zip(instance.key, (min_pts, eps, clusters, noise), strict=True))
            seen.add(due := 4 if is_met else 2 if clusters >= 2 and noise and eps >= 1 else 0)
            assert score("own_quakes", instance, **entered) == due
    assert seen == {0, 2, 4}
    entered = instance.key | {"quake_clusters": instance.key["quake_clusters"] + 1}
    mark = judge_pencil(PROBLEMS["own_quakes"], instance, entered)
    assert mark.score == 3 and "count the noise" in mark.message
    assert not np.any([score("own_quakes", instance, quake_eps=eps) for eps in (None, -5, 0)])


def test_the_count_at_eps_itself_is_asked_for_and_judged():
    """As eps grows past 15 a fourth cluster appears, and past 17 two others join."""
    problem = PROBLEMS["own_quakes"]
    assert "all three of 0.875 × eps, eps itself and 1.125 × eps" in problem.task
    X = np.repeat([[0, 0], [17, 0], [100, 0], [200, 0], [215, 0], [300, 0]], [4, 4, 4, 2, 2, 1], 0)
    n_clusters = [DBSCAN(eps, min_samples=4).fit_predict(X).max() + 1 for eps in (14, 16, 18)]
    assert n_clusters == [3, 4, 3]
    instance = replace(instances("dbscan", "own_quakes", 1)[0], sample=X)
    mark = judge_pencil(problem, instance, dict(zip(instance.key, (4, 16, 4, 1), strict=True)))
    assert mark.score == 2 and "eps 16 gives 4 clusters, but eps 14 gives 3" in mark.message


@pytest.mark.slow
def test_no_one_eps_serves_many_samples_of_earthquakes():
    pool = instances("dbscan", "own_quakes", 50)
    for eps in np.geomspace(15, 400, 12):
        scores = [score("own_quakes", i, quake_min_pts=4, quake_eps=eps) for i in pool]
        assert np.mean(np.array(scores) >= 2) <= 0.4
