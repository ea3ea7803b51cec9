"""The quiz of chapter 5."""

import numpy as np

from lecture_lib import agglomerate, chain_steps, cluster_distance, plot, sse, ward_increment
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz
from lecture_lib.quizzes import listed


def _cost_of_a_merge(rng: np.random.Generator) -> Problem:
    centres = rng.integers(3, 6), rng.integers(10, 16)
    half, step = rng.integers(1, 4, size=2)
    places = np.r_[centres[0] + np.array([-half, half]), centres[1] + np.array([-step, 0, step])]
    a, b = [0, 1], [2, 3, 4]
    apart = cluster_distance(places, a, b, "centroid")
    answer = ward_increment(places, a, b)
    return Problem(
        f"On a line, cluster A has points at {listed(places[a])}, and cluster B at "
        f"{listed(places[b])}. What is the ΔSSE of merging them?",
        answer,
        f"The centroids are {centres[0]} and {centres[1]}, and the sizes {len(a)} and {len(b)}. So "
        f"ΔSSE = ({len(a)} × {len(b)} / {len(places)}) × {apart:g}² = {answer:.2f}.",
        slips={
            apart**2: "You left out the size factor.",
            sse(places): "That is the SSE of the union. Subtract the SSE of A and of B.",
            cluster_distance(places, a, b, "ward"): "That is the height, √(2 ΔSSE).",
        },
    )


def _last_centroid_merge(rng: np.random.Generator) -> Problem:
    # On a line, average linkage would give the same answer, so the points lie in the plane.
    while True:
        # Growing gaps make the points join in order.
        points = rng.integers([(0, 2), (0, 4), (3, 0), (9, 0)], [(2, 4), (2, 6), (6, 8), (14, 10)])
        centroid = points[:3].mean(axis=0)
        first_three, last = [0, 1, 2], [3]
        answer = cluster_distance(points, first_three, last, "centroid")
        average = cluster_distance(points, first_three, last, "average")
        midpoint = (points[:2].mean(axis=0) + points[2]) / 2
        median = float(np.linalg.norm(points[3] - midpoint))
        tree = agglomerate(points, "centroid")
        in_order = [tree.cut(k=k).tolist() for k in (3, 2)] == [[0, 0, 1, 2], [0, 0, 0, 1]]
        in_order &= np.diff(tree.heights).min() > 0.5
        distinct = np.diff(np.sort([answer, average, median])).min() > 0.05
        if in_order and distinct and np.all(centroid == centroid.round()):
            break
    named = ", ".join(f"({listed(point)})" for point in points)
    return Problem(
        f"Run centroid linkage on the points {named}. At what height is the last merge?",
        answer,
        "The first two points merge, and the third joins them. Their centroid is "
        f"({listed(centroid)}), which is √{answer**2:.0f} = {answer:.2f} from the last point.",
        slips={
            median: "You took the midpoint of the old centroid and the third point. "
            "The centroid is the mean of all three points.",
            average: "That is the mean of the distances, which is average linkage. "
            "Take the distance between the means.",
            answer**2: "That is the squared distance. Take the square root.",
        },
    )


def _inverted_tree() -> Choice:
    tree = agglomerate([(0, 0), (4, 0), (2, 3.5), (12, 0)], "centroid")
    first, second, third = (f"{height:.3g}" for height in tree.heights)
    return Choice(
        "Which linkage could have made this tree from points in the plane?",
        right=(
            "Centroid linkage",
            "The second merge is lower than the first, which it contains. A merged cluster's "
            "centroid can be nearer to a point than either of its parts was.",
        ),
        wrong={
            "Ward's method": "It uses centroids too, but its size factor makes it monotonic.",
            "Average linkage": "Its new entry lies between two old ones, so it is monotonic.",
            "Single linkage": "Its new entry is one of the old ones, so it is monotonic.",
        },
        figure=Figure(
            lambda ax: plot.dendrogram(tree, ax=ax),
            alt=f"A dendrogram. Points 0 and 1 merge at {first}, point 2 joins them at {second}, "
            f"and point 3 joins last, at {third}.",
        ),
    )


def _chain_after_a_merge() -> Choice:
    places = np.array([0, 9, 15, 19, 20])
    steps = chain_steps(places, "single")
    first = next(number for number, step in enumerate(steps) if step.merge)
    before, after = list(steps[first - 1].chain), list(steps[first].chain)
    return Choice(
        f"Rows 0 to 4 lie on a line at {listed(places)}. A nearest-neighbour chain starts from "
        "row 0, under single linkage. What does the chain hold just after its first merge?",
        right=(
            str(after),
            f"It grows to {before}. The last two are mutual nearest neighbours, so they merge "
            "and leave the chain. The rest stays.",
        ),
        wrong={
            str(before[:-1]): "Both merging clusters leave the chain. The new one comes back "
            "only when a later step finds it nearest.",
            str(before[:1]): "Starting again would give the same tree, but waste the links found.",
            "[]": "Rows 0 and 1 are not mutual nearest neighbours: row 1 is nearer to row 2.",
        },
    )


def quiz() -> Quiz:
    """Seven questions on centroids, Ward's method, Lance-Williams and the chain."""
    return Quiz(
        "Centroid and Ward",
        [
            Number(_last_centroid_merge),
            _inverted_tree(),
            Number(_cost_of_a_merge),
            Choice(
                "Two clusters of 50 points have centroids 1 apart. Two lone points elsewhere are "
                "4 apart. Which of these two merges does Ward's method prefer?",
                right=(
                    "The lone points, because of the size factor",
                    f"They cost {ward_increment([0, 4], [0], [1]):g}, and the big clusters "
                    f"{ward_increment([0] * 50 + [1] * 50, range(50), range(50, 100)):g}.",
                ),
                wrong={
                    "The big clusters, whose centroids are closer": Mistake(
                        "the size factor left out", "Centroid linkage would choose them."
                    ),
                    "The big clusters, which share the cost more widely": Mistake(
                        "a mean in place of the sum", "ΔSSE is a sum, so more points cost more."
                    ),
                    "It depends on how spread out the big clusters are": Mistake(
                        "expecting the spread to change the cost",
                        "The increase depends only on centroids and sizes.",
                    ),
                },
            ),
            Choice(
                "You want to update a matrix with Ward's Lance-Williams coefficients. "
                "For two points at distance d, what should the matrix start with?",
                right=("d² / 2", "That is the ΔSSE of merging two lone points."),
                wrong={
                    "d": "The coefficients apply to ΔSSE, which grows with the square of distance.",
                    "d / 2": "Each point is d / 2 from the centroid. Square that, and add the two.",
                    "√(2d)": "Such a root comes at the end, to turn ΔSSE into a height.",
                },
            ),
            _chain_after_a_merge(),
            Choice(
                "Ward's tree is cut into k clusters. You start k-means from their centroids. "
                "What is sure to be true of the total SSE?",
                right=(
                    "It ends no higher than it began",
                    "No step of k-means raises the SSE, and it can move points that Ward cannot.",
                ),
                wrong={
                    "It ends exactly where it began": "Each of Ward's merges is the cheapest, but "
                    "the cut need not be the best clustering.",
                    "It ends lower than it began": "If every point is already with its nearest "
                    "centroid, nothing moves.",
                    "It ends as low as it can possibly be": "k-means can stop at a clustering "
                    "that is not the best.",
                },
            ),
        ],
    )
