"""The twist: score each edge of a spanning tree by the two pieces that its cut would leave."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import catalogue
from grader.assignments.common.inputs import distinct_heights, tied_heights
from grader.assignments.common.labels import components_of_edges
from grader.assignments.divisive import rules, wrong_scores
from grader.assignments.divisive.edges import (
    BROOM,
    BROOM_WITH_TIES,
    FORKED,
    FORKED_WITH_TIES,
    PATH,
    network,
    small_tree,
    smaller_trees,
    tree_with,
)
from grader.judge.exercise import Args, Behaviour, CodeExercise
from grader.judge.sketch import Sketch
from grader.judge.values import TOLERANCE, as_numbers, shown

Scorer = Callable[[np.ndarray], list[float]]

EXAMPLE = [[0, 1, 1.0], [1, 2, 3.0], [1, 3, 6.0], [3, 4, 2.0], [3, 5, 4.0], [5, 6, 9.0]]
TWO_FORKS = [[0, 1, 2.0], [0, 2, 3.0], [0, 3, 7.0], [3, 4, 1.0], [3, 5, 4.0]]
OTHER_EXAMPLE = [[2, 0, 5.0], [3, 4, 1.0], [1, 0, 2.0], [2, 4, 3.0]]
TASK = """\
The longest edge is not the only one that you might cut. Here you give every edge a score, by
looking at the two *pieces* that would be left if it alone were removed.

{definition}

`edges` is a spanning tree, as for `cut_edges`. Return n − 1 scores, one for each row of `edges`,
in the same order. You may call your functions above; a fault in one then costs marks here too.

For example, take the edges 0–1 of length 1, 1–2 of length 3, 1–3 of length 6, 3–4 of length 2,
3–5 of length 4 and 5–6 of length 9. Removing 1–3 leaves the pieces {{0, 1, 2}} and {{3, 4, 5, 6}}.
{example}
The six scores are {scores}."""

RULES: dict[str, tuple[Scorer, str, str]] = {
    "size": (
        rules.scores_by_size,
        "An edge's score is **its length times the number of points in the smaller piece**.",
        "They have 3 and 4 points, so that edge scores 6 × 3 = 18.",
    ),
    "tips": (
        rules.scores_by_tips,
        "A *tip* is a point that has just one edge in the whole tree, before any is removed. An\n"
        "edge's score is **its length times the number of tips in the piece that has fewer**.",
        "The first has the tips 0 and 2, and the second 4 and 6, so that edge scores 6 × 2 = 12.",
    ),
    "weight": (
        rules.scores_by_weight,
        "A piece's *weight* is the total length of its own edges, and 0 for a lone point. An\n"
        "edge's score is **its length plus the weight of the lighter piece**.",
        "They weigh 1 + 3 = 4 and 2 + 4 + 9 = 15, so that edge scores 6 + 4 = 10.",
    ),
    "spacing": (
        rules.scores_by_spacing,
        "A piece's *spacing* is the mean length of its own edges, and 0 for a lone point. An\n"
        "edge's score is **its length less the larger of the two spacings**. It may be negative.",
        "Their spacings are (1 + 3) / 2 = 2 and (2 + 4 + 9) / 3 = 5, so it scores 6 − 5 = 1.",
    ),
    "stride": (
        rules.scores_by_stride,
        "A piece's *stride* is the length of its longest edge, and 0 for a lone point. An edge's\n"
        "score is **its length less the smaller of the two strides**. It may be negative.",
        "Their strides are 3 and 9, so that edge scores 6 − 3 = 3.",
    ),
}


def a_path(rng: np.random.Generator, n: int) -> Args:
    return (tree_with(rng.permutation(distinct_heights(rng, n)), rng, path=True),)


def forked(lengths: Callable[..., np.ndarray], rng: np.random.Generator, n: int) -> Args:
    return (tree_with(rng.permutation(lengths(rng, n)), rng),)


def fault(solution: Scorer, value: Any, edges: np.ndarray) -> str | None:
    found, right = as_numbers(value, (len(edges),)), np.array(solution(edges))
    if found is None:
        return f"The result should be a list of numbers, one for each edge: {len(edges)} in all."
    slack = TOLERANCE * max(1, edges[:, 2].sum(), right.max())
    for row in np.flatnonzero(~(np.abs(found - right) <= slack)):
        piece = np.array(
            components_of_edges(np.delete(edges, row, axis=0).tolist(), len(edges) + 1)
        )
        return (
            f"Removing the edge in row {row} (counting from 0) leaves "
            f"{np.flatnonzero(piece == 0).tolist()} and {np.flatnonzero(piece).tolist()}. "
            f"Its score is {shown(right[row])}, not {shown(found[row])}."
        )
    return None


def picture(value: Any, edges: np.ndarray) -> Sketch | None:
    """The tree, with each edge's score on it."""
    scores = as_numbers(value, (len(edges),))
    if scores is None:
        return None
    return network(np.c_[edges[:, :2], scores].tolist(), [0] * (len(edges) + 1))


def twist(rule: str, solution: Scorer, definition: str, example: str) -> CodeExercise:
    scores = [float(score) for score in solution(np.array(EXAMPLE))]
    listed = ", ".join(f"{score:g}" for score in scores)
    other = ", ".join(f"{score:g}" for score in solution(np.array(OTHER_EXAMPLE)))
    mistakes = [*wrong_scores.IN_EVERY_RULE, *wrong_scores.BY_RULE[rule]]
    return CodeExercise(
        name="edge_scores",
        solution=solution,
        task=TASK.format(definition=definition, example=example, scores=listed.replace("-", "−")),
        tests=f"seven_points = np.array(\n    {EXAMPLE}\n)\n"
        f"assert np.allclose(edge_scores(seven_points), [{listed}])\n"
        f"assert np.allclose(\n    edge_scores(np.array({OTHER_EXAMPLE})),\n    [{other}],\n"
        '), "On another tree, the two ends of an edge may come in either order"',
        section=sections.MST,
        behaviours=(
            Behaviour(
                "paths, and a tree with two forks",
                1,
                a_path,
                (2, 3, 4, 7, 8),
                {
                    "edges out of order": (PATH,),
                    "a score is not always the length": (np.array(TWO_FORKS),),
                },
            ),
            Behaviour(
                "trees that fork",
                2,
                partial(forked, distinct_heights),
                (5, 6, 8, 10, 13),
                {
                    "several tips on both sides of an edge": (FORKED,),
                    "fewer points, but more tips": (BROOM,),
                },
            ),
            Behaviour(
                "tied lengths, and lengths of 0",
                1,
                partial(forked, tied_heights),
                (4, 7, 10),
                {
                    "ties and zeros between forks": (FORKED_WITH_TIES,),
                    "fewer points, but more tips": (BROOM_WITH_TIES,),
                },
            ),
        ),
        small=lambda rng: (small_tree(rng),),
        mistakes=catalogue(partial(wrong_scores.could_give, rule), *([m] for m in mistakes)),
        fault=partial(fault, solution),
        picture=picture,
        smaller=lambda edges: ((tree,) for tree in smaller_trees(edges)),
    )


TWISTS = {name: twist(name, *rule) for name, rule in RULES.items()}
