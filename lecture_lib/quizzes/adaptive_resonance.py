"""The quiz of the chapter on adaptive resonance theory."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

import lecture_lib as ll
from lecture_lib import plot
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz
from lecture_lib.quizzes import listed


def _match(rng: np.random.Generator) -> Problem:
    while True:
        x, *members = rng.integers(1, 10, size=(3, 2)) / 10
        coded, weights = np.r_[x, 1 - x], np.r_[np.min(members, 0), 1 - np.max(members, 0)]
        smaller = np.minimum(coded, weights)
        overlap = smaller.sum()
        if np.diff(sorted([overlap / 2, overlap / weights.sum(), overlap])).min() > 0.02:
            break
    return Problem(
        f"A category has the weight vector\n({listed(weights)}).\nWhat is its match with the "
        f"point ({listed(x)})?",
        overlap / 2,
        f"Complement coding gives the input ({listed(coded)}).\n"
        f"The fuzzy AND is ({listed(smaller)}), so the match is {overlap:g} / 2 = {overlap / 2:g}.",
        slips={
            overlap / weights.sum(): Mistake(
                "the choice in place of the match",
                "Divide by the sum of the input, not of the weights.",
            ),
            overlap: Mistake(
                "a match that is not normalised", "Divide by the sum of the input, which is 2."
            ),
        },
    )


def _number_of_categories(rng: np.random.Generator) -> Problem:
    while True:
        places = rng.choice(11, size=6, replace=False) / 10
        found = ll.fuzzy_art(places, 0.75, bounds=(0, 1))
        if_sorted = ll.fuzzy_art(np.sort(places), 0.75, bounds=(0, 1)).n_clusters
        if found.n_clusters != if_sorted:
            break
    groups = "; ".join(listed(places[found.labels == j]) for j in range(found.n_clusters))
    return Problem(
        f"Points on a line arrive in the order {listed(places)}, and need no scaling. How many "
        "categories does one pass of Fuzzy ART make, with fast learning and vigilance 0.75?",
        found.n_clusters,
        f"A category is an interval of length at most 1 − 0.75 = 0.25.\nThey hold: {groups}.",
        decimals=0,
        slips={
            if_sorted: Mistake(
                "the order of the input ignored",
                "That is the result for sorted points. Take them as they arrive.",
            )
        },
    )


def _draw_box(ax: Axes) -> None:
    ax.add_patch(Rectangle((0.2, 0.1), 0.4, 0.2, fill=False, color=plot.colour_of(0), lw=2))
    ax.set(xlabel="x", ylabel="y", aspect="equal")
    ax.set(xticks=np.arange(9) / 10, yticks=np.arange(6) / 10, xlim=(0, 0.8), ylim=(0, 0.5))
    ax.grid(alpha=0.3)


def quiz() -> Quiz:
    """Running Fuzzy ART, and the effects of vigilance and input order."""
    return Quiz(
        "Adaptive resonance theory",
        [
            Number(_match),
            Number(_number_of_categories),
            Choice(
                "Which weight vector describes this box?",
                right=(
                    "(0.2, 0.1, 0.4, 0.7)",
                    "It holds the lower corner, and then one minus the upper corner.",
                ),
                wrong={
                    "(0.2, 0.1, 0.6, 0.3)": Mistake(
                        "the upper corner not complemented",
                        "The second half is one minus the upper corner.",
                    ),
                    "(0.2, 0.1, 0.8, 0.9)": Mistake(
                        "the lower corner in both halves", "That is the single point (0.2, 0.1)."
                    ),
                    "(0.4, 0.2, 0.6, 0.8)": Mistake(
                        "a centre in place of the box",
                        "That is the single point at the centre of the box.",
                    ),
                },
                figure=Figure(_draw_box, "A box from (0.2, 0.1) to (0.6, 0.3)."),
            ),
            Choice(
                "The category with the largest choice value fails the vigilance test. "
                "What happens next?",
                right=(
                    "The category with the next largest choice value is tried.",
                    "It may pass, because the choice and the match have different denominators.",
                ),
                wrong={
                    "A new category is started at once, without further tests.": "The other "
                    "categories are tried first.",
                    "The point is labelled as noise, and is not learned.": "Fuzzy ART has no "
                    "label for noise.",
                    "The category that failed is deleted from the network.": "A reset rejects "
                    "it for this input only.",
                },
            ),
            Choice(
                "You raise the vigilance. What is certain?",
                right=(
                    "The largest permitted box becomes smaller.",
                    "In the plane, a box's width plus its height is at most 2(1 − ρ).",
                ),
                wrong={
                    "The number of categories becomes larger.": Mistake(
                        "a tendency taken for a guarantee",
                        "The number can also stay the same or fall.",
                    ),
                    "Each category lies inside one from before.": Mistake(
                        "the vigilance taken for a cut of a tree",
                        "The categories need not be nested.",
                    ),
                    "More points are labelled as noise.": Mistake(
                        "an input that fails the test taken for noise",
                        "It starts a new category.",
                    ),
                },
            ),
        ],
    )
