"""The quiz of chapter 6, on DIANA, bisecting k-means and the minimum spanning tree."""

import numpy as np
from matplotlib.axes import Axes

import lecture_lib as ll
from lecture_lib import plot
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem, Quiz
from lecture_lib.quizzes import listed, listed_pairs


def _is_clear(step: ll.SplinterStep) -> bool:
    """Is the largest difference neither tied with another nor 0?"""
    *others, largest = np.sort(step.to_rest - step.to_splinter)
    return not np.isclose(largest, [*others, 0]).any()


def _second_diana_height(rng: np.random.Generator) -> Problem:
    while True:
        x = np.sort(rng.choice(21, size=5, replace=False))
        rounds = ll.splinter_steps(x)
        if len(rounds) <= 2 or not all(map(_is_clear, rounds)):
            continue
        first, second = ll.diana_steps(x)[:2]
        founder, *followers = (step for step in rounds if step.moves is not None)
        stopped_early = ll.diameter(x[followers[0].rest])
        narrower = min(ll.diameter(x[part]) for part in first.parts)
        if narrower < second.height < stopped_early:
            break
    lines = [f"The point at {x[founder.moves]} leaves first, with mean {founder.to_rest.max():g}."]
    for step in followers:
        place = step.rest.tolist().index(step.moves)
        lines.append(
            f"Then {x[step.moves]} follows: on average it is {step.to_rest[place]:.2f} from the "
            f"rest and {step.to_splinter[place]:.2f} from the splinter group."
        )
    halves = " and ".join(f"{{{listed(x[part])}}}" for part in first.parts)
    lines.append(f"No other point moves. Of {halves}, the wider has diameter {second.height:g}.")
    return Problem(
        f"DIANA splits points on a line, at {listed(x)}. "
        "What is the diameter of the cluster that it picks for its second split?",
        second.height,
        "\n".join(lines),
        decimals=0,
        slips={
            stopped_early: Mistake(
                "stopping DIANA after one point", "Others follow it to the splinter group."
            ),
            narrower: Mistake(
                "splitting the wrong cluster", "DIANA picks the one with the largest diameter."
            ),
            first.height: Mistake(
                "the first split in place of the second", "That is the diameter of all five points."
            ),
        },
    )


def _length_left_after_a_cut(rng: np.random.Generator) -> Problem:
    while True:
        lengths = rng.choice(np.arange(10, 26), size=10, replace=False)
        data = ll.Distances(lengths, names="ABCDE")
        edges = ll.minimum_spanning_tree(data)
        shortest, *middle, longest = sorted(edge.length for edge in edges)
        total = shortest + sum(middle) + longest
        slips = {
            total - shortest: "You removed the shortest edge. Remove the longest.",
            total - edges[-1].length: "You removed the edge that Prim's algorithm added last. "
            "Remove the longest.",
            np.sort(lengths)[:3].sum(): "The three shortest edges form a cycle, so a spanning "
            "tree cannot hold them all.",
            total: "That is the whole tree. For two clusters, remove one edge.",
        }
        answer = total - longest
        if len(slips) == 4 and answer not in slips:
            break
    added = ", ".join(f"{data.names[a]}{data.names[b]} ({length:g})" for a, b, length in edges)
    kept = " + ".join(f"{length:g}" for length in [shortest, *middle])
    return Problem(
        f"Five points have the distances {listed_pairs(data)}. Build their minimum spanning tree, "
        "and cut it into two clusters. What is the total length of the edges that remain?",
        answer,
        f"From A, Prim's algorithm adds {added}. Removing the longest leaves {kept} = {answer:g}.",
        decimals=0,
        slips=slips,
    )


def _number_of_runs(rng: np.random.Generator) -> Problem:
    levels = int(rng.integers(6, 12))
    k = int(rng.choice([k for k in range(4, 16) if levels not in (k, k - 1)]))
    runs = len(ll.bisecting_kmeans(np.arange(k), k, split="farthest-pair").steps)
    return Problem(
        f"Bisecting k-means divides {2**levels} points into {k} clusters, with one start for each "
        "split. How many times does it run 2-means?",
        runs,
        f"It starts with one cluster, and each run adds one: {k} - 1 = {runs}.",
        decimals=0,
        slips={
            levels: "log₂ n counts the levels of a balanced full tree, not the runs.",
            k: "The first cluster, of all the points, needs no run.",
        },
    )


def _next_to_split() -> Choice:
    clusters = {"P": [0, 9], "Q": [0, 1, 7, 8], "R": [0, 1, 2, 3, 4]}
    reasons = {
        name: f"It has {len(x)} points, diameter {ll.diameter(x):g} and SSE {ll.sse(x):g}."
        for name, x in clusters.items()
    }
    worst = max(clusters, key=lambda name: ll.sse(clusters[name]))

    def draw(ax: Axes) -> None:
        for row, x in enumerate(clusters.values()):
            ax.scatter(x, [row] * len(x), 70, plot.colour_of(row), marker=plot.marker_of(row))
        ax.set_yticks(range(len(clusters)), list(clusters))
        ax.set(xticks=range(10), xlabel="position", ylabel="cluster", ylim=(2.5, -0.5))
        ax.set_axisbelow(True)
        ax.grid()

    described = "; ".join(f"{name} at {listed(x)}" for name, x in clusters.items())
    return Choice(
        "Bisecting k-means has three clusters. Each lies along a line, and is drawn against the "
        "same ruler. Which is split next?",
        right=(f"Cluster {worst}", f"{reasons[worst]} That is the largest SSE."),
        wrong={
            f"Cluster {name}": f"{reason} Only the SSE counts, and another cluster's is larger."
            for name, reason in reasons.items()
            if name != worst
        },
        figure=Figure(draw, alt=f"Three rows of points: {described}."),
    )


def quiz() -> Quiz:
    """Six questions on top-down clustering."""
    greedy = Choice(
        "Every split is made by exhaustive search for the smallest SSE. "
        "What can you say of the three clusters left after two splits?",
        right=(
            "Another three clusters may have a smaller total SSE.",
            "The best two clusters may separate points that the best three keep together.",
        ),
        wrong={
            "No other three clusters have a smaller total SSE.": (
                "Each split is the best at its own step, but the second cannot undo the first."
            ),
            "They are the three clusters that Ward's method finds.": (
                "Both are greedy, and top-down and bottom-up steps can give different clusters."
            ),
            "Their total SSE may be larger than it was with two.": (
                "A split never raises the SSE: each part is measured from its own centroid."
            ),
        },
    )
    hard = Choice(
        "With no limit on the number of dimensions, which of these is known to be NP-hard?",
        right=(
            "Finding the two parts with the smallest total SSE.",
            "This is why bisecting k-means settles for the split that 2-means finds.",
        ),
        wrong={
            "Finding the two parts with the widest gap between them.": (
                "Removing the longest edge of a minimum spanning tree does it in O(n²) time."
            ),
            "Finding the two parts with the smallest maximum diameter.": (
                "For each limit, points that are too far apart must go to opposite parts. "
                "Checking that takes polynomial time."
            ),
            "Finding the two parts that DIANA's rule would make.": (
                "DIANA moves fewer than n points, and each move needs only mean distances."
            ),
        },
    )
    return Quiz(
        "Splitting from the top",
        [
            Number(_second_diana_height),
            _next_to_split(),
            Number(_number_of_runs),
            greedy,
            Number(_length_left_after_a_cut),
            hard,
        ],
    )
