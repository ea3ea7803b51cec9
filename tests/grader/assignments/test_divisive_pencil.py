"""Each key is worked out again, by brute force or in exact fractions, from what is shown."""

import re
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

import lecture_lib as ll
from grader.assignments.divisive import ASSIGNMENT
from grader.judge.pencil import judge_pencil
from tests.grader.assignments.harness import instances, quick_and_slow

PROBLEMS = {problem.id: problem for problem in ASSIGNMENT.pencil}


def numbers(text):
    return [int(word) for word in re.findall(r"\d+", text)]


def distances(instance, names):
    entries = iter(numbers(instance.question))
    return {p + q: next(entries) for p in names for q in names}


def spelt(names):
    return "".join(sorted(names))


def mean(values):
    return Fraction(sum(values), len(values))


def sse(values):
    return Fraction(sum((x - y) ** 2 for x, y in combinations(values, 2)), len(values))


@quick_and_slow("count", 10, 1000)
def test_growing(count):
    for instance in instances("divisive", "growing", count):
        D, inside, edges = distances(instance, "ABCDE"), {"A"}, []
        by_length = sorted(map("".join, combinations("ABCDE", 2)), key=D.get)
        while len(inside) < 5:
            edges.append(next(edge for edge in by_length if len(inside & set(edge)) == 1))
            inside |= set(edges[-1])
        total = linkage(squareform(np.reshape(list(D.values()), (5, 5))), "single")[:, 2].sum()
        assert list(instance.key.values()) == [*edges[1:], total]
        assert f"adds {edges[0]} first" in instance.question and len(set(D.values())) == 11


@quick_and_slow("count", 10, 1000)
def test_cutting(count):
    for instance in instances("divisive", "cutting", count):
        figure, lengths = instance.figure, {}
        names = {(x, y): name for x, y, name, _ in figure["dots"]}
        for (x, y), (u, v) in figure["lines"]:
            middle = complex(x + u, y + v) / 2
            [text] = [c[2] for c in figure["cells"] if abs(complex(*c[:2]) - middle) < 0.4]
            lengths[spelt(names[x, y] + names[u, v])] = int(text)
        assert lengths == {e: int(d) for e, d in re.findall(r"(\w\w) (\d+)", figure["alt"])}
        assert len(set(lengths.values())) == 8

        D = [lengths.get(p + q, 50) for p, q in combinations("ABCDEFGHI", 2)]
        Z = linkage(D, "single")
        labels = dict(zip("ABCDEFGHI", fcluster(Z, 3, "maxclust"), strict=True))
        [point] = re.findall(r"(\w)'s cluster", instance.question)
        cluster = spelt(name for name in labels if labels[name] == labels[point])
        assert list(instance.key.values()) == [*sorted(lengths, key=lengths.get)[:-3:-1], cluster]
        assert Z[-1, 2] < 50 and 3 <= len(cluster) <= 5


@quick_and_slow("count", 10, 1000)
def test_splinter(count):
    for instance in instances("divisive", "splinter", count):
        D, rest, group = distances(instance, "ABCDEF"), set("ABCDEF"), []
        while True:
            *_, (second, _), (best, mover) = sorted(
                (
                    mean([D[p + q] for q in rest - {p}]) - mean([D[p + q] for q in group] or [0]),
                    p,
                )
                for p in rest
            )
            assert abs(best) >= 0.5
            if best < 0:
                break
            assert best - second >= 0.5
            rest.remove(mover)
            group.append(mover)
        height = max(D[p + q] for half in (rest, group) for p in half for q in half)
        assert list(instance.key.values()) == [group[0], spelt(group), height]
        assert len(group) == 3
        assert instance.slips["means-not-renewed"]["diana_leavers"] == spelt(group[:2])


@quick_and_slow("count", 10, 1000)
def test_which_next(count):
    for instance in instances("divisive", "which_next", count):
        at = {c: numbers(x) for c, x in re.findall(r"([A-K]+) at (.*)", instance.question)}
        _, second, worst = sorted(at, key=lambda c: sse(at[c]))
        _, narrower, widest = sorted(at, key=lambda c: np.ptp(at[c]))
        assert list(instance.key.values()) == [worst, sse(at[worst]), widest]
        assert sse(at[second]) < sse(at[worst]) and np.ptp(at[narrower]) < np.ptp(at[widest])
        assert sorted(map(len, at.values())) == sorted(map(len, at)) == [2, 4, 5]
        assert all(mean(x).denominator == 1 for x in at.values())
        assert widest == max(at, key=lambda c: sse(at[c]) / len(c)) != worst


@quick_and_slow("count", 10, 1000)
def test_two_means_split(count):
    for instance in instances("divisive", "two_means_split", count):
        _, *centres = numbers(instance.question)[:3]
        point, *names = re.findall(r"\b[A-G]\b", instance.question)
        x, rounds = numbers(instance.question)[3:], []
        while len(rounds) < 2 or rounds[-1] != rounds[-2]:
            middle = Fraction(sum(centres), 2)
            assert min(abs(p - middle) for p in x) >= 0.25
            rounds.append([[p for p in x if p < middle], [p for p in x if p > middle]])
            centres = list(map(mean, rounds[-1]))
        left, right = rounds[-1]
        half = names[: len(left)] if point == names[0] else names[len(left) :]
        assert point in (names[0], names[-1]) and len(rounds) == 3
        assert all(centre.denominator == 1 for centre in centres)
        assert list(instance.key.values()) == pytest.approx(
            [spelt(half), float(centres[point == names[-1]]), float(sse(left) + sse(right))]
        )


@pytest.mark.parametrize("problem", PROBLEMS)
@quick_and_slow("count", 10, 1000)
def test_questions_and_workings_fit_a_page(problem, count):
    for instance in instances("divisive", problem, count):
        assert max(map(len, f"{instance.question}\n{instance.working}".splitlines())) <= 80


@pytest.mark.parametrize(
    ("problem", "mistake", "blanks_lost"),
    [
        ("cutting", "shortest-edges-cut", 2),
        ("splinter", "stopped-after-one-point", 1),
        ("splinter", "means-not-renewed", 1),
        ("which_next", "most-points-split", 1),
        ("which_next", "widest-split", 1),
        ("two_means_split", "one-round-of-2-means", 1),
    ],
)
@quick_and_slow("count", 10, 200)
def test_a_mistake_is_paid_for_once(problem, mistake, blanks_lost, count):
    for instance in instances("divisive", problem, count):
        mark = judge_pencil(PROBLEMS[problem], instance, instance.slips[mistake])
        assert mark.score == pytest.approx(3 - blanks_lost), mark.text


@pytest.mark.parametrize("error", [1, -0.5, 4 / 3])
@pytest.mark.parametrize(("is_one_round", "score"), [(False, 2), (True, 1)])
def test_an_sse_about_the_students_own_mean_follows(error, is_one_round, score):
    problem = PROBLEMS["two_means_split"]
    for instance in instances("divisive", problem.id, 50):
        sheet = instance.slips["one-round-of-2-means"] if is_one_round else instance.key
        names = re.findall(r"\b[A-G]\b", instance.question)[1:]
        at = dict(zip(names, numbers(instance.question)[3:], strict=True))
        half = [at.pop(name) for name in sheet["bisection_half"]]
        centre = np.mean(half) + error
        total = sum((x - centre) ** 2 for x in half) + float(sse(list(at.values())))
        lucky = round(centre, 2) == instance.key["bisection_mean"]
        for extra, lost in [(0, 0), (0.2, 1)]:
            entered = {"bisection_mean": round(centre, 2), "bisection_sse": round(total + extra, 2)}
            mark = judge_pencil(problem, instance, sheet | entered)
            assert mark.score == pytest.approx(score + lucky - lost), mark.text


def test_prim_goes_on_from_a_wrong_edge():
    for instance in instances("divisive", "growing", 50):
        D = distances(instance, "ABCDE")
        edges = re.findall(r"adds (\w\w)", instance.question)
        for choose in (max, min, min):
            inside = set("".join(edges))
            edges.append(
                spelt(choose((e for e in D if e[0] in inside and e[1] not in inside), key=D.get))
            )
        entered = dict(zip(instance.key, [*edges[1:], sum(map(D.get, edges))], strict=True))
        assert judge_pencil(PROBLEMS["growing"], instance, entered).score == 1.5


@pytest.mark.parametrize(
    ("problem", "entered"),
    [
        ("growing", ["XY", "XY", "XY", 0]),
        ("cutting", ["XY", "XZ", "ABCDEFGHI"]),
        ("cutting", [None, None, "ABCDEFGHI"]),
        ("splinter", ["Z", "ABCDEF", 0]),
        ("splinter", [None, "A", 0]),
        ("which_next", ["A", 0, "A"]),
        ("two_means_split", ["ABCDEFG", 0, 0]),
    ],
)
def test_degenerate_answers_earn_nothing(problem, entered):
    for instance in instances("divisive", problem, 50):
        given = dict(zip(instance.key, entered, strict=True))
        assert judge_pencil(PROBLEMS[problem], instance, given).score == 0


def test_the_model_answer_about_two_towns_is_true():
    def disc(n, x):
        z = x + 2 * np.sqrt((np.arange(n) + 0.5) / n) * np.exp(2.39996j * np.arange(n))
        return np.c_[z.real, z.imag]

    def labels_by_place(labels):
        return [set(part) for part in np.split(labels, [100, 120, 220])]

    X = np.r_[disc(100, -10), disc(20, 0), disc(100, 10)]
    whole_village = min(ll.within_sse(X, (X[:, 0] > x).astype(int)) for x in (-5, 5))
    assert ll.bisecting_kmeans(X, 2).sse < whole_village
    west, village, east, _ = labels_by_place(ll.bisecting_kmeans(X, 3).labels)
    assert len(west) == len(east) == 1 and len(village) == 2 and len(village - west - east) == 1

    def single_link(points, k):
        return labels_by_place(fcluster(linkage(points, "single"), k, "maxclust"))

    assert sorted(map(list, single_link(X, 3)[:3])) == [[1], [2], [3]]
    for farm in [(27, 0), (0, 16.5)]:
        west, village, east, alone = single_link(np.r_[X, [farm]], 3)
        assert west != east and village in (west, east) and not alone & (west | east)
        assert sorted(map(list, single_link(np.r_[X, [farm]], 4))) == [[1], [2], [3], [4]]
