"""The quiz of the chapter on OPTICS and HDBSCAN."""

import numpy as np
from matplotlib.axes import Axes

import lecture_lib as ll
from lecture_lib import plot
from lecture_lib.density.condensed import Departure, stabilities
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz

POINTS = ll.Points([0, 1, 2, 5, 6, 7, 15, 17, 19, 30], names="ABCDEFGHIJ")


def _mutual_reachability(rng: np.random.Generator) -> Problem:
    while True:
        places = np.cumsum(rng.integers(1, 8, size=6))
        p, q = np.sort(rng.choice(6, size=2, replace=False))
        core, apart = ll.k_dist(places, min_pts=3), places[q] - places[p]
        answer, others_only = (ll.mutual_reachability(places, k).matrix[p, q] for k in (3, 4))
        smaller_core = min(core[p], core[q])
        if len({answer, others_only, smaller_core, apart}) == 4:
            break
    return Problem(
        f"Points lie on a line at {', '.join(map(str, places))}. With minPts 3, counting the "
        "point itself, what is the mutual reachability distance between the points at "
        f"{places[p]} and {places[q]}?",
        answer,
        f"Their core distances, to the second nearest other point, are {core[p]:g} and "
        f"{core[q]:g}. They are {apart} apart.\nThe largest of the three is {answer:g}.",
        decimals=0,
        slips={
            others_only: Mistake(
                "k-dist off by one",
                "The point itself is one of the three, so count only two others.",
            ),
            smaller_core: "That is the smaller core distance. Take the largest of both "
            "core distances and the distance.",
            apart: Mistake(
                "core distances that change nothing",
                "That is their plain distance. A core distance is larger.",
            ),
        },
    )


def _stability(rng: np.random.Generator) -> Problem:
    birth, first, last = sorted(rng.choice([1, 2, 4, 5, 10, 20], 3, replace=False), reverse=True)
    early, late = int(rng.integers(2, 5)), int(rng.integers(5, 10))
    life = [
        Departure(cluster=0, density=1 / birth, node=0, size=early + late, child=1),
        Departure(cluster=1, density=1 / first, node=0, size=early, child=None),
        Departure(cluster=1, density=1 / last, node=0, size=late, child=None),
    ]
    answer = stabilities(life)[1]
    return Problem(
        f"A candidate cluster of {early + late} points is born at height {birth}. At height "
        f"{first} it loses {early} points, and at height {last} the other {late} leave. "
        "What is its stability?",
        answer,
        f"In λ = 1 / height, it is born at {1 / birth:g}, and points leave at {1 / first:g} and "
        f"{1 / last:g}.\nSo S = {early} × ({1 / first:g} − {1 / birth:g}) + "
        f"{late} × ({1 / last:g} − {1 / birth:g}) = {answer:g}.",
        slips={
            early / first + late / last: Mistake(
                "the birth not subtracted", "Subtract the λ of the birth from each point's λ."
            ),
            early * (birth - first) + late * (birth - last): Mistake(
                "heights in place of λ", "Convert each height to λ = 1 / height first."
            ),
        },
    )


def _read_the_plot() -> Choice:
    walk, eps = ll.optics(POINTS, min_pts=3), 5
    labels, heights = walk.cut(eps), walk.reachability[walk.order]
    bars = ", ".join(
        f"{POINTS.names[row]} {height:g}"
        for row, height in zip(walk.order[1:], heights[1:], strict=True)
    )
    right = " and ".join(
        "".join(np.array(POINTS.names)[labels == label]) for label in range(labels.max() + 1)
    )
    return Choice(
        f"This reachability plot has minPts 3, and J's core distance is "
        f"{walk.core_distances[-1]:g}. Which clusters does a cut at eps {eps} give?",
        right=(
            right,
            "Each cluster is a tall bar and the run of bars below eps that follows it. J's bar and "
            "its core distance are both above eps, so it is noise.",
        ),
        wrong={
            "ABC, DEF and GHI": "D's bar is below eps, so D is reached from the points before it.",
            "BCDEF and HI": "A and G have tall bars because OPTICS jumped to them. Each "
            "reaches the next point within eps, so it is core and starts that cluster.",
            "ABCDEFG and HIJ": "A tall bar is the jump to a point, so G starts the next cluster.",
        },
        figure=Figure(
            lambda ax: plot.reachability(walk, ax=ax).set_yticks(range(0, 13)),
            f"Bars in the order visited, with their heights: A infinite, {bars}.",
        ),
    )


def _draw_candidates(ax: Axes) -> None:
    nodes = {"P: 10": (1, 2), "Q: 4": (0, 1), "R: 3": (2, 1), "S: 4": (1, 0), "T: 4": (3, 0)}
    p, q, r, s, t = nodes.values()
    for branch in [(q, p, r), (s, r, t)]:
        ax.plot(*np.transpose(branch), color="grey")
    box = {"boxstyle": "round", "facecolor": "white", "edgecolor": plot.colour_of(0)}
    for text, (x, y) in nodes.items():
        ax.text(x, y, text, ha="center", va="center", bbox=box)
    ax.set(xlim=(-0.5, 3.5), ylim=(-0.3, 2.3))
    ax.set_axis_off()


def quiz() -> Quiz:
    """The reachability plot, and the stages of HDBSCAN."""
    return Quiz(
        "When density varies",
        [
            _read_the_plot(),
            Number(_mutual_reachability),
            Choice(
                "The mutual reachability distance between two different points is at most h. "
                "What does that say about DBSCAN with eps h and the same minPts?",
                right=(
                    "Both are core points, and they are neighbours.",
                    "The largest of three numbers is at most h exactly when all three are.",
                ),
                wrong={
                    "They are neighbours, but one may be a border point.": "A border point's "
                    "core distance is above h, which would lift the maximum above h.",
                    "Both are core points, but they may not be neighbours.": "Their distance is "
                    "one of the three numbers, so it is at most h too.",
                    "They are neighbours, but both may be noise points.": "Both core distances "
                    "are at most h, so both points are core.",
                },
            ),
            Number(_stability),
            Choice(
                "You cut the single linkage tree of mutual reachability at height h, and one "
                "point is left alone. What is that point in DBSCAN* with eps h?",
                right=(
                    "Noise or a cluster, depending on its core distance",
                    "If its core distance is at most h, it is a core point with no core "
                    "neighbour, and so a cluster of one point. Otherwise it is noise.",
                ),
                wrong={
                    "Noise, whatever its core distance may be": "A core point is also left alone "
                    "if none of its neighbours is core.",
                    "A cluster, whatever its core distance may be": "Every point that is not core "
                    "is left alone, and DBSCAN* labels those as noise.",
                    "A border point of the cluster that is nearest to it": "DBSCAN* has no border "
                    "points. It treats them as noise.",
                },
            ),
            Choice(
                "A candidate P of stability 10 splits into Q, of stability 4, and R, of "
                "stability 3. R splits into S and T, of stability 4 each. P is not the root, and "
                "there are no other splits. Which does HDBSCAN select?",
                right=(
                    "Q, S and T",
                    "S and T together beat R. With Q they total 4 + 4 + 4, which beats P's 10.",
                ),
                wrong={
                    "P alone": Mistake(
                        "comparing with the children only",
                        "P beats Q and R, but it must beat the best selection below it.",
                    ),
                    "Q and R": Mistake(
                        "stopping at the first split", "S and T together are more stable than R."
                    ),
                    "P, Q, S and T": Mistake(
                        "nested clusters selected together",
                        "Q, S and T lie inside P, and a point has only one cluster.",
                    ),
                },
                figure=Figure(_draw_candidates, "A tree: P is above Q and R, and R above S and T."),
            ),
            Choice(
                "The minimum cluster size is 10. Going down the tree, a cluster of 50 points "
                "falls into pieces of 44 and 6. What does the condensed tree record?",
                right=(
                    "The same cluster continues, with 44 points.",
                    "Only one piece is large enough, so this is a loss of points and not a split.",
                ),
                wrong={
                    "It ends, and clusters of 44 and 6 are born.": "A piece below the minimum "
                    "size is never a cluster.",
                    "It ends, and one cluster of 44 is born.": "Clusters are born only when at "
                    "least two of the pieces are large.",
                    "The same cluster continues, with 50 points.": "The 6 points leave here, and "
                    "add nothing more to its stability.",
                },
            ),
        ],
    )
