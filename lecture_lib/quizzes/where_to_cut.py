"""The quiz of chapter 7."""

import numpy as np

import lecture_lib as ll
from lecture_lib import plot
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz
from lecture_lib.quizzes import listed


def _silhouette_of_a_point(rng: np.random.Generator) -> Problem:
    labels = np.array([0, 0, 1, 1, 1, 2, 2])
    while True:
        places = np.sort(rng.choice(25, size=7, replace=False))
        row = int(rng.integers(2, 5))
        distances = np.abs(places - places[row])
        left, own, right = (distances[labels == c].sum() for c in range(3))
        a, b = own / 2, min(left, right) / 2
        nearest, outside = distances[labels != 1].min(), (left + right) / 4
        answer = ll.silhouette_values(places, labels)[row]
        slips = {
            (nearest - a) / max(a, nearest): "That takes the nearest outside point for b. "
            "Use the mean distance to the nearest other cluster.",
            (outside - a) / max(a, outside): "That takes the mean over both other clusters for "
            "b. Use the smaller of the two means.",
            (b - own / 3) / max(own / 3, b): "That counts the point itself in a. "
            "Divide by the 2 other points of its cluster, not by 3.",
            (b - a) / min(a, b): "Divide by the larger of a and b, not the smaller.",
        }
        if len(slips) == 4 and np.diff(np.sort([answer, *slips])).min() > 0.02:
            break
    clusters = ", ".join("{" + listed(places[labels == c]) + "}" for c in range(3))
    return Problem(
        f"Points on a line form three clusters: {clusters}. "
        f"What is the silhouette of the point at {places[row]}?",
        answer,
        f"Its distances to the other two points of its cluster add up to {own}, so a = {a:g}.\n"
        f"Its mean distances to the other clusters are {left / 2:g} and {right / 2:g}, "
        f"so b = {b:g}.\ns = ({b:g} − {a:g}) / {max(a, b):g} = {answer:.2f}.",
        slips=slips,
    )


def _clusters_at_the_largest_gap(rng: np.random.Generator) -> Problem:
    while True:
        widths = rng.choice(np.arange(1, 9), size=6, replace=False)
        tree = ll.agglomerate(np.cumsum([0, 1, *(1 + np.cumsum(widths))]), "single")
        gap = ll.largest_gap(tree)
        below = tree.n - gap.k
        # Counting the merges below the gap must be wrong, with or without adding one.
        if gap.k not in (below, below + 1):
            break
    low, high = gap.height - gap.width / 2, gap.height + gap.width / 2
    return Problem(
        f"A tree has merges at heights {', '.join(f'{h:g}' for h in tree.heights)}. "
        "How many clusters does a cut in the largest gap leave?",
        gap.k,
        f"The widest gap runs from {low:g} to {high:g}. Count the merges above it, "
        f"and add one: {gap.k - 1} + 1 = {gap.k}.",
        decimals=0,
        slips={
            below: Mistake("k junctions below the cut", "Count the merges above it."),
            gap.k - 1: Mistake(
                "k off by one", "That is the number of merges above the cut. Add one."
            ),
        },
    )


def _calinski_harabasz_from_sums(rng: np.random.Generator) -> Problem:
    centres = np.sort(rng.choice(np.arange(3, 31, 6), size=3, replace=False))
    reaches = rng.integers(1, 3, size=3)
    # With nine points, n - k differs from k, so dividing by k cannot give the answer.
    places = np.concatenate([centres - reaches, centres, centres + reaches])
    labels = [0, 1, 2] * 3
    total, within = ll.sse(places), ll.within_sse(places, labels)
    answer = ll.calinski_harabasz(places, labels)
    return Problem(
        f"The SSE of 9 points about their one centroid is {total:g}. In 3 clusters, the SSE "
        f"within clusters is {within:g}. What is the Calinski–Harabasz index?",
        answer,
        f"The SSE between clusters is {total:g} − {within:g} = {total - within:g}.\n"
        f"CH = ({total - within:g} / (3 − 1)) / ({within:g} / (9 − 3)) = {answer:.1f}.",
        decimals=1,
        slips={
            (total - within) / within: "Divide the two parts by k − 1 and n − k first.",
            (total / 2) / (within / 6): "The numerator uses the SSE between clusters.",
        },
    )


def _a_lone_leaf() -> Choice:
    tree = ll.agglomerate(ll.Points([0, 1, 3, 9, 11, 30], names="ABCDEF"), "average")
    return Choice(
        "The tree is cut as shown. What is the silhouette of F?",
        right=("0", "F is alone in its cluster, so it has no a. By convention it gets 0."),
        wrong={
            "1": "That takes a = 0, which would make leaving every point alone look perfect.",
            "−1": "That is for a point far nearer to another cluster than to its own.",
            "None: F is left out": "F gets 0, and that 0 counts in the mean over all points.",
        },
        figure=Figure(
            lambda ax: plot.dendrogram(tree, k=3, ax=ax),
            alt="A dendrogram cut into three clusters: A, B and C; D and E; and F, which joins "
            "the rest far above the cut.",
        ),
    )


def quiz() -> Quiz:
    """Seven questions on cuts and on judging them."""
    return Quiz(
        "Where to cut, and whether to believe it",
        [
            Number(_clusters_at_the_largest_gap),
            Number(_silhouette_of_a_point),
            _a_lone_leaf(),
            Number(_calinski_harabasz_from_sums),
            Choice(
                "You suspect that your data have no clusters at all. Which rule can answer k = 1?",
                right=(
                    "The gap statistic",
                    "It compares the SSE with that of uniform data, at k = 1 as at any other k.",
                ),
                wrong={
                    "The mean silhouette": "With one cluster there is no other to give b.",
                    "The Calinski–Harabasz index": "It divides by k − 1, so it needs two clusters.",
                    "The cophenetic correlation": "It scores the whole tree, and chooses no k.",
                },
            ),
            Choice(
                "Four points have the known labels 0, 0, 1, 1. A clustering gives them "
                "1, 1, 0, 0. What does the adjusted Rand index report?",
                right=(
                    "Perfect agreement",
                    "The same pairs are together in both. Cluster numbers are only names.",
                ),
                wrong={
                    "Chance agreement": "No row keeps its number, but the index counts pairs.",
                    "Worse than chance": "That needs fewer shared pairs than a shuffle would give.",
                    "Half agreement": "Every pair is together in both, or apart in both.",
                },
            ),
            Choice(
                "Both clusters of a cut have a bootstrap stability above 0.95. What follows?",
                right=(
                    "Resampled data give similar clusters",
                    "That is all it measures. Real groups should pass, but so can arbitrary ones.",
                ),
                wrong={
                    "A sparse region separates the clusters": Mistake(
                        "reading stability as separation",
                        "k-means halves a uniform strip in the same place each time.",
                    ),
                    "Other linkages give similar clusters": Mistake(
                        "reading stability as agreement between methods",
                        "Every round used the same method.",
                    ),
                    "No other number of clusters is as stable": Mistake(
                        "reading stability as a choice of k",
                        "Groups within groups can be stable at several levels.",
                    ),
                },
            ),
        ],
    )
