"""Synthetic answers to `agglomerate`."""

from functools import partial
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from tests.grader.assignments.answers.linkage.cluster_distance import (
    ALWAYS,
    AS_POINTS,
    MEASURES,
    MEASURING,
    SINGLE_WITH_MAX,
    any_distances,
    any_method,
)
from tests.grader.assignments.answers.linkage.update_row import update_row
from tests.grader.assignments.answers.tools import Answers, edits


def by_matrix(D, method):
    n, rows = len(D), []
    np.fill_diagonal(D, np.inf)
    ids, size = list(range(n)), [1] * n
    for step in range(n - 1):
        i, j = divmod(D.argmin(), n)
        height, total = D[i, j], size[i] + size[j]
        D[i] = D[:, i] = update_row(D[i], D[j], size[i], size[j], method)
        D[j] = D[:, j] = D[i, i] = np.inf
        rows.append((ids[i], ids[j], height, total))
        ids[i], size[i] = n + step, total
    return rows


def by_members(D, method):
    def apart(a, b):
        found = [D[i, j] for i in a for j in b]
        return {"single": min(found), "complete": max(found)}.get(method, sum(found) / len(found))

    points, rows = {i: [i] for i in range(len(D))}, []
    for new in range(len(D), 2 * len(D) - 1):
        pairs = [(apart(points[p], points[q]), p, q) for p in points for q in points if p < q]
        height, p, q = min(pairs)
        rows.append((p, q, height, len(points[p] + points[q])))
        points[new] = points.pop(p) + points.pop(q)
    return rows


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


def buggy(bug):
    return partial(in_place, bug=bug)


def tidied(tidy):
    return partial(by_definition, tidy=tidy)


BY_MISTAKE = {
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
}

ANSWERS = Answers(
    right=[in_place, with_scipy({})],
    wrong=[
        *edits(
            by_matrix,
            *ALWAYS,
            SINGLE_WITH_MAX,
            AS_POINTS,
            ("weights-swapped", "size[i], size[j], m", "size[j], size[i], m"),
            ("weights-out-of-date", "size[i], size[j], m", "total, size[j], m"),
            (
                "rows-wrongly-divided",
                "method)\n",
                "method) * (total if method == 'average' else 1)\n",
            ),
            ("distances-not-updated", "D[i] = D[:, i] =", "D[i] ="),
            (
                "entries-left-at-zero",
                "D[:, i] = update",
                "D[:, i] = np.where(np.isinf(D[i]), np.inf, 0) # ",
            ),
            ("merged-with-itself", " = D[i, i] =", " ="),
            ("merged-with-itself", "np.fill_diagonal(D, np.inf)", "pass"),
            ("ties-mixed", "divmod(D.argmin(), n)", "np.where(D == D.min())[0]"),
            ("ties-mixed", "divmod(D.argmin(), n)", "np.where(D == D.min())[0][:2]"),
            ("wrong-heights", "ids[j], height", "ids[j], D[i, j]"),
            ("last-merge-missing", "range(n - 1)", "range(n - 2)"),
            ("sizes-left-out", "height, total))", "height))"),
            ("last-merge-first", "return rows", "return rows[::-1]"),
            ("merge-in-another-layout", "height, total))", "total, height))"),
            ("merge-in-another-layout", "height, total))", "height, total, n + step))"),
            (None, "D.argmin()", "np.where(D < np.inf, D.clip(max=1e9), D).argmin()"),
        ),
        *edits(
            by_members,
            *MEASURING,
            ("divided-by-points", "len(found)", "len(a + b)"),
            ("members-for-numbers", "((p, q, h", "((points[p], points[q], h"),
            (None, "min(pairs)", "min(pairs, key=lambda pair: round(pair[0], 2))"),
        ),
        *(
            (function, mistake)
            for mistake, functions in BY_MISTAKE.items()
            for function in functions
        ),
    ],
    any_input=lambda rng: (any_distances(rng), any_method(rng)),
)
