"""The quiz of the chapter on k-means++ and Gaussian mixtures."""

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import plot
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz
from lecture_lib.quizzes import listed

BICS = (980, 870, 815, 828, 846)


def _chance_of_a_centre(rng: np.random.Generator) -> Problem:
    while True:
        places = np.sort(rng.choice(13, size=5, replace=False))
        first, second, asked = rng.permutation(5)[:3]
        to_first, to_second = np.abs(places - places[[first, second], None])
        nearest = np.minimum(to_first, to_second)
        answer, unsquared, to_newest = (
            weights[asked] / weights.sum() for weights in (nearest**2, nearest, to_second**2)
        )
        if np.diff(sorted([answer, unsquared, to_newest])).min() > 0.02:
            break
    return Problem(
        f"Points lie on a line at {listed(places)}.\nk-means++ has drawn the centres "
        f"{places[first]} and then {places[second]}. With what probability is the point at "
        f"{places[asked]} the third centre?",
        answer,
        f"The squared distances to the nearest centre are {listed(nearest**2)}.\n"
        f"The probability is {nearest[asked] ** 2} / {np.sum(nearest**2)} = {answer:.3g}.",
        slips={
            unsquared: Mistake(
                "distances that are not squared",
                "The probability is proportional to the squared distance.",
            ),
            to_newest: Mistake(
                "the newest centre only", "Measure each point from its nearest centre."
            ),
        },
    )


def _responsibility(rng: np.random.Generator) -> Problem:
    while True:
        weight, (first, second) = rng.integers(1, 10) / 10, rng.integers(1, 9, size=2) / 20
        part, other = weight * first, (1 - weight) * second
        answer, unweighted = part / (part + other), first / (first + second)
        if np.diff(sorted([answer, unweighted, part])).min() > 0.02:
            break
    return Problem(
        f"Two components have the weights {weight:g} and {1 - weight:g}. At a certain point, "
        f"their normal densities are {first:g} and {second:g}. What is the first component's "
        "responsibility for that point?",
        answer,
        f"The weighted densities are {part:g} and {other:g}.\n"
        f"The responsibility is {part:g} / {part + other:g} = {answer:.3g}.",
        slips={
            unweighted: Mistake(
                "the weights left out", "Multiply each density by its weight first."
            ),
            part: Mistake(
                "responsibilities not normalised",
                "Divide by the mixture density, so that the responsibilities add up to 1.",
            ),
        },
    )


def _free_parameters(rng: np.random.Generator) -> Problem:
    k, d = int(rng.integers(2, 7)), int(rng.integers(2, 6))
    covariance = d * (d + 1) // 2
    answer = k - 1 + k * (d + covariance)
    return Problem(
        f"How many free parameters has a Gaussian mixture of {k} components in {d} dimensions, "
        "if each has its own full covariance matrix?",
        answer,
        f"Each component has {d} numbers in its mean and {covariance} in its covariance matrix.\n"
        f"With the weights, that makes {k - 1} + {k} × {d + covariance} = {answer}.",
        decimals=0,
        slips={
            answer + 1: Mistake(
                "every weight counted as free",
                "The weights add up to 1, so one of them is not free.",
            ),
            k - 1 + k * (d + d * d): Mistake(
                "both triangles counted",
                "A covariance matrix is symmetric, so count each pair once.",
            ),
        },
    )


def _draw_bics(ax: Axes) -> None:
    ax.plot(range(1, 6), BICS, "o-", color=plot.colour_of(0))
    ax.set(xlabel="components", ylabel="BIC", xticks=range(1, 6))


def quiz() -> Quiz:
    """k-means++, responsibilities, EM and BIC."""
    return Quiz(
        "k-means++ and Gaussian mixtures",
        [
            Number(_chance_of_a_centre),
            Number(_responsibility),
            Number(_free_parameters),
            Choice(
                "The plot shows BIC = −2 ln L + m ln n. How many components does it choose?",
                right=("Three.", "The lowest BIC is the best."),
                wrong={
                    "One.": "With this sign, the highest BIC is the worst.",
                    "Two.": "BIC already includes a penalty, so take its minimum, not an elbow.",
                    "Five.": "The better fit of more components does not repay their penalty.",
                },
                figure=Figure(_draw_bics, f"For 1 to 5 components, the BIC is {listed(BICS)}."),
            ),
            Choice(
                "What does a round of EM guarantee?",
                right=(
                    "The log-likelihood does not fall.",
                    "It may still end in a local optimum, so use several starts.",
                ),
                wrong={
                    "The parameters move towards the best possible fit.": "They may move towards "
                    "a local optimum instead.",
                    "Each point belongs wholly to one component.": "Responsibilities are shared.",
                    "The variance of each component does not rise.": "A variance can rise or fall.",
                },
            ),
            Choice(
                "BIC chooses seven components for your data. What can you conclude?",
                right=(
                    "Seven gave the best balance of fit and size.",
                    "BIC compares the models tried by their fit, with a penalty for parameters.",
                ),
                wrong={
                    "The data have seven separate clusters.": Mistake(
                        "components taken for clusters",
                        "One curved or skewed cluster can need several components.",
                    ),
                    "No larger model has a higher likelihood.": Mistake(
                        "BIC taken for the likelihood",
                        "A larger model can fit better, and lose only through its penalty.",
                    ),
                    "Seven Gaussians generated the data.": Mistake(
                        "the best model taken for the true one",
                        "All the models that you tried may be wrong.",
                    ),
                },
            ),
        ],
    )
