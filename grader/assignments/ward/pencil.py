"""The pencil problems: two on centroid linkage, and two on Ward's costs and heights."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.common.distances import condensed
from grader.assignments.common.pencil import allow_double_rounding
from grader.assignments.ward.lance_williams import MIDPOINT
from grader.assignments.ward.sse import MEAN_NOT_SUM
from grader.assignments.ward.updates import ROOT_LEFT_OUT, UPDATE_UNSQUARED, is_triangle
from grader.assignments.ward.ward_increment import COST_OR_HEIGHT, NO_SIZE_FACTOR, UNION
from grader.judge.blanks import letters, number
from grader.judge.pencil import Answers, Instance, PencilProblem
from grader.judge.rounding import agrees
from grader.judge.sketch import Sketch


def listed_points(X: np.ndarray, names: str) -> str:
    """Named points as a question gives them."""
    places = (f"({point[0]}, {point[1]})" if np.ndim(point) else point for point in X.tolist())
    return ", ".join(f"{name} = {place}" for name, place in zip(names, places, strict=True))


def grid_sketch(X: np.ndarray, names: str, groups: Sequence[int] = ()) -> Sketch:
    """Whole-numbered points on a line or in the plane, on a grid, with one shape for each group."""
    places = np.c_[X, np.zeros(len(X), dtype=int)][:, :2].tolist()
    step = 1 if X.max() <= 15 else 5
    xs, ys = (list(range(0, max(column) + step, step)) for column in zip(*places, strict=True))
    axes: dict[str, Any] = {"xticks": xs, "xlabel": "x", "aspect": "equal"}
    if X.ndim == 1:
        margin = 0.1 * (xs[-1] - xs[0])
        axes |= {"yticks": [], "ylim": [-margin / 2, margin]}
    else:
        axes |= {"yticks": ys, "ylabel": "y"}
    dots = zip(places, names, groups or [0] * len(X), strict=True)
    return {
        "dots": [[*place, name, group] for place, name, group in dots],
        "axes": axes,
        "grid": True,
        "alt": f"The points {listed_points(X, names)}.",
    }


def new_cluster(step: ll.MergeStep) -> str:
    """The letters of the cluster that this merge makes."""
    return step.names_after[step.i]


def working_for(steps: list[ll.MergeStep], X: np.ndarray) -> str:
    """Each merge with the distances that it beat, and under centroid linkage the new centroid."""
    lines = []
    for count, step in enumerate(steps, start=1):
        names = step.names_before
        pairs = sorted(combinations(range(len(names)), 2), key=lambda pair: step.before[pair])
        nearest = ", ".join(f"{names[i]}-{names[j]} {step.before[i, j]:.4g}" for i, j in pairs[:3])
        lines += [
            f"{count}. Shortest: {nearest}.",
            f"   {new_cluster(step)} forms at {step.height:.4g}.",
        ]
        if step.linkage.name == "centroid" and step is not steps[-1]:
            centre = X[list((step.clusters[step.i] + step.clusters[step.j]).rows)].mean(axis=0)
            place = ", ".join(f"{x:g}" for x in np.atleast_1d(centre))
            lines[-1] += f" Its centroid is at {f'({place})' if X.ndim > 1 else place}."
    return "\n".join(lines)


# Min against centroid


def draw_min_against_centroid(rng: np.random.Generator) -> Instance | None:
    """Five points on a line. Min adds one at a time, and centroid linkage pairs the last two."""
    first = rng.choice([2, 4])  # the four gaps between neighbours
    second = first + 3 * rng.integers(1, 3)
    third = second + rng.integers(1, 8)
    fourth = third + rng.integers(1, 5)
    to_pair = second + first / 2  # from the third point to the first pair's centroid
    to_midpoint = third + to_pair / 2  # from the fourth to where median linkage puts those three
    if not to_pair < min(third, fourth) or not fourth < to_midpoint:
        return None
    line = np.cumsum([0, first, second, third, fourth]) * rng.choice([-1, 1])
    X = rng.permutation(line - line.min() + rng.integers(10))
    data = ll.Points(X, names="ABCDE")
    by_min, by_centroid = ll.merge_steps(data, "single"), ll.merge_steps(data, "centroid")
    in_three = [name in new_cluster(by_centroid[1]) for name in data.names]
    pair = X[[name in new_cluster(by_centroid[0]) for name in data.names]]
    centre = X[in_three].mean()

    def answers(centre: float, steps: list[ll.MergeStep]) -> Answers:
        return {
            "min_third_cluster": new_cluster(by_min[2]),
            "min_third_height": by_min[2].height,
            "centroid_second_centre": centre,
            **last_two_merges(steps),
        }

    third_point = 3 * centre - pair.sum()
    midpoint = (pair.mean() + third_point) / 2
    return Instance(
        question="Cluster these points on a line twice. Under single linkage (min), which cluster\n"
        "does the third merge make, and at what height? Under centroid linkage, where is\n"
        "the centroid of the cluster that the second merge makes? Which cluster does the\n"
        f"third merge make, and how high are the last two merges?\n\n{listed_points(X, 'ABCDE')}",
        key=answers(centre, by_centroid),
        working=f"Single linkage\n{working_for(by_min[:3], X)}\n\n"
        f"Centroid linkage\n{working_for(by_centroid, X)}",
        slips={MIDPOINT.id: answers(midpoint, ll.merge_steps(data, "median"))},
        figure=grid_sketch(X, "ABCDE"),
        data={"places": X, "in_three": in_three},
    )


def last_two_merges(steps: list[ll.MergeStep]) -> dict[str, float | str]:
    return {
        "centroid_third_cluster": new_cluster(steps[2]),
        "centroid_third_height": round(steps[2].height, 6),
        "centroid_last_height": round(steps[3].height, 6),
    }


def follow_the_centroid(instance: Instance, given: Answers) -> Answers:
    """The rest of the run, if the student's centroid lies among the cluster's three points."""
    X, in_three = np.array(instance.data["places"]), instance.data["in_three"]
    centre = given.get("centroid_second_centre", np.inf)
    if agrees(centre, instance.key["centroid_second_centre"]):
        return {"centroid_last_height": instance.key["centroid_last_height"]}
    if not X[in_three].min() <= centre <= X[in_three].max():
        return {}
    moved = ll.Points(np.where(in_three, centre, X), names="ABCDE")
    rest = last_two_merges(ll.merge_steps(moved, "centroid"))
    return {
        blank: x if isinstance(x, str) else allow_double_rounding(x, given.get(blank))
        for blank, x in rest.items()
    }


MIN_AGAINST_CENTROID = PencilProblem(
    id="min_against_centroid",
    title="Min against centroid",
    points=3,
    blanks={
        "min_third_cluster": letters(
            'min: all the points of the third merge, such as "XYZ"',
            description="the cluster that the third merge makes under single linkage",
        ),
        "min_third_height": number(
            "min: the height of the third merge",
            description="the height of the third merge under single linkage",
        ),
        "centroid_second_centre": number(
            "centroid: where the second merge's centroid lies",
            description="the centroid of the cluster that the second merge makes",
        ),
        "centroid_third_cluster": letters(
            'centroid: all the points of the third merge, as "XYZ"',
            description="the cluster that the third merge makes under centroid linkage",
        ),
        "centroid_third_height": number(
            "centroid: the height of the third merge",
            description="the height of the third merge under centroid linkage",
        ),
        "centroid_last_height": number(
            "centroid: the height of the last merge",
            description="the height of the last merge under centroid linkage",
        ),
    },
    task="Heights are plain distances, not squared.",
    section=sections.CENTROID_LINKAGE,
    draw=draw_min_against_centroid,
    mistakes=(MIDPOINT,),
    follow=follow_the_centroid,
)

# Spot the inversion

HEIGHTS = ["centroid_height_1", "centroid_height_2", "centroid_height_3"]
# Half the base and the height of triangles whose base is the shortest side, but exceeds the height.
TRIANGLES = np.array([(5, 9), (8, 15), (10, 18)])
# Offsets of a whole length: from the triangle's centroid, and from its apex.
FAR_OFF = np.array([(0, 20), (12, 16), (16, 12), (20, 0), (15, 20), (20, 15), (10, 24), (24, 10)])
CLOSE_BY = np.array([(2, 0), (0, 2), (3, 0), (0, 3), (3, 4), (4, 3)])


def draw_inversion(rng: np.random.Generator) -> Instance | None:
    """A triangle that inverts, with a fourth point far off or with a pair around its apex."""
    half, tall = rng.choice(TRIANGLES)
    signs = rng.choice([-1, 1], 2)
    # `lower` is the merge that should invert. More of the first kind are turned down below.
    if rng.random() < 0.65:
        top, lower = [(0, tall), (0, tall // 3) + signs * rng.choice(FAR_OFF)], 2
    else:
        offset = signs * rng.choice(CLOSE_BY)
        top, lower = [(0, tall) + offset, (0, tall) - offset], 3
    X = np.array([(-half, 0), (half, 0), *top])[:, rng.permutation(2)] * rng.choice([-1, 1], 2)
    X = rng.permutation(X - X.min(axis=0))
    steps = ll.merge_steps(ll.Points(X, names="ABCD"), "centroid")
    heights = np.round([step.height for step in steps], 6)
    # By how much the closest pair beats the next, in each merge that has a choice.
    margins = [np.diff(np.sort(condensed(step.before))[:2]) for step in steps[:2]]
    if (heights % 1).any() or np.min(margins) < 0.25 or inversions(heights.tolist()) != [lower]:
        return None

    def answers(found: np.ndarray) -> Answers:
        return dict(zip(HEIGHTS, found, strict=True)) | {"lower_merge": lower}

    return Instance(
        question="Run centroid linkage to the end. Give the three heights in the order of\n"
        f"merging. Which merge is lower than the one before it?\n\n{listed_points(X, 'ABCD')}",
        key=answers(heights),
        working=f"{working_for(steps, X)}\n"
        f"Merge {lower} is lower than merge {lower - 1}: an inversion.",
        slips={ROOT_LEFT_OUT.id: answers(heights**2)},
        figure=grid_sketch(X, "ABCD"),
    )


def inversions(heights: list[float]) -> list[int]:
    """The merges, counted from 1, that are lower than the one before."""
    return [merge for merge in (2, 3) if heights[merge - 1] < heights[merge - 2]]


def follow_the_heights(instance: Instance, given: Answers) -> Answers:
    """The inversion in the student's heights. One must be right, or any numbers would earn it."""
    own = [given.get(blank, 0) for blank in HEIGHTS]
    is_plausible = min(own) > 0 and any(given[blank] == instance.key[blank] for blank in HEIGHTS)
    return {"lower_merge": inversions(own)[0]} if is_plausible and len(inversions(own)) == 1 else {}


INVERSION = PencilProblem(
    id="spot_the_inversion",
    title="Spot the inversion",
    points=4,
    blanks={
        **{blank: number(description=f"the height of merge {blank[-1]}") for blank in HEIGHTS},
        "lower_merge": number(
            "the number of the merge that is lower: 2 or 3",
            description="the merge that is lower than the one before it",
        ),
    },
    task="Count the merges from 1. Heights are plain distances, not squared. To find the closest "
    "pair, it is enough to compare squared distances.",
    section=sections.INVERSIONS,
    draw=draw_inversion,
    mistakes=(ROOT_LEFT_OUT,),
    follow=follow_the_heights,
)

# The cost of a merge

PAIR, THREE = [0, 1], [2, 3, 4]
SIZE_FACTOR = len(PAIR) * len(THREE) / (len(PAIR) + len(THREE))
COST_BLANKS = {
    "error_ab": number(description="the SSE of AB"),
    "error_cde": number(description="the SSE of CDE"),
    "centroid_gap_squared": number(description="the squared distance between the centroids"),
    "cost_of_merging": number("ΔSSE", description="Ward's cost ΔSSE"),
    "height_of_merging": number(description="the height in the tree"),
}


def draw_merge_cost(rng: np.random.Generator) -> Instance | None:
    """Two clusters, with whole-numbered centroids that are `apart`. u, v and w are offsets."""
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

    def answers(own_errors: list[float], own_cost: float, height: float | None = None) -> Answers:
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
        f"and at what height would the tree show that merge?\n\n{listed_points(X, 'ABCDE')}",
        key=answers(errors, cost),
        working="\n".join(lines),
        slips={
            NO_SIZE_FACTOR.id: answers(errors, gap),
            UNION.id: answers(errors, ll.sse(data)),
            COST_OR_HEIGHT.id: answers(errors, cost, height=cost),
            MEAN_NOT_SUM.id: answers([errors[0] / 2, errors[1] / 3], cost),
        },
        figure=grid_sketch(X, "ABCDE", [0, 0, 1, 1, 1]),
    )


def follow_the_cost(instance: Instance, given: Answers) -> Answers:
    """The cost and the height that follow from answers above 2. A cost of 2 is its own height."""
    implied = {}
    for earlier, later, step in [
        ("centroid_gap_squared", "cost_of_merging", lambda gap: SIZE_FACTOR * gap),
        ("cost_of_merging", "height_of_merging", lambda cost: (2 * cost) ** 0.5),
    ]:
        if (own := given.get(earlier, 0)) > 2:
            implied[later] = step(own)
            if not agrees(own, instance.key[earlier]):
                implied[later] = allow_double_rounding(step(own), given.get(later))
    return implied


MERGE_COST = PencilProblem(
    id="cost_of_a_merge",
    title="The cost of a merge",
    points=5,
    blanks=COST_BLANKS,
    task="Give the height on the scale that the book and SciPy use, on which two lone points "
    "merge at their ordinary distance. Round it to two decimals.",
    section=sections.WARD,
    draw=draw_merge_cost,
    mistakes=(NO_SIZE_FACTOR, UNION, COST_OR_HEIGHT, MEAN_NOT_SUM),
    follow=follow_the_cost,
)

# Ward's update

OTHER_CLUSTERS = {"abc_height_to_d": ("D", 1), "abc_height_to_ef": ("EF", 2)}  # name and size
WARD = ll.LINKAGES["ward"]


def whole_number_updates(between: int, size_k: int) -> np.ndarray:
    """Rows of the heights from AB, C and ABC that a real cluster of `size_k` points could have.

    The first two are whole numbers, and so is the square of the third.
    """
    to_a, to_b = between + 1 + np.mgrid[:9, :9].reshape(2, -1)
    square = WARD.update(to_a**2, to_b**2, between**2, 2, 1, size_k).round(9)
    good = (square % 1 == 0) & (to_a != to_b) & is_triangle(to_a, to_b, between, 2, 1, size_k)
    return np.c_[to_a, to_b, np.sqrt(square)][good]


def draw_ward_update(rng: np.random.Generator) -> Instance | None:
    between = int(rng.integers(3, 10))
    choices = [whole_number_updates(between, size) for _, size in OTHER_CLUSTERS.values()]
    if not all(map(len, choices)):
        return None
    to_a, to_b, new = np.transpose([rng.choice(rows) for rows in choices])
    if abs(new[0] - new[1]) < 0.1:
        return None
    lines = ["ΔSSE is half the squared height, so the update can be made on squared heights."]
    for (name, size), a, b, height in zip(OTHER_CLUSTERS.values(), to_a, to_b, new, strict=True):
        total = f"{2 + size} × {a:g}² + {1 + size} × {b:g}² - {size} × {between}²"
        lines.append(
            f"To {name}: ({total}) / {3 + size} = {height**2:g}, whose root is {height:.2f}."
        )
    rows = [["AB", *to_a], ["C", *to_b]]

    def answers(heights: np.ndarray) -> Answers:
        return dict(zip(OTHER_CLUSTERS, heights, strict=True))

    return Instance(
        question="Ward's method has gathered the points A to F into four clusters. AB and C merge\n"
        f"next, at height {between}. At what height would ABC then merge with D, and with EF?\n\n"
        f"{ll.Table('Heights at which the clusters would merge', ['', 'D', 'EF'], rows)}",
        key=answers(new),
        working="\n".join(lines),
        slips={
            UPDATE_UNSQUARED.id: answers(WARD.update(to_a, to_b, between, 2, 1, np.r_[1, 2])),
            COST_OR_HEIGHT.id: answers(new**2 / 2),
            ROOT_LEFT_OUT.id: answers(new**2),
        },
    )


WARD_UPDATE = PencilProblem(
    id="ward_update",
    title="Ward's update",
    points=3,
    blanks={
        blank: number(description=f"the height for ABC and {name}")
        for blank, (name, _) in OTHER_CLUSTERS.items()
    },
    task="Use the Lance–Williams formula. The numbers given are heights in the "
    "tree: √(2 ΔSSE). Answer with heights too, rounded to two decimals.",
    section=sections.LANCE_WILLIAMS,
    draw=draw_ward_update,
    mistakes=(UPDATE_UNSQUARED, COST_OR_HEIGHT, ROOT_LEFT_OUT),
)
