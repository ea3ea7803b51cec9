"""The pencil problems of one step. Their keys and workings come from the library's steps."""

from collections.abc import Sequence

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.linkage import mistakes
from grader.assignments.linkage.inputs import METHODS
from grader.judge.pencil import Instance, PencilProblem
from grader.judge.typed import letters, number


def five_points(rng: np.random.Generator) -> ll.Distances:
    """Ten different whole distances between the points A to E."""
    return ll.Distances(rng.choice(np.arange(2, 25), 10, replace=False), names="ABCDE")


def grid(caption: str, rows: Sequence[str], columns: Sequence[str], values: np.ndarray) -> str:
    body = [[name, *row] for name, row in zip(rows, values.tolist(), strict=True)]
    return repr(ll.Table(caption, ["", *columns], body))


def first_merge(rng: np.random.Generator) -> Instance:
    data = five_points(rng)
    step = ll.merge_steps(data, "complete")[0]
    pair = data.names[step.i] + data.names[step.j]
    farthest = "".join(data.names[p] for p in np.argwhere(data.matrix == data.matrix.max())[0])
    return Instance(
        question=f"Under complete linkage, which two points merge first, and how high?\n\n{data}",
        key={"first_pair": pair, "first_height": step.height},
        working=f"The smallest entry off the diagonal is {pair}, {step.height:g}.",
        slips={
            mistakes.FARTHEST_PAIR.id: {"first_pair": farthest, "first_height": data.matrix.max()}
        },
    )


def matrix_update(rng: np.random.Generator) -> Instance:
    a, b = [("ABC", "D"), ("A", "BCD")][rng.integers(2)]
    names = [a, b, "EF", "G"]
    D = ll.Distances([rng.integers(4, 9), *rng.choice(np.arange(9, 30), 5, replace=False)]).matrix

    def new_row(linkage: str) -> dict[str, float]:
        row = ll.LINKAGES[linkage].update(D[0], D[1], D[0, 1], len(a), len(b), sizes=None)
        return {"abcd_to_ef": row[2], "abcd_to_g": row[3]}

    key = new_row("average")
    sums = [f"({len(a)} × {D[0, k]:g} + {len(b)} × {D[1, k]:g}) / 4" for k in (2, 3)]
    return Instance(
        question="Average linkage has gathered the points A to G into four clusters.\n"
        f"{a} and {b} merge next. How far is ABCD from EF, and from G?\n\n"
        + grid("Distances between the clusters", names, names, D),
        key=key,
        working=f"To EF: {sums[0]} = {key['abcd_to_ef']:g}\nTo G: {sums[1]} = {key['abcd_to_g']:g}",
        slips={mistakes.UNWEIGHTED_ROWS.id: new_row("weighted")},
    )


def block(rng: np.random.Generator) -> Instance | None:
    data = five_points(rng)
    a, b = [0, 1], [2, 3, 4]
    crossing = data.between(a, b)
    total = crossing.sum()
    if total % 3:
        return None
    key: dict[str, float | str] = {
        f"block_{m}": ll.cluster_distance(data, a, b, m) for m in METHODS
    }
    return Instance(
        question="How far is the cluster AB from the cluster CDE under single, complete\n"
        "and average linkage?\n\n" + grid("Distances", "AB", "CDE", crossing),
        key=key,
        working=f"Single linkage takes the smallest of the six distances, {crossing.min():g}.\n"
        f"Complete linkage takes the largest, {crossing.max():g}.\n"
        f"Their average is {total:g} / 6 = {key['block_average']:g}.",
        slips={
            mistakes.DIVIDED_BY_POINTS.id: key | {"block_average": total / 5},
            mistakes.COMPLETE_WITH_MIN.id: key | {"block_complete": key["block_single"]},
        },
    )


FIRST_MERGE = PencilProblem(
    id="first_merge",
    title="The first merge",
    points=1,
    blanks={
        "first_pair": letters(
            'two letters in quotes, such as "XY"', 2, description="the pair that merges first"
        ),
        "first_height": number(
            "the height of their merge", description="the height of the first merge"
        ),
    },
    section=sections.CLOSEST_PAIR,
    draw=first_merge,
    mistakes=(mistakes.FARTHEST_PAIR,),
)
MATRIX_UPDATE = PencilProblem(
    id="matrix_update",
    title="Updating the matrix",
    points=2,
    blanks={
        "abcd_to_ef": number(description="the distance from ABCD to EF"),
        "abcd_to_g": number(description="the distance from ABCD to G"),
    },
    section=sections.UPGMA_WPGMA,
    draw=matrix_update,
    mistakes=(mistakes.UNWEIGHTED_ROWS,),
)
BLOCK = PencilProblem(
    id="block",
    title="One block, three linkages",
    points=3,
    blanks={
        f"block_{method}": number(
            f"under {method} linkage", description=f"the distance under {method} linkage"
        )
        for method in METHODS
    },
    section=sections.AVERAGE_LINK,
    draw=block,
    mistakes=(mistakes.DIVIDED_BY_POINTS, mistakes.COMPLETE_WITH_MIN),
)
