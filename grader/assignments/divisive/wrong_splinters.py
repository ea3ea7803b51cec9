"""Wrong ways to make DIANA's split, as one run with a switch for each mistake."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import combinations, product
from math import inf, isqrt
from typing import Any, NamedTuple

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import catalogue
from grader.assignments.divisive.mistakes import MEANS_NOT_RENEWED, OWN_NEIGHBOUR, STOPPED_AFTER_ONE
from grader.assignments.divisive.other_splits import OTHER_METHODS
from grader.assignments.divisive.splinters import Group, as_rows
from grader.judge.exercise import Catalogue
from grader.judge.marks import Mistake
from grader.judge.values import TOLERANCE

WRONG_FOUNDER = Mistake(
    "wrong-founder",
    "founding the group with the wrong point",
    "The founder is the point with the largest mean distance to all the others. It need not be "
    "the first or last row, or an end of the longest distance.",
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
    "Take the founder, and each point that moves, out of the remaining ones. Both the sum of the "
    "distances to them and their number change.",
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
RANKED_BY_ONE_MEAN = Mistake(
    "ranked-by-one-mean",
    "choosing the next point without comparing the differences",
    "You try just the point nearest to the group, or farthest from the rest, and stop if it stays. "
    "Find every remaining point's difference, and move the point with the largest.",
    sections.DIANA,
)
FARTHEST_FOR_MEAN = Mistake(
    "farthest-for-mean",
    "comparing farthest points, not mean distances",
    "DIANA compares a point's mean distance to the others that remain with its mean distance to "
    "the splinter group. You took the greatest distance in place of a mean.",
    sections.DIANA,
)
GROUP_ONE_OVER = Mistake(
    "group-divided-by-size-plus-one",
    "counting a point in the splinter group before it has moved",
    "Your mean distance to the group divides by one too many. Divide by the group's size.",
    sections.DIANA,
)
FOUNDER_AT_NO_DISTANCE = Mistake(
    "no-distance-to-a-lone-founder",
    "not measuring the distance to a group of one point",
    "While the founder is alone, a point's mean distance to the group is its distance to the "
    "founder. Your code treats it as 0 or less, so a second point moves however far away it is.",
    sections.DIANA,
)

MOST_GROUPS_TRIED = 300  # the orders in which willing points may move are too many to try them all


class Measure(NamedTuple):
    """How a run works out a point's difference. The defaults are right."""

    remaining: str = "right"
    itself: str = "left out"
    means: str = "right"


class Run(NamedTuple):
    """How a run makes each of its choices. The defaults are right."""

    measure: Measure
    founder: str = "largest mean"
    moves: str = "largest"
    last: str = "one stays"


# For each field of Measure and Run: its mistakes, and the ways in which each is made.
WAYS: dict[str, dict[Mistake, list[str]]] = {
    "moves": {
        STOPPED_AFTER_ONE: ["none"],
        MEANS_NOT_RENEWED: ["one look"],
        NOT_THE_LARGEST: ["any willing", "all willing"],
        ONE_PASS: ["pass", "pass backwards", "pass that skips", "pass to the last but one"],
        ONE_FOLLOWER: ["one"],
        ONE_MOVE_TOO_MANY: ["one too many"],
        RANKED_BY_ONE_MEAN: ["nearest to the group", "farthest from the rest"],
    },
    "itself": {OWN_NEIGHBOUR: ["counted"]},
    "remaining": {
        REST_NOT_RENEWED: ["old count", "all but the founder", "all", "with the founder"],
        TWINS_LEFT_OUT: ["no twins"],
    },
    "means": {
        NEAREST_FOR_MEAN: ["both nearest", "nearest in the group"],
        FARTHEST_FOR_MEAN: ["both farthest", "farthest in the group"],
        SUMS_FOR_MEANS: ["both sums", "sum to the group", "sum to the rest"],
        ONE_MEMBER_ONLY: ["to the founder", "to the newest"],
        GROUP_ONE_SHORT: ["one short"],
        GROUP_ONE_OVER: ["one over", "one over from two points"],
        FOUNDER_AT_NO_DISTANCE: ["0 to a lone founder"],
        SIGN_REVERSED: ["reversed"],
    },
    "last": {LAST_POINT: ["none stays"], TWO_KEPT: ["two stay"]},
    "founder": {WRONG_FOUNDER: ["farthest pair", "least mean", "first row", "last row"]},
}


def likely_sets() -> Catalogue:
    """Any two mistakes at different steps, the likely larger sets, and other methods."""
    steps = {step: list(mistakes) for step, mistakes in WAYS.items()}
    usual_moves = MEANS_NOT_RENEWED, NOT_THE_LARGEST, ONE_PASS, RANKED_BY_ONE_MEAN
    measures = [*steps["remaining"], *steps["means"]]
    others = [*measures, WRONG_FOUNDER]
    sets = partial(catalogue, could_give, parameters=runs)
    return {
        **sets(*steps.values()),
        **sets(usual_moves, [OWN_NEIGHBOUR], others, [LAST_POINT], up_to=4),
        **sets([MEANS_NOT_RENEWED, ONE_PASS], [OWN_NEIGHBOUR], measures, [WRONG_FOUNDER], up_to=4),
        **{(slip,): [partial(slip_gives, slip)] for slip in (PLACE_FOR_ROW, BEST_NOT_RESET)},
        **OTHER_METHODS,
    }


def runs(made: frozenset[Mistake]) -> Iterator[Run]:
    """Each way of making all these mistakes."""
    choices = {step: ways[m] for step, ways in WAYS.items() for m in ways if m in made}
    if WRONG_FOUNDER in made and made - {WRONG_FOUNDER} <= {OWN_NEIGHBOUR, ONE_PASS}:
        choices["founder"] = ["any"]
    if made == {WRONG_FOUNDER, STOPPED_AFTER_ONE}:  # a fixed row alone is no attempt at all
        choices["founder"] = ["farthest pair", "least mean"]
    for ways in product(*choices.values()):
        chosen = dict(zip(choices, ways, strict=True))
        measure = Measure(**{step: chosen.pop(step) for step in Measure._fields if step in chosen})
        if is_worth_trying(run := Run(measure, **chosen)):
            yield run


def is_worth_trying(run: Run) -> bool:
    """Not if one mistake hides another, or if the run's results would be no evidence."""
    remaining, itself, means = run.measure
    if run.moves == "none":
        return run.measure == Measure() and run.last == "one stays"
    if means in ("0 to a lone founder", "reversed") and run.moves.endswith(("look", "willing")):
        return False  # the result is just every row, or nearly
    if means in ("both nearest", "both farthest"):  # with the group in the rest, most points tie
        return itself == "left out" and remaining == "right"
    has_own_count = means in ("both sums", "sum to the rest") or remaining == "no twins"
    return itself == "left out" or not has_own_count


def could_give(made: frozenset[Mistake], run: Run, value: Any, D: np.ndarray) -> bool:
    """Could this run return this value?"""
    # A crash at the last point is treated as the move of that point.
    crashed = value is None and run.last == "none stays"
    claimed = frozenset(range(len(D))) if crashed else as_rows(value, len(D))
    if claimed is None:
        return False
    cluster = cluster_of(D.astype(float, copy=False).tobytes())
    return any(
        Replay(run, cluster, founder, claimed).fits()
        for founder in claimed & cluster.founders[run.founder]
    )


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


class Cluster:
    """One input, with what many runs need to know about it."""

    def __init__(self, D: np.ndarray) -> None:
        self.D, self.size, self.slack = D, len(D), float(TOLERANCE * max(1, D.max()))
        rows = np.arange(len(D))
        rankings = {
            "largest mean": D.sum(axis=1),
            "farthest pair": D.max(axis=1),
            "least mean": -D.sum(axis=1),
            "first row": rows == 0,
            "last row": rows == rows[-1],
            "any": np.zeros(len(D)),
        }
        self.founders = {
            way: set(rows[ranks >= ranks.max() - self.slack].tolist())
            for way, ranks in rankings.items()
        }


@lru_cache(maxsize=512)
def cluster_of(distances: bytes) -> Cluster:
    """An array cannot be the key of a cache, but its bytes can."""
    flat = np.frombuffer(distances)
    return Cluster(flat.reshape(isqrt(flat.size), -1))


class Replay(NamedTuple):
    """A run from one founder, which tries to end with the claimed group however its ties go."""

    run: Run
    cluster: Cluster
    founder: int
    claimed: Group

    def fits(self) -> bool:
        start, slack = frozenset([self.founder]), self.cluster.slack
        if self.run.moves == "none":
            return self.claimed == start
        if self.run.moves == "one look" and self.cluster.size > 2:
            gains = self.gains(start, self.founder)
            must, may = (start | {p for p in gains if gains[p] > x} for x in (slack, -slack))
            keeps_one = len(may) == self.cluster.size == len(self.claimed) + 1
            return must <= self.claimed <= may or keeps_one
        if self.run.moves.startswith("pass"):
            return self.fits_one_pass()
        if self.run.moves == "any willing" and not self.may_be_at_rest():
            return False
        return self.reaches(start, self.founder, set())

    def may_be_at_rest(self) -> bool:
        """A quick test that spares most searches: is no point willing to join the claimed group?"""
        if self.is_full(self.claimed) or self.run.measure.means == "to the newest":
            return True
        return max(self.gains(self.claimed, self.founder).values()) <= self.cluster.slack

    def gains(self, group: Group, newest: int) -> dict[int, float]:
        return differences(self.run.measure, self.cluster, group, self.founder, newest)

    def is_full(self, group: Group) -> bool:
        return len(group) >= self.cluster.size - (2 if self.run.last == "two stay" else 1)

    def fits_when_full(self, group: Group) -> bool:
        all_moved = self.run.last == "none stays" and len(self.claimed) == self.cluster.size
        return group == self.claimed or all_moved

    def fits_one_pass(self) -> bool:
        """A loop over a list that it shortens skips the point after each one that moves."""
        order = [point for point in range(self.cluster.size) if point != self.founder]
        if self.run.moves == "pass backwards":
            order.reverse()
        if self.run.moves == "pass to the last but one":
            order.pop()
        group, newest, points = frozenset([self.founder]), self.founder, iter(order)
        for point in points:
            if self.is_full(group):
                break
            gain, moved = self.gains(group, newest)[point], point in self.claimed
            if (gain if moved else -gain) < -self.cluster.slack:
                return False
            if moved:
                group, newest = group | {point}, point
                if self.run.moves == "pass that skips":
                    next(points, None)
        return self.fits_when_full(group) if self.is_full(group) else group == self.claimed

    def reaches(self, group: Group, newest: int, tried: set[tuple[Group, int]]) -> bool:
        """Can the run go on from this group to the claimed one?"""
        if self.is_full(group):
            return self.fits_when_full(group)
        if len(tried) > MOST_GROUPS_TRIED:
            return False
        way, slack, gains = self.run.moves, self.cluster.slack, self.gains(group, newest)
        for movers in self.candidates(group, gains):
            gain, after = gains[movers[0]], group.union(movers)
            if group == self.claimed and gain <= slack and way != "one too many":
                return True
            may_stop = gain <= slack if way == "one too many" else way == "one" and gain >= -slack
            if may_stop and after == self.claimed:
                return True
            state = after, movers[0] if self.run.measure.means == "to the newest" else self.founder
            if way != "one" and gain >= -slack and after <= self.claimed and state not in tried:
                tried.add(state)
                if self.reaches(*state, tried):
                    return True
        return False

    def candidates(self, group: Group, gains: dict[int, float]) -> list[list[int]]:
        """Each set of points that the run may pick next. If they are not willing, it stops."""
        way, slack, D = self.run.moves, self.cluster.slack, self.cluster.D
        if way.endswith("willing") and group != self.claimed:
            willing, keen = ([p for p in gains if gains[p] > x] for x in (-slack, slack))
            if way == "any willing":
                return [[point] for point in willing]
            # Where all are willing, the code may keep one back.
            all_but_one = combinations(gains, len(gains) - 1) if willing == list(gains) else []
            return [*filter(None, [willing, keen]), *map(list, all_but_one)]
        ranks = gains
        if way == "nearest to the group":
            ranks = dict(zip(gains, -D[list(gains)][:, list(group)].mean(axis=1), strict=True))
        if way == "farthest from the rest":
            ranks = dict(zip(gains, D[list(gains)][:, list(gains)].mean(axis=1), strict=True))
        least = max(ranks.values()) - slack
        return [[point] for point in ranks if ranks[point] >= least]


@lru_cache(maxsize=8192)
def differences(
    measure: Measure, cluster: Cluster, group: Group, founder: int, newest: int
) -> dict[int, float]:
    """Each remaining point's difference."""
    D, size, way = cluster.D, len(group), measure.means
    gone = np.zeros(len(D), dtype=bool)
    gone[list(group)] = True
    counted = ~gone | (measure.remaining in ("all", "all but the founder"))
    counted[founder] = measure.remaining in ("all", "with the founder")
    count = len(D) if measure.remaining == "old count" else counted.sum()
    if measure.remaining == "no twins":
        to_rest = D @ counted / ((D > 0) @ counted.astype(int)).clip(min=1)
    else:
        to_rest = D @ counted / max(count - (measure.itself == "left out"), 1)

    to_group = D @ gone / size
    if way in ("both nearest", "nearest in the group"):
        to_group = D[gone].min(axis=0)
    elif way in ("both farthest", "farthest in the group"):
        to_group = D[gone].max(axis=0)
    elif way in ("both sums", "sum to the group"):
        to_group = D @ gone
    elif way in ("to the founder", "to the newest"):
        to_group = D[founder if way == "to the founder" else newest]
    elif way == "one short":
        to_group = D @ gone / max(size - 1, 1)
    elif way == "one over" or (way == "one over from two points" and size > 1):
        to_group = D @ gone / (size + 1)
    elif way == "0 to a lone founder" and size == 1:
        to_group = np.zeros(len(D))

    if way == "both nearest":
        to_rest = np.where(np.eye(len(D)), inf, D)[counted].min(axis=0)
    elif way == "both farthest":
        to_rest = D[counted].max(axis=0)
    elif way in ("both sums", "sum to the rest"):
        to_rest = D @ counted
    gains = to_group - to_rest if way == "reversed" else to_rest - to_group
    return {point: gain for point, gain in enumerate(gains.tolist()) if point not in group}
