"""The pencil problems on distances: a silhouette, and ultrametrics."""

from itertools import combinations

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.common.pencil import LETTERS, letters_of, matrix_table
from grader.assignments.dendrogram import mistakes
from grader.assignments.dendrogram.drawn import library_tree
from grader.judge.pencil import Answers, Instance, PencilProblem
from grader.judge.typed import letters, number, one_of


def from_a_and_b(a: float, b: float) -> dict[str, float]:
    return {"one_point_a": a, "one_point_b": b, "one_point_s": (b - a) / max(a, b)}


def one_silhouette(rng: np.random.Generator) -> Instance | None:
    """Eight points on a line, and one of the three in the middle cluster."""
    *gaps, luck = rng.integers(1, 9, size=9).tolist()
    x, first = np.cumsum(gaps).tolist(), 2 + luck % 2
    left, own, right = range(first), range(first, first + 3), range(first + 3, 8)
    point = own[rng.integers(3)]
    mates = [row for row in own if row != point]
    apart = [[abs(x[row] - x[point]) for row in rows] for rows in (mates, left, right)]
    a, *means = (sum(lengths) / len(lengths) for lengths in apart)
    b = min(means)
    if any(mean % 1 for mean in (a, *means)) or len({a, *means}) < 3 or 100 * (b - a) % max(a, b):
        return None
    if (nearest := min(apart[1] + apart[2])) == a:
        return None
    labels = [(row in own) + 2 * (row in right) for row in range(8)]
    s, name = float(ll.silhouette_values(x, labels)[point]), LETTERS[point]
    sums = [f"({' + '.join(map(str, lengths))}) / {len(lengths)}" for lengths in apart]
    return Instance(
        question=f"Eight points on a line form the clusters {letters_of(left)}, "
        f"{letters_of(own)} and "
        f"{letters_of(right)}.\nFind a, b and the silhouette of the point {name}.\n\n"
        + matrix_table("Positions", ["x"], LETTERS[:8], np.array([x])),
        key={"one_point_a": a, "one_point_b": b, "one_point_s": round(s, 6)},
        working=f"From {name} to the others in its cluster: a = {sums[0]} = {a:g}\n"
        f"To {letters_of(left)}: {sums[1]} = {means[0]:g}\nTo "
        f"{letters_of(right)}: {sums[2]} = {means[1]:g}\n"
        f"b is the lesser of these two, {b:g}.\ns = ({b:g} − {a:g}) / {max(a, b):g} = {s:g}",
        slips={
            mistakes.POINT_COUNTS_ITSELF.id: from_a_and_b(2 * a / 3, b),
            mistakes.NEAREST_OUTSIDER.id: from_a_and_b(a, nearest),
        },
    )


def after_a_and_b(instance: Instance, given: Answers) -> Answers:
    a, b = given.get("one_point_a", 0), given.get("one_point_b", 0)
    s = from_a_and_b(a, b)["one_point_s"] if min(a, b) > 0 else 0
    return {"one_point_s": s} if 0.01 < abs(s) < 0.99 else {}


def five_leaves(rng: np.random.Generator) -> tuple[np.ndarray, list[int]]:
    """An ultrametric with clusters of three and two, and the three: a close pair comes first."""
    p, q, r, s, t = rng.permutation(5).tolist()
    low, two, three, root = np.sort(rng.permutation(10)[:4] + 7)
    Z = np.array([[p, q, low, 2], [s, t, two, 2], [r, 5, three, 3], [6, 7, root, 5]], dtype=float)
    return library_tree(Z).cophenetic_distances(), [p, q, r]


def two_tables(rng: np.random.Generator) -> Instance | None:
    """The triangle that fails is isosceles, and obeys the triangle inequality."""
    (sound, _), (spoilt, (p, q, r)) = five_leaves(rng), five_leaves(rng)
    if spoilt[p, r] >= 2 * spoilt[p, q]:
        return None
    spoilt[q, r] = spoilt[r, q] = spoilt[p, q]
    place = int(rng.integers(2))
    tables = dict(zip(["first", "second"], np.roll([sound, spoilt], place, axis=0), strict=True))
    witness = ll.ultrametric_counterexample(ll.Distances(spoilt)) or ()
    triangle, good, bad = (
        letters_of(map(int, witness[:3])),
        list(tables)[place],
        list(tables)[1 - place],
    )

    def sides(D: np.ndarray, corners: tuple[int, ...]) -> str:
        return ", ".join(f"{d:g}" for d in sorted(D[pair] for pair in combinations(corners, 2)))

    rows = [
        [letters_of(c), *(sides(D, c) for D in tables.values())] for c in combinations(range(5), 3)
    ]
    return Instance(
        question="One of these tables is an ultrametric. Which? In the other, exactly one\n"
        "triangle shows that it is not. Which three points are its corners?\n\n"
        + "\n\n".join(
            matrix_table(f"The {w} table", "ABCDE", "ABCDE", D) for w, D in tables.items()
        ),
        key={"ultrametric_table": good, "failing_triangle": triangle},
        working=f"{ll.Table('The sides of every triangle', ['', *tables], rows)}\n\n"
        f"The two longest must be equal. In the {good} table they always are.\n"
        f"In the {bad}, {triangle} fails: its equal sides are the two shortest.",
    )


def missing_distances(rng: np.random.Generator) -> Instance:
    """Four distances along a path. Single link fills in the one ultrametric that has them."""
    path, lengths = rng.permutation(5), rng.permutation(18)[:4] + 2
    D = 99 * (1 - np.eye(5))
    D[path[:-1], path[1:]] = D[path[1:], path[:-1]] = lengths
    U = ll.agglomerate(ll.Distances(D), "single").cophenetic_distances()
    p, q, r, s, t = path.tolist()
    triangles = {
        "first_missing": (p, q, r),
        "second_missing": (r, s, t),
        "third_missing": (p, r, t),
    }

    def side(i: int, j: int) -> str:
        return f"{letters_of([i, j])} = {U[i, j]:g}"

    known = sorted(side(i, j) for i, j in zip(path, path[1:], strict=False))
    least = [lengths[:2].min(), lengths[2:].min(), lengths.min()]
    return Instance(
        question="The distances between the points A to E are an ultrametric. Four of them are\n"
        f"{', '.join(known)}.\n"
        f"Find the distances {letters_of([p, r])}, {letters_of([r, t])} and "
        f"{letters_of([p, t])}, in that order.",
        key={blank: U[i, k] for blank, (i, _, k) in triangles.items()},
        working="The two longest sides of a triangle are equal. So when two sides differ, the\n"
        "third equals the longer of them.\n"
        + "\n".join(
            f"{side(i, j)} and {side(j, k)}, so {side(i, k)}." for i, j, k in triangles.values()
        ),
        slips={mistakes.SHORTEST_SIDES_EQUAL.id: dict(zip(triangles, least, strict=True))},
    )


def after_two_sides(instance: Instance, given: Answers) -> Answers:
    sides = {given.get("first_missing", 0), given.get("second_missing", 0)}
    return {"third_missing": max(sides)} if len(sides) == 2 and min(sides) > 0 else {}


ONE_SILHOUETTE = PencilProblem(
    id="one_silhouette",
    title="One point's silhouette",
    points=3,
    task="The silhouette is (b − a) / max(a, b). It may be negative.",
    blanks={
        "one_point_a": number("a", description="the value of a"),
        "one_point_b": number("b", description="the value of b"),
        "one_point_s": number(description="the point's silhouette"),
    },
    section=sections.SILHOUETTE,
    draw=one_silhouette,
    mistakes=(mistakes.POINT_COUNTS_ITSELF, mistakes.NEAREST_OUTSIDER),
    follow=after_a_and_b,
)
TWO_TABLES = PencilProblem(
    id="two_tables",
    title="Is it an ultrametric?",
    points=2,
    blanks={
        "ultrametric_table": one_of(
            "first", "second", description="the table that is an ultrametric"
        ),
        "failing_triangle": letters(
            'three letters in quotes, such as "XYZ"', 3, description="the triangle that fails"
        ),
    },
    section=sections.ULTRAMETRIC,
    draw=two_tables,
)
MISSING_DISTANCES = PencilProblem(
    id="missing_distances",
    title="Completing an ultrametric",
    points=3,
    blanks={
        f"{word}_missing": number(description=f"the {word} distance asked for")
        for word in ("first", "second", "third")
    },
    section=sections.ULTRAMETRIC,
    draw=missing_distances,
    mistakes=(mistakes.SHORTEST_SIDES_EQUAL,),
    follow=after_two_sides,
)
