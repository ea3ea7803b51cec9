"""Synthetic answers to `linkage`. No person wrote them."""

from functools import partial
from itertools import combinations, product

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist, squareform

from tests.grader.assignments.answers.linkage_wrong import EDITED

MEASURES = {"single": np.min, "complete": np.max, "average": np.mean}


def by_definition(D, method, choose=min, tidy=lambda *row: row):
    """Brute force, in which the last of equally close pairs merges."""
    n, rows = len(D), []
    measure = {"single": min, "complete": max, "average": lambda x: sum(x) / len(x)}[method]
    clusters, D = {point: [point] for point in range(n)}, D.tolist()
    while len(clusters) > 1:
        pairs = reversed(list(combinations(clusters, 2)))
        apart = {
            (a, b): measure([D[i][j] for i in clusters[a] for j in clusters[b]]) for a, b in pairs
        }
        a, b = choose(apart, key=apart.get)
        joined = clusters[n + len(rows)] = clusters.pop(a) + clusters.pop(b)
        rows.append(tidy(b, a, apart[a, b], len(joined)))
    return rows


def in_place(D, method, bug=None):
    """The usual student's program: one matrix, in which dead rows are set to infinity."""
    n, rows = len(D), []
    np.fill_diagonal(D, np.inf)
    ids, sizes = list(range(n)), [1] * n
    for step in range(n - 1):
        i, j = np.unravel_index(D.argmin(), D.shape)
        size = sizes[i] + (1 if bug == "adds one" else sizes[j])
        rows.append((ids[i], ids[j], D[i, j], size))
        mean = (sizes[i] * D[i] + sizes[j] * D[j]) / (sizes[i] + sizes[j])
        D[i] = D[:, i] = mean if method == "average" else MEASURES[method](D[[i, j]], axis=0)
        D[i, i] = np.inf
        if bug == "masks the pair":
            D[i, j] = D[j, i] = np.inf
        elif bug == "masks the row":
            D[j] = np.inf
        elif bug != "masks nothing":
            D[j] = D[:, j] = np.inf
        ids[i] = {"keeps the row": i, "counts from 1": n + step + 1}.get(bug, n + step)
        sizes[i] = 1 if bug == "never grows" else size
    return rows


def by_position(D, method):
    clusters, rows = list(range(len(D))), []
    for step, (a, b, height, size) in enumerate(by_definition(D, method)):
        rows.append((clusters.index(a), clusters.index(b), height, size))
        clusters = [c for c in clusters if c not in (a, b)] + [len(D) + step]
    return rows


def above_zero(apart, key):
    return min([pair for pair in apart if key(pair) > 0] or apart, key=key)


def never_zero(apart, key):
    return min((pair for pair in apart if key(pair) > 0), key=key)


def below_999(apart, key):
    return min(apart, key=lambda pair: min(key(pair), 999))


def with_scipy(swap):
    return lambda D, method: linkage(squareform(D), swap.get(method, method))


def block(measures):
    return lambda D, a, b, method: (MEASURES | measures)[method](D[np.ix_(a, b)])


def rows(measures):
    def update(row_a, row_b, size_a, size_b, method):
        stack = np.array([row_a] * size_a + [row_b] * size_b)
        return (MEASURES | measures)[method](stack, axis=0)

    return update


def gram_distances(X):
    lengths = (X**2).sum(axis=1)
    return np.sqrt(np.abs(lengths[:, None] + lengths - 2 * X @ X.T))


def by_quantile(D, a, b, method):
    crossing = [D[pair] for pair in product(a, b)]
    return np.mean(crossing) if method == "average" else sorted(crossing)[-(method != "single")]


def without_zeros(D, a, b, method):
    found = [D[i, j] for i in a for j in b if D[i, j] > 0]
    return {"single": min(found), "complete": max(found)}.get(method, sum(found) / len(found))


def by_formula(row_a, row_b, size_a, size_b, method):
    if method == "average":
        return np.average([row_a, row_b], axis=0, weights=[size_a, size_b]).tolist()
    return (row_a + row_b + (1 if method == "complete" else -1) * abs(row_a - row_b)) / 2


def across(measure):
    return lambda D, a, b: measure(D[np.ix_(a, b)])


def inside(measure):
    return lambda D, a, b: measure(D[np.ix_(a + b, a + b)])


def least_radius(covered):
    return lambda B: min(r for r in B.flat if covered(r >= B))


def trips(B):
    return np.r_[B.min(axis=0), B.min(axis=1)]


def without_the_longest(B):
    kept = list(B.flat)
    for _ in range(B.size // 2):
        kept.remove(max(kept))
    return np.mean(kept)


RIGHT = {
    "distance_matrix": [lambda X: cdist(X, X), gram_distances],
    "cluster_distance": [block({}), by_quantile],
    "update_row": [rows({}), by_formula],
    "agglomerate": [in_place, with_scipy({})],
    "minimax": [
        inside(lambda B: B.max(axis=0).min()),
        inside(least_radius(lambda near: near.all(axis=1).any())),
    ],
    "hausdorff": [
        across(lambda B: trips(B).max()),
        across(least_radius(lambda near: near.any(axis=0).all() and near.any(axis=1).all())),
    ],
    "mean-trip": [
        across(lambda B: trips(B).mean()),
        across(lambda B: (np.sort(B)[:, 0].sum() + np.sort(B.T)[:, 0].sum()) / sum(B.shape)),
    ],
    "mean-within": [
        inside(lambda B: squareform(B).mean()),
        inside(lambda B: np.float32(B.sum() / (B.size - len(B)))),
    ],
    "closer-half": [
        across(lambda B: np.array_split(np.sort(B.ravel()), 2)[0].mean()),
        across(without_the_longest),
    ],
}


def buggy(bug):
    return partial(in_place, bug=bug)


def tidied(tidy):
    return partial(by_definition, tidy=tidy)


WRONG = [
    *EDITED,
    ("distance_matrix", lambda X: cdist(X, X) ** 2, "squared-distances"),
    ("distance_matrix", lambda X: cdist(X[:, :2], X[:, :2]), "coordinates-missed"),
    ("cluster_distance", block({"single": lambda B: B[B > 0].min()}), "zero-distances-skipped"),
    ("cluster_distance", without_zeros, "zero-distances-skipped"),
    (
        "cluster_distance",
        block({"single": lambda B: B[B > 0].min(), "average": np.median}),
        ("zero-distances-skipped", "middle-for-mean"),
    ),
    ("cluster_distance", block({"average": lambda B: B.sum() / sum(B.shape)}), "divided-by-points"),
    ("cluster_distance", block({"complete": np.min}), "complete-with-min"),
    ("cluster_distance", block({"average": np.median}), "middle-for-mean"),
    (
        "cluster_distance",
        block({"complete": np.min, "single": np.max}),
        ("complete-with-min", "single-with-max"),
    ),
    ("update_row", rows({"complete": np.min}), "complete-with-min"),
    ("update_row", rows({"average": lambda S, axis: (S[0] + S[-1]) / 2}), "unweighted-row-average"),
    *(
        ("agglomerate", function, mistake)
        for mistake, functions in {
            "zero-distances-skipped": [
                partial(by_definition, choose=never_zero),
                partial(by_definition, choose=above_zero),
                lambda D, m: by_definition(D + np.where(D + np.eye(len(D)), 0, np.inf), m),
            ],
            "unweighted-row-average": [with_scipy({"average": "weighted"})],
            "complete-with-min": [with_scipy({"complete": "single"})],
            "farthest-pair": [
                lambda D, m: by_definition(D, m, max if m == "complete" else min),
                partial(by_definition, choose=max),
            ],
            "merged-rows-left-in-play": [
                *map(buggy, ["masks the pair", "masks the row", "masks nothing"]),
                lambda D, m: [with_scipy({})(D, m)[0]] * (len(D) - 1),
            ],
            "wrong-cluster-numbers": [
                *map(buggy, ["keeps the row", "counts from 1"]),
                by_position,
            ],
            "clusters-numbered-from-one": [tidied(lambda a, b, h, s: (a + 1, b + 1, h, s))],
            "wrong-cluster-sizes": [
                *map(buggy, ["adds one", "never grows"]),
                tidied(lambda a, b, h, s: (a, b, h, 2)),
            ],
            "squared-heights": [
                tidied(lambda a, b, h, s: (a, b, h * h, s)),
                lambda D, m: in_place(D**2, m),
            ],
            "wrong-heights": [tidied(lambda a, b, h, s: (a, b, h / 2, s))],
            None: [partial(by_definition, choose=below_999)],
            ("complete-with-min", "wrong-cluster-numbers"): [
                lambda D, m: in_place(D, m.replace("complete", "single"), "keeps the row"),
            ],
        }.items()
        for function in functions
    ),
    ("minimax", across(lambda B: B.max(axis=1).min()), "reach-only-across"),
    ("minimax", lambda D, a, b: D[a][:, a + b].max(axis=1).min(), "centres-from-one-cluster"),
    ("hausdorff", across(lambda B: B.min(axis=1).max()), "trips-one-way"),
    ("hausdorff", across(lambda B: B.min(axis=0).max()), "trips-one-way"),
    ("hausdorff", across(np.max), None),
    ("mean-trip", across(lambda B: (B.min(0).mean() + B.min(1).mean()) / 2), "mean-of-two-means"),
    (
        "mean-trip",
        across(lambda B: trips(np.where(B > 0, B, np.inf)).mean()),
        "zero-distances-skipped",
    ),
    ("mean-within", inside(np.mean), "diagonal-in-the-mean"),
    (
        "mean-within",
        inside(lambda B: B[B > 0].sum() / np.count_nonzero(B)),
        "zero-distances-skipped",
    ),
    (
        "closer-half",
        across(lambda B: np.sort(B, None)[: B.size // 2 or 1].mean()),
        "half-rounded-down",
    ),
    (
        "closer-half",
        across(lambda B: np.sort(B, None)[: B.size // 2].sum() / (B.size // 2)),
        "half-rounded-down",
    ),
    ("closer-half", across(lambda B: B[np.median(B) >= B].mean()), "half-cut-at-the-median"),
]


def any_distances(rng):
    n = rng.integers(2, 13)
    if rng.random() < 0.5:
        return squareform(rng.uniform(0, 10.0 ** rng.integers(-1, 6), n * (n - 1) // 2))
    return squareform(pdist(rng.integers(3, size=(n, 2))))


def any_clusters(rng):
    D = any_distances(rng)
    used = rng.permutation(len(D))[: rng.integers(2, len(D) + 1)].tolist()
    split = rng.integers(1, len(used))
    return D, used[:split], used[split:]


def any_method(rng):
    return list(MEASURES)[rng.integers(3)]


WILD = {
    "distance_matrix": lambda rng: (rng.normal(0, 5, (rng.integers(2, 9), rng.integers(1, 7))),),
    "cluster_distance": lambda rng: (*any_clusters(rng), any_method(rng)),
    "update_row": lambda rng: (
        *rng.uniform(0, 9, (2, rng.integers(1, 9))).round(),
        *rng.integers(1, 20, 2).tolist(),
        any_method(rng),
    ),
    "agglomerate": lambda rng: (any_distances(rng), any_method(rng)),
    **dict.fromkeys(
        ["minimax", "hausdorff", "mean-trip", "mean-within", "closer-half"], any_clusters
    ),
}
