"""Synthetic answers to `capstone`. No person wrote them."""

import heapq
import math
import statistics
from collections import Counter
from functools import partial

import numpy as np
from scipy import stats
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics import adjusted_rand_score, rand_score

from tests.grader.assignments.answers.k_dists import K_DISTS, WRONG_DISTANCES, euclidean, k_dist


def column_by_column(X):
    spreads = [(statistics.fmean(c), math.sqrt(statistics.pvariance(c))) for c in X.T.tolist()]
    return [[(x - mean) / sd for x, (mean, sd) in zip(row, spreads, strict=True)] for row in X]


def mutual_by_pairs(X, min_pts):
    core, points = KDTree(X).query(X, [min_pts])[0][:, 0], list(enumerate(X.tolist()))
    return [
        [(i != j) * max(core[i], core[j], math.dist(p, q)) for j, q in points] for i, p in points
    ]


def mutual_condensed(X, min_pts):
    core = np.partition(cdist(X, X), min_pts - 1)[:, min_pts - 1]
    i, j = np.triu_indices(len(X), 1)
    return squareform(np.max([pdist(X), core[i], core[j]], axis=0)).astype(np.float32)


def mutual(X, min_pts, pick=np.maximum.outer, diagonal=0, cores=k_dist, apart=euclidean):
    core = np.array(cores(X, min_pts), dtype=float)
    result = np.maximum(apart(X), pick(core, core))
    return result if diagonal is None else np.where(np.eye(len(X)), diagonal, result)


def measured_by(apart):
    return lambda X, m: mutual(X, m, cores=lambda X, m: np.sort(apart(X))[:, m - 1], apart=apart)


def divided_by(spread):
    return lambda X: (X - X.mean(0)) / spread(X)


def alone(labels):
    return np.where(labels == -1, 100 + np.arange(len(labels)), labels)


def sharing(*labellings):
    sizes = Counter(zip(*map(alone, labellings), strict=True))
    return sum(math.comb(size, 2) for size in sizes.values())


def rand_by_table(first, second):
    p, q, m, pairs = sharing(first), sharing(second), sharing(first, second), sharing(0 * first)
    return 2 * (m * pairs - p * q) / ((p + q) * pairs - 2 * p * q)


def rand_with(change, best=lambda p, q: (p + q) / 2):
    """The index from `change(n, N, p, q, m)`, which gives other counts."""

    def index(first, second):
        counts = sharing(0 * first), sharing(first), sharing(second), sharing(first, second)
        pairs, p, q, m = change(len(first), *counts)
        return (m - p * q / pairs) / (best(p, q) - p * q / pairs)

    return index


def rand_by_loops(first, second, start=1, by_number=False):
    pairs = [(i, j) for i in range(len(first)) for j in range(i + start, len(first))]
    p, q = ({(i, j) for i, j in pairs if y[i] == y[j] != -1} for y in (first, second))
    m = sum(first[i] == second[i] or not by_number for i, _ in p & q)
    by_luck = len(p) * len(q) / len(pairs)
    return (m - by_luck) / ((len(p) + len(q)) / 2 - by_luck)


def rand_without_brackets(first, second):
    p, q, pairs = sharing(first), sharing(second), sharing(0 * first)
    return sharing(first, second) - p * q / pairs / ((p + q) / 2 - p * q / pairs)


def below_their_count(labels):
    return np.where(labels < len(set(labels) - {-1}), labels, -1)


def rand_by_four_counts(first, second):
    a, b = (pdist(alone(labels)[:, None]) == 0 for labels in (first, second))
    both, neither, one, other = (int(np.sum(x)) for x in (a & b, ~a & ~b, a & ~b, ~a & b))
    spread = (both + one) * (one + neither) + (both + other) * (other + neither)
    return np.float32(2 * (both * neither - one * other) / spread)


def split_by_matrix(X, labels, apart=euclidean, offset=1):
    D, pair = apart(X), np.triu(np.outer(labels >= 0, labels >= 0), offset)
    return D[pair & (labels == labels[:, None])], D[pair & (labels != labels[:, None])]


def split_by_clusters(X, labels):
    clusters = [X[labels == label] for label in set(labels) - {-1}]
    between = [cdist(a, b).ravel() for n, a in enumerate(clusters) for b in clusters[:n]]
    return np.concatenate(list(map(pdist, clusters))), np.concatenate(between)


def score(rule, split, X, labels):
    """Each index as its task words it."""
    within, between = split(X, labels)
    every, w = [*within, *between], len(within)
    if rule == "dunn":
        return min(between) / max(within)
    if rule == "mcclain-rao":
        return statistics.fmean(within) / statistics.fmean(between)
    if rule == "c-index":
        low, high = sum(heapq.nsmallest(w, every)), sum(heapq.nlargest(w, every))
        return (sum(within) - low) / (high - low)
    f = w / len(every)
    return (between.mean() - within.mean()) * math.sqrt(f * (1 - f)) / np.std(every)


def from_distances(formula):
    return lambda X, labels: formula(*split_by_matrix(X, labels))


def clusters_of(X, labels):
    return [X[labels == label] for label in set(labels) - {-1}]


def c_index_among(pool):
    def formula(within, between):
        ranked = np.sort(pool(within, between))
        low, high = ranked[: len(within)].sum(), ranked[-len(within) :].sum()
        return (within.sum() - low) / (high - low)

    return from_distances(formula)


def slips_in_any_index(rule):
    """The rules share these, so each is tried under one rule."""
    right = partial(score, rule, split_by_matrix)

    def with_diameters(X, labels):
        return right(X, labels) + 0 * max(pdist(rows).max() for rows in clusters_of(X, labels))

    return [
        *(
            (partial(score, rule, partial(split_by_matrix, apart=d)), m)
            for m, d in DISTANCES.items()
        ),
        (lambda X, y: right(X, y + 1), "noise-as-cluster"),
        (lambda X, y: right(X, alone(y)), "noise-kept-in-pairs"),
        (lambda X, y: right(X, below_their_count(y)), "labels-without-gaps"),
        (
            partial(score, rule, lambda *a: [d[d > 0] for d in split_by_matrix(*a)]),
            "equal-rows-dropped",
        ),
        (with_diameters, "cluster-of-one"),
        (partial(score, rule, partial(split_by_matrix, offset=0)), "paired-with-itself"),
        (lambda X, y: right(X[:, :1], y), None),
    ]


def wild_table(rng):
    return (rng.normal(rng.normal(0, 50), rng.uniform(0.1, 9), rng.integers((2, 1), (20, 6))),)


def wild_points(rng):
    X = rng.integers(-4, 5, rng.integers((2, 1), (15, 4))) * rng.uniform(0.1, 9)
    return X, int(rng.integers(1, len(X) + 1))


def wild_labellings(rng):
    while True:
        both = rng.integers(-1, rng.integers(2, 6), size=(2, rng.integers(3, 25)))
        if all(0 < sharing(labels) < sharing(0 * labels) for labels in both):
            return tuple(both)


def wild_clustering(rng):
    labels = rng.permutation([4, 4, 1, *rng.integers(-1, 5, rng.integers(15))])
    return rng.normal(0, 5, (len(labels), rng.integers(1, 5))), labels


RULES = ("dunn", "mcclain-rao", "c-index", "point-biserial")
RIGHT = {
    "standardise": [stats.zscore, column_by_column],
    "mutual_reachability": [mutual_by_pairs, mutual_condensed],
    "adjusted_rand": [rand_by_table, rand_by_four_counts],
    **{r: [partial(score, r, s) for s in (split_by_matrix, split_by_clusters)] for r in RULES},
}
DISTANCES = WRONG_DISTANCES | {
    "squared-against-eps": lambda X: cdist(X, X, "sqeuclidean"),
    "standardised-unasked": lambda X: euclidean(X / X.std(0)),
}
biserial = partial(score, "point-biserial", split_by_matrix)
BY_EXERCISE = {
    "standardise": [
        (lambda X: X - X.mean(0), "not-scaled"),
        (lambda X: X / X.std(0), "not-centred"),
        (lambda X: X - X.mean(0) / X.std(0), "only-mean-divided"),
        (divided_by(lambda X: X.var(0)), "divided-by-variance"),
        (divided_by(lambda X: X.var(0, ddof=1)), ("divided-by-variance", "sample-deviation")),
        (divided_by(lambda X: X.std(0) * len(X) ** 0.5), "squares-not-averaged"),
        (divided_by(lambda X: abs(X - X.mean(0)).mean(0)), "mean-absolute-deviation"),
        (divided_by(lambda X: np.sqrt((X**2).mean(0))), "squares-about-zero"),
        (divided_by(lambda X: X.std(0) + 1e-3), "constant-added"),
        (partial(stats.zscore, ddof=1), "sample-deviation"),
        (lambda X: (X - X.mean()) / X.std(), "not-by-columns"),
        (lambda X: ((X.T - X.mean(1)) / X.std(1)).T, "not-by-columns"),
        (lambda X: (X - X.min(0)) / np.ptp(X, axis=0), "divided-by-range"),
        (lambda X: stats.zscore(X).clip(-2.5, 2.5), None),
    ],
    "mutual_reachability": [
        *((measured_by(apart), m) for m, apart in DISTANCES.items()),
        *((partial(mutual, cores=f), m) for f, m in K_DISTS if m not in DISTANCES),
        (partial(mutual, pick=lambda a, b: a), "one-core-distance"),
        (partial(mutual, pick=lambda a, b: a[:, None]), "one-core-distance"),
        (lambda X, m: mutual(X, 2), "plain-distances"),
        (partial(mutual, apart=lambda X: 0), "distance-left-out"),
        (partial(mutual, pick=np.add.outer), "core-distances-added"),
        (partial(mutual, pick=np.minimum.outer), "minimum-for-maximum"),
        (partial(mutual, diagonal=None), "core-on-diagonal"),
        (lambda X, m: mutual(X, m + 1, diagonal=None), ("k-dist-off-by-one", "core-on-diagonal")),
        (partial(mutual, diagonal=np.inf), "infinity-on-diagonal"),
        (lambda X, m: mutual(X, m) * (euclidean(X) > 0), "equal-rows-at-zero"),
        (lambda X, m: np.triu(mutual(X, m)), "half-a-matrix"),
    ],
    "adjusted_rand": [
        (adjusted_rand_score, "noise-as-cluster"),
        (lambda a, b: rand_score(alone(a), alone(b)), "plain-rand"),
        (rand_score, ("noise-as-cluster", "plain-rand")),
        (lambda a, b: 2 * sharing(a, b) / (sharing(a) + sharing(b)), "chance-not-subtracted"),
        (lambda a, b: rand_by_table(a[(kept := np.minimum(a, b) >= 0)], b[kept]), "noise-removed"),
        (lambda *both: rand_by_table(*map(below_their_count, both)), "labels-without-gaps"),
        (partial(rand_by_loops, start=0), "paired-with-itself"),
        (partial(rand_by_loops, by_number=True), "cluster-numbers-compared"),
        (rand_with(lambda n, N, p, q, m: (N, 2 * p, 2 * q, 2 * m)), "pairs-counted-twice"),
        (rand_with(lambda n, N, p, q, m: (n * (n - 1), p, q, m)), "wrong-number-of-pairs"),
        (rand_with(lambda n, N, p, q, m: (N, p - m, q - m, m)), "shared-pairs-left-out"),
        (rand_with(lambda n, *counts: counts, lambda p, q: p + q / 2), "wrong-best-score"),
        (rand_with(lambda n, N, p, q, m: (N, p, q, p + q - m)), "wrong-pairs-in-m"),
        (rand_without_brackets, "brackets-missing"),
        (lambda a, b: max(0, rand_by_table(a, b)), "never-negative"),
        (lambda a, b: np.mean(a == b), None),
    ],
    "dunn": [
        (from_distances(lambda w, b: w.max() / b.min()), "index-upside-down"),
        (from_distances(lambda w, b: b.min() / w.mean()), "not-the-extremes"),
        (
            lambda X, y: (
                pdist([rows.mean(0) for rows in clusters_of(X, y)]).min()
                / split_by_matrix(X, y)[0].max()
            ),
            "between-centroids",
        ),
    ],
    "mcclain-rao": [
        (from_distances(lambda w, b: b.mean() / w.mean()), "index-upside-down"),
        (from_distances(lambda w, b: w.sum() / b.sum()), "sums-for-means"),
        (
            lambda X, y: (
                np.mean([pdist(c).mean() for c in clusters_of(X, y) if len(c) > 1])
                / split_by_matrix(X, y)[1].mean()
            ),
            "mean-of-means",
        ),
    ],
    "c-index": [
        (c_index_among(lambda w, b: np.r_[w, w, b, b]), "bounds-from-whole-matrix"),
        (c_index_among(lambda w, b: b), "wrong-bounds"),
    ],
    "point-biserial": [
        (lambda X, y: -biserial(X, y), "index-upside-down"),
        (
            from_distances(lambda w, b: (b.mean() - w.mean()) / np.r_[w, b].std()),
            "share-factor-wrong",
        ),
        (lambda X, y: biserial(X, y) * pdist(X[y >= 0]).std(), "not-divided-by-deviation"),
        (
            lambda X, y: biserial(X, y) * math.sqrt(1 - 1 / sharing(0 * y[y >= 0])),
            "sample-deviation",
        ),
    ],
}
WRONG = [
    *((key, *wrong) for key, listed in BY_EXERCISE.items() for wrong in listed),
    *(
        (rule, *wrong)
        for n, rule in enumerate(RULES)
        for wrong in slips_in_any_index(rule)[n :: len(RULES)]
    ),
]
WILD = {
    "standardise": wild_table,
    "mutual_reachability": wild_points,
    "adjusted_rand": wild_labellings,
    **dict.fromkeys(RULES, wild_clustering),
}
