"""The quiz on k-means, distances and scaling."""

import numpy as np

import lecture_lib as ll
from lecture_lib import datasets, plot
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz


def _centre_after_a_round(rng: np.random.Generator) -> Problem:
    """The centres have an odd sum, so that no point lies halfway between them."""
    left = int(rng.integers(2, 6))
    right = left + int(rng.choice([5, 7, 9]))
    halfway = (left + right) / 2
    low = rng.choice(int(halfway) + 1, 3, replace=False)
    high = rng.choice(np.arange(int(halfway) + 1, 25), 3, replace=False)
    points = np.sort([*low, *high])
    step = ll.kmeans_steps(points, [left, right])[0]
    members, centre = points[step.labels == 1], float(step.centres[1, 0])
    return Problem(
        f"k-means runs on the points {', '.join(map(str, points))}, with centres at {left} and "
        f"{right}. Where is the right-hand centre after one round of assigning and moving?",
        centre,
        f"The points beyond the midpoint, {halfway:g}, go to the right-hand centre. It moves "
        f"to their mean: ({' + '.join(map(str, members))}) / {len(members)} = {centre:.2f}.",
        slips={
            float(np.mean([*members, right])): Mistake(
                "the old centre counted in the mean", "A centre is not a data point."
            ),
            float(points.mean()): Mistake(
                "the mean of all the points", "Use only those assigned to this centre."
            ),
        },
    )


def _city_block(rng: np.random.Generator) -> Problem:
    """The differences have both signs, so that it matters to drop them."""
    x = rng.integers(5, 10, 3)
    y = x + rng.integers(1, 6, 3) * rng.permutation([1, 1, -1])
    distance = float(ll.Points([x, y], metric="cityblock").matrix[0, 1])
    return Problem(
        f"What is the city-block distance from {tuple(x.tolist())} to {tuple(y.tolist())}?",
        distance,
        f"Add the differences without their signs: {' + '.join(map(str, abs(x - y)))} "
        f"= {distance:g}.",
        decimals=0,
        slips={
            float(abs(sum(x - y))): "Drop each difference's sign first, or they cancel.",
            float(np.linalg.norm(x - y)): "That is the Euclidean distance. Do not square.",
        },
    )


def _standardised_distance(rng: np.random.Generator) -> Problem:
    deviations = np.array([rng.choice([2, 4, 5]), rng.choice([200, 400, 800])])
    in_deviations = rng.choice([0.5, 1, 1.5, 2, 3], 2, replace=False)
    bill, mass = in_deviations * deviations
    raw = ll.Points([(0, 0), (bill, mass)])
    distance = float(ll.Points(raw.coordinates / deviations).matrix[0, 1])
    across, up = in_deviations
    return Problem(
        f"In a colony of birds, bill length has standard deviation {deviations[0]} mm and mass "
        f"has standard deviation {deviations[1]} g. Two birds differ by {bill:g} mm and "
        f"{mass:g} g. What is their Euclidean distance after both columns are standardised?",
        distance,
        f"The means cancel, so divide each difference by its column's standard deviation, to "
        f"get {across:g} and {up:g}. Then √({across:g}² + {up:g}²) = {distance:.2f}.",
        slips={
            float(raw.matrix[0, 1]): "That is the raw distance, which is nearly all mass.",
            float(across + up): "That is the city-block distance. Square, add and take the root.",
            distance**2: "That is the squared distance. Take its square root.",
        },
    )


def _rings() -> Choice:
    points = datasets.rings().points
    return Choice(
        "k-means runs on these points with k = 2, and keeps the best of many starts. "
        "What does it find?",
        right=(
            "Two clusters that each hold a part of both rings",
            "Each point goes to the nearer of two centres, so the boundary is a straight line.",
        ),
        wrong={
            "The inner ring as one cluster, the outer as the other": Mistake(
                "expecting clusters of any shape", "No straight line separates the rings."
            ),
            "A single cluster, since the rings share one centre": Mistake(
                "expecting k-means to choose k", "It returns the k clusters that it is asked for."
            ),
            "Nothing, since the centres never stop moving": Mistake(
                "expecting an endless run", "Each move lowers the SSE, so no partition comes twice."
            ),
        },
        figure=Figure(
            lambda ax: plot.clusters(points, ax=ax),
            alt="Points on two rings with the same centre, one twice as wide as the other.",
        ),
    )


def quiz() -> Quiz:
    """The questions of chapter 1."""
    nested = Choice(
        "Which two partitions of A, B, C, D and E could belong to one hierarchy?",
        right=(
            "{A, B, C} {D, E} and {A, C} {B} {D, E}",
            "Each cluster of the second lies wholly inside a cluster of the first.",
        ),
        wrong={
            "{A, B, C} {D, E} and {A, B} {C, D} {E}": "{C, D} takes a point from each of the "
            "larger clusters, so the partitions are not nested.",
            "{A, B} {C, D, E} and {A} {B, E} {C, D}": "{B, E} takes a point from each of the "
            "larger clusters, so the partitions are not nested.",
            "{A, B, C} {D, E} and {A, B} {C, D, E}": "{A, B, C} and {C, D, E} overlap, and "
            "neither lies inside the other.",
        },
    )
    stopped = Choice(
        "A run of k-means has stopped. What can you be sure of?",
        right=(
            "No point is nearer to another centre than to its own",
            "Otherwise the assigning step would move it, and the run would go on.",
        ),
        wrong={
            "No other partition into k clusters has a lower SSE": "The run has reached a local "
            "optimum. Another start may do better.",
            "Each centre has ended on one of the points": "A centre is a mean, and "
            "usually lies between the points.",
            "Each point shares a cluster with its nearest neighbour": "Points are assigned to "
            "centres. Two close points can lie on either side of a boundary.",
        },
    )
    distance = Choice(
        "Two towns have monthly temperatures that differ by exactly 15 degrees all year, through "
        "warm summers and cold winters. Which distance between their rows must be 0?",
        right=(
            "Correlation distance",
            "It subtracts each row's mean, and after that the two rows are the same.",
        ),
        wrong={
            "Cosine distance": "It ignores multiplying a row by a positive number, but adding a "
            "number changes its direction.",
            "Euclidean distance": "It is 0 only between equal rows, and these differ every month.",
            "City-block distance": "It adds up the differences, which are 15 every month.",
        },
    )
    return Quiz(
        "What is a cluster?",
        [
            nested,
            Number(_centre_after_a_round),
            stopped,
            _rings(),
            Number(_city_block),
            distance,
            Number(_standardised_distance),
        ],
    )
