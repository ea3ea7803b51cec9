"""The quiz of the chapter on choosing eps and minPts."""

import numpy as np

import lecture_lib as ll
from lecture_lib import datasets, plot
from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz
from lecture_lib.quizzes import listed


def _draw_point(rng: np.random.Generator) -> tuple[Ints, int, int, Floats]:
    """Places on a line, one row, a value of k, and that row's sorted distances, all different."""
    while True:
        places = np.sort(rng.choice(30, size=7, replace=False))
        row, k = int(rng.integers(1, 6)), int(rng.integers(3, 6))
        distances = np.sort(ll.Points(places).matrix[row])
        if len(set(distances)) == len(places):
            return places, row, k, distances


def _k_dist_of_a_point(rng: np.random.Generator) -> Problem:
    places, row, min_pts, distances = _draw_point(rng)
    one_fewer, answer, one_more = (ll.k_dist(places, min_pts + more)[row] for more in (-1, 0, 1))
    return Problem(
        f"Points lie on a line at {listed(places)}. With minPts {min_pts}, what is the k-dist "
        f"of the point at {places[row]}, counting the point itself as its first neighbour?",
        answer,
        f"Its distances to all the points, itself included, are {listed(distances)}.\n"
        f"Number {min_pts} in that list is {answer:g}.",
        decimals=0,
        slips={
            one_more: "That counts other points only, as Ester et al. do. This question counts "
            "the point itself.",
            one_fewer: f"That circle holds only {min_pts - 1} points, the point itself included.",
        },
    )


def _k_dist_among_others(rng: np.random.Generator) -> Problem:
    places, row, k, distances = _draw_point(rng)
    with_itself, answer = (ll.k_dist(places, k + more)[row] for more in (0, 1))
    return Problem(
        f"Points lie on a line at {listed(places)}. What is the {k}-dist of the point at "
        f"{places[row]}, counting other points only, as Ester et al. do?",
        answer,
        f"Its distances to the other points are {listed(distances[1:])}.\n"
        f"Number {k} in that list is {answer:g}.",
        decimals=0,
        slips={with_itself: "That counts the point itself. This question counts others only."},
    )


def _eps_for_some_core_points(rng: np.random.Generator) -> Problem:
    while True:
        places = np.cumsum(rng.integers(1, 8, size=8))
        k_dists, wanted = ll.k_dist(places, min_pts=3), int(rng.integers(3, 7))
        curve = np.sort(k_dists)
        if curve[wanted - 2] < curve[wanted - 1] < curve[wanted]:
            break
    return Problem(
        f"Eight points have the k-dists {listed(k_dists)}, for k = minPts and counting the "
        f"point itself. What is the smallest eps that makes at least {wanted} of them "
        "core points?",
        curve[wanted - 1],
        f"A point is core when its k-dist is eps or less. Sorted, they are {listed(curve)}.\n"
        f"Number {wanted} in that list is {curve[wanted - 1]:g}.",
        decimals=0,
        slips={curve[wanted]: "A point whose k-dist equals eps is already a core point."},
    )


def _read_the_plot() -> Choice:
    k_dists = ll.k_dist(datasets.irregular_shapes().points, min_pts=10)
    knee, low, high = ll.knee(k_dists).eps, np.quantile(k_dists, 0.1), k_dists.max()
    return Choice(
        "This is the k-dist plot of some clusters in noise, for k = minPts and counting the point "
        "itself. You run DBSCAN with eps at the knee. What can you say of the points on the "
        "steep end, above the knee?",
        right=(
            "None is core, but some may be border points.",
            "A k-dist above eps rules out being core. The point still joins a cluster if a core "
            "point is within eps.",
        ),
        wrong={
            "All of them will be labelled as noise.": Mistake(
                "border points dropped", "The plot shows only which points are core."
            ),
            "They are the core points of the clusters.": Mistake(
                "smaller and larger swapped", "A large k-dist means a sparse neighbourhood."
            ),
            "Together they will form one more cluster.": Mistake(
                "reading the plot as a map of the data",
                "Neighbours in the plot can be far apart, and none is core.",
            ),
        },
        figure=Figure(
            lambda ax: plot.k_dist(k_dists, ax=ax),
            f"A curve that rises slowly from about {low:.0f} to a knee at {knee:.0f}, and then "
            f"steeply to {high:.0f}.",
        ),
    )


def quiz() -> Quiz:
    """Computing k-dist, and reading its plot."""
    return Quiz(
        "Choosing eps and minPts",
        [
            Number(_k_dist_of_a_point),
            Number(_k_dist_among_others),
            Number(_eps_for_some_core_points),
            _read_the_plot(),
            Choice(
                "You raise minPts from 4 to 10, and keep eps as it was. What happens?",
                right=(
                    "Some core points may stop being core, and noise may grow.",
                    "No k-dist can fall when minPts rises, so no point can become core.",
                ),
                wrong={
                    "Some noise points may become core, and noise may shrink.": "The circles "
                    "hold the same points as before, and the test has become harder.",
                    "The number of clusters is sure to fall or stay the same.": "It can rise: a "
                    "cluster splits when a thin part of it stops being core.",
                    "Clusters of under 10 points go, and the rest are untouched.": "minPts tests "
                    "each point's neighbourhood, so large clusters can lose core points too.",
                },
            ),
            Choice(
                "A k-dist plot, under either convention, has two long plateaus with a jump between "
                "them. What does it show?",
                right=(
                    "Many points lie at each of two densities.",
                    "The upper plateau may be sparse clusters or a background of noise.",
                ),
                wrong={
                    "The data fall into exactly two clusters.": "Any number of equally dense "
                    "clusters share one plateau.",
                    "The points of the upper plateau are outliers.": "They may be, but they "
                    "may also be sparse clusters.",
                    "Two groups lie far apart from each other.": "A k-dist measures the distance "
                    "to near neighbours, not the gap between large groups.",
                },
            ),
            Choice(
                "An eps works well on 10,000 points. You keep a random 1,000 of them, and the "
                "same minPts. What should you expect?",
                right=(
                    "You need a larger eps, as the k-dists have grown.",
                    "With a tenth of the points, a circle must be wider to collect minPts.",
                ),
                wrong={
                    "You need a smaller eps, as there are fewer points.": "Fewer points in the "
                    "same space are farther apart.",
                    "The same eps works, as the shapes are the same.": "The shapes are, but a "
                    "circle now holds about a tenth as many other points.",
                    "The same eps works, as the units are the same.": "DBSCAN tests a count in "
                    "a circle, and the counts have fallen.",
                },
            ),
        ],
    )
