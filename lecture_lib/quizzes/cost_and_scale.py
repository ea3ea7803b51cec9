"""The quiz of the chapter on cost and scale."""

import numpy as np
from matplotlib.axes import Axes

import lecture_lib as ll
from lecture_lib import plot
from lecture_lib.large.condensed import position
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz


def _time_for_more_points(rng: np.random.Generator) -> Problem:
    power, factor = int(rng.choice([2, 3])), int(rng.choice([3, 4, 5, 10]))
    n, seconds = 1000 * int(rng.integers(1, 5)), int(rng.integers(2, 8))
    growth = {2: "n²", 3: "n³"}[power]
    return Problem(
        f"A program's time is proportional to {growth}. It takes {seconds} seconds for {n:,} "
        f"points. How many seconds will it take for {factor * n:,} points?",
        seconds * factor**power,
        f"There are {factor} times the points, so {growth} is {factor**power} times as large.\n"
        f"{seconds} × {factor**power} = {seconds * factor**power}.",
        decimals=0,
        slips={
            seconds * factor: Mistake(
                "time taken to be linear in n", "That is for a time proportional to n."
            )
        },
    )


def _condensed_position(rng: np.random.Generator) -> Problem:
    n = int(rng.integers(6, 10))
    i, j = sorted(rng.choice(np.arange(2, n), size=2, replace=False).tolist())
    above, place = " + ".join(str(n - 1 - row) for row in range(i)), position(i, j, n)
    return Problem(
        f"The distances among {n} points are stored condensed: the upper triangle, row by row. "
        f"Rows and positions count from 0. At which position is the distance between rows {i} "
        f"and {j}?",
        place,
        f"The rows above row {i} hold {above} = {position(i, i + 1, n)} entries.\n"
        f"Row {i} starts at column {i + 1}, so add {j - i - 1}, which gives {place}.",
        decimals=0,
        slips={
            place + 1: Mistake("positions counted from 1", "The first position is 0."),
            n * i + j: Mistake(
                "both triangles counted", "That is its position in the full square."
            ),
        },
    )


def _merges_in_a_round(rng: np.random.Generator) -> Problem:
    places = np.cumsum(rng.choice(np.arange(1, 12), size=8, replace=False))
    nearest = ll.Points(places).matrix.argsort(axis=1)[:, 1]
    pairs = [f"{places[a]} and {places[b]}" for a, b in enumerate(nearest) if nearest[b] == a < b]
    return Problem(
        f"Points lie on a line at {', '.join(map(str, places))}. Ward's method runs in rounds, "
        "each of which merges all mutual nearest neighbours. How many merges does the first "
        "round make?",
        len(pairs),
        f"Each point must be the other's nearest neighbour. That holds for {'; '.join(pairs)}.",
        decimals=0,
        slips={
            2 * len(pairs): Mistake(
                "points counted in place of merges", "Each merge joins two points."
            ),
            len(places) - len(pairs): Mistake(
                "nearest neighbours that are not mutual",
                "That joins every point to its nearest neighbour, as Borůvka's algorithm does.",
            ),
        },
    )


def _draw_growth(ax: Axes) -> None:
    n = np.array([100, 1000, 10_000])
    for i, (name, seconds) in enumerate({"A": 10 * n / 1e3, "B": (n / 1e3) ** 2 / 10}.items()):
        ax.loglog(n, seconds, color=plot.colour_of(i), marker=plot.marker_of(i), label=name)
    ax.set(xlabel="points", ylabel="seconds")
    ax.grid(alpha=0.3)
    ax.legend()


_GROWTH = Choice(
    "Two constructed programs were timed. If both trends continue, which is faster on a "
    "million points?",
    right=(
        "A, because its line is less steep.",
        "A has slope 1 and B slope 2. They cross at 100,000 points, and at a million A takes "
        "10,000 seconds and B 100,000.",
    ),
    wrong={
        "B, because its line is lower.": Mistake(
            "the height in place of the slope",
            "B is lower so far, but each tenfold step in n closes the gap tenfold.",
        ),
        "B, because both times grow in proportion to n.": Mistake(
            "logarithmic axes read as linear", "On these axes every power of n is a straight line."
        ),
    },
    figure=Figure(
        _draw_growth,
        alt="Two straight lines on logarithmic axes. At 100, 1,000 and 10,000 points, A takes "
        "1, 10 and 100 seconds, and B takes 0.001, 0.1 and 10.",
    ),
)

_EXACT = Choice(
    "There are no ties. Which of these can change the clusters that Ward's method finds?",
    right=(
        "Clustering a sample, and assigning the rest.",
        "The merges are chosen without most of the points, so the result is an approximation.",
    ),
    wrong={
        "Merging all mutual nearest neighbours at once.": "Ward's method is reducible, so the "
        "scan would have made each of those merges too.",
        "Keeping centroids and sizes, and no matrix.": "They give exactly the ΔSSE that the matrix "
        "would have held.",
        "Finding neighbours with a KD-tree on two cores.": "The tree skips only what cannot be "
        "nearest, and each search is the same on any core.",
    },
)

_CELL = Choice(
    "DBSCAN has minPts 5, and a grid whose cells have diagonal eps. One cell holds 3 points. "
    "What do you know about them?",
    right=(
        "They are neighbours, and may or may not be core.",
        "They are within eps of each other. Their neighbourhoods also extend into other "
        "cells, whose points must be counted.",
    ),
    wrong={
        "They are not core, but may be border points.": "A full cell proves that its points are "
        "core. A cell that is not full proves nothing: neighbours may lie in the next cell.",
        "They are noise, since the cell is not full.": "They can have many neighbours in the "
        "cells around.",
        "They are all in the same cluster.": "If none is core, they may be noise, or "
        "border points of different clusters.",
    },
)

_DISK = Choice(
    "You move a matrix of distances from memory to disk, and run average linkage on it there. "
    "What have you gained?",
    right=(
        "Room for more points, with the same tree.",
        "Only a few rows are in memory at a time. The numbers are the same, and so is the tree.",
    ),
    wrong={
        "A time that grows as n log n, not n².": "Every entry must still be read, and a disk is "
        "slower than memory.",
        "Storage that grows as n, not n².": "The memory does, but the file holds all n² entries.",
        "More speed, for an approximate tree.": "Nothing is left out, so nothing is approximate.",
    },
)


def quiz() -> Quiz:
    return Quiz(
        "Cost and scale",
        [
            Number(_time_for_more_points),
            _GROWTH,
            Number(_merges_in_a_round),
            _CELL,
            Number(_condensed_position),
            _DISK,
            _EXACT,
        ],
    )
