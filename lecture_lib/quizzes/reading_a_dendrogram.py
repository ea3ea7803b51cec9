"""The quiz on heights, leaf order, cuts and cophenetic distances."""

import numpy as np
from matplotlib.axes import Axes

import lecture_lib as ll
from lecture_lib import plot
from lecture_lib.core.tables import cluster_name
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz
from lecture_lib.quizzes import listed


def _line_tree(rng: np.random.Generator, n: int) -> ll.Tree:
    """Single linkage on a line. Its heights are the gaps: different whole numbers below 10."""
    gaps = rng.choice(np.arange(1, 10), n - 1, replace=False)
    return ll.agglomerate(ll.Points(np.cumsum([0, *gaps]), names="ABCDEFGH"[:n]), "single")


def _drawing(tree: ll.Tree) -> Figure:
    """The dendrogram on a grid of whole heights, with every merge in its description."""

    def draw(ax: Axes) -> None:
        plot.dendrogram(tree, ax=ax).set(yticks=range(int(tree.heights[-1]) + 1), axisbelow=True)
        ax.grid(axis="y", alpha=0.4)

    def name(cluster: int) -> str:
        return cluster_name(tree.leaves(cluster), tree.names)

    order = ", ".join(tree.names[leaf] for leaf in tree.leaves())
    merges = " ".join(f"{name(a)} joins {name(b)} at {h:g}." for a, b, h, _ in tree.merges)
    return Figure(draw, alt=f"A dendrogram with leaves in the order {order}. {merges}")


def _first_meeting(rng: np.random.Generator) -> Problem:
    """The leaves meet below the root, and not as a pair of their own."""
    merges: list[ll.Merge] = []
    while not merges:
        tree = _line_tree(rng, 7)
        merges = [merge for merge in tree.merges[:-1] if merge.size > 2]
    merge = merges[rng.integers(len(merges))]
    x, y = sorted(int(rng.choice(tree.leaves(side))) for side in (merge.a, merge.b))
    height = float(tree.cophenetic_distances()[x, y])
    pair = f"{tree.names[x]} and {tree.names[y]}"
    return Problem(
        f"What is the cophenetic distance between {pair}?",
        height,
        f"Follow both leaves upwards. The lowest junction that holds {pair} is at {height:g}.",
        decimals=0,
        slips={
            2 * height: "Read the height once. Do not add the way up to the way down.",
            float(tree.heights[-1]): "That is the root. These two leaves meet lower down.",
        },
        figure=_drawing(tree),
    )


def _junctions_below(rng: np.random.Generator) -> Problem:
    n, k = int(rng.integers(15, 41)), int(rng.integers(3, 8))
    labels = ll.agglomerate(rng.random(n), "complete").cut(k=k)
    below = int((np.bincount(labels) - 1).sum())
    return Problem(
        f"A dendrogram of {n} points is cut into {k} clusters. How many junctions lie below "
        "the cut?",
        below,
        f"Each merge leaves one cluster fewer, so it takes {n} - {k} = {below} merges to get "
        f"from {n} clusters to {k}. The other {k - 1} junctions lie above the cut.",
        decimals=0,
        slips={
            k: f"{k} merges would leave {n - k} clusters.",
            k - 1: "That is the number above the cut.",
            below - 1: f"That undoes {k} merges, and so leaves {k + 1} clusters.",
            below + 1: f"The tree has {n - 1} junctions in all, not {n}.",
        },
    )


def _clusters_at_a_height(rng: np.random.Generator) -> Problem:
    """The cut runs exactly through a junction."""
    tree = _line_tree(rng, int(rng.integers(6, 9)))
    height = float(rng.choice(tree.heights[1:-1]))
    k = int(tree.cut(height=height).max()) + 1
    heights = listed(tree.heights)
    return Problem(
        f"A single-linkage tree has its junctions at heights {heights}. How many clusters does a "
        f"cut at height {height:g} leave?",
        k,
        f"The merge at exactly {height:g} is kept. Start from one cluster, and add one for each "
        f"junction above the cut: 1 + {k - 1} = {k}.",
        decimals=0,
        slips={
            k + 1: "A merge at exactly the height of the cut is kept, not undone.",
            k - 1: "That is the number of junctions above the cut. There is one cluster more.",
        },
    )


def _another_order() -> Choice:
    tree = ll.agglomerate(ll.Points([0, 1, 4, 10, 12], names="ABCDE"), "single")
    separated = "separating the leaves of a cluster"
    return Choice(
        "Another program draws this same tree. Which order could its leaves have?",
        right=("B A C E D", "The leaves of each cluster (AB, ABC and DE) stand together."),
        wrong={
            "A C B D E": Mistake(separated, "No flip can put C between A and B."),
            "A B D E C": Mistake(separated, "No flip can put DE between AB and C."),
            "D C B A E": Mistake(separated, "No flip can put ABC between D and E."),
        },
        figure=_drawing(tree),
    )


def quiz() -> Quiz:
    """The questions of chapter 3."""
    neighbours = Choice(
        "Two leaves stand side by side in a dendrogram. What can you conclude about them?",
        right=(
            "Nothing about how far apart they are",
            "Flips can make neighbours of any two leaves. Look at the height where they meet.",
        ),
        wrong={
            "One is the other's nearest neighbour": "They may lie on opposite sides of the "
            "root, and be the two farthest points.",
            "They merge with each other first": "Only two leaves that hang directly from one "
            "junction do that.",
            "A cut into two keeps them together": "That cut separates one pair of neighbours.",
        },
    )
    limit = Choice(
        "In a complete-linkage tree, P and Q first meet at height 7. How far apart are they in "
        "the data?",
        right=(
            "At most 7",
            "The height is the longest distance between the two clusters, and P to Q is one of "
            "those distances.",
        ),
        wrong={
            "At least 7": Mistake(
                "complete linkage with the minimum", "That holds for single linkage."
            ),
            "Exactly 7": Mistake(
                "a height read as the pair's own distance",
                "Some pair is 7 apart, but it need not be P and Q.",
            ),
            "Exactly 14": Mistake(
                "adding the way up to the way down", "That path is not a distance in the data."
            ),
        },
    )
    return Quiz(
        "Reading a dendrogram",
        [
            neighbours,
            _another_order(),
            Number(_junctions_below),
            Number(_clusters_at_a_height),
            Number(_first_meeting),
            limit,
        ],
    )
