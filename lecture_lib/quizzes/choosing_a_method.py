"""The quiz of chapter 13."""

import numpy as np

import lecture_lib as ll
from lecture_lib import datasets, plot
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz


def _cost_of_two_medoids(rng: np.random.Generator) -> Problem:
    while True:
        groups = np.sort([start + rng.choice(10, size=3, replace=False) for start in (0, 20)])
        centroids = groups.mean(axis=1, keepdims=True)
        from_middles = groups - groups[:, [1]]
        squared, to_centroids = (from_middles**2).sum(), np.abs(groups - centroids).sum()
        if np.all(centroids % 1 == 0) and squared != to_centroids:
            break
    places = groups.ravel()
    best = ll.kmedoids(places, 2)
    first, second = places[best.medoids]
    distances = np.abs(places - places[best.medoids[best.labels]])
    return Problem(
        f"Points lie on a line at {', '.join(map(str, places))}.\n"
        "What is the k-medoids cost of the best two medoids?",
        best.cost,
        f"The medoids are the middle points of the two groups, {first} and {second}.\n"
        f"The distances to them add up to {' + '.join(map(str, distances))} = {best.cost:g}.",
        decimals=0,
        slips={
            squared: Mistake(
                "squared distances", "k-means squares the distances, but k-medoids does not."
            ),
            to_centroids: Mistake(
                "centroids in place of medoids", "A medoid must be one of the points."
            ),
        },
    )


def _memory_for_the_distances(rng: np.random.Generator) -> Problem:
    n = 10_000 * int(rng.integers(2, 20))
    pairs = n * (n - 1) // 2
    gigabytes = 8 * pairs / 1e9
    return Problem(
        f"Average linkage is to cluster {n:,} points. It stores each pair's distance once, in "
        "8 bytes. How many gigabytes is that, at a thousand million bytes each?",
        gigabytes,
        f"There are {n:,} × {n - 1:,} / 2 = {pairs:,} pairs.\n"
        f"At 8 bytes each, they take {gigabytes:.1f} GB.",
        decimals=1,
        slips={
            8 * n * n / 1e9: Mistake(
                "both triangles counted",
                "That is the whole square matrix, which holds each pair twice.",
            )
        },
    )


def _two_rings() -> Choice:
    points = datasets.rings().points
    return Choice(
        "Which method can return each of these rings as one cluster?",
        right=("DBSCAN", "Each ring is dense and connected, with a gap between them."),
        wrong={
            "k-means with k = 2": "Its two clusters lie on either side of a straight line.",
            "k-medoids with k = 2": "Each point goes to the nearer of two centres, so under "
            "Euclidean distance the boundary is a straight line here too.",
            "Ward, cut into two": "The rings share a centroid, so separating them hardly lowers "
            "the SSE. Ward's method gives two compact clusters instead.",
        },
        figure=Figure(
            lambda ax: plot.clusters(points, ax=ax),
            alt="Points lie densely along two circles with one centre, one inside the other, "
            "with an empty band between them.",
        ),
    )


def quiz() -> Quiz:
    """Seven questions on which method suits which problem."""
    return Quiz(
        "Choosing a method",
        [
            _two_rings(),
            Number(_cost_of_two_medoids),
            Choice(
                "You have only a table of dissimilarities between 200 wines, and must pick six "
                "bottles to represent them all. Which method fits best?",
                right=("k-medoids", "It needs only distances, and its centres are real bottles."),
                wrong={
                    "k-means": Mistake(
                        "a mean taken for a real example",
                        "A mean is not a bottle, and it needs coordinates.",
                    ),
                    "A Gaussian mixture": Mistake(
                        "dissimilarities taken for coordinates",
                        "A mixture can be fitted only to coordinates.",
                    ),
                    "DBSCAN": Mistake(
                        "core points taken for centres",
                        "DBSCAN gives no centres, and you cannot set k.",
                    ),
                },
            ),
            Choice(
                "A point is nearer to the mean of cluster A than to that of cluster B. "
                "Can a Gaussian mixture still give B the higher responsibility?",
                right=(
                    "Yes, because spread and share count too",
                    "It compares share × density at the point, not the distance to the means.",
                ),
                wrong={
                    "Yes, but only before EM has converged": "A fully fitted mixture can do it "
                    "too, because a wide Gaussian decreases more slowly than a narrow one.",
                    "No, the nearer mean always has the higher": "That is k-means' rule. "
                    "A mixture also weighs each cluster's spread and share.",
                    "No, unless the point is labelled as noise": "A Gaussian mixture has no "
                    "noise label. Every point is divided among the clusters.",
                },
            ),
            Number(_memory_for_the_distances),
            Choice(
                "On the same data, k-means has a higher silhouette than DBSCAN. What follows?",
                right=(
                    "Little, until you know what shapes to expect",
                    "The silhouette favours compact, convex clusters, as k-means does.",
                ),
                wrong={
                    "k-means came closer to the true clusters": Mistake(
                        "an internal score taken for the truth",
                        "On crescents, k-means scores higher and cuts across both.",
                    ),
                    "DBSCAN was run with an eps that is too small": Mistake(
                        "a low score blamed on the parameters",
                        "DBSCAN scores lower even when it finds the crescents.",
                    ),
                    "The data hold no points that count as noise": Mistake(
                        "a good score taken to rule out noise",
                        "k-means clusters every point.",
                    ),
                },
            ),
            Choice(
                "You pass DBSCAN's labels, with some −1s among them, to scikit-learn's "
                "silhouette_score. What does it do with the noise points?",
                right=(
                    "It scores them as one more cluster",
                    "To it, −1 is a label like any other. Remove those rows first, and report "
                    "how many there were.",
                ),
                wrong={
                    "It leaves them out of the mean": "lecture_lib does, but not scikit-learn.",
                    "It gives each of them a score of 0": "That is the rule for a point alone "
                    "in its cluster. These points all share one label.",
                    "It moves each to its nearest cluster": "A score never changes the labels.",
                },
            ),
        ],
    )
