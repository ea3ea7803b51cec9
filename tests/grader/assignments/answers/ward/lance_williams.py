"""Synthetic answers to `lance_williams`."""

import numpy as np

from tests.grader.assignments.answers.tools import Answers, edits
from tests.grader.assignments.answers.ward.ward_increment import factor, gap, ward_height


def lance_williams(x, y, z, a, b, k, method):
    m = a + b
    p, q, beta = {
        "centroid": (a / m, b / m, -a * b / m**2),
        "median": (0.5, 0.5, -0.25),
        "ward": ((a + k) / (m + k), (b + k) / (m + k), -k / (m + k)),
    }[method]
    return np.sqrt(p * x**2 + q * y**2 + beta * z**2)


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


def any_rows(rng, method="centroid"):
    """The heights between real clusters, of which the closest two merge."""
    clusters = [rng.normal(0, 5, (rng.integers(1, 12), 3)) for _ in range(rng.integers(3, 8))]
    measure = ward_height if method == "ward" else gap
    H = np.array([[np.inf if A is B else measure(A, B) for B in clusters] for A in clusters])
    a, b = rng.permutation(np.unravel_index(H.argmin(), H.shape))
    sizes, k = np.array(list(map(len, clusters))), np.setdiff1d(range(len(H)), [a, b])
    return H[a, k], H[b, k], float(H[a, b]), int(sizes[a]), int(sizes[b]), sizes[k]


def any_input(rng):
    method = list(TABLE)[rng.integers(3)]
    return *any_rows(rng, method), method


PLAIN_BETWEEN = "power-on-the-wrong-terms", "z**2", "z"
HALF_FOR_ROOT = "wrong-power", "np.sqrt(", "1 / 2 * ("

ANSWERS = Answers(
    right=[from_table(), by_geometry],
    wrong=[
        *edits(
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
        *(
            (from_table(**changes), mistake)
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
    ],
    any_input=any_input,
)
