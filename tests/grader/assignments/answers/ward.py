"""Synthetic answers to `ward`. No person wrote them."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist, pdist

import lecture_lib as ll
from tests.grader.assignments.answers.ward_wrong import EDITED


def by_pairs(X):
    return pdist(X, "sqeuclidean").sum() / len(X)


def by_moments(X):
    return (X**2).sum() - (X.sum(axis=0) ** 2).sum() / len(X)


def unsquared_errors(X):
    return cdist(X, [X.mean(axis=0)]).sum()


def mean_error(X):
    return X.var(axis=0).sum()


def one_mean(X):
    return ((X - X.mean()) ** 2).sum()


def rise(error):
    return lambda A, B: error(np.vstack([A, B])) - error(A) - error(B)


def gap(A, B):
    return np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))


def by_moved_centres(A, B):
    centre = np.vstack([A, B]).mean(axis=0, keepdims=True)
    return len(A) * gap(A, centre) ** 2 + len(B) * gap(B, centre) ** 2


def factor(m, n):
    return m * n / (m + n)


def tabled(coefficients, into=np.square, out_of=np.sqrt):
    """An update written entry by entry from (α_A, α_B, β, γ)."""

    def update(row_a, row_b, between, size_a, size_b, sizes):
        row = []
        for p, q, k in zip(into(row_a), into(row_b), sizes, strict=True):
            weights = coefficients(size_a, size_b, k)
            row.append(out_of(np.dot(weights, [p, q, into(between), abs(p - q)])))
        return row

    return update


TABLE = {
    "centroid": lambda a, b, k: (a / (a + b), b / (a + b), -a * b / (a + b) ** 2, 0),
    "median": lambda a, b, k: (0.5, 0.5, -0.25, 0),
    "ward": lambda a, b, k: np.array([a + k, b + k, -k, 0]) / (a + b + k),
}
PLAIN = {"into": np.positive, "out_of": np.positive}
AS_COST = {"into": lambda height: height**2 / 2, "out_of": np.positive}


def swapped(coefficients):
    return lambda a, b, k: np.array(coefficients(a, b, k))[[1, 0, 2, 3]]


def from_table(**changes):
    """`changes` replaces some methods' updates."""
    updates = {method: tabled(row) for method, row in TABLE.items()} | changes
    return lambda *args: updates[args[-1]](*args[:-1])


def by_geometry(row_a, row_b, between, size_a, size_b, sizes, method):
    """Lay the centres out in a plane, with a at the origin and b on the x axis."""

    def scale(m, n):
        return np.sqrt(2 * factor(m, n)) if method == "ward" else 1

    p, q = row_a / scale(size_a, sizes), row_b / scale(size_b, sizes)
    base = between / scale(size_a, size_b)
    x = (p**2 - q**2 + base**2) / (2 * base or 1)
    centre = base / 2 if method == "median" else base * size_b / (size_a + size_b)
    return np.sqrt((x - centre) ** 2 + p**2 - x**2) * scale(size_a + size_b, sizes)


def ward_height(A, B):
    return np.sqrt(2 * factor(len(A), len(B))) * gap(A, B)


def from_points(X, method, ward=ward_height, restart=False, name=min, zeros=True):
    """Measures from the points, starts from the last cluster, and in a tie goes on if it can."""
    measure = ward if method == "ward" else lambda A, B: cdist(A, B).max()
    clusters, chain, steps = {row: X[[row]] for row in range(len(X))}, [], []
    while len(clusters) > 1:
        if not chain:
            choice = max(clusters)
        else:
            others = [c for c in reversed(clusters) if c not in chain] + chain[-2:-1]
            apart = {c: measure(clusters[chain[-1]], clusters[c]) for c in others}
            choice = min(others, key=lambda c: apart[c] if zeros or apart[c] else np.inf)
        if choice not in chain:
            chain.append(choice)
            steps.append(["push", choice])
        else:
            a, b = chain.pop(), chain.pop()
            steps.append(["merge", a, b, apart[b]])
            clusters[name(a, b)] = np.vstack([clusters.pop(a), clusters.pop(b)])
            chain = [] if restart else chain
    return steps


def by_argmin(X, method, start=lambda D: D**2 / 2, report=lambda cost: np.sqrt(2 * cost)):
    """Updates a matrix of costs, and leaves ties to `argmin`."""
    M = start(cdist(X, X)) if method == "ward" else cdist(X, X)
    np.fill_diagonal(M, np.inf)
    sizes, chain, steps = np.ones(len(X)), [], []
    while sizes[0] < len(X):
        nearest = M[chain[-1]].argmin() if chain else 0
        if chain[-2:-1] != [nearest]:
            chain.append(nearest)
            steps.append(("push", nearest))
            continue
        a, b = sorted([chain.pop(), chain.pop()])
        steps.append(("merge", a, b, report(M[a, b]) if method == "ward" else M[a, b]))
        row = (sizes[a] + sizes) * M[a] + (sizes[b] + sizes) * M[b] - sizes * M[a, b]
        row /= sizes[a] + sizes[b] + sizes
        M[a] = M[:, a] = row if method == "ward" else np.maximum(M[a], M[b])
        M[b] = M[:, b] = np.inf
        sizes[a] += sizes[b]
    return steps


def by_library(X, method):
    steps = ll.chain_steps(X, method)
    return [("merge", *merge) if merge else ("push", chain[-1]) for chain, merge in steps]


def sorted_merges(X, method):
    steps = by_argmin(X, method)
    merges = iter(sorted((step for step in steps if step[0] == "merge"), key=lambda s: s[3]))
    return [next(merges) if step[0] == "merge" else step for step in steps]


RULES = {
    "flexible-beta": (1, lambda a, b, k: (1.25 * a / (a + b), 1.25 * b / (a + b), -0.25, 0)),
    "leaning": (1, lambda a, b, k: (a / (a + b), b / (a + b), 0, k / (a + b + k) / 2)),
    "onlooker": (2, lambda a, b, k: np.array([a + b + 2 * k] * 2 + [-2 * k, 0]) / 2 / (a + b + k)),
    "cubic": (3, TABLE["ward"]),
    "heavyweight": (2, lambda a, b, k: (*np.square([a, b]) / (a * a + b * b), 1 / (a + b), 0)),
}


def with_power(power, coefficients):
    return tabled(coefficients, lambda x: x**power, lambda x: x ** (1 / power))


def by_matrix(power, coefficients):
    def update(row_a, row_b, between, size_a, size_b, sizes):
        weights = np.float32([coefficients(size_a, size_b, k) for k in sizes])
        terms = np.c_[row_a, row_b, np.full(len(sizes), between)] ** power
        terms = np.c_[terms, np.ptp(terms[:, :2], axis=1)]
        return tuple(np.einsum("ij,ij->i", weights, terms) ** (1 / power))

    return update


def for_lone_points(power, coefficients):
    return with_power(power, lambda a, b, k: coefficients(1, 1, 1))


RIGHT = {
    "sse": [by_pairs, by_moments],
    "ward_increment": [rise(by_pairs), by_moved_centres],
    "lance_williams": [from_table(), by_geometry],
    "neighbour_chain": [from_points, by_argmin],
    **{rule: [with_power(*parts), by_matrix(*parts)] for rule, parts in RULES.items()},
}
WRONG = [
    *EDITED,
    ("sse", mean_error, "sse-as-a-mean"),
    ("sse", lambda X: np.mean((X - X.mean(axis=0)) ** 2), "sse-as-a-mean"),
    ("sse", unsquared_errors, "errors-not-squared"),
    ("sse", one_mean, "one-mean-for-all-columns"),
    ("ward_increment", lambda A, B: gap(A, B) ** 2, "size-factor-left-out"),
    ("ward_increment", lambda A, B: gap(A, B) ** 2 / 2, "size-factor-left-out"),
    ("ward_increment", lambda A, B: by_pairs(np.vstack([A, B])), "sse-of-the-union"),
    ("ward_increment", ward_height, "cost-and-height-confused"),
    ("ward_increment", lambda A, B: factor(len(A), len(B)) * gap(A, B), "errors-not-squared"),
    ("ward_increment", rise(unsquared_errors), "errors-not-squared"),
    ("ward_increment", rise(mean_error), "sse-as-a-mean"),
    ("ward_increment", rise(one_mean), "one-mean-for-all-columns"),
    (
        "ward_increment",
        lambda A, B: by_pairs(np.vstack([A, B])) - by_pairs(A),
        "parts-wrongly-subtracted",
    ),
    *(
        ("lance_williams", from_table(**changes), mistake)
        for changes, mistake in [
            ({"centroid": tabled(TABLE["median"])}, "centroid-as-midpoint"),
            ({"ward": tabled(TABLE["ward"], **PLAIN)}, "update-on-unsquared-distances"),
            ({m: tabled(TABLE[m], **PLAIN) for m in TABLE}, "update-on-unsquared-distances"),
            ({m: tabled(TABLE[m], out_of=np.positive) for m in TABLE}, "root-left-out"),
            ({"ward": tabled(TABLE["ward"], **AS_COST)}, "cost-and-height-confused"),
            ({"ward": tabled(TABLE["ward"], AS_COST["into"])}, "cost-and-height-confused"),
            ({"ward": tabled(lambda a, b, k: TABLE["ward"](b, a, k))}, "alphas-swapped"),
            ({m: tabled(swapped(TABLE[m])) for m in TABLE}, "alphas-swapped"),
            ({"ward": tabled(lambda a, b, k: TABLE["ward"](a, b, 1))}, "wrong-size-of-k"),
        ]
    ),
    *(
        ("neighbour_chain", function, mistake)
        for mistake, functions in {
            "chain-restarted": [partial(from_points, restart=True)],
            "cost-and-height-confused": [
                partial(by_argmin, report=np.positive),
                partial(from_points, ward=by_moved_centres),
            ],
            "update-on-unsquared-distances": [
                partial(by_argmin, start=np.positive, report=np.positive)
            ],
            "sse-of-the-union": [
                partial(from_points, ward=lambda A, B: np.sqrt(2 * by_pairs(np.vstack([A, B]))))
            ],
            "size-factor-left-out": [
                partial(from_points, ward=gap),
                partial(from_points, ward=lambda A, B: np.sqrt(2 * gap(A, B) ** 2)),
            ],
            "not-the-lowest-row": [partial(from_points, name=max)],
            "zero-distances-skipped": [partial(from_points, zeros=False)],
            "steps-out-of-order": [sorted_merges],
            "pushes-not-recorded": [
                lambda X, method: [step for step in by_argmin(X, method) if step[0] == "merge"],
            ],
        }.items()
        for function in functions
    ),
    *(
        (rule, for_lone_points(*parts), "coefficients-without-sizes")
        for rule, parts in RULES.items()
    ),
    *((rule, with_power(1, row), "power-left-out") for rule, (p, row) in RULES.items() if p > 1),
    *(
        (rule, with_power(p, swapped(row)), "alphas-swapped")
        for rule, (p, row) in RULES.items()
        if rule != "onlooker"
    ),
]


def any_points(rng, least=1, columns=None):
    shape = rng.integers(least, 11), columns or rng.integers(1, 6)
    if rng.random() < 0.5:
        return rng.integers(3, size=shape).astype(float)
    return rng.normal(3, 10.0 ** rng.integers(-1, 4), shape)


def any_rows(rng, method="centroid"):
    """The heights between real clusters, of which the closest two merge."""
    clusters = [rng.normal(0, 5, (rng.integers(1, 12), 3)) for _ in range(rng.integers(3, 8))]
    measure = ward_height if method == "ward" else gap
    H = np.array([[np.inf if A is B else measure(A, B) for B in clusters] for A in clusters])
    a, b = rng.permutation(np.unravel_index(H.argmin(), H.shape))
    sizes, k = np.array(list(map(len, clusters))), np.setdiff1d(range(len(H)), [a, b])
    return H[a, k], H[b, k], float(H[a, b]), int(sizes[a]), int(sizes[b]), sizes[k]


WILD = {
    "sse": lambda rng: (any_points(rng),),
    "ward_increment": lambda rng: (A := any_points(rng), any_points(rng, columns=A.shape[1])),
    "lance_williams": lambda rng: (*any_rows(rng, m := list(TABLE)[rng.integers(3)]), m),
    "neighbour_chain": lambda rng: (any_points(rng, 2), ["complete", "ward"][rng.integers(2)]),
    **dict.fromkeys(RULES, any_rows),
}
