"""The pencil problems on Ward's costs and heights."""

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.common.pencil import allow_double_rounding
from grader.assignments.ward import mistakes
from grader.assignments.ward.geometry import is_triangle, listed, map_of
from grader.judge.pencil import Answers, Instance, PencilProblem
from grader.judge.rounding import agrees
from grader.judge.typed import number

PAIR, THREE = [0, 1], [2, 3, 4]
FACTOR = len(PAIR) * len(THREE) / (len(PAIR) + len(THREE))
COST_BLANKS = {
    "error_ab": number(description="the SSE of AB"),
    "error_cde": number(description="the SSE of CDE"),
    "centroid_gap_squared": number(description="the squared distance between the centroids"),
    "cost_of_merging": number("ΔSSE", description="Ward's cost ΔSSE"),
    "height_of_merging": number(description="the height in the tree"),
}
OTHERS = {"abc_height_to_d": ("D", 1), "abc_height_to_ef": ("EF", 2)}
WARD = ll.LINKAGES["ward"]


def merge_cost(rng: np.random.Generator) -> Instance | None:
    """Two clusters whose centroids are whole numbers."""
    u, v, w = rng.integers(-2, 3, size=(3, 2))
    apart = rng.permutation([rng.integers(5, 9), rng.integers(1, 6)]) * rng.choice([-1, 1], 2)
    X = np.array([u, -u, apart + v, apart + w, apart - v - w])
    X += rng.integers(3, size=2) - X.min(axis=0)
    if len(set(map(tuple, X))) < 5 or not (v.any() and w.any() and 0 < abs(v + w).max() <= 2):
        return None
    data = ll.Points(X, names="ABCDE")
    errors = [ll.sse(data, rows) for rows in (PAIR, THREE)]
    gap = ll.cluster_distance(data, PAIR, THREE, "centroid") ** 2
    cost = ll.ward_increment(data, PAIR, THREE)

    def sheet(own_errors: list[float], own_cost: float, height: float | None = None) -> Answers:
        numbers = [*own_errors, gap, own_cost, height or np.sqrt(2 * own_cost)]
        return dict(zip(COST_BLANKS, np.round(numbers, 6), strict=True))

    lines = []
    for name, rows, error in zip(["AB", "CDE"], (PAIR, THREE), errors, strict=True):
        x, y = centre = X[rows].mean(axis=0)
        squares = " + ".join(f"{square:g}" for square in ((X[rows] - centre) ** 2).sum(axis=1))
        lines.append(f"{name} has its centroid at ({x:g}, {y:g}), and SSE {squares} = {error:g}.")
    lines += [
        "The squared distance between the centroids is {}² + {}² = {:g}.".format(*abs(apart), gap),
        f"ΔSSE = 2 × 3 / (2 + 3) × {gap:g} = {cost:g}.",
        f"The height is √(2 × {cost:g}) = {np.sqrt(2 * cost):.2f}.",
    ]
    return Instance(
        question="What is the SSE of the cluster AB, and of the cluster CDE? What is the squared\n"
        "distance between their centroids? What is Ward's cost ΔSSE of merging them,\n"
        f"and at what height would the tree show that merge?\n\n{listed(X, 'ABCDE')}",
        key=sheet(errors, cost),
        working="\n".join(lines),
        slips={
            mistakes.NO_SIZE_FACTOR.id: sheet(errors, gap),
            mistakes.UNION.id: sheet(errors, ll.sse(data)),
            mistakes.COST_OR_HEIGHT.id: sheet(errors, cost, height=cost),
            mistakes.MEAN_NOT_SUM.id: sheet([errors[0] / 2, errors[1] / 3], cost),
        },
        figure=map_of(X, "ABCDE", [0, 0, 1, 1, 1]),
    )


def from_own_cost(instance: Instance, given: Answers) -> Answers:
    """A cost of 2 is its own height, so it shows nothing."""
    implied = {}
    for earlier, later, step in [
        ("centroid_gap_squared", "cost_of_merging", lambda gap: FACTOR * gap),
        ("cost_of_merging", "height_of_merging", lambda cost: (2 * cost) ** 0.5),
    ]:
        if (own := given.get(earlier, 0)) > 2:
            slipped = not agrees(own, instance.key[earlier])
            implied[later] = (
                allow_double_rounding(step(own), given.get(later)) if slipped else step(own)
            )
    return implied


def friendly_updates(between: int, size_k: int) -> np.ndarray:
    """Whole heights from AB and from C that real clusters could have, and the height from ABC.

    The square of that one is whole too.
    """
    to_a, to_b = between + 1 + np.mgrid[:9, :9].reshape(2, -1)
    square = WARD.update(to_a**2, to_b**2, between**2, 2, 1, size_k).round(9)
    good = (square % 1 == 0) & (to_a != to_b) & is_triangle(to_a, to_b, between, 2, 1, size_k)
    return np.c_[to_a, to_b, np.sqrt(square)][good]


def ward_update(rng: np.random.Generator) -> Instance | None:
    between = int(rng.integers(3, 10))
    choices = [friendly_updates(between, size) for _, size in OTHERS.values()]
    if not all(map(len, choices)):
        return None
    to_a, to_b, new = np.transpose([rng.choice(rows) for rows in choices])
    if abs(new[0] - new[1]) < 0.1:
        return None
    lines = ["ΔSSE is half the squared height, so the update can be made on squared heights."]
    for (name, size), a, b, height in zip(OTHERS.values(), to_a, to_b, new, strict=True):
        total = f"{2 + size} × {a:g}² + {1 + size} × {b:g}² - {size} × {between}²"
        lines.append(
            f"To {name}: ({total}) / {3 + size} = {height**2:g}, whose root is {height:.2f}."
        )
    rows = [["AB", *to_a], ["C", *to_b]]

    def sheet(heights: np.ndarray) -> Answers:
        return dict(zip(OTHERS, heights, strict=True))

    return Instance(
        question="Ward's method has gathered the points A to F into four clusters. AB and C merge\n"
        f"next, at height {between}. At what height would ABC then merge with D, and with EF?\n\n"
        f"{ll.Table('Heights at which the clusters would merge', ['', 'D', 'EF'], rows)}",
        key=sheet(new),
        working="\n".join(lines),
        slips={
            mistakes.UPDATE_UNSQUARED.id: sheet(
                WARD.update(to_a, to_b, between, 2, 1, np.r_[1, 2])
            ),
            mistakes.COST_OR_HEIGHT.id: sheet(new**2 / 2),
            mistakes.ROOT_LEFT_OUT.id: sheet(new**2),
        },
    )


MERGE_COST = PencilProblem(
    id="cost_of_a_merge",
    title="The cost of a merge",
    points=5,
    blanks=COST_BLANKS,
    task="Give the height on the scale that the book and SciPy use, on which two lone points "
    "merge at their ordinary distance. Round it to two decimals.",
    section=sections.WARD,
    draw=merge_cost,
    mistakes=(
        mistakes.NO_SIZE_FACTOR,
        mistakes.UNION,
        mistakes.COST_OR_HEIGHT,
        mistakes.MEAN_NOT_SUM,
    ),
    follow=from_own_cost,
)
WARD_UPDATE = PencilProblem(
    id="ward_update",
    title="Ward's update",
    points=3,
    blanks={
        blank: number(description=f"the height for ABC and {name}")
        for blank, (name, _) in OTHERS.items()
    },
    task="Use the Lance–Williams formula. The numbers given are heights in the "
    "tree: √(2 ΔSSE). Answer with heights too, rounded to two decimals.",
    section=sections.LANCE_WILLIAMS,
    draw=ward_update,
    mistakes=(mistakes.UPDATE_UNSQUARED, mistakes.COST_OR_HEIGHT, mistakes.ROOT_LEFT_OUT),
)
