"""Synthetic answers to `cut_by_k`, and the pieces that the other cuts share."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist

from tests.grader.assignments.answers.tools import Answers, making

LABELLING = (
    "nearest-merge-only",
    "clusters-misnumbered",
    "lone-points-share-a-label",
    "groups-for-labels",
    "junctions-labelled",
)


def merged(Z, rows):
    """Labels after these rows, from a dictionary of members."""
    n = len(Z) + 1
    members, labels = {i: [i] for i in range(n)}, [0] * n
    for s, (a, b, _, _) in enumerate(rows):
        members[n + s] = members.pop(int(a)) + members.pop(int(b))
    for label, leaves in enumerate(members.values(), start=-1):
        for leaf in leaves:
            labels[leaf] = label
    return labels


def k_from_the_top(Z, k):
    """Of tied merges it undoes the earliest that it can."""
    n, tops = len(Z) + 1, [2 * len(Z)]
    while len(tops) < k:
        highest = max((c for c in tops if c >= n), key=lambda c: (Z[c - n, 2], -c))
        tops.remove(highest)
        tops += Z[highest - n, :2].astype(int).tolist()
    parent = {int(child): n + s for s, row in enumerate(Z) for child in row[:2]}

    def top(node):
        return float(node) if node in tops else top(parent[node])

    return tuple(map(top, range(n)))


def height_by_graph(Z, h):
    n, (kept,) = len(Z) + 1, np.nonzero(Z[:, 2] <= h + 1e-9)
    graph = np.zeros((2 * n, 2 * n))
    graph[n + kept[:, None], Z[kept, :2].astype(int)] = 1
    return connected_components(graph, directed=False)[1][:n]


def only_direct_leaves(Z, k):
    labels = np.arange(2 * len(Z) + 1)
    for s, row in enumerate(Z[: len(Z) + 1 - k]):
        labels[row[:2].astype(int)] = len(Z) + 1 + s
    return labels[: len(Z) + 1]


def k_by_threshold(Z, k):
    return height_by_graph(Z, Z[len(Z) - k, 2] if k <= len(Z) else -1)


def labelled(Z, rows, made):
    """Labels after the merges in these rows."""
    n = len(Z) + 1
    members, labels = {i: [i] for i in range(n)}, list(range(n))
    if "lone-points-share-a-label" in made:
        labels = [0] * n
    for s in rows:
        a, b = Z[s, :2].astype(int).tolist()
        members[n + s] = members[a] + members[b]
        for leaf in members[n + s]:
            if "nearest-merge-only" not in made or leaf in (a, b):
                labels[leaf] = s if "clusters-misnumbered" in made else n + s
    if "groups-for-labels" in made:
        return [[leaf for leaf in range(n) if labels[leaf] == c] for c in set(labels)]
    return labels + list(range(n, 2 * n - 1)) if "junctions-labelled" in made else labels


def cut_by_k(made, Z, k):
    count = len(Z) + 1 - k
    if "k-is-n" in made:
        count = count or len(Z)
    if "ties-go-together" in made:
        count = (Z[:, 2] <= Z[count - 1, 2]).sum()
    return labelled(Z, range(count), made)


def any_tree(rng):
    """SciPy's tree of points on a coarse or a fine grid, with some junctions flipped."""
    X = rng.integers(rng.choice([3, 8, 200]), size=(rng.integers(2, 16), 2)) / 4
    Z = linkage(pdist(X, "cityblock"), rng.choice(["single", "complete"]))
    Z[:, :2] = rng.permuted(Z[:, :2], axis=1)
    return Z


def any_k(rng):
    Z = any_tree(rng)
    return Z, int(rng.integers(1, len(Z) + 2))


ANSWERS = Answers(
    right=[lambda Z, k: merged(Z, Z[: len(Z) + 1 - k]), k_from_the_top],
    wrong=[
        (lambda Z, k: merged(Z, Z[:-k]), "k-off-by-one"),
        (lambda Z, k: merged(Z, Z[: len(Z) - k]), "k-off-by-one"),
        (lambda Z, k: merged(Z, [Z[s] for s in range(len(Z) + 2 - k)]), "k-off-by-one"),
        (lambda Z, k: merged(Z, Z[:k]), "k-junctions-below"),
        (lambda Z, k: merged(Z, Z[: -(k - 1)]), "k-is-one"),
        (k_by_threshold, "ties-go-together"),
        (only_direct_leaves, "nearest-merge-only"),
        *making(cut_by_k, *LABELLING, "k-is-n", "ties-go-together+k-is-n"),
    ],
    any_input=any_k,
)
