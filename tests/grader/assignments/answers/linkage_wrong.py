"""Synthetic wrong answers to `linkage`, each a small edit of a plain right one."""

import numpy as np

from tests.grader.assignments.answers.linkage_edits import edits


def distance_matrix(X):
    D = np.zeros((len(X), len(X)))
    for i in range(len(X)):
        for j in range(len(X)):
            D[i, j] = np.sqrt(np.sum((X[i] - X[j]) ** 2))
    return D


def cluster_distance(D, a, b, method):
    found = [D[i, j] for i in a for j in b]
    if method == "single":
        return min(found)
    return max(found) if method == "complete" else sum(found) / len(found)


def update_row(p, q, m, n, method):
    if method == "single":
        return np.minimum(p, q)
    return np.maximum(p, q) if method == "complete" else (m * p + n * q) / (m + n)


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


def minimax(D, a, b):
    return min(max(D[c, p] for p in a + b) for c in a + b)


def hausdorff(D, a, b):
    there, back = D[np.ix_(a, b)].min(1).max(), D[np.ix_(b, a)].min(1).max()
    return max(there, back)


def mean_trip(D, a, b):
    trips = [*D[np.ix_(a, b)].min(1), *D[np.ix_(b, a)].min(1)]
    return sum(trips) / len(trips)


def mean_within(D, a, b):
    found = [D[i, j] for i in a + b for j in a + b if i != j]
    return sum(found) / len(found)


def closer_half(D, a, b):
    found = sorted([D[i, j] for i in a for j in b])
    kept = found[: (len(found) + 1) // 2]
    return sum(kept) / len(kept)


ACROSS = "[D[i, j] for i in a for j in b]"
ROOT = "np.sqrt(np.sum((X[i] - X[j]) ** 2))"
HEAD = "method):\n"
ALWAYS = [
    (f"always-{method}", HEAD, f"{HEAD}    method = {method!r}\n")
    for method in ("single", "complete", "average")
]
SINGLE_WITH_MAX = (
    "single-with-max",
    HEAD,
    f"{HEAD}    method = method.replace('single', 'complete')\n",
)
AS_POINTS = "matrix-read-as-points", HEAD, f"{HEAD}    D = distance_matrix(D)\n"
POSITIONS = (
    "positions-for-rows",
    "b):\n",
    "b):\n    a, b = [*range(len(a))], [*range(len(a), len(a + b))]\n",
)
MEASURING = [
    ("pairs-by-position", ACROSS, "D[a, b]"),
    ("pairs-by-position", "i in a for j in b", "i, j in zip(a, b)"),
    ("pairs-not-across", "in a for j in b", "in a + b for j in a + b if i < j"),
    ("average-wrongly-divided", "len(found)", "len(a) * len(b)"),
    ("middle-for-mean", "sum(found) / len(found)", "(min(found) + max(found)) / 2"),
]

EDITED = [
    *edits(
        "distance_matrix",
        distance_matrix,
        ("city-block-distances", ROOT, "np.sum(np.sqrt((X[i] - X[j]) ** 2))"),
        ("squared-at-the-wrong-step", "np.sum((X[i] - X[j]) ** 2)", "np.sum(X[i] - X[j]) ** 2"),
        ("squared-at-the-wrong-step", "(X[i] - X[j]) ** 2", "X[i] ** 2 - X[j] ** 2"),
        ("half-for-root", ROOT, "np.sum((X[i] - X[j]) ** 2) ** 1 / 2"),
        ("mean-of-squares", "np.sum", "np.mean"),
        ("distances-along-the-wrong-axis", "X):\n", "X):\n    X = X.T\n"),
        ("root-of-a-negative", ROOT, "np.sqrt(np.sum((X[i] - X[j]) ** 2) - 1e-16)"),
        ("one-triangle", "j in range(len(X))", "j in range(i)"),
        ("condensed-distances", "return D", "return D[np.triu_indices(len(X), 1)]"),
        ("infinite-diagonal", ROOT, f"{ROOT} if i != j else np.inf"),
        (None, ROOT, f"{ROOT} or (i != j)"),
    ),
    *edits(
        "cluster_distance",
        cluster_distance,
        *ALWAYS,
        *MEASURING,
        AS_POINTS,
        ("pairs-missed", "j in b]", "j in b if i < j]"),
        ("positions-for-rows", "in a for j in b", "in range(len(a)) for j in range(len(b))"),
        ("repeats-dropped", ACROSS, f"set({ACROSS})"),
        ("minimum-from-zero", "min(found)", "min(0, *found)"),
        ("squared-distances", "D[i, j]", "D[i, j] ** 2"),
        (None, "min(found)", "min(1e9, *found)"),
    ),
    *edits(
        "update_row",
        update_row,
        *ALWAYS,
        SINGLE_WITH_MAX,
        ("weights-swapped", "m * p + n * q", "n * p + m * q"),
        ("rows-wrongly-divided", "/ (m + n)", "/ m + n"),
        ("not-entry-by-entry", "np.minimum", "min", "np.maximum", "max"),
        ("not-entry-by-entry", "np.minimum(p, q)", "np.min([p, q])"),
        (
            "zero-distances-skipped",
            "np.minimum(p, q)",
            "[min(x or y, y or x) for x, y in zip(p, q)]",
        ),
    ),
    *edits(
        "agglomerate",
        by_matrix,
        *ALWAYS,
        SINGLE_WITH_MAX,
        AS_POINTS,
        ("weights-swapped", "size[i], size[j], m", "size[j], size[i], m"),
        ("weights-out-of-date", "size[i], size[j], m", "total, size[j], m"),
        ("rows-wrongly-divided", "method)\n", "method) * (total if method == 'average' else 1)\n"),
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
        "agglomerate",
        by_members,
        *MEASURING,
        ("divided-by-points", "len(found)", "len(a + b)"),
        ("members-for-numbers", "((p, q, h", "((points[p], points[q], h"),
        (None, "min(pairs)", "min(pairs, key=lambda pair: round(pair[0], 2))"),
    ),
    *edits(
        "minimax",
        minimax,
        POSITIONS,
        ("reach-not-the-farthest", "min(max", "min(sum"),
        ("largest-reach", "min(max", "max(max"),
        ("centre-for-reach", "min(", "np.argmin([", "c in a + b)", "c in a + b])"),
        ("outsiders-counted", "c in a + b", "c in range(len(D))"),
    ),
    *edits(
        "hausdorff",
        hausdorff,
        POSITIONS,
        ("directions-wrongly-combined", "max(there, back)", "(there + back) / 2"),
        ("trips-min-and-max-swapped", ".min(1).max()", ".max(1).min()"),
        ("zero-distances-skipped", "b):\n", "b):\n    D[D == 0] = np.inf\n"),
    ),
    *edits(
        "mean-trip",
        mean_trip,
        POSITIONS,
        ("trips-one-way", ", *D[np.ix_(b, a)].min(1)", ""),
        ("trip-not-to-the-nearest", ".min(1)", ".max(1)"),
        ("divided-by-the-wrong-count", "len(trips)", "len(a) + len(b)"),
        ("repeats-dropped", "(trips)", "(set(trips))"),
    ),
    *edits(
        "mean-within",
        mean_within,
        POSITIONS,
        ("pairs-counted-unevenly", "i != j", "i != j and (i in a or j in b)"),
        ("divided-by-the-wrong-count", "len(found)", "(len(found) / 2)"),
        ("repeats-dropped", "(found)", "(set(found))"),
    ),
    *edits(
        "closer-half",
        closer_half,
        POSITIONS,
        ("half-miscounted", "(len(found) + 1) // 2", "round(len(found) / 2)"),
        ("wrong-half", "sorted", "list"),
        ("divided-by-the-wrong-count", " / len(kept)", ""),
        ("repeats-dropped", ACROSS, f"set({ACROSS})"),
        ("zero-distances-skipped", "j in b]", "j in b if D[i, j]]"),
    ),
]
