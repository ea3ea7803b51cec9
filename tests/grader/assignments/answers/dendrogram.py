"""Synthetic answers to `dendrogram`. No person wrote them."""

from functools import partial
from itertools import takewhile

import numpy as np
from scipy.cluster.hierarchy import cophenet, linkage, to_tree
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform

from tests.grader.assignments.answers.dendrogram_wrong import (
    BY_SWITCHES,
    LABELLING,
    cut_by_rule,
    making,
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


def leaves_of(Z, node):
    n = len(Z) + 1
    return [node] if node < n else [i for c in Z[node - n, :2] for i in leaves_of(Z, int(c))]


def only_direct_leaves(Z, k):
    labels = np.arange(2 * len(Z) + 1)
    for s, row in enumerate(Z[: len(Z) + 1 - k]):
        labels[row[:2].astype(int)] = len(Z) + 1 + s
    return labels[: len(Z) + 1]


def k_by_threshold(Z, k):
    return height_by_graph(Z, Z[len(Z) - k, 2] if k <= len(Z) else -1)


def cophenetic_by_members(Z):
    n = len(Z) + 1
    C = [[0] * n for _ in range(n)]
    for a, b, height, _ in Z:
        for i in leaves_of(Z, int(a)):
            for j in leaves_of(Z, int(b)):
                C[i][j] = C[j][i] = height
    return C


def cophenetic_in_integers(Z):
    C = np.full((len(Z) + 1,) * 2, 0)
    C[:] = squareform(cophenet(Z))
    return C


def cophenetic_by_unions(Z, overwrite):
    C = np.zeros((len(Z) + 1,) * 2)
    for s, height in enumerate(Z[:, 2]):
        block = np.ix_(*[leaves_of(Z, len(Z) + 1 + s)] * 2)
        C[block] = height if overwrite else np.where(C[block] == 0, height, C[block])
        np.fill_diagonal(C, 0)
    return C


def silhouettes_by_loops(D, labels, mates=lambda i, j, d: i != j, reach=np.mean, lone=0):
    scores = []
    for i, row in enumerate(D):
        own = [d for j, d in enumerate(row) if labels[j] == labels[i] and mates(i, j, d)]
        a = sum(own) / len(own) if own else 0
        b = min(reach(row[labels == c]) for c in set(labels.tolist()) if c != labels[i])
        if sum(labels == labels[i]) == 1 and lone is not None:
            scores.append(lone)
        else:
            scores.append((b - a) / max(a, b) if max(a, b) else 0)
    return scores


@np.errstate(invalid="ignore")
def silhouettes_by_arrays(D, labels, itself=1):
    _, own, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    sums = D @ np.eye(len(sizes))[own]
    a = sums[range(len(D)), own] / (sizes[own] - itself)
    sums[range(len(D)), own] = np.inf
    b = (sums / sizes).min(axis=1)
    return np.nan_to_num((b - a) / np.maximum(a, b)).astype(np.float32)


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


RIGHT = {
    "cut_by_k": [lambda Z, k: merged(Z, Z[: len(Z) + 1 - k]), k_from_the_top],
    "cut_by_height": [lambda Z, h: merged(Z, Z[Z[:, 2] <= h]), height_by_graph],
    "cophenetic_matrix": [cophenetic_by_members, lambda Z: squareform(cophenet(Z))],
    "silhouettes": [silhouettes_by_loops, silhouettes_by_arrays],
    **{
        rule: [partial(rule_from_the_top, measure), partial(rule_leaf_by_leaf, measure)]
        for rule, measure in MEASURES.items()
    },
}

WRONG = [
    ("cut_by_k", lambda Z, k: merged(Z, Z[:-k]), "k-off-by-one"),
    ("cut_by_k", lambda Z, k: merged(Z, Z[: len(Z) - k]), "k-off-by-one"),
    ("cut_by_k", lambda Z, k: merged(Z, [Z[s] for s in range(len(Z) + 2 - k)]), "k-off-by-one"),
    ("cut_by_k", lambda Z, k: merged(Z, Z[:k]), "k-junctions-below"),
    ("cut_by_k", lambda Z, k: merged(Z, Z[: -(k - 1)]), "k-is-one"),
    ("cut_by_k", k_by_threshold, "ties-go-together"),
    ("cut_by_k", only_direct_leaves, "nearest-merge-only"),
    ("cut_by_height", lambda Z, h: merged(Z, Z[Z[:, 2] < h]), "strictly-below-the-cut"),
    (
        "cut_by_height",
        lambda Z, h: merged(Z, Z[: Z[:, 2].searchsorted(h)]),
        "strictly-below-the-cut",
    ),
    ("cut_by_height", lambda Z, h: merged(Z, Z[: (Z[:, 2] > h).argmax()]), "cut-above-the-root"),
    ("cophenetic_matrix", partial(cophenetic_by_unions, overwrite=True), "last-meeting"),
    ("cophenetic_matrix", partial(cophenetic_by_unions, overwrite=False), "zero-means-unset"),
    ("cophenetic_matrix", lambda Z: 2 * squareform(cophenet(Z)), "up-and-down"),
    ("cophenetic_matrix", lambda Z: np.triu(cophenetic_by_members(Z)), "one-triangle"),
    ("cophenetic_matrix", lambda Z: cophenetic_by_members(Z.astype(int)), "heights-as-integers"),
    ("cophenetic_matrix", cophenetic_in_integers, "heights-as-integers"),
    ("silhouettes", partial(silhouettes_by_loops, mates=lambda *_: True), "point-counts-itself"),
    (
        "silhouettes",
        partial(silhouettes_by_arrays, itself=0),
        ("point-counts-itself", "lone-point-scores-one"),
    ),
    ("silhouettes", partial(silhouettes_by_loops, reach=np.min), "nearest-outsider"),
    ("silhouettes", partial(silhouettes_by_loops, lone=None), "lone-point-scores-one"),
    ("silhouettes", partial(silhouettes_by_loops, lone=1), "lone-point-scores-one"),
    (
        "silhouettes",
        partial(silhouettes_by_loops, mates=lambda i, j, d: d > 0),
        "twins-left-out-of-a",
    ),
    *((rule, strictly(measure), "strictly-within-the-limit") for rule, measure in MEASURES.items()),
    *(
        (rule, partial(until_one_is_over, measure), "stopped-at-the-limit")
        for rule, measure in MEASURES.items()
    ),
    *((rule, height_by_graph, "height-for-measure") for rule in MEASURES),
    *((rule, partial(rule_from_the_top, measure), slip) for rule, slip, measure in WRONG_MEASURES),
    *(
        row
        for rule, measure in MEASURES.items()
        for row in making(rule, partial(cut_by_rule, measure), *LABELLING)
    ),
    *BY_SWITCHES,
]


def any_tree(rng):
    """SciPy's tree of points on a coarse or a fine grid, with some junctions flipped."""
    X = rng.integers(rng.choice([3, 8, 200]), size=(rng.integers(2, 16), 2)) / 4
    Z = linkage(pdist(X, "cityblock"), rng.choice(["single", "complete"]))
    Z[:, :2] = rng.permuted(Z[:, :2], axis=1)
    return Z


def any_k(rng):
    Z = any_tree(rng)
    return Z, int(rng.integers(1, len(Z) + 2))


def any_limit(rng):
    Z = any_tree(rng)
    return Z, float(rng.choice([*Z[:, 2], *rng.integers(12, size=6), *rng.uniform(0, 60, 4)]))


def any_labels(rng):
    n = rng.integers(2, 14)
    X = rng.integers(rng.choice([2, 4, 200]), size=(n, 2)) / rng.choice([1, 300])
    labels = rng.permutation(np.r_[0, 1, rng.integers(rng.integers(2, 6), size=n - 2)])
    return squareform(pdist(X)), labels * rng.integers(1, 300) + rng.integers(2)


WILD = {
    "cut_by_k": any_k,
    "cut_by_height": any_limit,
    "cophenetic_matrix": lambda rng: (any_tree(rng),),
    "silhouettes": any_labels,
    **dict.fromkeys(MEASURES, any_limit),
}
