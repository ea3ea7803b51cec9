"""The pencil problems on centroid linkage."""

from itertools import combinations

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.common.pencil import allow_double_rounding
from grader.assignments.ward.geometry import listed, map_of
from grader.assignments.ward.mistakes import MIDPOINT, ROOT_LEFT_OUT
from grader.judge.pencil import Answers, Instance, PencilProblem
from grader.judge.rounding import agrees
from grader.judge.typed import letters, number

HEIGHTS = ["centroid_height_1", "centroid_height_2", "centroid_height_3"]
# Half the base and the height of triangles whose base is the shortest side, but exceeds the height.
TRIANGLES = np.array([(5, 9), (8, 15), (10, 18)])
FAR_OFF = np.array([(0, 20), (12, 16), (16, 12), (20, 0), (15, 20), (20, 15), (10, 24), (24, 10)])
CLOSE_BY = np.array([(2, 0), (0, 2), (3, 0), (0, 3), (3, 4), (4, 3)])


def made_by(step: ll.MergeStep) -> str:
    return step.names_after[step.i]


def worked(steps: list[ll.MergeStep], X: np.ndarray) -> str:
    """Each merge with the distances that it beat, and under centroid linkage the new centroid."""
    lines = []
    for count, step in enumerate(steps, start=1):
        names = step.names_before
        pairs = sorted(combinations(range(len(names)), 2), key=lambda pair: step.before[pair])
        nearest = ", ".join(f"{names[i]}-{names[j]} {step.before[i, j]:.4g}" for i, j in pairs[:3])
        lines += [
            f"{count}. Shortest: {nearest}.",
            f"   {made_by(step)} forms at {step.height:.4g}.",
        ]
        if step.linkage.name == "centroid" and step is not steps[-1]:
            centre = X[list((step.clusters[step.i] + step.clusters[step.j]).rows)].mean(axis=0)
            place = ", ".join(f"{x:g}" for x in np.atleast_1d(centre))
            lines[-1] += f" Its centroid is at {f'({place})' if X.ndim > 1 else place}."
    return "\n".join(lines)


def min_against_centroid(rng: np.random.Generator) -> Instance | None:
    """Min chains along the line. Centroid linkage makes a three, and then pairs the other two."""
    first = rng.choice([2, 4])
    second = first + 3 * rng.integers(1, 3)
    third = second + rng.integers(1, 8)
    fourth = third + rng.integers(1, 5)
    to_pair, to_midpoint = second + first / 2, third + (second + first / 2) / 2
    if not to_pair < min(third, fourth) or not fourth < to_midpoint:
        return None
    line = np.cumsum([0, first, second, third, fourth]) * rng.choice([-1, 1])
    X = rng.permutation(line - line.min() + rng.integers(10))
    data = ll.Points(X, names="ABCDE")
    by_min, by_centroid = ll.merge_steps(data, "single"), ll.merge_steps(data, "centroid")
    three = made_by(by_centroid[1])
    pair = X[[name in made_by(by_centroid[0]) for name in data.names]]
    centre = X[[name in three for name in data.names]].mean()

    def sheet(centre: float, steps: list[ll.MergeStep]) -> Answers:
        by_single = {"min_third_cluster": made_by(by_min[2]), "min_third_height": by_min[2].height}
        return {**by_single, "centroid_second_centre": centre, **last_two(steps)}

    midpoint = (pair.mean() + 3 * centre - pair.sum()) / 2
    return Instance(
        question="Cluster these points on a line twice. Under single linkage (min), which cluster\n"
        "does the third merge make, and at what height? Under centroid linkage, where is\n"
        "the centroid of the cluster that the second merge makes? Which cluster does the\n"
        f"third merge make, and how high are the last two merges?\n\n{listed(X, 'ABCDE')}",
        key=sheet(centre, by_centroid),
        working=f"Single linkage\n{worked(by_min[:3], X)}\n\n"
        f"Centroid linkage\n{worked(by_centroid, X)}",
        slips={MIDPOINT.id: sheet(midpoint, ll.merge_steps(data, "median"))},
        figure=map_of(X, "ABCDE"),
        data={"places": X, "in_three": [name in three for name in data.names]},
    )


def last_two(steps: list[ll.MergeStep]) -> dict[str, float | str]:
    return {
        "centroid_third_cluster": made_by(steps[2]),
        "centroid_third_height": round(steps[2].height, 6),
        "centroid_last_height": round(steps[3].height, 6),
    }


def from_own_centroid(instance: Instance, given: Answers) -> Answers:
    """The rest of the run, if the student's centroid lies among the cluster's three points."""
    X, in_three = np.array(instance.data["places"]), instance.data["in_three"]
    centre = given.get("centroid_second_centre", np.inf)
    if agrees(centre, instance.key["centroid_second_centre"]):
        return {"centroid_last_height": instance.key["centroid_last_height"]}
    if not X[in_three].min() <= centre <= X[in_three].max():
        return {}
    rest = last_two(
        ll.merge_steps(ll.Points(np.where(in_three, centre, X), names="ABCDE"), "centroid")
    )
    return {
        b: x if isinstance(x, str) else allow_double_rounding(x, given.get(b))
        for b, x in rest.items()
    }


def inversion(rng: np.random.Generator) -> Instance | None:
    """A triangle that inverts, with a fourth point far off or with a pair around its apex."""
    half, tall = rng.choice(TRIANGLES)
    signs = rng.choice([-1, 1], 2)
    if rng.random() < 0.65:  # more of these are turned down below
        top, lower = [(0, tall), (0, tall // 3) + signs * rng.choice(FAR_OFF)], 2
    else:
        offset = signs * rng.choice(CLOSE_BY)
        top, lower = [(0, tall) + offset, (0, tall) - offset], 3
    X = np.array([(-half, 0), (half, 0), *top])[:, rng.permutation(2)] * rng.choice([-1, 1], 2)
    X = rng.permutation(X - X.min(axis=0))
    steps = ll.merge_steps(ll.Points(X, names="ABCD"), "centroid")
    heights = np.round([step.height for step in steps], 6)
    gaps = [np.diff(np.sort(s.before, None)[len(s.before) :][::2][:2]) for s in steps[:2]]
    if (heights % 1).any() or np.min(gaps) < 0.25 or falls(heights.tolist()) != [lower]:
        return None

    def sheet(found: np.ndarray) -> Answers:
        return dict(zip(HEIGHTS, found, strict=True)) | {"lower_merge": lower}

    return Instance(
        question="Run centroid linkage to the end. Give the three heights in the order of\n"
        f"merging. Which merge is lower than the one before it?\n\n{listed(X, 'ABCD')}",
        key=sheet(heights),
        working=f"{worked(steps, X)}\nMerge {lower} is lower than merge {lower - 1}: an inversion.",
        slips={ROOT_LEFT_OUT.id: sheet(heights**2)},
        figure=map_of(X, "ABCD"),
    )


def falls(heights: list[float]) -> list[int]:
    """The merges, counted from 1, that are lower than the one before."""
    return [merge for merge in (2, 3) if heights[merge - 1] < heights[merge - 2]]


def from_own_heights(instance: Instance, given: Answers) -> Answers:
    """At least one height has to be right, or any three numbers would earn the mark."""
    own = [given.get(blank, 0) for blank in HEIGHTS]
    in_earnest = min(own) > 0 and any(given[blank] == instance.key[blank] for blank in HEIGHTS)
    return {"lower_merge": falls(own)[0]} if in_earnest and len(falls(own)) == 1 else {}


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
    draw=min_against_centroid,
    mistakes=(MIDPOINT,),
    follow=from_own_centroid,
)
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
    draw=inversion,
    mistakes=(ROOT_LEFT_OUT,),
    follow=from_own_heights,
)
