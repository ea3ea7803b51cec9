"""The quiz of chapter 4."""

import numpy as np

from lecture_lib import (
    LINKAGES,
    Points,
    Similarities,
    agglomerate,
    cluster_distance,
    cluster_similarity,
    datasets,
    plot,
)
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz
from lecture_lib.quizzes import listed


def _average_of_a_block(rng: np.random.Generator) -> Problem:
    places = np.sort(rng.choice(16, 5, replace=False))
    x, y = [0, 2], [1, 3, 4]  # Interleaved, so that the distance between the means is another.
    block = Points(places).between(x, y)
    answer = cluster_distance(places, x, y, "average")
    return Problem(
        f"On a line, cluster X has points at {listed(places[x])}, and cluster Y at "
        f"{listed(places[y])}. How far apart are they by average linkage?",
        answer,
        f"The {block.size} distances from X to Y are {listed(block)}. "
        f"Their mean is {block.sum():g} / {block.size} = {answer:.2f}.",
        slips={
            block.sum() / len(places): "You divided by the number of points, not of pairs.",
            cluster_distance(places, x, y, "centroid"): "That is the distance between the "
            "means. Average linkage is the mean of the distances.",
        },
    )


def _updated_average(rng: np.random.Generator) -> Problem:
    n_a, n_b, n_k = rng.choice(np.arange(1, 7), 3, replace=False)
    to_a, to_b = rng.choice(np.arange(4, 20), 2, replace=False)
    answer, plain = (
        float(LINKAGES[name].update(to_a, to_b, 0, n_a, n_b, n_k))
        for name in ("average", "weighted")
    )
    return Problem(
        f"Clusters A, B and K have {n_a}, {n_b} and {n_k} points. By average linkage, K is {to_a} "
        f"from A and {to_b} from B. A and B merge. How far is K from the new cluster?",
        answer,
        f"Weight each entry by its cluster's size: ({n_a} × {to_a} + {n_b} × {to_b}) / "
        f"{n_a + n_b} = {answer:.2f}. The size of K cancels.",
        slips={plain: "That is the plain mean of the two rows, which is WPGMA's update."},
    )


def _with_similarities() -> Choice:
    alike = Similarities([[1, 0.8, 0.3], [0.8, 1, 0.5], [0.3, 0.5, 1]], names="ABC")
    (_, ab, ac), (_, _, bc) = alike.matrix[:2]
    to_c = {
        name: f"{cluster_similarity(alike, [0, 1], [2], name):.2g}"
        for name in ("single", "complete", "average")
    }
    return Choice(
        f"Three points have the similarities AB {ab:g}, AC {ac:g} and BC {bc:g}. After the first "
        "merge, how similar are the two clusters by complete linkage?",
        right=(
            to_c["complete"],
            "A and B are the most similar, so they merge. Complete linkage then takes the farthest "
            "pair, which is the least similar.",
        ),
        wrong={
            to_c["single"]: Mistake(
                "min and max swapped for similarities", "The larger one belongs to the nearer pair."
            ),
            to_c["average"]: Mistake(
                "average linkage whatever the method", "That is the mean of the two similarities."
            ),
            f"{ab:g}": Mistake(
                "similarities read as distances",
                "A and C are the least similar, so they do not merge first.",
            ),
        },
    )


def _which_linkage() -> Choice:
    points = datasets.bridge(stones=12).points
    labels = agglomerate(points, "single").cut(k=2)
    large, small = sorted(np.bincount(labels), reverse=True)
    return Choice(
        "This is a cut into two clusters. What most likely happened?",
        right=(
            "Single linkage chained along the trail between the blobs",
            "The short steps of the trail join the blobs before a point at the edge joins either.",
        ),
        wrong={
            "Complete linkage kept the largest diameter as small as it could": "One cluster spans "
            "both blobs. Complete linkage makes so wide a cluster only at the end.",
            "Average linkage was drawn across by the trail between the blobs": "A few trail points "
            "hardly change a mean over all pairs, so average linkage separates these blobs.",
            "Single linkage merged the farthest pair of clusters first": "Every linkage merges the "
            "closest pair.",
        },
        figure=Figure(
            lambda ax: plot.clusters(points, labels, ax=ax),
            alt=f"Two round blobs joined by a thin trail of points. One cluster has {large} "
            f"points: both blobs and the trail. The other has {small}, at the edge of a blob.",
        ),
    )


def _outlier_or_chaining() -> Choice:
    tree = agglomerate(datasets.crescents(spread=0.12).points, "single")
    two, three = (listed(sorted(np.bincount(tree.cut(k=k)), reverse=True)) for k in (2, 3))
    return Choice(
        f"Under single linkage, a cut into two gives the cluster sizes {two}. A cut into three "
        f"gives {three}, and its large clusters are the two expected groups. Why did the cut into "
        "two fail?",
        right=(
            "An outlier merged last, after the two groups",
            "The groups are whole in the tree. One point is farther from both than they are from "
            "each other, so it takes a cluster for itself.",
        ),
        wrong={
            "Chaining mixed the groups before they had formed": "Then no cut would recover the "
            "groups, but the cut into three does.",
            "A tie was broken in favour of the wrong pair": "Under single linkage, the clusters "
            "at each height are connected components, whichever way ties are broken.",
            "Single linkage cannot find groups of equal size": "It takes no account of sizes, and "
            "the cut into three does find these groups.",
        },
    )


def quiz() -> Quiz:
    """Seven questions on single, complete and average linkage."""
    return Quiz(
        "Min, max and average",
        [
            Number(_average_of_a_block),
            Choice(
                "You cut a complete-linkage tree at height 5. What is sure to be true?",
                right=(
                    "Any two points of one cluster are at most 5 apart",
                    "Under complete linkage, a merge's height is the diameter of the new cluster.",
                ),
                wrong={
                    "Any two points at most 5 apart are in one cluster": "That holds for single "
                    "linkage. Here close points can be in different clusters.",
                    "No clustering of that diameter has fewer clusters": "An early merge can rule "
                    "out the clustering with the fewest.",
                    "Every cluster has two points more than 5 apart": "Merges above the cut are "
                    "undone, so no cluster has such a pair.",
                },
            ),
            Number(_updated_average),
            _with_similarities(),
            _which_linkage(),
            _outlier_or_chaining(),
            Choice(
                "You replace each distance by its square root, and keep the same rule for ties. "
                "Which linkages are sure to merge the same clusters as before?",
                right=(
                    "Single and complete linkage, but not average linkage",
                    "They only compare entries, and square roots keep the order.",
                ),
                wrong={
                    "Single, complete and average linkage alike": "Average linkage adds entries, "
                    "and square roots need not keep the order of sums.",
                    "Single linkage, but not complete or average linkage": "A maximum depends on "
                    "the order alone, just as a minimum does.",
                    "None of them, since all the entries change": "The heights change, but a "
                    "linkage that only compares entries makes the same choices.",
                },
            ),
        ],
    )
