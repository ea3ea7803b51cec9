"""The quiz of the chapter on external validation."""

from math import comb

import numpy as np
from matplotlib.axes import Axes

import lecture_lib as ll
from lecture_lib import datasets, plot
from lecture_lib.core.arrays import Ints
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz
from lecture_lib.quizzes import listed


def _labellings(table: Ints) -> tuple[Ints, Ints]:
    """The clusters and the classes of points that have this contingency table."""
    clusters, classes = np.indices(table.shape).reshape(2, -1).repeat(table.ravel(), axis=1)
    return clusters, classes


def _described(table: Ints) -> str:
    rows = ", ".join(f"({listed(row)})" for row in table)
    return f"The rows of a contingency table, one for each cluster, are:\n{rows}."


def _purity(rng: np.random.Generator) -> Problem:
    while True:
        table = rng.integers(1, 10, size=(3, 2))
        clusters, classes = _labellings(table)
        answer, swapped = ll.purity(clusters, classes), ll.purity(classes, clusters)
        unweighted = np.mean(table.max(axis=1) / table.sum(axis=1))
        if np.diff(sorted([answer, swapped, unweighted])).min() > 0.02:
            break
    return Problem(
        f"{_described(table)} What is the purity?",
        answer,
        f"The largest counts of the clusters are {listed(table.max(axis=1))}.\n"
        f"The purity is {table.max(axis=1).sum()} / {table.sum()} = {answer:.3g}.",
        slips={
            swapped: Mistake(
                "clusters and classes swapped",
                "Take the largest count of each cluster, not of each class.",
            ),
            unweighted: Mistake(
                "an unweighted mean of the clusters",
                "That gives every cluster the same weight. Add the counts, and divide by the "
                "number of points.",
            ),
        },
    )


def _rand_index(rng: np.random.Generator) -> Problem:
    while True:
        table = rng.integers(1, 5, size=(2, 2))
        groups = (table.sum(axis=1), table.sum(axis=0), table.ravel())
        p, q, m = (sum(comb(size, 2) for size in sizes) for sizes in groups)
        pairs, answer = comb(table.sum(), 2), ll.rand_index(*_labellings(table))
        if np.diff(sorted([answer, m / pairs, 1 - answer])).min() > 0.02:
            break
    return Problem(
        f"{_described(table)} What is the Rand index?",
        answer,
        f"Of {pairs} pairs, {p} share a cluster, {q} share a class and {m} share both.\n"
        f"So TP = {m}, FP = {p - m}, FN = {q - m} and TN = {pairs - p - q + m}.\n"
        f"The index is (TP + TN) / {pairs} = {answer:.3g}.",
        slips={
            m / pairs: Mistake(
                "true negatives left out",
                "Pairs that are apart in both labellings also count as agreements.",
            ),
            1 - answer: Mistake(
                "disagreements in place of agreements",
                "That is the share of the pairs on which the labellings disagree.",
            ),
        },
    )


def _draw_halved_classes(ax: Axes) -> None:
    X, classes = datasets.blobs(60, centres=[(0, 0), (9, 0)])
    plot.clusters(X, 2 * classes + (X[:, 1] > 0), ax=ax)


def quiz() -> Quiz:
    """Computing and interpreting purity, the Rand indices and NMI."""
    return Quiz(
        "External validation",
        [
            Number(_purity),
            Number(_rand_index),
            Choice(
                "The two blobs are the known classes, and the four kinds of marker are the "
                "clusters. Which measure equals 1?",
                right=("Purity.", "No cluster mixes classes, and purity ignores a split class."),
                wrong={
                    "The Rand index.": "Some pairs share a class but not a cluster.",
                    "The adjusted Rand index.": "It is 1 only if the clusters are the classes.",
                    "NMI.": "The clusters have more entropy than the classes, so it is below 1.",
                },
                figure=Figure(
                    _draw_halved_classes,
                    "Two separate blobs. Each is divided into an upper and a lower cluster.",
                ),
            ),
            Choice(
                "A thousand points belong to 20 classes of equal size. You assign them to 20 "
                "clusters at random. What do you expect?",
                right=(
                    "A Rand index near 0.9, and an ARI near 0.",
                    "Most pairs are apart in both labellings. The ARI subtracts such agreement.",
                ),
                wrong={
                    "A Rand index near 0, and an ARI near 0.": Mistake(
                        "the Rand index taken as adjusted",
                        "It does not subtract what chance gives.",
                    ),
                    "A Rand index near 0.5, and an ARI near 0.5.": Mistake(
                        "chance taken as half of the scale", "Chance gives an ARI of 0."
                    ),
                    "A Rand index near 0.9, and an ARI near 0.9.": Mistake(
                        "the plain Rand index",
                        "The ARI subtracts the agreement that chance gives.",
                    ),
                },
            ),
            Choice(
                "Two classes have equal sizes. A method splits each into two equal clusters. "
                "What is the NMI, with the arithmetic mean of the entropies?",
                right=("2/3", "The mutual information is 1 bit, and the entropies are 1 and 2."),
                wrong={
                    "1": "That is the mutual information in bits, before it is normalised.",
                    "1/2": "That divides by the larger entropy, not by the mean.",
                    "1/3": "That divides by the sum of the entropies, not by the mean.",
                },
            ),
            Choice(
                "You swap the numbers of two clusters. Which measures can change?",
                right=("None of them.", "The swap only reorders the contingency table's rows."),
                wrong={
                    "Only purity.": "Each cluster keeps its largest count.",
                    "Only the two Rand indices.": "The same pairs are still together.",
                    "All four of them.": "None of them compares a cluster's number with a class.",
                },
            ),
        ],
    )
