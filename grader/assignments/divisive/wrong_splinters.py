"""Wrong ways to make DIANA's split, as one run with a switch for each mistake."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.dendrogram.catalogues import one_from_each
from grader.assignments.divisive.mistakes import MEANS_NOT_RENEWED, OWN_NEIGHBOUR, STOPPED_AFTER_ONE
from grader.assignments.divisive.splinters import Group, as_rows
from grader.judge.exercise import Catalogue
from grader.judge.marks import Mistake
from grader.judge.values import TOLERANCE

WRONG_FOUNDER = Mistake(
    "wrong-founder",
    "founding the group with the wrong point",
    "The founder is the point with the largest mean distance to all the others. It need not be "
    "the first row, or an end of the longest distance.",
    sections.DIANA,
)
NOT_THE_LARGEST = Mistake(
    "not-the-largest-difference",
    "moving points that do not have the largest difference",
    "You move a point whose difference is above 0 as soon as you find it, or all such points at "
    "once. Find every difference, move only the point with the largest, and then start again.",
    sections.DIANA,
)
ONE_PASS = Mistake(
    "one-pass-over-the-points",
    "going through the points once, in order",
    "A point that you have passed may prefer the group after others have moved. Find every "
    "difference, move only the point with the largest, and start again until none is above 0.",
    sections.DIANA,
)
ONE_FOLLOWER = Mistake(
    "one-follower",
    "letting only one point follow the founder",
    "Steps 2 and 3 are a loop. Repeat them for as long as some difference is above 0.",
    sections.DIANA,
)
ONE_MOVE_TOO_MANY = Mistake(
    "one-move-too-many",
    "moving a point before looking at its difference",
    "The last point that you move has no difference above 0. Test the difference first.",
    sections.DIANA,
)
LAST_POINT = Mistake(
    "last-point-not-kept",
    "going on when only one point remains",
    "The last point has no others to take a mean over. Stop before you work out its difference.",
    sections.DIANA,
)
TWO_KEPT = Mistake(
    "two-points-kept",
    "stopping when two points remain",
    "One of the last two points may still move. Stop only when a single point remains.",
    sections.DIANA,
)
NEAREST_FOR_MEAN = Mistake(
    "nearest-for-mean",
    "comparing nearest points, not mean distances",
    "DIANA compares a point's mean distance to the others that remain with its mean distance to "
    "the splinter group. You took the least distance in place of a mean.",
    sections.DIANA,
)
SUMS_FOR_MEANS = Mistake(
    "splinter-from-sums",
    "comparing sums of distances, not means",
    "The two groups differ in size, so divide each sum by the number of distances in it.",
    sections.DIANA,
)
ONE_MEMBER_ONLY = Mistake(
    "one-member-only",
    "measuring to one point of the splinter group",
    "Take the mean distance to all the points that are in the group by now, not just to the "
    "founder or the newest.",
    sections.DIANA,
)
REST_NOT_RENEWED = Mistake(
    "rest-not-renewed",
    "counting points that have left among those that remain",
    "After each move, take the point out of the remaining ones. Both the sum of the distances to "
    "them and their number change.",
    sections.DIANA,
)
TWINS_LEFT_OUT = Mistake(
    "twins-left-out-of-the-mean",
    "leaving every distance of 0 out of a mean",
    "Another point may be at distance 0, and it counts towards the mean. Leave out the point "
    "itself by its row number, not by its distance.",
    sections.DIANA,
)
GROUP_ONE_SHORT = Mistake(
    "group-divided-by-size-less-one",
    "dividing by the splinter group's size less one",
    "The point is not in the splinter group, so divide that sum by the group's full size.",
    sections.DIANA,
)
SIGN_REVERSED = Mistake(
    "difference-reversed",
    "subtracting the two means the wrong way round",
    "You move points that are far from the splinter group. The difference is the mean distance "
    "to those that remain, less the mean distance to the group.",
    sections.DIANA,
)
PLACE_FOR_ROW = Mistake(
    "place-for-row",
    "adding a place in the list, not a row number",
    "argmax gives a place in the list of remaining points. The row number is remaining[place].",
    sections.DIANA,
)
BEST_NOT_RESET = Mistake(
    "largest-difference-not-reset",
    "keeping the largest difference from the round before",
    "A point moves only if it beats every earlier difference. Start the search for the largest "
    "afresh in each round.",
    sections.DIANA,
)

MOVING = (
    STOPPED_AFTER_ONE,
    MEANS_NOT_RENEWED,
    NOT_THE_LARGEST,
    ONE_PASS,
    ONE_FOLLOWER,
    ONE_MOVE_TOO_MANY,
)
MEASURING = (
    OWN_NEIGHBOUR,
    NEAREST_FOR_MEAN,
    SUMS_FOR_MEANS,
    ONE_MEMBER_ONLY,
    REST_NOT_RENEWED,
    TWINS_LEFT_OUT,
    GROUP_ONE_SHORT,
    SIGN_REVERSED,
)
STOPPING = (LAST_POINT, TWO_KEPT)

Made = frozenset[Mistake]
VARIANTS = {NEAREST_FOR_MEAN: 2, SUMS_FOR_MEANS: 3, ONE_MEMBER_ONLY: 2, REST_NOT_RENEWED: 2}


def catalogue() -> Catalogue:
    """Any two mistakes of different kinds, the commonest sets of three, and two lone slips."""
    pairs = one_from_each(
        could_give, MOVING, MEASURING, STOPPING, [WRONG_FOUNDER], variants=variants
    )
    common = OWN_NEIGHBOUR, NEAREST_FOR_MEAN
    triples = one_from_each(could_give, MOVING, common, [LAST_POINT], most=3, variants=variants)
    slips = {(slip,): [partial(slip_gives, slip)] for slip in (PLACE_FOR_ROW, BEST_NOT_RESET)}
    return {**pairs, **triples, **slips}


def variants(made: Made) -> range:
    """The numbers of the ways in which `differences` makes these mistakes."""
    return range(max(VARIANTS.get(mistake, 1) for mistake in made))


def could_give(made: Made, variant: int, value: Any, D: np.ndarray) -> bool:
    """Could code that makes just these mistakes return this value?"""
    # A crash at the last point is treated as the move of that point.
    crashed = value is None and LAST_POINT in made
    claimed = frozenset(range(len(D))) if crashed else as_rows(value, len(D))
    if claimed is None:
        return False
    return any(ends_with(claimed, made, variant, D, p) for p in claimed & founders(made, D))


def slip_gives(slip: Mistake, value: Any, D: np.ndarray) -> bool:
    """Is the value what PLACE_FOR_ROW or BEST_NOT_RESET gives, when ties go to the lowest row?"""
    rest, least = list(range(len(D))), 0.0
    group = [rest.pop(int(D.sum(axis=1).argmax()))]
    while len(rest) > 1:
        gains = D[rest][:, rest].sum(axis=1) / (len(rest) - 1) - D[rest][:, group].mean(axis=1)
        place = int(gains.argmax())
        if gains[place] <= least:
            break
        row = rest.pop(place)
        group.append(place if slip is PLACE_FOR_ROW else row)
        least = gains[place] if slip is BEST_NOT_RESET else 0
    return value in (group, sorted(group))


def founders(made: Made, D: np.ndarray) -> set[int]:
    """The points that may found the group."""
    sums = D.sum(axis=1)
    rankings = [sums]
    if WRONG_FOUNDER in made:  # an end of the farthest pair, or the most central point
        rankings = [D.max(axis=1), -sums]
        if STOPPED_AFTER_ONE not in made:  # the first row alone would be no attempt at all
            rankings.append(-np.arange(len(D)))
    elif TWINS_LEFT_OUT in made:
        rankings.append(sums / (D > 0).sum(axis=1).clip(min=1))
    slack = TOLERANCE * max(1, D.max())
    return {p for r in rankings for p in np.flatnonzero(r >= r.max() - slack).tolist()}


def ends_with(claimed: Group, made: Made, variant: int, D: np.ndarray, founder: int) -> bool:
    """Can a run from this founder end with the claimed group, however its ties go?"""
    n, slack = len(D), TOLERANCE * max(1, D.max())
    start = frozenset([founder])

    def gains_of(group: Group, newest: int) -> np.ndarray:
        return differences(made, variant, D, group, founder, newest)

    def last_point_ends(group: Group) -> bool:
        return group == claimed or (LAST_POINT in made and len(claimed) == n)

    @cache
    def reaches(group: Group, newest: int) -> bool:
        if len(group) >= n - 1 - (TWO_KEPT in made):
            return last_point_ends(group)
        gains = gains_of(group, newest)
        if group == claimed:
            return gains.max() <= slack and ONE_MOVE_TOO_MANY not in made
        for movers in moves(made, gains, slack):
            after = group.union(movers)
            if not after <= claimed:
                continue
            gain = gains[movers[0]]
            may_stop = ONE_FOLLOWER in made or (ONE_MOVE_TOO_MANY in made and gain <= slack)
            may_go_on = ONE_FOLLOWER not in made and gain >= -slack
            if may_stop and after == claimed:
                return True
            if may_go_on and reaches(after, movers[0] if ONE_MEMBER_ONLY in made else founder):
                return True
        return False

    def passes(order: range, least: float, skips: bool) -> bool:
        """One pass in this order. A loop over a list that it shortens skips the next point."""
        group, newest, skip = start, founder, False
        for point in (point for point in order if point != founder):
            if len(group) == n - 1 and not skip:
                return last_point_ends(group)
            moved = not skip and gains_of(group, newest)[point] > least
            if moved:
                group, newest = group | {point}, point
            skip = skips and moved
        return group == claimed

    if STOPPED_AFTER_ONE in made:
        return claimed == start
    if MEANS_NOT_RENEWED in made and n > 2:
        gains = gains_of(start, founder)
        must, may = (start.union(np.flatnonzero(gains > x).tolist()) for x in (slack, -slack))
        return must <= claimed <= may or (len(may) == n and len(claimed) == n - 1)
    if ONE_PASS in made:
        ways = (range(n), False), (range(n), True), (range(n)[::-1], False)
        return any(passes(order, x, skips) for order, skips in ways for x in (slack, -slack))
    return reaches(start, founder)


def moves(made: Made, gains: np.ndarray, slack: float) -> Iterator[list[int]]:
    """Each set of points that may move next."""
    if NOT_THE_LARGEST in made:
        willing = np.flatnonzero(gains >= -slack).tolist()
        yield from ([point] for point in willing)
        yield from filter(None, [willing, np.flatnonzero(gains > slack).tolist()])
    elif gains.max() >= -slack or ONE_MOVE_TOO_MANY in made:
        yield from ([point] for point in np.flatnonzero(gains >= gains.max() - slack).tolist())


def differences(
    made: Made, variant: int, D: np.ndarray, group: Group, founder: int, newest: int
) -> np.ndarray:
    """Each remaining point's difference under these mistakes, and -inf for the group's points."""
    n, gone = len(D), np.zeros(len(D), dtype=bool)
    gone[list(group)] = True
    others = max(n - len(group) - 1, 1)
    rest_sum, group_sum = D @ ~gone, D @ gone
    to_rest, to_group = rest_sum / others, group_sum / len(group)
    if OWN_NEIGHBOUR in made:
        to_rest = rest_sum / (n - len(group))
    if NEAREST_FOR_MEAN in made:
        to_group = D[:, gone].min(axis=1)
        if variant == 0:
            to_rest = np.where(gone | np.eye(n, dtype=bool), np.inf, D).min(axis=1)
    if SUMS_FOR_MEANS in made:
        to_rest, to_group = [(rest_sum, group_sum), (to_rest, group_sum), (rest_sum, to_group)][
            variant
        ]
    if ONE_MEMBER_ONLY in made:
        to_group = D[newest if variant else founder]
    if REST_NOT_RENEWED in made:
        all_but_founder = (rest_sum + group_sum - D[founder]) / max(n - 2, 1)
        to_rest = all_but_founder if variant else rest_sum / (n - 1)
    if TWINS_LEFT_OUT in made:
        to_rest = rest_sum / (D[:, ~gone] > 0).sum(axis=1).clip(min=1)
    if GROUP_ONE_SHORT in made:
        to_group = group_sum / max(len(group) - 1, 1)
    gains = to_group - to_rest if SIGN_REVERSED in made else to_rest - to_group
    return np.where(gone, -np.inf, gains)
