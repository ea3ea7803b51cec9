"""Synthetic answers to `neighbour_chain`."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

import lecture_lib as ll
from tests.grader.assignments.answers.tools import Answers, edits
from tests.grader.assignments.answers.ward.sse import any_points, by_pairs
from tests.grader.assignments.answers.ward.ward_increment import by_moved_centres, gap, ward_height


def by_matrix(X, method):
    H = np.linalg.norm(X[:, None] - X, axis=2)
    n, live, chain, steps = np.ones(len(X)), list(range(len(X))), [], []
    while len(live) > 1 and len(steps) < 100:
        if not chain:
            chain.append(live[0])
            steps.append(("push", live[0]))
        last = chain[-1]
        near = min(chain[-2:-1] + [c for c in live if c != last], key=lambda c: H[last, c])
        if chain[-2:-1] != [near]:
            chain.append(near)
            steps.append(("push", near))
            continue
        a, b = sorted([chain.pop(), chain.pop()])
        steps.append(("merge", a, b, H[a, b]))
        total = (n[a] + n) * H[a] ** 2 + (n[b] + n) * H[b] ** 2 - n * H[a, b] ** 2
        row = np.sqrt(abs(total) / (n[a] + n[b] + n))
        H[a] = H[:, a] = row if method == "ward" else np.maximum(H[a], H[b])
        n[a] += n[b]
        live.remove(b)
    return steps


def by_centres(X, method):
    centre, n, points = X.copy(), np.ones(len(X)), {c: [c] for c in range(len(X))}

    def height(a, b):
        if method == "complete":
            return np.linalg.norm(X[points[a], None] - X[points[b]], axis=2).max()
        return np.sqrt(2 * n[a] * n[b] / (n[a] + n[b]) * np.sum((centre[a] - centre[b]) ** 2))

    chain, steps = [], []
    while len(points) > 1:
        others = chain[-2:-1] + [c for c in points if c not in chain]
        near = min(others, key=lambda c: height(chain[-1], c) if chain else c)
        if near not in chain:
            chain.append(near)
            steps.append(("push", near))
            continue
        a, b = sorted([chain.pop(), chain.pop()])
        steps.append(("merge", a, b, height(a, b)))
        centre[a] = (n[a] * centre[a] + n[b] * centre[b]) / (n[a] + n[b])
        n[a] += n[b]
        points[a] += points.pop(b)
    return steps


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


def union_height(A, B):
    return np.sqrt(2 * by_pairs(np.vstack([A, B])))


def merges_only(X, method):
    return [step for step in by_argmin(X, method) if step[0] == "merge"]


RECORDED = '        steps.append(("merge"'
MERGED = "live.remove(b)"

ANSWERS = Answers(
    right=[from_points, by_argmin],
    wrong=[
        *edits(
            by_matrix,
            ("new-cluster-pushed", MERGED, f"{MERGED}; chain.append(a)"),
            ("pushed-twice", RECORDED, f'        steps.append(("push", near))\n{RECORDED}'),
            ("pushes-not-recorded", 'steps.append(("push", live[0]))', "pass"),
            ("merged-too-early", "chain[-2:-1] != [near]", "len(chain) < 2"),
            (
                "merged-rows-left-in-play",
                "c in live if",
                "c in range(len(X)) if",
                "len(steps) < 100",
                "len(steps) < 3 * len(X) - 3",
                MERGED,
                "live = [c for c in live if c != b]",
            ),
            ("distances-not-updated", "H[a] = H[:, a] =", "H[a] ="),
            ("complete-with-min", "np.maximum", "np.minimum"),
            ("measure-of-another-method", 'method == "ward"', "True"),
            ("root-left-out", "np.sqrt", ""),
            ("power-on-the-wrong-terms", "H[a, b] ** 2", "H[a, b]"),
            ("sizes-out-of-date", "n[a] += n[b]", "pass"),
            ("alphas-swapped", "n) * H[a]", "n) * H[b]", "(n[b] + n) * H[b]", "(n[b] + n) * H[a]"),
            ("wrong-beta-term", "- n *", "+ n *"),
            ("step-in-another-layout", "H[a, b]))", "H[a, b], n[a] + n[b]))"),
            (
                "rows-numbered-from-one",
                "live[0]))",
                "live[0] + 1))",
                "near))",
                "near + 1))",
                '", a, b',
                '", a + 1, b + 1',
            ),
            (None, "H[last, c]", "min(H[last, c], 1e9)"),
        ),
        *edits(
            by_centres,
            (
                "chain-never-turns-back",
                "chain[-2:-1] + [c for c in points if c not in chain]",
                "[c for c in points if c not in chain] or chain[-2:-1]",
            ),
            ("one-mean-for-all-columns", "X.copy()", "X.mean(axis=1)"),
            (
                "errors-not-squared",
                "np.sum((centre[a] - centre[b]) ** 2)",
                "np.linalg.norm(centre[a] - centre[b])",
            ),
            (
                "centroid-as-midpoint",
                "(n[a] * centre[a] + n[b] * centre[b]) / (n[a] + n[b])",
                "(centre[a] + centre[b]) / 2",
            ),
            (
                ("chain-restarted", "cost-and-height-confused"),
                "np.sqrt(2 * ",
                "(",
                "points.pop(b)",
                "points.pop(b); chain = []",
            ),
        ),
        (partial(from_points, restart=True), "chain-restarted"),
        (partial(by_argmin, report=np.positive), "cost-and-height-confused"),
        (partial(from_points, ward=by_moved_centres), "cost-and-height-confused"),
        (
            partial(by_argmin, start=np.positive, report=np.positive),
            "update-on-unsquared-distances",
        ),
        (partial(from_points, ward=union_height), "sse-of-the-union"),
        (partial(from_points, ward=gap), "size-factor-left-out"),
        (
            partial(from_points, ward=lambda A, B: np.sqrt(2 * gap(A, B) ** 2)),
            "size-factor-left-out",
        ),
        (partial(from_points, name=max), "not-the-lowest-row"),
        (partial(from_points, zeros=False), "zero-distances-skipped"),
        (sorted_merges, "steps-out-of-order"),
        (merges_only, "pushes-not-recorded"),
    ],
    any_input=lambda rng: (any_points(rng, 2), ["complete", "ward"][rng.integers(2)]),
)
