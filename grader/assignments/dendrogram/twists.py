"""The twist: keep the largest subtrees that measure no more than a limit."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from textwrap import fill
from typing import Any

import numpy as np

from grader.assignments import sections
from grader.assignments.common.catalogue import catalogue
from grader.assignments.common.cuts import SAME_CLUSTERS_SOURCE
from grader.assignments.common.inputs import distinct_heights, tied_heights
from grader.assignments.common.labels import as_labels
from grader.assignments.dendrogram import forms, measures, rules, trees, wrong_cuts
from grader.assignments.dendrogram.labels import cut_fault, cut_sketch
from grader.assignments.dendrogram.measures import (
    HEIGHT_FOR_MEASURE,
    KEEPS,
    WRONG_MEASURES,
    Combine,
    Keep,
    measured,
    rows_that_fit,
)
from grader.assignments.dendrogram.mistakes import STOPPED_AT_THE_LIMIT, STRICTLY_WITHIN
from grader.assignments.dendrogram.trees import small_tree, smaller_trees, tree_with
from grader.judge.exercise import Args, Behaviour, CodeExercise
from grader.judge.marks import Mistake

EXAMPLE = [[0, 1, 1, 2], [3, 4, 2, 2], [2, 6, 4, 3], [7, 8, 5, 5], [5, 9, 10, 6]]
TASK = """\
A level line is not the only way to cut a tree. A *subtree* is a leaf, or a junction with all that
hangs from it. {definition}

`Z` is a tree as above, and `limit` ≥ 0 is a float. The clusters are the **largest subtrees whose
{noun} is at most `limit`**. A lone leaf measures 0, so it always qualifies, and no subtree
measures less than one inside it. Return n labels as above. You need not allow for rounding.

For example, take this tree of six leaves. The subtrees that its rows make have:

| row | a | b | height | leaves | {noun} |
|---|---|---|---|---|---|
{rows}

With a limit of {limit:g}, the clusters are {clusters}."""
TESTS = f"""\
{SAME_CLUSTERS_SOURCE}


six_leaves = np.array(
    {EXAMPLE}, dtype=float
)
assert same_clusters(cut_by_rule(six_leaves, {{limit}}), {{labels}})
assert same_clusters(cut_by_rule(np.array([
{{other_rows}}], dtype=float), {{other_limit}}), {{other_labels}}
), "On another tree, a subtree that measures exactly the limit must stay whole"\
"""


Made = frozenset[Mistake]


@dataclass(frozen=True)
class Rule:
    """`combine(a, b, height)` measures the subtree in which a and b join."""

    noun: str
    definition: str
    solution: Callable[..., np.ndarray]
    combine: Combine

    def fault(self, value: Any, Z: np.ndarray, limit: float) -> str | None:
        values = measured(self.combine, Z)

        def reason(row: int) -> str:
            side = "over" if values[row] > limit else "within"
            return f"Their {self.noun}, {values[row]:g}, is {side} the limit"

        return cut_fault(value, Z, (values <= limit).tolist(), reason)

    def variants(self, made: Made) -> list[tuple[Combine, Keep]]:
        """Each way in which code with these mistakes may measure subtrees and keep rows."""
        wrong = [c for mistake in made for c in WRONG_MEASURES[self.combine].get(mistake, [])]
        return list(product(wrong, KEEPS)) or [(self.combine, rows_that_fit)]

    def draw(self, heights: Callable, exact: bool, rng: np.random.Generator, n: int) -> Args:
        """The limit is a subtree's measure if `exact`, and otherwise just short of one."""
        Z = tree_with(heights(rng, n), rng)
        values = np.unique(np.r_[measured(self.combine, Z), 1])
        return Z, float(rng.choice(values[values > 0]) - (0 if exact else 0.125))

    def cases(self, name: str, Z: np.ndarray, shift: float) -> dict[str, Args]:
        """The tree with a limit near each subtree's measure."""
        limits = np.unique(measured(self.combine, Z)) + shift
        return {f"{name}, limit {x:g}": (Z, x) for x in limits[limits >= 0].tolist()}

    def small(self, rng: np.random.Generator) -> Args:
        Z = small_tree(rng)
        limit = rng.choice(measured(self.combine, Z)) + rng.integers(-1, 2) / 4
        return Z, max(0.0, float(limit))


def could_give(
    made: Made, variant: tuple[Combine, Keep], value: Any, Z: np.ndarray, limit: float
) -> bool:
    """Could code that makes just these mistakes, in this way, return this value?"""
    combine, keep = variant
    values = Z[:, 2] if HEIGHT_FOR_MEASURE in made else measured(combine, Z)
    fits = values < limit if STRICTLY_WITHIN in made else values <= limit
    if STOPPED_AT_THE_LIMIT in made:
        fits = np.logical_and.accumulate(fits)
    return wrong_cuts.is_labelled(made, value, Z, keep(Z, fits))


RULES = {
    "depth": Rule(
        "depth",
        "Its **depth** is the greatest number of junctions on any path from its top down to a "
        "leaf, counting the top one.",
        rules.cut_by_depth,
        measures.depth,
    ),
    "cost": Rule(
        "cost",
        "Its **cost** is the sum of the heights of all its junctions, the top one included.",
        rules.cut_by_cost,
        measures.cost,
    ),
    "stem-length": Rule(
        "stem length",
        "Two stems hang from each junction, and each is as long as the drop in height to the "
        "junction or leaf at its foot; leaves are at height 0. A subtree's **stem length** is the "
        "total for all its junctions. The stem above its top does not count.",
        rules.cut_by_stem_length,
        measures.stem_length,
    ),
    "imbalance": Rule(
        "imbalance",
        "At each junction, take the number of leaves on the larger side less the number on the "
        "smaller. A subtree's **imbalance** is the total for all its junctions.",
        rules.cut_by_imbalance,
        measures.imbalance,
    ),
    "jump": Rule(
        "greatest jump",
        "A junction's *jump* is its height less that of the higher of the two subtrees that it "
        "joins; leaves are at height 0. A subtree's **greatest jump** is the largest at any of "
        "its junctions, not only the top one.",
        rules.cut_by_jump,
        measures.jump,
    ),
}


def twist(rule: Rule) -> CodeExercise:
    Z = np.array(EXAMPLE, dtype=float)
    values = measured(rule.combine, Z)
    limit = float(values[2] + 0.5)
    labels = as_labels(rule.solution(Z, limit).tolist(), len(Z) + 1) or []
    clusters = [{leaf for leaf, own in enumerate(labels) if own == c} for c in sorted(set(labels))]
    rows = [[row, *merge, f"{values[row]:g}"] for row, merge in enumerate(EXAMPLE)]
    task = TASK.format(
        definition=fill(rule.definition, 90),
        noun=rule.noun,
        rows="\n".join(f"| {' | '.join(map(str, row))} |" for row in rows),
        limit=limit,
        clusters=f"{', '.join(map(str, clusters[:-1]))} and {clusters[-1]}",
    )
    other_limit = float(measured(rule.combine, trees.BUSHY)[3])
    other_labels = as_labels(rule.solution(trees.BUSHY, other_limit).tolist(), len(trees.BUSHY) + 1)
    other_rows = "".join(f"    {row},\n" for row in trees.BUSHY.astype(int).tolist())
    sizes = (5, 6, 8, 10, 12, 16, 20)
    return CodeExercise(
        name="cut_by_rule",
        solution=rule.solution,
        task=task,
        tests=TESTS.format(
            limit=limit,
            labels=labels,
            other_rows=other_rows,
            other_limit=other_limit,
            other_labels=other_labels,
        ),
        section=sections.CUT_BY_HEIGHT,
        behaviours=(
            Behaviour(
                "most limits",
                2,
                partial(rule.draw, distinct_heights, False),
                (2, *sizes),
                rule.cases("a bushy tree", trees.BUSHY, -0.125)
                | rule.cases("two branches", trees.TWO_BRANCHES, 0.125),
            ),
            Behaviour(
                "subtrees at the limit",
                1,
                partial(rule.draw, distinct_heights, True),
                sizes,
                rule.cases("a bushy tree", trees.BUSHY, 0)
                | rule.cases("two branches", trees.TWO_BRANCHES, 0),
            ),
            Behaviour(
                "tied heights",
                1,
                partial(rule.draw, tied_heights, False),
                sizes,
                rule.cases("a bushy tree with ties", trees.BUSHY_WITH_TIES, 0.125)
                | rule.cases("two branches with ties", np.floor(trees.TWO_BRANCHES), 0.125),
            ),
        ),
        small=rule.small,
        fault=rule.fault,
        picture=cut_sketch,
        smaller=lambda Z, limit: ((tree, limit) for tree in smaller_trees(Z)),
        mistakes=catalogue(
            could_give,
            [HEIGHT_FOR_MEASURE, *WRONG_MEASURES[rule.combine], *wrong_cuts.LABELLING],
            [STRICTLY_WITHIN],
            [STOPPED_AT_THE_LIMIT],
            parameters=rule.variants,
        ),
        forms=forms.CUTS,
    )


TWISTS = {name: twist(rule) for name, rule in RULES.items()}
