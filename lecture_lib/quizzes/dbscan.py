"""The quiz of the chapter on DBSCAN."""

import numpy as np
from matplotlib.axes import Axes

import lecture_lib as ll
from lecture_lib import plot
from lecture_lib.core.arrays import Ints
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz
from lecture_lib.quizzes import listed

ROW = ll.Points([0, 1, 2, 3, 4, 7], names="ABCDEF")


def _draw_line(rng: np.random.Generator) -> tuple[Ints, int, int]:
    """Places, eps and minPts that give all three kinds of point, and two clusters or more."""
    while True:
        places = np.cumsum(rng.choice([1, 1, 2, 2, 3, 5], size=10))
        eps, min_pts = int(rng.integers(2, 4)), int(rng.integers(3, 5))
        found = ll.dbscan(places, eps, min_pts)
        if found.n_clusters > 1 and found.border.any() and found.noise.any():
            return places, eps, min_pts


def _setting(places: Ints, eps: int, min_pts: int) -> str:
    return f"Points lie on a line at {listed(places)}. Take eps {eps} and minPts {min_pts}."


def _core_points(rng: np.random.Generator) -> Problem:
    while True:
        places, eps, min_pts = _draw_line(rng)
        core = ll.dbscan(places, eps, min_pts).core
        strict_eps = ll.dbscan(places, eps - 0.5, min_pts).core.sum()
        one_more = ll.dbscan(places, eps, min_pts + 1).core.sum()
        if len({core.sum(), strict_eps, one_more}) == 3:
            break
    counts = np.array([len(ll.neighbourhood(places, row, eps)) for row in range(len(places))])
    return Problem(
        f"{_setting(places, eps, min_pts)} How many are core points?",
        core.sum(),
        f"Counting each point itself, the neighbourhoods hold {listed(counts)} points.\n"
        f"Those with {min_pts} or more belong to the points at {listed(places[core])}.",
        decimals=0,
        slips={
            strict_eps: Mistake("< for eps", "Points at exactly eps are neighbours."),
            one_more: Mistake(
                "the point not counted, or > for minPts",
                "A point counts itself, and exactly minPts points are enough.",
            ),
        },
    )


def _noise_points(rng: np.random.Generator) -> Problem:
    places, eps, min_pts = _draw_line(rng)
    found = ll.dbscan(places, eps, min_pts)
    return Problem(
        f"{_setting(places, eps, min_pts)} How many are noise?",
        found.noise.sum(),
        f"Core points: {listed(places[found.core])}.\n"
        f"Not core, but within {eps} of a core point: {listed(places[found.border])}.\n"
        f"The rest are noise: {listed(places[found.noise])}.",
        decimals=0,
        slips={(~found.core).sum(): "That counts border points too. They belong to clusters."},
    )


def _draw_row(ax: Axes) -> None:
    plot.clusters(ROW, ax=ax).set_xticks(range(8))


def _reachability() -> Choice:
    options = {
        (1, 4): "B, C and D are core, so B, C, D, E is a chain. Its last point need not be core.",
        (4, 1): "E has only D and itself within 1. It is not core, so no chain starts there.",
        (0, 4): "A and E are density-connected, but A is not core, so no chain starts there.",
        (3, 5): "No core point lies within 1 of F, so no chain ends there.",
    }
    right, wrong = [], {}
    for (start, end), why in options.items():
        option = f"{ROW.names[end]} is density-reachable from {ROW.names[start]}."
        if ll.reachability_chain(ROW, start, end, eps=1, min_pts=3):
            right.append((option, why))
        else:
            wrong[option] = why
    return Choice(
        "Take eps 1 and minPts 3 for these points. Which statement is true?",
        right=right[0],
        wrong=wrong,
        figure=Figure(_draw_row, "Points on a line: A at 0, B at 1, C 2, D 3, E 4 and F 7."),
    )


def quiz() -> Quiz:
    """Kinds of point, density-reachability, and what a cluster is."""
    return Quiz(
        "DBSCAN",
        [
            Number(_core_points),
            Number(_noise_points),
            _reachability(),
            Choice(
                "Core points P and Q are in different clusters. X is not core, and lies within "
                "eps of both. What does DBSCAN do?",
                right=(
                    "It puts X in one of the two clusters, and keeps them apart.",
                    "X is a border point of both. A rule picks one, and nothing grows from X.",
                ),
                wrong={
                    "It joins the two clusters into one, by way of X.": "A cluster grows only "
                    "through core points, and X is not one.",
                    "It labels X as noise, since its cluster is in doubt.": "A point within eps "
                    "of a core point is never noise.",
                    "It makes X a core point, since it has two core neighbours.": "Being core "
                    "depends on how many neighbours X has, not on their kind.",
                },
            ),
            Choice(
                "A set holds a core point, and every two of its points are density-connected. "
                "What else must be true for it to be a cluster?",
                right=(
                    "It holds every point that is density-reachable from its points.",
                    "This is maximality. The question gives only connectivity.",
                ),
                wrong={
                    "Each of its points is density-reachable from each of the others.": "Nothing "
                    "is density-reachable from a border point, and a cluster may have some.",
                    "It holds every point that is within eps of any of its points.": "A neighbour "
                    "of a border point may be noise, or be in another cluster.",
                    "Each of its points has at least minPts points within eps.": "That is true "
                    "of its core points, but not of its border points.",
                },
            ),
            Choice(
                "You shuffle the rows and run a correct DBSCAN again, with the same eps and "
                "minPts. Apart from the clusters' numbering, what can change?",
                right=(
                    "The cluster that a border point is given",
                    "A border point within reach of two clusters may go to whichever comes first.",
                ),
                wrong={
                    "Which of the points are labelled noise": "Noise is whatever has no core "
                    "point within eps. The order plays no part in that.",
                    "How many clusters there are": "Clusters are the connected components of the "
                    "graph of core points, in whatever order it is searched.",
                    "Which of the points are core points": "That is a count of neighbours, and "
                    "the order does not change a count.",
                },
            ),
            Choice(
                "With minPts 5, a DBSCAN program gives one cluster's label to only 4 points. "
                "What follows?",
                right=(
                    "A neighbour of a core point in it went to another cluster.",
                    "A core point has 5 or more in its neighbourhood, but a border point among "
                    "them may be given to another cluster that also reaches it.",
                ),
                wrong={
                    "The program is wrong: each label must have 5 points.": "By the definition "
                    "a cluster has at least 5 points, but clusters may share border points, and "
                    "a program gives each point only one label.",
                    "The cluster is made of border points and nothing else.": "Every cluster "
                    "grows from a core point.",
                    "A neighbour of a core point in it was called noise.": "A core point's "
                    "neighbours are never noise.",
                },
            ),
        ],
    )
