"""Synthetic answers to `splinter_group`."""

from functools import partial
from statistics import fmean

import numpy as np
from scipy.cluster.hierarchy import single, to_tree
from scipy.spatial.distance import squareform

from tests.grader.assignments.answers.divisive.spanning_tree import any_distances
from tests.grader.assignments.answers.tools import Answers, edits, making


def splinter_by_sets(D, itself=False, rounds=99):
    """Of tied points it moves the last, and it moves one whose difference is 0."""
    D, rest, group = D.tolist(), set(range(len(D))), set()

    def gain(x):
        to_group = fmean([D[x][y] for y in group] or [0])
        return fmean([D[x][y] for y in rest if itself or y != x]) - to_group

    while len(rest) > 1 and len(group) < rounds:
        most, x = max((gain(x), x) for x in rest)
        if most < 0:
            break
        rest.remove(x)
        group.add(x)
    return group


def splinter_by_mask(D, movers=np.argmax):
    gone = np.arange(len(D)) == D.mean(axis=0).argmax()
    while (left := (~gone).sum()) > 1:
        gain = np.where(gone, -1, D[~gone].sum(axis=0) / (left - 1) - D[gone].mean(axis=0))
        if gain.max() <= 0:
            break
        gone[movers(gain)] = True
    return np.flatnonzero(gone)


def founder_like_any_other(D):
    """The founder too leaves only if its difference is above 0, so the group may stay empty."""
    group, rest = [], list(range(len(D)))
    while len(rest) > 1:
        to_rest = D[rest][:, rest].sum(axis=1) / (len(rest) - 1)
        gains = to_rest - D[rest][:, group].sum(axis=1) / max(len(group), 1)
        if gains.max() <= 0:
            break
        group.append(rest.pop(gains.argmax()))
    return group


def splinter_at_once(D):
    first = D.sum(axis=1).argmax()
    rest = np.delete(np.arange(len(D)), first)
    return [first, *rest[D[rest][:, rest].sum(axis=1) / (len(rest) - 1) > D[rest, first]]]


def splinter_group(made, D):
    n = len(D)
    founder = int(D.max(axis=1).argmax() if "wrong-founder" in made else D.sum(axis=1).argmax())
    group, rest = [founder], [p for p in range(n) if p != founder]
    means = {"nearest-for-mean": min, "farthest-for-mean": max, "splinter-from-sums": sum}
    mean = means.get(made[0], fmean)

    def gain(p):
        others = set(range(n)) - {founder} if "rest-not-renewed" in made else rest
        here = [D[p, q] for q in others if q != p or "own-neighbour" in made]
        if "twins-left-out-of-the-mean" in made:
            here = [d for d in here if d] or [0]
        there = mean(D[p, group[:1] if "one-member-only" in made else group])
        if "group-divided-by-size-less-one" in made:
            there = D[p, group].sum() / max(len(group) - 1, 1)
        if "group-divided-by-size-plus-one" in made:
            there = fmean(D[p, [*group, p]])
        if "no-distance-to-a-lone-founder" in made and len(group) == 1:
            there = 0
        return (mean(here) - there) * (-1 if "difference-reversed" in made else 1)

    for p in rest[:] if "one-pass-over-the-points" in made else []:
        if len(rest) > 1 and gain(p) > 0:
            group.append(rest.pop(rest.index(p)))
    least = 0 if "last-point-not-kept" in made else 2 if "two-points-kept" in made else 1
    best = 0
    while len(rest) > least and "one-pass-over-the-points" not in made:
        p = max(
            rest, key=lambda p: gain(p) > 0 if "not-the-largest-difference" in made else gain(p)
        )
        if "ranked-by-one-mean" in made:
            p = min(rest, key=lambda p: fmean(D[p, group]))
        would_move = gain(p) > best
        best = gain(p) if "largest-difference-not-reset" in made else 0
        if would_move or "one-move-too-many" in made:
            group.append(rest.index(p) if "place-for-row" in made else p)
            rest.remove(p)
        if not would_move:
            break
    forms = {
        "mask-for-rows": np.isin(range(n), group),
        "points-counted-from-one": np.add(group, 1),
    }
    return forms.get(made[0], group)


def two_seeds(D):
    a, b = divmod(D.argmax(), len(D))
    return np.flatnonzero(D[a] < D[b])


def within_a_radius(D):
    return np.flatnonzero(D[D.sum(axis=1).argmax()] <= D.mean())


def at_the_widest_gap(D):
    return to_tree(single(squareform(D))).left.pre_order()


def moving_both_ways(D):
    gone = np.arange(len(D)) == D.sum(axis=1).argmax()
    for _ in range(100):
        same = gone[:, None] == gone
        here = (D * same).sum(axis=1) / (same.sum(axis=1) - 1).clip(min=1)
        gains = here - D.mean(axis=1, where=~same)
        if gains.max() <= 1e-12:
            break
        gone[gains.argmax()] ^= True
    return np.flatnonzero(gone)


ANSWERS = Answers(
    right=[splinter_by_sets, splinter_by_mask],
    wrong=[
        (lambda D: [D.sum(axis=1).argmax()], "stopped-after-one-point"),
        (partial(splinter_by_sets, rounds=1), "stopped-after-one-point"),
        (lambda D: [0], None),
        (founder_like_any_other, "empty-splinter-group"),
        *edits(
            founder_like_any_other,
            (("own-neighbour", "empty-splinter-group"), "(len(rest) - 1)", "len(rest)"),
            (("two-points-kept", "empty-splinter-group"), "> 1:", "> 1 + bool(group):"),
        ),
        (splinter_at_once, "means-not-renewed"),
        (partial(splinter_by_sets, itself=True), "own-neighbour"),
        (partial(splinter_by_sets, rounds=2), "one-follower"),
        (lambda D: set(range(len(D))) - splinter_by_sets(D), "other-half"),
        (lambda D: splinter_by_sets(D, rounds=max(1, len(D) - 2)), "two-points-kept"),
        (partial(splinter_by_mask, movers=lambda gain: gain > 0), "not-the-largest-difference"),
        (
            partial(splinter_by_mask, movers=lambda gain: (gain > 0).argmax()),
            "not-the-largest-difference",
        ),
        *making(
            splinter_group,
            "wrong-founder",
            "nearest-for-mean+one-pass-over-the-points",
            "one-pass-over-the-points",
            "own-neighbour+not-the-largest-difference",
            "splinter-from-sums",
            "rest-not-renewed",
            "twins-left-out-of-the-mean",
            "one-member-only",
            "group-divided-by-size-less-one",
            "group-divided-by-size-plus-one+own-neighbour+one-pass-over-the-points",
            "no-distance-to-a-lone-founder",
            "farthest-for-mean",
            "ranked-by-one-mean",
            "difference-reversed",
            "last-point-not-kept",
            "one-move-too-many",
            "place-for-row",
            "largest-difference-not-reset",
            "mask-for-rows",
            "points-counted-from-one",
        ),
        (moving_both_ways, "moving-both-ways"),
        (two_seeds, "two-seeds"),
        (within_a_radius, "within-a-radius"),
        (at_the_widest_gap, "split-at-the-widest-gap"),
    ],
    any_input=any_distances,
)
