"""The quiz of the chapter on the ξ method."""

import numpy as np

import lecture_lib as ll
from lecture_lib import plot
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz
from lecture_lib.quizzes import listed

POINTS = ll.Points([0, 1, 2, 8, 9, 10, 19, 20, 21], names="ABCDEFGHI")


def _largest_xi(rng: np.random.Generator) -> Problem:
    high = int(rng.choice([20, 40, 60, 80]))
    low = high * int(rng.choice([15, 20, 25, 30, 35, 65, 70, 75, 80])) // 100
    answer = 1 - low / high
    return Problem(
        f"A point's bar is {high}, and the next bar is {low}. "
        "What is the largest ξ for which it is a steep down point?",
        answer,
        f"We need {low} ≤ (1 − ξ) × {high}, so ξ is at most 1 − {low} / {high} = {answer:.2f}.",
        slips={
            low / high: Mistake(
                "ξ in place of 1 − ξ", "That is the ratio of the bars, which must be at most 1 − ξ."
            ),
            (high - low) / low: Mistake(
                "dividing by the lower bar", "The fall is a share of the higher bar."
            ),
            high - low: Mistake(
                "a difference in place of a ratio", "Divide the fall by the higher bar."
            ),
        },
    )


def _steep_down_points(rng: np.random.Generator) -> Problem:
    xi = 0.25
    while True:
        bars = rng.integers(1, 21, size=8)
        here, after = bars[:-1], bars[1:]
        steep = after <= (1 - xi) * here
        all_falls = int(np.sum(after < here))
        below_xi = int(np.sum(after <= xi * here))
        steep_rises = int(np.sum(here <= (1 - xi) * after))
        slips: dict[float, Mistake] = {
            all_falls: Mistake("every fall taken as steep", "Some of the falls are too small."),
            below_xi: Mistake(
                "ξ in place of 1 − ξ", "The next bar must be at most 1 − ξ times as high."
            ),
            steep_rises: Mistake(
                "comparing with the bar before",
                "That counts the steep rises. Compare each bar with the next one.",
            ),
        }
        if len(slips) == 3 and steep.sum() not in slips:
            break
    falls = ", ".join(f"{a} to {b}" for a, b in zip(here[steep], after[steep], strict=True))
    return Problem(
        f"A reachability plot ends with the bars {listed(bars)}. "
        f"With ξ = {xi}, how many of these are steep down points?",
        steep.sum(),
        f"The next bar must be at most {1 - xi} times as high. The steep falls are {falls}.",
        decimals=0,
        slips=slips,
    )


def _cluster_between_two_areas() -> Choice:
    walk = ll.optics(POINTS, min_pts=3)
    return Choice(
        "In this plot, the steep down area DE and the steep up area F give a ξ cluster. "
        "Which points does it hold?",
        right=("DEF", "It runs from the start of the down area to the end of the up area."),
        wrong={
            "EF": Mistake(
                "the left wall's point excluded",
                "D's tall bar is the jump to D, so D is in the cluster.",
            ),
            "DEFG": Mistake(
                "the right wall's point included", "G's bar is the jump away from the cluster."
            ),
            "EFG": Mistake(
                "a bar read as the jump from its point", "Each bar is the jump to its point."
            ),
        },
        figure=Figure(
            lambda ax: plot.reachability(walk, ax=ax),
            "Bars for A to I. The first is infinite, and the others are "
            f"{listed(walk.reachability[walk.order[1:]])}.",
        ),
    )


def quiz() -> Quiz:
    """Steep points, ξ clusters and their labels."""
    return Quiz(
        "Clusters from OPTICS",
        [
            Number(_largest_xi),
            Number(_steep_down_points),
            _cluster_between_two_areas(),
            Choice(
                "A ξ cluster of 100 points contains just one smaller ξ cluster, of 40 points. "
                "The innermost clusters get labels. What happens to the other 60 points?",
                right=(
                    "They are labelled as noise.",
                    "They are in no innermost cluster. This is why too small a ξ produces noise.",
                ),
                wrong={
                    "They form a second cluster.": Mistake(
                        "leftover points taken for a cluster",
                        "A cluster needs a valley of its own.",
                    ),
                    "They share the label of the 40.": Mistake(
                        "the outer cluster in place of the innermost", "Only the 40 get that label."
                    ),
                    "They join the nearest cluster.": Mistake(
                        "every point assigned, as in k-means",
                        "The method does not assign the points that are left over.",
                    ),
                },
            ),
            Choice(
                "Why can one value of ξ find both a dense cluster and a sparse one?",
                right=(
                    "It tests the ratio of two bars.",
                    "A fall from 10 to 5 is as steep as a fall from 1 to 0.5.",
                ),
                wrong={
                    "It tests the difference of two bars.": "Differences are small in a dense "
                    "region and large in a sparse one, so no one limit would suit both.",
                    "It sets the height of a horizontal cut.": "That is eps. One height may miss "
                    "the sparse cluster or merge the dense ones.",
                    "It keeps the most stable clusters.": "That is how HDBSCAN selects. The ξ "
                    "method looks for steep walls.",
                },
            ),
        ],
    )
