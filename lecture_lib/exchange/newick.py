"""Newick, the bracketed text in which biologists keep trees, after Gary Olsen's grammar."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from lecture_lib.core.checks import row_names
from lecture_lib.core.edges import Edge, Edges
from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.core.tree import Tree, check_tree

TOKEN = re.compile(
    r"""
    \s+ | \[[^\]]*\]            # blanks and comments
    | (?P<token>
        '(?:[^']|'')*+'         # a quoted label
        | [^\s()\[\]':;,]+      # a bare label, or a number
        | [():;,]
    )
    | (?P<unmatched>.)
    """,
    re.VERBOSE,
)
PRINTING_ERROR = 1e-4


def to_newick(tree: Tree) -> str:
    """The tree as text, with every name quoted.

    A branch is as long as the difference of the heights at its ends, so an inversion is negative.

    >>> from lecture_lib import Points, agglomerate
    >>> print(to_newick(agglomerate(Points([0, 1, 5], ["cat", "lion", "Pallas's cat"]), "single")))
    ('Pallas''s cat':4.0,('cat':1.0,'lion':1.0):3.0);
    """
    check_tree(tree)
    heights = [0.0] * tree.n + tree.heights.tolist()

    def branch(child: int, parent: int) -> str:
        length = heights[parent] - heights[child]
        inverted = with_tolerance(heights[parent], tree.tolerance) < heights[child]
        return f":{length if inverted else max(0.0, length)!r}"

    text: list[str] = []
    waiting: list[int | str] = [";", 2 * tree.n - 2]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            text.append(item)
        elif item < tree.n:
            text.append("'" + tree.names[item].replace("'", "''") + "'")
        else:
            a, b, _, _ = tree.merges[item - tree.n]
            waiting += reversed(["(", a, branch(a, item), ",", b, branch(b, item), ")"])
    return "".join(text)


def from_newick(text: str, names: Iterable[object] | None = None) -> Tree:
    """The tree in a Newick text. Its rows are the leaves from left to right, or in `names` order.

    Every branch needs a length, and all leaves must be equally far from the root, to four digits.
    A node with more than two children becomes several merges at one height. Newick does not record
    the order of merges, so they are sorted by height.

    >>> tree = from_newick("((cat:1, lion:1):3, grey_wolf:4);")
    >>> tree.names, tree.heights.tolist()
    (('cat', 'lion', 'grey wolf'), [1.0, 4.0])
    """
    leaves, merges = _parsed(_tokens(text))
    order = tuple(leaves) if names is None else row_names(names, None, len(leaves))
    rows: Any = range(len(leaves))
    if names is not None:
        places = {name: row for row, name in enumerate(order)}
        if sorted(places) != sorted(leaves):
            raise ValueError("names must hold each leaf's name exactly once")
        rows = [places[leaf] for leaf in leaves]
    edges = Edges.of((rows[a], rows[b], height) for a, b, height in merges)
    # Sorting by ceilings, not heights, keeps an inverted merge after those that it joins.
    ceilings = edges.to_tree(order, 0.0).ceilings
    return edges.take(np.argsort(ceilings, kind="stable")).to_tree(order, 0.0)


class _Branch(NamedTuple):
    """A finished subtree: one of its leaves, and the height of its top."""

    leaf: int
    height: float


def _tokens(text: str) -> Iterator[str]:
    """Labels, numbers and punctuation, then "" for ever. Blanks and comments are dropped."""
    if not isinstance(text, str):
        raise ValueError(f"text must be a string, not a {type(text).__name__}")
    for match in TOKEN.finditer(text):
        if match["unmatched"]:
            raise ValueError(f"the Newick text has an unmatched {match[0]} at {match.start()}")
        if match["token"]:
            yield match["token"]
    yield from repeat("")


def _parsed(tokens: Iterator[str]) -> tuple[list[str], list[Edge]]:
    """The leaves' names, and the merges with children before parents."""
    leaves: list[str] = []
    merges: list[Edge] = []
    brackets: list[list[_Branch]] = []
    token, node = next(tokens), None
    while True:
        while node is None and token == "(":
            brackets.append([])
            token = next(tokens)
        label, length, token = _label_and_length(token, tokens)
        if node is None:
            node = _Branch(len(leaves), 0.0)
            leaves.append(label)
        if token == ";" and not brackets and not next(tokens):
            return leaves, merges
        if token not in (",", ")") or not brackets:
            raise ValueError(f"the Newick text is not one whole tree: see after {leaves[-1]!r}")
        if length is None:
            raise ValueError(f"the Newick text lacks a branch length after {leaves[-1]!r}")
        brackets[-1].append(_Branch(node.leaf, node.height + length))
        node = None
        if token == ")":
            children = brackets.pop()
            node = _Branch(children[0].leaf, _common_height(children, leaves))
            merges += [Edge(node.leaf, child.leaf, node.height) for child in children[1:]]
        token = next(tokens)


def _label_and_length(token: str, tokens: Iterator[str]) -> tuple[str, float | None, str]:
    """Read `label:length`, where either may be missing, and return the next token too."""
    label, length = "", None
    if token not in ("", *"():;,"):
        label = token[1:-1].replace("''", "'") if token[0] == "'" else token.replace("_", " ")
        token = next(tokens)
    if token == ":":
        number, token = next(tokens), next(tokens)
        with suppress(ValueError):
            length = float(number)
        if length is None or not math.isfinite(length):
            raise ValueError(f"the Newick text has {number!r} for a branch length")
    return label, length, token


def _common_height(children: list[_Branch], leaves: list[str]) -> float:
    ordered = sorted(children, key=lambda child: child.height)
    low, high = ordered[0], ordered[-1]
    if low.height < 0:
        raise ValueError(f"the Newick text puts a node below its leaf {leaves[low.leaf]!r}")
    if high.height - low.height > PRINTING_ERROR * high.height:
        raise ValueError(
            f"leaves {leaves[low.leaf]!r} and {leaves[high.leaf]!r} are not equally far from the "
            "root, so the Newick text is no dendrogram"
        )
    return high.height
