"""Synthetic answers to the twist, under each of its rules."""

from functools import partial
from itertools import takewhile

import numpy as np
from scipy.cluster.hierarchy import to_tree

from tests.grader.assignments.answers.dendrogram.cut_by_height import any_limit
from tests.grader.assignments.answers.dendrogram.cut_by_k import (
    LABELLING,
    height_by_graph,
    labelled,
    merged,
)
from tests.grader.assignments.answers.tools import Answers, making


def junctions(node):
    return [] if node.is_leaf() else [node, *junctions(node.left), *junctions(node.right)]


def depth(node):
    return 0 if node.is_leaf() else 1 + max(depth(node.left), depth(node.right))


# Each rule as its task words it, on SciPy's nodes.
MEASURES = {
    "depth": depth,
    "cost": lambda top: sum(j.dist for j in junctions(top)),
    "stem-length": lambda top: sum(
        j.dist - foot.dist for j in junctions(top) for foot in (j.left, j.right)
    ),
    "imbalance": lambda top: sum(abs(j.left.count - j.right.count) for j in junctions(top)),
    "jump": lambda top: max(
        (j.dist - max(j.left.dist, j.right.dist) for j in junctions(top)), default=0
    ),
}


def along_a_path(term, pick, node):
    """The sum of `term` over the junctions of the path that `pick` chooses."""
    if node.is_leaf():
        return 0
    return term(node) + pick(along_a_path(term, pick, side) for side in (node.left, node.right))


def drops(junction):
    return [junction.dist - foot.dist for foot in (junction.left, junction.right)]


def tilt(junction):
    return junction.left.count - junction.right.count


WRONG_MEASURES = [
    ("depth", "sides-added", lambda top: len(junctions(top))),
    ("depth", "shallower-side", partial(along_a_path, lambda j: 1, min)),
    ("depth", "depth-off-by-one", lambda top: depth(top) + 1),
    ("cost", "top-junction-only", lambda top: top.dist + top.left.dist + top.right.dist),
    ("cost", "one-side-only", partial(along_a_path, lambda j: j.dist, max)),
    ("stem-length", "top-junction-only", lambda top: sum(drops(top))),
    ("stem-length", "stems-to-the-ground", lambda top: sum(2 * j.dist for j in junctions(top))),
    ("stem-length", "one-side-only", lambda top: sum(min(drops(j)) for j in junctions(top))),
    ("imbalance", "top-junction-only", lambda top: abs(tilt(top))),
    ("imbalance", "one-side-only", partial(along_a_path, lambda j: abs(tilt(j)), max)),
    ("imbalance", "signed-difference", lambda top: sum(map(tilt, junctions(top)))),
    ("jump", "top-junction-only", lambda top: min(drops(top))),
    ("jump", "sides-added", lambda top: sum(min(drops(j)) for j in junctions(top))),
    ("jump", "jump-from-the-lower-side", lambda top: max(max(drops(j)) for j in junctions(top))),
]


def rule_from_the_top(measure, Z, limit):
    labels, waiting = np.zeros(len(Z) + 1), [to_tree(Z)]
    while waiting:
        node = waiting.pop()
        if node.is_leaf() or measure(node) <= limit:
            labels[node.pre_order()] = node.id
        else:
            waiting += [node.left, node.right]
    return labels


def rule_leaf_by_leaf(measure, Z, limit):
    fits = [(n.id, n.pre_order()) for n in to_tree(Z, rd=True)[1] if measure(n) <= limit]
    return [max(top for top, leaves in fits if leaf in leaves) for leaf in range(len(Z) + 1)]


def strictly(measure):
    return lambda Z, limit: rule_from_the_top(measure, Z, limit - 1e-9)


def until_one_is_over(measure, Z, limit):
    nodes = to_tree(Z, rd=True)[1][len(Z) + 1 :]
    return merged(Z, Z[: len(list(takewhile(lambda node: measure(node) <= limit, nodes)))])


def cut_by_rule(measure, made, Z, limit):
    nodes = to_tree(Z, rd=True)[1][len(Z) + 1 :]
    return labelled(Z, [s for s, node in enumerate(nodes) if measure(node) <= limit], made)


ANSWERS = {
    rule: Answers(
        right=[partial(rule_from_the_top, measure), partial(rule_leaf_by_leaf, measure)],
        wrong=[
            (strictly(measure), "strictly-within-the-limit"),
            (partial(until_one_is_over, measure), "stopped-at-the-limit"),
            (height_by_graph, "height-for-measure"),
            *(
                (partial(rule_from_the_top, wrong_measure), mistake)
                for its_rule, mistake, wrong_measure in WRONG_MEASURES
                if its_rule == rule
            ),
            *making(partial(cut_by_rule, measure), *LABELLING),
        ],
        any_input=any_limit,
    )
    for rule, measure in MEASURES.items()
}
