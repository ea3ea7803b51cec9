"""The quiz of chapter 14."""

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import Points, agglomerate, plot, silhouette
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz


def _across_the_date_line(rng: np.random.Generator) -> Problem:
    east, west = rng.integers(165, 180, size=2).tolist()
    degree = Points([(0, 0), (0, 1)], metric="great-circle").matrix[0, 1]
    km = Points([(0, east), (0, -west)], metric="great-circle").matrix[0, 1]
    return Problem(
        f"Two earthquakes lie on the equator, at longitudes {east}° east and {west}° west. A "
        f"degree there is {degree:.3f} km. What is their great-circle distance, in km?",
        round(km),
        f"The short way crosses longitude 180°. It spans {180 - east} + {180 - west} = "
        f"{360 - east - west} degrees, which is {km:.0f} km.",
        decimals=0,
        slips={
            round((east + west) * degree): Mistake(
                "longitude taken for a flat coordinate",
                "That is the long way round, as on a flat map.",
            )
        },
    )


def _correlation_distance(rng: np.random.Generator) -> Problem:
    first = np.array([-1, 0, 1]) * rng.integers(1, 5) + rng.integers(5, 10)
    second = rng.permutation([-1, 0, 1]) * rng.integers(2, 6) + rng.integers(20, 40)
    distance = Points([first, second], metric="correlation").matrix[0, 1]
    r = round(1 - distance, 2)
    a, b = first - first[1], second - int(second.mean())
    return Problem(
        f"One series is {first.tolist()} and another is {second.tolist()}. What is their "
        "correlation distance, 1 − r?",
        distance,
        f"Minus their means, they are {a.tolist()} and {b.tolist()}. The products sum to {a @ b}, "
        f"and the squares to {a @ a} and {b @ b}. So r = {a @ b} / √({a @ a} × {b @ b}) = {r:g}, "
        f"and the distance is {1 - r:g}.",
        slips={
            r: Mistake(
                "similarities read as distances",
                "That is r, which is a similarity. Subtract it from 1.",
            )
        },
    )


def _cut_cloud() -> Choice:
    cloud = np.random.default_rng(0).normal(size=(150, 2)) * (3, 0.6)
    labels = agglomerate(cloud, "ward").cut(k=2)

    def draw(ax: Axes) -> None:
        plot.clusters(cloud, labels, ax=ax)

    return Choice(
        f"Ward's method made these two clusters, with a silhouette of "
        f"{silhouette(cloud, labels):.2f}. What would best test whether there are two groups?",
        right=(
            "Also cluster single clouds of this shape",
            "This null model shows the score without groups. These points are such a cloud.",
        ),
        wrong={
            "Test whether their means of x differ": Mistake(
                "testing the features that you clustered on",
                "The cut itself makes them differ in x.",
            ),
            "Check that the silhouette is well above zero": Mistake(
                "a score without a null model",
                "Any long cloud that is cut across scores well above zero.",
            ),
            "Run Ward's method on the points again": Mistake(
                "a repeat taken for resampling", "The same input always gives the same output."
            ),
        },
        figure=Figure(draw, "One long cloud of points, cut across into two clusters that touch."),
    )


BEST_OF_TWENTY = Choice(
    "You try twenty methods and keep the one that best matches the known labels. What should "
    "your report say about its score?",
    right=(
        "It is the best of twenty, so new data may well score lower",
        "The labels helped to choose the method, so they are no longer a fair test of it.",
    ),
    wrong={
        "It is a fair test, since no algorithm was given the labels": "You saw them, and your "
        "choice is part of the method.",
        "It is adjusted for chance, so new data should score the same": "The adjustment is for "
        "one clustering, not for picking the luckiest of twenty.",
    },
)

BIRD_MAP = Choice(
    "Volunteers report their sightings of a bird. DBSCAN finds clusters around cities, and they "
    "are very stable under resampling. What can you conclude?",
    right=(
        "Reports are dense near cities, but the birds may not be",
        "There may simply be more watchers there. You need to know how much each place is watched.",
    ),
    wrong={
        "The bird prefers cities, since the clusters are stable": Mistake(
            "assuming that a stable cluster is correct",
            "Every resample has the same bias towards places with many watchers.",
        ),
        "The sightings marked as noise are probably mistakes": Mistake(
            "noise taken for faulty data",
            "Noise means few neighbours. A true sighting in a remote place is noise too.",
        ),
    },
)

LONE_POINTS = Choice(
    "One cut of 200 points has sizes 198 and 2, and a silhouette of 0.8. Another has sizes 110 "
    "and 90, and a silhouette of 0.4. What does the first cut tell you?",
    right=(
        "Two of the points lie far from the rest",
        "The 198 score highly because the only other cluster is far away. It says little about "
        "groups among them.",
    ),
    wrong={
        "The other 198 points contain no groups": Mistake(
            "one cut taken for the whole structure",
            "The cut never divides them. Set the two aside and look again.",
        ),
        "It is the better way to divide the points": Mistake(
            "trusting the silhouette without reading the sizes",
            "This cut finds outliers, but leaves nearly everything in one group.",
        ),
    },
)


def quiz() -> Quiz:
    return Quiz(
        "Case studies",
        [
            _cut_cloud(),
            LONE_POINTS,
            BEST_OF_TWENTY,
            BIRD_MAP,
            Number(_across_the_date_line),
            Number(_correlation_distance),
        ],
    )
