"""The pencil problems on bisecting k-means: which cluster to split, and the split itself."""

from itertools import accumulate

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.common.pencil import LETTERS, cluster_of, letters_of, matrix_table
from grader.assignments.divisive import mistakes
from grader.assignments.divisive.bisections import sse
from grader.judge.pencil import HALF_A_HUNDREDTH, Answers, Instance, PencilProblem
from grader.judge.typed import letters, number


def sum_of_squares(name: str, x: np.ndarray) -> str:
    squares = " + ".join(f"{abs(offset):g}²" for offset in x - x.mean())
    return f"{name} has mean {x.mean():g} and SSE {squares} = {sse(x):g}."


def which_next(rng: np.random.Generator) -> Instance | None:
    """Of three clusters on a line, one is the widest, one the fullest, and the third is next."""
    a, b, c, d, e, f, g, h = rng.integers(6, size=8).tolist()
    four = list(accumulate([0, 1 + a // 2, 5 + b, 1 + c // 2]))
    five = list(accumulate([0, 1 + d // 2, 1 + e // 2, 1 + f // 2, 1 + g // 2]))
    pair = [0, four[-1] + 2 - four[-1] % 2]
    if sum(four) % 4 or sum(five) % 5 or five[-1] >= pair[-1]:
        return None
    positions: dict[str, np.ndarray] = {}
    start, row = h, 0
    for shape in ([pair, four, five][place] for place in rng.permutation(3)):
        positions[LETTERS[row : row + len(shape)]] = start + np.array(shape)
        start, row = start + shape[-1] + int(rng.integers(12, 18)), row + len(shape)
    sses = {name: ll.sse(x) for name, x in positions.items()}
    widths = {name: int(np.ptp(x)) for name, x in positions.items()}
    widest, worst, fullest = sorted(positions, key=len)
    if sses[worst] < max(sses[widest], sses[fullest]) + 2:
        return None

    def picking(name: str) -> Answers:
        return {"kmeans_pick": name, "kmeans_pick_sse": sses[name], "diana_pick": widest}

    listed = "\n".join(f"{name:>5} at {', '.join(map(str, x))}" for name, x in positions.items())
    return Instance(
        question="Eleven points on a line are in these three clusters. Which would bisecting\n"
        "k-means split next, and what is that cluster's SSE? Which would DIANA split?"
        f"\n\n{listed}",
        key=picking(worst),
        working="\n".join(sum_of_squares(name, x) for name, x in positions.items())
        + f"\nBisecting k-means takes the largest SSE: {worst}.\n"
        f"The diameters are {', '.join(map(str, widths.values()))}. "
        f"DIANA takes the largest: {widest}.",
        slips={
            mistakes.MOST_POINTS_SPLIT.id: picking(fullest),
            mistakes.WIDEST_SPLIT.id: picking(widest),
        },
        data=sses,
    )


def after_the_pick(instance: Instance, given: Answers) -> Answers:
    picked = given.get("kmeans_pick")
    return {"kmeans_pick_sse": instance.data[picked]} if picked in instance.data else {}


def from_a_half(half: str, positions: dict[str, int]) -> Answers:
    x, inside = np.array(list(positions.values())), np.array([name in half for name in positions])
    return {"bisection_mean": x[inside].mean(), "bisection_sse": sse(x[inside]) + sse(x[~inside])}


def two_means(rng: np.random.Generator) -> Instance | None:
    """Seven points split 2 | 5 in the first round, and settle at 3 | 4 or 4 | 3 in the second."""
    x = list(accumulate(rng.integers(1, 8, size=7).tolist()))

    def parted(size: int) -> int:
        """How many points are nearer to the mean of the first few. 0 if one is nearly tied."""
        middle = (sum(x[:size]) / size + sum(x[size:]) / (7 - size)) / 2
        return sum(p < middle for p in x) * all(abs(p - middle) >= 0.25 for p in x)

    size = parted(2)
    if size not in (3, 4) or sum(x[:size]) % size or sum(x[size:]) % (7 - size):
        return None
    if parted(size) != size:
        return None
    x = x if rng.integers(2) else [x[0] + x[-1] - p for p in x]
    rows = rng.permutation(7)
    X, anchor = np.array(x)[rows], int(rows.argmin())
    positions = dict(zip(LETTERS, X.tolist(), strict=False))
    rounds = ll.kmeans_steps(X, x[1:3])
    first, last = (cluster_of(anchor, step.labels) for step in rounds)
    other = letters_of(np.flatnonzero(rounds[-1].labels))
    order, starts = np.argsort(X), sorted(x[1:3])
    lines = [
        f"Round {r}: the halves are {letters_of(np.flatnonzero(step.labels == 0))} and "
        f"{letters_of(np.flatnonzero(step.labels))}. The centres move to "
        + " and ".join(f"{centre:g}" for centre in step.centres.ravel())
        + "."
        for r, step in enumerate(rounds, start=1)
    ]
    sums = [sum_of_squares(h, np.array([positions[name] for name in h])) for h in (last, other)]
    return Instance(
        question="Split these seven points on a line by 2-means, with the centres starting at\n"
        f"{starts[0]} and {starts[1]}. Which points end in {LETTERS[anchor]}'s half, and what is "
        "their mean?\nWhat is the total SSE of the two halves?\n\n"
        + matrix_table("Positions", ["x"], [LETTERS[row] for row in order], X[None, order]),
        key={
            "bisection_half": last,
            "bisection_mean": float(rounds[-1].centres[0, 0]),
            "bisection_sse": rounds[-1].sse,
        },
        working="\n".join(
            [*lines, "Round 3: no point changes sides.", *sums, f"In all: {rounds[-1].sse:g}"]
        ),
        slips={mistakes.ONE_ROUND.id: {"bisection_half": first, **from_a_half(first, positions)}},
        data=positions,
    )


def after_the_half(instance: Instance, given: Answers) -> Answers:
    """The mean and SSE of whichever half was named. The SSE may be about the student's own mean."""
    half = given.get("bisection_half", "")
    if len(half) < 2 or not set(half) < set(instance.data):
        return {}
    implied = from_a_half(half, instance.data)
    mean, total = given.get("bisection_mean", 0), given.get("bisection_sse", 0)
    if 0 < mean <= sum(instance.data.values()):
        # Measuring from d off the mean adds d² a point. The mean may have been rounded since.
        off = abs(mean - implied["bisection_mean"]) + np.array([-1, 1]) * HALF_A_HUNDREDTH
        least, most = implied["bisection_sse"] + len(half) * off.clip(min=0) ** 2
        if least - HALF_A_HUNDREDTH <= total <= most + HALF_A_HUNDREDTH:
            return {**implied, "bisection_sse": total}
    return implied


WHICH_NEXT = PencilProblem(
    id="which_next",
    title="Which cluster next?",
    points=3,
    task="Name a cluster by all its letters.",
    blanks={
        "kmeans_pick": letters(
            'the pick of bisecting k-means, as letters in quotes, such as "XYZ"',
            description="the cluster that bisecting k-means splits next",
        ),
        "kmeans_pick_sse": number(
            "its SSE before the split", description="the SSE of that cluster"
        ),
        "diana_pick": letters(
            'the pick of DIANA, as letters in quotes, such as "XYZ"',
            description="the cluster that DIANA splits next",
        ),
    },
    section=sections.WHICH_TO_SPLIT,
    draw=which_next,
    mistakes=(mistakes.MOST_POINTS_SPLIT, mistakes.WIDEST_SPLIT),
    follow=after_the_pick,
)
TWO_MEANS = PencilProblem(
    id="two_means_split",
    title="One bisection",
    points=3,
    task="When you name a point's half, include the point itself.",
    blanks={
        "bisection_half": letters(
            'that half, as letters in quotes, such as "XYZ"', description="the points in the half"
        ),
        "bisection_mean": number("their mean", description="the mean of that half"),
        "bisection_sse": number(
            "the two halves' SSEs, added up", description="the total SSE of the two halves"
        ),
    },
    section=sections.BISECTING,
    draw=two_means,
    mistakes=(mistakes.ONE_ROUND,),
    follow=after_the_half,
)
