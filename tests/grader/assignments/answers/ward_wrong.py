"""Synthetic wrong answers to `ward`, each a small edit of a plain right one."""

from functools import partial

import numpy as np

from tests.grader.assignments.answers import tools
from tests.grader.assignments.answers.tools import edited


def edits(key, *args):
    return [(key, *row) for row in tools.edits(*args)]


def sse(X):
    centre = X.mean(axis=0)
    return np.sum((X - centre) ** 2)


def by_formula(A, B):
    gap = A.mean(axis=0) - B.mean(axis=0)
    return len(A) * len(B) / (len(A) + len(B)) * np.sum(gap**2)


def by_subtraction(A, B, error=sse):
    return error(np.vstack([A, B])) - error(A) - error(B)


def lance_williams(x, y, z, a, b, k, method):
    m = a + b
    p, q, beta = {
        "centroid": (a / m, b / m, -a * b / m**2),
        "median": (0.5, 0.5, -0.25),
        "ward": ((a + k) / (m + k), (b + k) / (m + k), -k / (m + k)),
    }[method]
    return np.sqrt(p * x**2 + q * y**2 + beta * z**2)


def flexible_beta(x, y, z, a, b, k):
    return 1.25 * (a * x + b * y) / (a + b) - z / 4


def leaning(x, y, z, a, b, k):
    return (a * x + b * y) / (a + b) + k / (2 * (a + b + k)) * abs(x - y)


def onlooker(x, y, z, a, b, k):
    beta = -k / (a + b + k)
    return np.sqrt((1 - beta) / 2 * (x**2 + y**2) + beta * z**2)


def cubic(x, y, z, a, b, k):
    return (((a + k) * x**3 + (b + k) * y**3 - k * z**3) / (a + b + k)) ** (1 / 3)


def heavyweight(x, y, z, a, b, k):
    alpha = a * a / (a * a + b * b)
    return np.sqrt(alpha * x**2 + (1 - alpha) * y**2 + z**2 / (a + b))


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


SQUARES = "np.sum((X - centre) ** 2)"
SSE_EDITS = [
    ("centre-not-the-centroid", "X.mean(axis=0)", "np.median(X, axis=0)"),
    ("squared-after-adding", SQUARES, "np.linalg.norm(X - centre, axis=1).sum() ** 2"),
    ("squares-not-added-up", "np.sum", "sum"),
    ("coordinates-missed", "X):\n", "X):\n    X = X[:, :2]\n"),
    ("duplicate-points-dropped", "X):\n", "X):\n    X = np.unique(X, axis=0)\n"),
    ("pairs-for-centroid", "X - centre", "X[:, None] - X"),
    ("root-of-the-sse", SQUARES, "np.linalg.norm(X - centre)"),
]
FIRST_SIZE = "wrong-size-of-k", "k):\n", "k):\n    k = k[0]\n"
NO_ROOT = "root-left-out", "np.sqrt", ""
PLAIN_BETWEEN = "power-on-the-wrong-terms", "z**2", "z"
HALF_FOR_ROOT = "wrong-power", "np.sqrt(", "1 / 2 * ("
RECORDED = '        steps.append(("merge"'
MERGED = "live.remove(b)"

EDITED = [
    *edits(
        "sse",
        sse,
        *SSE_EDITS,
        ("mean-of-each-point", "axis=0", "axis=1"),
        ("sample-variance", SQUARES, f"{SQUARES} / (len(X) - 1) * len(X)"),
    ),
    *(
        ("ward_increment", partial(by_subtraction, error=edited(sse, *changes)), mistake)
        for mistake, *changes in SSE_EDITS
    ),
    *edits(
        "ward_increment",
        by_formula,
        ("one-mean-for-all-columns", "axis=0", ""),
        ("mean-of-each-point", "axis=0", "axis=1"),
        ("wrong-size-factor", "(len(A) + len(B))", "len(A) + len(B)"),
        ("wrong-size-factor", "len", "np.size"),
        (("errors-not-squared", "one-mean-for-all-columns"), "axis=0", "", "gap**2", "abs(gap)"),
        (None, "np.sum(gap**2)", "(np.sum(gap**2) or 1)"),
    ),
    *edits("ward_increment", by_subtraction, ("union-not-stacked", "np.vstack([A, B])", "A + B")),
    *edits(
        "lance_williams",
        lance_williams,
        PLAIN_BETWEEN,
        HALF_FOR_ROOT,
        ("median-with-sizes", "(0.5, 0.5, -0.25)", "(a / m, b / m, -a * b / m**2)"),
        ("wrong-beta-term", "m**2", "m"),
        ("wrong-beta-term", "+ beta", "- beta"),
        ("wrong-alphas", "(a + k)", "a", "(b + k)", "b"),
        ("wrong-denominator", "(m + k)", "m"),
        (
            "coefficients-without-sizes",
            "((a + k) / (m + k), (b + k) / (m + k), -k / (m + k))",
            "(2 / 3, 2 / 3, -1 / 3)",
        ),
        (
            ("centroid-as-midpoint", "root-left-out"),
            "np.sqrt",
            "",
            "[method]",
            "[method.replace('centroid', 'median')]",
        ),
        (None, "np.sqrt(", "(x != 0) / (x != 0) * np.sqrt("),
    ),
    *edits(
        "flexible-beta",
        flexible_beta,
        ("wrong-alphas", "1.25", "0.75"),
        ("wrong-beta-term", "- z", "+ z"),
        (
            "wrong-power",
            "return ",
            "x, y, z = x**2, y**2, z**2\n    return np.sqrt(",
            "/ 4",
            "/ 4)",
        ),
    ),
    *edits(
        "leaning",
        leaning,
        FIRST_SIZE,
        ("wrong-alphas", "(a * x + b * y) / (a + b)", "(x + y) / 2"),
        ("wrong-gamma-term", "abs", ""),
        ("wrong-power", "return ", "x, y = x**2, y**2\n    return np.sqrt(", "- y)", "- y))"),
    ),
    *edits(
        "onlooker",
        onlooker,
        FIRST_SIZE,
        NO_ROOT,
        PLAIN_BETWEEN,
        HALF_FOR_ROOT,
        ("wrong-alphas", "(1 - beta)", "1"),
        ("wrong-beta-term", "-k", "k"),
    ),
    *edits(
        "cubic",
        cubic,
        FIRST_SIZE,
        ("cube-root-left-out", "** (1 / 3)", ""),
        ("power-on-the-wrong-terms", "z**3", "z"),
        ("wrong-power", "(1 / 3)", "1 / 3"),
        ("wrong-alphas", "(a + k)", "a", "(b + k)", "b"),
        ("wrong-beta-term", "- k", "+ k"),
        ("wrong-denominator", "(a + b + k)", "(a + b)"),
    ),
    *edits(
        "heavyweight",
        heavyweight,
        NO_ROOT,
        PLAIN_BETWEEN,
        HALF_FOR_ROOT,
        ("wrong-alphas", "(a * a + b * b)", "(a + b) ** 2"),
        ("wrong-beta-term", "+ z", "- z"),
    ),
    *edits(
        "neighbour_chain",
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
        "neighbour_chain",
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
]
