"""The quiz of the chapter on dissimilarities for other kinds of data."""

import numpy as np
from matplotlib.axes import Axes

import lecture_lib as ll
from lecture_lib import plot
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz
from lecture_lib.quizzes import listed


def _jaccard_distance(rng: np.random.Generator) -> Problem:
    while True:
        rows = rng.integers(2, size=(2, 9))
        both, either = int(rows.all(axis=0).sum()), int(rows.any(axis=0).sum())
        answer, matching = (ll.diameter(rows, metric=name) for name in ("jaccard", "matching"))
        if both > 0 and np.diff(sorted([answer, matching, 1 - answer])).min() > 0.02:
            break
    return Problem(
        f"These are two baskets.\n({listed(rows[0])})\n({listed(rows[1])})\n"
        "What is their Jaccard distance?",
        answer,
        f"There are {either} columns that hold a 1, and the rows differ in {either - both} "
        f"of them.\nThe distance is {either - both} / {either} = {answer:.3g}.",
        slips={
            matching: Mistake(
                "shared zeros counted",
                "That is the simple matching distance. Leave out the columns in which both "
                "rows hold 0.",
            ),
            1 - answer: Mistake(
                "similarities read as distances",
                "That is the Jaccard similarity. The distance is one minus it.",
            ),
        },
    )


def _gower_dissimilarity(rng: np.random.Generator) -> Problem:
    while True:
        first, second = sorted(rng.choice(np.arange(20, 71, 5), size=2, replace=False))
        town = str(rng.choice(["Leeds", "York"]))
        table = {
            "age": [first, second, 20, 70],
            "town": ["Leeds", town, "Leeds", "York"],
            "income": [30, None, 20, 50],
        }
        answer = ll.Gower(table).matrix[0, 1]
        if np.diff(sorted([answer, 2 * answer / 3, 2 * answer])).min() > 0.02:
            break
    return Problem(
        f"In a table of age, town and income, the ages run from 20 to 70. One person is {first}, "
        f"lives in Leeds and has a known income. Another is {second}, lives in {town} and has a "
        "missing income. What is Gower's dissimilarity between them, with equal weights?",
        answer,
        f"Age scores {second - first} / 50, and town scores {int(town != 'Leeds')}. Income is "
        f"left out.\nThe mean of the two scores is {answer:.3g}.",
        slips={
            2 * answer / 3: Mistake(
                "a missing value counted as a match",
                "Divide by 2, because a column with a missing value is left out.",
            ),
            2 * answer: Mistake(
                "sums in place of means", "Divide by the number of columns that have a score."
            ),
        },
    )


def _draw_square(ax: Axes) -> None:
    ax.plot([-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1], color=plot.colour_of(0))
    ax.set(xlabel="x", ylabel="y", aspect="equal", xticks=[-1, 0, 1], yticks=[-1, 0, 1])


def quiz() -> Quiz:
    """Computing and choosing dissimilarities, and the curse of dimensionality."""
    return Quiz(
        "Dissimilarities for other kinds of data",
        [
            Choice(
                "The curve shows all the points at distance 1 from the origin. "
                "Which distance is it?",
                right=(
                    "The Chebyshev distance.",
                    "On this square, the larger of |x| and |y| is always 1.",
                ),
                wrong={
                    "The city-block distance.": "That puts the corner (1, 1) at distance 2.",
                    "The Euclidean distance.": "That gives a circle.",
                    "The Minkowski distance with p = 3.": "That gives rounded corners.",
                },
                figure=Figure(_draw_square, "A square with corners at (±1, ±1)."),
            ),
            Number(_jaccard_distance),
            Number(_gower_dissimilarity),
            Choice(
                "Each row records which of 5,000 films a viewer has seen. Most viewers have seen "
                "about 20. Which dissimilarity best finds viewers with similar tastes?",
                right=(
                    "The Jaccard distance.",
                    "It ignores the thousands of films that neither viewer has seen.",
                ),
                wrong={
                    "The simple matching distance.": Mistake(
                        "shared zeros counted",
                        "Two viewers who have seen very few films are always close.",
                    ),
                    "The Hamming distance.": Mistake(
                        "shared 0s and 1s treated alike",
                        "It ranks the pairs exactly as simple matching does.",
                    ),
                    "The Chebyshev distance.": Mistake(
                        "only the largest difference counted",
                        "It is 1 for any two rows that differ.",
                    ),
                },
            ),
            Choice(
                "You have Gower's dissimilarities for a mixed table. Which method suits them?",
                right=("Average linkage.", "It needs only the dissimilarities between the rows."),
                wrong={
                    "k-means.": "It takes means of the rows, and categories have no mean.",
                    "Ward's method.": "Its formula assumes Euclidean distances.",
                    "Centroid linkage.": "It needs centroids in a Euclidean space.",
                },
            ),
            Choice(
                "Two clusters are clear in two columns. You add 200 columns of independent noise, "
                "and standardise all the columns. What happens to the Euclidean distances?",
                right=(
                    "They become nearly equal, relative to their size.",
                    "The noise columns supply most of every distance, and so hide the clusters.",
                ),
                wrong={
                    "They stay the same, because the noise averages to 0.": "Differences are "
                    "squared before they are added, so they do not cancel.",
                    "They all grow by one factor, so their order is kept.": "Each pair gains a "
                    "different random amount, which changes the order.",
                    "They shrink, because the columns were standardised.": "Each standardised "
                    "column still adds to the squared distance.",
                },
            ),
        ],
    )
